"""The queries of TPC-H give DuckDB's answers, with no fallback."""

import runpy
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from harness import ROOT, succeed

tpch = SimpleNamespace(**runpy.run_path(ROOT / "benchmarks/frame/tpch.py"))


@pytest.fixture(scope="module", params=[0.015, pytest.param(1, marks=pytest.mark.full)])
def data(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tpch")
    succeed(Path(sys.executable).with_name("tpchgen-cli"), "parquet", "-s", request.param, "--output-dir", folder)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SATEEN_FALLBACK", "error")
        yield tpch.load_in_sateen(folder), tpch.load_in_duckdb(folder)


@pytest.mark.parametrize("number", range(1, 23))
def test_query(number, data):
    tables, database = data
    expected = database.sql(tpch.SQL[number]).df()
    assert len(expected) > 0 and expected.notna().all(axis=None)
    tpch.check(tpch.answer(number, tables), expected)
