"""Times `eval`, which makes one pass over the rows, beside the same operators one by one and beside pandas."""

import argparse
import timeit
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas

import sateen.frame

CASES: dict[str, Callable[[Any], Any]] = {
    "a > 0.5": lambda df: df.a > 0.5,
    "a * (1 - b) * (1 + c)": lambda df: df.a * (1 - df.b) * (1 + df.c),
    "0.1 < a < 0.7 and b > c or k == 3": lambda df: (df.a > 0.1) & (df.a < 0.7) & (df.b > df.c) | (df.k == 3),
    "sqrt(a * a + b * b) - c * k": lambda df: np.sqrt(df.a * df.a + df.b * df.b) - df.c * df.k,
    "sin(a) * exp(b) + c": lambda df: np.sin(df.a) * np.exp(df.b) + df.c,
}


def milliseconds(compute: Callable[[], Any]) -> float:
    """Reading a row waits for the device."""
    return 1e3 * min(timeit.repeat(lambda: compute().iloc[-1], number=1, repeat=7))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=10_000_000)
    rows, rng = parser.parse_args().rows, np.random.default_rng(0)
    host = pandas.DataFrame({name: rng.random(rows) for name in "abc"} | {"k": rng.integers(0, 10, rows)})
    ours = sateen.frame.from_pandas(host)
    print(f"{rows:,} rows on {ours.device}; milliseconds\n{'':36} {'eval':>8} {'operators':>9} {'pandas':>8}")
    for text, plain in CASES.items():
        pandas.testing.assert_series_equal(ours.eval(text).to_pandas(), plain(ours).to_pandas(), check_exact=True)
        times = [milliseconds(each) for each in (partial(ours.eval, text), partial(plain, ours), partial(plain, host))]
        print(f"{text:36} {times[0]:8.2f} {times[1]:9.2f} {times[2]:8.2f}", flush=True)


if __name__ == "__main__":
    main()
