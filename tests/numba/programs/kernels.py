"""A program for numba-cuda, which knows nothing of Sateen. Arguments pick checks by name."""

import itertools
import math
import sys
import warnings

import numpy as np
from numba import cuda, float32, int32, uint8, vectorize
from numba.cuda import libdevice
from numba.cuda.random import create_xoroshiro128p_states, xoroshiro128p_uniform_float32
from numpy.testing import assert_allclose, assert_array_equal

FULL = 0xFFFFFFFF
random = np.random.default_rng(5)


def check_shared_and_local_arrays():
    @cuda.jit(device=True)
    def weigh(values):
        return values[0] + 2 * values[-1]

    @cuda.jit
    def kernel(source, target):
        fixed, dynamic = cuda.shared.array((2, 64), int32), cuda.shared.array(0, int32)
        own = cuda.local.array(1000, int32)  # Its clearing once took minutes to compile.
        t, i = cuda.threadIdx.x, cuda.grid(1)
        fixed[1, t] = dynamic[t] = source[i]
        cuda.syncthreads()
        for k in range(1000):
            own[k] = fixed[1, (t + k) % 64]
        target[i] = weigh(own) + dynamic[-1 - t] + dynamic.size + cuda.syncthreads_count(int32(t < 5))

    source, target = random.integers(0, 99, (3, 64), np.int32), np.zeros(192, np.int32)
    kernel[3, 64, 0, 256](source.ravel(), target)
    assert_array_equal(target, (source + 2 * np.roll(source, -999, 1) + source[:, ::-1] + 64 + 5).ravel())


def check_atomics():
    @cuda.jit
    def kernel(values, counts, reals):
        value = values[cuda.grid(1)]
        cuda.atomic.add(counts, value % 8, 1)
        cuda.atomic.max(counts, 8, value)
        cuda.atomic.cas(counts, 9, 0, 7)
        cuda.atomic.add(reals, 0, value)
        cuda.atomic.sub(reals, 1, value)
        cuda.atomic.min(reals, 2, -value)

    values, counts, reals = random.integers(0, 999, 512), np.zeros(10, np.int64), np.zeros(3)
    kernel[4, 128](values, counts, reals)
    assert_array_equal(counts, [*np.bincount(values % 8), values.max(), 7])
    assert_array_equal(reals, [values.sum(), -values.sum(), -values.max()])


def check_warps():
    @cuda.jit
    def kernel(out):
        lane = cuda.laneid
        out[0, lane] = cuda.shfl_sync(FULL, lane * 2**40, 3)
        out[1, lane] = cuda.shfl_up_sync(FULL, lane, 2)
        out[2, lane] = cuda.shfl_down_sync(FULL, float32(lane), 2)
        out[3, lane] = cuda.shfl_xor_sync(FULL, lane, 5)
        out[4, lane] = cuda.ballot_sync(FULL, lane < 3)
        out[5, lane] = cuda.all_sync(FULL, lane < 3) + 2 * cuda.any_sync(FULL, lane < 3) + 4 * cuda.eq_sync(FULL, False)
        out[6, lane] = cuda.popc(cuda.match_any_sync(FULL, lane // 5))
        out[7, lane] = cuda.match_all_sync(FULL, lane)[1] + 2 * cuda.match_all_sync(FULL, 1.5)[1]
        out[8, lane] = cuda.popc(cuda.lanemask_lt())

    out, lanes = np.zeros((9, 32), np.int64), np.arange(32)
    kernel[1, 32](out)
    up, down = np.where(lanes < 2, lanes, lanes - 2), np.where(lanes > 29, lanes, lanes + 2)
    expected = 3 * 2**40, up, down, lanes ^ 5, 7, 6, np.where(lanes < 30, 5, 2), 2, lanes
    assert_array_equal(out, np.broadcast_arrays(*expected))


def check_maths():
    @cuda.jit
    def kernel(x, out, whole):
        i = cuda.grid(1)
        out[0, i], out[1, i], out[2, i] = math.sin(x[i]), math.erf(x[i]), math.pow(x[i], int32(-3))
        out[3, i], out[4, i] = abs(complex(x[i], 1) ** 2), math.frexp(x[i])[0]
        out[5, i] = libdevice.sincos(x[i])[1]
        whole[i] = int32(x[i] * 1e30)

    x, out, whole = np.linspace(-3, 3, 32), np.zeros((6, 32)), np.zeros(32, np.int32)
    kernel[1, 32](x, out, whole)
    assert_allclose(
        out, [np.sin(x), [math.erf(each) for each in x], x**-3, x * x + 1, np.frexp(x)[0], np.cos(x)], 1e-13
    )
    assert_array_equal(whole, np.where(x < 0, -(2**31), 2**31 - 1))


def check_ranges():
    @cuda.jit
    def kernel(bounds, out):
        i = cuda.grid(1)
        for value in range(bounds[i, 0], bounds[i, 1], bounds[i, 2]):
            out[i, 0] += 1
            out[i, 1] = value
        out[i, 2] = len(range(bounds[i, 0], bounds[i, 1], bounds[i, 2]))

    for kind in (np.int32, np.int64):
        low, high = int(np.iinfo(kind).min), int(np.iinfo(kind).max)
        cases = list(itertools.product((-7, 0, 1, 6), (-7, 0, 1, 6), (-3, -1, 1, 2, 7)))
        cases += [
            (high - 5, high, 1),
            (high - 5, high, 4),
            (0, high, high // 2 + 1),
            (low + 5, low, -4),
            (low, low + 1, 9),
        ]
        out = np.zeros((len(cases), 3), np.int64)
        kernel[1, len(cases)](np.array(cases, kind), out)
        ranges = [range(*case) for case in cases]
        assert_array_equal(out, [(len(each), each[-1] if each else 0, len(each)) for each in ranges])


def check_division():
    @cuda.jit
    def kernel(pairs, out):
        i = cuda.grid(1)
        out[i, 0], out[i, 1] = pairs[i, 0] // pairs[i, 1], pairs[i, 0] % pairs[i, 1]

    for kind in (np.int64, np.uint64):
        low, high = int(np.iinfo(kind).min), int(np.iinfo(kind).max)
        pairs = list(itertools.product([each for each in (low, -7, -6, -1, 0, 1, 3, 7, high) if each >= low], repeat=2))
        out = np.ones((len(pairs), 2), kind)
        kernel[1, len(pairs)](np.array(pairs, kind), out)
        assert out.tolist() == [[0, 0] if b == 0 or a // b > high else [a // b, a % b] for a, b in pairs]


def check_constants_act_as_variables_do():
    @cuda.jit
    def kernel(out, value, count, real):
        wide, large = 64, 300.0
        out[0], out[1], out[2] = value << count, value >> count, uint8(real)
        out[3], out[4], out[5] = value << wide, value >> wide, uint8(large)

    out = np.full(6, 7)
    kernel[1, 1](out, -5, 64, 300.0)
    assert_array_equal(out, [0, -1, 44] * 2)


def check_streams_and_arguments():
    @cuda.jit
    def kernel(array, small, real, flag, pair, number):
        x, y = cuda.grid(2)
        array[x, y] += small + real + flag + pair[1] + number.imag

    extras = np.int8(-3), np.float32(0.5), True, (1, np.uint16(40000)), 2j
    stream, done = cuda.stream(), cuda.event()
    host = cuda.pinned_array((4, 8))
    host[:] = 1
    device = cuda.to_device(host, stream)
    kernel[1, (4, 8), stream](device, *extras)
    device.copy_to_host(host, stream)
    done.record(stream)
    done.synchronize()
    assert_array_equal(host, 40001.5)

    kernel[1, (4, 8)](cuda.In(host), *extras)
    assert_array_equal(host, 40001.5)
    columns = np.asfortranarray(np.arange(32.0).reshape(4, 8))
    kernel[1, (4, 8)](columns, *extras)
    assert_array_equal(columns, np.arange(32).reshape(4, 8) + 40000.5)


def check_reduce():
    values = random.integers(0, 99, 10_000)
    assert cuda.reduce(lambda a, b: a + b)(values, init=5) == values.sum() + 5


def check_vectorize():
    @vectorize(["float32(float32, float32)"], target="cuda")
    def distance(a, b):
        return math.hypot(a, b)

    a, b = random.random((7, 1), np.float32), random.random((1, 50), np.float32)
    assert_allclose(distance(a, b), np.hypot(a, b), 1e-6)


def check_random():
    @cuda.jit
    def kernel(states, out):
        out[cuda.grid(1)] = xoroshiro128p_uniform_float32(states, cuda.grid(1))

    states, out = create_xoroshiro128p_states(64, seed=1), np.zeros(64, np.float32)
    before = states.copy_to_host()
    kernel[1, 64](states, out)
    assert_array_equal(out, (((before["s0"] + before["s1"]) >> np.uint64(11)) * 2.0**-53).astype(np.float32))


def check_exceptions():
    @cuda.jit(debug=True, opt=False)
    def kernel(values):
        values[0] = 6 // values[1]

    try:
        kernel[1, 1](np.zeros(2, np.int32))
    except ZeroDivisionError as error:
        assert "tid=[0, 0, 0]" in str(error)
    else:
        raise AssertionError("no exception")


def check_grid_barrier():
    @cuda.jit
    def kernel(out):
        i = cuda.grid(1)
        out[0, i] = i
        cuda.cg.this_grid().sync()
        out[1, i] = out[0, -1 - i]

    out = np.zeros((2, 64), np.int32)
    kernel[2, 32](out)
    assert_array_equal(out[1], np.arange(64)[::-1])


def check_float16_and_cuda_source():
    source = cuda.CUSource('extern "C" __device__ int triple(float* out, float x) { *out = 3 * x; return 0; }')
    triple = cuda.declare_device("triple", "float32(float32)", link=source)

    @cuda.jit
    def kernel(x):
        x[0] = x[1] * x[2]
        x[1] = triple(float32(x[2]))

    x = np.array([0, 1.5, 2.5], np.float16)
    kernel[1, 1](x)
    assert_array_equal(x, [3.75, 7.5, 2.5])


if __name__ == "__main__":
    warnings.filterwarnings("ignore", ".*(Grid size|Host array)")
    for name in sys.argv[1:] or [name[6:] for name in list(globals()) if name.startswith("check_")]:
        globals()["check_" + name]()
        print(name, "passed", flush=True)
