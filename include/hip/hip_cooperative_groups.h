// Programs name this header; what they expect of it is in cooperative_groups.h.
#pragma once
#include "../cooperative_groups.h"
