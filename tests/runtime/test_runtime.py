"""The runtime as seen from outside a program: its environment, its exports, its headers and files that it loads."""

import re
import sys
from pathlib import Path

import pytest

from harness import BUILD, PROGRAMS, ROOT, SATEEN_CC, compile_program, has_nvidia_gpu, run, succeed

HERE = Path(__file__).parent
LIBRARY = BUILD / "lib" / "libsateen.so"
pytestmark = pytest.mark.xdist_group("runtime")

PROBE = r"""
#include <cuda.h>
#include <cuda_runtime.h>
#include <nvrtc.h>
#include <nvtx3/nvToolsExt.h>
#include <stdio.h>
int main(int count, char** arguments) {
  struct cudaDeviceProp properties;
  CUmodule module;
  int devices = -1, i;
  printf("%s", cudaGetErrorName(cudaGetDeviceCount(&devices)));
  nvtxRangePushA("listing");
  for (i = 0; i < devices; ++i) {
    cudaGetDeviceProperties(&properties, i);
    printf(" %s:%d", properties.gcnArchName, properties.pciDeviceID);
  }
  nvtxRangePop();
  if (count == 2) printf(" %d", cuModuleLoad(&module, arguments[1]));
  if (count == 3) printf(" %s", cudaGetErrorName(cudaHostRegister(&i, 1, cudaHostRegisterIoMemory)));
  return 0;
}
"""


def host_build(compiler, source, output, *flags):
    includes = ["-I", BUILD / "include", "-I", PROGRAMS, "-Wall", "-Wextra", "-Werror"]
    succeed(compiler, *includes, *flags, source, LIBRARY, f"-Wl,-rpath,{LIBRARY.parent}", "-o", output)
    return output


@pytest.fixture(scope="module")
def probe(tmp_path_factory):
    """A C program, built with no help from sateen-cc."""
    source = tmp_path_factory.mktemp("probe") / "probe.c"
    source.write_text(PROBE)
    return host_build("gcc", source, source.with_suffix(""), "-std=c99", "-pedantic")


@pytest.mark.parametrize(
    ("choice", "seen"),
    [("cpu", "cpu:0 cpu:1 cpu:2"), ("cpu:1", "cpu:1"), (" cpu:2, cpu:0 ", "cpu:2 cpu:0")],
)
def test_the_environment_chooses_and_orders_devices(probe, choice, seen):
    done = succeed(probe, env={"SATEEN_DEVICE": choice, "SATEEN_CPU_DEVICES": 3})
    assert (done.stdout, done.stderr) == (f"cudaSuccess {seen}", "")


@pytest.mark.parametrize("env", [{}, {"SATEEN_DEVICE": ""}])
def test_the_default_is_the_gpus_or_else_the_cpu(probe, env):
    kinds = set(re.findall(r"(\w+):", succeed(probe, env=env).stdout))
    assert kinds == {"nvidia" if has_nvidia_gpu() else "cpu"}


@pytest.mark.parametrize(
    ("choice", "reason"),
    [
        ("quantum", "'quantum' is not a kind of device"),
        ("cpu,", "'' is not a kind of device"),
        ("cpu:1", "there is no device 'cpu:1'"),
        ("cpu:", "there is no device 'cpu:'"),
        ("cpu:-1", "there is no device 'cpu:-1'"),
        ("cpu:0x", "there is no device 'cpu:0x'"),
        ("cpu,cpu:0", "it names cpu:0 twice"),
        ("nvidia:99", "there is no"),
    ],
)
def test_a_bad_choice_lists_the_devices_that_exist(probe, choice, reason):
    done = succeed(probe, env={"SATEEN_DEVICE": choice})
    assert done.stdout == "cudaErrorNoDevice"
    assert f"SATEEN_DEVICE={choice}: {reason}" in done.stderr
    assert "\n  cpu:0  " in done.stderr


def test_an_unsupported_request_says_its_name(probe):
    done = succeed(probe, "", "")
    assert done.stdout.endswith("cudaErrorNotSupported")
    assert "cudaHostRegisterIoMemory is not supported" in done.stderr


@pytest.mark.parametrize("form", ["-ptx", "-fatbin"])
def test_a_module_file_loads_and_a_damaged_one_is_refused(probe, tmp_path, form):
    module = tmp_path / "module"
    succeed(SATEEN_CC, form, HERE / "plugin.cu", "-o", module)
    whole = module.read_bytes()
    assert succeed(probe, module).stdout.endswith(" 0")
    if form == "-ptx":
        module.write_bytes(b"\xef\xbb\xbf" + whole.replace(b"\n", b"\r\n"))
        assert succeed(probe, module).stdout.endswith(" 0")
    for length in (0, 5, 12, len(whole) // 2, len(whole) - 9):
        module.write_bytes(whole[:length])
        done = succeed(probe, module)
        assert done.stdout.endswith(" 200") and done.stderr.startswith("sateen: ")
    assert succeed(probe, tmp_path).stdout.endswith(" 301")


@pytest.fixture(scope="module")
def plugin_command(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plugin")
    library = compile_program(HERE / "plugin.cu", folder / "plugin.so", "-shared", "-Xcompiler", "-fPIC")
    return host_build("g++", HERE / "plugin_host.cpp", folder / "host"), library


def test_a_library_can_be_closed_with_its_kernels_queued(plugin_command, executor):
    succeed(*plugin_command, env=executor)


@pytest.fixture(scope="module")
def mixed_devices(tmp_path_factory):
    return compile_program(HERE / "mixed_devices.cu", tmp_path_factory.mktemp("mixed") / "mixed")


@pytest.mark.parametrize("choice", ["cpu", "nvidia:0,cpu:0", "cpu:0,nvidia:0"])
def test_two_devices_of_any_kinds_work_together(mixed_devices, choice):
    if "nvidia" in choice and not has_nvidia_gpu():
        pytest.skip("no NVIDIA GPU")
    succeed(mixed_devices, env={"SATEEN_DEVICE": choice, "SATEEN_CPU_DEVICES": 2})


def test_the_library_can_be_opened_late():
    """Its thread storage must fit in what the loader keeps spare."""
    script = f"import ctypes; print(ctypes.CDLL({str(LIBRARY)!r}).sateen_cudaDeviceSynchronize())"
    assert succeed(sys.executable, "-c", script).stdout == "0\n"


def test_the_library_exports_every_declared_function_and_none_of_nvidias_names():
    exported = set(re.findall(r"(\w+)$", succeed("nm", "-D", "--defined-only", LIBRARY).stdout, re.MULTILINE))
    assert all(name.startswith("sateen_") for name in exported)
    headers = "".join(f"#include <{name}.h>\n" for name in ("hip/hip_runtime_api", "hip/hiprtc", "nvToolsExt"))
    for mode in ("-DPLAIN", "-DCUDA_API_PER_THREAD_DEFAULT_STREAM"):
        text = succeed("gcc", "-E", mode, "-I", BUILD / "include", "-", input=headers).stdout
        labels = {re.sub(r'[\s"]', "", label) for label in re.findall(r'__asm__\(("sateen_.*?)\)', text, re.DOTALL)}
        assert len(labels) > 300
        assert labels <= exported


@pytest.mark.parametrize("language", ["c", "c++"])
def test_hips_headers_build_without_a_cuda_compiler(language):
    source = "#include <hip/hip_runtime.h>\n#include <hip/hiprtc.h>\nhipDeviceProp_t properties;\n"
    flags = ["-x", language, "-fsyntax-only", "-Wall", "-Wextra", "-Werror", "-I", BUILD / "include"]
    succeed("gcc", *flags, "-", input=source)


def test_the_generated_files_are_current():
    done = run(sys.executable, ROOT / "scripts" / "generate_api.py", "--check")
    assert (done.returncode, done.stderr) == (0, "")
