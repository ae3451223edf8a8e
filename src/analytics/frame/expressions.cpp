#include "analytics/frame/expressions.h"

#include <bit>

#include "analytics/frame/interpreter.h"
#include "libs/array/copying.h"
#include "libs/array/elementwise.h"
#include "libs/array/failure.h"

namespace sateen::analytics::frame {

namespace array = libs::array;
using array::Binary, array::Cause, array::Number, array::Operand, array::Unary, array::Work;
using interpreter::Action, interpreter::Source, interpreter::Step;

/// A leaf, or a step that takes `a` in the accumulator and `b` as its source.
struct Expression::Node {
  /// A leaf's value. Otherwise an array with no rows, on which arrays' own operations give types and errors.
  Operand value;
  Step step;
  std::shared_ptr<const Node> a, b;
  /// A constant has -1 rows.
  int64_t rows;
  int size = 1, slots = 0;

  Type type() const { return array::type_of(value); }
  Operand model() const { return rows < 0 ? value : array::slice(std::get<Array>(value), 0, 0, 0); }
};

namespace {

using Node = Expression::Node;
using Tree = std::shared_ptr<const Node>;

/// A tree needs a slot more only if it has twice the nodes. So this bounds the slots, and the depth of recursion.
constexpr int kMostNodes = 1 << interpreter::kSlots;

Tree leaf_of(const Operand& value) {
  const auto* x = std::get_if<Array>(&value);
  if (x && x->rank() != 1) fail(Cause::kValue, "an expression's arrays have one dimension, not {}", x->rank());
  return std::make_shared<Node>(x ? Operand(array::dense(*x)) : value, Step{}, nullptr, nullptr, x ? x->size() : -1);
}

Step with_source(Step step, const Node& leaf, const Work& work) {
  if (const auto* number = std::get_if<Number>(&leaf.value)) {
    step.source = Source::kConstant;
    step.word = is_floating(leaf.type()) ? std::bit_cast<uint64_t>(number->real) : static_cast<uint64_t>(number->whole);
  } else {
    step.source = Source::kColumn, step.column_type = leaf.type();
    step.word = reinterpret_cast<uintptr_t>(work.read(std::get<Array>(leaf.value)));
  }
  return step;
}

/// The side that needs more slots goes first, as Sethi and Ullman showed is best.
void compile(const Node& node, uint64_t slot, const Work& work, std::vector<Step>& steps) {
  if (!node.a) return steps.push_back(with_source({Action::kTake}, node, work));
  Step step = node.step;
  const Node *first = node.a.get(), *second = node.b.get();
  if (second && second->a && (!first->a || second->slots > first->slots))
    std::swap(first, second), step.is_swapped = !step.is_swapped;
  compile(*first, slot, work, steps);
  if (second && second->a) {
    steps.push_back({.action = Action::kKeep, .word = slot});
    compile(*second, slot + 1, work, steps);
    step.source = Source::kSlot, step.word = slot, step.is_swapped = !step.is_swapped;
  } else if (second) {
    step = with_source(step, *second, work);
  }
  steps.push_back(step);
}

Operand value_of(const Tree& tree) {
  if (!tree->a) return tree->value;
  const Work work(std::get<Array>(tree->value).device());
  std::vector<Step> steps;
  compile(*tree, 0, work, steps);
  Array out = work.make({tree->rows}, tree->type());
  interpreter::run(work, steps, out);
  return out;
}

Tree join(const Array& model, const Step& step, const Tree& a, const Tree& b = nullptr) {
  Node node{model, step, a, b, a->rows, a->size + 1, a->slots};
  if (b) {
    node.rows = std::max(a->rows, b->rows), node.size += b->size;
    node.slots = std::max(a->slots, b->slots) + (a->a && b->a && a->slots == b->slots);
  }
  const Tree tree = std::make_shared<Node>(std::move(node));
  return tree->size < kMostNodes / 2 ? tree : leaf_of(value_of(tree));
}

/// Only an integer that becomes a float changes its word.
Tree promoted(const Tree& tree, Type type) {
  if (tree->rows < 0) {
    const Array exact = array::constant(std::get<Number>(tree->value), type);
    return leaf_of(array::number_at(&exact.constant, type));
  }
  if (!is_floating(type) || is_floating(tree->type())) return tree;
  return join(array::as_type(tree->model(), Type::kFloat64), {Action::kMakeReal, tree->type()}, tree);
}

Tree narrowed(const Tree& tree) {
  if (size_of(tree->type()) == 8 || tree->type() == Type::kBool) return tree;
  return join(std::get<Array>(tree->model()), {Action::kNarrow, tree->type()}, tree);
}

bool fits_a_word(Type type) { return type != Type::kFloat16 && !is_complex(type); }

/// Whether both are integers, of which one changes in their common type.
bool are_apart(const Node& a, const Node& b, Type common) {
  const auto is_beyond = [&](const Node& side) {
    return is_floating(common) || (side.rows < 0 && !std::get<Number>(side.value).fits(common));
  };
  return !is_floating(a.type()) && !is_floating(b.type()) && (is_beyond(a) || is_beyond(b));
}

}  // namespace

Expression::Expression(const Operand& leaf) : node_(leaf_of(leaf)) {}

Expression::Expression(Unary operation, const Expression& a) {
  if (a.node_->rows < 0) fail(Cause::kType, "{} needs an expression with rows, not a number", name_of(operation));
  const Array model = array::apply(operation, std::get<Array>(a.node_->model()));
  if (!interpreter::can_do(operation) || !fits_a_word(a.type()) || !fits_a_word(model.type)) {
    node_ = leaf_of(array::apply(operation, a.evaluate()));
    return;
  }
  const Step step{Action::kUnary, model.type, static_cast<uint8_t>(operation)};
  node_ = narrowed(join(model, step, promoted(a.node_, model.type)));
}

Expression::Expression(Binary operation, const Expression& a, const Expression& b) {
  using enum Binary;
  Tree x = a.node_, y = b.node_;
  if (x->rows >= 0 && y->rows >= 0 && x->rows != y->rows)
    fail(Cause::kValue, "expressions of {} and {} rows do not match", x->rows, y->rows);
  const Array model = array::apply(operation, x->model(), y->model());
  const Type type = is_comparison(operation) ? array::result_type(x->value, y->value) : model.type;
  if (!interpreter::can_do(operation) || !fits_a_word(a.type()) || !fits_a_word(b.type()) ||
      (is_comparison(operation) && are_apart(*x, *y, type))) {
    node_ = leaf_of(array::apply(operation, value_of(x), value_of(y)));
    return;
  }
  const bool is_square = operation == kPower && y->rows < 0 && std::get<Number>(y->value).real == 2;
  x = promoted(x, type), y = is_square ? x : promoted(y, type);
  if (is_square) operation = kMultiply;
  if (type == Type::kBool && operation == kAdd) operation = kOr;
  if (operation == kGreater || operation == kGreaterEqual)
    std::swap(x, y), operation = operation == kGreater ? kLess : kLessEqual;
  node_ = narrowed(join(model, {Action::kBinary, type, static_cast<uint8_t>(operation)}, x, y));
}

Type Expression::type() const { return node_->type(); }

Array Expression::evaluate() const {
  if (node_->rows < 0) fail(Cause::kType, "a number alone has no rows to evaluate");
  return std::get<Array>(value_of(node_));
}

}  // namespace sateen::analytics::frame
