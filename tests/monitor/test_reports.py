"""The table, JSON, Prometheus's text and nvidia-smi's queries."""

import csv
import json
import re

import pytest
from prometheus_client.parser import text_string_to_metric_families

from harness import BUILD, SATEEN, run, succeed
from monitor.machine import MIB

AWKWARD_NAME = b'/bin/a"b\\,\n\x1b[2J\xc2\x9b\xff\xc3\xa9\0second word'
AWKWARD_SHOWN = '/bin/a"b\\,??[2J?\ufffdé'


def rows(text):
    return [re.split(r"  +", line.strip()) for line in text.splitlines()]


def test_the_table_has_every_device(workstation):
    workstation.write({"proc/4001/cmdline": b"./train\0--fast\0"})
    text = workstation.smi()
    assert (
        f"CUDA Version: 13.0    nvidia driver 570.1.2    amd driver {workstation.read('proc/sys/kernel/osrelease')}\n"
        in text
    )
    first, second, radeon, cpu = rows(text)[3:7]
    assert "|".join(first) == "0|nvidia:0|Stand-in A|87%|2000 / 8192 MiB|61 C|212 / 290 W|1500 MHz|1502 MHz|unknown"
    assert (second[3], second[-1]) == ("0%", "0%")
    assert (
        "|".join(radeon[1:])
        == "amd:0|AMD Radeon RX 7900 XTX|73%|3000 / 24560 MiB|54 C|188 / 303 W|1798 MHz|1249 MHz|40%"
    )
    assert cpu[:2] + cpu[-7:] == ["3", "cpu:0", "unknown", "4096 / 16384 MiB", *["unknown"] * 5]
    assert rows(text)[9:] == [
        ["nvidia:0", "4001", "compute", "1500 MiB", "./train"],
        ["nvidia:0", "4002", "compute", "unknown", "unknown"],
        ["nvidia:0", "4003", "graphics", "20 MiB", "unknown"],
    ]


def test_json_has_null_for_unknown_and_zero_for_zero(workstation):
    first, second = json.loads(workstation.smi("--json", "-i", "nvidia"))["devices"]
    expected = {"device": "nvidia:0", "pci_address": "00000001:3B:00.0", "compute_capability": "9.0"}
    expected |= {"power_watts": 212.345, "memory_reserved_bytes": 192 * MIB, "slowdown_temperature_celsius": 90}
    expected |= {"fan_percent": None, "energy_joules": None, "memory_temperature_celsius": None}
    assert first.items() >= expected.items()
    assert first["processes"][1] == {"pid": 4002, "name": None, "type": "compute", "memory_bytes": None}
    assert (second["fan_percent"], second["utilization_percent"], second["processes"]) == (0, 0, [])


def test_prometheus_leaves_out_what_is_unknown(workstation):
    workstation.write({"proc/4001/cmdline": AWKWARD_NAME})
    samples = [
        sample
        for family in text_string_to_metric_families(workstation.smi("--prometheus"))
        for sample in family.samples
    ]

    def values(name, label="device"):
        return {sample.labels[label]: sample.value for sample in samples if sample.name == f"sateen_{name}"}

    assert values("utilization_ratio") == {"nvidia:0": 0.87, "nvidia:1": 0, "amd:0": 0.73}
    assert values("fan_ratio") == {"nvidia:1": 0, "amd:0": 0.4}
    assert values("clock_hertz")["amd:0"] == 1_798_000_000
    assert values("memory_total_bytes")["cpu:0"] == 16 << 30
    assert values("processes") == {"nvidia:0": 3, "nvidia:1": 0, "amd:0": 0, "cpu:0": 0}
    assert values("process_memory_bytes", "process") == {AWKWARD_SHOWN: 1500 * MIB, "": 20 * MIB}
    assert values("energy_joules_total") == {}


def test_a_process_name_stays_text(workstation):
    workstation.write({"proc/4001/cmdline": AWKWARD_NAME})
    assert workstation.device("0")["processes"][0]["name"] == AWKWARD_SHOWN
    assert f"  {AWKWARD_SHOWN}\n" in workstation.smi("-i", "0")
    text = workstation.smi("--query-compute-apps=pid,name,used_memory", "--format=csv")
    assert list(csv.reader(text.splitlines(), skipinitialspace=True)) == [
        ["pid", "process_name", "used_gpu_memory [MiB]"],
        ["4001", AWKWARD_SHOWN, "1500 MiB"],
        ["4002", "[N/A]", "[N/A]"],
    ]


def test_a_query_has_the_form_of_nvidia_smis(workstation):
    fields = (
        "--query-gpu=index,gpu_name,memory.used,power.draw,clocks.sm,fan.speed,clocks_throttle_reasons.sw_power_cap"
    )
    assert workstation.smi(fields, "--format=csv").splitlines() == [
        "index, name, memory.used [MiB], power.draw [W], clocks.current.sm [MHz], fan.speed [%], "
        "clocks_event_reasons.sw_power_cap",
        "0, Stand-in A, 2000 MiB, 212.34 W, 1501 MHz, [N/A], Active",
        "1, Stand-in B, 2000 MiB, 212.34 W, 1501 MHz, 0 %, Active",
    ]
    assert workstation.query("1", "count,pci.domain,pci.bus,pci.device_id") == "2, 0x0001, 0x3C, 0x233010DE"
    pairs = workstation.smi("-i", "0", "--query-supported-clocks", "mem,gr", "--format", "csv,noheader").splitlines()
    assert (len(pairs), pairs[0], pairs[-1]) == (300, "1902 MHz, 1900 MHz", "1902 MHz, 405 MHz")


def test_every_listed_field_answers_for_every_device(workstation):
    names = workstation.smi("--help-query-gpu").split("\n\n")[0].replace(" or ", " ").split()[1:]
    lines = workstation.smi("--all", "--query-gpu=" + ",".join(names), "--format=csv,noheader").splitlines()
    assert [len(row) for row in csv.reader(lines, skipinitialspace=True)] == [len(names)] * 4
    assert len(names) > 80


def test_scripts_are_told_of_the_devices_that_programs_see(workstation):
    def listed(*words, **env):
        return [line.split(" (UUID")[0] for line in workstation.smi("-L", *words, **env).splitlines()]

    assert workstation.smi("-L").startswith("GPU 0: Stand-in A (UUID: GPU-stand-in-0)\n")
    assert listed() == ["GPU 0: Stand-in A", "GPU 1: Stand-in B"]
    assert listed("--all")[2] == "GPU 2: AMD Radeon RX 7900 XTX"
    assert listed(SATEEN_DEVICE="nvidia:1, amd") == ["GPU 0: Stand-in B", "GPU 1: AMD Radeon RX 7900 XTX"]
    assert workstation.smi("--query-gpu=compute_cap", "--format=csv,noheader", STAND_IN_GPUS=0) == "8.0\n"
    refused = workstation.run("smi", "-L", SATEEN_DEVICE="nvidia:2")
    assert (refused.returncode, refused.stdout) == (6, "")
    assert "SATEEN_DEVICE=nvidia:2: there is no device 'nvidia:2'" in refused.stderr


@pytest.mark.parametrize("name", ["1", "nvidia:1", "gpu-STAND-IN-1", "00000001:3C:00.0", "0001:3c:00.0", "1,1"])
def test_ways_to_name_a_device(workstation, name):
    assert workstation.query(name, "name") == "Stand-in B"


def test_a_loop_has_one_header_and_a_line_of_json_for_each_round(workstation):
    assert workstation.smi("-i", "0", "--query-gpu=index", "-lms", "1", "--count", "3") == "index\n0\n0\n0\n"
    lines = workstation.smi("-i", "0", "-l", "0.002", "--json", "--count=2").splitlines()
    assert [json.loads(line)["devices"][0]["name"] for line in lines] == ["Stand-in A"] * 2


def test_an_old_driver_still_tells_the_memory(workstation):
    assert workstation.query("0", "memory.used,memory.reserved", STAND_IN_OLD=1) == "2192, [N/A]"


def test_a_gpu_that_does_not_tell_of_graphics_still_tells_of_compute(workstation):
    assert [process["pid"] for process in workstation.device("0", STAND_IN_NO_GRAPHICS=1)["processes"]] == [4001, 4002]


def test_a_lost_gpu_keeps_its_place(workstation):
    text = workstation.smi("-i", "nvidia", STAND_IN_LOST=0)
    assert rows(text)[3] == ["0", "nvidia:0", *["unknown"] * 8]
    assert rows(text)[4][:3] == ["1", "nvidia:1", "Stand-in B"]
    assert "nvidia:0: The device no longer answers on its bus" in text
    assert workstation.device("0", STAND_IN_LOST=0)["processes"] is None


def test_a_broken_driver_is_named_and_the_rest_is_shown(workstation):
    done = workstation.run("smi", "--json", STAND_IN_NVML_INIT=18)
    report = json.loads(done.stdout)
    assert [device["kind"] for device in report["devices"]] == ["cpu", "amd"]
    assert "differ in version" in report["notes"][0]
    assert "differ in version. Try sateen doctor" in done.stderr


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        ("-q", 2, "the option '-q' is not supported"),
        ("-c 1", 2, "the option '-c' is not supported"),
        ("--query-gpu=name,colour", 2, "there is no field 'colour'"),
        ("--query-gpu=", 2, "needs a list of fields"),
        ("--query-gpu=name --format=xml", 2, "the format 'xml'"),
        ("--json --prometheus", 2, "--json and --prometheus cannot be used together"),
        ("--json=1", 2, "takes no value"),
        ("-l 0", 2, "-l needs a number of seconds, but got '0'"),
        ("-l nan", 2, "but got 'nan'"),
        ("--count 1.5", 2, "a whole number"),
        ("--dry-run", 2, "needs a change"),
        ("-i", 2, "needs a value"),
        ("-i 1", 6, "there is no device '1'. The devices here are:\n  0  cpu:0"),
        ("--id=", 6, "there is no device ''"),
        ("--live", 2, "needs a terminal"),
    ],
)
def test_bad_command_lines(machine, words, status, message):
    done = machine.run("smi", *words.split())
    assert (done.returncode, done.stdout) == (status, "")
    assert message in done.stderr


def test_output_that_cannot_be_written_is_an_error():
    done = run("sh", "-c", '"$0" smi -L >/dev/full', SATEEN)
    assert done.returncode == 2
    assert "No space left" in done.stderr


def test_the_stand_in_promises_no_more_memory_than_a_program_gets():
    env = {"PATH": BUILD / "toolkit/bin", "SATEEN_DEVICE": "cpu"}
    query = ["--query-gpu=memory.total,memory.free", "--format=csv,noheader,nounits"]
    total, free = map(int, succeed(BUILD / "toolkit/bin/nvidia-smi", *query, env=env).stdout.split(","))
    whole = int(succeed(SATEEN, "smi", *query, env=env).stdout.split(",")[0])
    assert total == pytest.approx(whole * 3 / 4, abs=3)
    assert free <= total
