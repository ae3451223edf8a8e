"""Random tables of the db-benchmark's shapes: 100 values in a small key, no missing values, and rows in no order."""

from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import compute


def names(numbers: Any, digits: int = 0) -> Any:
    text = compute.ascii_lpad(pa.array(numbers).cast(pa.large_string()), digits, "0")
    return compute.binary_replace_slice(text, 0, 0, "id")


def named(places: Any, numbers: Any, as_text: bool, digits: int = 0) -> Any:
    words = names(numbers, digits)
    return words.take(places) if as_text else pa.DictionaryArray.from_arrays(places, words)


def group_tables(rows: int, as_text: bool) -> dict[str, pa.Table]:
    random = np.random.default_rng(1)
    few, many = 100, max(rows // 100, 1)

    def below(count: int) -> Any:
        return random.integers(count, size=rows, dtype=np.int32)

    def key(count: int, digits: int) -> Any:
        return named(below(count), np.arange(count) + 1, as_text, digits)

    columns = {"id1": key(few, 3), "id2": key(few, 3), "id3": key(many, 10)}
    columns |= {
        name: below(count) + 1 for name, count in {"id4": few, "id5": few, "id6": many, "v1": 5, "v2": 15}.items()
    }
    return {"x": pa.table({**columns, "v3": (random.random(rows) * 100).round(6)})}


def join_tables(rows: int, as_text: bool) -> dict[str, pa.Table]:
    """Nine in ten of a key's values are on both sides. The key whose values all differ is always kept as strings."""
    random = np.random.default_rng(2)
    counts = [max(rows // 10**6, 10), max(rows // 10**3, 10), rows]
    pools = [random.permutation(count + count // 10).astype(np.int32) + 1 for count in counts]

    def table(size: int, keys: int, is_left: bool) -> pa.Table:
        numbers, words = {}, {}
        for k, (count, pool) in enumerate(zip(counts[:keys], pools, strict=False)):
            values = pool[:count] if is_left else pool[-count:]
            if count == size:
                places = random.permutation(size).astype(np.int32)
            else:
                places = random.integers(count, size=size, dtype=np.int32)
            numbers[f"id{k + 1}"] = values[places]
            words[f"id{k + 4}"] = names(numbers["id3"]) if k == 2 else named(places, values, as_text)
        return pa.table({**numbers, **words, "v1" if is_left else "v2": (random.random(size) * 100).round(6)})

    right = {name: table(counts[k], k + 1, False) for k, name in enumerate(("small", "medium", "big"))}
    return {"x": table(rows, 3, True), **right}
