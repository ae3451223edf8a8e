#include "libs/array/elementwise.h"

#include <array>
#include <cmath>

#include "libs/array/copying.h"
#include "libs/array/failure.h"
#include "libs/array/mapping.h"

namespace sateen::libs::array {
namespace {

template <class Operation>
[[noreturn]] void refuse_type(Operation operation, Type type) {
  fail(Cause::kType, "{} is not defined for {}", name_of(operation), name_of(type));
}

/// The narrowest float that holds a type's numbers, or the widest.
Type as_float(Type type) { return promote(type, Type::kFloat16); }

const Dims& shape_of(const Operand& operand) {
  static const Dims none;
  const auto* array = std::get_if<Array>(&operand);
  return array ? array->shape : none;
}

int device_of(Binary operation, const Operand& a, const Operand& b) {
  for (const Operand* each : {&a, &b})
    if (const auto* array = std::get_if<Array>(each)) return array->device();
  fail(Cause::kType, "{} needs at least one array, but got two numbers", name_of(operation));
}

/// The operation that is done, and the type that the operands are given for it.
struct Plan {
  Binary operation;
  Type type;

  Type result() const { return is_comparison(operation) ? Type::kBool : type; }
};

Plan plan_of(Binary operation, Type type) {
  using enum Binary;
  if (operation == kDivide) return {operation, is_floating(type) ? type : Type::kFloat64};
  const bool takes_complex =
      operation <= kMultiply || operation == kEqual || operation == kNotEqual || operation == kPower;
  if (is_complex(type) && !takes_complex) refuse_type(operation, type);
  if (operation >= kAtan2) return {operation, as_float(type)};
  if (is_floating(type) && operation >= kAnd && operation <= kShiftRight) refuse_type(operation, type);
  if (type != Type::kBool) return {operation, type};
  if (operation == kSubtract) refuse_type(operation, type);
  if (operation == kShiftLeft || operation == kShiftRight || is_function(operation)) return {operation, Type::kInt8};
  return {operation == kAdd ? kOr : operation, type};
}

/// Halves have no functions of their own, and go through floats.
Array widened(const Array& half) {
  return half.memory ? converted(half, Type::kFloat32) : constant(number_at(&half.constant, half.type), Type::kFloat32);
}

void run(const Work& work, const Plan& plan, const Array& out, const Array& a, const Array& b) {
  const auto [operation, type] = plan;
  const bool is_costly = is_function(operation);
  if (is_costly && type == Type::kFloat16) {
    if (operation == Binary::kNextAfter) refuse_type(operation, type);
    const Array wide = work.make(out.shape, Type::kFloat32);
    run(work, {operation, wide.type}, wide, widened(a), widened(b));
    return assign(out, wide);
  }
  const Form form = !is_costly ? Form::kEither : is_complex(type) ? Form::kElements : Form::kRows;
  map(work, form, out, {a, b}, [&plan, &work](const auto& job) {
    if (!is_floating(plan.type)) return kernels::on_integers(plan.operation, plan.type, job, work.context());
    if (!is_function(plan.operation)) return kernels::on_floats(plan.operation, plan.type, job, work.context());
    if (is_complex(plan.type)) return kernels::complex_power(plan.type, job, work.context());
    kernels::real_function(plan.operation, plan.type, job, work.context());
  });
}

void run(const Work& work, const Plan& plan, const Array& out, const Operand& a, const Operand& b) {
  const Array first = as_type(a, plan.type);
  const auto* exponent = plan.operation == Binary::kPower ? std::get_if<Number>(&b) : nullptr;
  if (exponent && exponent->real == 2 && exponent->imaginary == 0)
    return run(work, {Binary::kMultiply, plan.type}, out, first, first);
  if (exponent && exponent->real < 0 && !is_floating(plan.type))
    fail(Cause::kValue, "integers cannot be raised to the negative power {}", exponent->real);
  run(work, plan, out, first, as_type(b, plan.type));
}

/// Integers compare exactly, also where no type holds both sides.
std::optional<Array> compare_apart(Binary operation, const Operand& a, const Operand& b, Type type) {
  if (is_floating(type_of(a)) || is_floating(type_of(b))) return {};
  const auto beyond = [&](const Operand& each) -> std::optional<Operand> {
    const auto* number = std::get_if<Number>(&each);
    if (!number || is_floating(type) || number->fits(type)) return {};
    return Number::of_real(std::copysign(INFINITY, number->real));
  };
  if (const auto far = beyond(a)) return apply(operation, *far, b);
  if (const auto far = beyond(b)) return apply(operation, a, *far);
  if (!is_floating(type)) return {};
  // One is signed, and the other has 64 bits and is not. Doubles tell them apart unless they are close.
  const auto bits = [](const Operand& each) -> Operand {
    const auto* number = std::get_if<Number>(&each);
    return number ? Operand(Number::of(static_cast<int64_t>(number->whole))) : as_type(each, Type::kInt64);
  };
  const Array gap = apply(Binary::kSubtract, a, b), exact_gap = apply(Binary::kSubtract, bits(a), bits(b));
  const Array is_close = apply(Binary::kLess, apply(Unary::kAbs, gap), Number::of_real(0x1p32));
  return apply(operation, choose(is_close, exact_gap, gap), Number::of(0));
}

Array on_whole_numbers(const Work& work, Unary operation, const Array& x) {
  using enum Unary;
  if (operation == kInvert) {
    const uint64_t ones = x.type == Type::kBool ? 1 : ~uint64_t{0};
    return apply(Binary::kXor, x, number_at(&ones, x.type));
  }
  if (operation == kSignBit) return apply(Binary::kLess, x, Number::of(0));
  if (is_test(operation)) return full(x.shape, Number::of(operation == kIsFinite), Type::kBool, x.device());
  if (operation > kSign) return copy(x);
  if (x.type == Type::kBool && operation != kAbs) refuse_type(operation, x.type);
  Array out = work.make(x.shape, x.type);
  map(work, Form::kEither, out, {x},
      [&](const auto& job) { kernels::on_integers(operation, x.type, job, work.context()); });
  return out;
}

Array function_of(const Work& work, Unary operation, const Array& x) {
  const Type type = as_float(x.type), computed = promote(type, Type::kFloat32);
  const Array out = work.make(x.shape, computed);
  if (x.type != computed) assign(out, x);
  map(work, Form::kRows, out, {x.type == computed ? x : out},
      [&](const auto& job) { kernels::real_function(operation, computed, job, work.context()); });
  return as_type(out, type);
}

}  // namespace

std::string_view name_of(Unary operation) {
#define SATEEN_NAME(Name, name) #name,
  constexpr std::array kNames{
      "negative", "abs",   "sign",  "conj",     "ceil",    "floor",          "round",
      "trunc",    "isnan", "isinf", "isfinite", "signbit", "bitwise_invert", SATEEN_EACH_FUNCTION(SATEEN_NAME)};
#undef SATEEN_NAME
  return kNames[static_cast<int>(operation)];
}

std::string_view name_of(Binary operation) {
  constexpr std::array kNames{"add",
                              "subtract",
                              "multiply",
                              "divide",
                              "minimum",
                              "maximum",
                              "bitwise_and",
                              "bitwise_or",
                              "bitwise_xor",
                              "bitwise_left_shift",
                              "bitwise_right_shift",
                              "equal",
                              "not_equal",
                              "less",
                              "less_equal",
                              "greater",
                              "greater_equal",
                              "floor_divide",
                              "remainder",
                              "pow",
                              "atan2",
                              "hypot",
                              "logaddexp",
                              "copysign",
                              "nextafter"};
  return kNames[static_cast<int>(operation)];
}

Array apply(Unary operation, const Array& x) {
  using enum Unary;
  const Work work(x.device());
  if (is_function(operation) && !is_complex(x.type)) return function_of(work, operation, x);
  if (!is_floating(x.type)) return on_whole_numbers(work, operation, x);
  if (operation == kInvert) refuse_type(operation, x.type);
  if (!is_complex(x.type) && operation == kConj) return copy(x);
  if (is_complex(x.type) && (operation == kCeil || operation == kFloor || operation == kTrunc || operation == kSignBit))
    refuse_type(operation, x.type);

  const bool is_costly = is_complex(x.type) && (is_function(operation) || operation == kAbs || operation == kSign);
  Array out = work.make(x.shape, is_test(operation) ? Type::kBool : operation == kAbs ? real_type(x.type) : x.type);
  map(work, is_costly ? Form::kElements : Form::kEither, out, {x}, [&](const auto& job) {
    if (is_costly) return kernels::complex_function(operation, x.type, job, work.context());
    kernels::on_floats(operation, x.type, job, work.context());
  });
  return out;
}

Array apply(Binary operation, const Operand& a, const Operand& b) {
  const Work work(device_of(operation, a, b));
  const Plan plan = plan_of(operation, result_type(a, b));
  if (is_comparison(operation))
    if (auto result = compare_apart(operation, a, b, plan.type)) return *result;
  Array out = work.make(broadcast(shape_of(a), shape_of(b)), plan.result());
  run(work, plan, out, a, b);
  return out;
}

void apply_in_place(Binary operation, const Array& a, const Operand& b) {
  const Work work(a.device());
  const Operand first = a;
  const Plan plan = plan_of(operation, result_type(first, b));
  if (kind_of(plan.result()) > kind_of(a.type))
    fail(Cause::kType, "the result of {} is {}, which an array of {} cannot take in place", name_of(operation),
         name_of(plan.result()), name_of(a.type));
  if (const Dims shape = broadcast(a.shape, shape_of(b)); shape != a.shape)
    fail(Cause::kValue, "the result of {} has the shape {}, which an array of shape {} cannot take in place",
         name_of(operation), text_of(shape), text_of(a.shape));
  if (plan.result() != a.type) return assign(a, apply(operation, first, b));
  run(work, plan, a, first, b);
}

Array choose(const Array& condition, const Operand& a, const Operand& b) {
  const Work work(condition.device());
  Array out = work.make(broadcast(condition.shape, broadcast(shape_of(a), shape_of(b))), result_type(a, b));
  map(work, Form::kEither, out, {as_type(condition, Type::kBool), as_type(a, out.type), as_type(b, out.type)},
      [&](const auto& job) { kernels::choose(out.type, job, work.context()); });
  return out;
}

}  // namespace sateen::libs::array
