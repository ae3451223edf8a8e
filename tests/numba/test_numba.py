import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from harness import EXECUTORS, OPENCL_RUNTIMES, SATEEN, has_nvidia_gpu, run, succeed
from opencl_runtimes import opencl

HERE = Path(__file__).parent
KERNELS = HERE / "programs/kernels.py"
CPU = EXECUTORS["simd"]
FILL = """
import numpy
from numba import cuda

@cuda.jit(cache=True)
def fill(x):
    x[cuda.grid(1)] = 7

def use():
    x = cuda.device_array(2, numpy.int32)
    fill[1, 2](x)
    return x.copy_to_host().tolist()
"""
FAULTY = """import numpy
from numba import cuda

@cuda.jit(device=True)
def put(array, i):
    array[i] = 1

@cuda.jit
def kernel(array):
    put(array, cuda.threadIdx.x)

array = cuda.device_array(int(__import__("sys").argv[1]), numpy.int32)
kernel[1, 64](array)
cuda.synchronize()
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "fill.py").write_text(FILL)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def python(text, **env):
    return run(sys.executable, "-c", text, env=CPU | env)


def test_kernels(executor):
    assert succeed(SATEEN, "run", KERNELS, env=executor).stdout.count("passed") == 14


@pytest.mark.full
@pytest.mark.parametrize("runtime", OPENCL_RUNTIMES)
def test_kernels_on_opencl(runtime):
    assert succeed(SATEEN, "run", KERNELS, env=opencl(runtime)).stdout.count("passed") == 14


@pytest.mark.full
def test_kernels_compile_and_launch_on_amd(amd, folder):
    """The stand-in runs no kernel, so the numbers are wrong."""
    (folder / "launch.py").write_text(f"""import contextlib, runpy
for name, check in runpy.run_path({str(KERNELS)!r}).items():
    if name.startswith("check_"):
        with contextlib.suppress(AssertionError):
            check()
""")
    succeed(SATEEN, "run", "launch.py", env=amd | {"SATEEN_CACHE_DIR": folder / "cache"})
    assert len(list(folder.glob("cache/kernels/*"))) >= 14


def test_host_side():
    succeed(SATEEN, "run", HERE / "programs/host_side.py", env=CPU | {"SATEEN_CPU_DEVICES": "2"}, timeout=120)


@pytest.mark.parametrize("first", ["torch", "numba"])
def test_shares_a_gpu_with_pytorch(first):
    if not has_nvidia_gpu():
        pytest.skip("no NVIDIA GPU")
    pytest.importorskip("torch")
    succeed(SATEEN, "run", HERE / "programs/with_torch.py", first, env=EXECUTORS["nvidia"])


def test_installs_before_the_import_with_no_row_stack_and_no_toolkit(folder):
    done = python("""import sys, numpy, sateen.numba
from cuda.bindings import runtime
vars(numpy).pop("row_stack", None)
numpy.__all__ = [name for name in numpy.__all__ if name != "row_stack"]
runtime.getLocalRuntimeVersion = None  # It would load NVIDIA's library.
sateen.numba.install()
sateen.numba.install()
assert "numba" not in sys.modules
import fill
print(fill.use(), hasattr(numpy, "row_stack"), runtime.getLocalRuntimeVersion)
""")
    assert done.stdout == "[7, 7] False None\n", done.stderr


def test_installs_after_the_import_and_reads_the_cache(folder):
    text = """import fill, sateen.numba
sateen.numba.install()
print(fill.use(), len(fill.fill.stats.cache_hits))
"""
    if python("from cuda.bindings import runtime; runtime.getLocalRuntimeVersion()").returncode != 0:
        pytest.skip("by itself, numba-cuda cannot be imported without NVIDIA's runtime library")
    assert [python(text).stdout for _ in range(2)] == ["[7, 7] 0\n", "[7, 7] 1\n"]


@pytest.mark.parametrize("version", ["0.29.0", "0.31.0rc1"])
def test_refuses_other_versions(version):
    done = python(f"import numba_cuda, sateen.numba; numba_cuda.__version__ = '{version}'; sateen.numba.install()")
    assert f"to before 0.31, and this is {version}; run pip install" in done.stderr


def test_leaves_the_simulator_to_a_script_that_asks_for_it(folder):
    (folder / "script.py").write_text("""import os
os.environ["NUMBA_ENABLE_CUDASIM"] = "1"
import fill
print(fill.use(), type(fill.fill).__name__)
""")
    assert succeed(SATEEN, "run", "script.py").stdout == "[7, 7] FakeCUDAKernel\n"


def test_run_reaches_child_processes_and_keeps_the_users_sitecustomize(folder):
    (folder / "site").mkdir()
    (folder / "site/sitecustomize.py").write_text("word = 'mine'")
    (folder / "script.py").write_text("""import subprocess, sys, sitecustomize
print(sitecustomize.word, "sateen" in sys.modules, flush=True)
subprocess.run([sys.executable, "-c", "import fill; print(fill.use())"])
""")
    env = CPU | {"PYTHONPATH": folder / "site", "SATEEN_PYTHON": sys.executable}
    assert succeed(SATEEN, "run", "script.py", env=env).stdout == "mine False\n[7, 7]\n"


def test_ctrl_c_ends_a_script_whose_kernel_never_does(folder):
    (folder / "script.py").write_text("""import numpy, signal
from numba import cuda
signal.signal(signal.SIGINT, signal.default_int_handler)

@cuda.jit
def spin(flag):
    while cuda.atomic.add(flag, 0, 0) == 0:
        cuda.nanosleep(100_000)

arrays = [cuda.to_device(numpy.zeros(1, numpy.int32)) for _ in range(30)]
spin[1, 1](arrays[0])
print(flush=True)
cuda.synchronize()
""")
    with subprocess.Popen([SATEEN, "run", "script.py"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as program:
        program.stdout.readline()
        program.send_signal(signal.SIGINT)
        try:
            assert program.wait(60) == -signal.SIGINT
        finally:
            program.kill()


@pytest.mark.parametrize(
    ("parent", "child", "words"),
    [("array", "kernel", "CUDA initialized before forking"), ("kernel", "array", "forked after its parent")],
)
def test_arrays_and_kernels_know_of_a_fork_after_the_other(folder, parent, child, words):
    done = python(f"""import os, signal, sateen
sateen.numba.install()
array = lambda: sateen.array.ones(1_000_000).sum().item()
kernel = lambda: __import__("fill").use()
{parent}()
if os.fork() == 0:
    signal.alarm(60)
    {child}()
os.wait()
""")
    assert words in done.stderr


def test_check_names_python_lines_of_arrays_and_source_kernels(folder):
    (folder / "faulty.py").write_text("""import sateen, sateen.array as xp
fill = sateen.Kernel("__global__ void fill(float* x) { x[threadIdx.x] = 1; }", "fill")
x = xp.ones(63, dtype=xp.float32)
y = x + 1
z = xp.sqrt(x)
fill[1, 64](y)
with sateen.Stream(non_blocking=True):
    assert (x + y + z).sum().item() == 189
""")
    done = run(SATEEN, "check", "--json", "faulty.py")
    assert done.returncode == 66, done.stderr
    report = json.loads(done.stdout)
    (finding,) = report["findings"]
    assert (report["status"], finding["kind"], finding["count"]) == (0, "out-of-bounds", 1)
    assert finding["accesses"][0]["launched"] == [{"file": "faulty.py", "line": 6, "function": "<module>"}]
    assert finding["memory"]["allocated"] == [{"file": "faulty.py", "line": 4, "function": "<module>"}]


def test_check_names_python_lines(folder):
    (folder / "faulty.py").write_text(FAULTY)
    done = run(SATEEN, "check", "--json", "faulty.py", "63")
    assert done.returncode == 66, done.stderr
    (finding,) = json.loads(done.stdout)["findings"]
    (access,) = finding["accesses"]

    def lines(frames):
        return [(frame["file"], frame["line"], frame["function"]) for frame in frames]

    assert access["kernel"] == "kernel(Array<int, 1, C, mutable, aligned>)"
    assert lines(access["frames"]) == [("faulty.py", 6, "put"), ("faulty.py", 10, "kernel")]
    assert lines(access["launched"]) == [("faulty.py", 13, "<module>")]
    assert lines(finding["memory"]["allocated"]) == [("faulty.py", 12, "<module>")]


def test_profile_names_python_lines(folder):
    (folder / "strided.py").write_text(FAULTY.replace("array[i]", "array[32 * i]"))
    done = succeed(SATEEN, "profile", "--lines", "strided.py", "2048")
    assert "strided.py:6" in done.stdout + done.stderr


@pytest.mark.full
def test_a_sample_of_numba_cudas_own_tests():
    names = "warp_ops sync sm intrinsics random reduction recursion gufunc record_dtype cuda_array_interface exception"
    patterns = [f"cudapy/test_{name}" for name in names.split()]
    succeed(SATEEN, "run", HERE / "suite.py", *patterns, env={"SATEEN_DEVICE": "cpu"}, timeout=1200)
