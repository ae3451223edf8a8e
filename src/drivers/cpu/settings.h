// What the environment says about the CPU device.
#pragma once
#include <cstdint>
#include <string>
#include <string_view>

#include "drivers/partition.h"

namespace sateen::driver::cpu {

enum class Mode : uint8_t {
  kSimd,      ///< With the reference executor for a kernel that cannot be vectorized.
  kSimdOnly,  ///< Such a kernel's launch fails.
  kReference,
};

enum class Pinning : uint8_t {
  kIfFree,  ///< Unless another process has pinned a device to one of the processors.
  kAlways,
  kNever,
};

inline constexpr const char* kSplitVariable = "SATEEN_CPU_DEVICES";
inline constexpr const char* kReserveVariable = "SATEEN_CPU_RESERVE";

struct Settings {
  Mode mode = Mode::kSimd;             ///< SATEEN_CPU_MODE
  bool report = false;                 ///< SATEEN_REPORT: print each fallback.
  bool report_lines = false;           ///< SATEEN_REPORT=lines: also print what became of each kernel's source lines.
  Partition partition;                 ///< SATEEN_CPU_DEVICES and SATEEN_CPU_RESERVE
  Pinning pinning = Pinning::kIfFree;  ///< SATEEN_CPU_PIN
  uint32_t threads = 0;  ///< SATEEN_CPU_THREADS: the workers of all devices together, or 0 for one on each processor.
  uint32_t shapes = 8;   ///< SATEEN_CPU_SHAPES: a kernel's block shapes past this many share code that serves them all.
  std::string target;    ///< SATEEN_CPU_TARGET
  /// SATEEN_CPU_VARIANT, which a tool sets: check, profile or debug. It implies the reference mode. Empty otherwise.
  std::string variant;
};

/// These throw UserError for a value that means nothing.
Settings read_settings();
uint32_t read_threads();
/// SATEEN_CPU_SPARE_MIB, in bytes: the most freed memory that a device keeps from the system.
size_t read_spare_bytes();
/// Reads a value of SATEEN_CPU_DEVICES.
Partition parse_partition(std::string_view text);

}  // namespace sateen::driver::cpu
