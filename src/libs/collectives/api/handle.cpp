#include "libs/collectives/api/handle.h"

#include <cstring>

#include "libs/collectives/staging.h"
#include "libs/common/handle_table.h"
#include "libs/common/runtime_scopes.h"

namespace sateen::libs::collectives::api {
namespace {

using Handles = HandleTable<Handle>;

}  // namespace

std::shared_ptr<Handle> Handle::make(bool is_blocking) {
  std::shared_ptr<Handle> made;
  Handles::only().add([&](int32_t number) { return made = std::make_shared<Handle>(number, is_blocking); });
  return made;
}

std::shared_ptr<Handle> Handle::of(ncclComm_t comm) {
  const auto address = reinterpret_cast<intptr_t>(comm);
  std::shared_ptr<Handle> found = address % kSpacing == 0 ? Handles::only().find(address / kSpacing) : nullptr;
  if (!found) throw Fault(Cause::kArgument, "the communicator does not exist");
  return found;
}

void Handle::begin_joining() {
  const std::scoped_lock lock(mutex_);
  ++joinings_;
}

void Handle::end_joining() {
  const std::scoped_lock lock(mutex_);
  --joinings_;
  joined_.notify_all();
}

void Handle::set(std::shared_ptr<Communicator> communicator) {
  communicator_ = std::move(communicator);
  is_made_ = true;
}

const std::shared_ptr<Communicator>& Handle::communicator() {
  if (is_made_) return communicator_;
  std::unique_lock lock(mutex_);
  joined_.wait(lock, [&] { return is_made_ || joinings_ == 0; });
  if (is_made_) return communicator_;
  throw failure_.get().value_or(Fault(Cause::kUsage, "the communicator is made only when its group ends"));
}

bool Handle::has_operations() const {
  return is_made_ && communicator_->order.finished != communicator_->order.issued && !communicator_->has_failed();
}

/// A device that has faulted may never get as far as its operations.
void Handle::look_at_device() {
  const std::scoped_lock lock(mutex_);
  const OutsideCapture outside;
  const KeepLastError keep;
  const OnDevice on_device(communicator_->device());
  try {
    if (!probe_) check_device(cudaStreamCreateWithFlags(&probe_, cudaStreamNonBlocking));
    check_device(cudaStreamQuery(probe_));
  } catch (const Fault& fault) {
    communicator_->fail(fault);
  }
}

std::optional<Fault> Handle::fault() {
  if (has_operations()) look_at_device();
  return failure_.is_set() || !is_made_ || is_revoked_ ? failure_.get() : communicator_->fault();
}

bool Handle::is_in_progress() {
  const std::scoped_lock lock(mutex_);
  return joinings_ != 0 || (is_finalized_ && has_operations());
}

void Handle::wait_for_operations() {
  if (!is_made_) return;
  for (Waiter waiter(communicator_->bell(), false); has_operations();)
    if (waiter.pause()) look_at_device();
}

void Handle::finalize() {
  communicator();
  if (is_revoked_) require_open();
  is_finalized_ = true;
  if (is_blocking_) wait_for_operations();
  if (const std::optional<Fault> found = fault()) throw *found;
}

void Handle::revoke() {
  Communicator& made = *communicator();
  is_revoked_ = true;
  made.revoke();
}

void Handle::require_open() const {
  if (is_revoked_ || is_finalized_)
    throw Fault(Cause::kUsage, "the communicator has been {}", is_revoked_ ? "revoked" : "finalized");
}

void Handle::destroy() {
  wait_for_operations();
  retire();
  // A graph may be in flight. The rank then leaves with the last graph that holds it.
  if (is_made_ && (!communicator_->order.is_in_graph || communicator_->has_failed())) communicator_->leave();
  if (Handles::only().is_empty()) free_stages();
}

void Handle::abort() {
  retire();
  if (is_made_) communicator_->leave();
}

void Handle::retire() {
  is_cancelled_ = true;
  std::unique_lock lock(mutex_);
  joined_.wait(lock, [&] { return joinings_ == 0; });
  const std::shared_ptr<Handle> self = Handles::only().remove(number_);
  const KeepLastError keep;
  if (probe_) cudaStreamDestroy(std::exchange(probe_, nullptr));
}

ncclRedOp_t Handle::add_scaled_sum(const Operation& with_factor) {
  const std::scoped_lock lock(mutex_);
  scaled_sums_.emplace(next_scaled_sum_, with_factor);
  return static_cast<ncclRedOp_t>(next_scaled_sum_++);
}

void Handle::remove_scaled_sum(ncclRedOp_t op) {
  const std::scoped_lock lock(mutex_);
  if (scaled_sums_.erase(op) == 0)
    throw Fault(Cause::kArgument, "the program did not make operator {} for this communicator", static_cast<int>(op));
}

void Handle::apply(ncclRedOp_t op, Operation& operation) {
  if (static_cast<unsigned>(op) < ncclNumOps) {
    operation.reduction = static_cast<Reduction>(op);
    return;
  }
  const std::scoped_lock lock(mutex_);
  const auto found = scaled_sums_.find(op);
  if (found == scaled_sums_.end())
    throw Fault(Cause::kArgument, "the communicator has no operator {}", static_cast<int>(op));
  if (found->second.type != operation.type) throw Fault(Cause::kArgument, "the operator was made for another type");
  operation.reduction = Reduction::kScaledSum;
  operation.factor_address = found->second.factor_address;
  std::memcpy(operation.factor, found->second.factor, sizeof operation.factor);
}

}  // namespace sateen::libs::collectives::api
