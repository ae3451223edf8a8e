// Whatever has become of a cache's entry, the code that is served is the helper's.
#include "fuzzing.h"
#include "runtime/kernel_cache.h"
#include "support/files.h"

namespace {

using namespace sateen;

std::string lower() {
  static const TemporaryFolder root;
  static const std::string bytes = [] {
    const std::filesystem::path helper = root.path() / "libexec" / "sateen-lower";
    std::filesystem::create_directory(helper.parent_path());
    write_file(helper, "#!/bin/sh\necho code > \"$5\"\n");
    std::filesystem::permissions(helper, std::filesystem::perms::owner_all);
    return image::serialize({}, {}, {});
  }();
  return runtime::KernelCache(root.path(), root.path() / "cache").lower(image::Image(bytes), "cpu", {});
}

}  // namespace

/// Two bytes choose the part of the true entry that the rest replaces.
void try_input(std::string_view input) try {
  static const std::string path = lower();
  static const std::string whole = read_file(path);
  if (input.size() < 2) return;
  const size_t start = static_cast<uint8_t>(input[0]) % (whole.size() + 1);
  write_file(path, std::string(whole).replace(start, static_cast<uint8_t>(input[1]), input.substr(2)));
  require(read_file(lower()) == whole);
} catch (const UserError&) {
  std::abort();  // Damage is the cache's to mend.
}
