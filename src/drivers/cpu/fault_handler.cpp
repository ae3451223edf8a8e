#include "drivers/cpu/fault_handler.h"

#include <ucontext.h>

#include <array>

#include "drivers/cpu/mapping.h"
#include "drivers/cpu/worker.h"

namespace sateen::driver::cpu {
namespace {

// A trap instruction raises SIGILL on x86-64, and SIGTRAP on AArch64.
constexpr std::array kFaults = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP};
std::array<struct sigaction, NSIG> earlier_actions;

bool raised_by_an_instruction(const siginfo_t& info) { return info.si_code > 0; }

void pass_on(int signal, siginfo_t* info, void* context) {
  const struct sigaction earlier = earlier_actions[signal];
  if (earlier.sa_handler == SIG_IGN && !raised_by_an_instruction(*info)) return;
  if (earlier.sa_handler == SIG_DFL || earlier.sa_handler == SIG_IGN) {
    // A faulting instruction runs again, so that the core file shows the real cause.
    std::signal(signal, SIG_DFL);
    if (!raised_by_an_instruction(*info) || signal == SIGTRAP) std::raise(signal);
    return;
  }
  if ((earlier.sa_flags & SA_RESETHAND) != 0) earlier_actions[signal].sa_handler = SIG_DFL;
  sigset_t mask = static_cast<ucontext_t*>(context)->uc_sigmask;
  sigorset(&mask, &mask, &earlier.sa_mask);
  if ((earlier.sa_flags & SA_NODEFER) == 0) sigaddset(&mask, signal);
  pthread_sigmask(SIG_SETMASK, &mask, nullptr);
  if ((earlier.sa_flags & SA_SIGINFO) != 0) {
    earlier.sa_sigaction(signal, info, context);
  } else {
    earlier.sa_handler(signal);
  }
}

void handle(int signal, siginfo_t* info, void* context) {
  Worker* worker = Worker::current();
  if (worker == nullptr || !raised_by_an_instruction(*info)) {
    pass_on(signal, info, context);
    return;
  }
  // The handler never returns, so it puts the signal mask back itself.
  pthread_sigmask(SIG_SETMASK, &static_cast<ucontext_t*>(context)->uc_sigmask, nullptr);
  if (signal == SIGFPE) worker->fail(Status::kLaunchFailure, "caused an arithmetic fault");
  if (signal == SIGILL || signal == SIGTRAP)
    worker->fail(Status::kLaunchFailure, "ran a trap or an illegal instruction");
  // x86-64 gives no address for these.
  if (info->si_code == SI_KERNEL) worker->fail(Status::kIllegalAddress, "accessed an illegal or misaligned address");
  worker->fail_at(info->si_addr);
}

bool install_handler() {
  struct sigaction action{};
  action.sa_sigaction = handle;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART;
  for (const int signal : kFaults) sigaction(signal, &action, &earlier_actions[signal]);
  return true;
}

/// The thread's signal stack, unless it has one already.
class SignalStack {
 public:
  SignalStack() {
    if (current().ss_flags != SS_DISABLE) return;
    memory_ = Mapping(size_t{256} << 10, Mapping::Pages::kSmall);
    const stack_t stack{.ss_sp = memory_.begin(), .ss_size = memory_.size()};
    sigaltstack(&stack, nullptr);
  }
  SignalStack(const SignalStack&) = delete;
  ~SignalStack() {
    const stack_t none{.ss_flags = SS_DISABLE};
    if (memory_.contains(current().ss_sp)) sigaltstack(&none, nullptr);
  }

 private:
  static stack_t current() {
    stack_t stack{};
    sigaltstack(nullptr, &stack);
    return stack;
  }

  Mapping memory_;
};

}  // namespace

void prepare_thread_for_faults() {
  [[maybe_unused]] static const bool installed = install_handler();
  thread_local const SignalStack stack;
}

sigset_t all_signals_but_faults() {
  sigset_t signals;
  sigfillset(&signals);
  for (const int signal : kFaults) sigdelset(&signals, signal);
  sigdelset(&signals, SIGPROF);  // Profilers sample with it.
  return signals;
}

}  // namespace sateen::driver::cpu
