// The element-wise kernels. The operands have the type that is given, and the caller has checked that it suits.
//
// Cheap operations share a kernel and choose at run time, which memory's latency hides. Each function has its own.
#pragma once
#include "libs/array/kernels/job.h"
#include "libs/array/operations.h"
#include "libs/array/type.h"
#include "libs/common/context.h"

namespace sateen::libs::array::kernels {

void copy(Type type, const Job& job, const Context& context);
void convert(Type from, Type to, const Job& job, const Context& context);
/// The operands are a condition, and what to take where it holds and where it does not.
void choose(Type type, const Job& job, const Context& context);
/// to[b][c][r] = from[b * step + r * stride + c], for rows of `columns` consecutive elements.
struct Transposition {
  int64_t count, rows, columns, step, stride;
};
void transpose(Type type, const Transposition& shape, const void* from, void* to, const Context& context);

void on_integers(Unary operation, Type type, const Job& job, const Context& context);
void on_integers(Binary operation, Type type, const Job& job, const Context& context);
void on_floats(Unary operation, Type type, const Job& job, const Context& context);
void on_floats(Binary operation, Type type, const Job& job, const Context& context);

/// For float and double, and a job by rows.
void real_function(Unary operation, Type type, const Job& job, const Context& context);
void real_function(Binary operation, Type type, const Job& job, const Context& context);

/// Also the magnitude and the sign. The job is not by rows.
void complex_function(Unary operation, Type type, const Job& job, const Context& context);
void complex_power(Type type, const Job& job, const Context& context);

}  // namespace sateen::libs::array::kernels
