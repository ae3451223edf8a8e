// NVRTC and hipRTC.
#include <hip/hiprtc.h>

#include <algorithm>

#include "api/cuda/edge.h"
#include "image/ptx_text.h"
#include "runtime/source_program.h"

using namespace sateen::cuda;
using sateen::runtime::SourceProgram;

namespace {

template <class Body>
nvrtcResult guarded(Body body) noexcept {
  try {
    return body();
  } catch (...) {
    switch (current_status()) {
      case Status::kInvalidValue:
        return NVRTC_ERROR_INVALID_INPUT;
      case Status::kInvalidHandle:
        return NVRTC_ERROR_INVALID_PROGRAM;
      case Status::kOutOfMemory:
        return NVRTC_ERROR_OUT_OF_MEMORY;
      default:
        return NVRTC_ERROR_INTERNAL_ERROR;
    }
  }
}

template <class Body>
nvrtcResult with(nvrtcProgram program, Body body) noexcept {
  return guarded([&] { return body(*handles<SourceProgram>().at(program)); });
}

std::span<const char* const> strings(const char* const* first, int count) {
  require(count >= 0 && (first || !count));
  require(std::count(first, first + count, nullptr) == 0);
  return {first, static_cast<size_t>(count)};
}

nvrtcResult compile(nvrtcProgram program, int count, const char* const* options, bool is_hip) {
  return with(program, [&](SourceProgram& own) {
    constexpr std::array kResults{NVRTC_SUCCESS, NVRTC_ERROR_INVALID_OPTION, NVRTC_ERROR_COMPILATION};
    return kResults.at(static_cast<size_t>(own.compile(strings(options, count), is_hip)));
  });
}

constexpr std::array kArchitectures{70, 72, 75, 80, 86, 87, 88, 89, 90, 100, 103, 110, 120, 121};

std::string terminated(const std::string& text) { return text + '\0'; }

}  // namespace

const char* nvrtcGetErrorString(nvrtcResult result) {
  static constexpr std::array kNames{"NVRTC_SUCCESS",
                                     "NVRTC_ERROR_OUT_OF_MEMORY",
                                     "NVRTC_ERROR_PROGRAM_CREATION_FAILURE",
                                     "NVRTC_ERROR_INVALID_INPUT",
                                     "NVRTC_ERROR_INVALID_PROGRAM",
                                     "NVRTC_ERROR_INVALID_OPTION",
                                     "NVRTC_ERROR_COMPILATION",
                                     "NVRTC_ERROR_BUILTIN_OPERATION_FAILURE",
                                     "NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION",
                                     "NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION",
                                     "NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID",
                                     "NVRTC_ERROR_INTERNAL_ERROR"};
  return static_cast<unsigned>(result) < kNames.size() ? kNames[result] : "NVRTC_ERROR unknown";
}

nvrtcResult nvrtcVersion(int* major, int* minor) {
  return guarded([&] {
    need(major) = CUDART_VERSION / 1000;
    need(minor) = CUDART_VERSION % 1000 / 10;
    return NVRTC_SUCCESS;
  });
}

nvrtcResult nvrtcGetNumSupportedArchs(int* count) {
  return guarded([&] {
    need(count) = kArchitectures.size();
    return NVRTC_SUCCESS;
  });
}

nvrtcResult nvrtcGetSupportedArchs(int* architectures) {
  return guarded([&] {
    std::ranges::copy(kArchitectures, &need(architectures));
    return NVRTC_SUCCESS;
  });
}

nvrtcResult nvrtcCreateProgram(nvrtcProgram* program, const char* source, const char* name, int header_count,
                               const char* const* headers, const char* const* header_names) {
  return guarded([&] {
    require(program != nullptr, Status::kInvalidHandle);
    auto own = std::make_shared<SourceProgram>(name && *name ? name : "default_program", &need(source));
    const auto texts = strings(headers, header_count), names = strings(header_names, header_count);
    for (size_t index = 0; index < texts.size(); ++index) own->headers.emplace(names[index], texts[index]);
    *program = as<nvrtcProgram>(handles<SourceProgram>().add(std::move(own)));
    return NVRTC_SUCCESS;
  });
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram* program) {
  return guarded([&] {
    handles<SourceProgram>().remove(program ? *program : nullptr);
    *program = nullptr;
    return NVRTC_SUCCESS;
  });
}

nvrtcResult nvrtcAddNameExpression(nvrtcProgram program, const char* expression) {
  return with(program, [&](SourceProgram& own) {
    if (!own.ptx.empty()) return NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION;
    own.symbols.try_emplace(&need(expression));
    return NVRTC_SUCCESS;
  });
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int count, const char* const* options) {
  return compile(program, count, options, false);
}
nvrtcResult hiprtcCompileProgram(nvrtcProgram program, int count, const char* const* options) {
  return compile(program, count, options, true);
}

nvrtcResult nvrtcGetLoweredName(nvrtcProgram program, const char* expression, const char** name) {
  return with(program, [&](const SourceProgram& own) {
    if (own.ptx.empty()) return NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION;
    const auto found = own.symbols.find(&need(expression));
    if (found == own.symbols.end() || found->second.empty()) return NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID;
    need(name) = found->second.c_str();
    return NVRTC_SUCCESS;
  });
}

// Each result has one function for its size and one for its bytes.
#define SATEEN_RESULT(name, contents)                           \
  nvrtcResult name##Size(nvrtcProgram program, size_t* bytes) { \
    return with(program, [&](const SourceProgram& own) {        \
      need(bytes) = (contents).size();                          \
      return NVRTC_SUCCESS;                                     \
    });                                                         \
  }                                                             \
  nvrtcResult name(nvrtcProgram program, char* buffer) {        \
    return with(program, [&](const SourceProgram& own) {        \
      std::ranges::copy(contents, &need(buffer));               \
      return NVRTC_SUCCESS;                                     \
    });                                                         \
  }
SATEEN_RESULT(nvrtcGetProgramLog, terminated(own.log))
SATEEN_RESULT(nvrtcGetPTX, terminated(own.ptx))
SATEEN_RESULT(nvrtcGetCUBIN, sateen::image::from_ptx_text(own.ptx).value_or(""))
SATEEN_RESULT(nvrtcGetLTOIR, sateen::image::from_ptx_text(own.ptx).value_or(""))
