// flags: --use_fast_math
// With fast maths, the C and C++ names of a function both mean its fast intrinsic.
#include "cases.h"

__global__ void evaluate(float one, Outcomes* out) {
  int count = 0;
  for (float x = 0.3f * one; x < 3; x += 0.37f) {
    float sine = 0, cosine = 0;
    sincosf(x, &sine, &cosine);
    SAME(expf(x), __expf(x));
    SAME(std::log(x), __logf(x));
    SAME(std::pow(x, x), __powf(x, x));
    SAME(tanhf(x), __tanhf(x));
    SAME(sine, __sinf(x));
    NEAR(cosine, cos(double{x}), 1e-6);
  }
  SAME(pow(-3 * one, 2.0f), 9);
  out->count = count;
}

int main() { check_kernel(evaluate); }
