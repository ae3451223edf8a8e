// Content hashes, for cache keys and checksums. They find damage, and are no defence against an attacker.
#pragma once
#include <string>
#include <string_view>

namespace sateen {

/// The 128-bit XXH3 hash of `bytes`, as 32 hexadecimal digits. The same on every machine and in every release.
std::string hash_hex(std::string_view bytes);

}  // namespace sateen
