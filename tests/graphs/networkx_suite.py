"""A plugin for NetworkX's own tests. Our algorithms run with no fallback, and a test counts only if it called one.

The tests build their graphs and their expected answers with functions that NetworkX also dispatches, such as
`convert_node_labels_to_integers`. Those run as they would with no back end.
"""

import json
import os
from pathlib import Path

import networkx as nx
import pytest

from sateen._networkx_info import ALGORITHMS

Dispatchable = nx.utils.backends._dispatchable
for_tests, called, outcomes = Dispatchable._convert_and_call_for_tests, set(), {}


def call(self, backend, arguments, named, *, fallback_to_nx=False):
    if self.name not in ALGORITHMS.split():
        return self.orig_func(*arguments, **named)
    called.add(self.name)
    return for_tests(self, backend, arguments, named, fallback_to_nx=False)


Dispatchable._convert_and_call_for_tests = call


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if call.when == "call" or not report.passed:
        if called:
            outcomes[f"{item.path.stem}::{item.getmodpath()}"] = {"passed": report.passed, "called": sorted(called)}
        called.clear()
    return report


def pytest_sessionfinish():
    Path(os.environ["OUTCOMES"]).write_text(json.dumps(outcomes))
