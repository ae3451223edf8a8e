// Programs name this header; what they expect of it is in cuda.h.
#pragma once
#include "cuda.h"
