"""The 22 queries of TPC-H in pandas' API, with the specification's validation parameters, timed beside their peers.

    tpchgen-cli parquet -s 1 --output-dir tpch
    python benchmarks/frame/tpch.py tpch

Every answer is checked against DuckDB's, which runs tpch.sql. This is derived from TPC-H, and its times are not
comparable to published TPC-H results.
"""

import argparse
import re
import statistics
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from types import SimpleNamespace as Tables
from typing import Any

import duckdb
import pandas
import pyarrow as pa
import pyarrow.parquet

import sateen.frame

NAMES = ("customer", "lineitem", "nation", "orders", "part", "partsupp", "region", "supplier")
Frame = Any


def revenue(lines: Frame) -> Any:
    return lines.l_extendedprice * (1 - lines.l_discount)


def nations_of(t: Tables, region: str) -> Frame:
    return t.nation.merge(t.region[t.region.r_name == region], left_on="n_regionkey", right_on="r_regionkey")


def q1(t: Tables) -> Frame:
    cutoff = t.pd.Timestamp("1998-12-01") - t.pd.Timedelta(days=90)
    columns = ["l_returnflag", "l_linestatus", "l_quantity", "l_extendedprice", "l_discount", "l_tax"]
    lines = t.lineitem.loc[t.lineitem.l_shipdate <= cutoff, columns]
    lines["disc_price"] = revenue(lines)
    lines["charge"] = lines.disc_price * (1 + lines.l_tax)
    return lines.groupby(["l_returnflag", "l_linestatus"], as_index=False).agg(
        sum_qty=("l_quantity", "sum"),
        sum_base_price=("l_extendedprice", "sum"),
        sum_disc_price=("disc_price", "sum"),
        sum_charge=("charge", "sum"),
        avg_qty=("l_quantity", "mean"),
        avg_price=("l_extendedprice", "mean"),
        avg_disc=("l_discount", "mean"),
        count_order=("l_quantity", "size"),
    )


def q2(t: Tables) -> Frame:
    parts = t.part[(t.part.p_size == 15) & t.part.p_type.str.endswith("BRASS")]
    offers = (
        parts.merge(t.partsupp, left_on="p_partkey", right_on="ps_partkey")
        .merge(t.supplier, left_on="ps_suppkey", right_on="s_suppkey")
        .merge(nations_of(t, "EUROPE"), left_on="s_nationkey", right_on="n_nationkey")
    )
    best = offers[offers.ps_supplycost == offers.groupby("p_partkey").ps_supplycost.transform("min")]
    best = best.sort_values(["s_acctbal", "n_name", "s_name", "p_partkey"], ascending=[False, True, True, True])
    return best[["s_acctbal", "s_name", "n_name", "p_partkey", "p_mfgr", "s_address", "s_phone", "s_comment"]].head(100)


def q3(t: Tables) -> Frame:
    customers = t.customer.loc[t.customer.c_mktsegment == "BUILDING", ["c_custkey"]]
    orders = t.orders[["o_orderkey", "o_custkey", "o_orderdate", "o_shippriority"]].query("o_orderdate < '1995-03-15'")
    lines = t.lineitem.loc[t.lineitem.l_shipdate > "1995-03-15", ["l_orderkey", "l_extendedprice", "l_discount"]]
    orders = orders.merge(customers, left_on="o_custkey", right_on="c_custkey")
    lines = lines.merge(orders, left_on="l_orderkey", right_on="o_orderkey").assign(revenue=revenue)
    totals = lines.groupby(["l_orderkey", "o_orderdate", "o_shippriority"], as_index=False).revenue.sum()
    top = totals.sort_values(["revenue", "o_orderdate"], ascending=[False, True]).head(10)
    return top[["l_orderkey", "revenue", "o_orderdate", "o_shippriority"]]


def q4(t: Tables) -> Frame:
    late = t.lineitem.l_orderkey[t.lineitem.l_commitdate < t.lineitem.l_receiptdate]
    orders = t.orders[t.orders.o_orderdate.between("1993-07-01", "1993-10-01", inclusive="left")]
    return orders[orders.o_orderkey.isin(late)].groupby("o_orderpriority").size().reset_index(name="order_count")


def q5(t: Tables) -> Frame:
    orders = t.orders.loc[t.orders.o_orderdate.dt.year == 1994, ["o_orderkey", "o_custkey"]]
    lines = (
        nations_of(t, "ASIA")[["n_nationkey", "n_name"]]
        .merge(t.customer[["c_custkey", "c_nationkey"]], left_on="n_nationkey", right_on="c_nationkey")
        .merge(orders, left_on="c_custkey", right_on="o_custkey")
        .merge(
            t.lineitem[["l_orderkey", "l_suppkey", "l_extendedprice", "l_discount"]],
            left_on="o_orderkey",
            right_on="l_orderkey",
        )
        .merge(t.supplier, left_on=["l_suppkey", "n_nationkey"], right_on=["s_suppkey", "s_nationkey"])
    )
    return lines.assign(revenue=revenue).groupby("n_name").revenue.sum().sort_values(ascending=False).reset_index()


def q6(t: Tables) -> Frame:
    lines = t.lineitem[["l_shipdate", "l_discount", "l_quantity", "l_extendedprice"]].query(
        "'1994-01-01' <= l_shipdate < '1995-01-01' and 0.05 <= l_discount <= 0.07 and l_quantity < 24"
    )
    return t.pd.DataFrame({"revenue": [(lines.l_extendedprice * lines.l_discount).sum()]})


def q7(t: Tables) -> Frame:
    nations = t.nation.loc[t.nation.n_name.isin(["FRANCE", "GERMANY"]), ["n_nationkey", "n_name"]]
    suppliers = t.supplier.merge(nations, left_on="s_nationkey", right_on="n_nationkey")[["s_suppkey", "n_name"]]
    customers = t.customer.merge(nations, left_on="c_nationkey", right_on="n_nationkey")[["c_custkey", "n_name"]]
    orders = t.orders[["o_orderkey", "o_custkey"]].merge(customers, left_on="o_custkey", right_on="c_custkey")
    columns = ["l_orderkey", "l_suppkey", "l_shipdate", "l_extendedprice", "l_discount"]
    lines = (
        t.lineitem.loc[t.lineitem.l_shipdate.between("1995-01-01", "1996-12-31"), columns]
        .merge(suppliers, left_on="l_suppkey", right_on="s_suppkey")
        .merge(orders, left_on="l_orderkey", right_on="o_orderkey")
        .rename(columns={"n_name_x": "supp_nation", "n_name_y": "cust_nation"})
        .query("supp_nation != cust_nation")
    )
    lines = lines.assign(l_year=lines.l_shipdate.dt.year, revenue=revenue)
    return lines.groupby(["supp_nation", "cust_nation", "l_year"], as_index=False).revenue.sum()


def q8(t: Tables) -> Frame:
    parts = t.part.loc[t.part.p_type == "ECONOMY ANODIZED STEEL", ["p_partkey"]]
    customers = t.customer.c_custkey[t.customer.c_nationkey.isin(nations_of(t, "AMERICA").n_nationkey)]
    are_wanted = t.orders.o_orderdate.between("1995-01-01", "1996-12-31") & t.orders.o_custkey.isin(customers)
    lines = (
        t.lineitem[["l_orderkey", "l_partkey", "l_suppkey", "l_extendedprice", "l_discount"]]
        .merge(parts, left_on="l_partkey", right_on="p_partkey")
        .merge(t.orders.loc[are_wanted, ["o_orderkey", "o_orderdate"]], left_on="l_orderkey", right_on="o_orderkey")
        .merge(t.supplier, left_on="l_suppkey", right_on="s_suppkey")
        .merge(t.nation, left_on="s_nationkey", right_on="n_nationkey")
    )
    lines = lines.assign(o_year=lines.o_orderdate.dt.year, volume=revenue)
    lines["brazil"] = lines.volume.where(lines.n_name == "BRAZIL", 0)
    totals = lines.groupby("o_year")[["brazil", "volume"]].sum()
    return (totals.brazil / totals.volume).reset_index(name="mkt_share")


def q9(t: Tables) -> Frame:
    parts = t.part.loc[t.part.p_name.str.contains("green"), ["p_partkey"]]
    suppliers = t.supplier.merge(t.nation, left_on="s_nationkey", right_on="n_nationkey")[["s_suppkey", "n_name"]]
    offers = (
        t.partsupp[["ps_partkey", "ps_suppkey", "ps_supplycost"]]
        .merge(parts, left_on="ps_partkey", right_on="p_partkey")
        .merge(suppliers, left_on="ps_suppkey", right_on="s_suppkey")
    )
    lines = (
        t.lineitem[["l_orderkey", "l_partkey", "l_suppkey", "l_quantity", "l_extendedprice", "l_discount"]]
        .merge(offers, left_on=["l_partkey", "l_suppkey"], right_on=["ps_partkey", "ps_suppkey"])
        .merge(t.orders[["o_orderkey", "o_orderdate"]], left_on="l_orderkey", right_on="o_orderkey")
        .eval("sum_profit = l_extendedprice * (1 - l_discount) - ps_supplycost * l_quantity")
    )
    lines = lines.assign(nation=lines.n_name, o_year=lines.o_orderdate.dt.year)
    totals = lines.groupby(["nation", "o_year"], as_index=False).sum_profit.sum()
    return totals.sort_values(["nation", "o_year"], ascending=[True, False])


def q10(t: Tables) -> Frame:
    start = t.pd.Timestamp("1993-10-01")
    are_wanted = (t.orders.o_orderdate >= start) & (t.orders.o_orderdate < start + t.pd.DateOffset(months=3))
    lines = (
        t.lineitem.loc[t.lineitem.l_returnflag == "R", ["l_orderkey", "l_extendedprice", "l_discount"]]
        .merge(t.orders.loc[are_wanted, ["o_orderkey", "o_custkey"]], left_on="l_orderkey", right_on="o_orderkey")
        .assign(revenue=revenue)
    )
    top = (
        lines.groupby("o_custkey", as_index=False)
        .revenue.sum()
        .nlargest(20, "revenue")
        .merge(t.customer, left_on="o_custkey", right_on="c_custkey")
        .merge(t.nation, left_on="c_nationkey", right_on="n_nationkey")
    )
    return top[["c_custkey", "c_name", "revenue", "c_acctbal", "n_name", "c_address", "c_phone", "c_comment"]]


def q11(t: Tables) -> Frame:
    germany = t.nation[t.nation.n_name == "GERMANY"]
    suppliers = t.supplier.merge(germany, left_on="s_nationkey", right_on="n_nationkey")
    stock = t.partsupp[t.partsupp.ps_suppkey.isin(suppliers.s_suppkey)]
    values = (stock.ps_supplycost * stock.ps_availqty).groupby(stock.ps_partkey).sum().round(2)
    # The specification's fraction, 0.0001 over the scale factor, is one over the number of suppliers.
    large = values[values > values.sum() / len(t.supplier)].reset_index(name="value")
    return large.sort_values(["value", "ps_partkey"], ascending=[False, True])


def q12(t: Tables) -> Frame:
    lines = t.lineitem[["l_orderkey", "l_shipmode", "l_shipdate", "l_commitdate", "l_receiptdate"]].query(
        "l_shipmode in ['MAIL', 'SHIP'] and l_shipdate < l_commitdate < l_receiptdate"
        " and '1994-01-01' <= l_receiptdate < '1995-01-01'"
    )
    lines = lines.merge(t.orders[["o_orderkey", "o_orderpriority"]], left_on="l_orderkey", right_on="o_orderkey")
    is_high = lines.o_orderpriority.isin(["1-URGENT", "2-HIGH"])
    lines = lines.assign(high_line_count=is_high.astype(int), low_line_count=(~is_high).astype(int))
    return lines.groupby("l_shipmode", as_index=False)[["high_line_count", "low_line_count"]].sum()


def q13(t: Tables) -> Frame:
    orders = t.orders.loc[~t.orders.o_comment.str.contains("special.*requests"), ["o_orderkey", "o_custkey"]]
    joined = t.customer[["c_custkey"]].merge(orders, how="left", left_on="c_custkey", right_on="o_custkey")
    counts = joined.groupby("c_custkey").agg(c_count=("o_orderkey", "count"))
    spread = counts.c_count.value_counts().reset_index(name="custdist")
    return spread.sort_values(["custdist", "c_count"], ascending=False)


def q14(t: Tables) -> Frame:
    are_wanted = t.lineitem.l_shipdate.between("1995-09-01", "1995-09-30")
    lines = t.lineitem.loc[are_wanted, ["l_partkey", "l_extendedprice", "l_discount"]]
    lines = lines.merge(t.part[["p_partkey", "p_type"]], left_on="l_partkey", right_on="p_partkey")
    volume = revenue(lines)
    return t.pd.DataFrame({"promo_revenue": [100 * volume[lines.p_type.str.startswith("PROMO")].sum() / volume.sum()]})


def q15(t: Tables) -> Frame:
    are_wanted = t.lineitem.l_shipdate.between("1996-01-01", "1996-03-31")
    lines = t.lineitem.loc[are_wanted, ["l_suppkey", "l_extendedprice", "l_discount"]].assign(total_revenue=revenue)
    totals = lines.groupby("l_suppkey", as_index=False).total_revenue.sum()
    best = totals[totals.total_revenue == totals.total_revenue.max()]
    best = best.merge(t.supplier, left_on="l_suppkey", right_on="s_suppkey").sort_values("s_suppkey")
    return best[["s_suppkey", "s_name", "s_address", "s_phone", "total_revenue"]]


def q16(t: Tables) -> Frame:
    parts = t.part[
        (t.part.p_brand != "Brand#45")
        & ~t.part.p_type.str.startswith("MEDIUM POLISHED")
        & t.part.p_size.isin([49, 14, 23, 45, 19, 3, 36, 9])
    ]
    blamed = t.supplier.s_suppkey[t.supplier.s_comment.str.contains("Customer.*Complaints")]
    offers = t.partsupp.loc[~t.partsupp.ps_suppkey.isin(blamed), ["ps_partkey", "ps_suppkey"]]
    keys = ["p_brand", "p_type", "p_size"]
    offers = offers.merge(parts[["p_partkey", *keys]], left_on="ps_partkey", right_on="p_partkey")
    counts = offers.groupby(keys).ps_suppkey.nunique().reset_index(name="supplier_cnt")
    return counts.sort_values(["supplier_cnt", *keys], ascending=[False, True, True, True])


def q17(t: Tables) -> Frame:
    parts = t.part.loc[(t.part.p_brand == "Brand#23") & (t.part.p_container == "MED BOX"), ["p_partkey"]]
    lines = t.lineitem[["l_partkey", "l_quantity", "l_extendedprice"]]
    lines = lines.merge(parts, left_on="l_partkey", right_on="p_partkey")
    small = lines[lines.l_quantity < 0.2 * lines.groupby("l_partkey").l_quantity.transform("mean")]
    return t.pd.DataFrame({"avg_yearly": [small.l_extendedprice.sum() / 7]})


def q18(t: Tables) -> Frame:
    totals = t.lineitem.groupby("l_orderkey", as_index=False).agg(sum_qty=("l_quantity", "sum"))
    large = (
        totals[totals.sum_qty > 300]
        .merge(t.orders, left_on="l_orderkey", right_on="o_orderkey")
        .merge(t.customer, left_on="o_custkey", right_on="c_custkey")
        .sort_values(["o_totalprice", "o_orderdate"], ascending=[False, True])
    )
    return large[["c_name", "c_custkey", "o_orderkey", "o_orderdate", "o_totalprice", "sum_qty"]].head(100)


def q19(t: Tables) -> Frame:
    are_wanted = t.lineitem.l_shipmode.isin(["AIR", "AIR REG"]) & (t.lineitem.l_shipinstruct == "DELIVER IN PERSON")
    lines = t.lineitem.loc[are_wanted, ["l_partkey", "l_quantity", "l_extendedprice", "l_discount"]].merge(
        t.part[["p_partkey", "p_brand", "p_container", "p_size"]], left_on="l_partkey", right_on="p_partkey"
    )

    def are(brand: str, containers: list[str], quantity: int, size: int) -> Any:
        return (
            (lines.p_brand == brand)
            & lines.p_container.isin(containers)
            & lines.l_quantity.between(quantity, quantity + 10)
            & lines.p_size.between(1, size)
        )

    chosen = lines[
        are("Brand#12", ["SM CASE", "SM BOX", "SM PACK", "SM PKG"], 1, 5)
        | are("Brand#23", ["MED BAG", "MED BOX", "MED PKG", "MED PACK"], 10, 10)
        | are("Brand#34", ["LG CASE", "LG BOX", "LG PACK", "LG PKG"], 20, 15)
    ]
    return t.pd.DataFrame({"revenue": [revenue(chosen).sum()]})


def q20(t: Tables) -> Frame:
    parts = t.part.p_partkey[t.part.p_name.str.startswith("forest")]
    lines = t.lineitem[(t.lineitem.l_shipdate.dt.year == 1994) & t.lineitem.l_partkey.isin(parts)]
    shipped = lines.groupby(["l_partkey", "l_suppkey"], as_index=False).l_quantity.sum()
    offers = t.partsupp.merge(shipped, left_on=["ps_partkey", "ps_suppkey"], right_on=["l_partkey", "l_suppkey"])
    suppliers = t.supplier[t.supplier.s_suppkey.isin(offers.query("ps_availqty > 0.5 * l_quantity").ps_suppkey)]
    suppliers = suppliers.merge(t.nation[t.nation.n_name == "CANADA"], left_on="s_nationkey", right_on="n_nationkey")
    return suppliers[["s_name", "s_address"]].sort_values("s_name")


def q21(t: Tables) -> Frame:
    lines = t.lineitem[["l_orderkey", "l_suppkey"]]
    is_shared = lines.groupby("l_orderkey").l_suppkey.transform("nunique") > 1
    late = lines[is_shared & (t.lineitem.l_receiptdate > t.lineitem.l_commitdate)]
    alone = late[late.groupby("l_orderkey").l_suppkey.transform("nunique") == 1]
    alone = alone[alone.l_orderkey.isin(t.orders.o_orderkey[t.orders.o_orderstatus == "F"])]
    nation = t.nation[t.nation.n_name == "SAUDI ARABIA"]
    suppliers = t.supplier.merge(nation, left_on="s_nationkey", right_on="n_nationkey")[["s_suppkey", "s_name"]]
    waits = alone.merge(suppliers, left_on="l_suppkey", right_on="s_suppkey").groupby("s_name").size()
    return waits.reset_index(name="numwait").sort_values(["numwait", "s_name"], ascending=[False, True]).head(100)


def q22(t: Tables) -> Frame:
    customers = t.customer[["c_custkey", "c_acctbal"]].assign(cntrycode=t.customer.c_phone.str[:2])
    customers = customers[customers.cntrycode.isin(["13", "31", "23", "29", "30", "18", "17"])]
    is_rich = customers.c_acctbal > customers.c_acctbal[customers.c_acctbal > 0].mean()
    idle = customers[is_rich & ~customers.c_custkey.isin(t.orders.o_custkey)]
    return idle.groupby("cntrycode", as_index=False).agg(
        numcust=("c_custkey", "count"), totacctbal=("c_acctbal", "sum")
    )


QUERIES: dict[int, Callable[[Tables], Frame]] = {number: globals()[f"q{number}"] for number in range(1, 23)}
SQL = dict(enumerate(re.findall(r"(?ms)^(?:select|with).*?;", Path(__file__).with_suffix(".sql").read_text()), 1))


def load_in_sateen(folder: Path) -> Tables:
    return Tables(pd=sateen.frame, **{name: sateen.frame.read_parquet(folder / f"{name}.parquet") for name in NAMES})


def load_in_pandas(folder: Path) -> Tables:
    """With floats and times. `read_parquet` would give Python objects, which are many times slower."""

    def read(name: str) -> Frame:
        table = pyarrow.parquet.read_table(folder / f"{name}.parquet")
        for place, field in enumerate(table.schema):
            if pa.types.is_decimal(field.type):  # The direct cast does not give the nearest float.
                table = table.set_column(place, field.name, table[place].cast(pa.string()).cast(pa.float64()))
        return table.to_pandas(date_as_object=False)

    return Tables(pd=pandas, **{name: read(name) for name in NAMES})


def load_in_duckdb(folder: Path) -> Any:
    database = duckdb.connect()
    for name in NAMES:
        database.read_parquet(str(folder / f"{name}.parquet")).create(name)
    return database


def answer(number: int, tables: Tables) -> Frame:
    """On the host."""
    result = QUERIES[number](tables)
    return result if tables.pd is pandas else result.to_pandas()


def check(found: Frame, expected: Frame) -> None:
    expected = expected.astype(found.dtypes.to_dict() | dict.fromkeys(expected.select_dtypes(float), float))
    pandas.testing.assert_frame_equal(found.reset_index(drop=True), expected, check_dtype=False, rtol=1e-11)


def least_time(run: Callable[[], object], runs: int) -> float:
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        run()
        times.append(time.perf_counter() - start)
    return min(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="with the Parquet files of tpchgen-cli")
    parser.add_argument("--runs", type=int, default=3, help="of which the fastest counts")
    parser.add_argument("--queries", type=int, nargs="+", choices=QUERIES, default=list(QUERIES), metavar="N")
    given = parser.parse_args()
    ours, theirs, database = (load(given.folder) for load in (load_in_sateen, load_in_pandas, load_in_duckdb))

    def in_duckdb(number: int) -> Frame:
        return database.sql(SQL[number]).df()

    print(f"{len(ours.lineitem):,} line items on {ours.lineitem.device}; milliseconds")
    print(f"{'query':>5} {'Sateen':>9} {'pandas':>9} {'DuckDB':>9}")
    rows = []
    for number in given.queries:
        for tables in (ours, theirs):
            check(answer(number, tables), in_duckdb(number))
        runs = (partial(answer, number, ours), partial(answer, number, theirs), partial(in_duckdb, number))
        rows.append([1e3 * least_time(run, given.runs) for run in runs])
        print(f"{number:>5}", *(f"{each:>9.1f}" for each in rows[-1]), flush=True)
    print("total", *(f"{sum(column):>9.1f}" for column in zip(*rows, strict=True)))
    for place, peer in enumerate(("pandas", "DuckDB"), 1):
        ratio = statistics.geometric_mean(row[place] / row[0] for row in rows)
        print(f"{ratio:.2f}x the speed of {peer} (geometric mean)")


if __name__ == "__main__":
    main()
