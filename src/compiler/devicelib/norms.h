// Euclidean lengths and their reciprocals, with no overflow or underflow on the way.
#pragma once
#include "numeric.h"

namespace sateen::devicelib {

template <bool kReciprocal, class T>
SATEEN_HELPER T norm(int count, const T* values) {
  T largest = 0;
  for (int i = 0; i < count; ++i) largest = select(abs(values[i]) > largest, abs(values[i]), largest);
  const T limit = Format<T>::kLeastNormal;
  const T unit = from_bits<T>(bits_of(at_most(at_least(largest, limit), 1 / limit)) & bits_of(kInfinity<T>));
  const T scale = from_bits<T>(2 * bits_of(T(1)) - bits_of(unit));

  T result = 0;
  if constexpr (kReciprocal) {
    Pair<T> sum{0};
    for (int i = 0; i < count; ++i) sum = sum + exact_product(values[i] * scale, values[i] * scale);
    const T first = 1 / sqrt(sum.high);
    const Pair<T> one = sum * exact_product(first, first);
    result = select(sum.high == 0, first, fma((1 - one.high) - one.low, first / 2, first)) * scale;
  } else {
    T sum = 0;
    for (int i = 0; i < count; ++i) sum = fma(values[i] * scale, values[i] * scale, sum);
    result = sqrt(sum) * unit;
  }
  return select(is_finite(largest), result, kReciprocal ? T(0) : largest);
}

template <bool kReciprocal, class T, class... Rest>
SATEEN_HELPER T norm_of(T first, Rest... rest) {
  const T values[] = {first, rest...};
  return norm<kReciprocal>(1 + sizeof...(rest), values);
}

}  // namespace sateen::devicelib
