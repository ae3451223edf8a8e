"""What the tests in tests/dask share. That folder cannot be imported, since Dask has its name."""

import dask.dataframe as dd
import numpy as np
import pandas as pd

CITIES = ["Oslo", "Lima", "Köln", "東京", "", None]


def sales(count=200):
    random = np.random.default_rng(1)
    return pd.DataFrame(
        {
            "id": random.permutation(count),
            "shop": random.integers(0, 20, count),
            "city": pd.array(random.choice(CITIES, count), "str"),
            "kind": pd.Categorical(random.choice(["tea", "rice", "salt"], count)),
            "day": pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(0, 366, count), "D"),
            "units": random.integers(1, 9, count),
            "price": np.where(random.random(count) < 0.1, np.nan, random.random(count)),
        }
    )


def shops():
    """Its keys have another type than the sales', some come twice, and some are in only one of the two."""
    shop = np.arange(5, 35, dtype="int32") % 27
    return pd.DataFrame({"shop": shop, "town": pd.array(CITIES * 5, "str"), "rent": shop * 1.5})


def partitioned():
    return dd.from_pandas(sales(), 3), dd.from_pandas(shops(), 2)


def every_kind(count=70):
    numbers = pd.Series(np.random.default_rng(2).integers(0, 9, count))
    some, texts = numbers.where(numbers > 1), numbers.map(dict(enumerate(CITIES))).astype("str")
    return pd.DataFrame(
        {
            **{name: numbers.astype(name) for name in ("bool", "int8", "int64", "uint64")},
            **{name: some.astype(name) for name in ("float32", "Int16", "Float64")},
            **{name: texts.astype(name) for name in ("str", "string", "category")},
            "boolean": some.astype("Int8") > 4,
            "time": pd.to_datetime(some, unit="D"),
            "zoned": pd.to_datetime(some, unit="s", utc=True).dt.tz_convert("Asia/Tokyo"),
            "duration": pd.to_timedelta(some, unit="s"),
            "object": numbers.map(lambda each: (each, "x")),
        }
    )


def assert_same_rows(ours, expected, with_index=True):
    def in_order(table):
        table = (table.to_frame("value") if table.ndim == 1 else table).reset_index(drop=not with_index)
        return table.sort_values(list(table.columns), ignore_index=True)

    pd.testing.assert_frame_equal(in_order(ours.to_pandas()), in_order(expected))
