"""XGBoost's JSON. A number goes left there if it is below a float, and the categories that a split names go right."""

import json
from itertools import pairwise
from typing import Any

import numpy as np
import scipy.special

from sateen.boost._model import MOST_CATEGORIES, MOST_FEATURES, MOST_OUTPUTS, Model, count_in
from sateen.boost._trees import IS_CATEGORICAL, MISSING_GOES_LEFT, NODE, Tree, Trees, in_order, linked

LINKS = {
    **dict.fromkeys(("reg:logistic", "binary:logistic"), "sigmoid"),
    **dict.fromkeys(("count:poisson", "reg:gamma", "reg:tweedie", "survival:cox", "survival:aft"), "exp"),
    **dict.fromkeys(("multi:softprob", "multi:softmax"), "softmax"),
    **dict.fromkeys(("reg:squarederror", "reg:linear", "reg:squaredlogerror", "reg:pseudohubererror"), "identity"),
    **dict.fromkeys(("reg:absoluteerror", "reg:quantileerror", "binary:logitraw"), "identity"),
    **dict.fromkeys(("rank:ndcg", "rank:pairwise", "rank:map"), "identity"),
    "binary:hinge": "step",
}
LARGEST = np.finfo(np.float32).max
NO_PARENT = 2**31 - 1
CATEGORY_TYPES = {"int8": 9, "uint8": 10, "int16": 11, "int32": 13, "int64": 15}


def base_margins(link: str, scores: Any) -> Any:
    """Of the base scores, which the file holds as floats."""
    with np.errstate(all="ignore"):
        held = np.asarray(scores, np.float32).astype(float)
        return scipy.special.logit(held) if link == "sigmoid" else np.log(held) if link == "exp" else held


def base_scores(link: str, margins: Any) -> Any:
    return np.float32(
        scipy.special.expit(margins) if link == "sigmoid" else np.exp(margins) if link == "exp" else margins
    )


def _read_tree(given: dict[str, Any], output: int, scale: float) -> Tree:
    count = count_in(given["tree_param"]["num_nodes"], "num_nodes", len(given["left_children"]))
    if int(given["tree_param"].get("size_leaf_vector", 1)) > 1:
        raise NotImplementedError("trees with several values in a leaf are not supported")

    def column(name: str, dtype: Any, size: int | None = count) -> Any:
        values = np.array(given[name], np.int8 if dtype is bool else dtype).astype(dtype)
        if values.ndim != 1 or size not in (None, len(values)):
            raise ValueError(f"{name} must be a list of {size} numbers")
        return values

    nodes, conditions = np.zeros(count, NODE), column("split_conditions", np.float32)
    left, right = column("left_children", np.int32), column("right_children", np.int32)
    is_categorical = column("split_type", bool) & (left != -1) if "split_type" in given else np.zeros(count, bool)
    nodes["feature"], nodes["gain"], nodes["hessian"] = (
        column("split_indices", np.int32),
        column("loss_changes", float),
        column("sum_hessian", float),
    )
    nodes["threshold"] = np.where(is_categorical, 0, np.nextafter(conditions, np.float32(-np.inf)))
    nodes["flags"] = (
        column("default_left", bool) != is_categorical
    ) * MISSING_GOES_LEFT + is_categorical * IS_CATEGORICAL
    sets = {}
    if is_categorical.any():
        members, owners = column("categories", np.int32, None), column("categories_nodes", np.int32, None)
        firsts, sizes = (
            column(name, np.int32, len(owners)).tolist() for name in ("categories_segments", "categories_sizes")
        )
        if (
            min(*firsts, *sizes, 0, members.min(initial=0)) < 0
            or sum(sizes) > len(members)
            or members.max(initial=0) >= MOST_CATEGORIES
        ):
            raise ValueError("the categories do not match their segments")
        sets = {
            owner: members[first : first + size]
            for owner, first, size in zip(owners.tolist(), firsts, sizes, strict=True)
        }
    return linked(
        nodes,
        conditions.astype(float) * scale,
        np.where(is_categorical, right, left),
        np.where(is_categorical, left, right),
        sets,
        output,
    )


def _read_categories(encodings: list[dict[str, Any]], categorical: list[int]) -> list[list[Any]]:
    def labels(given: dict[str, Any]) -> list[Any]:
        if "offsets" not in given:
            return [int(each) for each in given["values"]]
        letters = bytes(each & 255 for each in given["values"])
        return [letters[first:end].decode(errors="replace") for first, end in pairwise(given["offsets"])]

    columns = list(map(labels, encodings))
    found = [each for k, each in enumerate(columns) if k in categorical]
    if any(columns) and (len(found) != len(categorical) or sum(map(len, found)) != sum(map(len, columns))):
        raise ValueError("its categories are not those of its categorical features")
    return found if any(columns) else []


def read(text: str) -> Model:
    learner = json.loads(text)["learner"]
    booster, sizes, objective = learner["gradient_booster"], learner["learner_model_param"], learner["objective"]
    if booster["name"] not in ("gbtree", "dart") or objective["name"] not in LINKS:
        raise NotImplementedError(
            f"a {booster['name']!r} model with the objective {objective['name']!r} is not supported"
        )
    forest = booster.get("gbtree", booster)["model"]
    features = count_in(sizes["num_feature"], "num_feature", MOST_FEATURES)
    outputs = max(
        count_in(sizes["num_class"], "num_class", MOST_OUTPUTS, 0),
        count_in(sizes.get("num_target", 1), "num_target", MOST_OUTPUTS),
    )
    count, per_round = (
        len(forest["trees"]),
        outputs * count_in(forest["gbtree_model_param"].get("num_parallel_tree", 1), "num_parallel_tree", 2**20),
    )
    if int(forest["gbtree_model_param"]["num_trees"]) != count or count % per_round:
        raise ValueError(f"its {count} trees are not as many as it says, or not whole rounds of {per_round}")
    trees = []
    for k, (tree, output, scale) in enumerate(
        zip(forest["trees"], forest["tree_info"], booster.get("weight_drop", [1] * count), strict=True)
    ):
        try:
            trees.append(_read_tree(tree, count_in(output, "its output", outputs - 1, 0), float(scale)))
        except ValueError as error:
            raise ValueError(f"in tree {k}, {error}") from None
    link = LINKS[objective["name"]]
    base = np.broadcast_to(base_margins(link, json.loads(sizes["base_score"])), outputs).copy()
    names, kinds = [str(each) for each in learner.get("feature_names", [])], list(learner.get("feature_types", []))
    if not np.isfinite(base).all() or {len(names), len(kinds)} - {0, features}:
        raise ValueError("its base score, or its features' names or types, do not suit it")
    notes = {str(name): str(value) for name, value in learner.get("attributes", {}).items()}
    if "best_iteration" in notes:
        (
            count_in(notes["best_iteration"], "best_iteration", count // per_round - 1, 0),
            float(notes.get("best_score", 0)),
        )
    categorical, encodings = [k for k, kind in enumerate(kinds) if kind == "c"], forest.get("cats", {}).get("enc", [])
    return Model(
        Trees(trees, features, outputs),
        base,
        objective,
        link,
        per_round,
        names or None,
        categorical,
        _read_categories(encodings, categorical),
        notes,
        category_types={k: int(each["type"]) for k, each in enumerate(encodings) if "type" in each},
    )


def file_order(tree: Tree) -> tuple[Any, Any]:
    nodes = tree.nodes
    swaps = (nodes["flags"] & IS_CATEGORICAL) != 0
    return in_order(np.where(nodes["feature"] < 0, -1, nodes["left"] + swaps), nodes["left"] + ~swaps)


def _written_tree(tree: Tree, number: int, features: int) -> dict[str, Any]:
    order, left = file_order(tree)
    nodes, values, is_fork = tree.nodes[order], tree.values[order], left >= 0
    is_categorical = (nodes["flags"] & IS_CATEGORICAL) != 0
    near = nodes["threshold"].clip(-LARGEST, LARGEST).astype(np.float32)
    above = np.where(near > nodes["threshold"], near, np.nextafter(near, LARGEST))
    all_sets = tree.sets() if is_categorical.any() else []
    sets = [all_sets[k].tolist() for k in order[is_categorical]]
    return {
        "base_weights": values.tolist(),
        "categories": [member for each in sets for member in each],
        "categories_nodes": np.flatnonzero(is_categorical).tolist(),
        "categories_segments": np.cumsum([0, *map(len, sets)])[:-1].tolist(),
        "categories_sizes": list(map(len, sets)),
        "default_left": (((nodes["flags"] & MISSING_GOES_LEFT) != 0) != is_categorical).astype(int).tolist(),
        "id": number,
        "left_children": left.tolist(),
        "loss_changes": nodes["gain"].tolist(),
        "parents": [NO_PARENT, *np.repeat(np.flatnonzero(is_fork), 2).tolist()],
        "right_children": (left + is_fork).tolist(),
        "split_conditions": np.where(is_fork, above, values).tolist(),
        "split_indices": np.maximum(nodes["feature"], 0).tolist(),
        "split_type": is_categorical.astype(int).tolist(),
        "sum_hessian": nodes["hessian"].tolist(),
        "tree_param": {
            "num_deleted": "0",
            "num_feature": str(features),
            "num_nodes": str(len(nodes)),
            "size_leaf_vector": "1",
        },
    }


def _written_categories(model: Model) -> dict[str, Any]:
    if not model.categories:
        return {"enc": [], "feature_segments": [], "sorted_idx": []}
    by_feature = dict(zip(model.categorical, model.categories, strict=True))
    columns = [by_feature.get(feature, []) for feature in range(model.trees.features)]

    def encoded(feature: int, labels: list[Any]) -> dict[str, Any]:
        if labels and not isinstance(labels[0], str):
            return {
                "type": model.category_types.get(feature, CATEGORY_TYPES["int64"]),
                "values": [int(each) for each in labels],
            }
        words = [each.encode() for each in labels]
        return {
            "offsets": np.cumsum([0, *map(len, words)]).tolist() if words else [],
            "values": np.frombuffer(b"".join(words), np.int8).tolist(),
        }

    return {
        "enc": [encoded(*each) for each in enumerate(columns)],
        "feature_segments": np.cumsum([0, *map(len, columns)]).tolist(),
        "sorted_idx": [k for labels in columns for k in sorted(range(len(labels)), key=labels.__getitem__)],
    }


def written(model: Model) -> str:
    features, outputs, trees = model.trees.features, model.trees.outputs, model.trees.trees
    forest = {
        "cats": _written_categories(model),
        "gbtree_model_param": {
            "num_parallel_tree": str(model.trees_per_round // outputs),
            "num_trees": str(len(trees)),
        },
        "iteration_indptr": list(range(0, len(trees) + 1, model.trees_per_round)),
        "tree_info": [tree.output for tree in trees],
        "trees": [_written_tree(tree, k, features) for k, tree in enumerate(trees)],
    }
    has_classes = model.link == "softmax"
    learner = {
        "attributes": model.notes,
        "feature_names": model.names or [],
        "feature_types": ["c" if k in model.categorical else "float" for k in range(features)]
        if model.categorical
        else [],
        "gradient_booster": {"model": forest, "name": "gbtree"},
        "learner_model_param": {
            "base_score": json.dumps(base_scores(model.link, model.base).tolist()),
            "boost_from_average": "1",
            "num_class": str(outputs * has_classes),
            "num_feature": str(features),
            "num_target": str(1 if has_classes else outputs),
        },
        "objective": model.objective,
    }
    return json.dumps(
        {"learner": learner, "version": [3, 2, 0]}, separators=(",", ":"), ensure_ascii=False, allow_nan=False
    )
