import json
import sys
from pathlib import Path

import pytest

import harness


@pytest.mark.full
def test_most_of_pandas_own_tests_pass_and_half_natively(tmp_path):
    runner, details = Path(__file__).with_name("pandas_suite.py"), tmp_path / "details.json"
    harness.succeed(sys.executable, runner, "--details", details, timeout=3600)
    shares = json.loads(details.read_text())["shares"]
    assert shares["all"]["cases"] - shares["all"]["apart"] > 20_000
    for family in ("groupby", "merge", "sort"):
        assert shares[family]["pass"] >= 0.9, family
        assert shares[family]["native"] >= 0.5, family
