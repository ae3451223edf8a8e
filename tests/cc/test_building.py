"""sateen-cc as builds use it: several sources, libraries, other compilers' objects."""

import re

import pytest

from harness import BUILD, PROGRAMS, SATEEN, SATEEN_CC, run, succeed

FETCH = """
template <class Kernel> int fetch(Kernel kernel) {
  int* out;
  cudaMallocManaged(&out, sizeof *out);
  kernel<<<1, 1>>>(out);
  return cudaDeviceSynchronize() == cudaSuccess ? *out : -1;
}
"""
PRINT = '#include <cstdio>\nint answer();\nint main() { std::printf("%d", answer()); }\n'


def answering(value, before=""):
    """A source whose `int answer()` gets a value from a kernel."""
    kernel = f"static __global__ void k(int* out) {{ *out = {value}; }}"
    return f"{before}\n{FETCH}\n{kernel}\nint answer() {{ return fetch(k); }}"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "main.cpp").write_text(PRINT)
    return tmp_path


def cc(*words, **options):
    return succeed(SATEEN_CC, *words, **options)


def output_of(program="./a.out"):
    return succeed(program).stdout


def test_sources_of_each_language_with_options(folder):
    (folder / "in c").mkdir()
    (folder / "in c" / "base.h").write_text("#define BASE 40\n")
    (folder / "k.cu").write_text(
        answering(
            "BASE + EXTRA + __CUDA_ARCH__", "#include <base.h>\n#ifndef __CUDA_ARCH__\n#define __CUDA_ARCH__ 0\n#endif"
        )
    )
    (folder / "plain.c").write_text("#include <cuda_runtime_api.h>\nint class(void) { return cudaGetLastError(); }\n")
    flags = ["-O3", "-g", "-Iin c", "-DEXTRA=2", "-arch=sm_60", "-Xcompiler", "-Wall,-Wextra,-Werror,-fno-tree-pre"]
    assert cc("main.cpp", "k.cu", "plain.c", *flags, "-lcudart", "-lm").stderr == ""
    assert output_of() == "742"
    cc("-c", "-MMD", "-MP", "k.cu", *flags)
    assert (folder / "k.d").read_text().split() == ["k.o:", "\\", "k.cu", "\\", "in\\", "c/base.h", "in\\", "c/base.h:"]


@pytest.mark.parametrize("kind", [["-lib", "-o", "libk.a"], ["-shared", "-o", "libk.so"]], ids=["static", "shared"])
def test_library(folder, kind):
    (folder / "k.cu").write_text(answering(7))
    cc("k.cu", *kind)
    cc("main.cpp", "-L.", "-lk", "-Xlinker", f"-rpath={folder}")
    assert output_of() == "7"


def test_objects_mix_with_gccs(folder):
    (folder / "both.h").write_text("""
#include <cuda_runtime.h>
#include <string>
#include <type_traits>
template <class T, std::enable_if_t<std::is_integral_v<T>, int> = 0> std::string describe(T, float4);
__global__ void seven(int* out);
""")
    (folder / "k.cu").write_text("""
#include "both.h"
template <class T, std::enable_if_t<std::is_integral_v<T>, int>> std::string describe(T n, float4 v) {
  throw std::to_string(n + int(v.w));
}
template std::string describe<int>(int, float4);
__global__ void seven(int* out) { *out = 7; }
""")
    (folder / "main.cpp").write_text("""
#include <cstdio>
#include "both.h"
int main() {
  int* out;
  cudaMallocManaged(&out, 4);
  void* arguments[] = {&out};
  cudaLaunchKernel((void*)seven, 1, 1, arguments, 0, 0);
  cudaDeviceSynchronize();
  try { describe(*out, float4{0, 0, 0, 30}); } catch (const std::string& text) { std::printf("%s", text.c_str()); }
}
""")
    cc("-c", "k.cu")
    succeed(SATEEN, "env", "g++", "main.cpp", "k.o", "-lcudart")
    assert output_of() == "37"


def test_separate_compilation(folder):
    part = "static __device__ int own = 5; __device__ int count = 20; __device__ int part() { return own + count++; }"
    (folder / "part.cu").write_text(part)
    declarations = "static __device__ int own = 100; extern __device__ int count; __device__ int part();"
    (folder / "k.cu").write_text(answering("part() + own; *out += count", declarations))
    cc("-dc", "k.cu", "-arch=sm_90")
    cc("-lib", "-rdc=true", "part.cu", "-o", "libpart.a")
    cc("main.cpp", "k.o", "-L.", "-lpart")
    assert output_of() == "146"

    cc("-dlink", "k.o", "libpart.a", "-o", "linked.o")
    succeed(SATEEN, "env", "g++", "main.cpp", "k.o", "linked.o", "libpart.a", "-lcudadevrt", "-lcudart_static")
    assert output_of() == "146"
    cc("main.cpp", "k.o", "linked.o", "libpart.a")
    assert output_of() == "146"

    assert re.search(r"k\.cu:\d+: error: the device function 'part\(\)'", run(SATEEN_CC, "main.cpp", "k.o").stderr)


def test_private_names_in_relocatable_code():
    cc("-rdc=true", "-I", PROGRAMS, PROGRAMS / "compiler" / "private_names.cu")
    succeed("./a.out")


def test_a_vendors_toolkit_is_not_picked_up(folder):
    vendor = folder / "cuda" / "include"
    (vendor / "crt").mkdir(parents=True)
    for name in ("crt/host_config.h", "cuda_runtime.h", "cudnn_lacking.h"):
        (vendor / name).write_text("#error the vendor's header\n")
    (folder / "k.cu").write_text(answering(1, "#include <cuda_runtime.h>"))
    env = {"CUDA_HOME": vendor.parent, "CUDA_PATH": vendor.parent, "CPATH": vendor}
    cc("main.cpp", "k.cu", "-I", vendor, "-lcudart", "-lcuda", "-MD", env=env)
    assert output_of() == "1"
    read = (folder / "a.d").read_text().split()
    assert all(
        name.startswith(str(BUILD)) for name in read if re.search(r"/(cuda_runtime|crt/|driver_|vector_types)", name)
    )
    assert not re.search(r"libcuda|nv_fatbin|nvFatBin", succeed("readelf", "-dSW", "a.out").stdout)

    # As some systems install it: among the system's own headers.
    (vendor / "stdio.h").write_text("#include_next <stdio.h>\n")
    (vendor / "cudnn_lacking.h").write_text("")
    for source, complaint in [("x.cu", "'cudnn_lacking.h' file not found"), ("x.cpp", "Sateen does not have")]:
        (folder / source).write_text("#include <cudnn_lacking.h>\n")
        assert complaint in run(SATEEN_CC, "-c", source, "-isystem", vendor).stderr
        assert not (folder / "x.o").exists()


def test_per_thread_stream_reaches_launches(folder):
    (folder / "k.cu").write_text(answering(1))
    cc("-c", "k.cu", "--default-stream", "per-thread")
    assert re.findall(r"\S*cudaLaunchKernel\S*", succeed("nm", "-u", "k.o").stdout) == ["sateen_cudaLaunchKernel_ptsz"]


def test_cccl_builds_where_an_old_standard_is_asked_for(folder):
    if not (BUILD / "cccl").exists():
        pytest.skip("CCCL is not installed")
    (folder / "k.cu").write_text(answering("cuda::std::bit_cast<int>(2u)", "#include <cuda/std/bit>"))
    cc("-std=c++14", "main.cpp", "k.cu")
    assert output_of() == "2"


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (["absent.cu"], "cannot read absent.cu"),
        ([], "no source is given"),
        (["main.cpp", "-o", "main.cpp"], "would replace the input"),
        (["-c", "main.cpp", "main.cpp", "-o", "x.o"], "several sources"),
    ],
)
def test_bad_command_lines(folder, words, complaint):
    done = run(SATEEN_CC, *words)
    assert done.returncode == 1
    assert complaint in done.stderr
    assert (folder / "main.cpp").read_text() == PRINT


def test_host_only_sources_see_the_architecture_list_and_no_device_lambdas(tmp_path):
    only_on_host = "#ifndef __CUDACC_EXTENDED_LAMBDA__\nint listed() { return __CUDA_ARCH_LIST__; }\n#endif\n"
    (tmp_path / "host.cpp").write_text(only_on_host)
    (tmp_path / "main.cu").write_text("int listed();\nint main() { return listed() != __CUDA_ARCH_LIST__; }\n")
    succeed(SATEEN_CC, "-arch=sm_80", "--extended-lambda", "host.cpp", "main.cu", "-o", "app", cwd=tmp_path)
    assert run(tmp_path / "app").returncode == 0
