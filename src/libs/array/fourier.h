// Fourier transforms over an array's last axes.
#pragma once
#include "libs/array/array.h"
#include "libs/fft/problem.h"

namespace sateen::libs::array {

/// `lengths` has one to three entries, and a real transform halves the last. The input has just the elements that the
/// transform takes, and a type that suits it.
Array fourier(const Array& x, const Dims& lengths, fft::Kind kind, fft::Direction direction, double scale);

}  // namespace sateen::libs::array
