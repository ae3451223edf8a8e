"""The commands that a wheel installs. Each becomes the program of its name inside the package."""

import os
import signal
import sys
from typing import NoReturn

from sateen._installation import prefix, restore_links


def _become(name: str) -> NoReturn:
    restore_links()
    # Python ignores these, and a program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    program = str(prefix() / "bin" / name)
    os.execv(program, [program, *sys.argv[1:]])


def sateen() -> NoReturn:
    os.environ.setdefault("SATEEN_PYTHON", sys.executable)
    _become("sateen")


def sateen_cc() -> NoReturn:
    _become("sateen-cc")
