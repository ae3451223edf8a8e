// Every double function is within its documented error.
using T = double;
#define SUFFIX
#include "accuracy.h"
