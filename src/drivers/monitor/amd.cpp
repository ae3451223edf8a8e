// AMD GPUs, through the sysfs and hwmon files of the amdgpu driver.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "drivers/driver.h"
#include "drivers/monitor/amd_processes.h"

namespace sateen::monitor {
namespace {

constexpr const char* kClockTable = "pp_dpm_sclk";
constexpr const char* kMemoryClockTable = "pp_dpm_mclk";
constexpr const char* kPerformanceLevel = "power_dpm_force_performance_level";

/// A file such as pp_dpm_sclk, whose lines read "1: 800Mhz *". The level "S" is deep sleep, and cannot be chosen.
struct ClockTable {
  struct Level {
    int64_t index, megahertz;
  };
  std::vector<Level> levels;
  Number current;

  explicit ClockTable(const Path& file) {
    const std::vector<std::string> lines = split(read_text(file), "\n");
    for (size_t at = 0; at < lines.size(); ++at) {
      const std::string_view line = trim(lines[at]);
      const Number index = parse_integer(line), megahertz = parse_integer(trim(line.substr(line.find(':') + 1)));
      if (line.ends_with('*')) current = megahertz;
      // A GPU whose clock is continuous has two levels, and shows the present clock between them as if it were a third.
      const bool may_be_no_level =
          file.filename() == kClockTable && lines.size() == 3 && at == 1 && line.ends_with('*');
      if (index && megahertz > 0 && !may_be_no_level) levels.push_back({*index, *megahertz});
    }
  }

  std::vector<unsigned> distinct() const {
    std::vector<unsigned> clocks;
    for (const Level& level : levels)
      if (!std::ranges::count(clocks, level.megahertz)) clocks.push_back(level.megahertz);
    std::ranges::sort(clocks, std::greater());
    return clocks;
  }

  Number highest() const { return levels.empty() ? Number() : distinct().front(); }
};

/// The firmware has a name for server cards alone. libdrm's list has the rest, by device and revision.
std::string marketing_name(const PciDevice& card) {
  if (std::string name = read_text(card.folder / "product_name"); !name.empty()) return name;
  const Number revision = read_integer(card.folder / "revision");
  for (const char* list : {"opt/amdgpu/share/libdrm/amdgpu.ids", "usr/share/libdrm/amdgpu.ids"}) {
    for (const std::string& line : split(read_text(system_path(list)), "\n")) {
      const std::vector<std::string> fields = split(line, "\t");
      if (fields.size() == 3 && parse_integer(fields[0], 16) == *card.id >> 16 &&
          parse_integer(fields[1], 16) == revision)
        return fields[2];
    }
  }
  return fmt::format("AMD GPU 1002:{:04x}", *card.id >> 16);
}

/// ROCr lists cards in the order of KFD's nodes, which need not be that of the bus. Those that programs do not get come
/// last.
constexpr int64_t kNotServed = INT64_MAX;
int64_t place_of(const PciDevice& card) {
  const std::vector<KfdNode> nodes = kfd_nodes(card);
  return !nodes.empty() && driver::serves_amd_card(nodes.front().architecture) ? nodes.front().number : kNotServed;
}

class AmdMonitor final : public Monitor {
 public:
  AmdMonitor(PciDevice card, size_t ordinal, bool is_served) : card_(std::move(card)) {
    const std::vector<Path> sensors = list_folder(card_.folder / "hwmon", "hwmon");
    sensors_ = sensors.empty() ? card_.folder / "hwmon" : sensors.front();
    const std::string unique = read_text(card_.folder / "unique_id");
    const std::string module_version = read_text(system_path("sys/module/amdgpu/version"));
    const std::vector<KfdNode> nodes = kfd_nodes(card_);
    identity_ = {
        .kind = "amd",
        .ordinal = ordinal,
        .name = marketing_name(card_),
        .uuid = unique.find_first_not_of('0') == std::string::npos ? "" : "GPU-" + unique,
        .serial = read_text(card_.folder / "serial_number"),
        .firmware = read_text(card_.folder / "vbios_version"),
        // The kernel's own copy of the module has no version but the kernel's.
        .driver_version = module_version.empty() ? read_text(system_path("proc/sys/kernel/osrelease")) : module_version,
        .architecture = nodes.empty() ? "" : nodes.front().architecture,
        .address = PciAddress::parse(card_.slot),
        .pci_id = card_.id,
        .pci_subsystem_id = card_.subsystem_id,
        .is_served = is_served};
  }

  Reading read(Quantity quantity) override {
    switch (quantity) {
        // clang-format off
      case kMemoryTotal: return if_positive(attribute("mem_info_vram_total"));
      case kMemoryUsed: return attribute("mem_info_vram_used");
      case kMemoryFree: return free_memory();
      case kClocksNeedRoot: return int64_t{NVML_FEATURE_ENABLED};
      case kKnownThrottleReasons:
        return int64_t{nvmlClocksThrottleReasonGpuIdle | nvmlClocksThrottleReasonApplicationsClocksSetting};
      // On many kernels a look at the other files wakes a card, so that a monitor would keep it from ever sleeping.
      default: return read_text(card_.folder / "power/runtime_status") == "suspended" ? Number() : measure(quantity);
        // clang-format on
    }
  }

  std::vector<Process> processes() override { return amd_processes(card_); }
  std::vector<unsigned> memory_clocks() override { return supported(kMemoryClockTable); }

  std::vector<unsigned> clocks(unsigned memory_clock) override {
    if (!std::ranges::count(memory_clocks(), memory_clock)) throw Error(NVML_ERROR_NOT_FOUND);
    return supported(kClockTable);
  }

 private:
  Number attribute(const char* name) const { return read_integer(card_.folder / name); }
  Number sensor(const std::string& name, int64_t divisor) const {
    return divided(read_integer(sensors_ / name), divisor);
  }
  ClockTable table(const char* name) const { return ClockTable(card_.folder / name); }

  Number measure(Quantity quantity) const {
    switch (quantity) {
        // clang-format off
      case kUtilization: return percentage(attribute("gpu_busy_percent"));
      case kMemoryUtilization: return percentage(attribute("mem_busy_percent"));
      case kFan: return fan();
      case kTemperature: return temperature(core_channel(), "input");
      case kSlowdownTemperature: return if_positive(temperature(core_channel(), "crit"));
      case kShutdownTemperature: return if_positive(temperature(core_channel(), "emergency"));
      case kMemoryTemperature: return if_positive(temperature(channel("mem"), "input"));
      case kMaxMemoryTemperature: return if_positive(temperature(channel("mem"), "crit"));
      case kPower: return either(sensor("power1_average", 1000), sensor("power1_input", 1000));
      case kEnergy: return sensor("energy1_input", 1000);
      case kPowerLimit: case kEnforcedPowerLimit: return if_positive(sensor("power1_cap", 1000));
      case kDefaultPowerLimit: return if_positive(sensor("power1_cap_default", 1000));
      case kMinPowerLimit: return sensor("power1_cap_min", 1000);
      case kMaxPowerLimit: return if_positive(sensor("power1_cap_max", 1000));
      case kClock: case kSmClock: return either(sensor("freq1_input", 1'000'000), table(kClockTable).current);
      case kMemoryClock: return either(sensor("freq2_input", 1'000'000), table(kMemoryClockTable).current);
      case kVideoClock: return table("pp_dpm_vclk").current;
      case kMaxClock: case kMaxSmClock: return table(kClockTable).highest();
      case kMaxMemoryClock: return table(kMemoryClockTable).highest();
      case kMaxVideoClock: return table("pp_dpm_vclk").highest();
      case kThrottleReasons: return throttle_reasons();
      case kLinkGeneration: return link_generation("current_link_speed");
      case kMaxLinkGeneration: return link_generation("max_link_speed");
      case kLinkWidth: return link_width("current_link_width");
      case kMaxLinkWidth: return link_width("max_link_width");
      default: return std::nullopt;
        // clang-format on
    }
  }

  static Number either(Number first, Number second) { return first ? first : second; }
  static Number percentage(Number number) { return number >= 0 && number <= 100 ? number : std::nullopt; }

  Number free_memory() {
    const Reading total = read(kMemoryTotal), used = read(kMemoryUsed);
    return total && used ? Number(std::max<int64_t>(*total - *used, 0)) : std::nullopt;
  }

  Number fan() const {
    const Number level = sensor("pwm1", 1);
    return level ? divided(*level * 100, if_positive(sensor("pwm1_max", 1)).value_or(255)) : std::nullopt;
  }

  Number channel(std::string_view label) const {
    for (const int number : {1, 2, 3})
      if (read_text(sensors_ / fmt::format("temp{}_label", number)) == label) return number;
    return std::nullopt;
  }

  /// Old kernels have no labels, and some server cards no edge sensor.
  Number core_channel() const { return either(channel("edge"), channel("junction")).value_or(1); }

  Number temperature(Number channel, const char* item) const {
    return channel ? sensor(fmt::format("temp{}_{}", *channel, item), 1000) : std::nullopt;
  }

  Number throttle_reasons() const {
    const Number busy = measure(kUtilization);
    const std::string level = read_text(card_.folder / kPerformanceLevel);
    if (!busy || level.empty()) return std::nullopt;
    return (*busy == 0 ? nvmlClocksThrottleReasonGpuIdle : 0) |
           (level == "auto" ? 0 : nvmlClocksThrottleReasonApplicationsClocksSetting);
  }

  /// The file reads "16.0 GT/s PCIe".
  Number link_generation(const char* name) const {
    constexpr std::array<int64_t, 6> kTransfers = {2, 5, 8, 16, 32, 64};
    const auto found = std::ranges::find(kTransfers, attribute(name).value_or(0));
    return found == kTransfers.end() ? Number() : found - kTransfers.begin() + 1;
  }

  /// A link that is down reads as 0, 63 or 255.
  Number link_width(const char* name) const {
    const Number lanes = if_positive(attribute(name));
    return lanes <= 32 ? lanes : std::nullopt;
  }

  std::vector<unsigned> supported(const char* name) const {
    std::vector<unsigned> clocks = table(name).distinct();
    if (clocks.empty()) throw Error(NVML_ERROR_NOT_SUPPORTED);
    return clocks;
  }

  Step choose_levels(const char* name, int64_t least, int64_t most) const {
    std::vector<int64_t> chosen;
    for (const auto& [index, megahertz] : table(name).levels)
      if (least <= megahertz && megahertz <= most) chosen.push_back(index);
    if (chosen.empty())
      throw Error(NVML_ERROR_INVALID_ARGUMENT, fmt::format("this device has no level from {} to {} MHz; it has {} MHz",
                                                           least, most, fmt::join(supported(name), ", ")));
    return write_step(card_.folder / name, fmt::format("{}", fmt::join(chosen, " ")));
  }

  std::vector<Step> steps_for(const Setting& setting) override {
    if (setting.kind == Setting::kPowerLimit) {
      if (!measure(kPowerLimit)) return {};
      return {write_step(sensors_ / "power1_cap", std::to_string(setting.first * 1000))};
    }
    if (!is_present(card_.folder / kPerformanceLevel)) return {};
    const Step mode = write_step(card_.folder / kPerformanceLevel, setting.reset ? "auto" : "manual");
    if (setting.reset) return {mode};
    if (setting.kind == Setting::kApplicationClocks)
      return {mode, choose_levels(kMemoryClockTable, setting.first, setting.first),
              choose_levels(kClockTable, setting.second, setting.second)};
    return {mode, choose_levels(setting.kind == Setting::kClocks ? kClockTable : kMemoryClockTable, setting.first,
                                setting.second)};
  }

  const PciDevice card_;
  Path sensors_;
};

}  // namespace

Monitors discover_amd() {
  std::multimap<int64_t, PciDevice> cards;
  for (const PciDevice& card : pci_gpus(kAmdVendor))
    if (card.driver == "amdgpu") cards.emplace(place_of(card), card);
  Monitors monitors;
  for (const auto& [place, card] : cards)
    monitors.push_back(std::make_unique<AmdMonitor>(card, monitors.size(), place != kNotServed));
  return monitors;
}

}  // namespace sateen::monitor
