#include "support/demangle.h"

#include <cxxabi.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

namespace sateen {
namespace {

/// Numba tags each function with a serial number, as [abi:v1], and with a hundred letters that encode its options.
std::string without_numba_tags(std::string name) {
  constexpr std::string_view kSerial = "[abi:v", kMain = "__main__::";
  const size_t first = name.find(kSerial);
  if (first == std::string::npos ||
      name.find("][abi:", first) != name.find_first_not_of("0123456789", first + kSerial.size()))
    return name;
  while (name.compare(first, 5, "[abi:") == 0) name.erase(first, name.find(']', first) + 1 - first);
  return name.starts_with(kMain) ? name.substr(kMain.size()) : name;
}

}  // namespace

std::string demangle(const std::string& symbol) {
  if (!symbol.starts_with("_Z")) return symbol;
  // In relocatable code, Clang adds a hash of the source to the name of a kernel that is private to it.
  const std::string bare = symbol.substr(0, std::min(symbol.rfind("__intern__"), symbol.rfind(".intern.")));
  const std::unique_ptr<char, decltype(&std::free)> name(abi::__cxa_demangle(bare.c_str(), nullptr, nullptr, nullptr),
                                                         &std::free);
  return name ? without_numba_tags(name.get()) : symbol;
}

}  // namespace sateen
