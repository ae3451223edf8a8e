// Sharing with OpenGL. The functions are declared with the rest of the runtime API.
#pragma once
#include <GL/gl.h>

#include "cuda_runtime_api.h"
