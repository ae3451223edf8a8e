// What compiled programs call by themselves: to enter their kernel images, and around `<<<...>>>`. Programs that
// were built with any release depend on these signatures.
#include <cstdlib>

#include "api/cuda/edge.h"
#include "runtime/symbols.h"
#include "runtime/thread_object.h"

using namespace sateen::cuda;
using namespace sateen::runtime;

namespace {

struct ImageWrapper {
  int magic, version;
  const void* image;
};

using Registration = std::shared_ptr<Module>;

struct Configuration {
  dim3 grid, block;
  size_t shared = 0;
  cudaStream_t stream = nullptr;
};

/// A stack, since a launch's arguments are evaluated after its configuration, and may launch kernels themselves.
std::vector<Configuration>& configurations() { return thread_object<std::vector<Configuration>>(); }

}  // namespace

#define SATEEN_EXPORT extern "C" __attribute__((visibility("default")))

SATEEN_EXPORT Registration* sateen___cudaRegisterFatBinary(const ImageWrapper* wrapper) {
  return new Registration(Module::create(wrapper->image));
}

SATEEN_EXPORT void sateen___cudaRegisterFatBinaryEnd(Registration* /*module*/) {}

// At exit or at dlclose. Nothing here waits for a device.
SATEEN_EXPORT void sateen___cudaUnregisterFatBinary(Registration* module) {
  unregister(**module);
  delete module;
}

// Clang passes further arguments to these two, which the image makes needless.
SATEEN_EXPORT int sateen___cudaRegisterFunction(Registration* module, const void* stub, const char* name) {
  register_function(*module, stub, name);
  return 0;
}

SATEEN_EXPORT void sateen___cudaRegisterVar(Registration* module, const void* shadow, const char* name) {
  register_symbol(*module, shadow, name);
}

SATEEN_EXPORT void sateen___cudaRegisterManagedVar(Registration* module, void** pointer, const char* name) {
  const cudaError_t error = entry([&] { (*module)->share_managed(pointer, name); });
  if (!error) return;
  // Host code would go on to follow a null pointer.
  fmt::print(stderr, "sateen: the managed variable '{}' has no memory: {}\n", name, cudaGetErrorString(error));
  std::exit(EXIT_FAILURE);
}

/// A result other than 0 skips the launch.
SATEEN_EXPORT unsigned sateen___cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared, cudaStream_t stream) {
  configurations().push_back({grid, block, shared, stream});
  return 0;
}

SATEEN_EXPORT cudaError_t sateen___cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared,
                                                            cudaStream_t* stream) {
  // A stub that was called as a plain function gets an empty grid, which the launch refuses.
  auto& stack = configurations();
  const bool any = !stack.empty();
  const Configuration top = any ? stack.back() : Configuration{0, 0};
  if (any) stack.pop_back();
  *grid = top.grid;
  *block = top.block;
  *shared = top.shared;
  *stream = top.stream;
  return any ? cudaSuccess : cudaErrorMissingConfiguration;
}
