"""Stands in for NVVM, NVRTC and nvJitLink. All three give kernel images, and run the compiler as another process."""

import ctypes
import functools
import os
import subprocess
import warnings
from collections.abc import Sequence
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from numba.cuda import config
from numba.cuda.cudadrv import nvrtc, nvvm
from numba.cuda.cudadrv.driver import LinkerError
from numba.cuda.cudadrv.error import NvrtcCompilationError, NvvmError

from sateen._installation import prefix
from sateen.numba._core import ObjectCode
from sateen.numba._library import function

VERSION = (13, 0)
CAPABILITIES = [(7, 0), (7, 5), (8, 0), (8, 6), (8, 7), (8, 9), (9, 0), (10, 0), (10, 3), (11, 0), (12, 0), (12, 1)]
# What Numba asks of libNVVM apart from compiling.
NVVM = SimpleNamespace(version=lambda: (2, 0), ir_version=lambda: (2, 0, 3, 2))

_HELPER = prefix() / "libexec/sateen-lower"
_FAST_MATH = {"ftz": True, "fma": True, "prec_div": False, "prec_sqrt": False}
_POINTER, _TEXT = ctypes.c_void_p, ctypes.c_char_p


def identity() -> tuple[object, ...]:
    """Keeps apart what `cache=True` stored under NVIDIA's compiler, and under each build of this one."""
    return ("sateen", _HELPER.stat().st_mtime_ns)


def without_image(ptx: str) -> str:
    return "\n".join(line for line in ptx.split("\n") if not line.startswith("//sateen:"))


def _architecture(name: str) -> int:
    """Portable code stops at sm_80, and later GPUs run it."""
    number = int(name.removeprefix("compute_").rstrip("af"))
    return 800 if number >= 80 else 750 if number >= 75 else 700


def compile_ir(llvmir: str | Sequence[str], **options: Any) -> bytes:
    first, *others = [llvmir] if isinstance(llvmir, str) else llvmir
    if options.pop("fastmath", False):
        options |= _FAST_MATH
    words = [f"--architecture={_architecture(options.pop('arch', 'compute_75'))}"]
    words += [f"--{name.replace('_', '-')}={int(options.pop(name))}" for name in _FAST_MATH if name in options]
    words += ["-g"] * ("g" in options)
    if unknown := options.keys() - {"g", "opt", "gen-lto", "gen_lto"}:
        raise NvvmError(f"unsupported option: {', '.join(sorted(unknown))}")
    # The others come from a set. In a fixed order they give the same image each time, which the kernel cache knows.
    return _translate((first, *sorted(set(others) - {first})), tuple(words))


@functools.lru_cache(maxsize=16)  # Numba asks twice for each kernel: for PTX, and then for LTO's code.
def _translate(modules: tuple[str, ...], words: tuple[str, ...]) -> bytes:
    text = "\0".join(map(nvvm.llvm_replace, modules)).encode()
    done = subprocess.run([_HELPER, "nvvm", *words], input=text, capture_output=True, check=False)
    if done.returncode != 0:
        raise NvvmError(done.stderr.decode(errors="replace").strip() or f"{_HELPER} ended with {done.returncode}")
    return done.stdout


def _result(name: str, handle: ctypes.c_void_p) -> bytes:
    size = ctypes.c_size_t()
    function(name + "Size", _POINTER, _POINTER)(handle, ctypes.byref(size))
    buffer = ctypes.create_string_buffer(size.value)
    function(name, _POINTER, _POINTER)(handle, buffer)
    return buffer.raw


def _text(name: str, handle: ctypes.c_void_p) -> str:
    return _result(name, handle).rstrip(b"\0").decode(errors="replace")


def compile_source(
    src: str | bytes, name: str, cc: Sequence[Any], ltoir: bool = False, lineinfo: bool = False, debug: bool = False
) -> tuple[ObjectCode, str]:
    """Numba's copies of NVIDIA's headers are left out, and Sateen's own take their place."""
    folders = [str(Path(nvrtc.__file__).parent.parent / "memory_management")]
    folders += filter(None, config.CUDA_NVRTC_EXTRA_SEARCH_PATHS.split(":"))
    words = [f"-arch=sm_{_architecture(f'{cc[0]}{cc[1]}') // 10}", "-rdc=true", *("-I" + each for each in folders)]
    words += ["-lineinfo"] * (lineinfo or debug)
    code, log = _compile_source(src.encode() if isinstance(src, str) else src, name, tuple(words))
    if log:
        warnings.warn(f"NVRTC log messages: {log}", stacklevel=2)
    return ObjectCode(code, name), log


@functools.lru_cache(maxsize=16)  # Every kernel that uses float16 brings the same source.
def _compile_source(source: bytes, name: str, words: tuple[str, ...]) -> tuple[bytes, str]:
    program = ctypes.c_void_p()
    create = function("nvrtcCreateProgram", _POINTER, _TEXT, _TEXT, ctypes.c_int, _POINTER, _POINTER)
    create(ctypes.byref(program), source, os.fsencode(name), 0, None, None)
    try:
        options = (_TEXT * len(words))(*map(os.fsencode, words))
        failed = function("nvrtcCompileProgram", _POINTER, ctypes.c_int, _POINTER)(program, len(words), options)
        log = _text("nvrtcGetProgramLog", program)
        if failed:
            raise NvrtcCompilationError(f"{name} does not compile:\n{log}")
        return _result("nvrtcGetPTX", program).rstrip(b"\0"), log
    finally:
        function("nvrtcDestroyProgram", _POINTER)(ctypes.byref(program))


class Linker:
    """It joins IR, so every link is optimised as a whole."""

    def __init__(self, *inputs: ObjectCode, options: object) -> None:
        self._inputs = inputs

    def link(self, kind: str) -> ObjectCode:
        link = ctypes.c_void_p()
        function("nvJitLinkCreate", _POINTER, ctypes.c_int, _POINTER)(
            ctypes.byref(link), 1, (_TEXT * 1)(b"-arch=sm_80")
        )
        try:
            add = function("nvJitLinkAddData", _POINTER, ctypes.c_int, _TEXT, ctypes.c_size_t, _TEXT)
            refused = [add(link, 0, each.code, len(each.code), os.fsencode(each.name)) for each in self._inputs]
            if any(refused) or function("nvJitLinkComplete", _POINTER)(link):
                raise LinkerError(_text("nvJitLinkGetErrorLog", link).strip())
            if kind == "ptx":
                return ObjectCode(_text("nvJitLinkGetLinkedPtx", link))
            return ObjectCode(_result("nvJitLinkGetLinkedCubin", link))
        finally:
            function("nvJitLinkDestroy", _POINTER)(ctypes.byref(link))

    def get_info_log(self) -> str:
        return ""

    get_error_log = get_info_log

    def close(self) -> None:
        """A link holds nothing once it is done."""
