// devices: cpu (it watches the process's own memory and processor time)
// env: SATEEN_CPU_THREADS=3
// State that threads keep across a barrier takes memory for each worker and none for each block, and idle workers
// sleep.
#include <sys/resource.h>
#include <unistd.h>

#include "expect.h"

constexpr int kKept = 256, kThreads = 64;

__global__ void keep_across_barrier(unsigned* total, int pick) {
  int kept[kKept];
  for (int i = 0; i < kKept; ++i) kept[i] = i + threadIdx.x;
  __syncthreads();
  if (kept[(pick + threadIdx.x) % kKept] == pick) atomicAdd(total, 1);
}

rusage usage() {
  rusage found;
  getrusage(RUSAGE_SELF, &found);
  return found;
}

/// Each wake-up ends in a voluntary switch, and a thread that spins is charged the time.
bool sleeps_for_a_while() {
  const auto microseconds = [](const rusage& of) {
    return (of.ru_utime.tv_sec + of.ru_stime.tv_sec) * 1'000'000 + of.ru_utime.tv_usec + of.ru_stime.tv_usec;
  };
  const rusage before = usage();
  usleep(100'000);
  const rusage after = usage();
  return after.ru_nvcsw - before.ru_nvcsw <= 1 && after.ru_nivcsw - before.ru_nivcsw <= 1 &&
         microseconds(after) - microseconds(before) < 1000;
}

int main() {
  unsigned* total = to_device(std::vector<unsigned>(1));
  keep_across_barrier<<<16, kThreads>>>(total, 5);
  EXPECT(to_host(total, 1)[0] == 16);

  // These blocks keep 256 MiB between them.
  const long kibibytes = usage().ru_maxrss;
  keep_across_barrier<<<4096, kThreads>>>(total, 5);
  EXPECT(to_host(total, 1)[0] == 16 + 4096);
  EXPECT(usage().ru_maxrss - kibibytes < 16 * 1024, usage().ru_maxrss, kibibytes);

  int tries = 0;
  while (!sleeps_for_a_while()) EXPECT(++tries < 100);
}
