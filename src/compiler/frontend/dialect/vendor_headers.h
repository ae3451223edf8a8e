// NVIDIA's headers are often installed among the system's, where any header that Sateen lacks would be found.
#pragma once
#include <filesystem>

namespace sateen::frontend {

bool is_vendor_header(const std::filesystem::path& file);

}  // namespace sateen::frontend
