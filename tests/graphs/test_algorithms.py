"""Against NetworkX, on graphs large enough for several workers and for a search to turn round."""

import copy
import pickle

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import sateen.array as xp
import sateen.frame
from sateen import graph as sg

pytestmark = pytest.mark.filterwarnings("ignore:Note. conversions to backend graphs")


def skewed(kind, nodes=3000, edges=24000, seed=0, *, loops=True):
    random = np.random.default_rng(seed)
    ends = (random.random((edges, 2)) ** 3 * nodes).astype(int)
    made = kind()
    made.add_nodes_from(f"n{k}" for k in random.permutation(nodes))
    weights = random.integers(1, 20, edges).tolist()
    made.add_edges_from(
        (f"n{u}", f"n{v}", {"weight": w, "real": w * 0.37})
        for (u, v), w in zip(ends, weights, strict=True)
        if loops or u != v
    )
    return made


KINDS = [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph]
SIMPLE = KINDS[:2]


def agree(name, G, *arguments, **named):
    expected = getattr(nx, name)(G, *arguments, **named)
    assert getattr(nx, name)(G, *arguments, **named, backend="sateen") == pytest.approx(expected, rel=1e-9, abs=1e-13)


def as_sets(parts):
    return set(map(frozenset, parts))


@pytest.mark.parametrize("kind", KINDS)
def test_searches(kind):
    G = skewed(kind)
    for source, cutoff in (("n0", None), ("n2000", None), ("n7", 2)):
        agree("single_source_shortest_path_length", G, source, cutoff)
        agree("single_target_shortest_path_length", G, source, cutoff)
        assert list(sg.bfs_edges(G, source, depth_limit=cutoff)) == list(nx.bfs_edges(G, source, depth_limit=cutoff))
        assert sg.single_source_shortest_path(G, source, cutoff) == nx.single_source_shortest_path(G, source, cutoff)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("weight", ["weight", "real", "absent"])
def test_weighted_paths(kind, weight):
    G = skewed(kind)
    lengths, paths = sg.multi_source_dijkstra(G, {"n900", "n2500"}, weight=weight)
    expected = nx.multi_source_dijkstra_path_length(G, {"n900", "n2500"}, weight=weight)
    assert lengths == expected and paths.keys() == expected.keys()
    assert list(lengths.values()) == sorted(lengths.values())
    if weight == "weight":
        assert all(nx.path_weight(G, path, weight) == lengths[node] for node, path in paths.items())
        assert all(type(each) is int for each in lengths.values())
    agree("single_source_dijkstra_path_length", G, "n900", 9, weight)


def test_weights_of_zero_and_of_far_magnitudes():
    G = skewed(nx.Graph, 300, 900)
    for k, (*_, data) in enumerate(G.edges(data=True)):
        data["weight"] = [0, 0.0, 1e-30, 1e30, 3.5, np.inf][k % 6]
    lengths, paths = sg.single_source_dijkstra(G, "n0")
    assert lengths == {
        node: length for node, length in nx.single_source_dijkstra_path_length(G, "n0").items() if length < np.inf
    }
    assert all(nx.is_simple_path(G, path) for path in paths.values())


def test_negative_weights():
    G = skewed(nx.DiGraph, 500, 3000, loops=False)
    for u, v, data in G.edges(data=True):
        data["weight"] += int(u[1:]) - int(v[1:])
    agree("single_source_bellman_ford_path_length", G, "n0")
    with pytest.raises(ValueError, match="negative"):
        sg.single_source_dijkstra_path_length(G, "n0")
    G.add_weighted_edges_from([("n1", "n2", -50), ("n2", "n1", 49)])
    with pytest.raises(nx.NetworkXUnbounded):
        sg.single_source_bellman_ford_path_length(G, "n0")


@pytest.mark.parametrize("edges", [0, 2500, 24000])
def test_components(edges):
    G = skewed(nx.DiGraph, edges=edges)
    assert list(sg.weakly_connected_components(G)) == list(nx.weakly_connected_components(G))
    assert list(sg.connected_components(nx.Graph(G))) == list(nx.weakly_connected_components(G))
    assert as_sets(sg.strongly_connected_components(G)) == as_sets(nx.strongly_connected_components(G))


def test_a_long_chain_of_cycles():
    G = nx.path_graph(600, nx.DiGraph)
    G.add_edges_from((k + 2, k) for k in range(0, 600, 3))
    assert list(sg.strongly_connected_components(G)) == [{k, k + 1, k + 2} for k in range(0, 600, 3)]


@pytest.mark.parametrize("kind", KINDS)
def test_rankings(kind):
    G = skewed(kind)
    agree("degree_centrality", G)
    agree("pagerank", G, tol=1e-10)
    agree("pagerank", G, 0.7, {"n5": 2, "n2900": 1}, weight=None, dangling={"n1": 1})
    for found, expected in zip(sg.hits(G), nx.hits(G, tol=1e-14), strict=True):
        assert found == pytest.approx(expected, abs=1e-10)
    if not G.is_multigraph():
        agree("katz_centrality", G, 0.001, weight="real")
        agree("eigenvector_centrality", G, weight="weight")
    with pytest.raises(nx.PowerIterationFailedConvergence):
        sg.pagerank(G, max_iter=2, tol=1e-12)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("weight", [None, "weight"])
def test_betweenness(kind, weight):
    G = skewed(kind, 120, 500)
    agree("betweenness_centrality", G, weight=weight)
    agree("betweenness_centrality", G, 17, False, weight, True, 5)
    agree("betweenness_centrality", G, 17, True, weight, False, 5)
    agree("edge_betweenness_centrality", G, 30, weight=weight, seed=1)


@pytest.mark.parametrize("kind", SIMPLE)
def test_cohesion(kind):
    G = skewed(kind, 1000, 9000)
    agree("clustering", G)
    agree("clustering", G, [f"n{k}" for k in range(50, 1000, 19)], "weight")
    if not G.is_directed():
        agree("triangles", G)
        agree("transitivity", G)
        pairs = [(f"n{u}", f"n{v}") for u in range(0, 1000, 37) for v in range(0, 60, 3)]
        assert list(sg.jaccard_coefficient(G, pairs)) == list(nx.jaccard_coefficient(G, pairs))
    G.remove_edges_from(list(nx.selfloop_edges(G)))
    agree("core_number", G)
    assert nx.utils.graphs_equal(sg.k_core(G, 9), nx.k_core(G, 9))


@pytest.mark.parametrize(("kind", "method"), [(nx.Graph, "louvain"), (nx.DiGraph, "louvain"), (nx.Graph, "leiden")])
def test_communities_are_as_good_as_networkx_finds(kind, method):
    G = skewed(kind, 1500, 4000)
    find = getattr(sg, f"{method}_communities")
    found = find(G, seed=3)
    quality = nx.community.modularity(G, found)
    assert found == find(G, seed=3)
    assert sg.modularity(G, found) == pytest.approx(quality, abs=1e-12)
    assert quality > 0.99 * nx.community.modularity(G, nx.community.louvain_communities(G, seed=3))
    if method == "leiden":
        assert all(nx.is_connected(G.subgraph(each)) for each in found)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("labels", [np.arange(40) * 1000 - 7, np.array([f"é{k}" for k in range(40)], object)])
@pytest.mark.parametrize("place", [sateen.frame.from_pandas, lambda table: table])
def test_from_a_frame(kind, labels, place):
    random = np.random.default_rng(1)
    table = pd.DataFrame(
        {"a": random.choice(labels, 300).tolist(), "b": random.choice(labels, 300).tolist(), "w": range(300)}
    )
    found, expected = (
        sg.from_edgelist(place(table), "a", "b", "w", kind),
        nx.from_pandas_edgelist(table, "a", "b", "w", kind),
    )
    assert found.nodes == list(expected) and found.number_of_edges() == expected.number_of_edges()
    assert nx.utils.graphs_equal(found.to_networkx(), expected)
    assert nx.pagerank(found, weight="w") == pytest.approx(nx.pagerank(expected, weight="w"))


@pytest.mark.parametrize(
    ("sources", "targets"),
    [
        (pd.Series(["a", "b"], dtype=object), pd.Series(["b", "c"], dtype=object)),
        ([1, 2], ["1", "b"]),
        ([(0, 1), (1, 1)], [(1, 1), (2, 2)]),
        ([1, 2**60 + 1], [1.0, 2.0**60]),
        (np.array([2**63 + 1, 2**63 + 2], "uint64"), [1, 2]),
        (pd.Categorical(["a", "b"]), pd.Categorical(["c", "a"])),
        (pd.Categorical([1, 2**60 + 1]), pd.Categorical([1.0, 2.0**60])),
        (pd.Series([], dtype=object), pd.Series([], dtype=object)),
    ],
)
@pytest.mark.filterwarnings("ignore:concat is not native")
def test_a_frame_has_any_labels(sources, targets):
    table = pd.DataFrame({"source": sources, "target": targets}).assign(w=3)
    kind = nx.DiGraph([(7, 8)])
    found = sg.from_edgelist(table, edge_attr="w", create_using=kind).to_networkx()
    expected = nx.from_pandas_edgelist(table, edge_attr="w", create_using=nx.DiGraph)
    assert list(found) == list(expected) and nx.utils.graphs_equal(found, expected)
    assert list(kind.edges) == [(7, 8)]


@pytest.mark.parametrize("again", [copy.deepcopy, lambda G: pickle.loads(pickle.dumps(G))])
def test_graphs_can_be_copied_and_stored(again):
    G = skewed(nx.MultiDiGraph, 20, 60)
    ranks = nx.pagerank(G, backend="sateen")
    assert b"Graph" not in pickle.dumps(G.__networkx_cache__)
    changed = again(G)
    next(iter(changed.edges.values()))["weight"] = 1000
    agree("pagerank", changed)
    for ours in (sg.from_networkx(G), sg.from_edgelist(nx.to_pandas_edgelist(G), edge_attr=True, create_using=G)):
        assert nx.utils.graphs_equal(again(ours).to_networkx(), ours.to_networkx())
        assert sg.pagerank(again(ours)) == pytest.approx(sg.pagerank(ours))
    assert nx.pagerank(G, backend="sateen") == ranks


def test_the_state_that_pickles_hold_keeps_its_meaning():
    G = pickle.loads(b"csateen.graph\nGraph\n)\x81.")
    G.__setstate__(
        {
            "starts": np.array([0, 1, 1]),
            "targets": np.array([1], "int32"),
            "labels": ["a", "b"],
            "directed": True,
            "multigraph": False,
            "graph": {},
            "data": (None, None, None),
            "attributes": {"w": np.array([5])},
        }
    )
    assert list(G.to_networkx().edges(data="w")) == [("a", "b", 5)]


def test_results_can_stay_on_the_device():
    G = sg.from_edges([0, 1, 4], [1, 2, 3], [0.5, 2, 1], nodes=6)
    assert sg.single_source_shortest_path_length(G, 0, as_array=True).tolist() == [0, 1, 2, -1, -1, -1]
    assert sg.single_source_dijkstra_path_length(G, 2, as_array=True).tolist() == [2.5, 2, 0, *[np.inf] * 3]
    assert sg.connected_components(G, as_array=True).tolist() == [0, 0, 0, 3, 3, 5]
    assert isinstance(nx.pagerank(G, backend="sateen", as_array=True), xp.Array)


@pytest.mark.parametrize(
    ("make", "error", "words"),
    [
        (lambda: sg.from_edges([0, -1], [1, 2]), ValueError, "from 0 .*, not -1"),
        (lambda: sg.from_edges([0, 5], [1, 2], nodes=3), ValueError, "from 0 to 2"),
        (lambda: sg.from_edges([0], [2**40]), ValueError, "from 0"),
        (lambda: sg.from_edges([0, 1], [1]), ValueError, "2 sources and 1 targets"),
        (lambda: sg.from_edges([0.5], [1.0]), TypeError, "integers"),
        (lambda: sg.from_edges([0], [1], [1, 2]), ValueError, "each of the 1 edges"),
        (lambda: sg.pagerank(sg.from_edges([0], [1], [np.nan])), ValueError, "NaN"),
        (lambda: sg.from_edgelist(pd.DataFrame({"source": [1, None], "target": [2, 3]})), ValueError, "missing"),
        (lambda: sg.from_edgelist(pd.DataFrame(), edge_key="k"), NotImplementedError, "edge_key"),
        (lambda: sg.hits(nx.empty_graph(3)), nx.NetworkXPointlessConcept, "no weight"),
        (lambda: sg.pagerank([(0, 1)]), TypeError, "not list"),
        (lambda: sg.triangles(nx.DiGraph()), nx.NetworkXNotImplemented, "directed"),
    ],
)
def test_bad_input(make, error, words):
    with pytest.raises(error, match=words):
        make()
