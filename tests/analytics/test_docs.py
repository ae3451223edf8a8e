import re

import pytest

from harness import PYTHON, ROOT, succeed
from sateen import graph
from sateen._networkx_info import ALGORITHMS
from sateen.graph._calling import ALGORITHMS as OFFERED


@pytest.mark.parametrize("page", ["ml", "boosting", "graphs"])
def test_the_manuals_example(page, tmp_path):
    (example,) = re.findall(r"```python\n(.*?)```", (ROOT / f"docs/{page}.md").read_text(), re.S)
    succeed(PYTHON, "-c", example, cwd=tmp_path)


def test_networkx_is_told_of_each_algorithm_without_loading_any():
    assert set(ALGORITHMS.split()) == set(OFFERED) < set(graph.__all__)
    script = "import networkx, sys; print('sateen' in networkx.pagerank.backends, 'sateen._native' in sys.modules)"
    assert succeed(PYTHON, "-c", script).stdout == "True False\n"
