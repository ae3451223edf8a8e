"""The CPU back end's other instruction sets, its fallbacks, and what it says of bad input."""

import os
import platform
import signal
import subprocess
from pathlib import Path

import pytest

from harness import BUILD, EXECUTORS, PROGRAMS, compile_program, run, succeed

NEEDS = {"x86-64": "sse2", "haswell": "avx2", "skylake-avx512": "avx512bw"}


@pytest.fixture(scope="module")
def parted_lanes(tmp_path_factory):
    return compile_program(PROGRAMS / "simd" / "parted_lanes.cu", tmp_path_factory.mktemp("lowering") / "program")


@pytest.mark.parametrize("processor", NEEDS)
def test_each_instruction_set_runs(processor, parted_lanes):
    if platform.machine() != "x86_64" or NEEDS[processor] not in Path("/proc/cpuinfo").read_text().split():
        pytest.skip(f"this processor has no {NEEDS[processor]}")
    succeed(parted_lanes, env=EXECUTORS["simd"] | {"SATEEN_CPU_TARGET": processor})


def test_an_unknown_processor_is_named(parted_lanes):
    done = run(parted_lanes, env=EXECUTORS["simd"] | {"SATEEN_CPU_TARGET": "abacus"})
    assert done.returncode != 0
    assert "SATEEN_CPU_TARGET is 'abacus'" in done.stderr


def test_a_barrier_in_recursive_code_falls_back_and_says_where(tmp_path):
    source = tmp_path / "recursive.cu"
    source.write_text("""#include "expect.h"
__device__ int total(int n) { return n < 2 ? __syncthreads_count(1) : total(n - 1) + total(n - 2); }
__global__ void kernel(int* out, int n) { *out = total(n); }
int main() {
  int* out = to_device(std::vector<int>{0});
  kernel<<<1, 40>>>(out, 4);
  EXPECT(to_host(out, 1)[0] == 5 * 40);
}
""")
    program = compile_program(source, tmp_path / "recursive")
    done = succeed(program, env={"SATEEN_DEVICE": "cpu", "SATEEN_REPORT": "1"})
    assert "recursive.cu:3: a recursive or indirect call to code that waits" in done.stderr


def test_a_file_that_is_no_image_is_refused(tmp_path):
    image = tmp_path / "image"
    image.write_text("not an image")
    output = tmp_path / "out.so"
    done = run(BUILD / "libexec" / "sateen-lower", "cpu", "--image", image, "--output", output, "--variables")
    assert done.returncode == 1
    assert "image" in done.stderr
    assert not output.exists()


def test_a_crash_while_making_simd_code_gives_reference_code(tmp_path):
    (tmp_path / "kernel.cu").write_text('extern "C" __global__ void kernel() {}')
    image = compile_program(tmp_path / "kernel.cu", tmp_path / "image", "-fatbin").read_bytes()
    pipe, output = tmp_path / "pipe", tmp_path / "out.so"
    os.mkfifo(pipe)
    command = [BUILD / "libexec" / "sateen-lower", "cpu", "--image", pipe, "--output", output, "--kernel", "kernel"]
    with subprocess.Popen(command) as helper, pipe.open("wb"):
        # The helper now waits for its input, and will find a file there when it starts again.
        (tmp_path / "whole").write_bytes(image)
        (tmp_path / "whole").replace(pipe)
        helper.send_signal(signal.SIGSEGV)
        assert helper.wait(timeout=300) == 0
    assert b"crashed while making SIMD code" in output.read_bytes()


def test_the_report_says_what_became_of_each_line(tmp_path):
    source = tmp_path / "lines.cu"
    source.write_text("""#include "expect.h"
__global__ void kernel(const int* in, int* out, int n) {
  int sum = in[threadIdx.x];
  sum += in[sum];
  for (int k = 0; k < n; ++k) sum += in[threadIdx.x * n + k];
  sum += in[threadIdx.x ^ n];
  sum += in[min(int(threadIdx.x) + 1, n)];
  atomicAdd(&out[sum], 1);
}
int main() {
  int* out = to_device(std::vector<int>{0});
  kernel<<<1, 64>>>(to_device(std::vector<int>(64 * 9)), out, 9);
  EXPECT(to_host(out, 1)[0] == 64);
}
""")
    program = compile_program(source, tmp_path / "lines")
    for _ in ("lowered", "from the cache"):
        head, *lines = succeed(program, env=EXECUTORS["simd"] | {"SATEEN_REPORT": "lines"}).stderr.splitlines()
        assert head.startswith("sateen: kernel kernel(int const*, int*, int) in blocks of 64x1x1 runs ")
        remarks = dict(line.partition("lines.cu:")[2].split(": ") for line in lines)
        assert remarks["3"] == "vector load"
        assert "gather" in remarks["4"]
        assert "transposed access" in remarks["5"] and "gather" not in remarks["5"]
        assert "slower path at edges" in remarks["7"]
        assert "atomic run lane by lane" in remarks["8"]
    assert succeed(program, env=EXECUTORS["simd"] | {"SATEEN_REPORT": "1"}).stderr == ""
