#!/usr/bin/env python3
"""Runs the benchmarks, and rewrites their tables in the docs, the README's figures and its chart.

One whose device or peer is missing, or which fails, keeps its table, and the exit status is then 1.
"""

import argparse
import importlib
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import chart
import pages
from catalogue import FIGURES, Figure

import sateen
from sateen._installation import prefix

BENCHMARKS = Path(__file__).resolve().parent.parent
STEPS = ["build", "measure", "rewrite"]


def execute(line: str, name: str, folder: Path) -> str:
    places = {"build": prefix(), "benchmarks": BENCHMARKS, "ours": f"./{name}.ours", "peer": f"./{name}.peer"}
    words = [each.format(**places) for each in shlex.split(line)]
    words, file = (words[:-2], words[-1]) if ">" in words else (words, None)
    if not words[0].startswith(("/", ".")) and (BENCHMARKS / words[0]).is_file():
        words[:1] = sys.executable, str(BENCHMARKS / words[0])
    variables = os.environ | {"SATEEN_DEVICE": FIGURES[name].device}
    output = subprocess.check_output(words, cwd=folder, env=variables, text=True)
    if file:
        (folder / file).write_text(output)
    return "" if file else output


def build(name: str, folder: Path) -> None:
    if name == "kernels-gpu":
        execute("nvidia_kernels.py build kernels", name, folder)
    if program := FIGURES[name].program:
        for side, compiler in (("ours", "{build}/bin/sateen-cc"), ("peer", program.peer or "nvcc -arch=sm_90")):
            line = f"{compiler} -O2 -std=c++17 {{benchmarks}}/{program.source} {program.flags} -o {{{side}}}"
            execute(line, name, folder)


def caption(figure: Figure) -> str:
    described = Path("/proc/cpuinfo").read_text()
    processor = re.sub(r"\(\w+\)| Processor", "", re.findall(r"^model name\s*: (.*)", described, re.MULTILINE)[0])
    width = "AVX-512" if "avx512f" in described else "AVX2"
    hardware = f"{len(os.sched_getaffinity(0))} cores ({processor}, {width})"
    if figure.device != "cpu":
        hardware = f"an {sateen.Device(figure.device).name} and {hardware}"
    peers = [f"{each} {importlib.import_module(each).__version__.partition('+')[0]}" for each in figure.peers.split()]
    if figure.device != "cpu" and (figure.program or "nvidia_kernels" in figure.commands):
        peers = [f"CUDA {re.findall(r'release ([^,]*)', subprocess.check_output(['nvcc', '-V'], text=True))[0]}"]
    return f"On {hardware}{', with ' if peers else ''}{', '.join(peers)}:"


def measure(name: str, folder: Path) -> None:
    heading = caption(FIGURES[name])
    output = "\n".join(execute(line, name, folder) for line in FIGURES[name].commands.split(";"))
    (folder / f"{name}.txt").write_text(output)
    tables = re.findall(r"(?:^\|.*\n)+", output, re.MULTILINE)
    (folder / f"{name}.md").write_text("\n".join([f"{heading}\n", *tables, ""]))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of {', '.join(FIGURES)}; or all for this machine")
    parser.add_argument("--step", action="append", choices=STEPS, help="only this, as on another machine")
    parser.add_argument("--folder", type=Path, default=prefix() / "figures", help="for programs and results")
    given = parser.parse_args()
    if unknown := [each for each in given.names if each not in FIGURES]:
        parser.error(f"there is no figure {unknown[0]}")
    kinds = {"cpu", *(each.kind for each in sateen.devices())}
    names = given.names or [name for name, figure in FIGURES.items() if figure.device in kinds]
    (folder := given.folder.resolve()).mkdir(parents=True, exist_ok=True)
    fresh, failed = {}, []
    for name in names:
        print(name, flush=True)
        try:
            for step in (each for each in (build, measure) if each.__name__ in (given.step or STEPS)):
                step(name, folder)
            if "rewrite" in (given.step or STEPS):
                fresh[name] = (folder / f"{name}.md").read_text()
        except (subprocess.CalledProcessError, OSError, ImportError, ValueError) as error:
            failed.append(f"{name} keeps its table: {error}")
    if fresh:
        pages.rewrite(BENCHMARKS.parent, fresh)
        chart.main()
    print(*failed, sep="\n", file=sys.stderr)
    return int(bool(failed))


if __name__ == "__main__":
    sys.exit(main())
