// Loads, stores, atomics, fences and address spaces.
#include "compiler/ptx/instructions/memory.h"

#include <array>

#include "compiler/ptx/instructions/numbers.h"
#include "compiler/ptx/instructions/table.h"
#include "support/error.h"

namespace sateen::ptx {

size_t take_cache_hints(Operation& op) {
  const bool has_policy = op.take("L2::cache_hint");
  while (!op.take_prefixed("L1::").empty() || !op.take_prefixed("L2::").empty()) continue;
  return has_policy;
}

namespace {

/// A cluster's scope widens to the device's.
Scope take_scope(Operation& op) {
  const std::string_view scope = op.take_any({"cta", "cluster", "gpu", "sys"});
  return scope == "cta" ? Scope::kBlock : scope == "sys" ? Scope::kSystem : Scope::kDevice;
}

Order order_of(std::string_view name, Order otherwise) {
  if (name == "relaxed") return Order::kRelaxed;
  if (name == "acquire") return Order::kAcquire;
  if (name == "release") return Order::kRelease;
  if (name == "acq_rel") return Order::kAcquireRelease;
  return name == "sc" ? Order::kSequential : otherwise;
}

unsigned take_vector_length(Operation& op) {
  const std::string_view vector = op.take_any({"v2", "v4", "v8"});
  return vector.empty() ? 1 : vector[1] - '0';
}

/// What a load or a store moves, and how.
struct Transfer {
  Transfer(Operation& op, std::string_view ordering) : element(op.take_type()), count(take_vector_length(op)) {
    op.expect_operands(2 + take_cache_hints(op));
    const unsigned bits = element.total_bits() * count;
    if (element == kPredicate || bits > 128) throw UserError("an access moves 8 to 128 bits");
    const std::string_view order = op.take_any({"weak", "volatile", "relaxed", ordering});
    access = {order_of(order, order == "volatile" ? Order::kVolatile : Order::kWeak)};
    if (access.order >= Order::kRelaxed) access.scope = take_scope(op);
    if (op.take("mmio")) access.order = Order::kVolatile;
    if (element.lanes > 1 || element == kBF16) element = unsigned_type(element.total_bits());
  }

  /// Code that watches memory counts on a whole vector arriving at once, so it moves as one integer. There is no
  /// atomic of 128 bits before sm_90: that is a volatile vector, with a fence for its order.
  Type moved() const {
    const unsigned bits = element.bits * count;
    if (access.order < Order::kVolatile && element.bits < 128) return element.with_lanes(count);
    return bits == 128 ? kU64.with_lanes(2) : unsigned_type(bits);
  }
  bool is_emulated() const { return access.order >= Order::kRelaxed && element.bits * count == 128; }
  Access used() const { return is_emulated() ? Access{Order::kVolatile} : access; }

  Type element;
  unsigned count;
  Access access;
};

void load(Operation& op) {
  Transfer transfer(op, "acquire");
  const std::string_view cache = op.take_any({"ca", "cg", "cs", "lu", "cv"});
  if (transfer.access.order == Order::kWeak) {
    // Programs read what other blocks wrote by going past the first-level cache.
    if (op.take("nc"))
      transfer.access.order = op.is_volatile() ? Order::kWeak : Order::kInvariant;
    else if (cache == "cg" || cache == "cv")
      transfer.access = {Order::kRelaxed, cache == "cg" ? Scope::kDevice : Scope::kSystem};
  }
  const std::vector<Operand> destinations = op.elements(0, transfer.count);
  Builder& b = op.builder();
  const Value loaded = b.load(transfer.moved(), op.address(1, op.take_space()), transfer.used());
  if (transfer.is_emulated() && transfer.access.order == Order::kAcquire) b.fence(transfer.access);
  const Value elements = loaded.as(transfer.element.with_lanes(transfer.count));
  for (unsigned i = 0; i < transfer.count; ++i) op.write(destinations[i], elements.lane(i));
}

void store(Operation& op) {
  Transfer transfer(op, "release");
  if (op.take_any({"wb", "cg", "cs", "wt"}) == "wt" && transfer.access.order == Order::kWeak)
    transfer.access.order = Order::kRelaxed;
  std::vector<Value> elements;
  for (const Operand& source : op.elements(1, transfer.count)) elements.push_back(op.read(source, transfer.element));
  Builder& b = op.builder();
  if (transfer.is_emulated() && transfer.access.order == Order::kRelease) b.fence(transfer.access);
  b.store(gather(elements).as(transfer.moved()), op.address(0, op.take_space()), transfer.used());
}

Value add_bfloats(Value pointer, Value value, Access access) {
  Builder& b = *pointer.builder;
  const Type word = unsigned_type(value.type.total_bits());
  const Variable seen = b.variable(word);
  b.set(seen, b.load(word, pointer, {Order::kRelaxed, access.scope}));
  llvm::BasicBlock* again = b.new_block();
  b.begin(again);
  const Value old = b.get(seen);
  const Value sum = bfloat_fma(old.as(value.type), value.constant(0x3f80), value).as(word);
  b.set(seen, b.compare_and_swap(pointer, old, sum, access));
  b.branch_if(b.get(seen) != old, again);
  return old;
}

std::string_view atomic_operation(std::string_view name, Type type) {
  if (type.is_floating() && name != "add") throw UserError(".{} needs an integer type", name);
  if (name == "add") return type.is_floating() ? "fadd" : "add";
  if (name == "min" && !type.is_signed()) return "umin";
  if (name == "max" && !type.is_signed()) return "umax";
  return name == "exch" ? "xchg" : name == "inc" ? "uinc_wrap" : name == "dec" ? "udec_wrap" : name;
}

Value update(std::string_view operation, Value pointer, Value value, Access access) {
  Builder& b = *pointer.builder;
  if (value.type.kind == Type::Kind::kBFloat) return add_bfloats(pointer, value, access);
  // Each half of a pair is atomic by itself.
  std::vector<Value> old;
  old.reserve(value.type.lanes);
  for (unsigned i = 0; i < value.type.lanes; ++i)
    old.push_back(b.read_modify_write(operation, b.offset(pointer, int64_t{2} * i), value.lane(i), access));
  return gather(old);
}

void atomic(Operation& op) {
  const size_t address = op.opcode() == "atom" ? 1 : 0;
  const std::string_view name = op.take_one({"add", "inc", "dec", "min", "max", "and", "or", "xor", "exch", "cas"});
  const Type type =
      op.take_type({"b16", "b32", "b64", "u32", "u64", "s32", "s64", "f32", "f64", "f16", "f16x2", "bf16", "bf16x2"});
  const Access access{order_of(op.take_any({"relaxed", "acquire", "release", "acq_rel"}), Order::kRelaxed),
                      take_scope(op)};
  if (type.is_floating()) op.take("noftz");
  op.expect_operands(address + (name == "cas" ? 3 : 2) + take_cache_hints(op));
  const Value pointer = op.address(address, op.take_space());
  const std::string_view operation = atomic_operation(name, type);
  const Value value = op.read(address + 1, type);
  const Value old = name == "cas" ? op.builder().compare_and_swap(pointer, value, op.read(address + 2, type), access)
                                  : update(operation, pointer, value, access);
  if (address) op.write(0, old);
}

void fence(Operation& op) {
  op.expect_operands(0);
  if (op.take("proxy")) {
    // Portable IR reaches memory in one way only, so there is nothing to order but the compiler.
    op.take_one({"alias", "async"});
    op.take_space();
    return op.builder().fence({Order::kSequential, Scope::kThread});
  }
  if (op.opcode() == "membar")
    return op.builder().fence({Order::kSequential, op.take("gl") ? Scope::kDevice : take_scope(op)});
  op.builder().fence(
      {order_of(op.take_any({"sc", "acq_rel", "acquire", "release"}), Order::kAcquireRelease), take_scope(op)});
}

/// Only shared memory has addresses of its own. In the other spaces they are the generic ones.
void convert_address(Operation& op) {
  op.expect_operands(2);
  const Type type = op.take_type({"u32", "u64"});
  const bool to_space = op.take("to");
  const Space space = op.take_space();
  if (space == Space::kGeneric) throw UserError("expected one of .global .shared .local .const");
  if (type == kU32 && !(space == Space::kShared && to_space)) throw UserError("a generic address has 64 bits");
  if (space != Space::kShared) return op.write(0, op.read(1, kPointer));
  if (to_space) return op.write(0, op.builder().call("__sateen_shared_address", kU32, {op.read(1, kPointer)}).to(type));
  op.write(0, op.builder().call("__sateen_shared_pointer", kPointer, {op.read(1, kU32)}));
}

void test_space(Operation& op) {
  op.expect_operands(2);
  const Value pointer = op.read(1, kPointer);
  const auto is = [&](std::string_view space) {
    return op.builder().call(fmt::format("__sateen_is_{}", space), kU32, {pointer}) != 0;
  };
  const Space space = op.take_space();
  if (space == Space::kGeneric) throw UserError("expected one of .global .shared .local .const");
  if (space == Space::kGlobal) return op.write(0, ~(is("shared") | is("local") | is("constant")));
  op.write(0, is(space == Space::kShared ? "shared" : space == Space::kLocal ? "local" : "constant"));
}

/// Advice to the caches, which may always be ignored.
void advise(Operation& op) {
  op.take_any({"L1", "L2"});
  take_cache_hints(op);
  op.expect_operands(op.opcode().starts_with("prefetch") ? 1 : 2);
  op.address(0, op.take_space());
}

/// A policy is only ever passed as a cache hint.
void create_policy(Operation& op) {
  op.take_one({"range", "fractional", "cvt"});
  op.take("global");
  op.take("L2");
  take_cache_hints(op);
  op.write(0, op.builder().constant(op.take_type({"b64"}), 0));
}

}  // namespace

std::span<const Definition> memory_instructions() {
  static constexpr auto kDefinitions = std::to_array<Definition>({
      {"ld", load, false},
      {"ldu", load, false},
      {"st", store, false},
      {"atom", atomic, false},
      {"red", atomic, false},
      {"fence", fence, false},
      {"membar", fence, false},
      {"cvta", convert_address},
      {"isspacep", test_space},
      {"prefetch", advise},
      {"prefetchu", advise},
      {"discard", advise},
      {"applypriority", advise},
      {"createpolicy", create_policy},
  });
  return kDefinitions;
}

}  // namespace sateen::ptx
