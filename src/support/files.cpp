#include "support/files.h"

#include <fcntl.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fstream>

#include "support/descriptor.h"
#include "support/error.h"

namespace sateen {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(std::string_view verb, const fs::path& path) {
  const char* reason = std::strerror(errno);
  throw UserError("cannot {} {}: {}", verb, path.string(), reason);
}

std::optional<fs::path> path_variable(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr || *value == '\0') return std::nullopt;
  return fs::absolute(value);
}

}  // namespace

std::string read_file(const fs::path& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file.valid()) fail("read", path);
  std::string bytes;
  std::array<char, 16384> buffer{};
  while (const ssize_t count = TEMP_FAILURE_RETRY(read(file.number(), buffer.data(), buffer.size()))) {
    if (count < 0) fail("read", path);
    bytes.append(buffer.data(), count);
  }
  return bytes;
}

void write_file(const fs::path& path, std::string_view bytes) {
  const Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  if (!file.valid()) fail("write", path);
  while (!bytes.empty()) {
    const ssize_t count = TEMP_FAILURE_RETRY(write(file.number(), bytes.data(), bytes.size()));
    if (count < 0) fail("write", path);
    bytes.remove_prefix(count);
  }
}

void publish_file(const fs::path& path, std::string_view bytes) {
  const TemporaryFolder beside(fs::absolute(path).parent_path());
  const fs::path draft = beside.path() / path.filename();
  write_file(draft, bytes);
  if (std::rename(draft.c_str(), path.c_str()) != 0) fail("write", path);
}

bool is_gpu_source(const std::filesystem::path& path) {
  const std::filesystem::path type = path.extension();
  return type == ".cu" || type == ".hip" || type == ".CU" || type == ".HIP";
}

bool is_program(const std::filesystem::path& path) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return false;
  std::string start(4, '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), 4);
  return is_gpu_source(path) || path.extension() == ".py" || start == "\177ELF" || start.starts_with("#!");
}

TemporaryFolder::TemporaryFolder() : TemporaryFolder(path_variable("TMPDIR").value_or("/tmp")) {}

TemporaryFolder::TemporaryFolder(const fs::path& parent) {
  std::string name = parent / "sateen-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) fail("make a folder in", parent);
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace sateen
