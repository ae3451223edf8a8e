// The stand-in's agents and pools. STAND_IN_AMD_GPUS lists the GPUs' architectures.
#pragma once
#include <hsa/hsa.h>
#include <hsa/hsa_ext_amd.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <cstring>
#include <mutex>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

/// A use of ROCr that is wrong, or that works only by luck, ends the process.
#define REQUIRE(condition)                                                           \
  if (!(condition)) {                                                                \
    std::fprintf(stderr, "stand-in: %s broke the rule: %s\n", __func__, #condition); \
    _exit(86);                                                                       \
  }

// Nothing is ever destroyed, since the stand-in's threads run until the process ends. One lock guards everything.
inline std::mutex& mutex = *new std::mutex;
inline std::condition_variable& changed = *new std::condition_variable;
inline std::vector<std::string>& architectures = *new std::vector<std::string>;
inline bool is_started = false;
/// After a memory fault or a reset, no packet or copy runs again. Other cards may stop too, since ROCr tells of one
/// alone.
inline std::atomic<bool> is_evicted = false;

constexpr uint64_t kHost = 1, kFirstGpu = 2, kTicksPerSecond = 100'000'000;
constexpr size_t kMemoryBytes = size_t{4} << 30;

inline bool is_gpu(hsa_agent_t agent) { return agent.handle - kFirstGpu < architectures.size(); }
inline const std::string& architecture_of(hsa_agent_t agent) { return architectures.at(agent.handle - kFirstGpu); }

/// A pool's handle is its agent's, then a byte of its flags. With none it is the GPU's shared memory.
inline uint64_t owner_of(hsa_amd_memory_pool_t pool) { return pool.handle >> 8; }
inline uint32_t flags_of(hsa_amd_memory_pool_t pool) { return pool.handle & 0xff; }
constexpr uint32_t kFine = HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_FINE_GRAINED;
constexpr uint32_t kCoarse = HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED;
constexpr uint32_t kArguments = HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_KERNARG_INIT;

inline uint64_t ticks_now() {
  return std::chrono::steady_clock::now().time_since_epoch() /
         std::chrono::nanoseconds(1'000'000'000 / kTicksPerSecond);
}

template <class T>
hsa_status_t answer(void* to, const T& value) {
  std::memcpy(to, &value, sizeof value);
  return HSA_STATUS_SUCCESS;
}

template <size_t kBytes>
hsa_status_t answer_text(void* to, const std::string& text) {
  std::array<char, kBytes> padded{};
  text.copy(padded.data(), kBytes);
  return answer(to, padded);
}
