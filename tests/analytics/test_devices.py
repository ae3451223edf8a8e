"""Learning, boosting and graphs in the kernels that GPUs run, and on several devices at once."""

import pytest

from harness import EXECUTORS, PORTABLE, PYTHON, ROOT, has_nvidia_gpu, pass_with, succeed
from opencl_runtimes import opencl

SCRIPT = ROOT / "tests/analytics/fingerprints.py"
KERNELS = [
    pytest.param(PORTABLE, marks=pytest.mark.full, id="portable"),
    pytest.param(
        EXECUTORS["nvidia"], marks=pytest.mark.skipif(not has_nvidia_gpu(), reason="no NVIDIA GPU"), id="nvidia"
    ),
]


@pytest.fixture(scope="module")
def on_the_host():
    return succeed(PYTHON, SCRIPT, env=EXECUTORS["simd"]).stdout


@pytest.mark.parametrize("variables", KERNELS)
def test_a_seed_gives_the_same_bits_on_every_device(on_the_host, variables):
    assert succeed(PYTHON, SCRIPT, env=variables, timeout=1800).stdout == on_the_host


@pytest.mark.full
def test_and_on_an_opencl_device(on_the_host):
    assert succeed(PYTHON, SCRIPT, env=opencl("intel"), timeout=1800).stdout == on_the_host


@pytest.mark.full
def test_ctrl_c_ends_the_trees_that_threads_steer():
    script = """
import os, signal, threading
import numpy as np
from sateen import _boost, ml

grow, begun, ends = _boost.grow_forest, threading.Event(), []

def watched(*given):
    if not begun.is_set():
        begun.set()
        os.kill(os.getpid(), signal.SIGINT)
    try:
        return grow(*given)
    except ValueError as error:
        ends.append(str(error))
        raise

_boost.grow_forest = watched
x = np.random.default_rng(0).random((20_000, 4))
try:
    ml.RandomForestRegressor(50).fit(x, x[:, 0])
except KeyboardInterrupt:
    print(*set(ends))
"""
    assert "told to stop" in succeed(PYTHON, "-c", script, env=opencl("intel"), timeout=1800).stdout


@pytest.mark.parametrize(("count", "learner"), [(3, "data"), (2, "feature")])
def test_a_team_gives_one_devices_bits(on_the_host, count, learner):
    assert (
        succeed(PYTHON, SCRIPT, count, learner, env=EXECUTORS["simd"] | {"SATEEN_CPU_DEVICES": 3}).stdout == on_the_host
    )


@pytest.mark.parametrize("variables", KERNELS)
@pytest.mark.parametrize(
    "tests", ["graphs/test_algorithms.py", "boosting/test_training.py", "learning/test_against_sklearn.py"]
)
def test_the_other_tests_pass_there_too(variables, tests):
    pass_with(variables, tests, "-m", "not full", timeout=3600)
