// What becomes of address spaces, scopes and calls on AMD GPUs.
// RUN: sateen-cc -fatbin %s -o %t.image
// DEFINE: %{lower} = sateen-lower amd --image %t.image --output %t.so --architecture gfx942
// DEFINE: %{show} = llvm-objdump --disassemble %t.so

struct View {
  float* data;
};
__constant__ float scale;

// A pointer inside an argument is global, and a constant is read once for the wave.
// RUN: %{lower} --kernel spaces && %{show} | FileCheck %s --check-prefix SPACES --implicit-check-not flat_
// SPACES: global_load_dword
// SPACES: ds_write_b32
// SPACES: s_barrier
// SPACES: ds_read_b32
// SPACES: global_store_dword
extern "C" __global__ void spaces(View view) {
  __shared__ float tile[64];
  tile[threadIdx.x] = view.data[threadIdx.x] * scale;
  __syncthreads();
  view.data[threadIdx.x] = tile[63 - threadIdx.x];
}

// RUN: env SATEEN_DUMP_IR=final %{lower} --kernel scopes 2>&1 | FileCheck %s --check-prefix SCOPES
// SCOPES: atomicrmw add {{.*}} syncscope("workgroup")
// SCOPES: atomicrmw add {{.*}} syncscope("agent")
// SCOPES: atomicrmw add {{.*}}, i32 3 monotonic
extern "C" __global__ void scopes(int* cells) {
  atomicAdd_block(cells, 1), atomicAdd(cells + 1, 2), atomicAdd_system(cells + 2, 3);
}

// Managed memory lies across the bus, where this architecture can only add, exchange and compare.
// RUN: sateen-lower amd --image %t.image --output %t.so --architecture gfx1100 --kernel greatest
// RUN: %{show} | FileCheck %s --check-prefix BUS
// BUS: global_atomic_cmpswap
extern "C" __global__ void greatest(int* cells) { atomicMax(cells + threadIdx.x, 1); }

// RUN: not %{lower} --kernel leave 2>&1 | FileCheck %s --check-prefix LEAVE
__device__ int descend(int* node) {
  // LEAVE: instructions.cu:[[@LINE+1]]: on an AMD GPU a thread cannot exit from a recursive function
  if (*node < 0) asm volatile("exit;");
  return *node ? descend(node + 1) * descend(node + *node) + 1 : 0;
}
extern "C" __global__ void leave(int* root) { *root = descend(root); }

// RUN: not sateen-lower amd --image %t.image --output %t.so --architecture gfx803 --variables 2>&1 \
// RUN:   | FileCheck %s --check-prefix OLD
// OLD: Sateen has no code for gfx803
