"""What NetworkX reads about its back ends whenever it is imported. So this imports nothing."""

ALGORITHMS = """
    all_pairs_bellman_ford_path all_pairs_bellman_ford_path_length all_pairs_dijkstra_path
    all_pairs_dijkstra_path_length all_pairs_shortest_path all_pairs_shortest_path_length ancestors
    average_clustering bellman_ford_path bellman_ford_path_length betweenness_centrality bfs_edges bfs_layers
    bfs_predecessors bfs_successors bfs_tree bidirectional_dijkstra bidirectional_shortest_path clustering
    connected_components core_number degree_centrality descendants descendants_at_distance dijkstra_path
    dijkstra_path_length edge_betweenness_centrality eigenvector_centrality has_path hits in_degree_centrality
    is_connected is_strongly_connected is_weakly_connected jaccard_coefficient k_core k_shell katz_centrality
    leiden_communities leiden_partitions louvain_communities louvain_partitions modularity multi_source_dijkstra
    multi_source_dijkstra_path multi_source_dijkstra_path_length node_connected_component
    number_connected_components number_strongly_connected_components number_weakly_connected_components
    out_degree_centrality pagerank shortest_path shortest_path_length single_source_bellman_ford
    single_source_bellman_ford_path single_source_bellman_ford_path_length single_source_dijkstra
    single_source_dijkstra_path single_source_dijkstra_path_length single_source_shortest_path
    single_source_shortest_path_length single_target_shortest_path single_target_shortest_path_length
    strongly_connected_components transitivity triangles weakly_connected_components
"""


def get_info() -> dict[str, object]:
    return {
        "backend_name": "sateen",
        "project": "sateen",
        "package": "sateen.graph",
        "short_summary": "Graph algorithms on CPUs and GPUs",
        "functions": {name: {} for name in ALGORITHMS.split()},
    }
