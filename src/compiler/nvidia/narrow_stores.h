// Works round a wrong result from NVIDIA's assembler.
#pragma once
#include <string>
#include <string_view>

namespace sateen::nvidia {

/// The PTX, with an explicit truncation before each store from a register wider than the store.
std::string truncate_before_narrow_stores(std::string_view ptx);

}  // namespace sateen::nvidia
