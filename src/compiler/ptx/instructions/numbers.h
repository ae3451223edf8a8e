// Steps that arithmetic, comparisons and conversions share.
#pragma once
#include <string_view>

#include "compiler/ptx/operation.h"

namespace sateen::ptx {

/// A bfloat as the float of the same value; any other value as it is.
Value widen_bfloat(Value x);
/// The reverse, for a result that fits `type` exactly.
Value narrow_exact(Value x, Type type);

/// Subnormals become zeros of the same sign.
Value flush(Value x);
/// The clamps that the operation's .sat and .relu ask for.
Value clamp_result(Operation& op, Value x);
/// Clamps an integer to what the range can hold. The value's own type must hold both ends.
Value saturate(Value x, Type range);

/// Takes .rn, .rz, .rm or .rp, and returns the device library's name for it, or the empty string.
std::string_view take_rounding(Operation& op);
/// Takes one of .eq to .ge.
Comparison take_comparison(Operation& op);

/// a * b + c on bfloats, one or two lanes, rounded once.
Value bfloat_fma(Value a, Value b, Value c);

}  // namespace sateen::ptx
