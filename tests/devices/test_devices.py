"""Splitting the CPU, and several devices in one program."""

import ctypes.util
import json
import os
import re
import subprocess
from collections import namedtuple
from pathlib import Path

import pytest

from harness import ROOT, SATEEN, compile_program, has_nvidia_gpu, run, succeed

HERE = Path(__file__).parent
MASK = os.sched_getaffinity(0)
SYNTHETIC = {"HWLOC_SYNTHETIC": "pack:2 [numa] l3:2 l2:2 core:1 pu:1"}
pytestmark = pytest.mark.xdist_group("devices")
needs_hwloc = pytest.mark.skipif(not ctypes.util.find_library("hwloc"), reason="no hwloc")
needs_two_processors = pytest.mark.skipif(len(MASK) < 2, reason="one processor")
needs_gpu = pytest.mark.skipif(not has_nvidia_gpu(), reason="no NVIDIA GPU")
MIXTURES = [
    "cpu",
    pytest.param("nvidia:0,cpu:0", marks=needs_gpu),
    pytest.param("cpu:0,nvidia:0", marks=needs_gpu),
]

Device = namedtuple("Device", "workers mebibytes processors mask")


def device_from(line):
    workers, mebibytes, *sets = line.split(";")
    return Device(int(workers), int(mebibytes), *({int(number) for number in each.split()} for each in sets))


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return compile_program(HERE / "split.cu", tmp_path_factory.mktemp("split") / "split")


@pytest.fixture
def split(program):
    return lambda *words, before=(), **env: succeed(
        *before, program, *words, env={"SATEEN_DEVICE": "cpu"} | env, input=""
    )


def devices_in(done):
    return [device_from(line) for line in done.stdout.splitlines()]


@needs_hwloc
@pytest.mark.parametrize(
    ("call", "variable", "processors"),
    [
        ("3", "3", [{0, 1, 2}, {3, 4, 5}, {6, 7}]),
        ("counts", "3,1", [{0, 1, 2}, {3}]),
        ("numa", "numa", [{0, 1, 2, 3}, {4, 5, 6, 7}]),
        ("cache", "L3", [{0, 1}, {2, 3}, {4, 5}, {6, 7}]),
        ("l2", "l2", [{number} for number in range(8)]),
    ],
)
def test_the_call_the_variable_and_the_monitor_agree(split, call, variable, processors):
    devices = devices_in(split(call, SATEEN_CPU_DEVICES=7, **SYNTHETIC))
    assert [(device.workers, device.processors) for device in devices] == [(len(each), each) for each in processors]
    assert devices == devices_in(split(SATEEN_CPU_DEVICES=variable, **SYNTHETIC))
    report = succeed(SATEEN, "smi", "--json", "-i", "cpu", env={"SATEEN_CPU_DEVICES": variable} | SYNTHETIC)
    totals = [device["memory_total_bytes"] * 0.75 / 2**20 for device in json.loads(report.stdout)["devices"]]
    assert totals == pytest.approx([device.mebibytes for device in devices], rel=0.02)


def test_more_devices_than_cores_are_not_pinned(split):
    devices = devices_in(split("16", before=("taskset", "-c", min(MASK)), SATEEN_CPU_PIN="always"))
    assert [(device.workers, device.mask) for device in devices] == [(1, {min(MASK)})] * 16


@needs_hwloc
def test_a_domain_has_only_what_the_affinity_mask_allows(split):
    [device] = devices_in(split("numa", before=("taskset", "-c", max(MASK))))
    assert (device.workers, device.processors) == (1, {max(MASK)})


@needs_two_processors
def test_devices_are_pinned_apart_unless_told_not_to_be(split):
    first, second = devices_in(split("2", SATEEN_CPU_PIN="always"))
    assert (first.mask, second.mask) == (first.processors, second.processors) == (MASK - second.mask, MASK - first.mask)
    assert [device.mask for device in devices_in(split("2", SATEEN_CPU_PIN="never"))] == [MASK, MASK]


@needs_two_processors
def test_two_processes_never_pin_to_the_same_cores(program):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "env": os.environ | {"SATEEN_DEVICE": "cpu"}}
    with subprocess.Popen([program, "2"], text=True, **pipes) as first:
        before = [device_from(first.stdout.readline()) for _ in range(2)]
        with subprocess.Popen([program, "2"], text=True, **pipes) as second:
            after = [device_from(second.stdout.readline()) for _ in range(2)]
    # Other tests may hold the cores too, so neither need be pinned.
    for one, other in zip(before, after, strict=True):
        assert MASK in (one.mask, other.mask)
        assert {frozenset(one.mask), frozenset(other.mask)} <= {frozenset(MASK), frozenset(one.processors)}


@pytest.mark.parametrize(
    ("env", "reason"),
    [
        ({"SATEEN_CPU_DEVICES": "0"}, "SATEEN_CPU_DEVICES is '0', but must be a number from 1 to 64"),
        ({"SATEEN_CPU_SPARE_MIB": "-1"}, "SATEEN_CPU_SPARE_MIB is '-1'"),
        ({"SATEEN_CPU_PIN": "yes"}, "SATEEN_CPU_PIN is 'yes', but must be auto, always or never"),
        ({"SATEEN_CPU_THREADS": 1, "SATEEN_CPU_RESERVE": 1}, "SATEEN_CPU_RESERVE=1: a device with 1 worker(s) cannot"),
        pytest.param({"SATEEN_CPU_DEVICES": "l4"} | SYNTHETIC, "=l4: hwloc finds no L4 cache", marks=needs_hwloc),
    ],
)
def test_a_bad_variable_is_named(split, env, reason):
    done = split(**env)
    assert done.stdout == "cudaErrorNoDevice\n"
    assert reason in done.stderr


@pytest.mark.parametrize("words", [["0"], ["l7"], ["64", "64"]])
def test_a_refused_call_changes_nothing(split, words):
    done = split(*words, SATEEN_CPU_DEVICES=2)
    error, *devices = done.stdout.splitlines()
    assert (error, len(devices)) == ("cudaErrorInvalidValue", 2)
    assert "cannot split the CPU" in done.stderr


def test_a_program_with_a_managed_variable_splits_in_a_constructor(tmp_path):
    program = compile_program(HERE / "split.cu", tmp_path / "early", "-DWITH_MANAGED")
    assert len(devices_in(succeed(program, env={"SATEEN_DEVICE": "cpu"}, input=""))) == 3


def test_only_a_split_by_domain_needs_hwloc(split, tmp_path):
    (tmp_path / "libhwloc.so.15").write_text("not a library")
    assert len(devices_in(split("counts", LD_LIBRARY_PATH=tmp_path))) == 2
    assert "hwloc 2 is not installed" in split("numa", LD_LIBRARY_PATH=tmp_path).stderr
    assert "libhwloc" not in split(LD_DEBUG="files").stderr


@pytest.fixture(scope="module")
def peers(tmp_path_factory):
    return compile_program(HERE / "peers.cu", tmp_path_factory.mktemp("peers") / "peers")


@pytest.mark.parametrize("choice", MIXTURES)
def test_two_devices_exchange_data_without_blocking_the_host(peers, choice):
    succeed(peers, env={"SATEEN_DEVICE": choice, "SATEEN_CPU_DEVICES": 2})


@pytest.fixture(scope="module")
def nbody(tmp_path_factory):
    return compile_program(ROOT / "examples" / "nbody_devices.cu", tmp_path_factory.mktemp("nbody") / "nbody")


@pytest.mark.parametrize(
    ("choice", "parts"), [("cpu", 2), ("cpu", 8), pytest.param("nvidia:0,cpu", 2, marks=needs_gpu)]
)
def test_nbody_on_many_devices_matches_one(nbody, choice, parts):
    output = succeed(nbody, 1001, 25, env={"SATEEN_DEVICE": choice, "SATEEN_CPU_DEVICES": parts}).stdout
    assert len(re.findall(r"^Device \d", output, re.MULTILINE)) == parts + ("nvidia" in choice)
    assert float(re.search(r"Largest difference: (\S+)", output)[1]) < 1e-5


def test_nbody_takes_fewer_bodies_than_devices_and_refuses_nonsense(nbody):
    succeed(nbody, 3, 2, env={"SATEEN_DEVICE": "cpu", "SATEEN_CPU_DEVICES": 8})
    done = run(nbody, "many")
    assert (done.returncode, "usage" in done.stderr) == (2, True)
