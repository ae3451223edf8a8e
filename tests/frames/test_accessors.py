""".str, .dt, .cat, operators and conversions give exactly what pandas gives, with no fallback."""
# ruff: noqa: E501

import datetime
import decimal
import re

import numpy as np
import pandas
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sateen.frame
from frames.exactly import assert_agree, no_fallback  # noqa: F401

seeded = settings(derandomize=True, deadline=None, max_examples=40, database=None)
ASCII = [
    "",
    " ",
    "a",
    "-12",
    "+7",
    "007",
    "o'neil mc-DONALD",
    "  two  words ",
    "a,b,,c",
    "x1y22z333",
    "tab\there",
    "end\n",
    "ABC",
    "me@example.org",
    None,
]
WORDS = [*ASCII, "Zürich ß", "ΟΔΟΣ ǆ", "東京都 ３", "🙂 é²", "\u2003wide\u00a0gap"]
STRING_CASES = [
    *(f"s.str.{name}()" for name in ("lower", "upper", "title", "capitalize", "swapcase", "strip", "len")),
    *(f"s.str.is{name}()" for name in ("alnum", "alpha", "decimal", "digit", "lower", "numeric", "space", "upper")),
    "s.str.zfill(4), s.str.center(7, 'é'), s.str.center(6), s.str.ljust(3, '.'), s.str.rjust(2), s.str.pad(5)",
    "s.str[0], s.str.get(-1), s.str[3], s.str[-4], s.str[1:-1], s.str.find('e'), s.str.find('')",
    "s.str.removeprefix('a'), s.str.removesuffix('c'), s.str.startswith('a', na=True), s.str.endswith(('c', '2'))",
    "s.str.cat(s, sep='/'), s.str.cat([s, s.str.strip()], na_rep='?'), s + '!', '¡' + s",
    "s.str.split(expand=True), s.str.split(n=1, expand=True), s.str.split(',', expand=True), s.str.split(r'\\d+', n=2, expand=True)",
    "s.str.contains('DON|zür', case=False), s.str.contains('o.*D'), s.str.contains('.', regex=False), s.str.contains(r'd$', na=False)",
    "s.str.match(r'[-+]?\\d'), s.str.fullmatch(r'[a-z]+|\\d+'), s.str.contains(r'\\bwords?\\b'), s.str.count(r'\\w+'), s.str.count(',')",
    "s.str.extract(r'(?P<user>\\w+)@(\\w+)(\\.com)?'), s.str.extract(r'(\\d+)', expand=False), s.str.extract(r'^(.*?)\\s')",
    "s.str.replace(r'\\s+', ' ', regex=True), s.str.replace(r'([a-z])(\\d+)', r'\\2-\\1', n=2, regex=True), s.str.replace('A', '_', case=False)",
]


@pytest.mark.parametrize("case", STRING_CASES)
@pytest.mark.parametrize(
    ("words", "dtype"), [(ASCII[:-1], "str"), (WORDS, "str"), (WORDS, "string")], ids=["ascii", "unicode", "nullable"]
)
def test_strings(case, words, dtype):
    if pandas.__version__.startswith("3.0.") and re.search(r"\\[ws]|\$", case):
        pytest.skip("pandas 3.0 gives these patterns RE2's meaning, not Python's")
    assert_agree(f"(lambda s: ({case}))(df.s)", pandas.DataFrame({"s": pandas.Series(words, dtype=dtype)}))


def test_whole_lists_of_pieces_are_made_by_pandas(monkeypatch):
    host = pandas.DataFrame({"s": WORDS})
    assert_agree(
        "df.s.str.split().str[0], df.s.str.split(',').str.get(-1), df.s.str.split(' ').str[2], df.s.str.split().str[-2]",
        host,
    )
    assert_agree("df.s.str.split().str.len(), df.s.astype('category').str.contains('a')", host)
    with pytest.raises(sateen.frame.FallbackError, match="str.split"):
        sateen.frame.from_pandas(host).s.str.split().tolist()
    monkeypatch.setenv("SATEEN_FALLBACK", "warn")
    assert_agree("df.s.str.split(), df.assign(p=df.s.str.split(',')).tail(7)", host)


ATOMS = st.sampled_from(["a", "b", "é", ".", "[ab]", "[^a]", r"\d", r"\w", " "])
PATTERNS = st.recursive(
    st.tuples(ATOMS, st.sampled_from(["", "", "+", "+?", "{2}", "{1,2}"])).map("".join),
    lambda inner: st.one_of(
        st.tuples(inner, inner).map("".join),
        st.tuples(inner, inner).map(lambda pair: "(?:{}|{})".format(*pair)),
        st.tuples(inner, inner, st.sampled_from(["*", "?", "*?", "+", "{0,2}"])).map(
            lambda parts: "{}({}){}".format(*parts)
        ),
    ),
    max_leaves=5,
)
TEXTS = ["".join(np.random.default_rng(seed).choice(list("aab1é "), seed % 11)) for seed in range(200)]


@seeded
@given(PATTERNS, st.sampled_from(["{}", "^{}", "{}$", r"\b{}"]))
def test_patterns_match_as_python_does(body, anchored):
    texts, pattern = sateen.frame.Series(TEXTS), anchored.format(f"({body})")
    assert texts.str.replace(pattern, r"<\1>", regex=True).tolist() == [
        re.sub(pattern, r"<\1>", each) for each in TEXTS
    ]
    groups = texts.str.extract(pattern).to_pandas().astype(object)
    found = [re.search(pattern, each) for each in TEXTS]
    assert groups.where(groups.notna(), None).values.tolist() == [
        list(each.groups()) if each else [None] * groups.shape[1] for each in found
    ]


@pytest.mark.parametrize(("pattern", "text"), [("^(a+)+$", "a" * 40 + "b"), ("^(?:a|bc)+$", "abc" * 500)])
def test_a_search_that_runs_out_says_so(pattern, text):
    with pytest.raises(sateen.frame.FallbackError, match="backtracks"):
        sateen.frame.Series([text] * 1000).str.replace(pattern, "", regex=True)


@pytest.fixture(
    scope="module", params=[("s", None), ("us", "America/New_York"), ("ns", "Australia/Lord_Howe")], ids=str
)
def times(request):
    (unit, zone), rng = request.param, np.random.default_rng(0)
    edges = pandas.date_range("2019-12-25", periods=70, freq="D").as_unit("ns").asi8
    nanoseconds = np.append(rng.integers(-(10**18), 3 * 10**18, 300), [*edges, *(edges + 1800 * 10**9)])
    t = pandas.Series(nanoseconds.view("M8[ns]")).dt.as_unit(unit).mask(rng.random(nanoseconds.size) < 0.1)
    t = t.dt.tz_localize("UTC").dt.tz_convert(zone) if zone else t
    return pandas.DataFrame({"t": t, "d": (t - t.shift()) / 1000, "k": rng.integers(1, 9, len(t))})


@pytest.mark.parametrize(
    "case",
    [
        "[getattr(df.t.dt, name) for name in ('year', 'month', 'day', 'hour', 'minute', 'microsecond', 'dayofweek', 'day_of_year', 'tz', 'unit')]",
        "[getattr(df.t.dt, f'is_{period}_{edge}') for period in ('month', 'quarter', 'year') for edge in ('start', 'end')], df.t.dt.is_leap_year",
        "df.t.dt.isocalendar(), df.t.dt.day_name(), df.t.dt.month_name(), df.t.dt.strftime('%a %d %b %Y, %I:%M:%S.%f %p (%j/%y %H%%) é')",
        "df.t.dt.normalize(), df.t.dt.floor('15min', 'NaT', 'NaT'), df.t.dt.ceil('D'), df.t.dt.round('h', 'NaT', 'NaT'), df.t.dt.as_unit('ms')",
        "df.t.dt.tz_localize(None), df.t.dt.tz_localize(None).dt.tz_localize('Europe/London', 'NaT', 'NaT').dt.tz_convert('+05:30').dt.hour",
        "df.d.dt.days, df.d.dt.seconds, df.d.dt.microseconds, df.d.dt.nanoseconds, df.d.dt.total_seconds(), df.d.dt.round('min')",
        "df.t + pd.DateOffset(months=1), df.t - pd.DateOffset(years=1, days=2), df.t + pd.offsets.Day(3), df.t + pd.offsets.Hour(2)",
        "[df.t.dt.tz_localize(None) + edge(n) for edge in (pd.offsets.MonthBegin, pd.offsets.MonthEnd) for n in (-1, 0, 2)]",
        "df.t + df.d, df.t - pd.Timedelta('1 day'), df.t - df.t.max(), df.t > '2020-01-01', df.t <= '2020-01-01 00:00:00.5', df.t != df.t",
        "df.d * 2, 1.5 * df.d, df.d * df.k, df.d / 7, df.d / 0.3, df.d / pd.Timedelta(hours=1), df.d // pd.Timedelta(days=1), df.d > '1 day'",
        "df.t.astype('int64'), df.d.astype('m8[s]'), df.k.astype('M8[s]'), pd.to_datetime(df.t, utc=True), df.t.dt.tz_localize(None).dt.floor('s').astype(str)",
    ],
)
def test_times(case, times):
    assert_agree(case, times)


@pytest.mark.parametrize(
    ("text", "words"), [("2021-11-07 01:30", "Cannot infer dst"), ("2021-03-14 02:30", "nonexistent")]
)
def test_a_time_that_the_clocks_repeat_or_skip_is_an_error(text, words):
    times = sateen.frame.to_datetime(sateen.frame.Series(["2021-01-01 00:00", text]))
    with pytest.raises(ValueError, match=words):
        times.dt.tz_localize("America/New_York")


@pytest.mark.parametrize(
    "layout",
    [
        "%Y-%m-%d",
        "%Y%m%d",
        "%Y-%m-%dT%H:%M:%S.%f",
        "%m/%d/%Y %H:%M",
        "%d.%m.%Y",
        "%d %B %Y",
        "%b %d, %y %I:%M %p",
        "%Y-%m-%d %H:%M:%S+02:00",
        "%Y-%m-%dT%H:%M:%SZ",
    ],
)
def test_to_datetime(layout, times):
    format = layout.replace("+02:00", "%z").replace("Z", "%z")
    host = pandas.DataFrame({"s": times.t.dt.strftime(layout)})
    assert_agree(
        "pd.to_datetime(df.s, format=format), pd.to_datetime(df.s, format=format, utc=True)", host, format=format
    )
    if "%y" not in layout:
        assert_agree("pd.to_datetime(df.s, dayfirst=first)", host, first=layout.startswith("%d"))
    # Each of these is one character away from a time.
    rng, spoilt = np.random.default_rng(1), host.s.dropna().tolist()[:150]
    for row in range(1, len(spoilt)):
        place = rng.integers(min(len(spoilt[row]), 19))
        spoilt[row] = spoilt[row][:place] + rng.choice(["", "0", "3", "9", " ", "x"]) + spoilt[row][place + 1 :]
    assert_agree("pd.to_datetime(df.s, format=format, errors='coerce')", pandas.DataFrame({"s": spoilt}), format=format)


def test_a_text_that_is_no_time_or_number_is_named():
    with pytest.raises(ValueError, match='"13/01/2024" doesn\'t match format "%m/%d/%Y"'):
        sateen.frame.to_datetime(sateen.frame.Series(["01/02/2024", "13/01/2024"]))
    with pytest.raises(ValueError, match="Unable to parse string .1,5"):
        sateen.frame.to_numeric(sateen.frame.Series(["1", "1,5"]))
    with pytest.raises(ValueError, match="'1.5'"):
        sateen.frame.Series(["1", "1.5"]).astype(int)


def test_numerals_give_the_nearest_floats():
    rng = np.random.default_rng(0)
    reals = rng.standard_normal(20_000) * 10.0 ** rng.integers(-3, 12, 20_000)
    texts = [
        *map(repr, reals.tolist()),
        *(
            f"{digits}e{power}"
            for digits, power in zip(rng.integers(0, 2**63, 20_000), rng.integers(-22, 23, 20_000), strict=True)
        ),
    ]
    texts += [
        "9007199254740993",
        "9007199254740993.0",
        "1e23",
        "-0",
        "-0.0",
        ".5",
        "5.",
        " 1 ",
        "1e-320",
        "inf",
        "0" * 30 + "1",
    ]
    found = sateen.frame.Series(texts).astype(float).to_numpy()
    np.testing.assert_array_equal(found.view("int64"), np.array(list(map(float, texts))).view("int64"))


@pytest.mark.parametrize(
    "case",
    [
        "pd.to_numeric(df.whole), pd.to_numeric(df.real), pd.to_numeric(df.junk, errors='coerce'), pd.to_numeric(df.k)",
        "df.whole.astype(int), df.whole.astype('Int64'), df.real.astype('float32'), df.real.astype('Float64')",
        "df.b.astype(str), df.k.astype('string'), df.c.astype(str), df.day.astype('M8[ns]'), df.day.astype('M8[s]').astype(str), df.x.astype(bool)",
        "df.junk.astype('category'), df.c.astype(pd.CategoricalDtype(['z', 'v', 'u'], True)), df.k.astype('category').astype(float)",
        "df.k.astype(pd.CategoricalDtype([9, 0, 2, -1])), df.k.astype(pd.CategoricalDtype(ordered=True)) > 0",
        "pd.to_datetime(df.k, unit='D'), pd.to_datetime(df.x, unit='s', utc=True), pd.to_timedelta(df.k, unit='h'), pd.to_timedelta(df.x, 'min')",
        "pd.to_datetime(pd.DataFrame({'year': df.k + 2020, 'month': df.k + 3, 'day': df.k + 27, 'hour': df.k})), pd.to_datetime(df.k + 20240110, format='%Y%m%d')",
        "pd.to_datetime(df.iso, format='ISO8601'), pd.to_datetime(df.day.head(0)), pd.to_datetime(df.day[1:2]), pd.to_numeric(df.real.head(0))",
        "df.c.cat.add_categories('w'), df.c.cat.remove_categories('u'), df.c.cat.set_categories(['v', 'a'], ordered=True), df.c.cat.codes",
        "df.c.cat.reorder_categories(['v', 'z', 'u']), df.c.cat.remove_unused_categories(), df.c.cat.rename_categories(str.upper)",
        "df.junk == 'u', df.junk >= df.real, df.real != 'inf', df.c == 'u', df.c != 'absent', df.c == df.c, df.c == df.junk, df.c.cat.as_ordered() < 'v'",
        "df.x.astype('float32') * np.float64(0.1), df.k.astype('uint64') + np.int8(3), df.x.astype('float32') == np.float64(0.1)",
        "7 // df.k, 7 % df.k, df.k // 0, df.k // df.k, df.x // 0, np.inf // df.x, df.x // -np.inf, df.x % -2, df.x ** 0.5",
    ],
)
def test_conversions_and_operators(case):
    columns = {
        "whole": ["1", "-20", "003", "9223372036854775807"],
        "real": ["1.5", None, "-1e3", "inf"],
        "junk": ["u", "", "1.25", "0x10"],
    }
    columns |= {
        "k": [0, 2, -1, 2],
        "x": [0, np.nan, -3, 1e6],
        "b": [True, False, True, True],
        "day": ["2024-02-29", None, "1969-12-31", "2000-01-01"],
    }
    columns |= {
        "iso": ["2024-01-02 03:04:05", "2024-01-02", None, "2024-01-02T03:04:05.25"],
        "c": pandas.Categorical(["u", None, "v", "u"], ["z", "u", "v"]),
    }
    assert_agree(case, pandas.DataFrame(columns))


def test_dates_and_decimals_are_operands():
    """As they are for the objects that pandas reads from the same files."""
    days, prices = (
        sateen.frame.to_datetime(sateen.frame.Series(["2024-01-01", "2024-01-02"])),
        sateen.frame.Series([0.07, 0.08]),
    )
    assert (days == datetime.date(2024, 1, 2)).tolist() == (days > datetime.date(2024, 1, 1)).tolist() == [False, True]
    assert (prices <= decimal.Decimal("0.07")).tolist() == [True, False]
