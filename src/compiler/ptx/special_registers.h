// PTX's read-only registers: %tid.x, %laneid, %clock and so on.
#pragma once
#include <optional>
#include <string_view>

#include "compiler/ptx/builder.h"

namespace sateen::ptx {

/// Empty for a name that is not known.
std::optional<Value> read_special_register(Builder& builder, std::string_view name, std::string_view suffix);

}  // namespace sateen::ptx
