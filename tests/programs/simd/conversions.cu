// Floats become integers in every lane as they do in one: towards zero, and held at the type's ends.
#include <cmath>
#include <limits>

#include "expect.h"

template <class Real, class Whole>
__global__ void convert(const Real* from, Whole* to) {
  to[threadIdx.x] = static_cast<Whole>(from[threadIdx.x]);
}

template <class Real, class Whole>
void check() {
  using Limits = std::numeric_limits<Whole>;
  std::vector<Real> given;
  for (const Real edge : {0.0, 0.5, 1.0, 2.5, 0x1p23, 0x1p31, 0x1p32, 0x1p52, 0x1p63, 0x1p64, 1e30, double{INFINITY}})
    for (const Real value : {std::nextafter(edge, Real{0}), edge, std::nextafter(edge, Real{INFINITY})})
      given.push_back(value), given.push_back(-value);
  // What a NaN gives in the other conversions differs between devices.
  if (sizeof(Real) == 4 && sizeof(Whole) == 4) given.push_back(NAN);
  Whole* results = to_device(std::vector<Whole>(given.size()));
  convert<<<1, given.size()>>>(to_device(given), results);
  const std::vector<Whole> found = to_host(results, given.size());
  for (size_t k = 0; k < given.size(); ++k) {
    const Real x = given[k];
    const Whole wanted = x != x                                 ? 0
                         : x >= std::ldexp(1.0, Limits::digits) ? Limits::max()
                         : x <= Real(Limits::min())             ? Limits::min()
                                                                : Whole(x);
    EXPECT(found[k] == wanted, x, found[k], wanted);
  }
}

int main() {
  check<float, int>(), check<float, unsigned>(), check<float, long long>(), check<float, unsigned long long>();
  check<double, int>(), check<double, unsigned>(), check<double, long long>(), check<double, unsigned long long>();
}
