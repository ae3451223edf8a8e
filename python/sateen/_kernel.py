"""CUDA C++ from a string."""

import functools
from collections.abc import Callable, Sequence

import numpy as np

from sateen import _native, array
from sateen._installation import restore_links
from sateen.array._types import Shape


@functools.lru_cache(maxsize=128)
def _compile(source: str, name: str, options: tuple[str, ...]) -> _native.SourceKernel:
    restore_links()
    return _native.SourceKernel(source, name, options)


def _as_argument(value: object) -> object:
    if isinstance(value, array.Array | int | float):
        return value
    if isinstance(value, np.ndarray | np.void) and value.ndim == 0:
        return value.tobytes() if value.dtype.kind == "V" else value
    if hasattr(value, "__dlpack__"):
        return array.from_dlpack(value, copy=False)
    return array.asarray(value, copy=False) if hasattr(value, "__cuda_array_interface__") else value


class Kernel:
    """The `__global__` function `name` in `source`, compiled now for every device. Raises CompileError.

    The name may be qualified and have template arguments, and needs no `extern "C"`. The options are sateen-cc's.

        kernel[grid, block](x, y, 2.0, x.size)
    """

    def __init__(self, source: str, name: str, options: Sequence[str] = ()) -> None:
        if isinstance(options, str):
            raise TypeError("the options are a sequence of strings, not one string")
        self.source, self.name, self.options = source, name, tuple(options)
        self._kernel = _compile(source, name, self.options)

    @property
    def log(self) -> str:
        """The compiler's warnings."""
        return self._kernel.log

    def __call__(self, grid: Shape, block: Shape, arguments: Sequence[object] = (), *, shared_bytes: int = 0) -> None:
        """Queues a launch in the current stream of the arrays' device. Each argument must suit its parameter."""
        self._kernel.launch(grid, block, [_as_argument(each) for each in arguments], shared_bytes)

    def __getitem__(self, shape: tuple[Shape, Shape] | tuple[Shape, Shape, int]) -> Callable[..., None]:
        if not isinstance(shape, tuple) or len(shape) not in (2, 3):
            raise TypeError(
                f"a launch is kernel[grid, block] or kernel[grid, block, shared_bytes], not kernel[{shape}]"
            )
        return lambda *arguments: self(shape[0], shape[1], arguments, shared_bytes=shape[2] if len(shape) == 3 else 0)

    def __reduce__(self) -> tuple[type["Kernel"], tuple[str, str, tuple[str, ...]]]:
        return Kernel, (self.source, self.name, self.options)

    def __repr__(self) -> str:
        return f"<Kernel {self.name}>"
