// Queues and events: the driver interface over the scheduler's streams and markers.
#pragma once
#include <memory>

#include "drivers/driver.h"

namespace sateen::driver::cpu {

class DeviceState;
class Scheduler;

std::unique_ptr<Queue> make_queue(Scheduler& scheduler, DeviceState& device, QueueOptions options);
std::unique_ptr<Event> make_event(Scheduler& scheduler, DeviceState& device, EventOptions options);

}  // namespace sateen::driver::cpu
