"""Files as people save them read as pandas reads them, or get a message that names the cause."""
# ruff: noqa: E501

import datetime
import decimal
import gzip
import io
import os
import warnings

import duckdb
import numpy as np
import pandas
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sateen.frame
from frames.exactly import assert_identical, no_fallback  # noqa: F401

PLAIN = 'id,city,price,day,ok\n1,Zürich,1.5,2024-01-31,True\n2,"a, ""b""",,2024-02-01,False\n3,NA,-2e3,,true\n'
LONG = "a,b,c\n" + "1,2,x\n" * 150
CASES = {
    "plain": (PLAIN, {}),
    "byte-order mark": ("\ufeff" + PLAIN, {}),
    "CRLF": (PLAIN.replace("\n", "\r\n"), {}),
    "CR": (PLAIN.replace("\n", "\r"), {}),
    "no last line break": (PLAIN.rstrip(), {}),
    "blank rows": ("\n \n" + PLAIN.replace("\n2", "\n\n \t\n,,,,\n2") + "\n\n", {}),
    "title": ("Prices, 2024\n\n" + PLAIN, {"skiprows": 1}),
    "header further down": ("\ufeffPrices\n\nof 2024\n" + PLAIN, {"header": 2}),
    "comments first": ("# one\n# two\n" + PLAIN, {"comment": "#"}),
    "semicolons": (
        "a;b;c;d\n1,5;1.234,5;01.02.2024;1.000\n-2;7;13.02.2024;2\n",
        {"sep": ";", "decimal": ",", "thousands": ".", "parse_dates": ["c"], "dayfirst": True},
    ),
    "decimal commas": ("a;b;c\n1,5;1.5;01.02.2024\n,25;2;13.02.2024\n", {"delimiter": ";", "decimal": ","}),
    "thousands": ('a,b\n"1,234",x\n"12,345,678",y\n', {"thousands": ","}),
    "tabs": ("a\tb\n1\t\n\t\n x\t2\n", {"sep": "\t"}),
    "spaces after commas": ("a, b, c\n1, x y , NA\n 2,  , 3\n", {"skipinitialspace": True}),
    "no quoting": ('a\tb\n"x\t1\n"y"\t2\n', {"sep": "\t", "quoting": 3}),
    "bad lines": (LONG + "1,2,3,4\n5,6,y\n", {"on_bad_lines": "skip"}),
    "Latin-1": (PLAIN.encode("latin-1"), {"encoding": "latin-1"}),
    "UTF-16": (PLAIN.encode("utf-16"), {"encoding": "utf-16"}),
    "line breaks in fields": ('a,b\n"x\r\ny",1\n"\n\n",2\n', {}),
    "stray quotes": ('a,b\n5" pipe,1\n"x"y,2\n', {}),
    "odd names": (",a,a,NA\n1,2,3,4\n", {}),
    "one column": ("a\n1\n\n2\n", {}),
    "no rows": ("a,b\n", {}),
    "spellings": ("a,b,c,d,e,f,g,h\n+1, 2 ,0x1F,NAN,inf,007,,True\n2,3,1,1,-Infinity,8,,\n", {}),
    "a late float": (LONG + "1.5,,x\n", {}),
    "late text": (LONG + "x,0x2,3\n", {}),
    "no header": (PLAIN.split("\n", 1)[1], {"header": None, "usecols": [3, 0]}),
    "names": (PLAIN, {"header": 0, "names": list("vwxyz"), "index_col": "w"}),
    "index": (PLAIN, {"index_col": [0, "day"], "parse_dates": ["day"]}),
    "index of dates": (PLAIN, {"index_col": 3, "parse_dates": True}),
    "saved index": (",a\n0,x\n5,y\n", {"index_col": 0}),
    "some columns": (PLAIN, {"usecols": lambda name: name < "j", "nrows": 2, "low_memory": False}),
    "dtypes": (
        PLAIN,
        {
            "dtype": {
                "id": "int8",
                "city": "category",
                "price": "float32",
                "day": object,
                "ok": "boolean",
                "absent": int,
            }
        },
    ),
    "categories": ("a,b,c\n10,y,True\n,x,False\n9,y,True\n", {"dtype": "category"}),
    "nullable": ("a,b\n9007199254740993,007\n,1\n", {"dtype": {"a": "Int64", "b": str}}),
    "all text": (PLAIN, {"dtype": str, "keep_default_na": False}),
    "no missing values": (PLAIN, {"na_filter": False}),
    "missing values": ("a,b,c\n-999,-999.00,?\n1,2.5,x\n", {"na_values": [-999, "?"]}),
    "missing values by column": ("a,b\n0,0\nNA,1\n", {"na_values": {"a": 0}}),
    "yes and no": ("a,b\nyes,1\nno,2\n", {"true_values": ["yes"], "false_values": ["no"]}),
    "date format": ("a,b\n31 Jan 24,1\n1 Feb 24,2\n", {"parse_dates": [0], "date_format": "%d %b %y"}),
}
# These go to pandas, and the words say why.
OTHERS = {
    "short rows": (LONG + "1\n", {}, "Expected 3 columns, got 1"),
    "long integers": ("a,b\n18446744073709551615,1\n", {}, "beyond 64 bits"),
    "NUL": ("a,b\nx\0y,1\n", {}, "NUL"),
    "a title of two lines": ('"one\ntwo"\n' + PLAIN, {"skiprows": 1}, "pyarrow"),
    "a footer": (PLAIN, {"skipfooter": 1, "engine": "python"}, "skipfooter"),
    "a comment after a row": ("a,b\n1,2# two\n", {"comment": "#"}, "comments"),
}


def saved(folder, content, name="table.csv"):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / name


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("case", CASES)
def test_csv(case, tmp_path):
    content, options = CASES[case]
    path = saved(tmp_path, content)
    assert_identical(sateen.frame.read_csv(path, **options), pandas.read_csv(path, **options))


@pytest.mark.filterwarnings("ignore::sateen.frame.FallbackWarning")
@pytest.mark.parametrize("case", OTHERS)
def test_csv_that_pandas_must_read(case, monkeypatch):
    content, options, cause = OTHERS[case]
    with pytest.raises(sateen.frame.FallbackError, match=cause):
        sateen.frame.read_csv(io.StringIO(content), **options)
    monkeypatch.setenv("SATEEN_FALLBACK", "warn")
    assert_identical(
        sateen.frame.read_csv(io.StringIO(content), **options), pandas.read_csv(io.StringIO(content), **options)
    )


@pytest.mark.parametrize(
    ("content", "options", "error", "words"),
    [
        ("", {}, ValueError, "No columns"),
        (LONG + '1,2,"open\n3,4,5\n', {}, ValueError, "EOF inside string"),
        (LONG + '1,2,5" and\n1,2,"open\n', {"usecols": ["a"]}, ValueError, "EOF inside string"),
        (LONG + "1,2,3,4\n", {}, ValueError, "(?s)Expected 3 fields in line 152, saw 4.*pass sep"),
        (PLAIN.encode("latin-1"), {}, UnicodeDecodeError, "Pass the file's encoding"),
        (PLAIN, {"usecols": ["absent"]}, ValueError, "absent"),
        (PLAIN, {"dtype": {"price": int}}, ValueError, "int64"),
    ],
)
def test_a_bad_csv_file_is_an_error(content, options, error, words, tmp_path):
    with pytest.raises(error, match=words):
        sateen.frame.read_csv(saved(tmp_path, content), **options)


@pytest.mark.filterwarnings("ignore::sateen.frame.FallbackWarning")
@pytest.mark.parametrize(
    ("content", "options", "advice"),
    [
        ("a;b\n1;2\n", {}, "pass sep=';'"),
        ("a;b\n1,5;2\n", {}, "pass sep=';'"),
        ("sep=,\na,b\n1,2\n", {}, "pass skiprows=1"),
        ("Prices\n" + PLAIN, {}, "pass skiprows"),
        ("Prices,,,,\n" + PLAIN, {}, "pass skiprows"),
        ("a,b\n1,2,\n3,4,\n", {}, "pass index_col=False"),
        ("a;b\n1,5;2\n", {"sep": ";"}, "'1,5'.*pass decimal=','"),
        ("a,b\n01/02/2024,1\n13/02/2024,2\n", {"parse_dates": ["a"]}, "pass date_format"),
    ],
)
def test_a_misread_that_pandas_keeps_quiet_about_gets_advice(content, options, advice, tmp_path, monkeypatch):
    monkeypatch.setenv("SATEEN_FALLBACK", "warn")
    path = saved(tmp_path, content)
    with pytest.warns(pandas.errors.ParserWarning, match=advice):
        found = sateen.frame.read_csv(path, **options)
    assert_identical(found, pandas.read_csv(path, **options))


FIELDS = st.sampled_from(
    [
        "",
        "1",
        "-2",
        "+3",
        " 4",
        "1.5",
        "1,5",
        "1.000",
        ".",
        "-",
        "1e5",
        "1e",
        "inf",
        "nan",
        "NaN ",
        "True",
        "FALSE",
        "x",
        " ",
        '"',
        '""',
        '"a;b"',
        '"1"',
        "0x1",
        "1" * 20,
        "\n",
        "\r\n",
        "é",
    ]
)


@settings(derandomize=True, deadline=None, max_examples=150, database=None)
@given(
    st.lists(st.tuples(FIELDS, FIELDS), min_size=1, max_size=3),
    st.sampled_from(
        [
            {},
            {"decimal": ","},
            {"thousands": ","},
            {"decimal": ",", "thousands": "."},
            {"index_col": 0},
            {"dtype": float},
        ]
    ),
    st.sampled_from(["", ";\n" * 25]),
)
def test_what_is_read_natively_is_what_pandas_reads(rows, options, padding):
    text = "a;b\n" + padding + "".join(f"{a};{b}\n" for a, b in rows)
    with warnings.catch_warnings(action="ignore"):
        try:
            expected = pandas.read_csv(io.StringIO(text), sep=";", **options)
        except ValueError as error:
            with pytest.raises(type(error)):
                sateen.frame.read_csv(io.StringIO(text), sep=";", **options)
            return
        try:
            found = sateen.frame.read_csv(io.StringIO(text), sep=";", **options)
        except sateen.frame.FallbackError:
            return
    # Past 17 digits pandas' floats are not always the nearest.
    pandas.testing.assert_frame_equal(found.to_pandas(), expected, rtol=1e-15, atol=0)


def test_csv_of_several_blocks_compressed_and_in_parts(tmp_path, monkeypatch):
    rng = np.random.default_rng(0)
    host = pandas.DataFrame({"x": rng.standard_normal(60_000), "s": rng.choice(["a\nb", "c,d", None], 60_000)})
    path = saved(tmp_path, gzip.compress(host.to_csv(index=False).encode(), 1), "table.csv.gz")
    assert_identical(sateen.frame.read_csv(path), host)
    for count in (3, 50_000):
        assert_identical(sateen.frame.read_csv(path, nrows=count), host.head(count))
    monkeypatch.setenv("SATEEN_FALLBACK", "warn")
    with warnings.catch_warnings(action="ignore"), sateen.frame.read_csv(path, chunksize=40_000) as chunks:
        assert [(type(each), len(each)) for each in chunks] == [
            (sateen.frame.DataFrame, 40_000),
            (sateen.frame.DataFrame, 20_000),
        ]


LINES = '{"id": 1, "x": 1.5, "s": "é\\n", "day": "2024-01-31", "whole": 2.0, "ok": true, "made_at": "2024-01-31T10:00:00", "date": 1700000000000, "lap_time": 5}\n{"s": null, "id": 2, "day": "2024-02-01", "whole": 3, "ok": false, "made_at": null, "date": 1700000000001, "lap_time": 6, "late": true, "none": null}\n'


@pytest.mark.parametrize("content", [LINES, LINES.replace("\n", "\r\n\r\n"), LINES.rstrip()])
def test_json_lines(content, tmp_path):
    path = saved(tmp_path, content, "table.jsonl")
    assert_identical(sateen.frame.read_json(path, lines=True), pandas.read_json(path, lines=True))


@pytest.mark.parametrize(
    "content",
    ['{"a": 1}\n{"a": "x"}\n', '{"a": [1]}\n', '{"a": "007"}\n', '{"1": 1}\n', '{"a": 18446744073709551615}\n'],
)
def test_json_lines_that_pandas_must_read(content, monkeypatch):
    monkeypatch.setenv("SATEEN_FALLBACK", "warn")
    with warnings.catch_warnings(action="ignore"):
        assert_identical(
            sateen.frame.read_json(io.StringIO(content), lines=True), pandas.read_json(io.StringIO(content), lines=True)
        )


def test_json_lines_that_are_cut_short_are_an_error():
    with pytest.raises(ValueError):
        sateen.frame.read_json(io.StringIO(LINES[:-20]), lines=True)


def every_dtype():
    columns = {"i": np.arange(70, dtype="int16"), "b": np.arange(70) % 3 == 0, "x": np.linspace(0, 1, 70, dtype="f4")}
    host = pandas.DataFrame(columns)
    times = pandas.Series(pandas.date_range("2024-03-01", periods=70))
    others = {
        "f": host.x.astype(float),
        "n": host.i.astype("Int32"),
        "nb": host.b.astype("boolean"),
        "nf": host.x.astype("Float64"),
        "s": host.i.astype(str) + "é",
    }
    others |= {
        "ns": host.i.astype("string"),
        "c": (host.i % 3).astype(str).astype(pandas.CategoricalDtype(["2", "0", "1"], True)),
        "t": times,
    }
    others |= {
        "z": times.dt.tz_localize("Europe/Paris"),
        "d": times - times[0],
        "p": times.dt.to_period("M"),
        "o": host.i.map(lambda n: bytes([n])),
    }
    return host.assign(**{name: each.mask(host.i % 7 == 1, None) for name, each in others.items()})


SHAPES = [
    "df",
    "df.iloc[37:]",
    "df.head(0)",
    "df[df.b]",
    "df[df.b | (df.i > 50)]",
    "df.set_index(['s', 't'])",
    "df.set_index('x', drop=False)",
    "df[[]]",
]


@pytest.mark.parametrize("shape", SHAPES)
def test_arrow_and_parquet_carry_every_dtype_and_index(shape, tmp_path):
    host, ours = (eval(shape, {"df": each}) for each in (every_dtype(), sateen.frame.from_pandas(every_dtype())))
    table = pa.table(ours)
    table.validate(full=True)
    assert table.equals(pa.table(host))
    for part in (table, table[3:], pa.concat_tables([table[:5], table[5:]])):
        assert_identical(sateen.frame.from_arrow(part), pandas.DataFrame.from_arrow(part))
    ours.to_parquet(tmp_path / "ours.parquet")
    host.to_parquet(tmp_path / "theirs.parquet")
    expected = pandas.read_parquet(tmp_path / "theirs.parquet")
    pandas.testing.assert_frame_equal(pandas.read_parquet(tmp_path / "ours.parquet"), expected)
    assert_identical(sateen.frame.read_parquet(tmp_path / "theirs.parquet"), expected)


def test_tables_from_other_programs():
    table = pa.table(
        {
            "i": [1, None],
            "b": [True, None],
            "l": [[1], []],
            "n": [None, None],
            "v": pa.array(["a", None], pa.string_view()),
            "h": pa.array(np.ones(2, "f2")),
        }
    )
    table = table.append_column("c", pa.chunked_array([pa.array([each]).dictionary_encode() for each in "ba"]))
    assert_identical(sateen.frame.from_arrow(table), pandas.DataFrame.from_arrow(table))
    ours = sateen.frame.from_arrow(duckdb.sql("select range k, range::text s from range(5)"))
    assert duckdb.from_arrow(ours).aggregate("sum(k), max(s)").fetchall() == [(10, "4")]
    assert pa.chunked_array(ours.s).to_pylist() == list("01234")
    with pytest.raises(TypeError, match="Arrow's C interface"):
        sateen.frame.from_arrow({"a": [1]})


def test_decimals_are_the_nearest_floats_unless_a_digit_would_be_lost(tmp_path):
    cents = [*(decimal.Decimal(each).scaleb(-2) for each in range(-500, 500)), None]
    long = [decimal.Decimal("12345678901234567.89"), *cents[1:]]
    columns = {"a": pa.array(cents, pa.decimal128(15, 2)), "b": pa.array(cents, pa.decimal128(38, 2)), "long": long}
    pq.write_table(pa.table(columns | {"day": [datetime.date(9999, 12, 31)] * 1000 + [None]}), tmp_path / "a.parquet")
    found = sateen.frame.read_parquet(tmp_path / "a.parquet").to_pandas()
    np.testing.assert_array_equal(found[["a", "b"]].T, [np.array(cents, float)] * 2, strict=True)
    assert found.long.tolist() == long
    assert found.day.dtype == "M8[ms]" and found.day.tolist()[-2:] == [pandas.Timestamp("9999-12-31"), pandas.NaT]


def test_parquet_options_and_partitions(tmp_path):
    host = every_dtype()[["i", "x", "s", "b"]]
    ours = sateen.frame.from_pandas(host)
    ours.attrs["unit"] = "kg"
    assert (
        sateen.frame.read_parquet(ours.to_parquet()).attrs
        == pandas.read_parquet(io.BytesIO(ours.to_parquet())).attrs
        == {"unit": "kg"}
    )
    assert_identical(sateen.frame.read_parquet(io.BytesIO(ours.to_parquet(compression="zstd", index=False))), host)
    ours.to_parquet(tmp_path / "parts", partition_cols=["b"])
    options = {"columns": ["b", "s"], "filters": [("i", ">", 9)]}
    assert_identical(
        sateen.frame.read_parquet(tmp_path / "parts", **options), pandas.read_parquet(tmp_path / "parts", **options)
    )
    with pytest.raises(FileNotFoundError, match="No such file"):
        sateen.frame.read_parquet(tmp_path / "absent.parquet")
    with pytest.raises(ValueError, match="not a parquet file"):
        sateen.frame.read_parquet(saved(tmp_path, PLAIN))


@pytest.mark.parametrize(
    ("method", "options"),
    [
        ("to_csv", {"encoding": "ascii"}),
        ("to_csv", {"encoding": "ascii", "mode": "a"}),
        ("to_parquet", {"compression": "none such"}),
    ],
)
def test_a_write_that_fails_leaves_the_old_file(method, options, tmp_path):
    path = saved(tmp_path, "old")
    with pytest.raises((ValueError, pa.ArrowException)):
        getattr(sateen.frame.DataFrame({"s": ["a"] * 9000 + ["é"]}), method)(path, **options)
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "old"


def test_a_write_keeps_links_permissions_and_modes(tmp_path):
    path, link, ours = saved(tmp_path, "old"), tmp_path / "link.csv", sateen.frame.DataFrame({"a": [1]})
    path.chmod(0o640), link.symlink_to(path)
    ours.to_csv(link, index=False), ours.to_csv(link, mode="a", header=False)
    with pytest.raises(FileExistsError):
        ours.to_csv(path, mode="x")
    assert link.is_symlink() and path.read_text() == "a\n1\n0,1\n" and path.stat().st_mode & 0o777 == 0o640
    with path.open() as opened:
        ours.to_csv(f"/dev/fd/{opened.fileno()}", index=False)
        assert os.path.samestat(os.fstat(opened.fileno()), path.stat()) and opened.read() == "a\n1\n"
    ours.to_json(tmp_path / "a.jsonl.gz", orient="records", lines=True)
    assert_identical(sateen.frame.read_json(tmp_path / "a.jsonl.gz", lines=True), ours.to_pandas())
