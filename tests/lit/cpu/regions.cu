// Where kernels are cut, and what is saved across the cuts.
// RUN: sateen-cc -fatbin %s -o %t.image
// DEFINE: %{lower} = env SATEEN_DUMP_IR=regions sateen-lower cpu --image %t.image --output %t.so --block 64,1,1

// Indices are recomputed, so the one loaded value is all that is saved.
// RUN: %{lower} --kernel reverse 2>&1 | FileCheck %s --check-prefix REVERSE
// REVERSE-LABEL: define void @region.0
// REVERSE: call void @sateen.save(i32 0, float
// REVERSE-NEXT: call void @sateen.leave(i32 1)
// REVERSE-LABEL: define void @region.1
// REVERSE: call float @sateen.resume(i32 0)
// REVERSE-NOT: call {{.*}} @sateen.resume
extern "C" __global__ void reverse(float* data) {
  __shared__ float tile[64];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float own = tile[threadIdx.x] = data[i];
  __syncthreads();
  data[i] = own + tile[63 - threadIdx.x];
}

// RUN: %{lower} --kernel spin 2>&1 | FileCheck %s --check-prefix SPIN
// SPIN: call void @sateen.yield()
extern "C" __global__ void spin(int* lock) {
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  atomicExch(lock, 0);
}

// RUN: %{lower} --kernel retry 2>&1 | FileCheck %s --check-prefix RETRY --implicit-check-not yield
// RETRY: cmpxchg
extern "C" __global__ void retry(int* cell) {
  for (int guess = *cell, seen; (seen = atomicCAS(cell, guess, 3 * guess + 1)) != guess;) guess = seen;
}
