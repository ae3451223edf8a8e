#include "support/cache_folder.h"

#include <grp.h>
#include <pwd.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cstdio>
#include <cstring>

#include "support/environment.h"
#include "support/error.h"

namespace sateen {
namespace {

namespace fs = std::filesystem;

/// Many systems give each user a group of their own name, and then a umask that lets it write.
bool is_own_group(gid_t id) {
  std::array<char, 4096> user_text, group_text;
  passwd user, *found_user = nullptr;
  group own, *found_group = nullptr;
  getpwuid_r(geteuid(), &user, user_text.data(), user_text.size(), &found_user);
  getgrgid_r(id, &own, group_text.data(), group_text.size(), &found_group);
  return found_user && found_group && user.pw_gid == id && std::strcmp(user.pw_name, own.gr_name) == 0 &&
         !own.gr_mem[0];
}

/// In a sticky folder, such as /tmp, others can add names but not replace ours.
std::optional<std::string> objection_to(const fs::path& folder, bool may_be_sticky) {
  struct stat status{};
  if (stat(folder.c_str(), &status) != 0 || !S_ISDIR(status.st_mode)) return {};
  // In a user namespace, what belongs to the machine's root belongs to nobody.
  constexpr uid_t kNobody = 65'534;
  if (status.st_uid != geteuid() && status.st_uid != 0 && !(may_be_sticky && status.st_uid == kNobody))
    return fmt::format("{} belongs to another user", folder.string());
  if (may_be_sticky && (status.st_mode & S_ISVTX)) return {};
  if (status.st_mode & S_IWOTH) return fmt::format("any user may write {}", folder.string());
  if ((status.st_mode & S_IWGRP) && !is_own_group(status.st_gid))
    return fmt::format("a group may write {}", folder.string());
  return {};
}

}  // namespace

std::optional<fs::path> cache_location() {
  for (const auto& [name, within] :
       {std::pair{"SATEEN_CACHE_DIR", ""}, {"XDG_CACHE_HOME", "/sateen"}, {"HOME", "/.cache/sateen"}})
    if (const std::string_view folder = read_variable(name); !folder.empty()) return fs::absolute(folder) += within;
  return {};
}

std::optional<std::string> objection_to_cache(const fs::path& location) {
  std::error_code ignored;
  const fs::path folder = fs::weakly_canonical(location, ignored);
  for (const char* part : {"kernels", "programs", "opencl"})
    if (auto objection = objection_to(folder / part, false)) return objection;
  for (fs::path above = folder; above.has_relative_path(); above = above.parent_path())
    if (auto objection = objection_to(above, above != folder)) return objection;
  return {};
}

std::optional<fs::path> cache_folder() {
  const std::optional<fs::path> location = cache_location();
  if (!location) return {};
  fs::path made;
  for (const fs::path& part : *location) mkdir((made /= part).c_str(), 0700);
  // A link on the way could be changed after the check.
  std::error_code failure;
  fs::path folder = fs::canonical(*location, failure);
  if (failure) return {};
  const std::optional<std::string> objection = objection_to_cache(folder);
  if (!objection) return folder;
  if (static std::atomic_flag has_told; !has_told.test_and_set())
    std::fprintf(stderr, "sateen: the cache is not used, since %s. Set SATEEN_CACHE_DIR to a folder of your own\n",
                 objection->c_str());
  return {};
}

}  // namespace sateen
