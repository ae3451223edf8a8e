#include "support/output.h"

#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <random>
#include <utility>

#include "support/error.h"
#include "support/files.h"

namespace sateen {
namespace {

namespace fs = std::filesystem;

/// /dev/stdout is one too, even when it leads to a file.
bool is_stream(const fs::path& path) {
  std::error_code ignored;
  return fs::is_other(path, ignored) || path.parent_path() == "/dev" || path.parent_path() == "/dev/fd" ||
         path.parent_path() == "/proc/self/fd";
}

}  // namespace

Output::Output(const fs::path& path) : path_(path) {
  if (!is_stream(path)) {
    std::error_code error;
    target_ = fs::weakly_canonical(path, error);
    if (error) throw UserError("cannot write {}: {}", path.string(), error.message());
    draft_ = target_.parent_path() / fmt::format(".sateen-{}-{:x}", getpid(), std::random_device()());
  }
  file_ = draft_.empty() ? std::fopen(path.c_str(), "ae") : std::fopen(draft_.c_str(), "wxe");
  if (!file_) fail();
}

Output::~Output() {
  if (file_) std::fclose(file_);
  if (!draft_.empty()) unlink(draft_.c_str());
}

void Output::check(const fs::path& path) {
  if (is_stream(path)) return;
  std::error_code ignored;
  if (fs::is_directory(path, ignored)) throw UserError("cannot write {}: it is a folder", path.string());
  if (is_program(path))
    throw UserError("{} is a program, and is not overwritten; the file for the results comes before the program",
                    path.string());
  const Output trial(path);
}

void Output::write(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), file_) != text.size()) fail();
}

void Output::finish() {
  if (std::fclose(std::exchange(file_, nullptr)) != 0) fail();
  if (!draft_.empty() && std::rename(draft_.c_str(), target_.c_str()) != 0) fail();
}

void Output::fail() const { throw UserError("cannot write {}: {}", path_.string(), std::strerror(errno)); }

void write_output(const fs::path& path, std::string_view bytes) {
  Output output(path);
  output.write(bytes);
  output.finish();
}

void fail_if_printing_does(int status) {
  static const int kept = status;
  std::atexit([] {
    if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return;
    std::perror("sateen: error: cannot write to standard output");
    _exit(kept);
  });
}

}  // namespace sateen
