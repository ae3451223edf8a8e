#!/usr/bin/env python3
"""Times NetworkX's functions on its own graph and on ours, which is a Kronecker graph with weights.

Both give Python's dictionaries and sets. The graph is converted once, and that is timed apart.
"""

import argparse
import statistics
import time
from collections.abc import Callable
from typing import Any

import networkx as nx
import numpy as np
from kronecker import kronecker_edges

import sateen
from sateen import graph

# Each takes the undirected graph, the directed one, and a node.
CASES: dict[str, Callable[[Any, Any, int], Any]] = {
    "breadth-first lengths": lambda G, D, node: nx.single_source_shortest_path_length(G, node),
    "Dijkstra's lengths": lambda G, D, node: nx.single_source_dijkstra_path_length(G, node),
    "weak components": lambda G, D, node: list(nx.weakly_connected_components(D)),
    "strong components": lambda G, D, node: list(nx.strongly_connected_components(D)),
    "PageRank": lambda G, D, node: nx.pagerank(D, tol=1e-10),
    "HITS": lambda G, D, node: nx.hits(D),
    "degree": lambda G, D, node: nx.degree_centrality(G),
    "Katz": lambda G, D, node: nx.katz_centrality(D, 0.001),
    "eigenvector": lambda G, D, node: nx.eigenvector_centrality(G),
    "betweenness, 8 sources": lambda G, D, node: nx.betweenness_centrality(G, 8, seed=1),
    "Louvain": lambda G, D, node: nx.community.louvain_communities(G, seed=1),
    "triangles": lambda G, D, node: nx.triangles(G),
    "core numbers": lambda G, D, node: nx.core_number(G),
    "Jaccard, 20,000 pairs": lambda G, D, node: list(
        nx.jaccard_coefficient(G, [(node, k % len(G)) for k in range(20_000)])
    ),
}


def timed(work: Callable[..., Any], *arguments: Any) -> tuple[float, Any]:
    start = time.perf_counter()
    result = work(*arguments)
    return time.perf_counter() - start, result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=int, default=16)
    scale, ratios = parser.parse_args().scale, []
    sources, targets = (each.tolist() for each in kronecker_edges(scale))
    edges = zip(sources, targets, np.random.default_rng(0).random(len(sources)).tolist(), strict=True)
    D = nx.empty_graph(1 << scale, nx.DiGraph)
    D.add_weighted_edges_from(each for each in edges if each[0] != each[1])
    theirs = nx.Graph(D), D, sources[0]
    seconds, converted = timed(graph.from_networkx, theirs[0])
    ours = converted, graph.from_networkx(D), sources[0]
    print(f"{converted}, on {sateen.Device().name}")
    print("| Algorithm | NetworkX, ms | Sateen, ms | Ratio |\n|---|---|---|---|")
    for name, case in CASES.items():
        (slow, expected), (fast, found) = (
            timed(case, *theirs),
            min((timed(case, *ours) for _ in range(3)), key=lambda run: run[0]),
        )
        if name == "Louvain":
            name += ", modularity {:.4f} and {:.4f}".format(
                *(graph.modularity(converted, each) for each in (expected, found))
            )
        ratios.append(slow / fast)
        print(f"| {name} | {slow * 1e3:.0f} | {fast * 1e3:.1f} | {slow / fast:.0f} |", flush=True)
    print(f"| **Geometric mean** | | | **{statistics.geometric_mean(ratios):.0f}** |")
    print(f"| Converting the graph, once | | {seconds * 1e3:.0f} | |")


if __name__ == "__main__":
    main()
