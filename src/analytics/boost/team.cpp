#include "analytics/boost/team.h"

#include <cstring>
#include <utility>

#include "libs/array/copying.h"
#include "libs/array/failure.h"
#include "libs/array/transfer.h"

namespace sateen::analytics::boost {

using libs::array::Cause, libs::array::fail, libs::array::Type;

std::string Team::make_id() {
  ncclUniqueId id;
  if (const ncclResult_t result = ncclGetUniqueId(&id); result != ncclSuccess)
    fail(Cause::kDevice, "the devices cannot be joined: {}", ncclGetErrorString(result));
  return {reinterpret_cast<const char*>(&id), sizeof id};
}

Team::Team(const std::string& id, int rank, int size, int device) : rank_(rank), size_(size), device_(device) {
  ncclUniqueId given;
  if (id.size() != sizeof given) fail(Cause::kValue, "a team's id has {} bytes, not {}", sizeof given, id.size());
  std::memcpy(&given, id.data(), sizeof given);
  const Work work(device);
  check(ncclCommInitRank(&communicator_, size, given, rank));
}

Team::~Team() {
  if (communicator_) ncclCommDestroy(communicator_);
}

void Team::abort() {
  if (communicator_) ncclCommAbort(std::exchange(communicator_, nullptr));
}

void Team::check(ncclResult_t result) const {
  if (result != ncclSuccess)
    fail(Cause::kDevice, "training on several devices failed: {}", ncclGetLastError(communicator_));
}

void Team::finish(const Work& work) const {
  work.stream()->note_work();
  work.stream()->wait();
  ncclResult_t outcome = ncclSuccess;
  check(ncclCommGetAsyncError(communicator_, &outcome)), check(outcome);
}

void Team::reduce(const Array& x, ncclRedOp_t operation) const {
  const Work work(device_);
  check(ncclAllReduce(work.write(x), x.data, x.size(), x.type == Type::kInt64 ? ncclInt64 : ncclFloat64, operation,
                      communicator_, work.context().stream));
  finish(work);
}

Array Team::sum(const Array& terms) const {
  Array sums = libs::array::converted(terms, is_floating(terms.type) ? Type::kFloat64 : Type::kInt64);
  reduce(sums, ncclSum);
  return sums;
}

void Team::sum(const Work& work, std::span<int64_t* const> parts, int64_t count) const {
  check(ncclGroupStart());
  for (int64_t* part : parts)
    ncclAllReduce(part, part, count, ncclInt64, ncclSum, communicator_, work.context().stream);
  check(ncclGroupEnd()), finish(work);
}

void Team::combine(std::span<int64_t> numbers, ncclRedOp_t operation) const {
  const Array held = libs::array::upload(numbers.data(), {std::ssize(numbers)}, Type::kInt64, device_);
  reduce(held, operation);
  libs::array::download(held, numbers.data());
}

}  // namespace sateen::analytics::boost
