"""sateen run."""

import os
import resource
import signal

import pytest

from harness import SATEEN, SATEEN_CC, run, succeed

SOURCE = """
#include <cstdio>
#include "value.h"
int main(int count, char** words) { std::printf("%d %s", VALUE, words[count - 1]); return count - 2; }
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SATEEN_CACHE_DIR", str(tmp_path / "cache"))
    (tmp_path / "my prog.cu").write_text(SOURCE)
    (tmp_path / "value.h").write_text("#ifndef VALUE\n#define VALUE 1\n#endif\n")
    return tmp_path


def said(*options, **settings):
    return succeed(SATEEN, "run", "my prog.cu", *options, "--", "--help", **settings).stdout


def test_rebuilds_only_when_contents_or_options_change(folder):
    assert said() == "1 --help"
    (program,) = [path for path in (folder / "cache" / "programs").iterdir() if not path.suffix]
    built = program.stat().st_ino
    (folder / "value.h").touch()
    assert run(SATEEN, "run", "my prog.cu", "--", "a", "b", "c").returncode == 2
    assert program.stat().st_ino == built

    assert said("-DVALUE=5") == "5 --help"
    before = (folder / "value.h").stat()
    (folder / "value.h").write_text("#ifndef VALUE\n#define VALUE 2\n#endif\n")
    os.utime(folder / "value.h", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert said() == "2 --help"

    program.write_bytes(b"damaged")
    assert said() == "2 --help"


def test_runs_with_a_cache_that_cannot_be_written(folder):
    assert said(env={"SATEEN_CACHE_DIR": folder / "value.h" / "cache"}) == "1 --help"


def test_runs_scripts_and_programs(folder):
    (folder / "script.py").write_text("import sys; print(sys.argv[1:])")
    assert succeed(SATEEN, "run", "script.py", "--", "-x").stdout == "['-x']\n"
    assert succeed(SATEEN, "run", "echo", "a", "--", "b").stdout == "a b\n"


def test_says_why_it_cannot_run(folder):
    assert "cannot read absent.cu" in run(SATEEN, "run", "absent.cu").stderr
    assert "is no .cu, .hip or .py file" in run(SATEEN, "run", "value.h").stderr
    (folder / "value.h").write_text("")
    done = run(SATEEN, "run", "my prog.cu")
    assert done.returncode == 1
    assert "my prog.cu:4:" in done.stderr


@pytest.mark.parametrize("place", [".", "first"])
def test_rebuilds_when_a_new_header_hides_another(folder, place):
    for name in ("first", "second"):
        (folder / name).mkdir()
    (folder / "value.h").rename(folder / "second/value.h")
    assert said("-I", "first", "-Isecond") == "1 --help"
    (folder / place / "value.h").write_text("#define VALUE 9")
    assert said("-I", "first", "-Isecond") == "9 --help"


@pytest.mark.parametrize("option", ["--help", "-c"])
def test_options_that_build_no_program(folder, option):
    done = run(SATEEN, "run", "my prog.cu", option)
    assert done.returncode == 1
    assert "build no program" in done.stderr


def test_a_write_that_fails_leaves_the_old_object(folder):
    def limit_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (64, 64))

    (folder / "old.o").write_text("old")
    before = set(folder.iterdir())
    done = run(SATEEN_CC, "-c", "my prog.cu", "-o", "old.o", preexec_fn=limit_files)
    assert (done.returncode, done.stderr) == (1, "sateen-cc: error: cannot write old.o: File too large\n")
    assert (folder / "old.o").read_text() == "old"
    assert set(folder.iterdir()) == before
