// The driver API's modules and kernels.
#include <cuda_runtime.h>

#include <algorithm>
#include <cstring>

#include "api/cuda/commands.h"
#include "api/cuda/driver_edge.h"
#include "image/ptx_text.h"
#include "runtime/symbols.h"
#include "support/files.h"

using namespace sateen::cuda;
using namespace sateen::runtime;
using sateen::image::Image;

namespace {

struct OpenModule {
  explicit OpenModule(std::shared_ptr<Module> module) : module(std::move(module)) {}

  const std::shared_ptr<Module> module;
  std::mutex mutex;
  std::unordered_map<size_t, Handle> functions;
};

/// A link has one input, which is a whole program already.
struct Link {
  std::string image;
};

/// The checked image in `bytes`, which are one, or the text that -ptx writes.
std::string image_in(std::string_view bytes) {
  const bool is_image = bytes.size() >= 8 && Image::has_magic(bytes.data());
  const auto image = is_image ? std::string(bytes) : sateen::image::from_ptx_text(bytes);
  if (!image)
    throw sateen::UserError("a module must come from sateen-cc (-ptx, -cubin or -fatbin) or from Sateen's NVRTC");
  return std::string(Image(*image).bytes());
}

std::string file_at(const char* path) {
  std::error_code error;
  require(std::filesystem::is_regular_file(&need(path), error), Status::kFileNotFound);
  return sateen::read_file(path);
}

CUmodule open_module(std::string_view bytes) {
  usable_device();
  const std::string image = image_in(bytes);
  const auto module = Module::create(image.data());
  module->image();  // Takes its own copy.
  return as<CUmodule>(handles<OpenModule>().add(std::make_shared<OpenModule>(module)));
}

/// A file that cannot be read, or a header that is damaged, is a bad image too.
template <class Body>
CUresult reading_entry(Body body) {
  return driver_entry([&] {
    try {
      body();
    } catch (const sateen::UserError& error) {
      throw Error(Status::kInvalidImage, "{}", error.what());
    }
  });
}

void add_input(CUlinkState link, std::string_view bytes) {
  const auto own = handles<Link>().at(link);
  if (!own->image.empty()) unsupported("A link of several inputs at run time");
  own->image = image_in(bytes);
}

/// Sateen compiles nothing here, so the logs are empty, but for a failure's name.
void write_logs(std::span<const CUjit_option> options, void** values, CUresult result) {
  const auto write = [&](CUjit_option buffer, CUjit_option size, std::string_view text) {
    const size_t buffer_at = std::ranges::find(options, buffer) - options.begin();
    const size_t size_at = std::ranges::find(options, size) - options.begin();
    if (buffer_at == options.size() || size_at == options.size() || !values[buffer_at] || !values[size_at]) return;
    auto* const log = static_cast<char*>(values[buffer_at]);
    const size_t length = text.copy(log, static_cast<unsigned>(as<uintptr_t>(values[size_at])) - 1);
    log[length] = '\0';
    values[size_at] = std::bit_cast<void*>(length);
  };
  write(CU_JIT_INFO_LOG_BUFFER, CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES, "");
  write(CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES,
        result ? cudaGetErrorString(static_cast<cudaError_t>(result)) : "");
}

}  // namespace

CUresult cuModuleLoad(CUmodule* module, const char* path) {
  return reading_entry([&] { need(module) = open_module(file_at(path)); });
}

CUresult cuModuleLoadData(CUmodule* module, const void* image) {
  return reading_entry([&] {
    const char* const start = &need(static_cast<const char*>(image));
    need(module) = open_module({start, Image::has_magic(start) ? Image::stated_size(start) : std::strlen(start)});
  });
}

CUresult cuModuleLoadDataEx(CUmodule* module, const void* image, unsigned count, CUjit_option* options, void** values) {
  if (count && (!options || !values)) return CUDA_ERROR_INVALID_VALUE;
  const CUresult result = cuModuleLoadData(module, image);
  write_logs({options, count}, values, result);
  return result;
}

CUresult cuModuleLoadFatBinary(CUmodule* module, const void* image) { return cuModuleLoadData(module, image); }

CUresult cuModuleUnload(CUmodule module) {
  return driver_entry([&] { unregister(*handles<OpenModule>().remove(module)->module); });
}

CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char* name) {
  return driver_entry([&] {
    const auto own = handles<OpenModule>().at(module);
    const auto index = own->module->find_kernel(&need(name));
    if (!index) fail(Status::kNotFound);
    const std::scoped_lock lock(own->mutex);
    Handle& handle = own->functions[*index];
    if (!handle) {
      handle = new_handle();
      handles<Function>().add(std::make_shared<Function>(own->module, name, handle), handle);
    }
    need(function) = as<CUfunction>(handle);
  });
}

CUresult cuModuleGetGlobal(CUdeviceptr* pointer, size_t* bytes, CUmodule module, const char* name) {
  return driver_entry([&] {
    const auto own = handles<OpenModule>().at(module);
    const auto index = own->module->find_variable(&need(name));
    if (!index) fail(Status::kNotFound);
    const std::span<std::byte> variable = own->module->variable(usable_device(), *index);
    put_optional(pointer, as<CUdeviceptr>(variable.data()));
    put_optional(bytes, variable.size());
  });
}

CUresult cuLinkCreate(unsigned count, CUjit_option* options, void** values, CUlinkState* link) {
  return driver_entry([&] {
    require(link && (!count || (options && values)));
    write_logs({options, count}, values, CUDA_SUCCESS);
    *link = as<CUlinkState>(handles<Link>().add(std::make_shared<Link>()));
  });
}

CUresult cuLinkAddData(CUlinkState link, CUjitInputType /*type*/, void* data, size_t bytes, const char* /*name*/,
                       unsigned /*count*/, CUjit_option* /*options*/, void** /*values*/) {
  return reading_entry([&] { add_input(link, {&need(static_cast<const char*>(data)), bytes}); });
}

CUresult cuLinkAddFile(CUlinkState link, CUjitInputType /*type*/, const char* path, unsigned /*count*/,
                       CUjit_option* /*options*/, void** /*values*/) {
  return reading_entry([&] { add_input(link, file_at(path)); });
}

CUresult cuLinkComplete(CUlinkState link, void** image, size_t* bytes) {
  return driver_entry([&] {
    const auto own = handles<Link>().at(link);
    require(!own->image.empty());
    need(image) = own->image.data();
    put_optional(bytes, own->image.size());
  });
}

CUresult cuLinkDestroy(CUlinkState link) {
  return driver_entry([&] { handles<Link>().remove(link); });
}

CUresult cuFuncGetAttribute(int* value, CUfunction_attribute attribute, CUfunction function) {
  cudaFuncAttributes a{};
  if (const CUresult result = forward([&] { return cudaFuncGetAttributes(&a, function); })) return result;
  return driver_entry([&] {
    const std::array in_order{a.maxThreadsPerBlock,
                              static_cast<int>(a.sharedSizeBytes),
                              static_cast<int>(a.constSizeBytes),
                              static_cast<int>(a.localSizeBytes),
                              a.numRegs,
                              a.ptxVersion,
                              a.binaryVersion,
                              a.cacheModeCA,
                              a.maxDynamicSharedSizeBytes,
                              a.preferredShmemCarveout};
    require(static_cast<unsigned>(attribute) < in_order.size());
    need(value) = in_order[attribute];
  });
}

CUresult cuOccupancyMaxPotentialBlockSize(int* grid, int* block, CUfunction function,
                                          CUoccupancyB2DSize shared_for_threads, size_t shared, int limit) {
  const auto bytes = [&](int threads) { return shared_for_threads ? shared_for_threads(threads) : shared; };
  return forward([&] { return cudaOccupancyMaxPotentialBlockSizeVariableSMem(grid, block, function, bytes, limit); });
}

CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                        unsigned block_y, unsigned block_z, unsigned shared, CUstream stream, void** arguments,
                        void** extra) {
  return driver_entry([&] {
    submit(*stream_of(stream),
           kernel_call(function, {grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared, arguments, extra));
  });
}

// clang-format off
SATEEN_FORWARD(cuLaunchCooperativeKernel,
               cudaLaunchCooperativeKernel(function, {gx, gy, gz}, {bx, by, bz}, arguments, shared, stream),
               CUfunction function, unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by, unsigned bz,
               unsigned shared, CUstream stream, void** arguments)
SATEEN_FORWARD(cuFuncSetAttribute, cudaFuncSetAttribute(function, static_cast<cudaFuncAttribute>(attribute), value),
               CUfunction function, CUfunction_attribute attribute, int value)
SATEEN_FORWARD(cuFuncSetCacheConfig, cudaFuncSetCacheConfig(function, static_cast<cudaFuncCache>(config)),
               CUfunction function, CUfunc_cache config)
SATEEN_FORWARD(cuOccupancyMaxActiveBlocksPerMultiprocessor,
               cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, function, threads, shared),
               int* blocks, CUfunction function, int threads, size_t shared)
// clang-format on
