// Programs name this header; what they expect of it is in hip_ext.h.
#pragma once
#include "hip_ext.h"
