"""Python reads this as it starts under `sateen run`. If the program imports numba.cuda, it runs on Sateen's devices."""

import os
import sys


class _Trigger:
    def find_spec(self, name: str, path: object = None, target: object = None) -> object:
        if name != "numba.cuda":
            return None
        import importlib.util

        try:
            import sateen.numba
        except ImportError as error:
            raise ImportError(f"Numba's kernels need the package sateen, which {sys.executable} lacks") from error
        sateen.numba.install()
        sys.meta_path.remove(self)  # type: ignore[arg-type]
        return importlib.util.find_spec(name)


def _start() -> None:
    sys.meta_path.insert(0, _Trigger())  # type: ignore[arg-type]
    here = os.path.dirname(__file__)  # noqa: PTH120, since pathlib is slow to import.
    sys.path[:] = [folder for folder in sys.path if folder != here]
    # This file hides any other of its name.
    own = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ModuleNotFoundError as error:
        if error.name != __name__:
            raise
    finally:
        sys.modules.setdefault(__name__, own)


_start()
