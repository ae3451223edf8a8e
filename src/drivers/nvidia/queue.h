// Queues and events as NVIDIA's streams and events.
#pragma once
#include "drivers/nvidia/library.h"

namespace sateen::driver::nvidia {

std::unique_ptr<Queue> make_queue(Context& context, QueueOptions options);
std::unique_ptr<Event> make_event(Context& context, EventOptions options);
/// The queue comes from make_queue.
Object stream_of(const Queue& queue);

}  // namespace sateen::driver::nvidia
