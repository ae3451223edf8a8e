// Each shape of address gets the access that suits it.
// RUN: sateen-cc -fatbin %s -o %t.image
// DEFINE: %{lower} = env SATEEN_DUMP_IR=final SATEEN_CPU_TARGET=haswell sateen-lower cpu --image %t.image -output %t.so

// RUN: %{lower} --kernel guarded --block 256,1,1 2>&1 | FileCheck %s --check-prefix GUARDED --implicit-check-not gather
// GUARDED-DAG: load <32 x float>
// GUARDED-DAG: store <32 x float>
// GUARDED-DAG: call {{.*}} @llvm.masked.load.v32f32
extern "C" __global__ void guarded(const float* in, float* out, unsigned n) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = 2 * in[i];
}

// With an allocation of 2 GiB an index that may wrap is tested, and no longer trusted.
// RUN: %{lower} --kernel shifted --block 256,1,1 2>&1 | FileCheck %s --check-prefix NARROW --implicit-check-not gather
// RUN: %{lower} --kernel shifted --block 256,1,1 --wide-memory 2>&1 | FileCheck %s --check-prefix WIDE
// NARROW: load <32 x float>
// WIDE-DAG: load <32 x float>
// WIDE-DAG: call {{.*}} @llvm.masked.gather
extern "C" __global__ void shifted(const float* in, float* out, unsigned by) {
  out[threadIdx.x] = in[threadIdx.x + by];
}

// RUN: %{lower} --kernel rows --block 16,16,1 2>&1 | FileCheck %s --check-prefix ROWS --implicit-check-not gather
// ROWS-COUNT-2: load <16 x float>
extern "C" __global__ void rows(const float* in, float* out, int pitch) {
  out[threadIdx.y * pitch + threadIdx.x] = in[threadIdx.y * pitch + threadIdx.x];
}

// RUN: %{lower} --kernel structs --block 32,1,1 2>&1 | FileCheck %s --check-prefix STRUCTS --implicit-check-not shuffle
// STRUCTS-COUNT-16: load <8 x i32>
// STRUCTS-COUNT-16: store <8 x i32>
extern "C" __global__ void structs(const float4* in, float4* out) { out[threadIdx.x] = in[threadIdx.x]; }

// RUN: %{lower} --kernel history --block 32,1,1 2>&1 | FileCheck %s --check-prefix PRIVATE --implicit-check-not gather
// PRIVATE: store <32 x i32>
extern "C" __global__ void history(int* data, int n) {
  int values[100];
  for (int i = 0; i < n; ++i) values[i] = data[32 * i + threadIdx.x];
  data[threadIdx.x] = values[n / 2];
}

// RUN: %{lower} --kernel count --block 64,1,1 2>&1 | FileCheck %s --check-prefix ATOMICS --implicit-check-not atomicrmw
// ATOMICS: @llvm.vector.reduce.add
// ATOMICS: atomicrmw add
extern "C" __global__ void count(const int* keys, int* total) {
  __shared__ int bins[64];
  atomicAdd(&bins[keys[threadIdx.x]], 1);
  __syncthreads();
  atomicAdd(total, bins[threadIdx.x]);
}

// RUN: %{lower} --kernel walk --block 64,1,1 2>&1 | FileCheck %s --check-prefix WALK --implicit-check-not gather
// WALK-DAG: load <4 x i32>
// WALK-DAG: load <32 x float>
extern "C" __global__ void walk(const float* in, float* out, int n) {
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += in[threadIdx.x * n + k];
  out[threadIdx.x] = sum;
}

// RUN: %{lower} --kernel partner --block 64,1,1 2>&1 | FileCheck %s --check-prefix XOR --implicit-check-not gather
// XOR-COUNT-4: call {{.*}} @llvm.x86.avx2.permd
extern "C" __global__ void partner(const int* in, int* out, int j) { out[threadIdx.x] = in[threadIdx.x ^ j]; }

// Memory is consecutive along y.
// RUN: %{lower} --kernel columns --block 16,16,1 2>&1 | FileCheck %s --check-prefix ROWS --implicit-check-not gather
extern "C" __global__ void columns(const float* in, float* out, int pitch) {
  out[threadIdx.x * pitch + threadIdx.y] = in[threadIdx.x * pitch + threadIdx.y];
}

// A gang within one row has a version with plain loads, though a signed quotient comes with a choice for -1.
// RUN: %{lower} --kernel unflatten --block 64,1,1 2>&1 | FileCheck %s --check-prefix INTERIOR
// INTERIOR: @sateen_report = {{.*}} vector load
extern "C" __global__ void unflatten(const float* in, float* out, int width, int pitch) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[i / width * pitch + i % width];
}

// RUN: %{lower} --kernel tables --block 32,1,1 2>&1 | FileCheck %s --check-prefix TABLES --implicit-check-not gather
// TABLES-COUNT-16: call {{.*}} @llvm.x86.avx2.pshuf.b
// TABLES-COUNT-8: call {{.*}} @llvm.x86.avx2.perm
extern "C" __global__ void tables(const unsigned char* bytes, const float* reals, float* out) {
  out[threadIdx.x] = reals[bytes[bytes[threadIdx.x]] & 15];
}

// RUN: %{lower} --kernel tally --block 32,1,1 2>&1 | FileCheck %s --check-prefix TALLY --implicit-check-not gather
// TALLY-COUNT-4: store <32 x i32>
extern "C" __global__ void tally(int* data, int n) {
  int counts[4] = {};
  for (int i = 0; i < n; ++i) ++counts[data[32 * i + threadIdx.x]];
  data[threadIdx.x] = counts[n % 4];
}

// RUN: %{lower} --kernel stepped --block 32,1,1 2>&1 | FileCheck %s --check-prefix STEPPED
// STEPPED: load <32 x float>
extern "C" __global__ void stepped(const float* in, float* out, int step) {
  const int i = threadIdx.x;
  out[i] = in[i * step];
}

// An index keeps its stride although one side of a divergent branch has computed it before.
// RUN: %{lower} --kernel reused --block 64,1,1 2>&1 | FileCheck %s --check-prefix REUSED --implicit-check-not gather
// REUSED: load <32 x float>
extern "C" __global__ void reused(const float* in, float* out, unsigned n) {
  if (threadIdx.x < n) out[threadIdx.x] = 0;
  __syncthreads();
  out[threadIdx.x] += in[threadIdx.x];
}

// The guard against a divisor of zero leaves the index 32 bits wide.
// RUN: %{lower} --kernel hashed --block 32,1,1 2>&1 | FileCheck %s --check-prefix HASHED
// HASHED: [[CHOSEN:%.+]] = select i1 {{.*}} x i32> splat (i32 -1)
// HASHED-NEXT: sext <{{[0-9]+}} x i32> [[CHOSEN]]
extern "C" __global__ void hashed(const float* in, const int* keys, float* out, int n) {
  out[threadIdx.x] = in[keys[threadIdx.x] % n];
}
