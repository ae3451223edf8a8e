// Copies and fills. Large ones are cut into pieces for the workers.
#pragma once
#include <memory>

#include "drivers/cpu/device_state.h"
#include "drivers/cpu/job.h"
#include "drivers/driver.h"

namespace sateen::driver::cpu {

/// Up to this size, a transfer is faster on the calling thread than shared out.
inline constexpr size_t kSmallTransfer = size_t{256} << 10;

inline size_t bytes_of(const Copy& copy) { return copy.width * copy.height * copy.depth; }
inline size_t bytes_of(const Fill& fill) { return fill.width * fill.element_bytes * fill.height; }

/// Does the whole transfer on the calling thread.
void transfer_now(const Copy& copy);
void transfer_now(const Fill& fill);

std::unique_ptr<Job> make_transfer(const Copy& copy, const DeviceState& device);
std::unique_ptr<Job> make_transfer(const Fill& fill, const DeviceState& device);
/// Reads the source at once, into a buffer that the job owns.
std::unique_ptr<Job> make_staged_transfer(const Copy& copy, const DeviceState& device);

}  // namespace sateen::driver::cpu
