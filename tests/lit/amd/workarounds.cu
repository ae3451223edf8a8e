// Shapes that LLVM's AMDGPU back end gets wrong when it is left to itself.
// RUN: sateen-cc -fatbin %s -o %t.image
// DEFINE: %{lower} = sateen-lower amd --image %t.image --output %t.so
// DEFINE: %{show} = llvm-objdump --disassemble %t.so
#include <cuda_fp16.h>

// The fused instruction would add +0, and so lose the sign of a product that is zero.
// RUN: %{lower} --architecture gfx942 --kernel product
// RUN: %{show} | FileCheck %s --check-prefix PRODUCT --implicit-check-not v_fma_mix
// PRODUCT: v_mul_f32
extern "C" __global__ void product(__half* halves) {
  halves[threadIdx.x] = __half2float(halves[threadIdx.x]) * __half2float(halves[threadIdx.x + 64]);
}

// The 64-bit sum in a block after the trap's would never become instructions.
// RUN: %{lower} --architecture gfx1100 --kernel trap && %{show} | FileCheck %s --check-prefix TRAP
// TRAP-DAG: s_trap 2
// TRAP-DAG: v_add_co_ci_u32
extern "C" __global__ void trap(long* cells, int mode) {
  if (mode == 1) __trap();
  if (mode == 7) cells[3] = 1;
  cells[threadIdx.x] += cells[64];
}

// Two paths lead to the default. If its value were hoisted, the lanes on one of them would get none.
// RUN: %{lower} --architecture gfx1100 --kernel ways --print-after=structurizecfg 2>&1 \
// RUN:   | FileCheck %s --check-prefix WAYS
// WAYS: Flow:
// WAYS: store volatile i32 77
// WAYS-NEXT: trunc i64
extern "C" __global__ void ways(const long* wide, volatile int* cells) {
  const long given = wide[threadIdx.x];
  int value;
  switch (cells[threadIdx.x]) {
    case 1:
      value = cells[1] + 1;
      break;
    case 2:
      value = cells[2];
      break;
    default:
      cells[3] = 77, value = given;
  }
  cells[threadIdx.x] = value, cells[threadIdx.x + 99] = given >> 32;
}

// These are named as functions of OpenCL's are, and would be replaced by what those do.
// RUN: env SATEEN_DUMP_IR=final %{lower} --architecture gfx942 --kernel own 2>&1 | FileCheck %s --check-prefix OWN
// OWN: fneg
// OWN: fadd {{.*}} -2.0
__device__ float mad(float a, float b, float c) { return a * b - c; }
__device__ float powr(float a, float b) { return a - b; }
extern "C" __global__ void own(float* x) { x[0] = mad(x[0], x[1], x[2]), x[7] = powr(x[7], 2); }
