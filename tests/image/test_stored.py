"""Binaries that earlier releases built keep working. Add an object when the image or the registration grows."""

import platform
from pathlib import Path

import pytest

from harness import SATEEN_CC, succeed


def test_object_of_the_first_release(tmp_path, executor):
    stored = Path(__file__).parent / "stored" / f"first_release.{platform.machine()}.o"
    if platform.machine() != "x86_64":
        pytest.skip("the stored object is for x86-64")
    succeed(SATEEN_CC, stored, "-o", tmp_path / "program")
    assert succeed(tmp_path / "program", env=executor).stdout == "launch 11\ntotal 480\n"
