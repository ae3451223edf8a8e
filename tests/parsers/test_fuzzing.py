"""Runs each of libFuzzer's targets from valid inputs. `make test-parsers` builds them."""

import os
import re

import pytest

from harness import BUILD, PROGRAMS, ROOT, SATEEN_CC, run, succeed

RUNS = {"cache_entry": 10_000, "image": 300_000, "options": 300_000, "ptx": 100_000}


def cache_entry(folder):
    return [b"\0\0"]


def image(folder):
    source, output = folder / "kernel.cu", folder / "output"
    source.write_text(
        "__device__ int n; __global__ void f(int* p, char c) { *p = n + c; } void g() { f<<<1,8>>>(0,1); }"
    )
    for flags in ("-ptx", "-fatbin -rdc=true --ahead-of-time", "-fatbin --ahead-of-time --amd-targets=gfx942"):
        succeed(SATEEN_CC, *flags.split(), source, "-o", output)
        yield output.read_bytes()


def options(folder):
    (folder / "more").write_text("-O2 '-DA=b c' @more")
    yield b"-gencode arch=compute_80,code=[sm_80,compute_80] -Xcompiler '-Wall,-O2' -x cu a.c -o \"a b\" @more"
    for name in sorted(set(re.findall(r'"([\w+-]+)"', (ROOT / "src/tools/cc/option_table.cpp").read_text()))):
        yield f"-{name} 80,true".encode()


def ptx(folder):
    for case in re.findall(r'^CASE\(.*?"(.*)"\)$', (PROGRAMS / "ptx/instruction_cases.inc").read_text(), re.MULTILINE):
        yield case.replace("%%", "%").encode() + b";"
    for literal in re.findall(r'"(.*;)"', (ROOT / "tests/ptx/ptx_test.cpp").read_text()):
        yield literal.encode()


@pytest.mark.parametrize("seeds", [cache_entry, image, options, ptx])
def test_any_input_is_read_or_refused(seeds, tmp_path):
    fuzzer = BUILD / "fuzz/bin" / f"fuzz_{seeds.__name__}"
    if not fuzzer.exists():
        pytest.skip("runs under make test-parsers")
    (corpus := tmp_path / "corpus").mkdir()
    for number, seed in enumerate(seeds(tmp_path)):
        (corpus / str(number)).write_bytes(seed)
    runs = RUNS[seeds.__name__] * int(os.environ.get("FUZZ_TIMES", "1"))
    # A process inherits its parent's peak of memory, so the limit is on each allocation.
    limits = ["-timeout=20", "-rss_limit_mb=0", "-malloc_limit_mb=2048"]
    done = run(fuzzer, "-seed=1", f"-runs={runs}", *limits, corpus, cwd=tmp_path, timeout=None)
    assert done.returncode == 0, done.stderr[-5000:]
    assert f"Done {runs} runs" in done.stderr
