"""Our frames as the partitions of dask.dataframe, in one process, against pandas' partitions."""

import datetime
import decimal
import pickle

import dask
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from dask.dataframe.dispatch import concat, group_split_dispatch, hash_object_dispatch
from dask.sizeof import sizeof
from distributed.protocol import deserialize_bytes, serialize_bytes

import harness
import sateen.array as xp
import sateen.dask  # noqa: F401
import sateen.frame as sf
from tables_for_dask import assert_same_rows, every_kind, partitioned, sales, shops

pytestmark = pytest.mark.filterwarnings("ignore:Merging dataframes with merge column data type mismatches")


@pytest.fixture(autouse=True)
def natively(monkeypatch):
    monkeypatch.setenv("SATEEN_FALLBACK", "error")
    with dask.config.set({"scheduler": "sync", "dataframe.shuffle.method": "tasks"}):
        yield


IN_ORDER = {
    "filter": lambda a, b: a[(a.price > 0.5) & (a.city != "Oslo")],
    "assign": lambda a, b: a.assign(total=a.price * a.units + 1, one=1),
    "query": lambda a, b: a.query("units > 3 and price < 0.7"),
    "isin": lambda a, b: a[a.city.isin(["Lima", "Köln"])],
    "missing": lambda a, b: a.dropna(subset=["city"]).fillna({"price": 0}),
    "astype": lambda a, b: a.astype({"units": "float32"}).rename(columns={"units": "u"}).drop(columns="price"),
    "strings": lambda a, b: a.city.str.len(),
    "dates": lambda a, b: a.day.dt.month,
    "to_datetime": lambda a, b: dd.to_datetime(a.day.dt.strftime("%Y-%m-%d")),
    "sort_values": lambda a, b: a.sort_values(["units", "id"], ascending=[False, True]),
    "sort by floats": lambda a, b: a.sort_values(["price", "id"]),
    "sort by strings": lambda a, b: a.dropna().sort_values(["city", "id"]),
    "sort by times": lambda a, b: a.sort_values(["day", "id"]),
    "set_index": lambda a, b: a.set_index("id"),
    "loc": lambda a, b: a.loc[30:120],
    "nlargest": lambda a, b: a.nlargest(5, "price"),
    "repartition": lambda a, b: a.repartition(npartitions=2).repartition(npartitions=5),
    "concat": lambda a, b: dd.concat([a, a]),
    "sums": lambda a, b: a[["price", "units"]].sum(),
    "means": lambda a, b: a[["price", "units"]].mean(),
    "counts": lambda a, b: a.count(),
    "map_partitions": lambda a, b: a.map_partitions(lambda part: part.head(2)),
}
IN_ANY_ORDER = {
    "group sum": lambda a, b: a.groupby("shop").price.sum(),
    "group mean": lambda a, b: a.groupby(["city", "kind"])[["price", "units"]].mean(),
    "group size": lambda a, b: a.groupby("city", dropna=False).size(),
    "group std": lambda a, b: a.groupby("shop").price.std(),
    "group nunique": lambda a, b: a.groupby("shop").units.nunique(),
    "agg": lambda a, b: a.groupby("city").agg({"price": ["min", "mean", "var"], "units": ["sum", "count", "first"]}),
    "named agg": lambda a, b: a.groupby("kind").agg(top=("price", "max"), n=("id", "size")).reset_index(),
    "agg in parts": lambda a, b: a.groupby(["shop", "city"]).agg({"units": "sum", "price": "mean"}, split_out=3),
    **{
        f"{how} merge": lambda a, b, how=how: a.merge(b, on="shop", how=how, broadcast=False).reset_index(drop=True)
        for how in ("inner", "left", "right", "outer")
    },
    "broadcast merge": lambda a, b: a.merge(b, on="shop", how="left", broadcast=True),
    "semi merge": lambda a, b: a.merge(b[["shop"]], on="shop", how="leftsemi"),
    "merge on two": lambda a, b: a.merge(b, left_on=["shop", "city"], right_on=["shop", "town"]),
    "merge on categories": lambda a, b: a.merge(a[a.id < 3][["kind", "id"]], on="kind"),
    "merge on an index": lambda a, b: a.merge(b.set_index("shop"), left_on="shop", right_index=True),
    "drop_duplicates": lambda a, b: a.drop_duplicates(["shop", "city"]),
    "distinct values": lambda a, b: a.city.drop_duplicates(),
    "value_counts": lambda a, b: a.city.value_counts(),
    "shares": lambda a, b: a.shop.value_counts(normalize=True, split_out=2),
    "shuffle": lambda a, b: a.shuffle("city", npartitions=5, max_branch=2),
    "disk shuffle": lambda a, b: a.shuffle("city", shuffle_method="disk"),
}


def both(operation):
    found = operation(*(each.to_backend("sateen") for each in partitioned())).compute()
    with dask.config.set({"dataframe.convert-string": False}):
        return found, operation(*partitioned()).compute()


@pytest.mark.parametrize("name", IN_ORDER)
def test_an_operation_that_keeps_order(name):
    found, expected = both(IN_ORDER[name])
    (pd.testing.assert_series_equal if found.ndim == 1 else pd.testing.assert_frame_equal)(found.to_pandas(), expected)


@pytest.mark.parametrize("name", IN_ANY_ORDER)
def test_an_operation_that_shuffles(name):
    assert_same_rows(*both(IN_ANY_ORDER[name]), with_index="merge" not in name)


@pytest.mark.full
@pytest.mark.filterwarnings("ignore::sateen.frame.FallbackWarning")
@pytest.mark.parametrize(
    "operation",
    [
        lambda a, b: a.groupby("shop").city.value_counts(),
        lambda a, b: dd.merge_asof(a[["units"]], b[["rent"]], left_index=True, right_index=True),
        lambda a, b: dd.get_dummies(a.kind),
    ],
)
def test_where_dask_names_pandas(operation, monkeypatch):
    monkeypatch.delenv("SATEEN_FALLBACK")
    assert_same_rows(*both(operation))


@pytest.mark.parametrize(
    "merge",
    [
        lambda a, b: a.to_backend("sateen").merge(b, on="shop", how="outer"),
        lambda a, b: a.merge(b.to_backend("sateen"), on="shop", how="outer"),
        lambda a, b: a.to_backend("sateen").merge(b.compute(), on="shop", how="outer"),
        lambda a, b: a.shuffle("shop").to_backend("sateen").merge(b.to_backend("sateen"), on="shop", how="outer"),
        lambda a, b: a.to_backend("sateen").shuffle("shop").to_backend("pandas").merge(b, on="shop", how="outer"),
    ],
)
def test_rows_meet_although_the_back_ends_hash_otherwise(merge):
    found = merge(*partitioned()).to_backend("sateen").compute()
    assert_same_rows(found, sales().merge(shops(), on="shop", how="outer"), with_index=False)


def test_the_back_ends_are_aligned_with_each_other():
    a, b = (dd.from_pandas(each, 3, sort=False).clear_divisions() for each in (sales().units, sales().id[::-1]))
    assert_same_rows(a.to_backend("sateen").to_frame().assign(id=b).compute(), sales()[["units", "id"]])


def test_scalars():
    def scalars(a):
        return len(a[a.units > 2]), *dask.compute(a.price.sum(), a.units.max(), a.price.mean(), a.city.nunique())

    theirs = dd.from_pandas(sales(), 3)
    assert scalars(theirs.to_backend("sateen")) == pytest.approx(scalars(theirs))


def test_partitions_with_no_rows():
    found, expected = both(lambda a, b: a[a.id < 0].merge(b, on="shop").groupby("town").units.sum())
    assert_same_rows(found, expected)


def test_a_frame_is_cut_into_partitions_and_comes_back():
    ours = dd.from_pandas(sf.from_pandas(sales()), 4)
    assert isinstance(ours.partitions[1].compute(), sf.DataFrame)
    pd.testing.assert_frame_equal(ours.to_backend("pandas").compute(), sales())


def test_files_are_read_into_our_frames(tmp_path):
    host = sales()[["id", "city", "price"]].replace("", "Bern")
    host.to_csv(tmp_path / "a.csv", index=False, sep=";", decimal=",")
    host.to_parquet(tmp_path / "a.parquet", row_group_size=50)
    host.to_json(tmp_path / "a.jsonl", orient="records", lines=True, double_precision=15)
    with dask.config.set({"dataframe.backend": "sateen"}):
        for ours in (
            dd.read_csv(tmp_path / "a.csv", sep=";", decimal=",", blocksize=2000),
            dd.read_parquet(tmp_path / "a.parquet", split_row_groups=True),
            dd.read_json(tmp_path / "a.jsonl"),
            dd.from_dict(host.to_dict("list"), 2),
        ):
            pd.testing.assert_frame_equal(ours.compute().to_pandas().reset_index(drop=True), host)


def test_only_the_columns_that_are_used_are_read(tmp_path):
    sales().to_parquet(tmp_path / "a.parquet")
    with dask.config.set({"dataframe.backend": "sateen"}):
        plan = dd.read_parquet(tmp_path / "a.parquet").groupby("shop").units.sum().simplify()
    assert [each.columns for each in plan.expr.walk() if not each.dependencies()] == [["shop", "units"]]


def test_files_are_written(tmp_path):
    ours = dd.from_pandas(sales(), 3).to_backend("sateen")
    ours.to_parquet(tmp_path / "table")
    ours[["id", "units"]].to_csv(tmp_path / "a.csv", single_file=True, index=False)
    pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / "table").reset_index(drop=True), sales())
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "a.csv"), sales()[["id", "units"]])


def hashes(values, dtype):
    return hash_object_dispatch(sf.from_pandas(pd.Series(values, dtype=dtype)), index=False).tolist()


@pytest.mark.parametrize(
    ("values", "dtypes"),
    [
        ([0, 1, 100], ["int8", "uint16", "int64", "uint64", "float32", "float64", "Int32", "category", object]),
        ([-3, None, 2**40], ["float64", "Int64", "Float64", "category", object, "int64[pyarrow]"]),
        ([True, False], ["bool", "boolean", "int8", object]),
        (["", "é", None, "a longer text", "a longer text."], ["str", "string", "category", object]),
        ([pd.Timestamp("2020-02-29"), None, pd.Timestamp("1901-01-01")], ["M8[s]", "M8[ns]", "category", object]),
        ([pd.Timedelta(seconds=-1), None], ["m8[ms]", "m8[ns]", object]),
        ([pd.Timestamp("2020-01-01", tz="UTC")], ["datetime64[s, UTC]", "datetime64[us, Asia/Tokyo]", object]),
        ([decimal.Decimal("1.50"), 2], [object, "float64"]),
        ([datetime.date(2020, 1, 1), (1, 2), b"x"], [object, "category"]),
    ],
)
def test_equal_keys_hash_alike_and_others_do_not(values, dtypes):
    expected = hashes(values, dtypes[0])
    assert len(set(expected)) == len(values)
    for dtype in dtypes:
        assert hashes(values, dtype) == expected, dtype
        assert hashes(values[-1:], dtype) == expected[-1:], dtype


def test_both_zeros_hash_alike():
    assert hashes([-0.0], float) == hashes([0], int)


@pytest.mark.parametrize("step", [1, 64, 2**32])
def test_regular_keys_are_dealt_evenly(step):
    keys = sf.DataFrame({"a": np.arange(16_000) * step, "b": np.arange(16_000) * step})
    for own in (keys, keys[["a"]]):
        counts = np.bincount((hash_object_dispatch(own, index=False).to_numpy() % 16).astype(int), minlength=16)
        assert counts.min() > 850 and counts.max() < 1150


def test_a_split_keeps_the_order_of_rows():
    host = every_kind()
    destinations = np.arange(len(host)) * 7 % 3
    pieces = group_split_dispatch(sf.from_pandas(host), destinations, 4)
    for number in range(4):
        pd.testing.assert_frame_equal(pieces[number].to_pandas(), host[destinations == number])
    with pytest.raises(ValueError, match="not among the 2"):
        group_split_dispatch(sf.from_pandas(host), destinations, 2)


def test_partitions_with_other_categories_are_put_together():
    parts = [pd.DataFrame({"a": pd.Categorical(each)}, pd.CategoricalIndex(each)) for each in (["b", None], ["c", "b"])]
    pd.testing.assert_frame_equal(concat([sf.from_pandas(each) for each in parts]).to_pandas(), concat(parts))


def test_columns_are_sent_without_pandas(monkeypatch):
    host = every_kind().drop(columns="object").set_index(["str", "int8"])
    ours = sf.from_pandas(host).sort_values("int64").iloc[5:61]
    expected = ours.to_pandas()
    with monkeypatch.context() as patch:
        for name in ("to_pandas", "from_pandas"):
            patch.delattr(sf._column.Column, name)
        whole, series = deserialize_bytes(serialize_bytes((ours, ours["category"])))
    pd.testing.assert_frame_equal(whole.to_pandas(), expected)
    pd.testing.assert_series_equal(series.to_pandas(), expected["category"])


@pytest.mark.parametrize("rows", [slice(0, 0), slice(33, 34), slice(None)])
def test_whatever_is_sent_arrives_whole(rows):
    host, numbers = every_kind()[rows], np.arange(12.0).reshape(3, 4)
    sent = [sf.from_pandas(every_kind()).iloc[rows], xp.asarray(numbers).T[::-1], xp.asarray(3)]
    frame, array, scalar = deserialize_bytes(serialize_bytes(sent))
    pd.testing.assert_frame_equal(frame.to_pandas(), host)
    assert np.array_equal(array.get(), numbers.T[::-1]) and (scalar.shape, scalar.item()) == ((), 3)


def test_a_slice_is_measured_and_sent_without_its_whole():
    whole = sf.DataFrame({"text": [f"{each:010}" for each in range(10_000)], "number": np.arange(10_000)})
    for part, size in ((whole, 260_000), (whole.iloc[100:200], 2600)):
        assert size < sizeof(part) < size + 1000 and size < len(serialize_bytes(part)) < size + 3000


def test_a_pickle_does_not_need_dask():
    assert b"dask" not in pickle.dumps([sf.from_pandas(sales()), xp.ones(3)])


@pytest.mark.full
def test_the_back_ends_are_found_by_name():
    script = """if True:
        import dask.array as da, dask.dataframe as dd, pandas as pd
        print(type(dd.from_pandas(pd.Series([1])).to_backend("sateen").compute()).__module__)
        print(type(da.ones(2).to_backend("sateen").compute()).__module__)"""
    assert harness.succeed(harness.PYTHON, "-c", script).stdout.split() == ["sateen.frame._series", "sateen.array"]


def test_a_missing_companion_is_named():
    done = harness.run(harness.PYTHON, "-c", "import sys; sys.modules['distributed'] = None; import sateen.dask")
    assert "this needs distributed, which is not installed: pip install 'sateen[dask]'" in done.stderr
