// Every kind of memory reaches kernels and is known for what it is, and copies and fills of every shape move exactly
// their own bytes.
#include <cstring>
#include <numeric>

#include "expect_error.h"

__global__ void add(int* data, int amount) { data[threadIdx.x] += amount; }

cudaMemoryType type_of(const void* pointer) {
  cudaPointerAttributes attributes;
  CUDA_OK(cudaPointerGetAttributes(&attributes, pointer));
  return attributes.type;
}

void kinds() {
  int *device, *pinned, *managed, *mapped;
  std::vector<int> registered(4096, 3);
  CUDA_OK(cudaMalloc(&device, 64));
  CUDA_OK(cudaHostAlloc(&pinned, 64, cudaHostAllocMapped));
  CUDA_OK(cudaMallocManaged(&managed, 64));
  EXPECT(type_of(registered.data()) == cudaMemoryTypeUnregistered);
  CUDA_OK(cudaHostRegister(registered.data(), registered.size() * sizeof(int), cudaHostRegisterMapped));
  EXPECT(type_of(device + 15) == cudaMemoryTypeDevice && type_of(pinned + 1) == cudaMemoryTypeHost);
  EXPECT(type_of(managed) == cudaMemoryTypeManaged && type_of(&registered[9]) == cudaMemoryTypeHost);
  EXPECT(reinterpret_cast<size_t>(device) % 256 == 0);

  *pinned = 1;
  *managed = 2;
  CUDA_OK(cudaHostGetDevicePointer(&mapped, &registered[100], 0));
  const cudaMemLocation first_device{cudaMemLocationTypeDevice, 0};
  CUDA_OK(cudaMemAdvise(managed, 64, cudaMemAdviseSetPreferredLocation, first_device));
  CUDA_OK(cudaMemPrefetchAsync(managed, 64, first_device, 0));
  for (int* data : {pinned, managed, mapped}) add<<<1, 1>>>(data, 10);
  CUDA_OK(cudaDeviceSynchronize());
  EXPECT(*pinned == 11 && *managed == 12 && registered[100] == 13, *pinned, *managed, registered[100]);

  linger(nullptr);
  CUDA_OK(cudaMemset(pinned, 1, sizeof(int)));
  EXPECT(*pinned == 0x01010101);
  CUDA_OK(cudaHostUnregister(registered.data()));
  CUDA_OK(cudaFreeHost(pinned));
  CUDA_OK(cudaFree(managed));
  CUDA_OK(cudaFree(device));
  EXPECT(type_of(device) == cudaMemoryTypeUnregistered);
}

void pageable_source_is_read_before_the_call_returns() {
  cudaStream_t stream;
  CUDA_OK(cudaStreamCreate(&stream));
  std::vector<int> host(32, 7), back(32);
  int* device = to_device(back);
  linger(stream);
  CUDA_OK(cudaMemcpyAsync(device, host.data(), 128, cudaMemcpyDefault, stream));
  host.assign(32, -1);
  add<<<1, 32, 0, stream>>>(device, 1);
  CUDA_OK(cudaMemcpyAsync(back.data(), device, 128, cudaMemcpyDefault, stream));
  EXPECT(back == std::vector<int>(32, 8));
}

void boxes() {
  constexpr size_t kX = 37, kY = 6, kZ = 5;
  using Bytes = std::vector<unsigned char>;
  Bytes source(kX * kY * kZ), want(source.size(), 9), got(source.size());
  std::iota(source.begin(), source.end(), 0);
  const auto each = [&](cudaPos at, cudaExtent box, auto value) {
    for (size_t z = 0; z < box.depth; ++z)
      for (size_t y = 0; y < box.height; ++y)
        for (size_t x = 0; x < box.width; ++x) want[((at.z + z) * kY + at.y + y) * kX + at.x + x] = value(x, y, z);
  };

  cudaPitchedPtr device;
  const cudaExtent whole = make_cudaExtent(kX, kY, kZ);
  CUDA_OK(cudaMalloc3D(&device, whole));
  EXPECT(device.pitch >= kX && device.ysize == kY);
  CUDA_OK(cudaMemset3D(device, 9, whole));
  CUDA_OK(cudaMemset3DAsync(device, 4, make_cudaExtent(5, 2, 3)));
  each({0, 0, 0}, {5, 2, 3}, [](size_t, size_t, size_t) { return 4; });

  cudaMemcpy3DParms copy = {};
  copy.srcPtr = make_cudaPitchedPtr(source.data(), kX, kX, kY);
  copy.srcPos = make_cudaPos(2, 1, 0);
  copy.dstPtr = device;
  copy.dstPos = make_cudaPos(7, 2, 1);
  copy.extent = make_cudaExtent(20, 3, 4);
  copy.kind = cudaMemcpyHostToDevice;
  CUDA_OK(cudaMemcpy3D(&copy));
  each(copy.dstPos, copy.extent, [&](size_t x, size_t y, size_t z) { return source[(z * kY + y + 1) * kX + x + 2]; });

  auto* const base = static_cast<unsigned char*>(device.ptr);
  CUDA_OK(cudaMemcpy2D(base + 30, device.pitch, source.data(), 11, 6, 4, cudaMemcpyHostToDevice));
  each({30, 0, 0}, {6, 4, 1}, [&](size_t x, size_t y, size_t) { return source[y * 11 + x]; });
  CUDA_OK(cudaMemcpy2DAsync(base + 4 * device.pitch, device.pitch, base + 30, device.pitch, 3, 2,
                            cudaMemcpyDeviceToDevice));
  each({0, 4, 0}, {3, 2, 1}, [&](size_t x, size_t y, size_t) { return source[y * 11 + x]; });
  CUDA_OK(cudaMemset2D(base + 36, device.pitch, 200, 1, 3));
  each({36, 0, 0}, {1, 3, 1}, [](size_t, size_t, size_t) { return 200; });

  copy = {};
  copy.srcPtr = device;
  copy.dstPtr = make_cudaPitchedPtr(got.data(), kX, kX, kY);
  copy.extent = whole;
  copy.kind = cudaMemcpyDefault;
  CUDA_OK(cudaMemcpy3D(&copy));
  EXPECT(got == want);
}

void pools() {
  cudaStream_t first, second;
  CUDA_OK(cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking));
  CUDA_OK(cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking));
  cudaMemPool_t pool;
  CUDA_OK(cudaDeviceGetDefaultMemPool(&pool, 0));
  const auto attribute = [&](cudaMemPoolAttr which) {
    unsigned long long value = 0;
    CUDA_OK(cudaMemPoolGetAttribute(pool, which, &value));
    return value;
  };

  // A block whose free is still pending in one stream must not be overwritten by another.
  int *early, *late, *result;
  CUDA_OK(cudaMallocHost(&result, sizeof(int)));
  CUDA_OK(cudaMallocAsync(&early, 4096, first));
  CUDA_OK(cudaMemsetAsync(early, 1, 4096, first));
  linger(first);
  CUDA_OK(cudaMemcpyAsync(result, early, sizeof(int), cudaMemcpyDeviceToHost, first));
  CUDA_OK(cudaFreeAsync(early, first));
  CUDA_OK(cudaMallocAsync(&late, 4096, second));
  CUDA_OK(cudaMemsetAsync(late, 2, 4096, second));
  CUDA_OK(cudaDeviceSynchronize());
  EXPECT(*result == 0x01010101, *result);
  EXPECT(attribute(cudaMemPoolAttrUsedMemCurrent) == 4096);
  CUDA_OK(cudaFree(late));

  for (int round = 0; round < 200; ++round) {
    CUDA_OK(cudaMallocAsync(&early, 1 << 20, first));
    CUDA_OK(cudaFreeAsync(early, first));
  }
  CUDA_OK(cudaDeviceSynchronize());
  EXPECT(attribute(cudaMemPoolAttrReservedMemHigh) <= 64 << 20);
  CUDA_OK(cudaMemPoolTrimTo(pool, 0));
  EXPECT(attribute(cudaMemPoolAttrReservedMemCurrent) == 0);
  EXPECT_ERROR(cudaErrorInvalidValue, cudaMemPoolDestroy(pool));
}

int main() {
  kinds();
  pageable_source_is_read_before_the_call_returns();
  boxes();
  pools();
  return wrong_codes;
}
