// `sateen doctor`. It changes nothing.
#include <array>
#include <cstdio>

#include "support/environment.h"
#include "support/output.h"
#include "tools/doctor/isolation.h"
#include "tools/doctor/self_test.h"
#include "tools/doctor/trial.h"

namespace sateen::doctor {
namespace {

constexpr const char* kUsage = R"(Says why each back end is or is not usable, and how to fix it.
Usage: sateen doctor [--quick]
       sateen doctor --self-test [NAME...]

  --quick      Do not build and run a test kernel
  --self-test  Run the conformance suite, or its programs with NAME in their names, and print a report to send in.
               It takes the first device that a program would see; choose another with SATEEN_DEVICE
  --version    Show the version

The exit status is 1 if something that Sateen would use has a problem, or if a program of the self-test fails.
)";

void print_indented(std::string_view label, std::string_view text) {
  for (const std::string& line : monitor::split(text, "\n")) fmt::print("  {:<9}{}\n", std::exchange(label, ""), line);
}

/// True if all is well. Each section is printed when it is ready, since a driver may take long.
bool print_section(const Section& section) {
  constexpr std::array kLabels = {"ok", "note", "PROBLEM"};
  fmt::print("{}: {}\n", section.title, section.verdict);
  for (const Finding& finding : section.findings) {
    print_indented(kLabels[finding.kind], finding.text);
    print_indented("  fix:", finding.fix);
  }
  std::fflush(stdout);
  return !section.matters || !section.has_problem();
}

bool examine_machine(Trial& trial) {
  bool healthy = print_section(examine_compiler(trial));
  healthy &= print_section(examine_cpu(trial));
  healthy &= print_section(examine_nvidia(trial));
  healthy &= print_section(examine_amd(trial));
  healthy &= print_section(examine_opencl(trial));
  return print_section(examine_cache()) && healthy;
}

bool examine_all(bool quick) {
  Trial trial(!quick);
  bool healthy = examine_machine(trial);
  if (const std::string request(read_variable("SATEEN_DEVICE")); !request.empty()) {
    Section choice{"SATEEN_DEVICE"};
    if (!quick) trial.run(choice, request, "correct SATEEN_DEVICE, or unset it");
    choice.verdict = quick ? "not tried, because of --quick" : choice.has_problem() ? "not usable" : "usable";
    healthy &= print_section(choice);
  }
  return healthy;
}

}  // namespace
}  // namespace sateen::doctor

int main(int count, char** arguments) try {
  using namespace sateen::doctor;
  sateen::fail_if_printing_does(2);
  const std::vector<std::string> words(arguments + 1, arguments + count);
  if (words.size() == 3 && words[0] == kInspectOption) inspect_and_print(words[1], words[2]);
  for (const std::string& word : words)
    if (word == "--help" || word == "-h") return std::fputs(kUsage, stdout) < 0;
  if (!words.empty() && words[0] == "--self-test") {
    const std::vector<Path> programs = choose_programs({words.begin() + 1, words.end()});
    Trial no_trial(false);
    examine_machine(no_trial);
    return run_self_test(programs) ? 0 : 1;
  }
  for (const std::string& word : words)
    if (word != "--quick")
      throw sateen::UserError("there is no option '{}'; the usage is sateen doctor [--quick | --self-test [NAME...]]",
                              word);
  return examine_all(!words.empty()) ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "sateen doctor: error: %s\n", error.what());
  return 2;
}
