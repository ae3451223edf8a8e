#include "runtime/condition.h"

#include "runtime/graph.h"

namespace sateen::runtime {

Condition::Condition(Device& device, std::optional<uint32_t> initial)
    : memory_(device, sizeof(uint32_t)), initial_(initial) {
  const uint32_t value = initial.value_or(0);
  write_now(device, address(), &value, sizeof value);
}

void Condition::prepare(Stream& stream) const {
  if (initial_) run(stream, check_fill({address(), *initial_, sizeof(uint32_t), 1}), Timing::kReplayed);
}

uint32_t Condition::read(Stream& stream) const {
  uint32_t value = 0;
  run(stream, check_copy({reinterpret_cast<std::byte*>(&value), address(), sizeof value}, {}), Timing::kBlocking);
  return value;
}

void run(Stream& stream, const Conditional& node) {
  const auto& [condition, form, bodies] = node;
  if (form == Conditional::Form::kWhile) {
    while (condition->read(stream) != 0) bodies.front()->replay(stream);
    return;
  }
  const uint32_t value = condition->read(stream);
  const size_t chosen = form == Conditional::Form::kIf ? value == 0 : value;
  if (chosen < bodies.size()) bodies[chosen]->replay(stream);
}

}  // namespace sateen::runtime
