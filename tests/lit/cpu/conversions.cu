// A float becomes an integer in whole vectors, since x86 would take a saturating conversion a lane at a time.
// RUN: sateen-cc -fatbin %s -o %t.image
// RUN: env SATEEN_DUMP_IR=final SATEEN_CPU_TARGET=x86-64-v3 sateen-lower cpu --image %t.image --output %t.so \
// RUN:   --kernel to_whole --block 64,1,1 2>&1 | FileCheck %s --implicit-check-not "call{{.*}}fptosi.sat"
// CHECK: fptosi <32 x float> {{.*}} to <32 x i32>
extern "C" __global__ void to_whole(const float* from, int* to) { to[threadIdx.x] = from[threadIdx.x]; }
