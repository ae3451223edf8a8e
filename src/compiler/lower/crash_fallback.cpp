#include "compiler/lower/crash_fallback.h"

#include <llvm/Support/ErrorHandling.h>
#include <unistd.h>

#include <csignal>
#include <string>
#include <vector>

namespace sateen {
namespace {

std::vector<char*> command;

[[noreturn]] void start_again(int signal) {
  execv("/proc/self/exe", command.data());
  _exit(128 + signal);
}

}  // namespace

void start_again_after_crash(int count, char** arguments) {
  static std::string option = std::string("--") + kCrashedOption;
  command.assign(arguments, arguments + count);
  command.insert(command.end(), {option.data(), nullptr});
  struct sigaction action{};
  action.sa_handler = start_again;
  action.sa_flags = SA_ONSTACK | SA_NODEFER;  // LLVM has set up a signal stack, and exec would keep a blocked signal.
  for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT}) sigaction(signal, &action, nullptr);
  llvm::install_fatal_error_handler([](void*, const char*, bool) { start_again(SIGABRT); });
}

}  // namespace sateen
