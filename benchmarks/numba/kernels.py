"""The kernels of kernels.cu, as a user of Numba would write them. An array has the shape that its kernel thinks in."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

from numba import cuda, float32, int32

Array = Any


class Case(NamedTuple):
    kernel: Any
    grid: tuple[int, int]
    block: tuple[int, int]
    n: int
    row: int  # The length of a row of `a`, or 0 if the arrays are flat.
    flat: str  # The arrays that are flat all the same.


CASES: dict[str, Case] = {}


def bench(gx: int, gy: int, bx: int, by: int, n: int, row: int = 0, flat: str = "") -> Callable[[Any], None]:
    def add(function: Any) -> None:
        CASES[function.__name__] = Case(cuda.jit(function), (gx, gy), (bx, by), n, row, flat)

    return add


@bench(65536, 1, 256, 1, 1 << 24)
def triad(a: Array, b: Array, index: Array, out: Array, n: int) -> None:
    i = cuda.grid(1)
    if i < n:
        out[i] = a[i] + float32(3) * b[i]


@bench(64, 1, 128, 1, 8192, row=4, flat="out")
def nbody(a: Array, b: Array, index: Array, out: Array, n: int) -> None:
    tile = cuda.shared.array((128, 4), float32)
    i, t = cuda.grid(1), cuda.threadIdx.x
    x, y, z = a[i, 0], a[i, 1], a[i, 2]
    ax = ay = az = float32(0)
    for base in range(0, n, 128):
        for part in range(4):
            tile[t, part] = a[base + t, part]
        cuda.syncthreads()
        for j in range(128):
            dx, dy, dz = tile[j, 0] - x, tile[j, 1] - y, tile[j, 2] - z
            r = cuda.libdevice.rsqrtf(dx * dx + dy * dy + dz * dz + float32(0.01))
            s = tile[j, 3] * r * r * r
            ax, ay, az = ax + dx * s, ay + dy * s, az + dz * s
        cuda.syncthreads()
    out[3 * i], out[3 * i + 1], out[3 * i + 2] = ax, ay, az


@bench(128, 128, 16, 16, 2048, row=2048, flat="b")
def convolve(a: Array, b: Array, index: Array, out: Array, n: int) -> None:
    tile = cuda.shared.array((22, 22), float32)
    tx, ty = cuda.threadIdx.x, cuda.threadIdx.y
    x0, y0 = cuda.blockIdx.x * 16, cuda.blockIdx.y * 16
    for y in range(ty, 22, 16):
        for x in range(tx, 22, 16):
            gx, gy = x0 + x - 3, y0 + y - 3
            tile[y, x] = a[gy, gx] if 0 <= gx < n and 0 <= gy < n else float32(0)
    cuda.syncthreads()
    total = float32(0)
    for y in range(7):
        for x in range(7):
            total += tile[ty + y, tx + x] * b[y * 7 + x]
    out[y0 + ty, x0 + tx] = total


@bench(24, 24, 32, 32, 768, row=768)
def matmul(a: Array, b: Array, index: Array, out: Array, n: int) -> None:
    left, right = cuda.shared.array((32, 32), float32), cuda.shared.array((32, 32), float32)
    tx, ty = cuda.threadIdx.x, cuda.threadIdx.y
    column, row = cuda.grid(2)
    total = float32(0)
    for t in range(0, n, 32):
        left[ty, tx] = a[row, t + tx]
        right[ty, tx] = b[t + ty, column]
        cuda.syncthreads()
        for k in range(32):
            total += left[ty, k] * right[k, tx]
        cuda.syncthreads()
    out[row, column] = total


@bench(32768, 1, 256, 1, 1 << 23)
def tree_sum(a: Array, b: Array, index: Array, out: Array, n: int) -> None:
    partial = cuda.shared.array(256, float32)
    t, i = cuda.threadIdx.x, cuda.grid(1)
    partial[t] = a[i] if i < n else float32(0)
    cuda.syncthreads()
    s = cuda.blockDim.x // 2
    while s > 0:
        if t < s:
            partial[t] += partial[t + s]
        cuda.syncthreads()
        s //= 2
    if t == 0:
        out[cuda.blockIdx.x] = partial[0]


@bench(2048, 1, 128, 1, 1024, row=1024)
def softmax(a: Array, b: Array, index: Array, out: Array, n: int) -> None:
    row, lane = cuda.grid(1) // 32, cuda.threadIdx.x % 32
    top, total = float32(-1e30), float32(0)
    for c in range(lane, n, 32):
        top = max(top, a[row, c])
    for step in range(5):
        top = max(top, cuda.shfl_xor_sync(0xFFFFFFFF, top, 16 >> step))
    for c in range(lane, n, 32):
        total += math.exp(a[row, c] - top)
    for step in range(5):
        total += cuda.shfl_xor_sync(0xFFFFFFFF, total, 16 >> step)
    for c in range(lane, n, 32):
        out[row, c] = math.exp(a[row, c] - top) / total


@bench(64, 64, 16, 16, 1024, row=1024)
def mandelbrot(a: Array, b: Array, index: Array, out: Array, n: int) -> None:
    px, py = cuda.grid(2)
    cx = float32(3) * float32(px) / float32(n) - float32(2)
    cy = float32(3) * float32(py) / float32(n) - float32(1.5)
    x = y = float32(0)
    steps = 0
    while steps < 512 and x * x + y * y < float32(4):
        x, y = x * x - y * y + cx, float32(2) * x * y + cy
        steps += 1
    out[py, px] = steps


@bench(16384, 1, 256, 1, 1 << 22)
def black_scholes(a: Array, b: Array, index: Array, out: Array, n: int) -> None:
    i = cuda.grid(1)
    if i >= n:
        return
    spot, strike = float32(5) + float32(25) * a[i], float32(1) + float32(40) * b[i]
    years = float32(0.25) + float32(9) * a[n + i]
    spread = float32(0.3) * math.sqrt(years)
    d1 = (math.log(spot / strike) + float32(0.065) * years) / spread
    half, one, root = float32(0.5), float32(1), float32(0.70710678)
    paid = half * strike * math.exp(float32(-0.02) * years) * (one + math.erf((d1 - spread) * root))
    out[i] = half * spot * (one + math.erf(d1 * root)) - paid


@bench(128, 128, 32, 8, 4096, row=4096)
def transpose(a: Array, b: Array, index: Array, out: Array, n: int) -> None:
    tile = cuda.shared.array((32, 33), float32)
    tx, ty = cuda.threadIdx.x, cuda.threadIdx.y
    x0, y0 = cuda.blockIdx.x * 32, cuda.blockIdx.y * 32
    for j in range(0, 32, 8):
        tile[ty + j, tx] = a[y0 + ty + j, x0 + tx]
    cuda.syncthreads()
    for j in range(0, 32, 8):
        out[x0 + ty + j, y0 + tx] = tile[tx, ty + j]


@bench(128, 1, 256, 1, 1 << 23)
def histogram(a: Array, b: Array, index: Array, out: Array, n: int) -> None:
    bins = cuda.shared.array(256, int32)
    bins[cuda.threadIdx.x] = 0
    cuda.syncthreads()
    for i in range(cuda.grid(1), n, cuda.gridsize(1)):
        cuda.atomic.add(bins, index[i] & 255, 1)
    cuda.syncthreads()
    out[cuda.grid(1)] = bins[cuda.threadIdx.x]


@bench(2048, 1, 128, 1, 1 << 18)
def sparse_rows(a: Array, b: Array, index: Array, out: Array, n: int) -> None:
    row = cuda.grid(1)
    if row >= n:
        return
    total = float32(0)
    for k in range(row * 32, row * 32 + 1 + index[row] % 32):
        total += a[k] * b[index[k] % n]
    out[row] = total


@bench(16384, 1, 256, 1, 1 << 22)
def block_scan(a: Array, b: Array, index: Array, out: Array, n: int) -> None:
    run = cuda.shared.array(256, float32)
    t, i = cuda.threadIdx.x, cuda.grid(1)
    run[t] = a[i]
    cuda.syncthreads()
    step = 1
    while step < 256:
        left = run[t - step] if t >= step else float32(0)
        cuda.syncthreads()
        run[t] += left
        cuda.syncthreads()
        step *= 2
    out[i] = run[t]


@bench(1024, 1, 256, 1, 1 << 24)
def grid_stride(a: Array, b: Array, index: Array, out: Array, n: int) -> None:
    for i in range(cuda.grid(1), n, cuda.gridsize(1)):
        out[i] = a[i] + float32(3) * b[i]


@bench(128, 128, 16, 16, 2048, row=2048)
def heat(a: Array, b: Array, index: Array, out: Array, n: int) -> None:
    x, y = cuda.grid(2)
    if 0 < x < n - 1 and 0 < y < n - 1:
        out[y, x] = float32(0.25) * (a[y - 1, x] + a[y + 1, x] + a[y, x - 1] + a[y, x + 1])


@bench(32, 32, 16, 16, 512, row=512)
def plain_product(a: Array, b: Array, index: Array, out: Array, n: int) -> None:
    column, row = cuda.grid(2)
    if row < n and column < n:
        total = float32(0)
        for k in range(n):
            total += a[row, k] * b[k, column]
        out[row, column] = total


@bench(15625, 1, 256, 1, 2000, row=2000, flat="b out")
def flat_rows(a: Array, b: Array, index: Array, out: Array, n: int) -> None:
    i = cuda.grid(1)
    if i < n * n:
        out[i] = a[i // n, i % n] * b[i % n]
