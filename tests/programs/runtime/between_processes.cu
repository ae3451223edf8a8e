// flags: -lcuda
// A second process uses this one's allocations, event, pool and mapped memory. Neighbours keep their contents as
// allocations start and stop being shared.
#include <cuda.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "expect_error.h"

constexpr size_t kLarge = 5 << 20, kStep = 2 << 20;
constexpr int kToChild = 100, kToParent = 101;

struct Offer {
  cudaIpcMemHandle_t small[2], large;
  cudaIpcEventHandle_t event;
  cudaMemPoolPtrExportData pooled;
  int pool, pages;
};

__global__ void add(int* word, int amount) { *word += amount; }

int value_at(const int* word) { return to_host(word, 1)[0]; }

int* map(CUmemGenericAllocationHandle pages) {
  CUdeviceptr address = 0;
  const CUmemAccessDesc grant{{CU_MEM_LOCATION_TYPE_DEVICE, 0}, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  CUDA_OK(cuMemAddressReserve(&address, kStep, 0, 0, 0));
  CUDA_OK(cuMemMap(address, kStep, 0, pages, 0));
  CUDA_OK(cuMemSetAccess(address, kStep, &grant, 1));
  return reinterpret_cast<int*>(address);
}

void* as_pointer(intptr_t descriptor) { return reinterpret_cast<void*>(descriptor); }

int child() {
  Offer offer;
  EXPECT(read(kToChild, &offer, sizeof offer) == sizeof offer);
  const auto open = [](cudaIpcMemHandle_t handle) {
    void* address = nullptr;
    CUDA_OK(cudaIpcOpenMemHandle(&address, handle, cudaIpcMemLazyEnablePeerAccess));
    return static_cast<int*>(address);
  };
  int *small[] = {open(offer.small[0]), open(offer.small[1])}, *large = open(offer.large);
  EXPECT(open(offer.large) == large);
  CUDA_OK(cudaIpcCloseMemHandle(large));

  cudaMemPool_t pool;
  void *pooled = nullptr, *refused = nullptr;
  CUDA_OK(cudaMemPoolImportFromShareableHandle(&pool, as_pointer(offer.pool), cudaMemHandleTypePosixFileDescriptor, 0));
  const cudaMemAccessDesc grant{{cudaMemLocationTypeDevice, 0}, cudaMemAccessFlagsProtReadWrite};
  CUDA_OK(cudaMemPoolSetAccess(pool, &grant, 1));
  CUDA_OK(cudaMemPoolImportPointer(&pooled, pool, &offer.pooled));
  EXPECT_ERROR(cudaErrorInvalidValue, cudaMallocFromPoolAsync(&refused, 4, pool, nullptr));
  CUmemGenericAllocationHandle pages;
  CUDA_OK(cuMemImportFromShareableHandle(&pages, as_pointer(offer.pages), CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR));
  int* const mapped = map(pages);

  cudaEvent_t event;
  CUDA_OK(cudaIpcOpenEventHandle(&event, offer.event));
  add<<<1, 1>>>(small[1], 10);
  linger(nullptr);
  for (int* word : {large + kLarge / 4 - 1, static_cast<int*>(pooled), mapped, small[0]}) add<<<1, 1>>>(word, 10);
  CUDA_OK(cudaEventRecord(event));
  EXPECT(write(kToParent, "", 1) == 1);

  char ignored;
  EXPECT(read(kToChild, &ignored, 1) == 1);
  EXPECT(value_at(small[1]) == 112, value_at(small[1]));
  CUDA_OK(cudaFreeAsync(pooled, nullptr));
  for (int* address : {small[0], small[1], large}) CUDA_OK(cudaIpcCloseMemHandle(address));
  EXPECT_ERROR(cudaErrorInvalidValue, cudaIpcCloseMemHandle(large));
  CUDA_OK(cudaDeviceSynchronize());
  return wrong_codes;
}

int main(int count, char** arguments) {
  if (count > 1) return child();
  Offer offer{};
  int *small[] = {to_device<int>({1}), to_device<int>({2}), to_device<int>({3})},
      *large = to_device(std::vector<int>(kLarge / 4, 4));
  for (int i = 0; i < 2; ++i) CUDA_OK(cudaIpcGetMemHandle(&offer.small[i], small[i]));
  CUDA_OK(cudaIpcGetMemHandle(&offer.large, large));
  void* refused = nullptr;
  cudaIpcMemHandle_t unused;
  EXPECT_ERROR(cudaErrorInvalidValue, cudaIpcGetMemHandle(&unused, &offer));
  EXPECT_ERROR(cudaErrorDeviceUninitialized,
               cudaIpcOpenMemHandle(&refused, offer.large, cudaIpcMemLazyEnablePeerAccess));
  cudaEvent_t event;
  CUDA_OK(cudaEventCreateWithFlags(&event, cudaEventDisableTiming | cudaEventInterprocess));
  CUDA_OK(cudaIpcGetEventHandle(&offer.event, event));

  cudaMemPool_t pool;
  cudaMemPoolProps settings{
      cudaMemAllocationTypePinned, cudaMemHandleTypePosixFileDescriptor, {cudaMemLocationTypeDevice, 0}};
  int* pooled = nullptr;
  CUDA_OK(cudaMemPoolCreate(&pool, &settings));
  CUDA_OK(cudaMallocFromPoolAsync(&pooled, 4, pool, nullptr));
  CUDA_OK(cudaMemPoolExportToShareableHandle(&offer.pool, pool, settings.handleTypes, 0));
  CUDA_OK(cudaMemPoolExportPointer(&offer.pooled, pooled));
  CUmemGenericAllocationHandle pages;
  const CUmemAllocationProp properties{
      CU_MEM_ALLOCATION_TYPE_PINNED, CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, {CU_MEM_LOCATION_TYPE_DEVICE, 0}};
  CUDA_OK(cuMemCreate(&pages, kStep, &properties, 0));
  CUDA_OK(cuMemExportToShareableHandle(&offer.pages, pages, properties.requestedHandleTypes, 0));
  int* const mapped = map(pages);
  for (int* word : {pooled, mapped}) CUDA_OK(cudaMemset(word, 0, 4));
  CUDA_OK(cudaDeviceSynchronize());

  // Copies of descriptors are inherited.
  offer.pool = dup(offer.pool);
  offer.pages = dup(offer.pages);
  int down[2], up[2];
  EXPECT(pipe2(down, O_CLOEXEC) == 0 && pipe2(up, O_CLOEXEC) == 0);
  dup2(down[0], kToChild);
  dup2(up[1], kToParent);
  pid_t process;
  char* const command[] = {arguments[0], arguments[0], nullptr};
  EXPECT(posix_spawn(&process, arguments[0], nullptr, nullptr, command, environ) == 0);
  close(up[1]);
  close(kToParent);
  char ignored;
  EXPECT(write(down[1], &offer, sizeof offer) == sizeof offer && read(up[0], &ignored, 1) == 1);

  CUDA_OK(cudaStreamWaitEvent(nullptr, event));
  EXPECT(value_at(small[0]) == 11 && value_at(small[2]) == 3 && value_at(large + kLarge / 4 - 1) == 14);
  EXPECT(value_at(pooled) == 10 && value_at(mapped) == 10);
  CUDA_OK(cudaEventQuery(event));
  add<<<1, 1>>>(small[1], 100);
  CUDA_OK(cudaDeviceSynchronize());
  int status = -1;
  EXPECT(write(down[1], "", 1) == 1 && waitpid(process, &status, 0) == process && status == 0, status);

  CUDA_OK(cudaFree(small[0]));
  EXPECT(value_at(small[1]) == 112);
  CUDA_OK(cudaFree(small[1]));
  CUDA_OK(cudaFree(large));
  EXPECT(value_at(small[2]) == 3 && value_at(pooled) == 10);
  return wrong_codes;
}
