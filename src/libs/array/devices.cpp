#include "libs/array/devices.h"

#include <pthread.h>

#include <utility>

#include "api/device_facts.h"
#include "libs/array/failure.h"

namespace sateen::libs::array {
namespace {

bool was_forked = false;

Description describe(int ordinal) {
  cudaDeviceProp properties;
  SateenDeviceOrigin origin;
  ensure(cudaGetDeviceProperties(&properties, ordinal));
  ensure(sateen_device_origin(&origin, ordinal));
  const bool is_host = std::string_view(properties.gcnArchName) == "cpu", takes_any = properties.pageableMemoryAccess;
  return {properties.name,      origin.driver,        properties.totalGlobalMem, origin.dlpack_kind,
          origin.dlpack_number, is_host && takes_any, is_host && !takes_any};
}

}  // namespace

const std::vector<Description>& devices() {
  if (was_forked)
    fail(Cause::kDevice,
         "this process was forked after its parent had used a device, and devices do not survive that: "
         "use multiprocessing's 'spawn' or 'forkserver' method");
  static const auto& all = *[] {
    int count = 0;
    ensure(cudaGetDeviceCount(&count));
    pthread_atfork(nullptr, nullptr, [] { was_forked = true; });
    std::vector<Description> found;
    for (int ordinal = 0; ordinal < count; ++ordinal) found.push_back(describe(ordinal));
    return new std::vector(std::move(found));
  }();
  return all;
}

const Description& device_at(int ordinal) {
  const auto& all = devices();
  if (ordinal < 0 || std::cmp_greater_equal(ordinal, all.size()))
    fail(Cause::kValue, "there is no device {}: the devices are 0 to {}, and SATEEN_DEVICE chooses them", ordinal,
         all.size() - 1);
  return all[ordinal];
}

int current_ordinal() {
  devices();
  int ordinal = 0;
  ensure(cudaGetDevice(&ordinal));
  return ordinal;
}

bool is_forked() { return was_forked; }

}  // namespace sateen::libs::array
