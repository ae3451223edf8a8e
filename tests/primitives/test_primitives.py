import pytest

from harness import BUILD, PORTABLE, succeed

PROGRAM = BUILD / "tests" / "primitives" / "primitives_algorithms"


def test_primitives_match_the_standard_library(executor):
    succeed(PROGRAM, env=executor)


@pytest.mark.full
def test_cub_on_the_cpu():
    succeed(PROGRAM, env=PORTABLE)
