"""nvml.h and -lnvidia-ml."""

import re

import pytest

from harness import BUILD, ROOT, SATEEN, SATEEN_CC, run, succeed
from monitor.machine import CARD, KFD, RADEON, answers, pci_card, within

UNSUPPORTED = "Not supported on this device"


def test_nvidia(workstation, nvml_calls):
    first, second = answers(succeed(nvml_calls, "change", env=workstation.env).stdout)
    assert first == {
        **{"name": "Stand-in A", "bus": "00000001:3B:00.0", "busy": "87", "memory busy": "40", "used": "2192"},
        **{"clock": "1501", "max memory clock": "1902", "application clock": "1702", "top memory clock": "1902"},
        **{"reasons": "4", "known reasons": "511", "fan": UNSUPPORTED, "temperature": "61", "slowdown": "90"},
        **{"power": "212345", "limit": "300000", "generation": "5", "lanes": "16", "restricted": "1", "clocks": "300"},
        **{"last sample": "31", "processes with no room": "The buffer is too small", "processes": "2"},
        **{"set": "0", "reset": "0"},
    }
    assert (second["name"], second["fan"], second["processes with no room"]) == ("Stand-in B", "0", "0")
    assert workstation.changes()[:2] == ["0 application 1902 1900", "0 reset-application 0 0"]


def test_corners_of_the_documentation(machine, tmp_path):
    source, program = ROOT / "tests/monitor/nvml_edges.c", tmp_path / "edges"
    succeed(SATEEN, "env", "gcc", "-Wall", "-Werror", "-lnvidia-ml", source, "-o", program)
    env = {"STAND_IN_GPUS": 2, "STAND_IN_LOST": 1, "STAND_IN_SAMPLES": 700, "STAND_IN_NO_GRAPHICS": 1}
    succeed(program, env=machine.write({"proc/4001/cmdline": "train"}).env | env)
    assert machine.changes() == [f"0 lock {0xFFFFFF02} {0xFFFFFF01}", "0 unlock 0 0"]


def test_amd(workstation, nvml_calls):
    [card] = answers(succeed(nvml_calls, "change", env=workstation.env | {"SATEEN_DEVICE": "amd"}).stdout)
    assert card == {
        **{"name": "AMD Radeon RX 7900 XTX", "bus": "00000000:0C:00.0", "busy": "73", "memory busy": "12"},
        **{"clock": "1798", "max memory clock": "1249", "application clock": UNSUPPORTED, "top memory clock": "1249"},
        **{"reasons": "0", "known reasons": "3", "fan": "40", "temperature": "54", "slowdown": "100", "used": "3000"},
        **{"power": "187500", "limit": "303000", "generation": "4", "lanes": "8", "restricted": "1", "clocks": "4"},
        **{"last sample": "73", "processes with no room": "0", "processes": "0", "set": "0", "reset": "0"},
    }
    files = ("pp_dpm_mclk", "pp_dpm_sclk", "power_dpm_force_performance_level")
    assert [workstation.read(f"{CARD}/{name}") for name in files] == ["2", "3", "auto"]


def second_amd_card(slot, target):
    """It comes before the Radeon on the bus, and after it for KFD."""
    properties = f"gfx_target_version {target}\nlocation_id {slot << 8}\ndomain 0"
    node = within(f"{KFD}/topology/nodes/2", gpu_id=77, properties=properties)
    address = f"0000:{slot:02x}:00.0"
    return pci_card(address, "1002:73BF", "amdgpu") | within(f"sys/bus/pci/devices/{address}", unique_id="abc") | node


@pytest.mark.parametrize(
    ("files", "nvidia", "buses"),
    [
        ({}, 0, ["0C"]),
        ({}, 1, ["3B", "0C"]),
        (second_amd_card(3, 100300), 0, ["0C", "03"]),
        (second_amd_card(3, 90012), 0, ["0C"]),
        ({"dev/kfd": None}, 1, ["3B"]),
    ],
)
def test_indices_count_the_amd_cards_that_programs_get(machine, nvml_calls, rocr, files, nvidia, buses):
    env = {"LD_LIBRARY_PATH": f"{rocr}:{machine.env['LD_LIBRARY_PATH']}", "STAND_IN_GPUS": nvidia}
    cards = answers(succeed(nvml_calls, env=machine.write(RADEON | files).env | env).stdout)
    assert [card["bus"].split(":")[1] for card in cards] == buses


def test_an_amd_card_without_rocr_leaves_the_cpu_first(machine):
    assert machine.write(RADEON).smi("--query-gpu=name", "--format=csv,noheader").strip() == machine.query(
        "cpu", "name"
    )


def test_the_cpu_has_no_made_up_values_and_is_never_changed(machine, nvml_calls):
    [cpu] = answers(succeed(nvml_calls, "change", env=machine.env).stdout)
    known = {name for name, value in cpu.items() if value != UNSUPPORTED}
    assert known == {"name", "bus", "used", "known reasons", "restricted", "processes", "processes with no room"}
    assert cpu["used"] == "4096"


def test_a_bad_choice_of_device_is_explained(machine, nvml_calls):
    done = run(nvml_calls, env=machine.env | {"SATEEN_DEVICE": "amd"})
    assert done.returncode == 9
    assert "SATEEN_DEVICE=amd: there is no device 'amd'" in done.stderr


def test_a_cuda_program_finds_its_device(tmp_path, stand_ins):
    (tmp_path / "main.cu").write_text("""
        #include <assert.h>
        #include <nvml.h>
        #include <string.h>
        int main() {
          int count = 0;
          assert(!cudaGetDeviceCount(&count) && count == 2 && !nvmlInit());
          for (int ordinal = 0; ordinal < count; ++ordinal) {
            char bus[32], name[96];
            unsigned index;
            nvmlDevice_t device;
            nvmlUtilization_t busy;
            cudaDeviceProp properties;
            assert(!cudaDeviceGetPCIBusId(bus, sizeof bus, ordinal) && !cudaGetDeviceProperties(&properties, ordinal));
            assert(!nvmlDeviceGetHandleByPciBusId(bus, &device) && !nvmlDeviceGetIndex(device, &index));
            assert(index == ordinal && !nvmlDeviceGetName(device, name, sizeof name) && !strcmp(name, properties.name));
            assert(!nvmlDeviceGetUtilizationRates(device, &busy) && busy.gpu <= 100 && busy.memory == ~0U);
          }
        }""")
    # A folder that the build names has NVIDIA's own library.
    (tmp_path / "libnvidia-ml.so").symlink_to(stand_ins / "libnvidia-ml.so.1")
    succeed(SATEEN_CC, "main.cu", "-L.", "-lnvidia-ml", cwd=tmp_path)
    succeed(tmp_path / "a.out", env={"SATEEN_DEVICE": "cpu", "SATEEN_CPU_DEVICES": 2, "LD_LIBRARY_PATH": tmp_path})


def test_every_declared_function_is_defined_under_a_name_of_our_own():
    declared = re.findall(r"^SATEEN_API\((\w+)", (ROOT / "include/sateen/api/nvml_functions.inc").read_text(), re.M)
    exported = succeed("nm", "-D", "--defined-only", "-j", BUILD / "lib/libsateen-nvml.so").stdout.split()
    assert set(exported) == {f"sateen_{name}" for name in [*declared, "nvmlErrorString"]}
