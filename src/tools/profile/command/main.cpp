// `sateen profile`: runs a program with the recorder, and turns its journals into a summary, a trace and a page.
#include <fmt/format.h>
#include <sys/wait.h>

#include <cstring>

#include "support/output.h"
#include "tools/profile/command/chrome_trace.h"
#include "tools/profile/command/page.h"
#include "tools/profile/command/program.h"
#include "tools/profile/command/summary.h"
#include "tools/profile/command/terminal.h"

namespace sateen::profile {
namespace {

void tell(const std::exception& error) { std::fprintf(stderr, "sateen: error: %s\n", error.what()); }

std::string ending_of(const Outcome& outcome) {
  if (!outcome.status) return "was killed";
  const int status = *outcome.status;
  if (WIFSIGNALED(status)) return fmt::format("was ended by SIG{}", sigabbrev_np(WTERMSIG(status)) ?: "RT");
  return fmt::format("exited with {}", WEXITSTATUS(status));
}

bool report(const Options& options, const std::filesystem::path& folder, const Outcome& outcome) try {
  const Profile profile = read_profile(folder, outcome.end);
  // It may not even have started, so an earlier profile stays.
  if (profile.processes == 0 && outcome.status && WIFEXITED(*outcome.status) && WEXITSTATUS(*outcome.status) != 0) {
    std::fputs("sateen: nothing was recorded\n", stderr);
    return true;
  }
  Summary summary = summarize(profile, options.lines);
  summary.command = fmt::format("{}", fmt::join(options.command, " "));
  summary.ending = ending_of(outcome);

  // The files come first, since the terminal may be gone or stopped. One that fails does not cost the rest.
  bool all_written = true;
  std::string written;
  const auto write = [&](const std::filesystem::path& path, const char* what, auto fill) {
    if (path.empty()) return;
    try {
      Output output(path);
      fill(output, profile, summary);
      output.finish();
      written += fmt::format("The {} is in {}\n", what, printable(path.string()));
    } catch (const std::exception& error) {
      tell(error);
      all_written = false;
    }
  };
  write(options.trace, "trace", write_chrome_trace);
  write(options.page, "page", write_page);
  print_summary(summary, options.rows);
  if (!written.empty()) std::fprintf(stderr, "\n%s", written.c_str());
  return all_written;
} catch (const std::exception& error) {
  tell(error);
  return false;
}

}  // namespace
}  // namespace sateen::profile

int main(int count, char** arguments) try {
  using namespace sateen::profile;
  sateen::fail_if_printing_does(1);
  const Options options = parse_options(count, arguments);
  if (options.help) return std::fputs(kUsage, stdout) < 0;
  for (const std::filesystem::path& path : {options.trace, options.page})
    if (!path.empty()) sateen::Output::check(path);
  return run_program(options,
                     [&](const auto& folder, const Outcome& outcome) { return report(options, folder, outcome); });
} catch (const std::exception& error) {
  sateen::profile::tell(error);
  return 1;
}
