// A small face on LLVM's IRBuilder, with typed values and operators. With it an instruction's meaning reads like its
// definition in the PTX manual, and compiles without LLVM's headers.
#pragma once
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "compiler/ptx/type.h"

namespace llvm {
class BasicBlock;
class CallInst;
class Value;
}  // namespace llvm

namespace sateen::ptx {

class Builder;

/// An IR value. Its type decides whether an operator is signed, unsigned or floating. A bfloat is held as its bits.
struct Value {
  Builder* builder = nullptr;
  llvm::Value* ir = nullptr;
  Type type;

  /// The same bits as another type of the same size.
  Value as(Type other) const;
  /// The same bits, lane by lane, as unsigned integers.
  Value bits() const { return as(type.with_kind(Type::Kind::kUnsigned)); }
  /// C's conversion, except that floating values saturate as integers, and NaN gives 0.
  Value to(Type other) const;
  /// A constant of this type.
  Value constant(int64_t number) const;
  Value real(double number) const;
  std::optional<uint64_t> known() const;
  Value lane(unsigned index) const;
  /// Bits `first` and up of an integer, as many as `field` has.
  Value field(unsigned first, Type field) const;
};

enum class Operator : uint8_t { kAdd, kSub, kMul, kDiv, kRem, kAnd, kOr, kXor, kShl, kShr };
/// Floating comparisons are false for NaN.
enum class Comparison : uint8_t { kEq, kNe, kLt, kLe, kGt, kGe };

/// Both operands have one width, and the first gives the type. Floating sums and products may be fused.
Value apply(Operator op, Value a, Value b);
Value compare(Comparison comparison, Value a, Value b);
Value select(Value condition, Value if_true, Value if_false);
Value operator-(Value a);
Value is_nan(Value a);
/// A vector of the values.
Value gather(std::span<const Value> lanes);
/// A call to llvm.`name` whose result has the first argument's type.
Value intrinsic(std::string_view name, const std::vector<Value>& arguments);

#define SATEEN_PTX_OPERATOR(symbol, function, which)                               \
  inline Value operator symbol(Value a, Value b) { return function(which, a, b); } \
  inline Value operator symbol(Value a, int64_t b) { return function(which, a, a.constant(b)); }
SATEEN_PTX_OPERATOR(+, apply, Operator::kAdd)
SATEEN_PTX_OPERATOR(-, apply, Operator::kSub)
SATEEN_PTX_OPERATOR(*, apply, Operator::kMul)
SATEEN_PTX_OPERATOR(/, apply, Operator::kDiv)
SATEEN_PTX_OPERATOR(%, apply, Operator::kRem)
SATEEN_PTX_OPERATOR(&, apply, Operator::kAnd)
SATEEN_PTX_OPERATOR(|, apply, Operator::kOr)
SATEEN_PTX_OPERATOR(^, apply, Operator::kXor)
SATEEN_PTX_OPERATOR(<<, apply, Operator::kShl)
SATEEN_PTX_OPERATOR(>>, apply, Operator::kShr)
SATEEN_PTX_OPERATOR(==, compare, Comparison::kEq)
SATEEN_PTX_OPERATOR(!=, compare, Comparison::kNe)
SATEEN_PTX_OPERATOR(<, compare, Comparison::kLt)
SATEEN_PTX_OPERATOR(<=, compare, Comparison::kLe)
SATEEN_PTX_OPERATOR(>, compare, Comparison::kGt)
SATEEN_PTX_OPERATOR(>=, compare, Comparison::kGe)
#undef SATEEN_PTX_OPERATOR

inline Value operator~(Value a) { return a ^ -1; }
inline Value min(Value a, Value b) { return intrinsic(a.type.is_signed() ? "smin" : "umin", {a, b}); }
inline Value max(Value a, Value b) { return intrinsic(a.type.is_signed() ? "smax" : "umax", {a, b}); }
inline Value min(Value a, int64_t b) { return min(a, a.constant(b)); }
inline Value max(Value a, int64_t b) { return max(a, a.constant(b)); }

/// A private variable, which ends up in SSA form.
struct Variable {
  llvm::Value* slot = nullptr;
  Type type;
};

enum class Order : uint8_t { kWeak, kInvariant, kVolatile, kRelaxed, kAcquire, kRelease, kAcquireRelease, kSequential };
enum class Scope : uint8_t { kThread, kBlock, kDevice, kSystem };
struct Access {
  Order order = Order::kWeak;
  Scope scope = Scope::kSystem;
};

enum class Effect : uint8_t { kNone, kMemory, kCollective };

/// Builds the code for one asm statement aside, so that a statement that is refused halfway leaves nothing behind.
class Builder {
 public:
  /// The slots of new variables are added to `slots`.
  Builder(llvm::CallInst& statement, std::vector<llvm::Value*>& slots);
  ~Builder();
  Builder(const Builder&) = delete;
  Builder& operator=(const Builder&) = delete;

  /// Puts the code in the statement's place, with these values for its outputs.
  void replace_statement(std::span<const Value> outputs);

  Value wrap(llvm::Value* value);
  std::vector<Type> output_types() const;
  /// The generic address of the module's variable of this name, and whether that is in shared memory.
  std::optional<std::pair<Value, bool>> symbol(std::string_view name);

  Value constant(Type type, int64_t number);
  Value u32(int64_t number) { return constant(kU32, number); }
  Value call(std::string_view name, Type result, const std::vector<Value>& arguments, Effect effect = Effect::kNone);

  /// A variable that is zero when the function starts.
  Variable variable(Type type);
  Value get(Variable variable);
  void set(Variable variable, Value value);
  /// A pointer to private memory.
  Value scratch(unsigned bytes);

  /// Every access is aligned to its size.
  Value offset(Value pointer, int64_t bytes);
  Value load(Type type, Value pointer, Access access = {});
  void store(Value value, Value pointer, Access access = {});
  /// `operation` is the name that LLVM's atomicrmw gives it. These return the old value.
  Value read_modify_write(std::string_view operation, Value pointer, Value value, Access access);
  Value compare_and_swap(Value pointer, Value expected, Value desired, Access access);
  void fence(Access access);

  llvm::BasicBlock* new_block();
  /// Falls through into the block, and goes on there.
  void begin(llvm::BasicBlock* block);
  /// Goes on after the branch, where the condition is false.
  void branch_if(Value condition, llvm::BasicBlock* target);
  /// What follows cannot be reached.
  void stop();

  struct State;
  State& state() { return *state_; }

 private:
  std::unique_ptr<State> state_;
};

}  // namespace sateen::ptx
