// The user's cache. It holds code that programs run, so it is used only where nobody else can change it.
#pragma once
#include <filesystem>
#include <optional>
#include <string>

namespace sateen {

/// SATEEN_CACHE_DIR, or sateen under XDG_CACHE_HOME or ~/.cache. It may not exist. Empty if the user has no home.
std::optional<std::filesystem::path> cache_location();

/// Names a folder through which a user other than this one and root could put code in the cache, if there is one.
std::optional<std::string> objection_to_cache(const std::filesystem::path& location);

/// The location, made for the user alone if it is missing. If there is an objection, it is printed once, and there is
/// no cache.
std::optional<std::filesystem::path> cache_folder();

}  // namespace sateen
