// LLVM's registers have no type, and it stores the low bits of one by naming a narrower type. If a floating-point
// instruction wrote the register, ptxas converts the value to an integer instead.
//
//   add.f64 %rd1, ...;                     add.f64 %rd1, ...;
//   st.global.b32 [%rd2], %rd1;      ->    { .reg .b32 %low0; cvt.u32.u64 %low0, %rd1; st.global.b32 [%rd2], %low0; }
//
// The instruction selector makes these stores out of truncations, so the text is the one place that shows them all.
#include "compiler/nvidia/narrow_stores.h"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace sateen::nvidia {
namespace {

unsigned register_bits(llvm::StringRef operand) {
  if (operand.starts_with("%rd")) return 64;
  if (operand.starts_with("%rs")) return 16;
  return operand.size() > 2 && operand.starts_with("%r") && llvm::isDigit(operand[2]) ? 32 : 0;
}

std::string rewrite_store(llvm::StringRef line, bool has_halves) {
  static const llvm::Regex store(R"(^(.st\.[a-z0-9.:]*\.b(8|16|32)[[:blank:]]+\[[^]]*\], \{?)([^;}]*)(\}?;)$)");
  llvm::SmallVector<llvm::StringRef> parts;
  if (!line.starts_with("\tst.") || !store.match(line, &parts)) return line.str();
  const auto bits = static_cast<unsigned>(std::stoul(parts[2].str()));
  std::string truncations;
  llvm::SmallVector<std::string> operands;
  for (const llvm::StringRef operand : llvm::split(parts[3], ", ")) {
    const unsigned from = register_bits(operand);
    operands.push_back(operand.str());
    // Every byte lives in a 16-bit register, and truncating that costs an instruction.
    if (from <= bits || (from == 16 && !has_halves)) continue;
    operands.back() = fmt::format("%low{}", operands.size() - 1);
    truncations += fmt::format(".reg .b{0} {1}; cvt.u{2}.u{3} {1}, {4}; ", std::max(bits, 16U), operands.back(),
                               from == 16 ? 8 : std::max(bits, 16U), from, operand.str());
  }
  if (truncations.empty()) return line.str();
  return fmt::format("\t{{ {}{}{}{} }}", truncations, parts[1].ltrim().str(), llvm::join(operands, ", "),
                     parts[4].str());
}

}  // namespace

std::string truncate_before_narrow_stores(std::string_view ptx) {
  const bool has_halves = ptx.find("f16") != std::string_view::npos;
  std::string result;
  for (const llvm::StringRef line : llvm::split(ptx, '\n')) result += rewrite_store(line, has_halves) + '\n';
  return result;
}

}  // namespace sateen::nvidia
