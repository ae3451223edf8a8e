import copy
import gc
import pickle
import sys
import weakref

import numpy as np
import pytest

import harness
import sateen
import sateen.array as xp
from arrays.oracle import ALL, agree, put, run_script, sample

on_cpu = pytest.mark.skipif(harness.has_nvidia_gpu(), reason="the default device is a GPU")
on_gpu = pytest.mark.skipif(not harness.has_nvidia_gpu(), reason="no NVIDIA GPU")


@pytest.mark.parametrize("dtype", ALL)
def test_every_type_goes_there_and_back(dtype):
    host = sample((3, 4), dtype)
    for x in (
        xp.asarray(host),
        xp.from_dlpack(host),
        xp.asarray(host.tolist(), dtype=dtype),
        pickle.loads(pickle.dumps(put(host))),
    ):
        agree(x, host)
        np.testing.assert_array_equal(np.from_dlpack(x, device="cpu"), host, strict=True)
        assert x[1, 2].item() == host[1, 2].item()


def test_awkward_host_arrays_are_copied():
    packed = np.zeros(3, [("flag", "u1"), ("value", "f4")])
    packed["value"] = 1, 2, 3
    for host in (packed["value"], np.array([1, 2, 3], ">f4"), np.frombuffer(np.float32([1, 2, 3]).tobytes(), "f4")):
        x = xp.asarray(host)
        x += 1
        assert (x.tolist(), host.tolist()) == ([2, 3, 4], [1, 2, 3])
    with pytest.raises(ValueError, match="takes a copy"):
        xp.asarray(packed["value"], copy=False)
    with pytest.raises(TypeError, match="cannot hold <U1"):
        xp.asarray(["a"])
    with pytest.raises(TypeError, match="mask"):
        xp.asarray(np.ma.masked_less([1, 2], 2))


@on_cpu
@pytest.mark.parametrize("share", [xp.asarray, xp.from_dlpack])
def test_memory_that_numpy_shares_is_always_up_to_date(share):
    host = np.zeros(2_000_000, "float32")
    x = share(host[::-1])
    x += 1
    assert host.min() == 1
    doubled = x * 2
    host[:] = 5
    assert doubled.max().item() == 2
    view = np.asarray(doubled)
    doubled += 1
    assert view.min() == 3
    assert np.shares_memory(view, np.from_dlpack(doubled))


@on_cpu
def test_each_side_keeps_the_others_memory_alive():
    host = np.ones(10, "float32")
    watched, x = weakref.ref(host), xp.asarray(host)
    del host
    gc.collect()
    assert watched() is not None
    del x
    assert watched() is None
    view = np.asarray(xp.full(10, 3.0, dtype="float32"))
    xp.full(10, 4.0, dtype="float32").get()
    assert view.tolist() == [3.0] * 10


@on_cpu
def test_read_only_memory_stays_so():
    host = np.ones(3, "float32")
    host.flags.writeable = False
    with pytest.raises(ValueError, match="read-only"):
        xp.asarray(host, copy=False)[0] = 2
    assert not np.asarray(xp.broadcast_to(xp.ones(1), 3)).flags.writeable


@on_cpu
def test_the_host_is_not_offered_as_a_gpu_nor_backwards():
    assert run_script("print(hasattr(xp.zeros(1), '__cuda_array_interface__'))").stdout == "False\n"
    assert np.from_dlpack(xp.zeros(3, dtype="float32")[::-1]).strides == (4,)


def test_the_cuda_array_interface_is_taken(monkeypatch):
    monkeypatch.setitem(sys.modules, "sateen.numba", None)

    class Foreign:
        def __init__(self, x, **changes):
            self.x, self.__cuda_array_interface__ = x, x.__cuda_array_interface__ | changes

    x, stream = xp.zeros((4, 6), dtype="float32"), sateen.Stream(non_blocking=True)
    xp.asarray(Foreign(x[1:, ::2], stream=stream.handle))[...] = 1
    assert x.sum().item() == 9
    with pytest.raises(BufferError, match="none of the devices"):
        xp.asarray(Foreign(x, data=(np.ones(24, "float32").ctypes.data, False)))


def test_copies_and_text():
    host = sample((50, 40))
    x = put(host)
    copy.deepcopy(x)[...] = 0
    assert str(x) == str(host)
    assert repr(xp.asarray([1, 2])) == "Array([1, 2], dtype=int64, device=0)"
    assert f"{xp.asarray(0.25):.1%}" == "25.0%"


def test_numbas_own_jit_takes_arrays_that_the_host_can_see():
    script = """
import numba
@numba.njit
def work(x):
    x[0, 0] = 10
    row = x[1]
    for _ in range(1):
        x = x * 2
    return np.sum(x), row
x = xp.ones((2, 3)) + 1
total, row = work(x)
print(total, row, x[0, 0], work(np.ones((2, 2)))[0], work(x.mT)[0], numba.njit(lambda: x[0, 0])())
"""
    assert run_script(script, env={"SATEEN_DEVICE": "cpu"}).stdout == "40.0 [2. 2. 2.] 10.0 26.0 40.0 10.0\n"


# The other library's stream is kept busy, so a missing wait shows.
PEERS = {
    "torch": "take, side, stream = torch.from_dlpack, torch.cuda.Stream(), torch.cuda.stream",
    "cupy": "take, side, stream = cupy.from_dlpack, cupy.cuda.Stream(non_blocking=True), lambda side: side",
}
WITH_PEER = """
x = xp.zeros(1 << 26, dtype="float32")
with sateen.Stream(non_blocking=True):
    for _ in range(50):
        x += 1
with stream(side):
    theirs = take(x)
    assert float(theirs.min()) == 50
    for _ in range(50):
        theirs += 1
    back = xp.from_dlpack(theirs[1:])
with sateen.Stream(non_blocking=True):
    assert back.min().item() == 100
    back += 1
assert back.__cuda_array_interface__["data"][0] == x.__cuda_array_interface__["data"][0] + 4
assert float(PEER.asarray(back).min()) == 101
print("shared")
"""


@on_gpu
@pytest.mark.parametrize("peer", PEERS)
@pytest.mark.parametrize("is_first", [True, False])
def test_sharing_with_a_vendors_runtime(peer, is_first):
    pytest.importorskip(peer)
    starts = [f"import {peer}\n{PEERS[peer]}", "import sateen, sateen.array as xp\nxp.ones(1).item()"]
    script = "\n".join(starts if is_first else starts[::-1]) + WITH_PEER.replace("PEER", peer)
    assert harness.succeed(harness.PYTHON, "-c", script).stdout == "shared\n"
