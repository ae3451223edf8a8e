#!/usr/bin/env python3
"""Times the db-benchmark's group-by and join questions in Sateen and its peers, and checks that the answers agree.

The tables have that benchmark's shapes. Each time is the best of a few runs, with the tables already loaded, and with
the whole answer made.
"""

import argparse
import gc
import math
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

import pyarrow as pa
from db_questions import GROUPS, JOINS, Question
from db_tables import group_tables, join_tables

# How many rows an answer has, and the sums of its columns of results.
Summary = tuple[float, ...]


class Pandas:
    def __init__(self, tables: dict[str, pa.Table]) -> None:
        self.tables = {name: self.load(table) for name, table in tables.items()}

    def load(self, table: pa.Table) -> Any:
        return table.to_pandas()

    def answer(self, question: Question) -> Any:
        return question.pandas(**self.tables)

    def summary(self, answer: Any, results: list[str]) -> Summary:
        return len(answer), *(float(answer[name].sum()) for name in results)


class Sateen(Pandas):
    def load(self, table: pa.Table) -> Any:
        import sateen.frame

        return sateen.frame.from_pandas(table.to_pandas())

    def answer(self, question: Question) -> Any:
        import sateen

        answer = super().answer(question)
        sateen.synchronize()
        return answer


class Polars(Pandas):
    def load(self, table: pa.Table) -> Any:
        import polars

        return polars.DataFrame(table).lazy()

    def answer(self, question: Question) -> Any:
        import polars

        return question.polars(polars, **self.tables).collect()


class DuckDB(Pandas):
    def __init__(self, tables: dict[str, pa.Table]) -> None:
        import duckdb

        self.database = duckdb.connect()
        for name, table in tables.items():
            self.database.register(f"given_{name}", table)
        first = next(iter(tables.values()))
        enums = [field.name for field in first.schema if pa.types.is_dictionary(field.type) and field.name != "id3"]
        for label in enums:
            having = (name for name, table in tables.items() if label in table.column_names)
            values = " UNION ".join(f"SELECT DISTINCT {label} FROM given_{name}" for name in having)
            self.database.execute(f"CREATE TYPE {label}_values AS ENUM ({values})")
        for name, table in tables.items():
            columns = (f"{each}::{each}_values AS {each}" if each in enums else each for each in table.column_names)
            self.database.execute(f"CREATE TABLE {name} AS SELECT {', '.join(columns)} FROM given_{name}")

    def answer(self, question: Question) -> Any:
        return Answer(self.database, question.sql)

    def summary(self, answer: Any, results: list[str]) -> Summary:
        sums = ", ".join(f"sum({name})" for name in results)
        return tuple(map(float, self.database.execute(f"SELECT count(*), {sums} FROM answer").fetchall()[0]))


class Answer:
    """A table of DuckDB's, which is dropped outside the timing as the others' answers are."""

    def __init__(self, database: Any, query: str) -> None:
        self.database = database.execute(f"CREATE TABLE answer AS {query}")

    def __del__(self) -> None:
        self.database.execute("DROP TABLE answer")


ENGINES: dict[str, type[Pandas]] = {"sateen": Sateen, "pandas": Pandas, "polars": Polars, "duckdb": DuckDB}
HEADINGS = {"pandas": "pandas", "polars": "Polars", "duckdb": "DuckDB"}


def measure(engine: Pandas, question: Question, seconds: float) -> tuple[float, Summary]:
    if isinstance(engine, Sateen):
        engine.answer(question)  # Its kernels are compiled.
    times: list[float] = []
    while not times or (len(times) < 5 and sum(times) < seconds):
        answer = None
        start = time.perf_counter()
        answer = engine.answer(question)
        times.append(time.perf_counter() - start)
    return min(times), engine.summary(answer, question.results)


def compare(make: Callable[[], dict[str, pa.Table]], questions: dict[str, Question], given: argparse.Namespace) -> None:
    questions = {name: each for name, each in questions.items() if not given.only or name.split(":")[0] in given.only}
    if not questions:
        return
    tables = make()
    found = {}
    for name in ("sateen", *given.peers):
        engine = ENGINES[name](tables)
        found[name] = [measure(engine, each, given.seconds) for each in questions.values()]
        print(f"{name}, ms:", *(f"{seconds * 1e3:.1f}" for seconds, _ in found[name]), file=sys.stderr, flush=True)
        del engine
        gc.collect()
    print(f"\n| Question | ms | {' | '.join(HEADINGS[peer] for peer in given.peers)} |")
    print("|---|---|" + "---|" * len(given.peers))
    times = {name: [seconds for seconds, _ in results] for name, results in found.items()}
    rows = {label: {name: each[k] for name, each in times.items()} for k, label in enumerate(questions)}
    mean = f"**Geometric mean of the {'joins' if next(iter(questions)) in JOINS else 'group-bys'}**"
    rows[mean] = {name: statistics.geometric_mean(each) for name, each in times.items()}
    for label, row in rows.items():
        figures = [row["sateen"] * 1e3, *(row[peer] / row["sateen"] for peer in given.peers)]
        print(
            f"| {label} |",
            *(f"{each:,.{0 if each >= 10 else 1 if each >= 2 else 2}f} |" for each in figures),
            flush=True,
        )
    for peer in given.peers:
        for label, (_, ours), (_, theirs) in zip(questions, found["sateen"], found[peer], strict=True):
            if not all(math.isclose(a, b, rel_tol=1e-8) for a, b in zip(ours, theirs, strict=True)):
                raise SystemExit(f"{label}: Sateen's answer sums to {ours}, and {peer}'s to {theirs}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=float, default=1e7)
    parser.add_argument("--peers", nargs="*", choices=list(ENGINES)[1:], default=["pandas", "polars"])
    parser.add_argument("--only", nargs="*", help="questions, such as g3 and j5")
    parser.add_argument("--text", action="store_true", help="keep the keys as strings, and not as categories")
    parser.add_argument("--seconds", type=float, default=1.5, help="a question is not run again after so long")
    given = parser.parse_args()
    compare(lambda: group_tables(int(given.rows), given.text), GROUPS, given)
    compare(lambda: join_tables(int(given.rows), given.text), JOINS, given)


if __name__ == "__main__":
    main()
