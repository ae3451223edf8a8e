import os
import signal

import pytest

import harness


def pytest_addoption(parser):
    parser.addoption("--full", action="store_true", help="also run the tests marked full")


def pytest_runtest_setup(item):
    if item.get_closest_marker("full") and not item.config.getoption("--full"):
        pytest.skip("runs under make test-full")


@pytest.fixture(scope="session", autouse=True)
def own_settings(tmp_path_factory):
    """Tests start with an empty kernel cache, and the developer's choice of device does not reach them."""
    for name in ("DEVICE", "CPU_MODE", "CPU_DEVICES", "CPU_RESERVE", "CPU_PIN", "REPORT"):
        os.environ.pop(f"SATEEN_{name}", None)
    os.environ.pop("OCL_ICD_VENDORS", None)
    # A shell's background job ignores Ctrl-C, and so would the programs that tests interrupt.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    os.environ["SATEEN_CACHE_DIR"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session")
def rocr(tmp_path_factory):
    """A folder with the stand-in for AMD's runtime, and with the device file that leads Sateen to it."""
    folder = tmp_path_factory.mktemp("rocr")
    source = harness.ROOT / "tests/amd/stand_in/stand_in.cpp"
    harness.succeed("g++", "-std=c++20", "-shared", "-fPIC", source, "-o", folder / "libhsa-runtime64.so.1")
    (folder / "dev").mkdir()
    (folder / "dev/kfd").touch()
    return folder


@pytest.fixture(scope="session")
def amd(rocr):
    """The variables that send a program to the stand-in, which checks all that it is given but runs no kernel."""
    return {"SATEEN_DEVICE": "amd", "SATEEN_SYSROOT": rocr, "LD_LIBRARY_PATH": rocr, "STAND_IN_AMD_GPUS": "gfx942"}


@pytest.fixture(params=harness.EXECUTORS)
def executor(request):
    """Runs a test once for each executor, and gives the variables that select it."""
    if request.param == "nvidia" and not harness.has_nvidia_gpu():
        pytest.skip("no NVIDIA GPU")
    return harness.EXECUTORS[request.param]
