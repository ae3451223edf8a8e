// What the programs here share.
#pragma once
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <vector>

/// Prints the name and the microseconds that one step takes: the median of some batches, after one that is not timed.
template <class Step>
void report(const char* name, int batches, int steps, Step step) {
  std::vector<double> times;
  for (int batch = 0; batch <= batches; ++batch) {
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < steps; ++i) step();
    const std::chrono::duration<double, std::micro> taken = std::chrono::steady_clock::now() - start;
    if (batch != 0) times.push_back(taken.count() / steps);
  }
  std::sort(times.begin(), times.end());
  std::printf("%s %.4f\n", name, times[times.size() / 2]);
}
