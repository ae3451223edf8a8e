#!/usr/bin/env python3
"""Prints how the db-benchmark's questions grow with ten times the rows, and the memory that its joins need.

A join's memory is the least limit of the device's pool under which it finishes, with its inputs counted.
"""

import argparse
import statistics

from db_benchmark import Sateen, measure
from db_questions import GROUPS, JOINS, Question
from db_tables import group_tables, join_tables

import sateen


def memory_ratio(engine: Sateen, question: Question) -> float:
    """The peak over the bytes of the inputs and the output."""
    right = next(name for name in ("small", "medium", "big") if f"JOIN {name}" in question.sql)
    pool = sateen.Device().pool
    inputs = sum(int(engine.tables[name].memory_usage(index=False).sum()) for name in ("x", right))
    whole = inputs + int(engine.answer(question).memory_usage(index=False).sum())
    others = pool.used_bytes - inputs
    low, high = 0.0, 8.0
    while high - low > 0.05:
        middle = (low + high) / 2
        pool.limit = others + int(middle * whole)
        try:
            engine.answer(question)
            high = middle
        except MemoryError:
            low = middle
    pool.limit = None
    return high


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=float, default=1e6, help="the smaller size")
    rows = int(parser.parse_args().rows)
    for make, questions in ((group_tables, GROUPS), (join_tables, JOINS)):
        times = []
        for size in (rows, 10 * rows):
            engine = None
            engine = Sateen(make(size, False))
            times.append([measure(engine, each, 3)[0] for each in questions.values()])
        assert engine is not None
        ratios = [large / small for small, large in zip(*times, strict=True)]
        cells = {label.split(":")[0]: ratio for label, ratio in zip(questions, ratios, strict=True)}
        cells["Geometric mean"] = statistics.geometric_mean(ratios)
        print(f"\n| | {' | '.join(cells)} |\n|---|{'---|' * len(cells)}")
        print("| Time for ten times the rows |", *(f"{each:.1f} |" for each in cells.values()))
        if questions is JOINS:
            shares = [memory_ratio(engine, each) for each in questions.values()]
            print("| Memory over inputs and output |", *(f"{each:.2f} |" for each in shares), "|", flush=True)


if __name__ == "__main__":
    main()
