// `sateen smi`, and under the name nvidia-smi the stand-in of `sateen env`.
#include <unistd.h>

#include <cstdio>
#include <cstring>
#include <thread>

#include "drivers/monitor/system_files.h"
#include "support/environment.h"
#include "support/output.h"
#include "tools/smi/reports.h"

namespace sateen::smi {
namespace {

void give_way_to_nvidias(char** arguments) {
  for (const monitor::Path folder : monitor::split(read_variable("PATH"), ":")) {
    std::error_code absent;
    const monitor::Path tool = canonical(folder / "nvidia-smi", absent);
    if (!absent && !tool.filename().string().starts_with("sateen-")) execv(tool.c_str(), arguments);
  }
}

/// People and collectors want every device. Scripts want those that their program will run on.
std::vector<Monitor*> choose_devices(const monitor::Inventory& inventory, const Options& options) {
  if (options.devices) return inventory.find(*options.devices);
  const bool is_overview = options.action <= Action::kPrometheus && !options.is_stand_in;
  return options.all || is_overview ? inventory.all() : inventory.chosen();
}

std::string report(const Selection& selection, const Options& options, bool is_first) {
  switch (options.action) {
    case Action::kTable:
      return (is_first ? "" : "\n") + table(selection);
    case Action::kJson:
      return json_report(selection, options.period.has_value());
    case Action::kPrometheus:
      return prometheus_report(selection);
    case Action::kList:
      return device_list(selection);
    default:
      return (is_first ? query_header(options) : "") + query_rows(selection, options);
  }
}

void print_reports(const Selection& selection, const Options& options) {
  auto due = std::chrono::steady_clock::now();
  for (int64_t round = 1;; ++round) {
    std::fputs(report(selection, options, round == 1).c_str(), stdout);
    if (std::fflush(stdout) != 0) throw UserError("cannot write the output: {}", std::strerror(errno));
    if (!options.period || round == options.rounds) return;
    due = std::max(due + *options.period, std::chrono::steady_clock::now());
    std::this_thread::sleep_until(due);
  }
}

void run(const Options& options) {
  if (options.action == Action::kHelp) return fmt::print("{}", usage());
  if (options.action == Action::kHelpFields) return fmt::print("{}", field_list());
  if (options.action == Action::kVersion) return fmt::print("sateen smi " SATEEN_VERSION "\n");
  const monitor::Inventory inventory;
  for (const std::string& note : inventory.notes()) fmt::print(stderr, "sateen smi: {}. Try sateen doctor\n", note);
  const Selection selection{inventory, choose_devices(inventory, options)};
  if (options.action == Action::kLive) return show_live(selection, options);
  if (options.action == Action::kChange) return make_changes(selection, options);
  print_reports(selection, options);
}

}  // namespace
}  // namespace sateen::smi

int main(int count, char** arguments) {
  const bool is_stand_in = std::filesystem::path(arguments[0]).filename() == "nvidia-smi";
  if (is_stand_in) sateen::smi::give_way_to_nvidias(arguments);
  sateen::fail_if_printing_does(NVML_ERROR_INVALID_ARGUMENT);
  try {
    sateen::smi::Options options =
        sateen::smi::read_options(std::vector<std::string>(arguments + 1, arguments + count));
    options.is_stand_in = is_stand_in;
    sateen::smi::run(options);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s: error: %s\n", is_stand_in ? "nvidia-smi (Sateen's stand-in)" : "sateen smi",
                 error.what());
    // nvidia-smi's exit statuses are NVML's codes too.
    const auto* coded = dynamic_cast<const sateen::monitor::Error*>(&error);
    return std::min<int>(coded ? coded->failure() : NVML_ERROR_INVALID_ARGUMENT, 255);
  }
}
