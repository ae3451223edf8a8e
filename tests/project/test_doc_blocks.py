"""Runs every fenced block of the README and the docs, each in a folder of its own with the files that the pages name.

A block of Python, C++ or CUDA is a whole program. One with a file's name after its language, as in "```cuda sum.cu", is
also there for its page's commands. Each line of `sh` is a command, and so is each line after "$ " in a block with no
language. What follows "(gdb) " is typed in, and must print the values shown. Only a row of EXCUSES skips a command.
"""

import json
import os
import re
import shutil
from pathlib import Path
from typing import NamedTuple

import pytest

from harness import BUILD, OPENCL_RUNTIMES, PYTHON, ROOT, SATEEN_CC, compile_program, has_nvidia_gpu, succeed

pytestmark = [pytest.mark.full, pytest.mark.xdist_group("docs")]

# A pattern, why the commands that match it cannot run, and whether they can here all the same.
EXCUSES = [
    (r"^sudo ", "needs root", False),
    (r"pip install|^micromamba |^scripts/dependencies\.sh", "needs the network", False),
    (r"10\.0\.0\.1", "needs several machines", False),
    (r"^make\b", "builds Sateen itself", False),
    (r"benchmarks/|tpchgen-cli", "takes a benchmark's minutes", False),
    (r"suite\.py|array_api_tests", "runs another project's whole suite", False),
    (r"smi --live", "needs a terminal", False),
    (r"SATEEN_DEVICE=amd", "needs an AMD GPU", False),
    (r"SATEEN_DEVICE=nvidia", "no NVIDIA GPU", has_nvidia_gpu()),
    (r"SATEEN_DEVICE=opencl", "no OpenCL runtime", Path(OPENCL_RUNTIMES["intel"]["OCL_ICD_VENDORS"]).exists()),
    (r"aarch64-linux-gnu", "runs after make aarch64", (BUILD / "aarch64/lib/libsateen.so").exists()),
    (r"clinfo", "no clinfo", bool(shutil.which("clinfo"))),
]
# The commands that show a failure.
STATUSES = {"sateen check sum.cu": 66}
VARIABLES = {
    "PATH": os.pathsep.join([str(BUILD / "bin"), str(Path(PYTHON).parent), os.environ["PATH"]]),
    "SATEEN_FALLBACK": "error",
    "OMPI_ALLOW_RUN_AS_ROOT": 1,
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": 1,
    "OMPI_MCA_rmaps_base_oversubscribe": 1,
}


class Block(NamedTuple):
    page: str
    line: int
    language: str
    name: str
    text: str

    def commands(self):
        """Each with the number of its line, and without its comment."""
        pattern = {"sh": r"([^#\s].*?)(\s+#.*)?", "": r"\$ (.*)"}[self.language]
        lines = enumerate(self.text.splitlines(), self.line + 1)
        return [(number, found[1]) for number, line in lines if (found := re.fullmatch(pattern, line))]


def blocks_of(page):
    text = page.read_text()
    for found in re.finditer(r"^ *```(\S*) *(\S*)\n(.*?)^ *```$", text, re.S | re.M):
        yield Block(page.name, text.count("\n", 0, found.start()) + 1, *found.groups())


def excuse(command):
    return next((why for pattern, why, can in EXCUSES if re.search(pattern, command) and not can), None)


BLOCKS = [block for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))] for block in blocks_of(page)]
SHELL = [block for block in BLOCKS if block.language in ("sh", "")]


def scripts():
    """A case for each excused command, and one for the rest of its block."""
    for block in SHELL:
        for number, command in block.commands():
            if why := excuse(command):
                yield pytest.param(block, [command], marks=pytest.mark.skip(reason=why), id=f"{block.page}:{number}")
        if rest := [command for _, command in block.commands() if not excuse(command)]:
            yield pytest.param(block, rest, id=f"{block.page}:{block.line}")


@pytest.fixture(scope="module")
def stand_ins(tmp_path_factory):
    """The reader's own files, in what looks like a checkout after `make`."""
    import onnx
    import scipy.io

    from sateen import vision
    from sparse_library import matrices
    from vision.networks import NETWORKS, Builder
    from vision.photos import FILES

    folder = shutil.copytree(Path(__file__).with_name("stand_ins"), tmp_path_factory.mktemp("docs") / "stand_ins")
    (folder / "examples").symlink_to(ROOT / "examples")
    (folder / "intel").symlink_to(BUILD / "opencl/intel")
    # The pages' own projects are built in `build` too, so it is no link.
    (folder / "build").mkdir()
    for name in ("bin", "lib", "libexec", "python", "venv"):
        (folder / "build" / name).symlink_to(BUILD / name)

    for copy, original in [("prog.cu", "app.cu"), ("main.cu", "app.cu"), ("test_script.py", "script.py")]:
        shutil.copy(folder / original, folder / copy)
    (folder / "util.cpp").touch()
    (folder / "CTestTestfile.cmake").write_text("add_test(app ./app)\n")
    for source in ("app.cu", "examples/pipeline.cu", "examples/reduce.cu"):
        succeed(SATEEN_CC, "-g", source, "-o", Path(source).stem, cwd=folder)
    succeed("gcc", "program.c", "-lOpenCL", "-o", "program", cwd=folder)

    scipy.io.mmwrite(folder / "matrix.mtx", matrices.example("airfoil"), symmetry="symmetric")
    onnx.save(NETWORKS["resnet"](Builder()), folder / "resnet.onnx")
    (folder / "pictures/flowers").mkdir(parents=True)
    photo = shutil.copy(shutil.copy(FILES["flower"], folder / "photo.jpg"), folder / "pictures/flowers")
    with vision.VideoWriter(folder / "in.mp4", (64, 48), 10) as writer:
        for k in range(8):
            writer.write(vision.load(photo)[k : k + 48, :64])
    return folder


@pytest.fixture
def folder(block, stand_ins, tmp_path):
    shutil.copytree(stand_ins, tmp_path, symlinks=True, dirs_exist_ok=True)
    for other in BLOCKS:
        if other.page == block.page and other.name:
            (tmp_path / other.name).write_text(other.text)
    return tmp_path


@pytest.mark.parametrize(("block", "commands"), list(scripts()))
def test_commands(block, commands, folder):
    script = "".join(f"{each}\n[ $? = {STATUSES.get(each, 0)} ] || exit 1\n" for each in commands)
    typed = "".join(re.findall(r"^\(gdb\) (.*\n)", block.text, re.M))
    done = succeed("bash", "-xo", "pipefail", "-c", script, cwd=folder, env=VARIABLES, input=typed, timeout=900)
    for value in re.findall(r"^\$\d+ = .*\n", block.text, re.M):
        assert value in done.stdout


@pytest.mark.parametrize(
    "block", [block for block in BLOCKS if block not in SHELL], ids=lambda block: f"{block.page}:{block.line}"
)
def test_program(block, folder):
    match block.language:
        case "python":
            (folder / "example.py").write_text(block.text)
            succeed(PYTHON, "example.py", cwd=folder, env=VARIABLES)
        case "cpp" | "cuda":
            source = folder / ("example.cu" if block.language == "cuda" else "example.cpp")
            source.write_text(block.text)
            libraries = ["-lsateen-frame", "-lsateen-image", "-lsateen-video"]
            succeed(compile_program(source, folder / "example", "-std=c++20", *libraries), cwd=folder)
        case "json":
            json.loads(block.text)
        case "cmake" if block.page == "installing.md":
            pytest.skip("needs an installation, so test_installing.py builds it")
        case _:
            pytest.fail(f"nothing runs a block of {block.language}")


def test_each_exception_is_still_needed():
    commands = [command for block in SHELL for _, command in block.commands()]
    assert [pattern for pattern, _, _ in EXCUSES if not any(re.search(pattern, each) for each in commands)] == []
    assert set(STATUSES) <= set(commands)
