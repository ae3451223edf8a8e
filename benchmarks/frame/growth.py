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


def memory_ratio(engine: Sateen, question: Question, right: str) -> float:
    """The peak over the bytes of the inputs and the output."""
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
        for (label, question), ratio in zip(questions.items(), ratios, strict=True):
            right = next((name for name in ("small", "medium", "big") if f"JOIN {name}" in question.sql), None)
            memory = f"   memory {memory_ratio(engine, question, right):.2f}" if right else ""
            print(f"{label:44}time {ratio:5.1f}{memory}", flush=True)
        print(f"{'geometric mean':44}time {statistics.geometric_mean(ratios):5.1f}")


if __name__ == "__main__":
    main()
