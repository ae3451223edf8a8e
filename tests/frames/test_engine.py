"""The engine from C++, in the host's form and as the kernels that GPUs run, and the memory that a join takes."""

import numpy as np
import pytest

import sateen
import sateen.frame
from frames.comparing import check, table
from harness import EXECUTORS, OPENCL_RUNTIMES, PORTABLE, ROOT, compile_program, has_nvidia_gpu, pass_with, succeed
from opencl_runtimes import opencl

pytestmark = pytest.mark.xdist_group("frame engine")


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    output = tmp_path_factory.mktemp("engine") / "engine"
    return compile_program(ROOT / "tests/frames/engine.cu", output, "-std=c++20", "-O1", "-lsateen-frame")


@pytest.mark.parametrize("rows", [70_000, pytest.param(1_000_000, marks=pytest.mark.full)])
def test_on_the_host(program, rows):
    succeed(program, rows, env=EXECUTORS["simd"])


@pytest.mark.full
def test_the_kernels_for_gpus_on_the_cpu(program):
    succeed(program, 40_000, env=PORTABLE, timeout=900)


@pytest.mark.full
@pytest.mark.parametrize("runtime", OPENCL_RUNTIMES)
def test_on_opencl(program, runtime):
    succeed(program, 10_000, env=opencl(runtime), timeout=900)


@pytest.mark.skipif(not has_nvidia_gpu(), reason="no NVIDIA GPU")
def test_on_nvidia(program):
    succeed(program, 300_000, env=EXECUTORS["nvidia"])


@pytest.mark.parametrize("how", ["inner", "left", "outer"])
@pytest.mark.parametrize("spread", [1, 1_000_003])
@pytest.mark.parametrize("repeats", [1, 3])
def test_a_join_fits_in_three_times_its_inputs_and_its_output(how, spread, repeats):
    rows, random = 200_000, np.random.default_rng(0)
    left, right = (
        sateen.frame.DataFrame({"key": (random.permutation(rows) // repeats + shift) * spread, name: np.ones(rows)})
        for name, shift in (("a", 0), ("b", rows // 10))
    )
    expected = len(left.to_pandas().merge(right.to_pandas(), how))
    pool = left.device.pool
    pool.limit = pool.used_bytes + 2 * (4 * 8 * rows) + 3 * (3 * 8 * expected)
    try:
        assert len(left.merge(right, how)) == expected
    finally:
        pool.limit = None


@pytest.mark.full
@pytest.mark.skipif(not has_nvidia_gpu(), reason="needs a GPU with 60 GB")
def test_rows_past_32_bits():
    import sateen.array as xp

    rows = 2**31 + 5
    if sateen.Device().free_bytes < 60e9:
        pytest.skip("needs a GPU with 60 GB")
    keys = xp.zeros(rows, dtype="int8")
    keys[-3:] = 7
    frame = sateen.frame.DataFrame({"key": keys})
    assert frame.groupby("key").size().to_dict() == {0: rows - 3, 7: 3}
    assert frame[frame.key == 7].index.tolist() == [rows - 3, rows - 2, rows - 1]
    assert frame.drop_duplicates().index.tolist() == [0, rows - 3]


@pytest.mark.parametrize("code", ["x.sort_values('at')", "y.merge(x, 'left', 'at')", "y.merge(x, 'inner', 'at')"])
@pytest.mark.parametrize("rows", [50_000, pytest.param(400_000, marks=pytest.mark.full)])
def test_rows_in_no_order_from_a_table_past_the_caches(code, rows):
    rng = np.random.default_rng(0)
    x = table(1000, 0).sample(rows, replace=True, random_state=0, ignore_index=True)
    x = x.assign(
        at=rng.permutation(len(x)), **{f"byte{k}": rng.integers(99, size=len(x), dtype="int8") for k in range(20)}
    )
    check(code, {"x": x, "y": x[["at"]].sample(frac=1, random_state=1) + 500})


@pytest.mark.full
@pytest.mark.parametrize("place", ["portable", "nvidia"])
def test_the_kernels_for_gpus_on_tables_that_take_other_ways(place):
    if place == "nvidia" and not has_nvidia_gpu():
        pytest.skip("no NVIDIA GPU")
    env = EXECUTORS.get(place, PORTABLE)
    pass_with(env, "frames/test_engine.py", "-k", "past_the_caches and 400000")
    pass_with(env, "frames/test_against_pandas.py", "-k", "too_wide or many_categories")
