// Sharing with OpenGL. The functions are declared with the rest of the driver API.
#pragma once
#include <GL/gl.h>

#include "cuda.h"
