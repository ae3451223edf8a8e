#include "drivers/amd/loss.h"

#include <atomic>
#include <future>
#include <thread>

namespace sateen::driver::amd {
namespace {

std::atomic<Status> cause_of_loss{Status::kSuccess};

}  // namespace

Status loss() { return cause_of_loss; }
void declare_loss(Status fault) { cause_of_loss = fault; }

hsa::Result unless_lost(std::function<hsa::Result()> call) {
  std::packaged_task<hsa::Result()> task(std::move(call));
  std::future<hsa::Result> result = task.get_future();
  std::thread(std::move(task)).detach();
  while (result.wait_for(kLossInterval) != std::future_status::ready)
    if (is_lost()) throw Error(loss());
  return result.get();
}

}  // namespace sateen::driver::amd
