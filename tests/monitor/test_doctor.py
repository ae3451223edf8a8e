"""sateen doctor, on machines that are broken in each of the usual ways."""

import os
import re
import shutil

import pytest

from harness import BUILD, SATEEN, run, succeed
from monitor.machine import AS_ORDINARY_USER, KERNEL, KFD, RADEON, pci_card

OLDER, NEWER = "6.8.0-9-generic", "6.8.0-101-generic"
MODULES = f"lib/modules/{KERNEL}"
NO_DRIVER = pci_card("0000:01:00.0", "10DE:2684", "")
DKMS = {"var/lib/dkms/nvidia-current/570.1.2/source": "", f"var/lib/dkms/nvidia-current/570.1.2/{OLDER}/x86_64/log": ""}
INSTALLED = {f"{MODULES}/modules.dep": "updates/dkms/nvidia-current.ko.xz: kernel/drm.ko.xz"}
LOADED = pci_card("0000:01:00.0", "10DE:2684", "nvidia") | {"sys/module/nvidia/version": "570.1.2"}
LOADED |= {"dev/nvidiactl": "", "dev/nvidia-uvm": "", "dev/nvidia0": ""}


def section(done, title):
    return re.search(rf"^{title}: .*\n(?: .*\n)*", done.stdout, re.MULTILINE)[0]


def examine(machine, title, **env):
    done = machine.run("doctor", "--quick", before=AS_ORDINARY_USER, **env)
    return done.returncode, section(done, title)


def test_this_machine_runs_a_kernel():
    done = succeed(SATEEN, "doctor", env={"SATEEN_DEVICE": "cpu"})
    assert section(done, "CPU").startswith("CPU: usable\n")
    assert "a test kernel gives the right answer on cpu" in section(done, "CPU")
    assert "not yet run on AMD hardware" in section(done, "AMD")
    assert section(done, "OpenCL").startswith(("OpenCL: no device", "OpenCL: has a"))


def test_no_gpu_is_no_problem(machine):
    assert examine(machine, "NVIDIA") == (0, "NVIDIA: no GPU\n  note     there is no NVIDIA card on the PCI bus\n")


def test_a_working_nvidia_driver(machine):
    machine.write(LOADED | DKMS | pci_card("0000:02:00.0", "10DE:2684", "vfio-pci"))
    machine.write({f"lib/modules/{kernel}/modules.dep": "" for kernel in (OLDER, KERNEL, NEWER)})
    machine.write({f"var/lib/dkms/nvidia-current/570.1.2/{KERNEL}/x86_64/log": ""})
    status, text = examine(machine, "NVIDIA", STAND_IN_GPUS=1, STAND_IN_NVML_INIT=4)
    assert (status, text.splitlines()[0]) == (0, "NVIDIA: usable")
    assert "nvidia:0 is Stand-in A" in text
    assert re.findall(r"has not built \S+ for the (.*)", text) == [f"newer kernel, {NEWER}"]
    assert "can say little without NVML" in text


@pytest.mark.parametrize(
    ("files", "env", "cause", "fix"),
    [
        (NO_DRIVER, {}, f"the running kernel, {KERNEL}, does not have it", "install your distribution's"),
        (
            NO_DRIVER | {f"{MODULES}/modules.dep": "kernel/nvidiafb.ko:\nkernel/nvidia-wmi-ec-backlight.ko:"},
            {},
            "does not have it",
            "install your",
        ),
        (pci_card("0000:01:00.0", "10DE:2684", "nouveau"), {}, "has the nouveau driver", "blacklist nouveau"),
        (NO_DRIVER | DKMS, {}, f"has not built it for the running kernel, {KERNEL}", f"linux-headers-{KERNEL}"),
        (
            NO_DRIVER | DKMS | {f"{MODULES}/build/Makefile": ""},
            {},
            "DKMS has",
            f"fix:   sudo dkms install nvidia-current/570.1.2 -k {KERNEL}",
        ),
        (
            NO_DRIVER | {f"lib/modules/{OLDER}/modules.dep": "extra/nvidia.ko:"},
            {},
            f"installed for the kernel {OLDER}",
            "boot that kernel",
        ),
        (
            NO_DRIVER | INSTALLED | {"etc/modprobe.d/a.conf": "# blacklist nvidia\nblacklist nvidiafb"},
            {},
            "though it is installed",
            "sudo modprobe nvidia",
        ),
        (
            NO_DRIVER | INSTALLED | {"etc/modprobe.d/a.conf": "blacklist  nvidia\r"},
            {},
            "blocked by 'blacklist  nvidia' in",
            "remove that",
        ),
        (
            NO_DRIVER | INSTALLED | {"proc/cmdline": "ro modprobe.blacklist=a,nvidia"},
            {},
            "kernel's command line",
            "remove that",
        ),
        (
            NO_DRIVER | INSTALLED | DKMS | {"sys/kernel/security/lockdown": "none [integrity]"},
            {},
            "Secure Boot",
            "mokutil",
        ),
        (NO_DRIVER | {".dockerenv": ""}, {}, "not loaded", "on the host"),
        (LOADED | {"dev/nvidia-uvm": None}, {}, "/dev/nvidia-uvm does not exist", "nvidia-modprobe"),
        (LOADED | {"dev/nvidiactl": None, ".dockerenv": ""}, {}, "/dev/nvidiactl does not exist", "--gpus all"),
        (
            LOADED | {"sys/module/nvidia/version": "565.9"},
            {},
            "is version 570.1.2, but the loaded kernel module is 565.9",
            "reboot",
        ),
        (
            LOADED
            | {
                "sys/module/nvidia/version": None,
                "proc/driver/nvidia/version": "NVRM version: NVIDIA UNIX x86_64 Kernel Module  580.3.4  Mon Jul 1 2025",
            },
            {},
            "the loaded kernel module is 580.3.4",
            "LD_LIBRARY_PATH",
        ),
        (LOADED, {"STAND_IN_CUDA_INIT": 34}, "the toolkit's stub", "LD_LIBRARY_PATH"),
        (
            LOADED,
            {"STAND_IN_CUDA_INIT": 100, "CUDA_VISIBLE_DEVICES": ""},
            "leaves no GPU",
            "unset CUDA_VISIBLE_DEVICES",
        ),
        (LOADED, {"STAND_IN_CUDA_INIT": 802}, "its own words (error 802)", "nvidia-fabricmanager"),
        (LOADED, {"STAND_IN_CRASH": 1}, "it crashed (Aborted)", "dmesg"),
        (
            LOADED,
            {"STAND_IN_CUDA_INIT": 0, "STAND_IN_GPUS": 1, "STAND_IN_CUDA_VERSION": 11040},
            "need CUDA 11.8",
            "newer",
        ),
    ],
)
def test_a_broken_nvidia_driver(machine, files, env, cause, fix):
    status, text = examine(machine.write(files), "NVIDIA", **{"STAND_IN_CUDA_INIT": 999} | env)
    assert (status, text.splitlines()[0]) == (1, "NVIDIA: not usable")
    assert re.search(rf"PROBLEM .*{re.escape(cause)}", text), text
    assert fix in text


def test_a_broken_driver_that_is_not_asked_for_is_no_failure(machine):
    status, text = examine(machine.write(NO_DRIVER), "NVIDIA", SATEEN_DEVICE="cpu")
    assert (status, text.splitlines()[0]) == (0, "NVIDIA: not usable")


def test_a_working_amd_driver(machine, rocr):
    libraries = f"{rocr}:{machine.env['LD_LIBRARY_PATH']}"
    status, text = examine(machine.write(RADEON), "AMD", LD_LIBRARY_PATH=libraries, STAND_IN_AMD_GPUS="gfx1100")
    assert (status, text.splitlines()[0]) == (0, "AMD: usable")
    assert "0000:0c:00.0 as gfx1100" in text
    assert "amd:0 is Stand-in (gfx1100)" in text
    assert re.search("not yet run on AMD hardware\n.*--self-test", text)


@pytest.mark.parametrize(("request_", "status"), [("", 0), ("amd", 1)])
def test_an_amd_card_with_no_code_matters_only_if_asked_for(machine, rocr, request_, status):
    libraries = f"{rocr}:{machine.env['LD_LIBRARY_PATH']}"
    env = {"LD_LIBRARY_PATH": libraries, "STAND_IN_AMD_GPUS": "gfx90c", "SATEEN_DEVICE": request_}
    found, text = examine(machine.write(RADEON), "AMD", **env)
    assert (found, "PROBLEM  Sateen has no code for gfx90c" in text) == (status, True)


def test_the_self_test_reports_each_program():
    done = succeed(SATEEN, "doctor", "--self-test", "kernel_arguments", env={"SATEEN_DEVICE": "cpu"})
    assert re.search(r"Self-test .* the cpu driver.*\n  ok +core/kernel_arguments\n1 of 1 programs passed", done.stdout)
    assert "--quick" not in done.stdout
    done = run(SATEEN, "doctor", "--self-test", "no_such_program")
    assert (done.returncode, "has no program with 'no_such_program'" in done.stderr) == (2, True)


def test_the_self_test_fails_where_kernels_do_nothing(amd):
    done = run(SATEEN, "doctor", "--self-test", "dynamic_shared", env=amd)
    assert done.returncode == 1
    assert re.search(r"FAILED +core/dynamic_shared_memory\n.*\.cu:\d+: failed", done.stdout), done.stdout


@pytest.mark.full
def test_the_whole_self_test_passes_as_shipped():
    assert "FAILED" not in succeed(SATEEN, "doctor", "--self-test", env={"SATEEN_DEVICE": "cpu"}, timeout=900).stdout


@pytest.mark.parametrize(
    ("files", "cause", "fix"),
    [
        (RADEON | {"dev/kfd": None, "run/.containerenv": ""}, "/dev/kfd does not exist", "--device /dev/kfd"),
        (RADEON | {"dev/dri/renderD128": None}, "/dev/dri/renderD128 does not exist", "udevadm"),
        (RADEON | {f"{KFD}/topology/nodes/1/gpu_id": None}, "KFD has not taken", "PCIe atomics"),
        ({name: text for name, text in RADEON.items() if KFD not in name}, "has no KFD", "CONFIG_HSA_AMD"),
        (RADEON | pci_card("0000:0c:00.0", "1002:744C", ""), "amdgpu is loaded, but has not taken", "firmware"),
        (pci_card("0000:0c:00.0", "1002:6818", "radeon"), "has the radeon driver", "amdgpu.si_support=1"),
        (
            pci_card("0000:0c:00.0", "1002:744C", "") | {"var/lib/dkms/amdgpu/6.8.5-1/source": ""},
            "has not built it",
            "dkms install amdgpu/6.8.5-1",
        ),
        (
            pci_card("0000:0c:00.0", "1002:744C", "")
            | {f"{MODULES}/modules.dep": "kernel/amdgpu.ko.zst:", "proc/cmdline": "nomodeset"},
            "blocked by 'nomodeset'",
            "remove that",
        ),
    ],
)
def test_a_broken_amd_driver_is_explained_but_stops_no_program(machine, files, cause, fix):
    status, text = examine(machine.write(files), "AMD")
    assert (status, text.splitlines()[0]) == (0, "AMD: not usable")
    assert re.search(rf"PROBLEM .*{re.escape(cause)}", text), text
    assert fix in text


def test_the_permissions_of_kfd(machine):
    kfd = machine.write(RADEON).root / "dev/kfd"
    kfd.chmod(0o400)
    assert re.search(
        r"/dev/kfd \(mode 400\) cannot be opened: Permission denied\n.*udev rule", examine(machine, "AMD")[1]
    )
    # An owner gets nothing from the group's bits.
    kfd.chmod(0o060)
    os.chown(kfd, -1, os.getgid() or 44)
    assert re.search(r"sudo usermod -aG \S+ \$USER|--group-add", examine(machine, "AMD")[1])


def test_opencl_drivers(machine, stand_ins):
    good = stand_ins / "libcuda.so.1"
    icds = {"good": f"{good}\nmore\n", "gone": "libgone.so", "other": "libm.so.6", "windows": f"{good}\r", "empty": b""}
    machine.write({f"etc/OpenCL/vendors/{name}.icd": text for name, text in icds.items()})
    status, text = examine(machine, "OpenCL")
    assert status == 0
    assert re.search(r"ok .*good.icd: OpenCL 3.0 stand-in, on Stand-in device", text)
    for name, cause in [
        ("gone", "cannot open shared"),
        ("other", "no function clGet"),
        ("windows", "carriage"),
        ("empty", "empty"),
    ]:
        assert re.search(rf"PROBLEM .*{name}.icd.*{cause}", text), text
    assert (
        "it crashed"
        in examine(
            machine, "OpenCL", OCL_ICD_VENDORS=machine.root / "nothing", OCL_ICD_FILENAMES=good, STAND_IN_CRASH=1
        )[1]
    )


def test_the_cache(machine, tmp_path):
    cache = tmp_path / "cache"
    assert examine(machine, "Cache", SATEEN_CACHE_DIR=cache) == (
        0,
        f"Cache: usable\n  ok       {cache} holds 0.0 of 512 MiB\n",
    )
    assert "SATEEN_CACHE_SIZE is '2G'" in examine(machine, "Cache", SATEEN_CACHE_SIZE="2G")[1]
    cache.mkdir()
    for mode, cause in [(0o555, "compiled at every start"), (0o777, "any user may write")]:
        cache.chmod(mode)
        status, text = examine(machine, "Cache", SATEEN_CACHE_DIR=cache)
        assert (status, cause in text) == (1, True)


def test_a_bad_setting_of_the_cpu(machine):
    status, text = examine(machine, "CPU", SATEEN_CPU_THREADS="many")
    assert (status, "SATEEN_CPU_THREADS is 'many'" in text) == (1, True)


def test_an_installation_that_lacks_its_parts(tmp_path):
    (tmp_path / "libexec").mkdir()
    done = run(shutil.copy(BUILD / "libexec/sateen-doctor", tmp_path / "libexec"))
    assert done.returncode == 1
    assert "sateen-cc does not run" in section(done, "Compiler")
    assert "sateen-lower does not run" in section(done, "CPU")
    assert "the runtime does not load" in section(done, "CPU")
