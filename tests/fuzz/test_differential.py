import pytest

from fuzz.compare import disagreements
from fuzz.kernels import generate
from fuzz.shrink import shrink
from fuzz.tree import Block, walk
from harness import has_nvidia_gpu

BATCH, QUICK, ALL = 25, 100, 5200
FIRST_SEEDS = [pytest.param(seed, marks=[pytest.mark.full] * (seed >= QUICK)) for seed in range(0, ALL, BATCH)]


def expect_agreement(first, executor):
    found = disagreements([generate(seed) for seed in range(first, first + BATCH)], executor)
    assert not found, f"in the tests folder, run: python3 -m fuzz shrink {min(found)} --executor {executor}"


@pytest.mark.parametrize("first", FIRST_SEEDS)
def test_the_simd_executor_agrees_with_the_reference(first):
    expect_agreement(first, "simd")


@pytest.mark.skipif(not has_nvidia_gpu(), reason="no NVIDIA GPU")
def test_a_gpu_agrees_with_the_reference():
    expect_agreement(0, "nvidia")


def test_a_seed_always_gives_the_same_kernel():
    assert str(generate(7)) == str(generate(7)) != str(generate(8))


def test_shrinking_keeps_only_what_the_failure_needs():
    kernel = next(kernel for kernel in map(generate, range(1000)) if "__match_any_sync" in str(kernel))
    shrink(kernel, lambda smaller: "__match_any_sync" in str(smaller))
    assert str(kernel).count("__match_any_sync") == 1
    assert all(len(node.parts) <= 1 for node in walk(kernel.body) if isinstance(node, Block))
