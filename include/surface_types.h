// Programs name this header; what they expect of it is in texture_types.h.
#pragma once
#include "texture_types.h"
