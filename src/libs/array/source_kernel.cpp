#include "libs/array/source_kernel.h"

#include <nvrtc.h>

#include <algorithm>

#include "libs/array/devices.h"
#include "libs/array/failure.h"
#include "libs/array/work.h"

namespace sateen::libs::array {
namespace {

/// A kernel image records only the sizes of parameters, so the compiler is asked to write their types in a variable.
constexpr std::string_view kDescriber = R"(
#line 1 "the kernel's name"
namespace __sateen_signature {
template <class T, bool = __is_arithmetic(T) && !__is_same(T, char)> struct Number { enum { letter = 0, size = 0 }; };
template <class T> struct Number<T, true> {
  enum { letter = __is_same(T, bool) ? 'b' : __is_floating_point(T) ? 'f' : __is_signed(T) ? 'i' : 'u', size = sizeof(T) };
};
template <class T, bool = __is_enum(T)> struct Value { enum { letter = Number<T>::letter }; };
template <class T> struct Value<T, true> : Value<__underlying_type(T)> {};
template <> struct Value<char, false> : Value<signed char> {};
template <class T> struct Parameter { int facts[4] = {Value<T>::letter, sizeof(T), 0, 0}; };
template <class T> struct Parameter<T*> {
  int facts[4] = {Number<__remove_cv(T)>::letter, Number<__remove_cv(T)>::size, 1, __is_const(T)};
};
template <class... T> struct List { int end = 0; };
template <class T, class... Rest> struct List<T, Rest...> { Parameter<T> first; List<Rest...> rest; };
template <class... T> List<T...> of(void (*)(T...));
}
)";

void ensure_driver(CUresult result) { ensure(static_cast<cudaError_t>(result)); }

dim3 launch_size(const Dims& given, const char* what) {
  if (given.empty() || given.size() > 3 || std::ranges::any_of(given, [](int64_t n) { return n < 0 || n > INT32_MAX; }))
    fail(Cause::kValue, "a {} has one to three extents from 0 to {}, not {}", what, INT32_MAX, text_of(given));
  return dim3(given[0], given.size() > 1 ? given[1] : 1, given.size() > 2 ? given[2] : 1);
}

std::string bytes_at(const void* value, size_t size) { return {static_cast<const char*>(value), size}; }

}  // namespace

SourceKernel::SourceKernel(const std::string& source, std::string name, const std::vector<std::string>& options)
    : name_(std::move(name)) {
  if (source.find('\0') != std::string::npos) fail(Cause::kValue, "the source holds a null character");
  const Work work(current_ordinal());
  const std::string text = fmt::format("{}\n{}__device__ decltype(__sateen_signature::of({})) __sateen_parameters;\n",
                                       source, kDescriber, name_);
  nvrtcProgram program = nullptr;
  if (nvrtcCreateProgram(&program, text.c_str(), "kernel.cu", 0, nullptr, nullptr) != NVRTC_SUCCESS)
    throw std::bad_alloc();
  const std::shared_ptr<void> destroys(&program, [&](void*) { nvrtcDestroyProgram(&program); });
  std::vector<const char*> words{"-arch=sm_80"};
  if (std::ranges::any_of(options, [](const std::string& each) { return each.find("-arch") < each.find('='); }))
    words.clear();
  for (const std::string& option : options) words.push_back(option.c_str());
  nvrtcAddNameExpression(program, name_.c_str());
  const nvrtcResult result = nvrtcCompileProgram(program, words.size(), words.data());

  const auto output = [&](auto measure, auto write) {
    size_t size = 1;
    measure(program, &size);
    std::vector<char> letters(size + 1);
    write(program, letters.data());
    return std::string(letters.data());
  };
  log_ = output(nvrtcGetProgramLogSize, nvrtcGetProgramLog);
  const char* symbol = nullptr;
  if (result != NVRTC_SUCCESS || nvrtcGetLoweredName(program, name_.c_str(), &symbol) != NVRTC_SUCCESS)
    fail(Cause::kCompiler, "the kernel {} does not compile:\n{}", name_,
         log_.empty() ? nvrtcGetErrorString(result) : log_);

  CUlibrary library = nullptr;
  ensure_driver(cuLibraryLoadData(&library, output(nvrtcGetPTXSize, nvrtcGetPTX).c_str(), nullptr, nullptr, 0, nullptr,
                                  nullptr, 0));
  library_.reset(library, [](CUlibrary loaded) {
    if (!is_forked()) cuLibraryUnload(loaded);
  });
  if (cuLibraryGetKernel(&kernel_, library, symbol) != CUDA_SUCCESS)
    fail(Cause::kCompiler, "{} is not a __global__ function", name_);
  CUdeviceptr address = 0;
  size_t bytes = 0;
  ensure_driver(cuLibraryGetGlobal(&address, &bytes, library, "__sateen_parameters"));
  parameters_.resize(bytes / sizeof(Parameter));
  work.stream()->wait();
  ensure(cudaMemcpy(parameters_.data(), reinterpret_cast<void*>(address), parameters_.size() * sizeof(Parameter),
                    cudaMemcpyDeviceToHost));
}

std::optional<Type> SourceKernel::Parameter::type() const {
  constexpr std::string_view kLetters = "biiiiuuuufff";
  for (size_t each = 0; each < kLetters.size(); ++each)
    if (kLetters[each] == letter && size_of(static_cast<Type>(each)) == size) return static_cast<Type>(each);
  return {};
}

std::string SourceKernel::bytes_for(const Work& work, size_t index, const Argument& argument) const {
  const Parameter& parameter = parameters_[index];
  const std::optional<Type> type = parameter.type();
  const auto* array = std::get_if<Array>(&argument);
  const auto* number = std::get_if<Number>(&argument);
  const auto* bytes = std::get_if<std::string>(&argument);

  if (parameter.is_pointer && !number && !bytes && (!array || !type || array->type == *type)) {
    if (array && !array->is_dense())
      fail(Cause::kValue, "argument {} of {} is a view with gaps or in another order: pass its copy()", index + 1,
           name_);
    const void* address = !array ? nullptr : parameter.is_constant ? work.read(*array) : work.write(*array);
    return bytes_at(&address, sizeof address);
  }
  if (!parameter.is_pointer) {
    if (bytes && std::cmp_equal(bytes->size(), parameter.size)) return *bytes;
    // A NumPy scalar also stands for a class of its size, such as __half or a complex number.
    const std::optional<Type> as = type || !number ? type : number->type;
    if (number && as && number->kind <= kind_of(*as) && size_of(*as) == parameter.size) {
      const Array value = constant(*number, *as);
      return bytes_at(&value.constant, parameter.size);
    }
  }
  const std::string wanted = parameter.is_pointer ? (type ? fmt::format("an array of {}", name_of(*type)) : "an array")
                             : type               ? fmt::format("a number of type {}", name_of(*type))
                                                  : fmt::format("a value of {} bytes", parameter.size);
  const std::string given = array    ? fmt::format("an array of {}", name_of(array->type))
                            : number ? fmt::format("a number of type {}", name_of(type_of(*number)))
                            : bytes  ? fmt::format("{} bytes", bytes->size())
                                     : "None";
  fail(Cause::kType, "argument {} of {} must be {}, not {}", index + 1, name_, wanted, given);
}

void SourceKernel::launch(const Dims& grid, const Dims& block, const std::vector<Argument>& arguments,
                          int64_t shared_bytes) const {
  if (arguments.size() != parameters_.size())
    fail(Cause::kType, "{} takes {} arguments, not {}", name_, parameters_.size(), arguments.size());
  const dim3 blocks = launch_size(grid, "grid"), threads = launch_size(block, "block");
  const auto first =
      std::ranges::find_if(arguments, [](const auto& each) { return std::holds_alternative<Array>(each); });
  const int device = first == arguments.end() ? current_ordinal() : std::get<Array>(*first).device();
  const Work work(device);
  std::vector<std::string> values;
  std::vector<void*> pointers;
  for (size_t index = 0; index < arguments.size(); ++index) values.push_back(bytes_for(work, index, arguments[index]));
  for (std::string& value : values) pointers.push_back(value.data());
  if (checked_size(grid) == 0) return;

  work.stream()->note_work();
  const int shared = std::clamp<int64_t>(shared_bytes, -1, INT32_MAX);
  if (shared > 32 << 10) cuKernelSetAttribute(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, shared, kernel_, device);
  const cudaError_t result = cudaLaunchKernel(kernel_, blocks, threads, pointers.data(), shared, work.context().stream);
  if (result != cudaErrorInvalidConfiguration && result != cudaErrorInvalidValue &&
      result != cudaErrorLaunchOutOfResources)
    return ensure(result);
  cudaGetLastError();
  fail(Cause::kValue, "{} cannot run on a grid of {} with blocks of {} and {} bytes of shared memory: {}", name_,
       text_of(grid), text_of(block), shared_bytes, cudaGetErrorString(result));
}

}  // namespace sateen::libs::array
