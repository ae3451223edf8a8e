"""Graph algorithms on any device, with NetworkX's names, arguments and results. It is also its back end "sateen".

Each takes one of our graphs or one of NetworkX's. With `as_array=True`, a result for each node stays on the device.
"""

# ruff: noqa: E402
from sateen._installation import require

require("networkx", "graph")

from sateen.graph._betweenness import betweenness_centrality, edge_betweenness_centrality
from sateen.graph._building import from_edgelist, from_edges, from_networkx
from sateen.graph._cohesion import (
    average_clustering,
    clustering,
    core_number,
    jaccard_coefficient,
    k_core,
    k_shell,
    transitivity,
    triangles,
)
from sateen.graph._communities import (
    leiden_communities,
    leiden_partitions,
    louvain_communities,
    louvain_partitions,
    modularity,
)
from sateen.graph._components import (
    connected_components,
    is_connected,
    is_strongly_connected,
    is_weakly_connected,
    node_connected_component,
    number_connected_components,
    number_strongly_connected_components,
    number_weakly_connected_components,
    strongly_connected_components,
    weakly_connected_components,
)
from sateen.graph._graphs import Graph
from sateen.graph._paths import (
    all_pairs_bellman_ford_path,
    all_pairs_bellman_ford_path_length,
    all_pairs_dijkstra_path,
    all_pairs_dijkstra_path_length,
    bellman_ford_path,
    bellman_ford_path_length,
    bidirectional_dijkstra,
    dijkstra_path,
    dijkstra_path_length,
    multi_source_dijkstra,
    multi_source_dijkstra_path,
    multi_source_dijkstra_path_length,
    shortest_path,
    shortest_path_length,
    single_source_bellman_ford,
    single_source_bellman_ford_path,
    single_source_bellman_ford_path_length,
    single_source_dijkstra,
    single_source_dijkstra_path,
    single_source_dijkstra_path_length,
)
from sateen.graph._ranking import (
    degree_centrality,
    eigenvector_centrality,
    hits,
    in_degree_centrality,
    katz_centrality,
    out_degree_centrality,
    pagerank,
)
from sateen.graph._traversal import (
    all_pairs_shortest_path,
    all_pairs_shortest_path_length,
    ancestors,
    bfs_edges,
    bfs_layers,
    bfs_predecessors,
    bfs_successors,
    bfs_tree,
    bidirectional_shortest_path,
    descendants,
    descendants_at_distance,
    has_path,
    single_source_shortest_path,
    single_source_shortest_path_length,
    single_target_shortest_path,
    single_target_shortest_path_length,
)

__all__ = [
    "Graph", "all_pairs_bellman_ford_path", "all_pairs_bellman_ford_path_length", "all_pairs_dijkstra_path",
    "all_pairs_dijkstra_path_length", "all_pairs_shortest_path", "all_pairs_shortest_path_length", "ancestors",
    "average_clustering", "bellman_ford_path", "bellman_ford_path_length", "betweenness_centrality", "bfs_edges",
    "bfs_layers", "bfs_predecessors", "bfs_successors", "bfs_tree", "bidirectional_dijkstra",
    "bidirectional_shortest_path", "clustering", "connected_components", "core_number", "degree_centrality",
    "descendants", "descendants_at_distance", "dijkstra_path", "dijkstra_path_length", "edge_betweenness_centrality",
    "eigenvector_centrality", "from_edgelist", "from_edges", "from_networkx", "has_path", "hits",
    "in_degree_centrality", "is_connected", "is_strongly_connected", "is_weakly_connected", "jaccard_coefficient",
    "k_core", "k_shell", "katz_centrality", "leiden_communities", "leiden_partitions", "louvain_communities",
    "louvain_partitions", "modularity", "multi_source_dijkstra", "multi_source_dijkstra_path",
    "multi_source_dijkstra_path_length", "node_connected_component", "number_connected_components",
    "number_strongly_connected_components", "number_weakly_connected_components", "out_degree_centrality", "pagerank",
    "shortest_path", "shortest_path_length", "single_source_bellman_ford", "single_source_bellman_ford_path",
    "single_source_bellman_ford_path_length", "single_source_dijkstra", "single_source_dijkstra_path",
    "single_source_dijkstra_path_length", "single_source_shortest_path", "single_source_shortest_path_length",
    "single_target_shortest_path", "single_target_shortest_path_length", "strongly_connected_components",
    "transitivity", "triangles", "weakly_connected_components",
]  # fmt: skip

# Pickles name the class by this, wherever its source moves.
Graph.__module__ = __name__
