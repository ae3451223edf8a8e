// Checks of error codes. The expected codes are those that NVIDIA's runtime gives: these programs build with nvcc too.
#pragma once
#include <atomic>
#include <chrono>
#include <thread>

#include "expect.h"

inline int wrong_codes = 0;

// A wrong code does not stop the program, so that one run shows them all. main returns wrong_codes.
#define EXPECT_CODE(want, ...) expect_code_at(__FILE__, __LINE__, #__VA_ARGS__, want, __VA_ARGS__)
// The call gives this code, and leaves it as the last error.
#define EXPECT_ERROR(want, ...) (EXPECT_CODE(want, __VA_ARGS__), EXPECT_CODE(want, cudaGetLastError()))

inline void expect_code_at(const char* file, int line, const char* text, int want, int got) {
  if (got == want) return;
  std::printf("%s:%d: %s gave %d, not %d\n", file, line, text, got, want);
  wrong_codes = 1;
}

// Holds a stream until it is opened.
class Gate {
 public:
  explicit Gate(cudaStream_t stream) { CUDA_OK(cudaLaunchHostFunc(stream, wait, this)); }
  ~Gate() {
    open();
    while (!passed_) std::this_thread::yield();
  }
  void open() { open_ = true; }

 private:
  static void CUDART_CB wait(void* data) {
    auto& gate = *static_cast<Gate*>(data);
    const auto give_up = std::chrono::steady_clock::now() + std::chrono::seconds(20);
    while (!gate.open_ && std::chrono::steady_clock::now() < give_up)
      std::this_thread::sleep_for(std::chrono::microseconds(100));
    gate.passed_ = true;
  }

  std::atomic<bool> open_{false}, passed_{false};
};

// Delays a stream, so that work which should wait for it but does not would overtake it.
inline void linger(cudaStream_t stream) {
  CUDA_OK(
      cudaLaunchHostFunc(stream, [](void*) { std::this_thread::sleep_for(std::chrono::milliseconds(15)); }, nullptr));
}
