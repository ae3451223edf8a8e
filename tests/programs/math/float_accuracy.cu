// Every float function is within its documented error.
using T = float;
#define SUFFIX f
#include "accuracy.h"
