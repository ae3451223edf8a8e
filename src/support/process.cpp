#include "support/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <vector>

#include "support/descriptor.h"
#include "support/error.h"

namespace sateen {
namespace {

/// Starts the child, with its output sent to `capture` if that is a descriptor.
pid_t spawn(std::span<const std::string> command, int capture) {
  std::vector<char*> words;
  for (const std::string& word : command) words.push_back(const_cast<char*>(word.c_str()));
  words.push_back(nullptr);

  // Ignored and blocked signals survive exec, and a child that ignores SIGCHLD could not wait for its own children.
  sigset_t none;
  sigset_t child_signal;
  sigemptyset(&none);
  sigemptyset(&child_signal);
  sigaddset(&child_signal, SIGCHLD);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setsigdefault(&attributes, &child_signal);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (capture >= 0) {
    posix_spawn_file_actions_adddup2(&actions, capture, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, capture, STDERR_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  }

  pid_t child = 0;
  const int error = posix_spawnp(&child, words[0], &actions, &attributes, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  if (error != 0) throw UserError("cannot run {}: {}", command[0], std::strerror(error));
  return child;
}

std::optional<int> wait_for(pid_t child) {
  int status = 0;
  if (TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0) return std::nullopt;
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

}  // namespace

ProcessResult run_process(std::span<const std::string> command, ProcessOutput output) {
  if (output == ProcessOutput::kInherit) return {.status = wait_for(spawn(command, -1))};

  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw UserError("cannot run {}: {}", command[0], std::strerror(errno));
  const Descriptor reader(ends[0]);
  const pid_t child = spawn(command, Descriptor(ends[1]).number());

  ProcessResult result;
  std::array<char, 4096> buffer{};
  for (ssize_t count = 0; (count = TEMP_FAILURE_RETRY(read(reader.number(), buffer.data(), buffer.size()))) > 0;) {
    result.output.append(buffer.data(), count);
  }
  result.status = wait_for(child);
  return result;
}

}  // namespace sateen
