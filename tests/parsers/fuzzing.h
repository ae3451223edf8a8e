// What the fuzz targets share. Any input must be read, or be refused with a UserError.
#pragma once
#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "support/error.h"

/// Each target defines this.
void try_input(std::string_view input);

inline void require(bool condition) {
  if (!condition) std::abort();
}

template <class Reading>
void may_refuse(Reading reading) {
  try {
    reading();
  } catch (const sateen::UserError& error) {
    require(error.what()[0] != '\0');
  }
}

// NOLINTNEXTLINE(misc-definitions-in-headers): a target is one translation unit.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  may_refuse([&] { try_input({reinterpret_cast<const char*>(data), size}); });
  return 0;
}
