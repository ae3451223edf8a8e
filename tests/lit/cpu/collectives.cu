// A butterfly is a constant shuffle, and a vote is the mask's bits.
// RUN: sateen-cc -fatbin %s -o %t.image
// RUN: env SATEEN_DUMP_IR=final SATEEN_CPU_TARGET=skylake-avx512 sateen-lower cpu --image %t.image --output %t.so \
// RUN:   --kernel butterfly --block 64,1,1 2>&1 | FileCheck %s --implicit-check-not permvar
// CHECK: shufflevector <32 x i32> {{.*}} <i32 16, i32 17,
// CHECK: bitcast <32 x i1> {{.*}} to i32
extern "C" __global__ void butterfly(int* data) {
  const int other = __shfl_xor_sync(0xffffffff, data[threadIdx.x], 16);
  data[threadIdx.x] = __ballot_sync(0xffffffff, other > 0);
}
