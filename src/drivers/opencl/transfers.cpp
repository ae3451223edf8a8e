#include "drivers/opencl/transfers.h"

#include <cstring>

namespace sateen::driver::opencl {
namespace {

/// Beyond this, a processor's rows are moved sooner by the host than by a command each.
constexpr size_t kFewRows = 4;

void for_each_row(const Copy& copy, auto action) {
  for (size_t z = 0; z < copy.depth; ++z)
    for (size_t y = 0; y < copy.height; ++y)
      action(copy.to + z * copy.to_slice + y * copy.to_pitch, copy.from + z * copy.from_slice + y * copy.from_pitch);
}

/// Points the copy at a packed copy of its source.
std::shared_ptr<std::byte[]> stage_source(Copy& copy) {
  const size_t slice = copy.width * copy.height;
  std::shared_ptr<std::byte[]> staged(new std::byte[slice * copy.depth]);
  Copy packing = copy;
  packing.to = staged.get(), packing.to_pitch = copy.width, packing.to_slice = slice;
  for_each_row(packing, [&](std::byte* to, const std::byte* from) { std::memcpy(to, from, copy.width); });
  copy.from = staged.get(), copy.from_pitch = copy.width, copy.from_slice = slice;
  return staged;
}

/// Null stands for the host.
void copy_through_host(const Copy& copy, Context* writer, Context* reader) {
  std::vector<std::byte> row(copy.width);
  const auto move = [&](Context* context, std::byte* to, const std::byte* from) {
    if (context) return context->copy_now(to, from, copy.width);
    std::memcpy(to, from, copy.width);
  };
  for_each_row(copy, [&](std::byte* to, const std::byte* from) {
    move(reader, row.data(), from);
    move(writer, to, row.data());
  });
}

/// OpenCL refuses a row that overlaps its source. CUDA leaves it undefined, but programs get away with it.
bool overlaps(const Copy& copy) {
  bool found = false;
  for_each_row(copy, [&](const std::byte* to, const std::byte* from) {
    found |= to < from + copy.width && from < to + copy.width;
  });
  return found;
}

}  // namespace

void queue_copy(Context& context, CommandQueue& queue, Copy copy, bool stage) {
  const std::shared_ptr<std::byte[]> staged = stage ? stage_source(copy) : nullptr;
  const auto unless_faulty = [&context](const auto& action) {
    return [&context, action] {
      if (context.fault() == Status::kSuccess) action();
    };
  };
  Context *const writer = Context::owner_of(copy.to), *const reader = Context::owner_of(copy.from);
  if (context.is_anothers(copy.to) || context.is_anothers(copy.from) || overlaps(copy))
    return queue.give_later({}, unless_faulty([=, kept = staged] { copy_through_host(copy, writer, reader); }));
  if (context.hardware().is_processor && copy.height * copy.depth > kFewRows)
    return queue.give_later(
        {}, unless_faulty([copy, kept = staged] {
          for_each_row(copy, [&](std::byte* to, const std::byte* from) { std::memmove(to, from, copy.width); });
        }));
  queue.give(unless_faulty([&context, &queue, copy, staged] {
    for_each_row(copy,
                 [&](std::byte* to, const std::byte* from) { context.copy(queue.handle(), to, from, copy.width); });
    if (staged) queue.keep(staged);
  }));
}

void queue_fill(Context& context, CommandQueue& queue, const Fill& fill) {
  // OpenCL fills only what the context made. The rest is registered, or is pinned or managed memory of another device.
  const bool on_host = !context.has_made(fill.to) || (context.hardware().is_processor && fill.height > kFewRows);
  if (Context* owner = Context::owner_of(fill.to); on_host && owner && !owner->hardware().is_processor)
    throw Error(Status::kInvalidValue, "a device cannot fill the memory of {}", owner->hardware().properties.name);
  CommandQueue::Step step = [&context, &queue, fill, on_host] {
    const size_t bytes = fill.width * fill.element_bytes;
    for (size_t y = 0; y < fill.height && context.fault() == Status::kSuccess; ++y) {
      std::byte* const row = fill.to + y * fill.pitch;
      if (!on_host)
        context.fill(queue.handle(), row, fill.value, fill.element_bytes, bytes);
      else if (y != 0)
        std::memcpy(row, fill.to, bytes);
      else
        for (size_t at = 0; at < bytes; at += fill.element_bytes)
          std::memcpy(row + at, &fill.value, fill.element_bytes);
    }
  };
  if (on_host) return queue.give_later({}, std::move(step));
  queue.give(std::move(step));
}

}  // namespace sateen::driver::opencl
