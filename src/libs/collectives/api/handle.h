// What an ncclComm_t stands for: a communicator, or one that is still being made.
#pragma once
#include <nccl.h>

#include <condition_variable>
#include <map>

#include "libs/collectives/communicator.h"

namespace sateen::libs::collectives::api {

class Handle {
 public:
  static std::shared_ptr<Handle> make(bool is_blocking);
  static std::shared_ptr<Handle> of(ncclComm_t comm);
  Handle(intptr_t number, bool is_blocking) : number_(number), is_blocking_(is_blocking) {}

  ncclComm_t comm() const { return reinterpret_cast<ncclComm_t>(number_ * kSpacing); }
  bool is_blocking() const { return is_blocking_; }
  bool is_cancelled() const { return is_cancelled_; }

  /// Around the making of this communicator, or of a child of it.
  void begin_joining();
  void end_joining();
  void set(std::shared_ptr<Communicator> communicator);
  void set(const Fault& fault) { failure_.set(fault); }

  /// Waits until it is made.
  const std::shared_ptr<Communicator>& communicator();
  std::optional<Fault> fault();
  bool is_in_progress();

  /// A blocking one waits for its operations. After this it takes no more.
  void finalize();
  /// Ends its operations. That is no fault, and it can still be split.
  void revoke();
  /// Throws if it takes no more operations.
  void require_open() const;
  void destroy();
  void abort();

  ncclRedOp_t add_scaled_sum(const Operation& with_factor);
  void remove_scaled_sum(ncclRedOp_t op);
  /// Gives an operation that has its type the reduction `op`, and any factor.
  void apply(ncclRedOp_t op, Operation& operation);

 private:
  bool has_operations() const;
  void wait_for_operations();
  void look_at_device();
  /// After this the program cannot name it.
  void retire();

  /// So that an ncclComm_t looks like an address.
  static constexpr intptr_t kSpacing = 0x10000;

  const intptr_t number_;
  const bool is_blocking_;
  std::atomic<bool> is_made_, is_cancelled_, is_finalized_, is_revoked_;
  std::shared_ptr<Communicator> communicator_;
  FirstFault failure_;

  std::mutex mutex_;
  std::condition_variable joined_;
  int joinings_ = 0;
  /// It gets no work, so it tells at once whether the device has faulted.
  cudaStream_t probe_ = nullptr;
  std::map<int, Operation> scaled_sums_;
  int next_scaled_sum_ = ncclNumOps;
};

}  // namespace sateen::libs::collectives::api
