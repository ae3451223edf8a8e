// Where Sateen's own files are.
#pragma once
#include <filesystem>

namespace sateen {

/// The folder that holds bin, lib, libexec and include: the parent of the folder of the calling executable or library.
std::filesystem::path installation_root();

}  // namespace sateen
