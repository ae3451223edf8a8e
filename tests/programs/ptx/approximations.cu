// The .approx instructions stay within PTX's error bounds, and only .ftz loses subnormals.
#include <cmath>
#include <cstdint>

#include "expect.h"

constexpr int kCount = 256;

// X(instruction, exact value, relative error, absolute error)
#define CASES(X)                               \
  X("ex2.approx.f32", exp2(x), 4e-7, 0)        \
  X("ex2.approx.ftz.f32", exp2(x), 4e-7, 0)    \
  X("lg2.approx.f32", log2(x), 3e-7, 3e-7)     \
  X("lg2.approx.ftz.f32", log2(x), 3e-7, 3e-7) \
  X("sin.approx.ftz.f32", sin(x), 0, 1e-6)     \
  X("cos.approx.f32", cos(x), 0, 1e-6)         \
  X("tanh.approx.f32", tanh(x), 5e-4, 0)       \
  X("rcp.approx.f32", 1 / x, 2e-7, 0)          \
  X("rcp.approx.ftz.f32", 1 / x, 2e-7, 0)      \
  X("sqrt.approx.f32", sqrt(x), 2e-7, 0)       \
  X("sqrt.approx.ftz.f32", sqrt(x), 2e-7, 0)   \
  X("rsqrt.approx.f32", 1 / sqrt(x), 3e-7, 0)  \
  X("rsqrt.approx.ftz.f32", 1 / sqrt(x), 3e-7, 0)

struct Others {
  float fast_quotient, full_quotient, half_power, kept, flushed;
  double reciprocal, root;
};

__global__ void approximate(const float* in, float* out, Others* others) {
  const float x = in[threadIdx.x];
  out += threadIdx.x;
#define RUN(instruction, ...)                        \
  asm(instruction " %0, %1;" : "=f"(*out) : "f"(x)); \
  out += kCount;
  CASES(RUN)
  Others& o = others[threadIdx.x];
  asm("div.approx.f32 %0, 7.0, %2; div.full.ftz.f32 %1, 7.0, %2;"
      : "=f"(o.fast_quotient), "=f"(o.full_quotient)
      : "f"(x));
  asm("{ .reg .b32 pair; .reg .f16 high; cvt.rn.f16.f32 high, %1; mov.b32 pair, {high, high};"
      "ex2.approx.f16x2 pair, pair; mov.b32 {_, high}, pair; cvt.f32.f16 %0, high; }"
      : "=f"(o.half_power)
      : "f"(x));
  asm("ex2.approx.f32 %0, %2; ex2.approx.ftz.f32 %1, %2;" : "=f"(o.kept), "=f"(o.flushed) : "f"(x - 140));
  asm("rcp.approx.ftz.f64 %0, %2; rsqrt.approx.f64 %1, %2;" : "=d"(o.reciprocal), "=d"(o.root) : "d"(double{x}));
}

bool near(double got, double exact, double relative, double absolute = 0) {
  return fabs(got - exact) <= relative * fabs(exact) + absolute;
}

int main() {
  std::vector<float> in(kCount);
  for (int i = 0; i < kCount; ++i) in[i] = static_cast<float>(i + 1) * 0.0122F;
#define COUNT(...) +kCount
  const size_t size = CASES(COUNT);
  float* device = to_device(std::vector<float>(size));
  Others* device_others = to_device(std::vector<Others>(kCount));
  approximate<<<1, kCount>>>(to_device(in), device, device_others);
  const std::vector<float> out = to_host(device, size);
  const std::vector<Others> others = to_host(device_others, kCount);
  for (int i = 0; i < kCount; ++i) {
    const double x = in[i];
    const float* got = &out[i];
#define CHECK(instruction, exact, relative, absolute)                    \
  EXPECT(near(*got, exact, relative, absolute) && instruction, x, *got); \
  got += kCount;
    CASES(CHECK)
    const Others& o = others[i];
    EXPECT(near(o.fast_quotient, 7 / x, 3e-7) && near(o.full_quotient, 7 / x, 3e-7), x);
    EXPECT(near(o.half_power, exp2(x), 3e-3), x, o.half_power);
    EXPECT(near(o.kept, exp2(x - 140), 3e-3) && o.flushed == 0, x, o.kept, o.flushed);
    EXPECT(near(o.reciprocal, 1 / x, 3e-6) && near(o.root, 1 / sqrt(x), 1e-7), x, o.reciprocal, o.root);
  }
}
