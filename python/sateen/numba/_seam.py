"""Every place where Sateen changes numba-cuda. cuda.core and cuda.bindings stay as they are, for others to use."""

import functools
import importlib
import os
import sys
from typing import Any

import numpy as np
from numba.cuda import api, args, codegen, compiler, dispatcher
from numba.cuda.cpython import numbers
from numba.cuda.cudadrv import driver, libs, nvrtc, nvvm
from numba.cuda.typing import typeof

from sateen._installation import prefix
from sateen.numba import _arguments, _bindings, _compiler, _core, _division, _library, _loops


def attach() -> None:
    if driver.driver.pid is not None:
        raise RuntimeError("numba.cuda has already started NVIDIA's driver; call sateen.numba.install() earlier")
    _replace_driver()
    _replace_compiler()
    _load_arrays()
    _loops.replace_ranges()
    numbers._int_divmod_impl = _division.divide


def _replace(theirs: object, ours: object) -> None:
    """In each of Numba's modules that has imported it."""
    for name, module in list(sys.modules.items()):
        if name == "numba.cuda" or name.startswith("numba.cuda."):
            vars(module).update({key: ours for key, value in vars(module).items() if value is theirs})


def _replace_driver() -> None:
    driver.binding = _bindings
    driver.find_driver = lambda: _library.library
    # It has looked for NVIDIA's library, and may have remembered functions of it.
    vars(driver.driver).clear()
    driver.driver.__init__()
    driver.ExperimentalDevice = _core.Device
    driver.ObjectCode = _core.ObjectCode
    _replace(driver._to_core_stream, _core.to_stream)
    _replace(dispatcher.LaunchConfig, _core.LaunchConfig)
    _replace(dispatcher.launch, _core.launch)
    _replace(api.from_cuda_array_interface, _arguments.from_cuda_array_interface)
    typeof._typeof_dlpack = _arguments.type_of_dlpack
    args.In.to_device = args.Out.to_device = _arguments.to_device


def _replace_compiler() -> None:
    nvvm._nvvm = _compiler.NVVM
    nvvm.is_available = lambda: True
    nvvm.compile_ir = _compiler.compile_ir
    nvrtc.compile = _compiler.compile_source
    nvrtc.get_supported_ccs = lambda: _compiler.CAPABILITIES
    driver.Linker = _compiler.Linker
    driver.LinkerOptions = dict
    _replace(nvrtc._get_nvrtc_version, lambda: _compiler.VERSION)
    _replace(driver._have_nvjitlink, lambda: True)
    _replace(libs.get_cudalib, lambda name, static=False: str(prefix() / f"toolkit/lib64/lib{name}.a"))
    their_text = dispatcher._Kernel.inspect_asm
    dispatcher._Kernel.inspect_asm = lambda self, cc: _compiler.without_image(their_text(self, cc))
    their_key = codegen.JITCUDACodegen.magic_tuple
    codegen.JITCUDACodegen.magic_tuple = lambda self: (*their_key(self), *_compiler.identity(), _needs_lines())
    if _needs_lines():
        _replace(compiler.compile_cuda, _with_lines(compiler.compile_cuda))


def _needs_lines() -> bool:
    """Whether a tool will name places in kernels."""
    return bool(os.environ.get("SATEEN_CPU_VARIANT") or os.environ.get("SATEEN_REPORT"))


def _with_lines(compile_cuda: Any) -> Any:
    @functools.wraps(compile_cuda)
    def wrapper(*arguments: Any, **options: Any) -> Any:
        return compile_cuda(*arguments, **options | {"lineinfo": not options.get("debug")})

    return wrapper


def _load_arrays() -> None:
    """This module of Numba's names np.row_stack, which NumPy 2.5 has removed."""
    absent = not hasattr(np, "row_stack")
    if absent:
        vars(np)["row_stack"] = lambda tup: np.vstack(tup)
    try:
        importlib.import_module("numba.cuda.np.arrayobj")
    finally:
        if absent:
            del vars(np)["row_stack"]
