// Programs name this header; what they expect of it is in nvToolsExt.h.
#pragma once
#include "nvToolsExt.h"
