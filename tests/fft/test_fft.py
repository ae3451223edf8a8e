"""Each check runs in a process of its own, since a process picks its device and kernels once."""

import platform
import sys
from pathlib import Path

import pytest

from harness import BUILD, EXECUTORS, ROOT, SATEEN, SATEEN_CC, compile_program, has_nvidia_gpu, succeed

pytestmark = pytest.mark.xdist_group("fft")
full = pytest.mark.full

HERE = Path(__file__).parent
CPU = EXECUTORS["simd"]
# The reference executor compiles these large kernels much sooner.
GPU_KERNELS = EXECUTORS["reference"] | {"SATEEN_LIBRARY_KERNELS": "portable"}


def check(words, env, *tool):
    succeed(*tool, sys.executable, "-m", *f"fft.{words}".split(), env=env, cwd=ROOT / "tests")


@pytest.mark.parametrize(
    "words",
    [
        "accuracy sample",
        "layouts 600 long",
        pytest.param("accuracy c2c all", marks=full),
        pytest.param("layouts longer", marks=full),
    ],
)
def test_on_the_cpu(words):
    check(words, CPU)


@pytest.mark.skipif(platform.machine() != "x86_64", reason="other processors have one width")
@pytest.mark.parametrize("target", ["x86-64-v2", "x86-64-v3"])
def test_narrower_vectors(target):
    check("layouts 200 long", CPU | {"SATEEN_CPU_TARGET": target})


@pytest.mark.parametrize("words", ["accuracy sample", "layouts 300 long"])
def test_the_kernels_for_gpus_on_the_cpu(words):
    check(words, GPU_KERNELS)


@pytest.mark.parametrize(
    "words", ["accuracy sample", "layouts 600 long longer", pytest.param("accuracy c2c all", marks=full)]
)
def test_on_a_gpu(words):
    if not has_nvidia_gpu():
        pytest.skip("no NVIDIA GPU")
    check(words, EXECUTORS["nvidia"])


@full
def test_under_the_checker():
    check("layouts 100", {}, SATEEN, "check")


@pytest.fixture(scope="module", params=sorted(path.name for path in HERE.glob("*fft_*.c*")))
def program(request, tmp_path_factory):
    source, output = HERE / request.param, tmp_path_factory.mktemp("fft") / "program"
    flags = source, "-l" + source.name.partition("_")[0], "-o", output
    if source.suffix == ".c":
        succeed(SATEEN_CC, *flags)
    else:
        compile_program(source, output, flags[1])
    return output


def test_program(program, executor):
    succeed(program, env=executor | {"SATEEN_CPU_DEVICES": 2})


def test_the_headers_can_be_used_together():
    source = "".join(f"#include <{name}.h>\n" for name in ("cufftXt", "hipfft", "hipfftXt", "rocfft"))
    source += "#ifndef _CUFFT_H_\n#error\n#endif\n"
    succeed("g++", "-xc++", "-fsyntax-only", "-Wall", "-Werror", "-I", BUILD / "include", "-", input=source)


def test_cmake_finds_amds_libraries(tmp_path):
    (tmp_path / "CMakeLists.txt").write_text(f"""
        cmake_minimum_required(VERSION 3.25)
        project(fft C CXX)
        find_package(hipfft REQUIRED)
        find_package(rocfft REQUIRED)
        add_executable(program {HERE / "hipfft_names.c"})
        target_link_libraries(program hip::hipfft roc::rocfft)
    """)
    succeed(SATEEN, "env", "cmake", "-GNinja", ".", cwd=tmp_path)
    succeed(SATEEN, "env", "ninja", cwd=tmp_path)
    succeed(tmp_path / "program", env=CPU)


@pytest.mark.skipif(platform.machine() != "x86_64", reason="only x86-64 has several widths")
@pytest.mark.parametrize("registers", ["%ymm", "%zmm"])
def test_the_wide_kernels_have_wide_instructions(registers):
    code = succeed("objdump", "--disassemble", "--no-show-raw-insn", BUILD / "lib/libsateen-fft.so").stdout
    assert any("vfmadd" in line and registers in line for line in code.splitlines())
