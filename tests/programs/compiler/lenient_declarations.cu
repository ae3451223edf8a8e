// flags: --extended-lambda -w
// Declarations that nvcc accepts and plain Clang refuses.
#include "expect.h"

__device__ int left_off(int);
int left_off(int x) { return x + threadIdx.x; }

int added_later(int);
__host__ __device__ int added_later(int x) { return 2 * x; }

struct Member {
  __device__ Member() = default;
  __device__ int lane() const;
  __host__ __device__ int three() const;
};
int Member::lane() const { return threadIdx.x; }
__device__ int Member::three() const { return 3; }

template <class T>
__device__ T pick(T) {
  return 0;
}
template <>
int pick<int>(int x) {
  return x + blockDim.x;
}

struct Constructed {
  int value = 1;
};
template <class T>
struct Box {
  __device__ Box() : value(1) {}
  T value;
};
__shared__ Constructed at_file_scope;

template <class T>
__device__ int through_shared(int x) {
  __shared__ Box<T> boxes[2];
  __shared__ Box<int> known[2];
  boxes[threadIdx.x].value = x;
  known[threadIdx.x].value = 1 - threadIdx.x;
  __syncthreads();
  return boxes[known[threadIdx.x].value].value;
}

int host_only() { return std::atoi("8"); }
__host__ __device__ int either(bool on_host) { return on_host ? host_only() : 9; }

struct DeviceOnly {
  __device__ int get() const { return 1; }
};
#pragma nv_exec_check_disable
template <class T>
__host__ __device__ int get_if(T source, bool wanted) {
  return wanted ? source.get() : -1;
}

__global__ void gather(int* out) {
  __shared__ Constructed one;
  extern __shared__ int sized[2];
  extern __shared__ int unsized[];
  const int t = threadIdx.x;
  if (t == 1) one.value = 11, at_file_scope.value = 12;
  sized[t] = 20 + t;
  unsized[t] = 100;
  const int swapped = through_shared<short>(30 + t);
  if (t != 0) return;
  unsigned lane;
  asm("mov.u32 %0, %laneid;" : "=r"(lane));
#pragma unroll
  out[0] = left_off(1) + added_later(2) + Member().lane() + Member().three() + pick(1) + lane;
  switch (one.value) {
    case 0:
      int skipped = 0;
      out[1] = skipped;
      break;
    case 11:
      out[1] = at_file_scope.value;
  }
  out[2] = sized[1] + unsized[1];
  out[3] = swapped;
  out[4] = either(false) + get_if(DeviceOnly(), true);
}

template <class F>
__global__ void store(int* out, F f) {
  *out = f(1);
}
template <class F>
void launch(int* out, F f) {
  static_assert(sizeof(decltype(f(1))) == sizeof(short));
  store<<<1, 1>>>(out, f);
}

int main() {
  int* out = to_device(std::vector<int>(6));
  // clang-format off
  gather << <1, 2, 8 >> >(out);
  // clang-format on
  launch(out + 5, [] __device__(int x) -> short { return x + blockDim.x; });
  EXPECT(to_host(out, 6) == (std::vector<int>{11, 12, 121, 31, 10, 2}));
  EXPECT(added_later(4) == 8 && Member().three() == 3 && either(true) == 8 && get_if(DeviceOnly(), false) == -1);
}
