"""Fused expressions give what the operators give one by one, bit for bit, and `query` and `eval` are pandas'."""

import itertools
import random
from pathlib import Path

import numpy as np
import pandas
import pytest

import sateen.array as xp
import sateen.frame
from frames.exactly import assert_agree, assert_identical, no_fallback  # noqa: F401
from harness import PYTHON, succeed
from sateen.frame._arithmetic import expression_of

TYPES = ["bool", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64", "float32", "float64"]
BINARY = [
    "add", "subtract", "multiply", "divide", "floor_divide", "remainder", "pow", "bitwise_and", "bitwise_or",
    "bitwise_xor", "equal", "not_equal", "less", "less_equal", "greater", "greater_equal",
]  # fmt: skip
FUNCTIONS = [
    "negative", "abs", "floor", "ceil", "bitwise_invert", "sqrt", "exp", "expm1", "log", "log10", "log1p", "sin", "cos",
    "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh", "asinh", "acosh", "atanh",
]  # fmt: skip
# More than a block's rows, and no multiple of anything.
ROWS = 1111


def numbers(dtype, seed):
    rng, dtype = np.random.default_rng(seed), np.dtype(dtype)
    if dtype.kind == "b":
        return rng.random(ROWS) < 0.5
    if dtype.kind == "f":
        usual, edges = rng.standard_normal(ROWS) * 10.0 ** rng.integers(-2, 9, ROWS), [0, -0.0, np.nan, np.inf, -np.inf]
    else:
        least, greatest = np.iinfo(dtype).min, np.iinfo(dtype).max
        usual, edges = rng.integers(least, greatest, ROWS, dtype), [least, greatest, max(least, -1), 0]
    return np.where(rng.random(ROWS) < 0.5, usual.astype(dtype), rng.choice(np.array([*edges, 1, 2, 3], dtype), ROWS))


def assert_same_bits(found, expected):
    found, expected = (np.asarray(each.get() if hasattr(each, "get") else each) for each in (found, expected))
    np.testing.assert_array_equal(found, expected, strict=True)
    if found.dtype.kind == "f":
        assert (np.signbit(found) == np.signbit(expected))[found == found].all()


def check(fuse, compute):
    try:
        expected = compute()
    except (TypeError, ValueError, OverflowError) as error:
        with pytest.raises(type(error)):
            fuse()
    else:
        assert_same_bits(fuse().evaluate(), expected)


def check_binary(name, x, y):
    def compute():
        if name != "floor_divide" or (x * y).dtype.kind != "f":
            return getattr(xp, name)(x, y)
        with np.errstate(all="ignore"):
            return np.floor_divide(*(each.get() if hasattr(each, "get") else each for each in (x, y)))

    check(lambda: expression_of(x).binary(name, expression_of(y)), compute)


@pytest.mark.parametrize("name", BINARY)
@pytest.mark.parametrize("types", [["bool", "int64", "float64"], pytest.param(TYPES, marks=pytest.mark.full)])
def test_operator_on_each_pair_of_types(name, types):
    for a, b in itertools.product(types, repeat=2):
        check_binary(name, xp.asarray(numbers(a, 0)), xp.asarray(numbers(b, 1)))
    for a, constant in itertools.product(types, (True, 2, -3, 300, 0.1, np.float32(0.1), np.uint64(2**63))):
        check_binary(name, xp.asarray(numbers(a, 0)), constant)
        check_binary(name, constant, xp.asarray(numbers(a, 0)))


@pytest.mark.parametrize("name", FUNCTIONS)
@pytest.mark.parametrize("types", [["float64"], pytest.param(TYPES, marks=pytest.mark.full)])
def test_function(name, types):
    for dtype in types:
        x = xp.asarray(numbers(dtype, 2))
        check(lambda x=x: expression_of(x).unary(name), lambda x=x: getattr(xp, name)(x))


@pytest.mark.parametrize("depth", [3, 6, 9])
def test_trees_of_any_size_match_numpy(depth):
    """The deepest has more nodes than one program holds."""
    rng = random.Random(depth)
    hosts = [numbers(dtype, 3) for dtype in ("int8", "uint16", "int32", "int64")] + [
        np.linspace(1, 2, ROWS, dtype="f4")
    ]
    leaves = [(expression_of(xp.asarray(each)), each) for each in hosts]

    def tree(depth, among):
        if depth == 0 or rng.random() < 0.05:
            return rng.choice(among)
        name, (a, x), (b, y) = rng.choice(BINARY[:3]), tree(depth - 1, among), tree(depth - 1, among)
        return a.binary(name, b), getattr(np, name)(x, y)

    for among in (leaves[:1], leaves[:3], leaves[:4], leaves, [leaves[0], leaves[4]]):
        with np.errstate(all="ignore"):
            fused, expected = tree(depth, among)
        assert_same_bits(fused.evaluate(), expected)


def test_a_shared_part_does_not_grow_without_bound():
    fused, expected = expression_of(xp.arange(5)), np.arange(5)
    for _ in range(200):
        fused, expected = fused.binary("multiply", fused).binary("add", expression_of(1)), expected * expected + 1
    assert_same_bits(fused.evaluate(), expected)


def test_sides_must_have_as_many_rows():
    with pytest.raises(ValueError, match="3 and 4 rows"):
        expression_of(xp.arange(3)).binary("add", expression_of(xp.arange(4)))


@pytest.fixture(scope="module", params=[0, ROWS])
def host(request):
    rng = np.random.default_rng(4)
    columns = {"x": numbers("f8", 0), "y": numbers("f8", 1), "f": numbers("f4", 2), "i": numbers("i8", 3)}
    columns |= {"k": rng.integers(-3, 4, ROWS), "b": numbers("?", 4), "unit price": rng.random(ROWS)}
    columns |= {
        "s": rng.choice(["a", "b & c", "`@x`", None], ROWS),
        "n": pandas.array(rng.choice([1, 2, None], ROWS), "Int64"),
    }
    columns["t"] = pandas.to_datetime(rng.integers(0, 1000, ROWS), unit="D").as_unit("ms")
    return pandas.DataFrame(columns, pandas.Index(np.arange(ROWS)[::-1], name="row")).head(request.param)


@pytest.mark.parametrize(
    "text",
    [
        "x * y + f - i / 3",
        "(x - 1) * (y + 1) / (x * y - (k + 2) * (k - 2))",
        "-f * 2.5 + f ** 2",
        "x // y + x % y",
        "k // 2 - k % 3 + k ** 3",
        "i // k",
        "k % k",
        "abs(x) ** 0.5 + y ** -1 + sqrt(`unit price`) + floor(x)",
        "x > 0 & y < 1 | ~b",
        "not b and -1 <= k < 2 or x != x",
        "b + b",
        "b * k",
        "x",
        "x + 1",
        "n + k > 1",
        "s == 'b & c' or s == \"`@x`\" and k > @limit",
        "s != 'a' and s.notna() and s.str.contains('c')",
        "k in [1, 2] and k not in @wanted or k == [-3]",
        "'a' in s",
        "t >= '1971-01-01' and t < '1972-03-01 12:00' and x > 0",
        "t.dt.year == 1971",
        "row > 500 and index % 2 == 0",
        "x > y.max() - @wanted[0]",
        "x.between(0, 1) | (x == inf)",
        "z = x * y\nx = z + 1",
    ],
)
def test_eval(text, host):
    limit, wanted = 1, [2, 3]  # noqa: F841
    assert_identical(sateen.frame.from_pandas(host).eval(text), host.eval(text, engine="python"))


def test_eval_equals_the_operators_for_functions_too(host):
    df = sateen.frame.from_pandas(host)
    fused = df.eval("sin(x) * exp(`unit price`) + arctan(f) - abs(y) ** 1.5 + log(k)")
    plain = np.sin(df.x) * np.exp(df["unit price"]) + np.arctan(df.f) - abs(df.y) ** 1.5 + np.log(df.k)
    assert_same_bits(fused.to_numpy(), plain.to_numpy())


def test_query(host):
    assert_agree("df.query('x > @a and n == 1', local_dict={'a': 0})", host)
    df = sateen.frame.from_pandas(host)
    assert df.query("k > 0", inplace=True) is None and df.eval("k = -k", inplace=True) is None
    assert_identical(df, host.query("k > 0").eval("k = -k"))


@pytest.mark.parametrize(
    ("text", "error"), [("nothing > 1", NameError), ("x > @nothing", NameError), ("x >", SyntaxError)]
)
def test_a_mistake_gets_pandas_message(text, error, host):
    with pytest.raises(error):
        sateen.frame.from_pandas(host).query(text)


@pytest.mark.full
def test_the_kernels_that_a_gpu_runs():
    """The CPU has forms of its own, unless it is told otherwise."""
    files = [__file__, Path(__file__).with_name("test_accessors.py")]
    succeed(PYTHON, "-m", "pytest", "-q", *files, env={"SATEEN_LIBRARY_KERNELS": "plain"}, timeout=1200)
