// sateen check: runs a program with the checker in it, and shows what that finds as it does.
#include <fmt/core.h>
#include <getopt.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <optional>
#include <ranges>

#include "runtime/checker.h"
#include "support/environment.h"
#include "support/error.h"
#include "support/files.h"
#include "support/installation.h"
#include "support/output.h"
#include "support/process.h"
#include "tools/check/findings.h"
#include "tools/check/text.h"

namespace sateen::check {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

constexpr int kFoundStatus = 66, kUncheckedStatus = 2, kCannotRunStatus = 127;
constexpr std::array kKinds = {"out-of-bounds",      "use-after-free", "invalid-free", "misaligned-access",
                               "uninitialized-read", "shared-race",    "global-race",  "divergent-barrier",
                               "wrong-warp-mask",    "deadlock",       "host-access",  "leak"};
constexpr const char* kHelp = R"(Run a program's kernels on the CPU, and report memory errors, races and deadlocks.

Usage: sateen check [OPTIONS] PROGRAM [ARGUMENTS...]
       sateen check [OPTIONS] SOURCE [sateen-cc's options and more sources] [-- ARGUMENTS...]

  --leaks           Also report memory that is not freed when the program ends
  --strict          Also report the races that GPUs forgive, such as stores of one same value
  --ignore KINDS    Leave out findings of these kinds, separated by commas
  --json            Print the findings as JSON on standard output; the program's goes to standard error
  -o, --output FILE Write that JSON to a file, and print as usual
  -h, --help        Show this text
  --version         Show the version

The exit status is 66 if there is a finding, 2 if something could not be checked, and otherwise the program's.
)";

struct Request {
  bool leaks = false, strict = false, json = false;
  std::set<std::string> ignored;
  std::optional<fs::path> output;
  Words command;
};

void read_kinds(const std::string& list, std::set<std::string>& kinds) {
  std::istringstream stream(list);
  for (std::string kind; std::getline(stream, kind, ',');) {
    if (std::ranges::count(kKinds, kind) == 0)
      throw UserError("'{}' is not one of the kinds {}", kind, Json(kKinds).dump());
    kinds.insert(kind);
  }
}

Request read_request(int count, char** arguments) {
  constexpr std::array<option, 7> kOptions = {{{"leaks", no_argument, nullptr, 'l'},
                                               {"strict", no_argument, nullptr, 's'},
                                               {"ignore", required_argument, nullptr, 'i'},
                                               {"json", no_argument, nullptr, 'j'},
                                               {"output", required_argument, nullptr, 'o'},
                                               {"help", no_argument, nullptr, 'h'}}};
  Request request;
  arguments[0] = const_cast<char*>("sateen check");
  for (int letter = 0; (letter = getopt_long(count, arguments, "+o:h", kOptions.data(), nullptr)) != -1;) {
    if (letter == '?') throw UserError("see sateen check --help");
    if (letter == 'h') std::exit(std::fputs(kHelp, stdout) < 0);
    if (letter == 'i') read_kinds(optarg, request.ignored);
    if (letter == 'o') request.output = optarg;
    request.leaks |= letter == 'l';
    request.strict |= letter == 's';
    request.json |= letter == 'j';
  }
  request.command.assign(arguments + optind, arguments + count);
  if (request.command.empty())
    throw UserError("nothing to check; the usage is sateen check [OPTIONS] PROGRAM [ARGUMENTS...]");
  return request;
}

/// `sateen run` sends the kernels of such a program's Numba to Sateen.
bool runs_python(const fs::path& program) {
  const std::string name = program.filename();
  return name.ends_with(".py") || name == "pytest" || name == "python" || name == "python3" ||
         name.starts_with("python3.");
}

/// Builds a source in the folder, where its lines can still be read after it has run.
Words program_of(Words command, const fs::path& folder) {
  const fs::path first = command.front();
  if (runs_python(first)) {
    if (command.size() == 1 || command[1] != "--") command.insert(command.begin() + 1, "--");
    command.insert(command.begin(), {installation_root() / "bin/sateen", "run"});
    return command;
  }
  if (!is_gpu_source(first)) {
    if (!fs::is_regular_file(first)) return command;
    if (access(first.c_str(), X_OK) != 0)
      throw UserError("{} is no .cu, .hip or .py file, and no program that may be run", first.string());
    if (!first.has_parent_path()) command.front() = "." / first;
    return command;
  }
  const auto dashes = std::ranges::find(command, "--");
  Words build = {installation_root() / "bin/sateen-cc", "-lineinfo", "-O1"}, program = {folder / first.stem()};
  build.insert(build.end(), command.begin(), dashes);
  build.insert(build.end(), {"-o", program.front()});
  if (run_process(build, ProcessOutput::kInherit).status != 0) throw UserError("the build failed");
  if (dashes != command.end()) program.insert(program.end(), dashes + 1, command.end());
  return program;
}

/// Kernels on any other device would run unchecked.
bool names_only_cpus(std::string_view devices) {
  const auto is_cpu = [](auto item) { return std::string_view(item.begin(), item.end()).starts_with("cpu"); };
  return !devices.empty() && std::ranges::all_of(std::views::split(devices, ','), is_cpu);
}

pid_t start(const Words& command, const Request& request, const fs::path& file, const sigset_t& signals) {
  const pid_t child = fork();
  if (child < 0) throw UserError("cannot start a process: {}", std::strerror(errno));
  if (child != 0) return child;

  prctl(PR_SET_PDEATHSIG, SIGKILL);
  sigprocmask(SIG_SETMASK, &signals, nullptr);
  if (!names_only_cpus(read_variable("SATEEN_DEVICE"))) setenv("SATEEN_DEVICE", "cpu", 1);
  setenv("SATEEN_CPU_VARIANT", "check", 1);
  setenv(runtime::kCheckFileVariable, file.c_str(), 1);
  for (const auto& [name, is_set] :
       {std::pair{runtime::kCheckLeaksVariable, request.leaks}, {runtime::kCheckStrictVariable, request.strict}})
    is_set ? setenv(name, "1", 1) : unsetenv(name);
  if (request.json) dup2(STDERR_FILENO, STDOUT_FILENO);
  std::vector<char*> words;
  for (const std::string& word : command) words.push_back(const_cast<char*>(word.c_str()));
  words.push_back(nullptr);
  execvp(words.front(), words.data());
  fmt::print(stderr, "sateen: error: cannot run {}: {}\n", command.front(), std::strerror(errno));
  _exit(kCannotRunStatus);
}

/// Returns the program's status as a shell gives it. A signal ends the program, and the findings are still summed up.
int supervise(const Words& command, const Request& request, const fs::path& file, const std::function<void()>& look) {
  sigset_t awaited, before;
  sigemptyset(&awaited);
  for (const int signal : {SIGCHLD, SIGINT, SIGQUIT, SIGTERM, SIGHUP}) sigaddset(&awaited, signal);
  sigprocmask(SIG_BLOCK, &awaited, &before);
  std::signal(SIGCHLD, SIG_DFL);
  const pid_t child = start(command, request, file, before);
  int status = 0;
  for (; waitpid(child, &status, WNOHANG) == 0; look()) {
    constexpr timespec kPause{.tv_nsec = 50'000'000};
    siginfo_t info{};
    // What the terminal sends reaches the program by itself.
    if (const int signal = sigtimedwait(&awaited, &info, &kPause);
        signal > 0 && signal != SIGCHLD && info.si_code != SI_KERNEL)
      kill(child, signal);
  }
  look();
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

int run(const Request& request) {
  if (request.output) Output::check(*request.output);
  const TemporaryFolder folder;
  const fs::path file = fs::absolute(folder.path() / ".findings");
  write_file(file, "");
  Findings findings(file, request.ignored);
  const int status = supervise(program_of(request.command, folder.path()), request, file, [&] {
    for (const Json& finding : findings.read())
      if (!request.json) fmt::print(stderr, "{}", describe_finding(finding));
  });
  if (!findings.has_started && status != kCannotRunStatus)
    findings.failures.insert("the program made no call to Sateen's runtime; is it built with sateen-cc?");

  const Json all = findings.all();
  if (findings.was_stopped) fmt::print(stderr, "sateen check: the program was stopped, since it could not go on\n");
  if (status > 128 && status < 128 + NSIG)
    fmt::print(stderr, "sateen check: the program ended with status {} ({})\n", status, strsignal(status - 128));
  for (const std::string& failure : findings.failures) fmt::print(stderr, "sateen check: not checked: {}\n", failure);
  const std::optional<uint64_t> launches = findings.unended == 0 ? std::optional(findings.launches) : std::nullopt;
  if (findings.has_started) fmt::print(stderr, "{}", summarize(all, launches));

  const Json document = {{"version", 1},
                         {"command", request.command},
                         {"status", status},
                         {"launches", launches ? Json(*launches) : Json()},
                         {"unchecked", findings.failures},
                         {"findings", all}};
  const std::string text = document.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
  // Earlier findings stay if the program never started.
  if (request.output && (findings.has_started || status != kCannotRunStatus)) write_output(*request.output, text);
  if (request.json) std::fputs(text.c_str(), stdout);
  if (!all.empty()) return kFoundStatus;
  return status == 0 && !findings.failures.empty() ? kUncheckedStatus : status;
}

}  // namespace
}  // namespace sateen::check

int main(int count, char** arguments) try {
  sateen::fail_if_printing_does(sateen::check::kUncheckedStatus);
  return sateen::check::run(sateen::check::read_request(count, arguments));
} catch (const std::exception& error) {
  std::fprintf(stderr, "sateen: error: %s\n", error.what());
  return sateen::check::kUncheckedStatus;
}
