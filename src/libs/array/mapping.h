// Turns arrays into the jobs of an element-wise kernel.
#pragma once
#include <functional>

#include "libs/array/work.h"

namespace sateen::libs::array {

/// The forms of job that a kernel takes.
enum class Form { kEither, kRows, kElements };

using Inputs = boost::container::small_vector<Array, kernels::kMostSlots - 1>;

/// Calls `launch` with jobs that cover `out`, to whose shape the inputs broadcast. An input may overlap it. Operands
/// that lie badly for the kernel are copied first, except for Form::kElements.
void map(const Work& work, Form form, const Array& out, Inputs inputs,
         const std::function<void(const kernels::Job&)>& launch);

}  // namespace sateen::libs::array
