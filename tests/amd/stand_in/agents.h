#pragma once
#include "machine.h"

hsa_status_t hsa_init() {
  const char* list = std::getenv("STAND_IN_AMD_GPUS");
  if (!list) return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
  std::istringstream names(list);
  for (std::string name; !is_started && std::getline(names, name, ',');) architectures.push_back(name);
  is_started = true;
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_status_string(hsa_status_t, const char** text) { return answer(text, +"the stand-in refused"); }

hsa_status_t hsa_system_get_info(hsa_system_info_t which, void* value) {
  REQUIRE(is_started && which == HSA_SYSTEM_INFO_TIMESTAMP_FREQUENCY);
  return answer(value, kTicksPerSecond);
}

hsa_status_t hsa_iterate_agents(hsa_status_t (*visit)(hsa_agent_t, void*), void* data) {
  REQUIRE(is_started);
  for (uint64_t agent = kHost; agent < kFirstGpu + architectures.size(); ++agent)
    if (const hsa_status_t status = visit({agent}, data)) return status;
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_agent_get_info(hsa_agent_t agent, hsa_agent_info_t which, void* value) {
  REQUIRE(agent.handle == kHost || is_gpu(agent));
  if (which == HSA_AGENT_INFO_DEVICE) return answer(value, is_gpu(agent) ? HSA_DEVICE_TYPE_GPU : HSA_DEVICE_TYPE_CPU);
  REQUIRE(is_gpu(agent));
  constexpr int kMemoryAvailable = 0xa015, kCounterFrequency = 0xa016;  // Later than Debian's headers.
  switch (static_cast<int>(which)) {
    case HSA_AGENT_INFO_NAME:
      return answer_text<64>(value, architecture_of(agent));
    case HSA_AMD_AGENT_INFO_PRODUCT_NAME:
      return answer_text<64>(value, "Stand-in");
    case HSA_AMD_AGENT_INFO_UUID:
      if (architecture_of(agent) == "gfx1030") return answer_text<7>(value, "GPU-XX");
      return answer_text<21>(value, "GPU-0123456789abcde" + std::to_string(agent.handle));
    case HSA_AGENT_INFO_CACHE_SIZE:
      return answer(value, std::array<uint32_t, 4>{16 << 10, 4 << 20});
    case HSA_AMD_AGENT_INFO_COMPUTE_UNIT_COUNT:
      return answer<uint32_t>(value, 2);
    case HSA_AMD_AGENT_INFO_MAX_CLOCK_FREQUENCY:
      return answer<uint32_t>(value, 2100);
    case HSA_AMD_AGENT_INFO_MEMORY_MAX_FREQUENCY:
      return answer<uint32_t>(value, 1300);
    case HSA_AMD_AGENT_INFO_MEMORY_WIDTH:
      return answer<uint32_t>(value, 384);
    case HSA_AMD_AGENT_INFO_BDFID:
      return answer<uint32_t>(value, (0x0a + agent.handle) << 8 | 3 << 3);
    case HSA_AMD_AGENT_INFO_DOMAIN:
      return answer<uint32_t>(value, 1);
    case kMemoryAvailable:
      return answer<uint64_t>(value, kMemoryBytes / 2);
    case kCounterFrequency:
      return std::getenv("STAND_IN_OLD_ROCR") ? HSA_STATUS_ERROR_INVALID_ARGUMENT : answer(value, kTicksPerSecond);
    default:
      return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  }
}

/// The pool to choose is never the first.
hsa_status_t hsa_amd_agent_iterate_memory_pools(hsa_agent_t agent, hsa_status_t (*visit)(hsa_amd_memory_pool_t, void*),
                                                void* data) {
  for (const uint32_t flags :
       is_gpu(agent) ? std::array{0U, kFine, kCoarse} : std::array{kCoarse, kFine | kArguments, kFine})
    if (const hsa_status_t status = visit({agent.handle << 8 | flags}, data)) return status;
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_memory_pool_get_info(hsa_amd_memory_pool_t pool, hsa_amd_memory_pool_info_t which, void* value) {
  if (which == HSA_AMD_MEMORY_POOL_INFO_SEGMENT)
    return answer(value, flags_of(pool) ? HSA_AMD_SEGMENT_GLOBAL : HSA_AMD_SEGMENT_GROUP);
  REQUIRE(flags_of(pool) != 0);
  if (which == HSA_AMD_MEMORY_POOL_INFO_GLOBAL_FLAGS) return answer(value, flags_of(pool));
  if (which == HSA_AMD_MEMORY_POOL_INFO_SIZE) return answer(value, kMemoryBytes);
  REQUIRE(which == HSA_AMD_MEMORY_POOL_INFO_RUNTIME_ALLOC_ALLOWED);
  return answer(value, true);
}

/// Only cards of one architecture are linked.
inline bool can_map(hsa_agent_t agent, uint64_t owner) {
  return owner == kHost || architecture_of(agent) == architecture_of({owner});
}

hsa_status_t hsa_amd_agent_memory_pool_get_info(hsa_agent_t agent, hsa_amd_memory_pool_t pool,
                                                hsa_amd_agent_memory_pool_info_t which, void* value) {
  REQUIRE(which == HSA_AMD_AGENT_MEMORY_POOL_INFO_ACCESS);
  return answer(value, can_map(agent, owner_of(pool)) ? HSA_AMD_MEMORY_POOL_ACCESS_DISALLOWED_BY_DEFAULT
                                                      : HSA_AMD_MEMORY_POOL_ACCESS_NEVER_ALLOWED);
}
