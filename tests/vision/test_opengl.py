"""Sharing with OpenGL, with no window, on Mesa."""

from pathlib import Path

import pytest

from harness import OPENCL_RUNTIMES, SATEEN, compile_program, succeed
from opencl_runtimes import opencl

pytestmark = pytest.mark.xdist_group("opengl")
HERE = Path(__file__).parent


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return compile_program(HERE / "opengl.cu", tmp_path_factory.mktemp("opengl") / "opengl", "-lEGL", "-lGL")


def test_cuda(program, executor):
    assert "this thread has no current OpenGL context" in succeed(program, env=executor).stderr


@pytest.mark.full
@pytest.mark.parametrize("runtime", OPENCL_RUNTIMES)
def test_cuda_on_an_opencl_device(program, runtime):
    succeed(program, env=opencl(runtime))


def test_opencl(tmp_path):
    succeed(
        "g++", "-std=c++17", HERE / "opengl_with_opencl.cpp", "-lOpenCL", "-lEGL", "-lGL", "-o", tmp_path / "shares"
    )
    succeed(SATEEN, "env", tmp_path / "shares")
