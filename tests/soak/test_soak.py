"""Many threads, streams and devices, for long, while memory, the disk or the compile helper fails."""

import contextlib
import json
import os
import signal
import subprocess
import time
from pathlib import Path

import pytest

from harness import SANITIZER, SATEEN_CC, compile_program, environment, run, succeed

HERE = Path(__file__).parent
DEVICES = {"SATEEN_DEVICE": "cpu", "SATEEN_CPU_DEVICES": 3, "SATEEN_CPU_SPARE_MIB": 4}
pytestmark = pytest.mark.xdist_group("soak")


@pytest.fixture(scope="module")
def soak(tmp_path_factory):
    folder = tmp_path_factory.mktemp("soak")
    succeed(SATEEN_CC, "-fatbin", HERE / "module.cu", "-o", folder / "module")
    # Its own kernels need no helper, so that only the module's may fail.
    program = compile_program(HERE / "soak.cu", folder / "soak", "--ahead-of-time")
    return lambda rounds: [program, str(rounds), folder / "module"]


def totals_if_flat(printed):
    _, early, _, last = map(json.loads, printed.splitlines())
    assert last["files"] <= early["files"] + 2, printed
    assert last["threads"] <= early["threads"] + 8, printed
    # A sanitizer holds on to what is freed.
    if not SANITIZER.exists():
        assert last["heap"] - early["heap"] < 256 << 10, printed
        assert last["pages"] - early["pages"] < 8192, printed
    return last


@pytest.mark.parametrize("rounds", [400, pytest.param(40_000, marks=pytest.mark.full)])
def test_allocations_fail(soak, rounds):
    totals = totals_if_flat(succeed(*soak(rounds), env=DEVICES, timeout=1800).stdout)
    assert totals["no room"] > 0 and totals["compiled"] > 0 and totals["not compiled"] == 0


@pytest.mark.parametrize("variable", ["SATEEN_CACHE_DIR", "TMPDIR"])
def test_the_disk_is_full(soak, variable, tmp_path):
    (disk := tmp_path / "disk").mkdir()
    script = 'mount -t tmpfs -o size=4k,mode=700 tmpfs "$0" && head -c 4096 /dev/zero > "$0/filling" && exec "$@"'
    with_full_disk = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, disk]
    if run(*with_full_disk, "true").returncode != 0:
        pytest.skip("this user may not mount a file system")
    command = soak(400)
    env = environment(command[0], DEVICES | {"SATEEN_CACHE_DIR": tmp_path / "cache", variable: disk})
    preload = f"LD_PRELOAD={env.pop('LD_PRELOAD', '')}"
    done = succeed(*with_full_disk, "env", preload, *command, env=env)
    totals = totals_if_flat(done.stdout)
    if variable == "TMPDIR":
        assert totals["not compiled"] > 0 and "No space left on device" in done.stderr
    else:
        assert totals["not compiled"] == 0


def test_the_helper_is_killed(soak, tmp_path):
    command, killed = soak(2000), set()
    env = environment(command[0], DEVICES | {"SATEEN_CACHE_DIR": tmp_path / "cache"})
    with (tmp_path / "errors").open("w") as errors:
        process = subprocess.Popen(command, env=env, stdout=subprocess.PIPE, stderr=errors, text=True)
        while len(killed) < 10 and process.poll() is None:
            time.sleep(0.005)
            with contextlib.suppress(OSError):
                for children in Path(f"/proc/{process.pid}/task").glob("*/children"):
                    for child in children.read_text().split():
                        os.kill(int(child), signal.SIGKILL)
                        killed.add(child)
        printed, _ = process.communicate(timeout=300)
    said = (tmp_path / "errors").read_text()
    assert process.returncode == 0, printed + said
    totals = totals_if_flat(printed)
    assert 0 < totals["not compiled"] <= len(killed) and totals["compiled"] > 0
    assert "gave no code and no reason (status 137)" in said
