// flags: -lcuda
// Virtual memory management: memory mapped end to end is one buffer, and memory mapped twice is the same memory.
#include <cuda.h>

#include "expect_error.h"

__global__ void number(int* data) { data[threadIdx.x] = threadIdx.x + 1; }

int* ints(CUdeviceptr address) { return reinterpret_cast<int*>(address); }

__global__ void pick(const int* data, int far, int* out) { out[threadIdx.x] = data[threadIdx.x % 2 * far]; }

// Reservations that adjoin hold one array, which may be too long for 32-bit offsets though none of them is.
void grow(const CUmemAllocationProp& properties, size_t step) {
  constexpr size_t kPart = size_t{3} << 29;
  CUdeviceptr upper = 0, lower = 0;
  CUDA_OK(cuMemAddressReserve(&upper, kPart, 0, 0, 0));
  CUDA_OK(cuMemAddressReserve(&lower, kPart, 0, upper - kPart, 0));
  const CUdeviceptr first = lower < upper ? lower : upper, last = (lower < upper ? upper : lower) + kPart - step;
  const CUmemAccessDesc grant{properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  for (const CUdeviceptr address : {first, last}) {
    CUmemGenericAllocationHandle pages;
    CUDA_OK(cuMemCreate(&pages, step, &properties, 0));
    CUDA_OK(cuMemMap(address, step, 0, pages, 0));
    CUDA_OK(cuMemSetAccess(address, step, &grant, 1));
    CUDA_OK(cuMemsetD32(address, address == first ? 5 : 6, 1));
  }
  EXPECT((last - first) / 4 <= INT_MAX, last - first);
  pick<<<1, 32>>>(ints(first), (last - first) / 4, ints(first) + 1);
  EXPECT(to_host(ints(first) + 1, 4) == std::vector<int>({5, 6, 5, 6}));
}

int main() {
  CUDA_OK(cudaFree(nullptr));
  int supported = 0;
  CUDA_OK(cuDeviceGetAttribute(&supported, CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED, 0));
  EXPECT(supported == 1);
  CUmemAllocationProp properties{}, read_back{};
  properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  properties.location = {CU_MEM_LOCATION_TYPE_DEVICE, 0};
  size_t step = 0;
  CUDA_OK(cuMemGetAllocationGranularity(&step, &properties, CU_MEM_ALLOC_GRANULARITY_MINIMUM));

  CUdeviceptr base = 0;
  CUmemGenericAllocationHandle first, second, held;
  EXPECT_CODE(CUDA_ERROR_INVALID_VALUE, cuMemCreate(&first, step + 1, &properties, 0));
  EXPECT_CODE(CUDA_ERROR_OUT_OF_MEMORY, cuMemCreate(&first, step << 20, &properties, 0));
  EXPECT_CODE(CUDA_ERROR_INVALID_VALUE, cuMemAddressReserve(&base, step, 3 * step, 0, 0));
  CUDA_OK(cuMemAddressReserve(&base, 4 * step, 16 * step, 0, 0));
  EXPECT(base % (16 * step) == 0);
  CUDA_OK(cuMemCreate(&first, step, &properties, 0));
  CUDA_OK(cuMemCreate(&second, step, &properties, 0));
  CUDA_OK(cuMemGetAllocationPropertiesFromHandle(&read_back, first));
  EXPECT(read_back.type == properties.type && read_back.location.type == CU_MEM_LOCATION_TYPE_DEVICE);
  int descriptor = -1;
  EXPECT_CODE(CUDA_ERROR_INVALID_VALUE,
              cuMemExportToShareableHandle(&descriptor, first, CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, 0));

  CUDA_OK(cuMemMap(base, step, 0, first, 0));
  CUDA_OK(cuMemMap(base + step, step, 0, second, 0));
  CUDA_OK(cuMemMap(base + 2 * step, step, 0, second, 0));
  EXPECT_CODE(CUDA_ERROR_INVALID_VALUE, cuMemMap(base, step, 0, second, 0));
  CUDA_OK(cuMemRetainAllocationHandle(&held, ints(base + 8)));
  EXPECT(held == first);
  for (const auto handle : {first, second, held}) CUDA_OK(cuMemRelease(handle));

  int word = 0;
  unsigned long long access = 99;
  CUDA_OK(cuMemGetAccess(&access, &properties.location, base));
  EXPECT(access == CU_MEM_ACCESS_FLAGS_PROT_NONE, access);
  EXPECT_CODE(CUDA_ERROR_INVALID_VALUE, cuMemcpyDtoH(&word, base, sizeof word));
  const CUmemAccessDesc grant{properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  EXPECT_CODE(CUDA_ERROR_INVALID_VALUE, cuMemSetAccess(base, 4 * step, &grant, 1));
  CUDA_OK(cuMemSetAccess(base, 3 * step, &grant, 1));
  CUDA_OK(cuMemGetAccess(&access, &properties.location, base + step));
  EXPECT(access == CU_MEM_ACCESS_FLAGS_PROT_READWRITE, access);

  int* const seam = ints(base + step) - 2;
  CUDA_OK(cudaMemset(ints(base), 0, 2 * step));
  number<<<1, 4>>>(seam);
  EXPECT(to_host(seam, 5) == std::vector<int>({1, 2, 3, 4, 0}));
  EXPECT(to_host(ints(base + 2 * step), 3) == std::vector<int>({3, 4, 0}));
  EXPECT_CODE(CUDA_ERROR_INVALID_VALUE, cuMemsetD8(base + 3 * step - 4, 0, 8));

  EXPECT_CODE(CUDA_ERROR_INVALID_VALUE, cuMemAddressFree(base, 4 * step));
  CUDA_OK(cuMemUnmap(base, 2 * step));
  EXPECT(to_host(ints(base + 2 * step), 2) == std::vector<int>({3, 4}));
  CUDA_OK(cuMemUnmap(base + 2 * step, step));
  CUDA_OK(cuMemAddressFree(base, 4 * step));
  grow(properties, step);
  return wrong_codes;
}
