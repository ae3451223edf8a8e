// OpenCL's loaders read one folder of drivers. So that Sateen's needs no root rights and hides no other, programs get a
// folder in the cache that lists it first, and then the others.
#include <cstdlib>
#include <map>

#include "support/cache_folder.h"
#include "support/environment.h"
#include "support/error.h"
#include "support/files.h"
#include "support/hash.h"
#include "support/installation.h"
#include "tools/sateen/commands.h"

namespace sateen::tool {
namespace {

namespace fs = std::filesystem;

/// The contents of .icd files, by name.
using Drivers = std::map<std::string, std::string>;
constexpr const char *kOwnPrefix = "0-sateen", *kVendorsVariable = "OCL_ICD_VENDORS",
                     *kFilesVariable = "OCL_ICD_FILENAMES";

/// The variable may also name one driver's file or library.
Drivers other_drivers() {
  const fs::path given = read_variable(kVendorsVariable), folder = given.empty() ? "/etc/OpenCL/vendors" : given;
  Drivers drivers;
  std::error_code ignored;
  for (const fs::path& file : fs::directory_iterator(folder, ignored))
    if (file.extension() == ".icd" && fs::is_regular_file(file, ignored)) drivers[file.filename()] = read_file(file);
  if (!given.empty() && !fs::is_directory(given, ignored))
    drivers["given.icd"] = given.extension() != ".icd"
                               ? given.string()
                               : read_file(given.has_parent_path() ? given : "/etc/OpenCL/vendors" / given);
  return drivers;
}

/// Many programs take the first platform. Some loaders sort the files, and others take them in the file system's order,
/// so ours is renamed until it comes first in that too.
void make_folder(const fs::path& folder, const std::string& own, const Drivers& others) {
  fs::create_directories(folder.parent_path());
  const TemporaryFolder scratch(folder.parent_path());
  const fs::path draft = scratch.path() / "vendors";
  fs::create_directory(draft);
  const auto name = [&](int attempt) { return draft / fmt::format("{}-{}.icd", kOwnPrefix, attempt); };
  write_file(name(0), own);
  for (const auto& [file, text] : others) write_file(draft / file, text);
  for (int attempt = 0; attempt < 1000 && fs::directory_iterator(draft)->path() != name(attempt); ++attempt)
    fs::rename(name(attempt), name(attempt + 1));
  std::error_code another_was_first;
  fs::rename(draft, folder, another_was_first);
}

std::string vendors_with(const fs::path& library) {
  try {
    Drivers others = other_drivers();
    const std::string own = library.string() + '\n';
    std::erase_if(others, [](const auto& each) { return each.first.starts_with(kOwnPrefix); });
    std::string all = own;
    for (const auto& [name, text] : others) all += name + text;
    const fs::path folder = cache_folder().value() / "opencl" / hash_hex(all);
    if (!fs::exists(folder)) make_folder(folder, own, others);
    return folder.string() + '/';
  } catch (const std::exception&) {
    return library;  // With no cache to write to, Debian's loader still takes one library.
  }
}

}  // namespace

Settings opencl_settings() {
  const fs::path library = installation_root() / "lib/libsateen-opencl.so";
  if (!fs::exists(library)) return {};
  Settings settings{{kVendorsVariable, vendors_with(library)}};
  // Khronos's loader takes these before the folder's, and each library once.
  if (const std::string_view files = read_variable(kFilesVariable); !files.empty())
    settings.emplace_back(kFilesVariable, fmt::format("{}:{}", library.string(), files));
  return settings;
}

}  // namespace sateen::tool
