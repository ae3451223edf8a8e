"""Builds and runs CUDA programs with the build folder's commands. Tests import this."""

import ctypes
import functools
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("SATEEN_BUILD", ROOT / "build")).resolve()
SATEEN = BUILD / "bin" / "sateen"
SATEEN_CC = BUILD / "bin" / "sateen-cc"
PROGRAMS = ROOT / "tests" / "programs"
PYTHON = sys.executable

# The variables that send a program to each executor.
EXECUTORS = {
    "simd": {"SATEEN_DEVICE": "cpu", "SATEEN_CPU_MODE": "simd-only"},
    "reference": {"SATEEN_DEVICE": "cpu", "SATEEN_CPU_MODE": "reference"},
    "nvidia": {"SATEEN_DEVICE": "nvidia"},
}
# The CPU runs the libraries' kernels for GPUs.
PORTABLE = EXECUTORS["simd"] | {"SATEEN_LIBRARY_KERNELS": "portable"}

OPENCL_RUNTIMES = {
    name: {
        "SATEEN_DEVICE": "opencl",
        "OCL_ICD_VENDORS": str(BUILD / "opencl" / name / "etc/OpenCL/vendors"),
        "LD_LIBRARY_PATH": str(BUILD / "opencl" / name / "lib"),
        "POCL_KERNEL_CACHE": "0",
    }
    for name in ("intel", "pocl")
}


# Only a build for a sanitizer has this. cmake/Sanitizers.cmake makes it.
SANITIZER = BUILD / "sanitizer.so"


def environment(program, added=None):
    """A program that is no tool gets the sanitized libraries, if those are under test."""
    variables = os.environ | {name: str(value) for name, value in (added or {}).items()}
    if SANITIZER.exists() and Path(program).parent not in (Path(), BUILD / "bin"):
        for name, first in (("LD_PRELOAD", SANITIZER.resolve()), ("LD_LIBRARY_PATH", BUILD / "lib")):
            variables[name] = f"{first}:{variables.get(name, '')}".rstrip(":")
        # CUDA programs leave their memory to the end of the process.
        variables |= {"ASAN_OPTIONS": "detect_leaks=0:allocator_may_return_null=1"}
        # The handler of a kernel's fault never returns, so the sanitizer would take all that follows for part of it.
        # Nor can it see how OpenBLAS's threads wait for each other.
        blind = "report_signal_unsafe=0:ignore_noninstrumented_modules=1"
        variables |= {"TSAN_OPTIONS": f"halt_on_error=1:allocator_may_return_null=1:{blind}"}
    return variables


def run(*command, env=None, timeout=300, **options):
    """Runs a command with `env` added to the environment, and captures its text."""
    return subprocess.run(
        [str(word) for word in command],
        env=environment(command[0], env),
        capture_output=True,
        text=True,
        errors="replace",
        timeout=timeout,
        **options,
    )


def succeed(*command, **options):
    """As `run`, but the command must exit with 0."""
    done = run(*command, **options)
    assert done.returncode == 0, f"{' '.join(done.args)} exited with {done.returncode}:\n{done.stdout}{done.stderr}"
    return done


def pass_with(env, file, *options, timeout=1500):
    """Runs a file's tests on the device that the variables choose. The settings in conftest.py would undo that."""
    succeed(PYTHON, "-m", "pytest", "-q", "--noconftest", ROOT / "tests" / file, *options, env=env, timeout=timeout)


def compile_program(source, output, *flags, **options):
    succeed(SATEEN_CC, "-std=c++17", "-arch=sm_80", "-I", PROGRAMS, source, *flags, "-o", output, **options)
    return output


@functools.cache
def has_nvidia_gpu():
    try:
        return ctypes.CDLL("libcuda.so.1").cuInit(0) == 0
    except OSError:
        return False
