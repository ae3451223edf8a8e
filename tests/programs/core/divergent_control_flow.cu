// Each thread follows its own loops and switch cases. Threads that skip a division by zero, an
// overflowing division or a null access are not harmed when their neighbours take that branch.
#include <climits>
#include "expect.h"

struct Job {
  int start, dividend, divisor;
  int* cell;  // Null for two jobs in three.
};

__host__ __device__ int work(const Job& job) {
  int steps = 0;
  for (int x = job.start; x != 1; ++steps) {
    if (steps == 90) break;
    x = x % 2 ? 3 * x + 1 : x / 2;
  }
  int result = steps;
  switch (job.start % 7) {
    case 0:
      return -steps;
    case 1:
      result += 1000;
      [[fallthrough]];
    case 2:
      result *= 3;
      break;
    case 5:
      for (int i = 0; i < job.start % 5; ++i) result += i * steps;
      break;
    default:
      result ^= 0x55;
  }
  if (job.divisor != 0 && !(job.dividend == INT_MIN && job.divisor == -1))
    result ^= job.dividend / job.divisor + job.dividend % job.divisor;
  if (job.cell) {
    result ^= *job.cell;
    *job.cell = steps;
  }
  return result;
}

__global__ void run_jobs(const Job* jobs, int* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = work(jobs[i]);
}

int main() {
  const int n = 333;
  std::vector<int> cells(n), want(n);
  for (int i = 0; i < n; ++i) cells[i] = 7 * i + 500;
  int *d_cells = to_device(cells), *d_out = to_device(std::vector<int>(n));
  std::vector<Job> jobs(n);
  for (int i = 0; i < n; ++i) {
    jobs[i] = {i + 1, i % 4 ? 977 * i - 50000 : INT_MIN, i % 5 - 1, i % 3 ? nullptr : &cells[i]};
    want[i] = work(jobs[i]);
    if (jobs[i].cell) jobs[i].cell = d_cells + i;
  }
  run_jobs<<<3, 128>>>(to_device(jobs), d_out, n);
  auto got = to_host(d_out, n), got_cells = to_host(d_cells, n);
  for (int i = 0; i < n; ++i) {
    EXPECT(got[i] == want[i], i, got[i], want[i]);
    EXPECT(got_cells[i] == cells[i], i, got_cells[i], cells[i]);
  }
}
