// ROCr, AMD's HSA runtime, opened at run time. The table below is all that Sateen needs of it. The structures and
// numbers are those of the HSA Runtime specification 1.1 and of AMD's extensions to it.
#pragma once
#include "drivers/driver.h"

namespace sateen::driver::amd::hsa {

enum class Agent : uint64_t {};
enum class Pool : uint64_t {};
enum class Signal : uint64_t {};
enum class Executable : uint64_t {};
enum class Reader : uint64_t {};
enum class Symbol : uint64_t {};

enum class Result : int {
  kSuccess = 0,
  kApertureViolation = 41,
  kIllegalInstruction = 42,
  kMemoryFault = 43,
  kOutOfRegisters = 45,
  kError = 0x1000,
  kInvalidAllocation = 0x1003,
  kOutOfResources = 0x1008,
  kException = 0x1016,
};

enum class AgentInfo : int {
  kArchitecture = 0,  // 64 characters
  kKind = 17,
  kCacheBytes = 18,  // 4 numbers
  kComputeUnits = 0xa002,
  kClockMhz = 0xa003,
  kPciAddress = 0xa006,
  kMemoryBusBits = 0xa007,
  kMemoryClockMhz = 0xa008,
  kProductName = 0xa009,  // 64 characters
  kPciDomain = 0xa00f,
  kUuid = 0xa011,  // 21 characters
  kFreeBytes = 0xa015,
  kCounterHertz = 0xa016,
};
enum class AgentKind : int { kCpu = 0, kGpu = 1 };

enum class PoolInfo : int { kSegment = 0, kFlags = 1, kBytes = 2, kCanAllocate = 5 };
inline constexpr uint32_t kGlobalSegment = 0, kKernelArguments = 1, kFineGrained = 2, kCoarseGrained = 4;
inline constexpr int kPoolAccess = 0, kNeverAllowed = 0;

inline constexpr int kTimestampHertz = 3;
inline constexpr int kLessThan = 2, kBlockedWait = 0;
inline constexpr int kFullProfile = 1, kRoundToNearest = 2;
inline constexpr int kVariableAddress = 21, kKernelObject = 22;
inline constexpr uint32_t kManyProducers = 0;

struct Queue {
  uint32_t type, features;
  void* packets;
  Signal doorbell;
  uint32_t size, reserved;
  uint64_t id;
};

/// Every packet waits for those before it, and orders memory with the whole system at its start and at its end.
inline constexpr uint16_t kInOrder = 1 << 8 | 2 << 9 | 2 << 11;

struct DispatchPacket {
  uint16_t header = 2 | kInOrder, dimensions = 3;
  std::array<uint16_t, 3> workgroup{};
  uint16_t reserved = 0;
  Triple grid{};  ///< In threads.
  uint32_t private_bytes = 0, group_bytes = 0;
  uint64_t kernel = 0;
  void* arguments = nullptr;
  uint64_t reserved_too = 0;
  Signal completion{};
};

struct BarrierPacket {
  uint16_t header = 3 | kInOrder;
  std::array<uint16_t, 3> reserved{};
  std::array<Signal, 5> after{};
  uint64_t reserved_too = 0;
  Signal completion{};
};

inline constexpr size_t kPacketBytes = 64;
static_assert(sizeof(DispatchPacket) == kPacketBytes && sizeof(BarrierPacket) == kPacketBytes);

struct PointerInfo {
  enum Kind : int { kUnknown = 0, kLocked = 2 };
  uint32_t size = sizeof(PointerInfo);
  Kind kind = kUnknown;
  std::byte *agent_start = nullptr, *host_start = nullptr;
  size_t bytes = 0;
  void* user_data = nullptr;
  Agent owner{};
};

struct Pitched {
  void* start;
  size_t pitch, slice;
};
enum class Direction : int { kToDevice = 1, kToHost = 2, kWithinDevice = 3 };

struct Times {
  uint64_t start, end;
};

struct SystemEvent {
  enum Kind : int { kMemoryFault = 0, kHardwareException = 1 } kind;
  Agent agent;
  uint64_t address;  ///< Of a memory fault.
};

// clang-format off
#define SATEEN_HSA_SYMBOLS(X)                                                                                          \
  X(Result, hsa_init)                                                                                                  \
  X(Result, hsa_status_string, Result, const char**)                                                                   \
  X(Result, hsa_system_get_info, int, void*)                                                                           \
  X(Result, hsa_iterate_agents, Result (*)(Agent, void*), void*)                                                       \
  X(Result, hsa_agent_get_info, Agent, AgentInfo, void*)                                                               \
  X(Result, hsa_amd_register_system_event_handler, Result (*)(const SystemEvent*, void*), void*)                       \
  X(Result, hsa_amd_agent_iterate_memory_pools, Agent, Result (*)(Pool, void*), void*)                                 \
  X(Result, hsa_amd_memory_pool_get_info, Pool, PoolInfo, void*)                                                       \
  X(Result, hsa_amd_agent_memory_pool_get_info, Agent, Pool, int, void*)                                               \
  X(Result, hsa_amd_memory_pool_allocate, Pool, size_t, uint32_t, std::byte**)                                         \
  X(Result, hsa_amd_memory_pool_free, void*)                                                                           \
  X(Result, hsa_amd_agents_allow_access, uint32_t, const Agent*, const uint32_t*, const void*)                         \
  X(Result, hsa_amd_memory_lock_to_pool, void*, size_t, const Agent*, int, Pool, uint32_t, std::byte**)                \
  X(Result, hsa_amd_memory_unlock, void*)                                                                              \
  X(Result, hsa_amd_pointer_info, const void*, PointerInfo*, void*, uint32_t*, Agent**)                                \
  X(Result, hsa_memory_copy, void*, const void*, size_t)                                                               \
  X(Result, hsa_amd_memory_fill, void*, uint32_t, size_t)                                                              \
  X(Result, hsa_amd_memory_async_copy, void*, Agent, const void*, Agent, size_t, uint32_t, const Signal*, Signal)      \
  X(Result, hsa_amd_memory_async_copy_rect, const Pitched*, const Triple*, const Pitched*, const Triple*,              \
    const Triple*, Agent, Direction, uint32_t, const Signal*, Signal)                                                  \
  X(Result, hsa_signal_create, int64_t, uint32_t, const Agent*, Signal*)                                               \
  X(int64_t, hsa_signal_load_scacquire, Signal)                                                                        \
  X(void, hsa_signal_store_screlease, Signal, int64_t)                                                                 \
  X(int64_t, hsa_signal_wait_scacquire, Signal, int, int64_t, uint64_t, int)                                           \
  X(Result, hsa_queue_create, Agent, uint32_t, uint32_t, void (*)(Result, Queue*, void*), void*, uint32_t, uint32_t,   \
    Queue**)                                                                                                           \
  X(Result, hsa_queue_inactivate, Queue*)                                                                              \
  X(Result, hsa_queue_destroy, Queue*)                                                                                 \
  X(uint64_t, hsa_queue_load_read_index_scacquire, const Queue*)                                                       \
  X(uint64_t, hsa_queue_add_write_index_screlease, const Queue*, uint64_t)                                             \
  X(Result, hsa_amd_profiling_set_profiler_enabled, Queue*, int)                                                       \
  X(Result, hsa_amd_profiling_get_dispatch_time, Agent, Signal, Times*)                                                \
  X(Result, hsa_code_object_reader_create_from_memory, const void*, size_t, Reader*)                                   \
  X(Result, hsa_code_object_reader_destroy, Reader)                                                                    \
  X(Result, hsa_executable_create_alt, int, int, const char*, Executable*)                                             \
  X(Result, hsa_executable_agent_global_variable_define, Executable, Agent, const char*, void*)                        \
  X(Result, hsa_executable_load_agent_code_object, Executable, Agent, Reader, const char*, void*)                      \
  X(Result, hsa_executable_freeze, Executable, const char*)                                                            \
  X(Result, hsa_executable_destroy, Executable)                                                                        \
  X(Result, hsa_executable_get_symbol_by_name, Executable, const char*, const Agent*, Symbol*)                         \
  X(Result, hsa_executable_symbol_get_info, Symbol, int, void*)
// clang-format on

struct Library {
#define SATEEN_MEMBER(Return, name, ...) Return (*name)(__VA_ARGS__);
  SATEEN_HSA_SYMBOLS(SATEEN_MEMBER)
#undef SATEEN_MEMBER
};

/// Opens and starts the library, which is never shut down. Throws UserError with advice if that cannot be done.
const Library& library();
/// Whether that of ROCm 6 or later can be opened. It is not started.
bool is_installed();

const char* describe(Result result);
/// Throws Error unless the call has succeeded. `action` completes "ROCr could not ...".
void check(Result result, std::string_view action);

template <class T>
T agent_info(Agent agent, AgentInfo which) {
  T value{};
  check(library().hsa_agent_get_info(agent, which, &value), "describe a device");
  return value;
}

}  // namespace sateen::driver::amd::hsa
