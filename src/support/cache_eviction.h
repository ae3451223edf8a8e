// Keeps the user's cache within SATEEN_CACHE_SIZE, by removing the entries that were used longest ago.
//
// Processes share no state but files, and take no lock. Each new entry lengthens a tally file, and the process that
// finds an eighth of the limit there scans the cache and leaves that much room. A failure here only costs space.
#pragma once
#include <filesystem>

namespace sateen {

void note_cache_hit(const std::filesystem::path& entry);
/// Tells of a new file in a folder of `cache`, and may remove others. Throws UserError if the limit is no number.
void note_cache_entry(const std::filesystem::path& cache, const std::filesystem::path& entry);

}  // namespace sateen
