"""LightGBM's text. It numbers splits and leaves apart, a leaf as a complement, and the first trees hold the base."""

import json
import re
from collections.abc import Iterable
from typing import Any

import numpy as np

from sateen.boost import _trees
from sateen.boost._model import MOST_CATEGORIES, MOST_FEATURES, MOST_OUTPUTS, Model, count_in
from sateen.boost._trees import IS_CATEGORICAL, MISSING_GOES_LEFT, NAN_IS_ZERO, ZERO_IS_MISSING, Tree, Trees

LINKS = {
    **dict.fromkeys(("binary", "cross_entropy", "multiclassova"), "sigmoid"),
    **dict.fromkeys(("poisson", "gamma", "tweedie"), "exp"),
    **dict.fromkeys(("regression", "regression_l1", "huber", "fair", "quantile", "mape"), "identity"),
    **dict.fromkeys(("lambdarank", "rank_xendcg", "custom"), "identity"),
    "multiclass": "softmax",
}
# A decision's bits: categorical, missing goes left, and two for what is missing.
MISSING_FLAGS = np.array([NAN_IS_ZERO, NAN_IS_ZERO | ZERO_IS_MISSING, 0, 0])


def _fields(text: str) -> dict[str, str]:
    return {name: value for name, _, value in (line.partition("=") for line in text.split("\n") if line)}


def _read_tree(given: dict[str, str], output: int) -> Tree:
    if given.get("is_linear", "0") != "0":
        raise NotImplementedError("linear trees are not supported")
    leaves = count_in(given["num_leaves"], "num_leaves", len(given["leaf_value"]))
    forks = leaves - 1

    def column(name: str, dtype: Any, size: int, *, is_needed: bool = True) -> Any:
        if not size or not (is_needed or given.get(name)):
            return np.zeros(size, dtype)
        if len(words := given[name].split()) != size:
            raise ValueError(f"{name} has {len(words)} numbers, not {size}")
        return np.array(list(map(float if dtype is float else int, words)), dtype)

    def both(name: str, dtype: Any) -> Any:
        return np.concatenate(
            [
                column(f"internal_{name}", dtype, forks, is_needed=False),
                column(f"leaf_{name}", dtype, leaves, is_needed=name == "value"),
            ]
        )

    def children(name: str) -> Any:
        found = column(name, np.int32, forks).astype(int)
        if (found >= forks).any():
            raise ValueError("a node has a child that the tree lacks")
        return np.concatenate([np.where(found < 0, forks + ~found, found), np.full(leaves, -1)])

    nodes, kinds = np.zeros(forks + leaves, _trees.NODE), column("decision_type", np.uint8, forks)
    nodes["hessian"], nodes["rows"] = both("weight", float), both("count", np.int64)
    splits = nodes[:forks]
    splits["feature"], splits["threshold"] = column("split_feature", np.int32, forks), column("threshold", float, forks)
    splits["gain"] = column("split_gain", float, forks, is_needed=False)
    splits["flags"] = np.where(
        kinds & 1, IS_CATEGORICAL, (kinds >> 1 & 1) * MISSING_GOES_LEFT | MISSING_FLAGS[kinds >> 2 & 3]
    )
    sets = {}
    if count := count_in(given["num_cat"], "num_cat", forks, 0):
        if len(np.unique(splits["threshold"][(kinds & 1) == 1])) != np.count_nonzero(kinds & 1):
            raise ValueError("two splits share a set of categories")
        ends = column("cat_boundaries", np.int32, count + 1)
        if ends[0] or (np.diff(ends) < 0).any() or np.diff(ends).max() > MOST_CATEGORIES // 32:
            raise ValueError("cat_boundaries do not ascend from 0")
        words = np.split(column("cat_threshold", np.uint32, ends[-1]), ends[1:-1])
        members = [np.flatnonzero(np.unpackbits(each.view(np.uint8), bitorder="little")) for each in words]
        sets = {
            k: members[count_in(splits["threshold"][k], "a set's number", count - 1, 0)]
            for k in np.flatnonzero(kinds & 1).tolist()
        }
    tree = _trees.linked(nodes, both("value", float), children("left_child"), children("right_child"), sets, output)
    assert tree.numbers is not None
    tree.numbers -= forks
    return tree


def read(text: str) -> Model:
    body, marker, rest = "\n".join(map(str.rstrip, text.splitlines())).partition("\nend of trees")
    if not body.startswith("tree\n"):
        raise ValueError('it does not begin with "tree"')
    if not marker:
        raise ValueError('it is cut short: "end of trees" is missing')
    head, *blocks = map(_fields, re.split(r"\n(?=Tree=)", body))
    objective = head.get("objective", "custom")
    name, *details = objective.split(" ")
    if name not in LINKS or "sqrt" in details:
        raise NotImplementedError(f"the objective {objective!r} is not supported")
    features = count_in(head["max_feature_idx"], "max_feature_idx", MOST_FEATURES - 1, 0) + 1
    outputs = count_in(head.get("num_tree_per_iteration", head["num_class"]), "num_tree_per_iteration", MOST_OUTPUTS)
    if len(blocks) % outputs or ("tree_sizes" in head and len(head["tree_sizes"].split()) != len(blocks)):
        raise ValueError(f"its {len(blocks)} trees are not as many as it says, or not whole rounds of {outputs}")
    trees = []
    for k, block in enumerate(blocks):
        try:
            trees.append(_read_tree(block, k % outputs))
        except ValueError as error:
            raise ValueError(f"in tree {k}, {error}") from None
    names, ranges = head["feature_names"].split(" "), head["feature_infos"].split(" ")
    if {len(names), len(ranges)} != {features}:
        raise ValueError(f"it does not name and describe each of its {features} features")
    listed = re.search(r"^pandas_categorical:(.*)$", rest, re.MULTILINE)
    return Model(
        Trees(trees, features, outputs),
        np.zeros(outputs),
        objective,
        LINKS[name],
        outputs,
        None if names == plain_names(features) else names,
        [k for k, each in enumerate(ranges) if each != "none" and not each.startswith("[")],
        [list(each) for each in (listed and json.loads(listed[1])) or []],
        {"feature_infos": ranges},
        next((float(each[8:]) for each in details if each.startswith("sigmoid:")), 1),
        "average_output" in head,
    )


def plain_names(features: int) -> list[str]:
    return [f"Column_{k}" for k in range(features)]


def as_named(labels: Iterable[object]) -> list[str]:
    """The file has no spaces in its features' names."""
    return [re.sub(r"\s", "_", str(each)) for each in labels]


def leaf_numbers(tree: Tree) -> Any:
    return np.cumsum(tree.nodes["feature"] < 0) - 1 if tree.numbers is None else tree.numbers


def _line(name: str, values: Any) -> str:
    return f"{name}={' '.join(map(str, np.asarray(values).tolist()))}\n"


def _written_tree(tree: Tree, number: int) -> str:
    is_fork = tree.nodes["feature"] >= 0
    forks, leaves = tree.nodes[is_fork], tree.nodes[~is_fork]
    places = np.where(is_fork, np.cumsum(is_fork) - 1, ~(np.cumsum(~is_fork) - 1))
    flags = forks["flags"]
    is_categorical = (flags & IS_CATEGORICAL) != 0
    missing = np.where(flags & ZERO_IS_MISSING, 1, np.where(flags & NAN_IS_ZERO, 0, 2))
    lines = {
        "Tree": [number],
        "num_leaves": [len(leaves)],
        "num_cat": [is_categorical.sum()],
        "split_feature": forks["feature"],
        "split_gain": forks["gain"],
        "threshold": np.where(is_categorical, np.cumsum(is_categorical) - 1, forks["threshold"]),
        "decision_type": is_categorical | (flags & MISSING_GOES_LEFT) << 1 | missing << 2,
        "left_child": places[forks["left"]],
        "right_child": places[forks["left"] + 1],
    }
    for kind, nodes, values in (("leaf", leaves, tree.values[~is_fork]), ("internal", forks, tree.values[is_fork])):
        lines |= {f"{kind}_value": values, f"{kind}_weight": nodes["hessian"], f"{kind}_count": nodes["rows"]}
    if is_categorical.any():
        words = []
        for members in (
            each for each, node in zip(tree.sets(), tree.nodes, strict=True) if node["flags"] & IS_CATEGORICAL
        ):
            bits = np.zeros((members.max(initial=0) // 32 + 1) * 32, bool)
            bits[members] = True
            words.append(np.packbits(bits, bitorder="little").view(np.uint32))
        lines |= {"cat_boundaries": np.cumsum([0, *map(len, words)]), "cat_threshold": np.concatenate(words)}
    return "".join(_line(*each) for each in lines.items()) + "is_linear=0\nshrinkage=1\n\n\n"


def written(model: Model) -> str:
    features, outputs = model.trees.features, model.trees.outputs
    blocks = [_written_tree(tree, k) for k, tree in enumerate(model.trees.trees)]
    names = model.names or plain_names(features)
    return "".join(
        [
            f"tree\nversion=v4\nnum_class={outputs}\nnum_tree_per_iteration={outputs}\n",
            f"label_index=0\nmax_feature_idx={features - 1}\n",
            "" if model.objective == "custom" else f"objective={model.objective}\n",
            "average_output\n" * model.averages,
            _line("feature_names", names),
            _line("feature_infos", model.notes["feature_infos"]),
            _line("tree_sizes", list(map(len, blocks))),
            "\n",
            *blocks,
            f"end of trees\n\npandas_categorical:{json.dumps(model.categories or None)}\n",
        ]
    )
