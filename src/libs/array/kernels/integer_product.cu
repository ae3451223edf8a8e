#include "libs/array/kernels/integer_product.h"
#include "libs/common/launch.cuh"

namespace sateen::libs::array::kernels {

void multiply(const IntegerProduct& product, const Context& context) {
  for_each(product.count * product.m * product.n, context, [product] __device__(int64_t i) {
    const int64_t row = i / product.n;
    const uint64_t* a = product.a + row * product.k;
    const uint64_t* b = product.b + row / product.m * product.k * product.n + i % product.n;
    uint64_t sum = 0;
    for (int64_t j = 0; j < product.k; ++j) sum += a[j] * b[j * product.n];
    product.c[i] = sum;
  });
}

}  // namespace sateen::libs::array::kernels
