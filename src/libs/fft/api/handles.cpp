#include "libs/fft/api/handles.h"

#include <algorithm>

#include "libs/common/handle_table.h"

namespace sateen::libs::fft::api {
namespace {

using Handles = HandleTable<Handle>;

std::optional<Problem> differing_in_place(const Request& request) {
  if (!request.is_basic || request.problem.kind == Kind::kComplex) return std::nullopt;
  Problem problem = request.problem;
  problem.pack(true);
  return problem;
}

}  // namespace

cufftResult result_of(Status status) {
  switch (status) {
    case Status::kSuccess:
      return CUFFT_SUCCESS;
    case Status::kNoHandle:
      return CUFFT_SETUP_FAILED;
    case Status::kInvalidSize:
      return CUFFT_INVALID_SIZE;
    case Status::kInvalidPointer:
    case Status::kInvalidValue:
      return CUFFT_INVALID_VALUE;
    case Status::kNotSupported:
      return CUFFT_NOT_SUPPORTED;
    case Status::kOutOfMemory:
      return CUFFT_ALLOC_FAILED;
    case Status::kExecutionFailed:
      return CUFFT_EXEC_FAILED;
    default:
      return CUFFT_INTERNAL_ERROR;
  }
}

cufftHandle add_handle(std::shared_ptr<Handle> handle) {
  return Handles::only().add([&](int32_t) { return std::move(handle); });
}

std::shared_ptr<Handle> handle_of(cufftHandle number) {
  std::shared_ptr<Handle> found = Handles::only().find(number);
  demand(found != nullptr, CUFFT_INVALID_PLAN);
  return found;
}

void remove_handle(cufftHandle number) { demand(Handles::only().remove(number) != nullptr, CUFFT_INVALID_PLAN); }

Kind kind_of(cufftType type) {
  if (type == CUFFT_R2C || type == CUFFT_D2Z) return Kind::kFromReal;
  if (type == CUFFT_C2R || type == CUFFT_Z2D) return Kind::kToReal;
  demand(type == CUFFT_C2C || type == CUFFT_Z2Z, CUFFT_INVALID_TYPE);
  return Kind::kComplex;
}

void require_packed(const Problem& problem) {
  Problem packed = problem;
  packed.pack(false);
  if (!problem.lies_as(packed)) refuse("an FFT of strided data in descriptors or on several devices");
}

Precision precision_of(cufftType type) { return type >= CUFFT_Z2Z ? Precision::kDouble : Precision::kFloat; }

const Transform& Handle::transform(bool is_in_place) const {
  demand(apart.has_value(), CUFFT_INVALID_PLAN);
  return is_in_place && in_place ? *in_place : *apart;
}

void Handle::report(size_t bytes, size_t* sizes) const {
  if (!sizes) return;
  std::fill_n(sizes, devices.size(), 0);
  sizes[0] = bytes;
}

Request Handle::as_planned(Request request) const {
  if (devices.size() > 1) require_packed(request.problem), request.is_basic = true;
  return request;
}

size_t Handle::work_bytes_for(const Request& request) const {
  const OnDevice on_device(devices.empty() ? current_device().ordinal : devices[0]);
  size_t bytes = Transform::work_bytes_for(request.problem, request.precision);
  if (const auto problem = differing_in_place(request))
    bytes = std::max(bytes, Transform::work_bytes_for(*problem, request.precision));
  return is_work_minimal ? 0 : bytes;
}

void Handle::make(Request request) {
  demand(!apart, CUFFT_INVALID_PLAN);
  request.problem.scale = scale;
  request = as_planned(request);
  const size_t bytes = work_bytes_for(request);
  const OnDevice on_device(devices.empty() ? current_device().ordinal : devices[0]);
  DeviceMemory memory = allocate_for_plan(allocates ? bytes : 0);
  Transform made(request.problem, request.precision);
  if (const auto problem = differing_in_place(request)) in_place.emplace(*problem, request.precision, &made);
  apart = std::move(made), rank = request.rank, work_bytes = bytes;
  if (memory) work = memory.get(), own_work = std::move(memory);
}

void Handle::expect(cufftType type) const {
  require(transform().problem().kind == kind_of(type) && transform().precision() == precision_of(type));
}

void Handle::run(void* in, void* out, int direction) const {
  const Transform& chosen = transform(in == out);
  require(direction == CUFFT_FORWARD || direction == CUFFT_INVERSE || chosen.problem().kind != Kind::kComplex);
  require(in && out, Status::kInvalidPointer);
  demand(work || work_bytes == 0, CUFFT_NO_WORKSPACE);
  chosen.run({.data = in, .callback = load}, {.data = out, .callback = store},
             direction == CUFFT_FORWARD ? Direction::kForward : Direction::kInverse, work_bytes ? work : nullptr,
             stream);
}

}  // namespace sateen::libs::fft::api
