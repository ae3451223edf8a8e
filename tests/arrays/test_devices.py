"""Devices, streams, memory, and the interpreter around them."""

import ast
import threading
import tomllib

import pytest

import harness
import sateen
import sateen.array as xp
from arrays.oracle import run_script
from sateen import _installation, _native

TWO_CPUS = {"SATEEN_DEVICE": "cpu", "SATEEN_CPU_DEVICES": 2}
SPINS = '''
spin = sateen.Kernel("""__global__ void spin(volatile int* flag) { while (!*flag) {} }""", "spin")
flag = xp.zeros(1, dtype="int32")
'''


def test_importing_loads_nothing():
    script = "import sys, sateen; print([name for name in sys.modules if name.startswith(('numpy', 'sateen.'))])"
    assert harness.succeed(harness.PYTHON, "-c", script).stdout == "[]\n"
    assert run_script("", env={"SATEEN_DEVICE": "nonesuch"}).stderr == ""


def test_the_version_and_the_stub_are_current():
    assert sateen.__version__ == tomllib.loads((harness.ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert sateen.__version__ in harness.succeed(harness.SATEEN, "--version").stdout
    stub = ast.parse((harness.ROOT / "python/sateen/_native.pyi").read_text())
    declared = {
        getattr(node, "name", None) or node.target.id: node
        for node in stub.body
        if hasattr(node, "name") or hasattr(node, "target")
    }
    assert {name for name in declared if name[0] != "_"} == {name for name in dir(_native) if name[0] != "_"}
    members = {node.name for node in declared["Array"].body if hasattr(node, "name")}
    assert {name for name in dir(xp.Array) if name[0] != "_"} <= members <= set(dir(xp.Array))


def test_a_missing_companion_is_named():
    with pytest.raises(ModuleNotFoundError, match=r"needs nonesuch.*sateen\[extra\]"):
        _installation.require("nonesuch.part", "extra")


def test_a_missing_device_is_an_error():
    script = "try: xp.ones(1)\nexcept sateen.DeviceError as error: print(error)"
    assert "cudaErrorNoDevice" in run_script(script, env={"SATEEN_DEVICE": "cpu:9"}).stdout
    with pytest.raises(ValueError, match="there is no device 99"):
        sateen.Device(99)
    with pytest.raises(ValueError, match="there is no device 'tpu'"):
        xp.ones(1, device="tpu")


def test_two_devices():
    script = """
with sateen.Device("cpu:1") as second:
    x = xp.arange(4.0)
y = xp.ones(4)
print(x.device == second, (x + 1).device.id, y.device.id, (x.to_device(0) + y).tolist())
try: x + y
except ValueError as error: print(error)
"""
    first, second = run_script(script, env=TWO_CPUS).stdout.splitlines()
    assert first == "True 1 0 [1.0, 2.0, 3.0, 4.0]"
    assert "on device 1" in second and "on device 0" in second


def test_arrays_keep_streams_in_order():
    first, second = sateen.Stream(non_blocking=True), sateen.Stream(non_blocking=True)
    for _ in range(5):
        with first:
            assert sateen.Stream.current() == first
            x = xp.zeros(1 << 21, dtype="float32")
            for _ in range(10):
                x += 1
        with second:
            total = x
            for _ in range(10):
                total = total + x
        with first:
            x[...] = -1
            del x
            xp.full(1 << 21, -1.0, dtype="float32")
        assert (total.min().item(), total.max().item()) == (110, 110)
    assert sateen.Stream.current().handle == 0


def test_an_event_times_its_block():
    with sateen.Stream() as stream, sateen.Event() as event:
        xp.ones(1 << 20, dtype="float32")
    assert event.milliseconds > 0
    assert event.done and stream.done
    with pytest.raises(ValueError, match="recorded"):
        sateen.Event().milliseconds_since(event)


def test_threads_share_a_device():
    totals = {}

    def work(number):
        with sateen.Stream():
            x = xp.full(1000, number, dtype="float32")
            for _ in range(200):
                x = x + shared
            totals[number] = x.max().item()

    shared = xp.ones(1000, dtype="float32")
    threads = [threading.Thread(target=work, args=(number,)) for number in range(4)]
    for each in (threading.Thread.start, threading.Thread.join):
        list(map(each, threads))
    assert totals == {number: number + 200 for number in range(4)}


def test_the_pool_has_a_limit_and_gives_memory_back():
    script = """
import pytest
pool, mib = sateen.MemoryPool(), 1 << 20
pool.limit = 64 * mib
x = xp.empty(40 * mib, dtype="uint8")
with pytest.raises(MemoryError, match="limit is 67108864"):
    x.copy()
assert pool.used_bytes == 40 * mib
del x
for size in range(1, 40):
    xp.empty(size * mib, dtype="uint8")
    sateen.synchronize()
    assert pool.used_bytes == 0 and pool.reserved_bytes <= pool.limit + size * mib
pool.limit = None
assert pool.reserved_bytes > 0
pool.release()
assert pool.reserved_bytes == 0
for shape in (sateen.Device().total_bytes, (2**40, 2**40)):
    with pytest.raises(MemoryError):
        xp.zeros(shape)
print(xp.zeros(2).tolist())
"""
    assert run_script(script).stdout == "[0.0, 0.0]\n"


@pytest.mark.skipif(not harness.SATEEN_CC.exists(), reason="no compiler")
def test_a_wait_lets_other_threads_run_and_ends_at_an_interrupt():
    script = f"""{SPINS}
import os, signal, threading
spin[1, 1](flag)
threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
try: flag.item()
except KeyboardInterrupt: print("interrupted")
"""
    assert run_script(script, timeout=60).stdout == "interrupted\n"


def test_a_fork_is_refused_after_a_device_was_used_and_works_before():
    script = """
import os, sys
def in_child():
    if os.fork() == 0:
        try: print(xp.zeros(1).tolist())
        except sateen.DeviceError as error: print(error)
        sys.exit()
    assert os.wait()[1] == 0
in_child()
x = xp.zeros(1)
in_child()
print(x.tolist())
"""
    before, after, parent = run_script(script, timeout=60).stdout.splitlines()
    assert before == parent == "[0.0]"
    assert "forked" in after and "spawn" in after
