import json
import sys

from harness import PYTHON, ROOT, run
from sateen._networkx_info import ALGORITHMS

MODULES = """
    traversal.tests.test_bfs shortest_paths.tests.test_unweighted shortest_paths.tests.test_weighted
    shortest_paths.tests.test_generic components.tests.test_connected components.tests.test_weakly_connected
    components.tests.test_strongly_connected link_analysis centrality.tests.test_degree_centrality
    centrality.tests.test_katz_centrality centrality.tests.test_eigenvector_centrality
    centrality.tests.test_betweenness_centrality community.tests.test_louvain community.tests.test_leiden
    community.tests.test_quality tests.test_cluster tests.test_core tests.test_link_prediction tests.test_dag
"""
ONE_OF_MANY = "it expects the very partition that NetworkX's order of moves gives for a seed"
EXCEPTED = {
    "test_weighted::TestBellmanFordAndGoldbergRadzik.test_zero_cycle_smoke": (
        "Dijkstra's functions refuse any negative weight, not only a contradiction"
    ),
    "test_strongly_connected::TestStronglyConnected.test_condensation_mapping_and_members": (
        "components come by their first nodes"
    ),
    "test_louvain::test_karate_club_partition": ONE_OF_MANY,
    "test_louvain::test_undirected_selfloops": ONE_OF_MANY,
    "test_louvain::test_none_weight_param": ONE_OF_MANY,
    "test_louvain::test_directed_partition": "communities come by their first nodes",
}


def test_its_own_tests_pass_with_no_fallback(tmp_path):
    path = f"{ROOT / 'tests/graphs'}:{':'.join(sys.path)}"
    variables = {"NETWORKX_TEST_BACKEND": "sateen", "OUTCOMES": tmp_path / "outcomes", "PYTHONPATH": path}
    modules = [f"networkx.algorithms.{each}" for each in MODULES.split()]
    done = run(
        PYTHON,
        "-m",
        "pytest",
        "-p",
        "networkx_suite",
        "-p",
        "no:cacheprovider",
        "-q",
        "-rxf",
        "--tb=short",
        "--pyargs",
        *modules,
        env=variables,
        cwd=tmp_path,
        timeout=900,
    )
    outcomes = json.loads((tmp_path / "outcomes").read_text())
    failed = {name for name, each in outcomes.items() if not each["passed"]}
    print(f"{len(outcomes) - len(failed)} of {len(outcomes)} pass")
    assert failed == set(EXCEPTED), done.stdout
    assert len(failed) <= 0.03 * len(outcomes)
    assert {name for each in outcomes.values() for name in each["called"]} == set(ALGORITHMS.split())
