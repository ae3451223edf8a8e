"""Kernels compile and link for each AMD architecture, with the metadata and argument layout that the driver needs."""

import itertools
import shlex

import pytest

from amd.code_objects import ARCHITECTURES, MAGIC, RELATIVES, check_image, images_in
from harness import BUILD, PROGRAMS, ROOT, SATEEN_CC, compile_program, run, succeed
from programs.test_programs import directives

SAMPLE = {
    "core/kernel_arguments": ARCHITECTURES,
    "core/device_and_constant_symbols": ["gfx90a"],
    "core/warp_collectives_partial_masks": ["gfx942", "gfx1030"],
    "compiler/objects": ["gfx1201"],
    "language/printf_and_heap": ["gfx1030"],
    "language/narrow_floats": ["gfx1100"],
    "simd/polling": ["gfx90a"],
}
GROUPS = ["acceptance", "cccl", "compiler", "core", "dynamic_parallelism"]
GROUPS += ["language", "math", "ptx", "scheduling", "simd"]
RUN_TIME_SOURCE = PROGRAMS / "acceptance/nvrtc_and_driver_launch.cu"
SOURCES = sorted(
    {
        *(source for group in GROUPS for source in PROGRAMS.glob(f"{group}/*.cu")),
        ROOT / "tests/collectives/nccl_single_rank.cu",
        ROOT / "tests/random/curand_sequences.cu",
    }
    - {RUN_TIME_SOURCE}
)
LIBRARIES = sorted(library for library in BUILD.glob("lib/libsateen-*.so") if MAGIC in library.read_bytes())


def images_of(source, folder):
    flags = shlex.split(directives(source).get("flags", ""))
    output = folder / "program"
    # A device link makes the image of relocatable code.
    flags += [] if "-rdc=true" in flags else ["-fatbin"]
    succeed(SATEEN_CC, "-std=c++17", "-arch=sm_80", "-I", PROGRAMS, source, *flags, "-o", output, cwd=source.parent)
    images = images_in(output, folder)
    assert images
    return images


@pytest.mark.parametrize("name", SAMPLE)
def test_sample(name, tmp_path):
    (image,) = images_of(PROGRAMS / f"{name}.cu", tmp_path)
    for architecture in SAMPLE[name]:
        assert check_image(image, architecture, image.kernels)


def test_a_sample_of_the_libraries(tmp_path):
    images = [image for image in images_in(BUILD / "lib/libsateen-sparse.so", tmp_path) if image.kernels]
    assert len(images) >= len(ARCHITECTURES)
    for image, architecture in zip(images, ARCHITECTURES, strict=False):
        check_image(image, architecture, image.kernels[:1])


@pytest.mark.full
def test_the_rest_of_each_family(tmp_path):
    (image,) = images_of(PROGRAMS / "language/printf_and_heap.cu", tmp_path)
    for architecture in RELATIVES:
        assert check_image(image, architecture, image.kernels[:1])


@pytest.mark.full
@pytest.mark.parametrize("source", SOURCES, ids=lambda source: f"{source.parent.name}/{source.stem}")
def test_program(source, tmp_path):
    for image, architecture in itertools.product(images_of(source, tmp_path), ARCHITECTURES):
        check_image(image, architecture, image.kernels)


@pytest.mark.full
def test_a_kernel_that_is_compiled_at_run_time(amd, tmp_path):
    """The stand-in loads and checks it, and the program fails only when it looks at the result."""
    program = compile_program(RUN_TIME_SOURCE, tmp_path / "program", "-lnvrtc", "-lcuda")
    for architecture in ARCHITECTURES:
        done = run(program, env=amd | {"STAND_IN_AMD_GPUS": architecture})
        assert (": failed: got[i] ==" in done.stdout, done.stderr) == (True, ""), done.stdout


@pytest.mark.full
@pytest.mark.parametrize("architecture", ARCHITECTURES)
@pytest.mark.parametrize("library", LIBRARIES, ids=lambda library: library.stem)
def test_library(library, architecture, tmp_path):
    assert [check_image(image, architecture, image.kernels) for image in images_in(library, tmp_path)]
