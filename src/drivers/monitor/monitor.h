// The state of a device, as its kernel driver or vendor's library tells it, and the settings that may be changed.
// Nothing here starts a device or needs a back end, and none of it is part of libsateen.so.
#pragma once
#include <sateen/api/nvml_types.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "support/error.h"

namespace sateen::monitor {

/// Causes of failure are numbered as in NVML, for every kind of device.
using Failure = nvmlReturn_t;
const char* describe(Failure failure);

class Error : public UserError {
 public:
  Error(Failure failure, const std::string& text) : UserError("{}", text), failure_(failure) {}
  explicit Error(Failure failure) : Error(failure, describe(failure)) {}
  Failure failure() const { return failure_; }

 private:
  Failure failure_;
};

/// The units are percent, bytes, degrees Celsius, milliwatts, millijoules and MHz. Modes and reasons are NVML's.
enum class Quantity : uint8_t {
  // clang-format off
  kUtilization, kMemoryUtilization, kFan,
  kMemoryTotal, kMemoryUsed, kMemoryFree, kMemoryReserved,
  kTemperature, kMemoryTemperature,
  kShutdownTemperature, kSlowdownTemperature, kMaxMemoryTemperature, kMaxTemperature,
  kPower, kEnergy, kPowerLimit, kEnforcedPowerLimit, kDefaultPowerLimit, kMinPowerLimit, kMaxPowerLimit,
  kClock, kSmClock, kMemoryClock, kVideoClock,
  kMaxClock, kMaxSmClock, kMaxMemoryClock, kMaxVideoClock,
  kApplicationClock, kApplicationMemoryClock, kDefaultApplicationClock, kDefaultApplicationMemoryClock,
  kThrottleReasons, kKnownThrottleReasons,
  kLinkGeneration, kMaxLinkGeneration, kLinkWidth, kMaxLinkWidth,
  kPerformanceState, kComputeMode, kPersistenceMode, kEccMode, kPendingEccMode, kMigMode, kPendingMigMode,
  kCorrectedErrors, kUncorrectedErrors, kLifetimeCorrectedErrors, kLifetimeUncorrectedErrors,
  kClocksNeedRoot, kBoostNeedsRoot, kMinorNumber,
  // clang-format on
};
using enum Quantity;

/// Empty if it is unknown.
using Number = std::optional<int64_t>;

struct Reading : Number {
  Reading(Number number = {}) : Number(number) {}
  Reading(int64_t number) : Number(number) {}
  Reading(Failure why) : failure(why) {}

  Failure failure = NVML_ERROR_NOT_SUPPORTED;  ///< Why it is unknown, if it is.
};

struct PciAddress {
  unsigned domain = 0, bus = 0, device = 0;

  /// Reads `[domain:]bus:device[.function]`.
  static std::optional<PciAddress> parse(std::string_view text);
  std::string text() const { return fmt::format("{:08X}:{:02X}:{:02X}.0", domain, bus, device); }
  bool operator==(const PciAddress&) const = default;
};

/// What never changes. A text that is unknown is empty.
struct Identity {
  std::string kind;  ///< nvidia, amd or cpu.
  size_t ordinal = 0;
  std::string name, uuid, serial, firmware, driver_version;
  std::string architecture;  ///< Such as sm_90 or gfx1100.
  std::optional<std::pair<int, int>> compute_capability;
  std::optional<PciAddress> address;
  Number pci_id, pci_subsystem_id;     ///< With the vendor in the lower 16 bits.
  Number allocatable_bytes;            ///< Where a program may allocate less than the memory's total.
  bool is_served = true;               ///< False for a card that programs cannot run on.
  Failure unreachable = NVML_SUCCESS;  ///< Why nothing more is known of it, if it is lost or forbidden.

  /// As SATEEN_DEVICE names it.
  std::string label() const { return fmt::format("{}:{}", kind, ordinal); }
};

struct Process {
  int64_t pid;
  Number memory_bytes;
  bool is_graphics = false;
  unsigned gpu_instance = ~0U, compute_instance = ~0U;  ///< Of a GPU that MIG has split.
};

struct Setting {
  enum Kind : uint8_t { kPowerLimit, kClocks, kMemoryClocks, kApplicationClocks } kind;
  bool reset = false;
  /// The power limit; the least and most of a lock; or the application clocks of the memory and the processor.
  int64_t first = 0, second = 0;

  /// From the first of these on, a limit of a lock is one of NVML's symbols, and no number of MHz.
  static constexpr int64_t kFirstSymbol = 0xffffff00, kUnlimited = 0xffffff02;
};

struct Step {
  std::string description;
  std::function<void()> apply;    ///< Throws Error.
  std::optional<Error> obstacle;  ///< What `apply` is already known to throw.
};

/// Not for several threads at once. All but `read` throw Error where the device cannot answer.
class Monitor {
 public:
  virtual ~Monitor() = default;

  const Identity& identity() const { return identity_; }
  virtual Reading read(Quantity quantity) = 0;
  virtual std::vector<Process> processes() = 0;
  /// A device may tell of one kind and not of the other.
  virtual std::vector<Process> processes_of_kind(bool graphics);
  /// The samples later than `since`. Unless the driver keeps a history, that is one, taken now.
  virtual std::vector<nvmlSample_t> samples(nvmlSamplingType_t type, uint64_t since);
  /// The clocks that may be set, highest first.
  virtual std::vector<unsigned> memory_clocks() { throw Error(NVML_ERROR_NOT_SUPPORTED); }
  virtual std::vector<unsigned> clocks(unsigned /*memory_clock*/) { throw Error(NVML_ERROR_NOT_SUPPORTED); }
  /// Checks the setting against the device's ranges and says how to make it. Changes nothing.
  std::vector<Step> plan(const Setting& setting);

 protected:
  virtual std::vector<Step> steps_for(const Setting& setting) = 0;

  Identity identity_;
};

/// Runs the steps, or none of them if one has an obstacle.
void carry_out(const std::vector<Step>& steps);

using Monitors = std::vector<std::unique_ptr<Monitor>>;

/// Adds a note if the driver is there and its NVML does not work.
Monitors discover_nvidia(std::vector<std::string>& notes);
Monitors discover_amd();
/// One, or as many as SATEEN_CPU_DEVICES says.
Monitors discover_cpu();

/// The first word of its command line, or empty if that cannot be read. It may hold any bytes.
std::string process_name(int64_t pid);

}  // namespace sateen::monitor
