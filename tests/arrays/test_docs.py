import re

import pytest

import harness


@pytest.mark.skipif(not harness.SATEEN_CC.exists(), reason="no compiler")
@pytest.mark.parametrize("page", ["python.md", "arrays.md"])
def test_the_example_runs_and_checks_itself(page):
    (example,) = re.findall(r"```python\n(.*?)```", (harness.ROOT / "docs" / page).read_text(), re.S)
    assert "assert " in example
    harness.succeed(harness.PYTHON, "-c", example)
