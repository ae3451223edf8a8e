#include "vision/image/draft.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>

namespace sateen::vision {

namespace fs = std::filesystem;

Draft::Draft(const fs::path& named) : target_(fs::weakly_canonical(fs::absolute(named))) {
  std::string name = target_.parent_path() / ".sateen-XXXXXX";
  if (fs::is_directory(target_))
    throw fs::filesystem_error("cannot write", named, std::make_error_code(std::errc::is_a_directory));
  if (!mkdtemp(name.data())) throw fs::filesystem_error("cannot write", named, {errno, std::generic_category()});
  folder_ = name;
}

Draft::~Draft() {
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

void Draft::publish() const {
  // Otherwise a power cut could leave the name on a file whose bytes never reached the disk.
  const int file = open(path().c_str(), O_RDONLY | O_CLOEXEC), error = file < 0 || fsync(file) != 0 ? errno : 0;
  if (file >= 0) close(file);
  if (error) throw fs::filesystem_error("cannot write", target_, {error, std::generic_category()});
  if (fs::exists(target_)) fs::permissions(path(), fs::status(target_).permissions());
  fs::rename(path(), target_);
}

}  // namespace sateen::vision
