// Turns a crash inside a kernel into a failed launch. Any other signal goes to the handler that was there before.
#pragma once
#include <csignal>

namespace sateen::driver::cpu {

/// Installs the handler, once, and gives the calling thread a stack for it. Throws Error if there is no memory.
void prepare_thread_for_faults();

sigset_t all_signals_but_faults();

}  // namespace sateen::driver::cpu
