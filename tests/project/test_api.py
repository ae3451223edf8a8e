"""What a release offered is still there."""

import pytest

from harness import PYTHON, ROOT, succeed
from record_api import still_holds, uses


def test_nothing_recorded_is_gone_and_nothing_is_unrecorded():
    succeed(PYTHON, ROOT / "scripts/record_api.py", "--check")


@pytest.mark.parametrize(
    "later, holds",
    [
        (lambda a, b=1, c=2, *, d=3: 0, True),
        (lambda a=0, b=1: 0, True),
        (lambda a, b: 0, False),
        (lambda a, c=1: 0, False),
        (lambda a, *, b=1: 0, False),
        (lambda a, b=1, *, c: 0, False),
        (lambda b=1, a=0: 0, False),
    ],
)
def test_which_changes_break_programs(later, holds):
    recorded = " ".join(["f", *uses(lambda a, b=1: 0)])
    assert still_holds(recorded, {"f": list(uses(later))}) == holds
    assert not still_holds(recorded, {})
