#include "runtime/source_program.h"

#include <algorithm>
#include <array>

#include "support/error.h"
#include "support/files.h"
#include "support/installation.h"
#include "support/process.h"

namespace sateen::runtime {
namespace {

namespace fs = std::filesystem;

/// Options that tune NVRTC itself.
constexpr std::array<std::string_view, 7> kNeedless{
    "builtin-move-forward", "builtin-initializer-list", "minimal", "no-source-include", "pch", "no-cache",
    "device-float128"};
constexpr std::array<std::string_view, 7> kRelocatable{"device-c",       "dc",   "rdc",     "relocatable-device-code",
                                                       "dlink-time-opt", "dlto", "fgpu-rdc"};

struct Request {
  std::vector<std::string> words;
  bool device_by_default = false, relocatable = false;
};

Request translate(std::span<const char* const> options) {
  Request request;
  for (const std::string_view option : options) {
    const size_t start = std::min(option.find_first_not_of('-'), option.size()), end = option.find_first_of("= ");
    const std::string_view key = option.substr(start, end - start);
    if (key == "default-device" || key == "device-as-default-execution-space") {
      request.device_by_default = true;
    } else if (std::ranges::count(kRelocatable, key) != 0) {
      request.relocatable |= !option.ends_with("false");
    } else if (std::ranges::count(kNeedless, key) == 0 && !option.empty()) {
      // One string may hold an option and its value, as in "-I folder".
      const bool is_pair = end != std::string_view::npos && option[end] == ' ' && (end == 2 || start == 2);
      request.words.emplace_back(is_pair ? option.substr(0, end) : option);
      if (is_pair) request.words.emplace_back(option.substr(end + 1));
    }
  }
  return request;
}

std::string string_literal(std::string_view text) {
  std::string result = "\"";
  for (const char letter : text) {
    const auto code = static_cast<unsigned char>(letter);
    result += code < ' ' || letter == '"' || letter == '\\' ? fmt::format("\\{:03o}", code) : std::string(1, letter);
  }
  return result + '"';
}

/// What `variable` points to: in PTX, `variable = symbol;` or `variable = generic(symbol);`, and in IR, the first name
/// after `@variable = `.
std::string pointee(std::string_view listing, const std::string& variable, bool is_ir) {
  const std::string opening = (is_ir ? "@" : " ") + variable + " = ";
  const size_t at = listing.find(opening);
  if (at == std::string_view::npos) return "";
  std::string_view value = listing.substr(at + opening.size());
  value = value.substr(0, value.find('\n'));
  if (is_ir && value.find('@') == std::string_view::npos) return "";
  if (is_ir || value.starts_with("generic(")) value.remove_prefix(value.find(is_ir ? '@' : '(') + 1);
  return std::string(value.substr(0, value.find_first_of("); ,")));
}

}  // namespace

SourceProgram::Outcome SourceProgram::compile(std::span<const char* const> options, bool is_hip) {
  ptx.clear();
  log.clear();
  const TemporaryFolder folder;
  const fs::path includes = folder.path() / "include", input = includes / ".program.cu",
                 output = folder.path() / "program.ptx";
  fs::create_directory(includes);
  for (const auto& [header, text] : headers) {
    const fs::path path = fs::path(header).lexically_normal();
    if (path.is_absolute() || !path.has_filename() || *path.begin() == "..") {
      log = fmt::format("the header name '{}' must be a relative path that does not start with '..'\n", header);
      return Outcome::kBadSource;
    }
    fs::create_directories((includes / path).parent_path());
    write_file(includes / path, text);
  }

  const Request request = translate(options);
  std::vector<std::string> command{installation_root() / "bin/sateen-cc", "-I", includes, "-I."};
  if (is_hip)
    command.insert(command.end(),
                   {"-forward-unknown-opts", "-D__HIPCC_RTC__", "-x", "hip", "-include", "hip/hip_runtime.h"});
  command.insert(command.end(), request.words.begin(), request.words.end());
  if (request.relocatable) command.emplace_back("-rdc=true");
  command.insert(command.end(), {input, "-o", output, ""});

  std::string text = fmt::format("#line 1 {}\n{}\n", string_literal(name), source);
  if (request.device_by_default)
    text = "#pragma clang force_cuda_host_device begin\n" + text + "#pragma clang force_cuda_host_device end\n";
  text += "#line 1 \"name expressions\"\n";
  const auto build = [&](const std::string& ending, bool as_ir) {
    command.back() = as_ir ? "-portable-ir" : "-ptx";
    write_file(input, text + ending);
    fs::remove(output);
    log = run_process(command, ProcessOutput::kCapture).output;
    if (fs::exists(output)) return Outcome::kCompiled;
    const bool no_diagnostic = log.starts_with("sateen-cc: error:") && log.find("option") != std::string::npos;
    return no_diagnostic ? Outcome::kBadOption : Outcome::kBadSource;
  };

  // A first build stores each expression's address, which puts its symbol in the PTX, or in the IR of code that may
  // have no PTX before its link. The real one only uses them.
  std::string pointers, uses;
  for (size_t index = 0; const auto& [expression, symbol] : symbols) {
    pointers += fmt::format("__device__ const volatile void* __sateen_name_{} = (const volatile void*)({});\n", index,
                            expression);
    uses += fmt::format("const volatile void* __sateen_use_{}() {{ return (const volatile void*)({}); }}\n", index++,
                        expression);
  }
  if (!symbols.empty()) {
    if (const Outcome outcome = build(pointers, request.relocatable); outcome != Outcome::kCompiled) return outcome;
    const std::string listing = read_file(output);
    for (size_t index = 0; auto& [expression, symbol] : symbols)
      symbol = pointee(listing, fmt::format("__sateen_name_{}", index++), request.relocatable);
  }
  const Outcome outcome = build(uses, false);
  if (outcome == Outcome::kCompiled) ptx = read_file(output);
  return outcome;
}

}  // namespace sateen::runtime
