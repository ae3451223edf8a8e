// A kernel lists expressions with the values they must have, and the host checks the list.
#pragma once
#include "expect.h"

struct Outcomes {
  int count;
  struct {
    int line;
    double got, want, tolerance;
  } at[256];
};

#define NEAR(expression, want, tolerance) out->at[count++] = {__LINE__, double(expression), double(want), tolerance}
#define SAME(expression, want) NEAR(expression, want, 0)

inline void check_outcomes(const Outcomes& outcomes) {
  EXPECT(outcomes.count > 0);
  for (int i = 0; i < outcomes.count; ++i) {
    const auto& outcome = outcomes.at[i];
    EXPECT(outcome.got == outcome.want || fabs(outcome.got - outcome.want) <= outcome.tolerance, outcome.line,
           outcome.got, outcome.want);
  }
}

/// Runs one thread of the kernel. Its first argument is a 1 that the compiler does not know.
template <class One>
void check_kernel(void (*kernel)(One, Outcomes*)) {
  Outcomes* out = to_device(std::vector<Outcomes>(1));
  kernel<<<1, 1>>>(1, out);
  check_outcomes(to_host(out, 1)[0]);
}
