import itertools
import operator

import numpy as np
import pytest

import sateen.array as xp
from arrays.oracle import ALL, COMPLEXES, INTEGERS, REALS, agree, mostly_full, put, same, sample

EXACT = "add subtract multiply equal not_equal"
ORDERED = "minimum maximum less less_equal greater greater_equal"
FUNCTIONS = [f"{arc}{name}{h}" for arc in ("", "a") for name in ("sin", "cos", "tan") for h in ("", "h")]
FUNCTIONS += ["exp", "expm1", "log", "log1p", "log2", "log10", "sqrt"]
SPECIAL = [0.0, -0.0, 1.0, -1.0, 0.5, -2.5, 3.0, np.inf, -np.inf, np.nan]


def pairs(values, dtype):
    return [np.array(side, dtype) for side in zip(*itertools.product(values, repeat=2), strict=True)]


def each_agrees(names, *hosts, **options):
    for name in names.split():
        same(lambda module, *arrays, name=name: getattr(module, name)(*arrays), *hosts, **options)


@pytest.mark.parametrize("dtype", mostly_full(INTEGERS, "int8", "uint64"))
def test_integers_wrap_and_divide_as_in_numpy(dtype):
    limits = np.iinfo(dtype)
    edges = {0, 1, 2, 7, limits.bits - 1, limits.bits, limits.max, limits.min, *((-1, -7) if limits.min else ())}
    for a, b in (pairs(sorted(edges), dtype), (sample(999, dtype), sample(999, dtype, 1))):
        each_agrees(f"{EXACT} {ORDERED} floor_divide remainder bitwise_and bitwise_or bitwise_xor", a, b)
        each_agrees("bitwise_left_shift bitwise_right_shift pow", a, b & 127)
        each_agrees("abs negative sign bitwise_invert square floor isnan isfinite logical_not", a)


@pytest.mark.parametrize("dtype", mostly_full(REALS, "float32"))
def test_real_arithmetic_keeps_special_values(dtype):
    for a, b in (pairs(SPECIAL, dtype), (sample(999, dtype) * 9, sample(999, dtype, 1))):
        each_agrees(f"{EXACT} {ORDERED} divide copysign remainder logical_and logical_xor", a, b)
        each_agrees("abs negative sign ceil floor round trunc isnan isinf isfinite signbit reciprocal", a)
    each_agrees("floor_divide", a, b, ulps=1 if dtype == "float16" else 0)
    each_agrees("pow atan2 hypot logaddexp", a, b, ulps=4, scale=1)


def test_a_quotient_is_floored_before_it_is_rounded():
    assert (xp.asarray(1.0) // 0.1).item() == 9.0
    assert (xp.asarray(np.inf) // 2).item() == np.inf


@pytest.mark.parametrize("dtype", mostly_full([*REALS, "int16", *COMPLEXES]))
@pytest.mark.parametrize("name", FUNCTIONS)
def test_functions(name, dtype):
    x = sample(500, dtype)
    if dtype in COMPLEXES:
        x = np.concatenate([x, x * 1e-9, x * 1e9 if name[:1] in "al" or name == "sqrt" else x, x.real, x.imag * 1j])
    # NumPy's complex log1p cancels.
    oracle = (lambda z: 2 * np.atanh(z / (2 + z))) if name == "log1p" and dtype in COMPLEXES else getattr(np, name)
    x = x[abs(x) < 0.9] if name == "log1p" and dtype in COMPLEXES else x
    with np.errstate(all="ignore"):
        expected = oracle(x.astype(np.result_type(x, float))).astype(np.result_type(x, np.float16))
    agree(getattr(xp, name)(put(x)), expected, ulps=8, scale=1 if name[:3] == "log" and name != "log1p" else 0)


def test_a_function_takes_any_layout_and_type():
    same(lambda m, x: m.exp(x.mT[::2, ::-1]), sample((7, 9)), ulps=4)
    same(lambda m, x: m.sqrt(x), sample(40, "uint16"), ulps=1)
    same(lambda m, x: m.atanh(x), sample(40, "complex64"), ulps=8)


@pytest.mark.parametrize("dtype", mostly_full(COMPLEXES, "complex64"))
def test_complex_arithmetic(dtype):
    a, b = sample(300, dtype), sample(300, dtype, 1)
    each_agrees(f"{EXACT} divide", a, b, ulps=4)
    each_agrees("abs negative conj round real imag isnan sign", a, ulps=4)
    each_agrees("pow", a, b, ulps=32)
    assert (xp.asarray(1j, dtype=dtype) ** 4).item() == 1


def test_booleans():
    a, b = pairs([False, True], bool)
    each_agrees(f"add multiply equal {ORDERED} bitwise_xor logical_or", a, b)
    each_agrees("bitwise_invert logical_not abs", a)


def test_promotion_is_numpys():
    for first, second in itertools.product(ALL, repeat=2):
        assert (xp.empty(0, dtype=first) + xp.empty(0, dtype=second)).dtype == np.result_type(first, second)
    for dtype, number in itertools.product(ALL, [True, 1, 1.0, 1j, np.float32(1), np.int16(1), np.array(1.0)]):
        for operation in (operator.mul, operator.truediv):
            expected = operation(np.empty(0, dtype), number).dtype
            assert operation(xp.empty(0, dtype=dtype), number).dtype == expected
            assert operation(number, xp.empty(0, dtype=dtype)).dtype == expected


@pytest.mark.parametrize("source", mostly_full(ALL, "int32"))
def test_conversions(source):
    x = np.array([0, 1, 2, 100, 127, -1, -100]).astype(source) if source in ALL[:9] else sample(99, source) * 30
    for target in ALL if source not in COMPLEXES else ["bool", *COMPLEXES]:
        fitting = abs(x) if source in REALS and target.startswith("u") else x
        same(lambda m, x, target=target: m.astype(x, target), fitting)


def test_integers_compare_exactly_where_no_type_holds_both():
    signed = np.array([-1, 2**63 - 1, 2**62, 2**62 + 1, -(2**63)])
    unsigned = np.array([2**64 - 1, 2**63, 2**62 + 1, 2**62 + 1, 2**63], "uint64")
    each_agrees("equal less greater_equal", signed, unsigned)
    same(lambda m, x: [x < 2**63, x == 2**70, m.less(-(2**70), x), x == np.uint64(2**62 + 1)], signed)
    same(lambda m, x: [x == -1, x < 300], np.array([0, 255], "uint8"))


@pytest.mark.parametrize(
    ("first", "second"),
    [((), ()), ((1000,), (1,)), ((5, 200), (200,)), ((5, 200), (5, 1)), ((90, 3), (3,)), ((0, 4), (1, 4))]
    + [((2, 1, 3, 1, 2, 1, 3, 1), (1, 3, 1, 2, 1, 2, 1, 40))],
)
def test_broadcasting(first, second):
    same(lambda m, a, b: [a - b, m.where(a > 0, a, b), m.copysign(a, b)], sample(first), sample(second, seed=1))


def test_large_transposes_go_through_tiles():
    same(
        lambda m, x: [x.mT + 1, x[:, 1:, 3:].mT + x.mT[:, 3:, 1:], m.permute_dims(x, (2, 0, 1)) * 2],
        sample((3, 170, 201)),
    )


def test_in_place_operators_read_before_they_write():
    def change(module, x):
        x[1:] += x[:-1]
        x[:, ::2] *= x[:, ::-2]
        x -= x.mT
        x /= x[0] + 100
        x[::2, ::3] %= 0.25
        x += module.ones(300, dtype="float64")
        return x

    same(change, sample((300, 300)))


def test_clip_keeps_the_type():
    same(lambda m, x: [m.clip(x, -5, 1000), m.clip(x), m.clip(x, max=x[::-1])], sample(50, "int8"))


@pytest.mark.parametrize(
    ("work", "error", "words"),
    [
        (lambda: xp.ones((2, 3)) + xp.ones(4), ValueError, r"\(2, 3\) and \(4,\)"),
        (lambda: xp.ones(2) & xp.ones(2), TypeError, "bitwise_and is not defined for float64"),
        (lambda: xp.ones(2, dtype=complex) < 1, TypeError, "less is not defined for complex128"),
        (lambda: xp.ones(2, dtype="uint8") + 300, OverflowError, "300 is out of bounds for uint8"),
        (lambda: xp.ones(2, dtype=int) ** -1, ValueError, "negative power"),
        (lambda: xp.ones(2) + np.ones(2), TypeError, "NumPy array"),
        (lambda: np.ones(2) * xp.ones(2), TypeError, "NumPy array"),
        (lambda: xp.ones(2) + "a", TypeError, "str"),
        (lambda: xp.sin([1.0]), TypeError, "list"),
        (lambda: xp.add(1, 2), TypeError, "at least one array"),
        (lambda: operator.iadd(xp.ones(2, dtype=int), 0.5), TypeError, "float64, which an array of int64"),
        (lambda: operator.iadd(xp.ones(2), xp.ones((2, 2))), ValueError, "in place"),
        (lambda: operator.iadd(xp.broadcast_to(xp.ones(1), 3), 1), ValueError, "read-only"),
        (lambda: xp.ones(2, dtype=complex).astype(float), TypeError, "imaginary"),
        (lambda: xp.ones(2, dtype="datetime64[s]"), TypeError, "cannot hold datetime64"),
        (lambda: bool(xp.ones(2)), ValueError, r"shape \(2,\)"),
    ],
)
def test_a_mistake_is_named(work, error, words):
    with pytest.raises(error, match=words):
        work()
