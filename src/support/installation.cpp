#include "support/installation.h"

#include <dlfcn.h>
#include <link.h>

namespace sateen {
namespace {

std::filesystem::path own_file() {
  Dl_info info;
  link_map* object = nullptr;
  dladdr1(reinterpret_cast<void*>(&own_file), &info, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP);
  // The loader leaves the main executable's name empty.
  return std::filesystem::canonical(object && object->l_name[0] ? object->l_name : "/proc/self/exe");
}

}  // namespace

std::filesystem::path installation_root() {
  static const std::filesystem::path root = own_file().parent_path().parent_path();
  return root;
}

}  // namespace sateen
