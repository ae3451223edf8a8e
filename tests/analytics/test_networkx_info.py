from harness import PYTHON, succeed
from sateen import graph
from sateen._networkx_info import ALGORITHMS
from sateen.graph._calling import ALGORITHMS as OFFERED


def test_networkx_is_told_of_each_algorithm_without_loading_any():
    assert set(ALGORITHMS.split()) == set(OFFERED) < set(graph.__all__)
    script = "import networkx, sys; print('sateen' in networkx.pagerank.backends, 'sateen._native' in sys.modules)"
    assert succeed(PYTHON, "-c", script).stdout == "True False\n"
