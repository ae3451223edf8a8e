// Sharing with OpenGL. The functions are declared with the rest of the runtime API.
#pragma once
#include "hip_runtime_api.h"

typedef unsigned int GLuint;
typedef unsigned int GLenum;
