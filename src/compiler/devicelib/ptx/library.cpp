// The part of the device library that serves inline PTX. It is compiled for each target, apart from the maths, because
// its code is convergent and must keep its tests of the architecture.
#include "arithmetic.h"
#include "asynchronous.h"
#include "matrix_moves.h"
#include "mma.h"
