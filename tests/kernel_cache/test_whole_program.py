"""The cache and the fault handler with the real helper, in a program that ignores SIGCHLD."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from harness import EXECUTORS, compile_program, succeed

pytestmark = pytest.mark.xdist_group("kernel_cache")


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return compile_program(Path(__file__).with_name("program.cu"), tmp_path_factory.mktemp("program") / "program")


def expect_answer(program, cache, **env):
    done = succeed(program, env=EXECUTORS["simd"] | {"SATEEN_CACHE_DIR": cache} | env)
    assert (done.stdout, done.stderr) == ("cudaSuccess 42\n", "")


def test_sixteen_processes_start_on_one_cache(program, tmp_path):
    with ThreadPoolExecutor(16) as pool:
        list(pool.map(expect_answer, [program] * 16, [tmp_path] * 16))
    assert len(list(tmp_path.rglob("*.so"))) == 2  # The kernel and the variables.


def test_damaged_entries_are_rebuilt(program, tmp_path):
    expect_answer(program, tmp_path)
    sizes = {entry: entry.stat().st_size for entry in tmp_path.rglob("*.so")}
    for entry, size in sizes.items():
        entry.write_bytes(entry.read_bytes()[: size // 2])
    expect_answer(program, tmp_path)
    assert [entry.stat().st_size > size // 2 for entry, size in sizes.items()] == [True, True]


def test_a_program_runs_with_no_usable_cache_or_temporary_folder(program):
    expect_answer(program, program / "under a file", TMPDIR=program / "under a file")


@pytest.mark.parametrize("mode", ["simd", "reference"])
def test_a_fault_names_the_kernel(program, mode):
    done = succeed(program, "fault", env=EXECUTORS[mode])
    assert done.stdout == "cudaErrorIllegalAddress 0\n"
    assert "answer<int>" in done.stderr
