// What cannot be built is refused once, by name and at the user's line.

// RUN: not sateen-cc -c -DSYNTAX %s -o %t.o 2>&1 | FileCheck %s --check-prefix=SYNTAX --implicit-check-not=undeclared
#ifdef SYNTAX
// SYNTAX: refusals.cu:[[@LINE+1]]:{{[0-9]+}}: error: use of undeclared identifier 'missing'
__global__ void kernel(int* out) { *out = missing; }
#endif

// RUN: not sateen-cc -c -DUNDEFINED %s -o %t.o 2>&1 | FileCheck %s --check-prefix=UNDEFINED --implicit-check-not=dead
#ifdef UNDEFINED
__device__ int elsewhere(int), dead();
__device__ bool never() { return false; }
// UNDEFINED: refusals.cu:[[@LINE+1]]: error: the device function 'elsewhere(int)' is not defined; {{.*}}-rdc=true
__global__ void kernel(int* out) { *out = never() ? dead() : elsewhere(1); }
#endif

// RUN: not sateen-cc -c -DVENDOR %s -o %t.o 2>&1 | FileCheck %s --check-prefix=VENDOR
// RUN: sateen-cc -c -DVENDOR -arch=sm_90 %s -o %t.o 2>&1 | FileCheck %s --check-prefixes=NATIVE,VENDOR
#ifdef VENDOR
// NATIVE: warning: the kernels of {{.*}} will run on NVIDIA's sm_90 alone
// VENDOR: refusals.cu:[[@LINE+1]]: error: llvm.nvvm.read.ptx.sreg.pm0 is a built-in for NVIDIA's GPUs alone
__global__ void kernel(int* out) { *out = __nvvm_read_ptx_sreg_pm0(); }
#endif

// RUN: not sateen-cc -c -DSHARED %s -o %t.o 2>&1 | FileCheck %s --check-prefix=SHARED
#ifdef SHARED
// SHARED: refusals.cu:[[@LINE+1]]: error: the kernel 'kernel(int*)' has 49156 bytes of static shared memory
__global__ void kernel(int* out) {
  __shared__ int tile[12289];
  tile[out[0]] = 1;
  *out = tile[out[1]];
}
#endif

// RUN: not sateen-cc -c -DLAYOUT %s -o %t.o 2>&1 | FileCheck %s --check-prefix=LAYOUT
#ifdef LAYOUT
struct Wide {
  long double values[2];
};
// LAYOUT: refusals.cu:[[@LINE+1]]:{{[0-9]+}}: error: the host and the device lay out 'Wide' differently
__global__ void kernel(Wide) {}
#endif

// RUN: not sateen-cc -c -DHOST_CALL %s -o %t.o 2>&1 | FileCheck %s --check-prefix=HOST_CALL
// RUN: sateen-cc -c -DSTRAY %s -o %t.o 2>&1 | FileCheck %s --check-prefix=STRAY
int on_host();
#ifdef HOST_CALL
// HOST_CALL: refusals.cu:[[@LINE+1]]:{{[0-9]+}}: error: no matching function for call to 'on_host'
__global__ void kernel(int* out) { *out = on_host(); }
#endif
#ifdef STRAY
// STRAY: refusals.cu:[[@LINE+1]]: warning: 'on_host()' is a host function; a kernel that gets to this call fails
__host__ __device__ int anywhere() { return on_host(); }
__global__ void kernel(int* out) { *out = anywhere(); }
#endif

// RUN: not sateen-cc -c -DBACK_END %s -o %t.o 2>&1 | FileCheck %s --check-prefix=BACK_END
#ifdef BACK_END
__device__ void* ring = &ring;
// BACK_END: error: {{.*}} has something that Sateen cannot compile for NVIDIA's GPUs: Circular dependency
__global__ void kernel(void** out) { *out = ring; }
#endif

// A source that needs a repair is still refused for its real mistakes, and for those alone.
// RUN: not sateen-cc -c -DMISTAKES %s -o %t.o 2>&1 | FileCheck %s --check-prefix=MISTAKES --implicit-check-not=error:
#ifdef MISTAKES
__device__ int on_device();
int host_code(void* bytes, int n) {
  bytes += n;
  // MISTAKES: refusals.cu:[[@LINE+1]]:{{[0-9]+}}: error: variable-sized object may not be initialized
  int counted[n] = {1, 2};
  // MISTAKES: refusals.cu:[[@LINE+1]]:{{[0-9]+}}: error: cast from pointer to smaller type
  n = (int)bytes;
  // MISTAKES: refusals.cu:[[@LINE+1]]:{{[0-9]+}}: error: no matching function for call to 'on_device'
  return on_device();
}
// MISTAKES: sateen-cc: error:
#endif
