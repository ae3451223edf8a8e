"""An installation that has been moved, the Debian package, and what every command offers."""

import os
import re
import shlex

import pytest

from harness import BUILD, ROOT, SATEEN, SATEEN_CC, run, succeed

pytestmark = pytest.mark.xdist_group("installing")
COMMANDS = ["run", "debug", "env", "cache", "smi", "profile", "check", "doctor"]
KERNEL = """#include <cstdio>
__global__ void answer(int* out) { *out = 42; }
int main() {
  int* out;
  cudaMallocManaged(&out, sizeof *out);
  answer<<<1, 1>>>(out);
  cudaDeviceSynchronize();
  std::printf("%d", *out);
}
"""
HOST = """#include <cuda_runtime_api.h>
int main(void) { int count = 0; return cudaGetDeviceCount(&count) || count < 1; }
"""


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    succeed("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


def assert_runs_on(prefix, program, output):
    done = succeed(program, env={"LD_DEBUG": "libs", "SATEEN_DEVICE": "cpu"})
    assert (
        done.stdout == output
        and f"calling init: {prefix}" in done.stderr
        and f"calling init: {BUILD}/lib" not in done.stderr
    )


def test_the_commands(prefix, tmp_path):
    (source := tmp_path / "it's é.cu").write_text(KERNEL)
    assert succeed(prefix / "bin/sateen", "run", source).stdout == "42"
    assert (prefix / "lib/sateen/include/cccl/thrust/sort.h").exists()
    assert not [each for each in prefix.rglob("*") if each.is_symlink() and not each.resolve().is_relative_to(prefix)]
    assert run("grep", "-rlIF", BUILD, prefix).stdout == ""


def test_cmake(prefix, tmp_path):
    (tmp_path / "answer.cu").write_text(KERNEL)
    (example,) = re.findall(r"```cmake\n(.*?)```", (ROOT / "docs/installing.md").read_text(), re.S)
    (tmp_path / "CMakeLists.txt").write_text(example)
    succeed("cmake", "-G", "Ninja", "-S", tmp_path, "-B", tmp_path / "b", f"-DCMAKE_PREFIX_PATH={prefix}")
    succeed("cmake", "--build", tmp_path / "b")
    assert_runs_on(prefix, tmp_path / "b/answer", "42")


def test_pkg_config_and_the_stand_ins(prefix, tmp_path):
    (tmp_path / "host.c").write_text(HOST)
    flags = succeed(
        "pkg-config", "--cflags", "--libs", "sateen", env={"PKG_CONFIG_PATH": prefix / "lib/pkgconfig"}
    ).stdout
    succeed("gcc", "host.c", *shlex.split(flags), "-o", "first", cwd=tmp_path)
    succeed(prefix / "bin/sateen", "env", "gcc", "host.c", "-lcudart", "-o", "second", cwd=tmp_path)
    for name in ("first", "second"):
        assert_runs_on(prefix, tmp_path / name, "")


@pytest.mark.full
def test_the_debian_package(tmp_path):
    succeed("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", tmp_path)
    (package,) = tmp_path.glob("sateen_*.deb")
    assert "libllvm22" in succeed("dpkg-deb", "--field", package, "Depends").stdout
    succeed("dpkg-deb", "--extract", package, tmp_path / "root")
    (tmp_path / "answer.cu").write_text(KERNEL)
    assert succeed(tmp_path / "root/usr/bin/sateen", "run", tmp_path / "answer.cu").stdout == "42"
    assert not (tmp_path / "root/usr/lib/sateen/cccl").exists()


@pytest.mark.parametrize(
    "command",
    [[SATEEN], [SATEEN_CC], *([SATEEN, each] for each in COMMANDS)],
    ids=lambda words: os.path.split(words[-1])[1],
)
def test_help_and_version(command):
    assert "sateen" in succeed(*command, "--help").stdout
    assert "0.1.0" in succeed(*command, "--version").stdout
    assert run(*command, "--no-such-option", input="").returncode in (1, 2)
    assert "--version" in succeed(*command, "--help").stdout
    for option in ("--help", "--version"):
        done = run("sh", "-c", '"$@" >/dev/full', "sh", *command, option)
        assert done.returncode != 0
        assert "No space left" in done.stderr


def test_a_mistyped_command_is_named():
    done = run(SATEEN, "chek", "./a")
    assert done.returncode == 2
    assert "'chek' is no command" in done.stderr


@pytest.mark.parametrize(
    "line, wanted",
    [
        ("sateen ", COMMANDS),
        ("sateen d", ["debug", "doctor"]),
        ("sateen check --l", ["--leaks"]),
        ("sateen cache t", ["trim"]),
        ("sateen-cc --ah", ["--ahead-of-time"]),
        ("sateen run ", []),
    ],
)
def test_completion(line, wanted):
    script = 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _sateen; echo "${COMPREPLY[@]}"'
    done = succeed(
        "bash",
        "-c",
        script,
        ROOT / "src/tools/sateen/completion.bash",
        *line.split(" "),
        env={"PATH": f"{BUILD}/bin:{os.environ['PATH']}"},
    )
    assert sorted(done.stdout.split()) == sorted(wanted)
