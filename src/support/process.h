// Running other programs. Safe in a process with many threads, whatever it has done to its signals.
#pragma once
#include <optional>
#include <span>
#include <string>

namespace sateen {

struct ProcessResult {
  /// The exit status, or 128 plus the signal that ended the child. Empty if this process ignores SIGCHLD or another
  /// part of it collected the child first; the child has ended all the same.
  std::optional<int> status;
  std::string output;  ///< What it wrote to standard output and standard error, if captured.
};

enum class ProcessOutput : bool { kInherit, kCapture };

/// Runs `command`, whose first word is looked up in PATH, with no signal blocked, and waits for it. A child whose
/// output is captured has no input. Throws UserError if it cannot be started.
ProcessResult run_process(std::span<const std::string> command, ProcessOutput output);

}  // namespace sateen
