#include "api/opencl/edge.h"

#include <cstdio>
#include <cstring>

namespace sateen::opencl {

cl_int current_code() noexcept {
  const auto tell = [](const std::exception& error) {
    if (*error.what()) std::fprintf(stderr, "sateen: %s\n", error.what());
  };
  try {
    throw;
  } catch (const Refusal& refusal) {
    return refusal.code;
  } catch (const runtime::Error& error) {
    tell(error);
    return error.status() == runtime::Status::kOutOfMemory    ? CL_MEM_OBJECT_ALLOCATION_FAILURE
           : error.status() == runtime::Status::kNoDevice     ? CL_DEVICE_NOT_FOUND
           : error.status() == runtime::Status::kInvalidValue ? CL_INVALID_VALUE
                                                              : CL_OUT_OF_RESOURCES;
  } catch (const std::bad_alloc&) {
    return CL_OUT_OF_HOST_MEMORY;
  } catch (const std::exception& error) {
    return tell(error), CL_OUT_OF_RESOURCES;
  }
}

std::string current_message() {
  try {
    throw;
  } catch (const runtime::Error& error) {
    if (*error.what()) return error.what();
    if (driver::is_fault(error.status())) return "a kernel has faulted, and its device runs no more commands";
    if (error.status() == runtime::Status::kOutOfMemory) return "the device is out of memory";
    return fmt::format("the device refused a command, with status {}", static_cast<int>(error.status()));
  } catch (const std::exception& error) {
    return error.what();
  }
}

void Answer::bytes(const void* data, size_t count) const {
  require(!out || capacity >= count);
  if (out && count != 0) std::memcpy(out, data, count);
  if (size) *size = count;
}

}  // namespace sateen::opencl
