#include <atomic>
#include <csignal>
#include <cstring>

#include "fixture.h"

namespace sateen::driver {
namespace {

using cpu_abi::Thread;
using cpu_abi::WarpOp;
using testing::HasSubstr;
using Executor = CpuDriver;

const cpu_abi::Services& services() { return *sateen_services; }

TEST_F(Executor, ThreadsThatHaveReturnedCountAsArrived) {
  run(kScalar, 3, 100, [](const Thread& thread) {
    const uint32_t t = thread.thread_idx[0];
    if (t < 40) return;
    if (t == 99) services().exit();
    EXPECT_EQ(services().barrier(t % 2), 29);
    EXPECT_EQ(services().warp(WarpOp::kAdd, ~0U, 1, 0), t < 64 ? 24 : t < 96 ? 32 : 3);
  });
}

TEST_F(Executor, VolatileAccessesOfAWarpAreInLockStep) {
  std::array<int, 64> sums{};
  sums.fill(1);
  run(kScalar, 1, 32, [&](const Thread& thread) {
    for (int distance = 32; distance > 0; distance /= 2) {
      services().yield();
      const int sum = sums[thread.lane] + sums[thread.lane + distance];
      services().yield();
      sums[thread.lane] = sum;
    }
  });
  EXPECT_EQ(sums[0], 64);
}

TEST_F(Executor, ThreadsMayWaitForLaterLanesAndWarps) {
  uint32_t turn = 99;
  run(kScalar, 1, 100, [&](const Thread& thread) {
    while (turn != thread.thread_idx[0]) services().yield();
    --turn;
  });
  EXPECT_EQ(turn, ~0U);
}

TEST_F(Executor, CollectivesMeetByMaskWhateverCameBefore) {
  run(kScalar, 1, 32, [](const Thread& thread) {
    const uint32_t lane = thread.lane;
    if (lane % 2 == 0) EXPECT_EQ(services().warp(WarpOp::kSignedMin, 0x55555555, 4 - lane, 0), -26U);
    for (uint32_t i = 0; i < lane * 3; ++i) services().yield();
    EXPECT_EQ(services().warp(WarpOp::kShuffle, ~0U, lane * 10, 31 - lane), (31 - lane) * 10);
    EXPECT_EQ(services().warp(WarpOp::kMatchAny, ~0U, lane / 8, 0), 0xffU << (lane / 8 * 8));
  });
}

TEST_F(Executor, DivergedLanesRejoinForTheActiveMask) {
  run(kScalar, 1, 32, [](const Thread& thread) {
    if (thread.lane >= 28) {
      EXPECT_EQ(services().warp(WarpOp::kActiveMask, 0, 0, 1), 0xf0000000);
      services().yield();
    }
    EXPECT_EQ(services().warp(WarpOp::kActiveMask, 0, 0, 2), ~0U);
  });
}

TEST_F(Executor, NamedBarriersPassValuesBetweenWarps) {
  int box = 0;
  run(kScalar, 1, 96, [&](const Thread& thread) {
    const uint32_t warp = thread.thread_idx[0] / 32;
    for (int item = 1; item <= 5 && warp != 1; ++item) {
      if (warp == 2) box = item;
      services().named_barrier(1, 64, warp == 0);
      if (warp == 0) EXPECT_EQ(box, item);
      services().named_barrier(2, 64, warp == 2);
    }
    services().barrier(0);
  });
}

TEST_F(Executor, ADeadlockFailsTheLaunch) {
  const auto body = [](const Thread& thread) {
    thread.lane < 5 ? services().barrier(0) : services().warp(WarpOp::kSync, ~0U, 0, 0);
  };
  EXPECT_EQ(status_of(kScalar, 9, 64, body), Status::kLaunchFailure);
  EXPECT_THAT(message, HasSubstr("kernel scalar is deadlocked"));
  EXPECT_THAT(message, HasSubstr("thread (5,0,0)"));
  run(kScalar, 9, 64, [](const Thread&) { EXPECT_EQ(services().barrier(1), 64); });
}

void touch(uintptr_t address) { *reinterpret_cast<volatile int*>(address) = 1; }

TEST_F(Executor, ABadAccessNamesTheKernelAndStopsBlocksThatWaitForIt) {
  for (int again = 0; again < 3; ++again) {
    const auto body = [](const Thread& thread) {
      while (thread.block->block_idx[0] != 1) services().poll();
      touch(16);
    };
    EXPECT_EQ(status_of(kSimd, 1000, 32, body), Status::kIllegalAddress);
    EXPECT_EQ(message, "sateen: kernel simd(int*) accessed the illegal address 0x10, in block (1,0,0)\n");
  }
}

int recurse(int depth) { return depth < 0 ? 0 : recurse(depth + 1) + 1; }

TEST_F(Executor, AStackOverflowFailsTheLaunch) {
  for (const Kind kind : {kSimd, kScalar}) {
    const auto body = [kind](const Thread& thread) {
      if (kind == kScalar) services().barrier(0);
      if (kind == kSimd || thread.lane == 7) recurse(0);
    };
    EXPECT_EQ(status_of(kind, 1, 32, body), Status::kIllegalAddress);
    EXPECT_THAT(message, HasSubstr("overflowed its stack"));
  }
}

TEST_F(Executor, ACrashOutsideAKernelGoesToTheEarlierHandler) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto crash = [this] {
    run(kSimd, 1, 1, [](const Thread&) {});
    touch(16);
  };
  EXPECT_EXIT(crash(), testing::KilledBySignal(SIGSEGV), "");
  EXPECT_EXIT((std::signal(SIGSEGV, [](int) { _exit(42); }), crash()), testing::ExitedWithCode(42), "");
}

TEST_F(Executor, AFailedAssertionIsPrintedAsCudaPrintsIt) {
  const auto body = [](const Thread& thread) {
    if (thread.thread_idx[0] == 33) services().assert_fail("n > 0", "a.cu", 4, "void f()");
  };
  EXPECT_EQ(status_of(kScalar, 1, 64, body), Status::kAssert);
  EXPECT_THAT(message, HasSubstr("a.cu:4: void f(): block: [0,0,0], thread: [33,0,0] Assertion `n > 0` failed."));
}

TEST_F(Executor, PrintfReadsAlignedArguments) {
  const struct {
    int32_t small = -3;
    double real = 2.5;
    int32_t letter = 'x', width = -4, number = 0x1ff;
    const char* text = "hello";
    int64_t large = int64_t{1} << 40;
  } arguments;
  testing::internal::CaptureStdout();
  run(kSimd, 1, 1, [&](const Thread&) {
    EXPECT_EQ(services().vprintf("%+04d %.2lf %c [%*hhx] %.3s %zu 100%% %n %", &arguments), 7);
    EXPECT_EQ(services().vprintf(nullptr, nullptr), -1);
  });
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "-003 2.50 x [ff  ] hel 1099511627776 100% %n %");
}

TEST_F(Executor, TheHeapKeepsItsLimitAndFindsABadFree) {
  device().set_limit(Limit::kHeapBytes, 1000);
  const auto body = [](const Thread&) {
    void* first = services().malloc(600);
    EXPECT_NE(first, nullptr);
    EXPECT_EQ(services().malloc(600), nullptr);
    services().free(first);
    services().free(nullptr);
    void* second = services().malloc(600);
    EXPECT_NE(second, nullptr);
    services().free(second);
    services().free(second);
  };
  EXPECT_EQ(status_of(kSimd, 1, 1, body), Status::kIllegalAddress);
  EXPECT_THAT(message, HasSubstr("twice"));
}

}  // namespace
}  // namespace sateen::driver
