"""Runs pandas' own groupby, merge and sort tests on sateen.frame, and prints the shares that pass.

    python tests/frames/pandas_suite.py [--sample 0.03] [--most 2] [--details FILE] [pytest's arguments]

The tests make their data and their expected results with pandas. The operation under test is diverted: its arguments
are copied to the device, sateen.frame does it, and the result is copied back. Each family of tests has only its own
operations diverted, and a test that never calls one is counted apart. A skip or an expected failure is no pass.

A test passes natively if nothing in it fell back. It then runs just as it would under SATEEN_FALLBACK=error, and no
test can pass because FallbackError happens to be the kind of error that it expects.
"""

import argparse
import collections
import contextlib
import gc
import inspect
import json
import os
import random
import sys
from pathlib import Path

import pandas
import pytest

import sateen.frame
from sateen.frame import _fallback

TESTS = Path(pandas.__file__).parent / "tests"
PATHS = {
    "groupby": ["groupby"],
    "merge": ["reshape/merge"],
    "sort": [f"{kind}/methods/test_sort_{by}.py" for kind in ("frame", "series") for by in ("index", "values")],
}
BOTH = (pandas.DataFrame, pandas.Series)
OPERATIONS = {
    "groupby": [(owner, "groupby") for owner in BOTH],
    "merge": [
        *((pandas.DataFrame, name) for name in ("merge", "join")),
        *((pandas, name) for name in ("merge", "merge_asof", "merge_ordered")),
    ],
    "sort": [(owner, name) for owner in BOTH for name in ("sort_index", "sort_values")],
}
OURS = (sateen.frame.DataFrame, sateen.frame.Series, sateen.frame.Index)


class Diverter:
    """The pytest plugin."""

    def __init__(self, share, most):
        self.share, self.most, self.family, self.is_inside, self.records = share, most, None, False, {}

    def to_ours(self, value, known):
        if isinstance(value, Proxy):
            return value._target
        if isinstance(value, BOTH):
            return known.setdefault(id(value), sateen.frame.from_pandas(value))
        if type(value) in (list, tuple):
            return type(value)(self.to_ours(each, known) for each in value)
        if type(value) is dict:
            return {key: self.to_ours(each, known) for key, each in value.items()}
        return value

    def to_theirs(self, value):
        if isinstance(value, OURS):
            return value.to_pandas()
        if isinstance(value, _fallback.Mirror) or inspect.isfunction(value) or inspect.ismethod(value):
            return Proxy(self, value)
        if type(value) in (list, tuple):
            return type(value)(map(self.to_theirs, value))
        if inspect.isgenerator(value):
            return map(self.to_theirs, value)
        return {key: self.to_theirs(each) for key, each in value.items()} if type(value) is dict else value

    def run(self, function, arguments, options):
        was_inside, self.is_inside, known = self.is_inside, True, {}
        self.record["reached"] = True
        try:
            own = self.to_ours(arguments, known)
            if arguments and isinstance(arguments[0], pandas.DataFrame):
                own = (
                    own[0],
                    *(self.shared(arguments[0], own[0], *pair) for pair in zip(arguments[1:], own[1:], strict=True)),
                )
            result = function(*own, **self.to_ours(options, known))
            if options.get("inplace") is True:
                arguments[0]._update_inplace(own[0].to_pandas())
            return self.to_theirs(result)
        finally:
            self.is_inside = was_inside

    def shared(self, host, frame, value, own):
        """`df.groupby(df["a"])` knows the key for its own column, which copying each apart would hide."""
        if type(value) is list:
            return [self.shared(host, frame, *pair) for pair in zip(value, own, strict=True)]
        with contextlib.suppress(KeyError, TypeError, AttributeError):
            if isinstance(value, pandas.Series) and value._mgr.references_same_values(host[value.name]._mgr, 0):
                return frame[value.name]
        return own

    def divert(self, family, owner, name):
        original = getattr(owner, name)

        def ours(*arguments, **options):
            if owner is pandas:
                return getattr(sateen.frame, name)(*arguments, **options)
            return getattr(arguments[0], name)(*arguments[1:], **options)

        def diverted(*arguments, **options):
            is_from_test = sys._getframe(1).f_globals["__name__"].startswith("pandas.tests")
            if self.family != family or self.is_inside or not is_from_test:
                return original(*arguments, **options)
            return self.run(ours, arguments, options)

        diverted.__name__, diverted.__wrapped__ = name, original
        setattr(owner, name, diverted)

    def pytest_configure(self):
        for family, operations in OPERATIONS.items():
            for owner, name in operations:
                self.divert(family, owner, name)
        # Many tests insist that nothing warns.
        warn, specimen = _fallback.warn, _fallback.Mistake.__init__

        def note_fallback(message, category):
            if category is not _fallback.FallbackWarning:
                return warn(message, category)
            self.record["fallbacks"].append(message.removesuffix(", so pandas does it on the host"))

        def note_mistake(*arguments):
            self.record["mistake"] = True
            specimen(*arguments)

        _fallback.warn, _fallback.Mistake.__init__ = note_fallback, note_mistake

    def pytest_collection_modifyitems(self, items):
        rng, by_function = random.Random(0), collections.defaultdict(list)
        for item in items:
            if rng.random() < self.share:
                by_function[item.nodeid.partition("[")[0]].append(item)
        items[:] = [item for cases in by_function.values() for item in rng.sample(cases, min(self.most, len(cases)))]
        # The collected tests would otherwise be scanned at every collection of garbage.
        gc.freeze()

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item):
        self.family = next(
            name for name, paths in PATHS.items() if any(item.path.is_relative_to(TESTS / p) for p in paths)
        )
        self.record = {"family": self.family, "reached": False, "mistake": False, "fallbacks": [], "failure": None}
        self.records[item.nodeid] = self.record
        _fallback.counts.clear()
        return (yield)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item, call):
        item.repr_failure = lambda excinfo: excinfo.exconly()  # pytest's own parses the source of every frame.
        report = yield
        if not report.passed and self.record["failure"] is None:
            self.record["failure"] = call.excinfo.exconly()[:300] if call.excinfo else "passed, though pandas fails it"
        return report


class Proxy:
    """Stands between a test and one of our objects that is no table, such as a `groupby`."""

    def __init__(self, diverter, target):
        self._diverter, self._target = diverter, target

    def __getattr__(self, name):
        return self._diverter.run(getattr, (self, name), {})

    def __call__(self, *arguments, **options):
        return self._diverter.run(self._target, arguments, options)

    def __getitem__(self, key):
        return self._diverter.run(lambda target, own: target[own], (self, key), {})

    def __iter__(self):
        return self._diverter.run(lambda target: (each for each in iter(target)), (self,), {})

    def __len__(self):
        return self._diverter.run(len, (self,), {})


def shares(records):
    """Of the cases that reach sateen.frame. Also with every test function given the same weight."""
    reached = {name: each for name, each in records.items() if each["reached"]}
    weights = collections.Counter(name.partition("[")[0] for name in reached)
    passed = [name for name, each in reached.items() if each["failure"] is None]
    native = [name for name in passed if not reached[name]["fallbacks"]]

    def by_function(names):
        return sum(1 / weights[name.partition("[")[0]] for name in names) / max(len(weights), 1)

    return {
        "cases": len(records),
        "apart": len(records) - len(reached),
        "pass": len(passed) / max(len(reached), 1),
        "native": len(native) / max(len(reached), 1),
        "errors": sum(reached[name]["mistake"] for name in native) / max(len(reached), 1),
        "pass/function": by_function(passed),
        "native/function": by_function(native),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--sample", type=float, default=1, help="the share of the cases to run, chosen with a seed")
    parser.add_argument("--most", type=int, default=sys.maxsize, help="the most cases to run of one test function")
    parser.add_argument("--details", type=Path, help="a JSON file for the shares and for each case's outcome")
    options, others = parser.parse_known_args()
    os.environ["SATEEN_FALLBACK"] = "warn"
    diverter, paths = (
        Diverter(options.sample, options.most),
        [str(TESTS / each) for family in PATHS.values() for each in family],
    )
    quiet = ["-p", "no:cacheprovider", "--assert=plain", "--tb=no", "-qq", "--disable-warnings", "-rN", "--durations=1"]
    with Path(os.devnull).open("w") as nowhere, contextlib.redirect_stdout(nowhere):
        status = pytest.main([*quiet, *others, *paths], [diverter])
    if status not in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED):
        sys.exit(f"pytest could not run pandas' tests: {status!r}")
    by_family = {
        name: {key: each for key, each in diverter.records.items() if each["family"] == name} for name in PATHS
    }
    table = {name: shares(records) for name, records in (by_family | {"all": diverter.records}).items()}
    print(f"pandas {pandas.__version__} on {sateen.frame.Series([0]).device}")
    print(pandas.DataFrame.from_dict(table, orient="index").to_string(float_format="{:.1%}".format))
    if options.details:
        options.details.write_text(json.dumps({"shares": table, "cases": diverter.records}))


if __name__ == "__main__":
    main()
