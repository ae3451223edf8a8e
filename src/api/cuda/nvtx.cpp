// NVTX with no profiler attached: calls record nothing, and give the answers that NVIDIA's give then.
#include <nvtx3/nvToolsExt.h>

#include <type_traits>

namespace {

template <class Result>
Result untracked() {
  constexpr int kNoTracking = -2;
  if constexpr (std::is_same_v<Result, int>) return kNoTracking;
  return Result();
}

}  // namespace

#define SATEEN_NVTX(Result, name, ...) \
  Result name(__VA_ARGS__) { return untracked<Result>(); }
#include <sateen/api/nvtx_functions.inc>
