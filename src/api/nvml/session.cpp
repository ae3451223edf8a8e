#include "api/nvml/session.h"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <mutex>

using namespace sateen;
using namespace sateen::nvml;

namespace {

std::mutex session_mutex;
/// Never freed: handles stay good across nvmlShutdown and nvmlInit, and a thread may ask while the process exits.
const monitor::Inventory* session_devices = nullptr;
unsigned session_count = 0;

void start_session() try {
  if (!session_devices) {
    auto devices = std::make_unique<monitor::Inventory>();
    devices->chosen();
    session_devices = devices.release();
  }
  ++session_count;
} catch (const UserError& error) {
  std::fprintf(stderr, "sateen: %s\n", error.what());
  throw Error(NVML_ERROR_DRIVER_NOT_LOADED);
}

}  // namespace

namespace sateen::nvml {

nvmlReturn_t entry_without_session(const std::function<void()>& body) try {
  const std::scoped_lock lock(session_mutex);
  body();
  return NVML_SUCCESS;
} catch (const Error& error) {
  return error.failure();
} catch (const std::bad_alloc&) {
  return NVML_ERROR_MEMORY;
} catch (const std::exception&) {
  return NVML_ERROR_UNKNOWN;
}

nvmlReturn_t entry(const std::function<void(const monitor::Inventory&)>& body) {
  return entry_without_session([&] {
    require(session_count > 0, NVML_ERROR_UNINITIALIZED);
    body(*session_devices);
  });
}

nvmlReturn_t entry(nvmlDevice_t handle, const std::function<void(Monitor&)>& body) {
  return entry([&](const monitor::Inventory& devices) {
    const auto found = std::ranges::find(devices.all(), handle, handle_of);
    require(found != devices.all().end());
    body(**found);
  });
}

void give_text(const std::string& text, char* buffer, unsigned length) {
  require(buffer != nullptr);
  require(!text.empty(), NVML_ERROR_NOT_SUPPORTED);
  require(text.size() < length, NVML_ERROR_INSUFFICIENT_SIZE);
  std::memcpy(buffer, text.c_str(), text.size() + 1);
}

}  // namespace sateen::nvml

const char* nvmlErrorString(nvmlReturn_t result) { return monitor::describe(result); }

nvmlReturn_t nvmlInit_v2() { return entry_without_session(start_session); }
nvmlReturn_t nvmlInitWithFlags(unsigned /*flags*/) { return entry_without_session(start_session); }

nvmlReturn_t nvmlShutdown() {
  return entry([](const auto&) { --session_count; });
}
