import pickle

import numpy as np
import pytest

import harness
import sateen
import sateen.array as xp
from arrays.oracle import run_script

pytestmark = pytest.mark.skipif(not harness.SATEEN_CC.exists(), reason="no compiler")

SOURCE = """
struct Pair { int first; float second; };
namespace maths {
template <class T>
__global__ void combine(T* __restrict__ y, const T* x, T factor, unsigned char count, Pair pair, void* unused) {
  extern __shared__ T held[];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  held[threadIdx.x] = i < count ? x[i] * factor : 0;
  __syncthreads();
  if (i < count) y[i] += held[threadIdx.x] + pair.first * pair.second + OFFSET;
}
}
"""
PAIR = np.array((3, 0.5), "i4,f4")


@pytest.fixture(scope="module")
def combine():
    return sateen.Kernel(SOURCE, "maths::combine<float>", ["-DOFFSET=100"])


def test_arguments_take_their_parameters_types(combine):
    x, y = xp.arange(5, dtype="float32"), xp.zeros(5, dtype="float32")
    combine[2, 4, 16](y, x, 2, 5, PAIR, None)
    pickle.loads(pickle.dumps(combine))((1, 1), (8,), (y, x, np.float64(0.5), 2, PAIR.tobytes(), x), shared_bytes=32)
    combine[0, 4](y, x, 2, 5, PAIR, None)
    assert y.tolist() == [203, 205.5, 105.5, 107.5, 109.5]


@pytest.mark.parametrize(
    ("place", "argument", "error", "words"),
    [
        (0, lambda: xp.zeros(4), TypeError, "argument 1 of .* an array of float32, not an array of float64"),
        (0, lambda: 0, TypeError, "argument 1 .* not a number"),
        (0, lambda: xp.broadcast_to(xp.zeros(1, dtype="float32"), 4), ValueError, "gaps"),
        (1, lambda: xp.zeros(8, dtype="float32")[::2], ValueError, "argument 2 .* copy"),
        (2, lambda: "two", TypeError, "not str"),
        (3, lambda: 1.5, TypeError, "argument 4 .* uint8, not a number of type float64"),
        (3, lambda: 256, OverflowError, "256 is out of bounds for uint8"),
        (4, lambda: b"abc", TypeError, "a value of 8 bytes, not 3 bytes"),
    ],
)
def test_a_wrong_argument_is_named(combine, place, argument, error, words):
    arguments = [xp.zeros(4, dtype="float32"), xp.zeros(4, dtype="float32"), 1.0, 4, PAIR, None]
    arguments[place] = argument()
    with pytest.raises(error, match=words):
        combine[1, 4, 16](*arguments)


def test_a_wrong_launch_is_named(combine):
    with pytest.raises(TypeError, match="takes 6 arguments, not 1"):
        combine[1, 1](None)
    with pytest.raises(ValueError, match=r"blocks of \(2048,\)"):
        combine[1, 2048](None, None, 0, 0, PAIR, None)


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("\n__global__ void k() { oops(); }", r"kernel.cu.2.*oops"),
        ("__global__ void other() {}", "undeclared identifier 'k'"),
    ],
)
def test_a_compile_error_is_an_exception(source, words):
    with pytest.raises(sateen.CompileError, match=words):
        sateen.Kernel(source, "k")


def test_a_fault_is_an_exception():
    script = """
sateen.Kernel("__global__ void k(int* p) { *p = 1; }", "k")[1, 1](None)
try: sateen.synchronize()
except sateen.DeviceError as error: print(error)
"""
    assert "cudaErrorIllegalAddress" in run_script(script).stdout
