"""What is particular to the OpenCL driver. tests/programs is its conformance suite."""

import re
from pathlib import Path

import pytest

from fuzz.compare import disagreements
from fuzz.kernels import generate
from harness import BUILD, PROGRAMS, ROOT, SATEEN_CC, compile_program, has_nvidia_gpu, run, succeed
from opencl_runtimes import opencl

HERE = Path(__file__).resolve().parent
pytestmark = pytest.mark.xdist_group("opencl")


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    return compile_program(HERE / "cases.cu", tmp_path_factory.mktemp("opencl") / "cases")


@pytest.mark.parametrize(
    ("runtime", "case", "form"),
    [
        ("intel", "plain", "as plain work-items"),
        ("intel", "whole_block", "with sub-groups as warps"),
        ("intel", "whole_warps", "with sub-groups as warps"),
        ("intel", "half_warps", "in rounds, since threads may reach a warp collective apart at .*cases.cu:"),
        ("intel", "lock_step", "in rounds, since threads may reach a volatile access apart"),
        ("intel", "batches", "as work-items with barriers"),
        ("pocl", "whole_block", "in rounds, since the device is not trusted with a warp collective"),
    ],
)
def test_a_kernel_gets_the_fastest_form_that_is_right(cases, runtime, case, form):
    assert re.search(f"runs {form}", succeed(cases, case, env=opencl(runtime) | {"SATEEN_REPORT": 1}).stderr)


def test_barriers_stand_in_for_sub_groups(cases):
    env = opencl("intel") | {"SATEEN_REPORT": 1, "SATEEN_OPENCL_WITHOUT": "sub-groups"}
    assert "runs with warps made of barriers" in succeed(cases, "whole_block", env=env).stderr


@pytest.mark.parametrize(
    ("runtime", "case"),
    [
        ("intel", "later_blocks"),
        ("intel", "later_blocks_with_large_arrays"),
        pytest.param("pocl", "later_blocks", marks=pytest.mark.full),
        pytest.param("pocl", "later_blocks_with_large_arrays", marks=pytest.mark.full),
    ],
)
def test_a_block_may_wait_for_more_blocks_than_run_at_once(cases, runtime, case):
    succeed(cases, case, env=opencl(runtime), timeout=120)


def test_a_block_may_wait_for_earlier_ones_in_a_large_grid_or_a_full_device(cases):
    succeed(
        cases, "earlier_blocks", env=opencl("intel") | {"CL_CONFIG_CPU_FORCE_GLOBAL_MEM_SIZE": "512MB"}, timeout=120
    )


@pytest.mark.parametrize("case", ["private_fills", "opening_tests", "divisions", "uneven_loops"])
def test_what_is_rewritten_for_intels_vectorizer(cases, case):
    succeed(cases, case, env=opencl("intel"))


@pytest.mark.parametrize("runtime", ["intel", "pocl"])
def test_transfers_that_opencl_has_no_command_for(cases, runtime):
    succeed(cases, "odd_transfers", env=opencl(runtime))


@pytest.fixture(scope="module")
def card(tmp_path_factory):
    """Intel's runtime behind card.c. Sateen takes no care of a processor's vectorizer then, so that is switched off."""
    env, layer = opencl("intel"), tmp_path_factory.mktemp("card") / "card.so"
    succeed("cc", "-shared", "-fPIC", HERE / "card.c", "-o", layer)
    return env | {"OPENCL_LAYERS": layer, "CL_CONFIG_USE_VECTORIZER": "False", "SATEEN_OPENCL_WITHOUT": "sub-groups"}


@pytest.mark.parametrize(
    "program",
    [
        "language/grid_sync",
        pytest.param("core/device_and_constant_symbols", marks=pytest.mark.full),
        pytest.param("core/kernel_arguments", marks=pytest.mark.full),
        pytest.param("language/printf_and_heap", marks=pytest.mark.full),
        pytest.param("runtime/graphs", marks=pytest.mark.full),
        pytest.param("runtime/textures", marks=pytest.mark.full),
    ],
)
def test_a_card_whose_memory_the_host_cannot_reach(card, program, tmp_path):
    succeed(compile_program(PROGRAMS / f"{program}.cu", tmp_path / "program"), env=card)


@pytest.mark.parametrize("case", ["lost_event_query", "lost_event_wait", "lost_stream_query"])
def test_a_failed_command_is_the_devices_fault(cases, card, case):
    assert "OpenCL could not finish a queue's work" in succeed(cases, case, env=card | {"CARD_FAILS": 1}).stderr


def test_a_failed_flush_is_the_devices_fault(cases, card):
    done = run(cases, "plain", env=card | {"CARD_FAILS_TO_FLUSH": 1})
    assert (done.returncode, "OpenCL could not finish a queue's work" in done.stderr) == (1, True), done.stderr


@pytest.mark.parametrize("case", ["wide_integers", "recursion", "larger_stack", "doubles", "clock"])
def test_what_spirv_lacks(cases, case):
    succeed(cases, case, env=opencl("intel"))


def test_an_assertion_is_printed_and_stops_later_work_until_a_reset(cases):
    errors = succeed(cases, "assertion", env=opencl("intel")).stderr
    assert "thread: [3,0,0] Assertion `threadIdx.x != 3` failed." in errors
    assert "kernel insist(int*) failed an assertion" in errors


@pytest.mark.parametrize(
    ("case", "without", "words"),
    [
        ("deadlock", "", r"kernel stuck\(int\*\) is deadlocked"),
        ("deep_recursion", "", "overflowed its stack; raise cudaLimitStackSize"),
        ("doubles", "doubles", r"kernel halve\(int\*\) cannot run on .*cases.cu:\d+: the device has no double"),
        ("wide_atomics", "wide-atomics", r"cases.cu:\d+: the device has no atomics on 64 bits"),
        ("clock", "usm,clock", r"cases.cu:\d+: the device has no clock"),
        ("plain", "wings", "SATEEN_OPENCL_WITHOUT has 'wings', but takes a list of"),
    ],
)
def test_a_failure_names_its_cause(cases, case, without, words):
    done = run(cases, case, env=opencl("intel") | {"SATEEN_OPENCL_WITHOUT": without})
    assert done.returncode == 1
    assert re.search(words, done.stderr)


@pytest.mark.parametrize(
    ("program", "without"),
    [
        ("runtime/memory_and_copies", "usm"),
        ("language/rounding", "exact-division"),
        pytest.param("language/narrow_floats", "halves", marks=pytest.mark.full),
    ],
)
def test_a_device_with_less(program, without, tmp_path):
    env = opencl("intel") | {"SATEEN_OPENCL_WITHOUT": without}
    succeed(compile_program(PROGRAMS / f"{program}.cu", tmp_path / "program"), env=env)


@pytest.mark.parametrize("case", ["exit_with_work", "fork_with_work"])
@pytest.mark.parametrize("runtime", ["intel", "pocl"])
def test_a_program_may_exit_with_work_queued(cases, runtime, case):
    assert succeed(cases, case, env=opencl(runtime)).stderr == ""


def test_two_platforms_in_one_process(cases, tmp_path):
    for runtime in ("intel", "pocl"):
        for file in Path(opencl(runtime)["OCL_ICD_VENDORS"]).glob("*.icd"):
            (tmp_path / file.name).symlink_to(file)
    succeed(cases, "between_devices", env=opencl("intel") | {"OCL_ICD_VENDORS": tmp_path})


def test_an_object_from_the_first_release_runs(tmp_path):
    env = opencl("intel")
    succeed(SATEEN_CC, ROOT / "tests/image/stored/first_release.x86_64.o", "-o", tmp_path / "program")
    assert succeed(tmp_path / "program", env=env).stdout == "launch 11\ntotal 480\n"


def test_the_spirv_is_valid(tmp_path):
    opencl("pocl")
    image, output = tmp_path / "image", tmp_path / "kernel.spv"
    compile_program(HERE / "cases.cu", image, "-fatbin")
    kernels = ["_Z11whole_warpsPi", "_Z9lock_stepPi", "_Z7mix_allPn5Three", "_Z7descendPii", "_Z6insistPi"]
    for kernel in [*kernels, "_Z5relayILi8EEvPVjPjj", "_Z13partly_filledPjj"]:
        options = ["--kernel", kernel, "--block", "64,1,1", "--features", 1023, "--bare"]
        succeed(BUILD / "libexec/sateen-lower", "spirv", "--image", image, "--output", output, *options)
        succeed(BUILD / "opencl/pocl/bin/spirv-val", output)


@pytest.mark.parametrize(
    ("runtime", "seeds"),
    [
        # On these, the runtimes' compilers went wrong before src/compiler/spirv/workarounds.cpp.
        ("intel", [0, 1, 22, 35, 70014, 71026]),
        ("pocl", [9, 22]),
        pytest.param("intel", range(100, 150), marks=pytest.mark.full),
        pytest.param("pocl", range(100, 110), marks=pytest.mark.full),
    ],
)
def test_random_kernels_agree_with_the_reference(runtime, seeds):
    opencl(runtime)
    assert not disagreements([generate(seed) for seed in seeds], runtime)


@pytest.mark.parametrize(
    "program",
    [
        "sparse_library/cusparse_spmv_spmm",
        "random/curand_sequences",
        pytest.param("fft/cufft_transforms", marks=pytest.mark.full),
        pytest.param("solver/cusolver_dense", marks=pytest.mark.full),
        pytest.param("blas/gemm_conventions", marks=pytest.mark.full),
    ],
)
def test_a_library(program, tmp_path):
    env, libraries = opencl("intel"), ["-lcublas", "-lcufft", "-lcurand", "-lcusolver", "-lcusparse"]
    succeed(compile_program(ROOT / "tests" / f"{program}.cu", tmp_path / "program", *libraries), env=env)


@pytest.fixture(scope="module")
def loader(tmp_path_factory):
    folder = tmp_path_factory.mktemp("loader")
    source = HERE / "stand_in.c"
    names = re.findall(r"X\((cl\w+)\)", (ROOT / "src/drivers/opencl/library.h").read_text())
    others = [f"-Wl,--defsym,{name}=must_not_be_called" for name in names if name + "(" not in source.read_text()]
    succeed("cc", "-shared", "-fPIC", source, *others, "-o", folder / "libOpenCL.so.1")
    return folder


@pytest.fixture
def devices(cases, loader, tmp_path):
    def run_with(letters, request="", card="0x8086", slot="0000:03:00.0"):
        (tmp_path / slot).mkdir()
        (tmp_path / slot / "vendor").write_text(card + "\n")
        (tmp_path / "sys/class/drm/renderD128").mkdir(parents=True)
        (tmp_path / "sys/class/drm/renderD128/device").symlink_to(tmp_path / slot)
        env = {"LD_LIBRARY_PATH": loader, "SATEEN_SYSROOT": tmp_path, "STAND_IN_DEVICES": letters}
        return run(cases, "list", env=env | {"SATEEN_DEVICE": request})

    return run_with


without_gpu = pytest.mark.skipif(has_nvidia_gpu(), reason="this machine's own GPU is the default")


def test_naming_opencl_gives_cards_first_and_never_sateens_own_platform(devices):
    assert devices("csiog", "opencl").stdout == "opencl: g\nopencl: i\nopencl: c\n"


def test_a_device_that_is_left_out_is_named_with_its_lack(devices):
    assert "o is left out, since it lacks SPIR-V 1.3" in devices("o", "opencl").stderr


def test_unified_shared_memory_must_have_every_kind(devices):
    assert "u is left out, since it lacks both unified shared memory of all three" in devices("u", "opencl").stderr


@without_gpu
def test_the_default_is_a_card_that_no_other_driver_serves(devices):
    assert devices("cnagi").stdout == "opencl: g\n"


@without_gpu
def test_otherwise_the_default_is_the_cpu_device(devices):
    assert re.fullmatch("cpu: .*\n", devices("cnai").stdout)


@pytest.mark.parametrize(
    "machine", [{"card": "0x10de"}, {"card": "0x1002"}, {"slot": "0000:00:02.0"}, {"request": "cpu"}]
)
def test_opencl_is_not_started_in_vain(devices, machine):
    done = devices("g", **machine)
    assert done.returncode == 0
    assert "the loader was asked" not in done.stderr
