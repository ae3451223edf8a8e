"""What a program meets outside its kernels, on the CPU device."""

import itertools
import os
import signal
import threading
import time
import warnings
from pathlib import Path

import numba
import numpy as np
import pytest
from numba import cuda
from numba.cuda.cudadrv.driver import CudaAPIError, LinkerError
from numba.cuda.cudadrv.error import CudaDriverError

import sateen
import sateen.array as xp


@cuda.jit
def double(x):
    x[cuda.grid(2)] *= 2


@cuda.jit
def spin(flag):
    while cuda.atomic.add(flag, 0, 0) == 0:
        cuda.nanosleep(100_000)


@cuda.jit
def add_when_told(flag, x):
    while cuda.atomic.add(flag, 0, 0) == 0:
        cuda.nanosleep(100_000)
    x[0] += 1


def add_late(x, stream=0):
    """A missing wait then shows."""
    flag = cuda.mapped_array(1, np.int32)
    flag[0] = 1
    add_when_told[1, 1](flag, np.zeros(1))  # So that it is compiled.
    flag[0] = 0
    threading.Timer(0.1, flag.fill, (1,)).start()
    add_when_told[1, 1, stream](flag, x)


class Foreign:
    """Another library's array. Like Sateen's own, it has DLPack too."""

    def __init__(self, interface):
        self.__cuda_array_interface__ = interface

    def __dlpack__(self, **options):
        raise AssertionError("the interface says all")


def check_out_of_memory():
    with pytest.raises(MemoryError) as caught:
        cuda.device_array(1 << 50, np.uint8)
    assert isinstance(caught.value, CudaAPIError)


def check_other_libraries_arrays():
    stream = cuda.stream()
    array = cuda.to_device(np.asfortranarray(np.arange(6.0).reshape(2, 3)), stream)
    double[1, (2, 3)](Foreign(array.__cuda_array_interface__))
    assert array.copy_to_host().tolist() == [[0, 2, 4], [6, 8, 10]]
    assert [kinds[0].layout for kinds in double.signatures] == ["F"]

    elsewhere = Foreign(array.__cuda_array_interface__ | {"data": (0x7000_0000_0000, False)})
    for use in (double[1, 1], cuda.as_cuda_array):
        with pytest.raises(ValueError, match="this Foreign is on a GPU, and the current device is the CPU"):
            use(elsewhere)


def check_sateens_arrays():
    array = xp.reshape(xp.arange(6, dtype=xp.float32), (2, 3))
    double[1, (2, 3)](array)
    with sateen.Stream() as stream:
        double[1, (3, 2), cuda.external_stream(stream.handle)]((array := array + 1).T)
        double[1, (2, 2)](array[:, ::-2])
        assert np.asarray(array).tolist() == [[4, 6, 20], [28, 18, 44]]
    assert cuda.as_cuda_array(array).copy_to_host()[1, 1] == 18


def check_arrays_that_the_host_shares():
    host = np.zeros(1)
    add_late(xp.asarray(host))
    assert host[0] == 1
    theirs = cuda.as_cuda_array(xp.asarray(host))
    assert theirs.copy_to_host()[0] == 1
    for source in (np.full(1, 2.0), cuda.to_device(np.full(1, 3.0))):
        theirs.copy_to_device(source)
        assert host[0] == source[0]

    array = xp.zeros(1)
    view = np.asarray(array)
    add_late(array, cuda.stream())
    assert view[0] == 1


def check_order_of_arrays_on_any_stream():
    apart, other = sateen.Stream(non_blocking=True), sateen.Stream(non_blocking=True)
    streams = 0, cuda.stream(), cuda.external_stream(apart.handle), cuda.per_thread_default_stream()
    for stream, reader in itertools.product(streams, (sateen.Stream.current(), other)):
        with reader:
            array = xp.ones(1)
            add_late(array, stream)
            assert (array * 2).item() == 4

    array = xp.ones((1, 1))
    add_late(array[0], cuda.external_stream(apart.handle))
    double[1, 1, cuda.external_stream(other.handle)](array)
    assert array.item() == 4


def check_arrays_as_globals():
    table, out = xp.reshape(xp.arange(6.0), (2, 3)).T, xp.zeros(1)

    @cuda.jit
    def kernel():
        out[0] = table[2, 1]

    kernel[1, 1]()
    assert out.item() == 5


def check_arrays_of_another_device():
    array = xp.ones((1, 1), device=1)
    for use in (double[1, 1], cuda.as_cuda_array):
        with pytest.raises(ValueError, match="on device 1, and Numba's current device is 0"):
            use(array)
    with array.device:
        double[1, 1](array)
    assert array.item() == 2


def check_given_signatures():
    @cuda.jit("void(int64[:], boolean, int32, boolean, int64)")
    def kernel(out, first, second, third, fourth):
        out[0], out[1], out[2], out[3] = first, second, third, fourth

    out = np.zeros(4, np.int64)
    for truth in (True, 1, np.int32(1), np.True_):
        kernel[1, 1](out, truth, 5, 0, 6)
        assert out.tolist() == [1, 5, 0, 6]
    for arguments in ((out.reshape(2, 2), True, 5, True, 6), (out, True, 5, True)):
        with pytest.raises(TypeError, match="do not fit the kernel's signature"):
            kernel[1, 1](*arguments)


def check_cpu_functions_take_managed_arrays():
    array = cuda.managed_array((1, 4))
    array[:] = 3
    double[1, (1, 4)](array)
    cuda.synchronize()
    assert numba.njit(lambda x: x[0, 3])(array) == 6


def check_bad_launches():
    array = np.ones((4, 4))
    with pytest.raises(CudaAPIError, match="INVALID_VALUE"):
        double[1, 2048](array)
    with pytest.raises(ValueError, match=r"cannot launch \(-1, 1, 1\) blocks"):
        double[-1, 1](array)
    with pytest.raises(ValueError, match="non-contiguous"):
        double[1, 1](array[::2, ::2])
    assert (array == 1).all()


def check_undefined_function():
    absent = cuda.declare_device("absent", "int32()")

    def kernel(x):
        x[0] = absent()

    with pytest.raises(LinkerError, match="'absent' is not defined"):
        cuda.jit("void(int32[:])")(kernel)


def check_interrupts():
    flag, stream, event = cuda.mapped_array(1, np.int32), cuda.stream(), cuda.event()
    array = cuda.to_device(np.ones(1))
    flag[0] = 0
    spin[1, 1, stream](flag)
    event.record(stream)
    waits = cuda.synchronize, stream.synchronize, event.synchronize, array.copy_to_host
    for wait in (*waits, lambda: array.copy_to_host(stream=stream)):
        with pytest.raises(KeyboardInterrupt):
            threading.Timer(0.05, os.kill, (os.getpid(), signal.SIGINT)).start()
            wait()
            time.sleep(60)
        assert not event.query()
    flag[0] = 1
    cuda.synchronize()
    assert event.query()


def check_callbacks():
    stream, seen = cuda.stream(), []
    stream.add_callback(lambda _stream, status, word: seen.append((status, word)), "done")
    stream.synchronize()
    assert seen == [(0, "done")]


def check_fork():
    array = cuda.to_device(np.ones((1, 1)))
    launch = double[1, 1]
    launch(array)
    if (child := os.fork()) == 0:
        refused = 0
        for use in (array.copy_to_host, lambda: launch(array)):
            try:
                use()
            except CudaDriverError as error:
                refused += "before forking" in str(error)
        os._exit(refused)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 2


def check_libraries():
    loaded = Path("/proc/self/maps").read_text()
    assert [name for name in ("libcuda", "libnvvm", "libnvrtc", "libnvJitLink", "libLLVM.so") if name in loaded] == []


def check_closing_spares_sateens_arrays():
    array = xp.arange(3.0)
    cuda.close()
    theirs = cuda.to_device(np.full((1, 3), 7.0))
    double[1, (1, 3)](theirs)
    assert (array + xp.asarray(theirs)).tolist() == [[14, 15, 16]]


warnings.simplefilter("ignore")
signal.signal(signal.SIGINT, signal.default_int_handler)
for name in [name for name in globals() if name.startswith("check_")]:
    globals()[name]()
