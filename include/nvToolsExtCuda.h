// Programs name this header; what they expect of it is in nvToolsExt.h.
#pragma once
#include "nvtx3/nvToolsExt.h"
