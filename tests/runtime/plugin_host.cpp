// Opens, uses and closes a library of kernels several times. Each opening has its own variables.
#include <dlfcn.h>

#include "runtime/expect_error.h"

int main(int /*count*/, char** arguments) {
  int* total = to_device(std::vector<int>{0});
  for (int round = 0; round < 3; ++round) {
    void* library = dlopen(arguments[1], RTLD_NOW);
    EXPECT(library != nullptr);
    const auto start = reinterpret_cast<int (*)(int*)>(dlsym(library, "start"));
    CUDA_OK(start(total));
    const Gate gate(nullptr);
    CUDA_OK(start(total));
    EXPECT(dlclose(library) == 0);
  }
  EXPECT(to_host(total, 1)[0] == 9);
}
