"""Tests of the compiler's output: a file holds its own RUN lines, and FileCheck matches what they print."""

import os
from pathlib import Path

import lit.formats

# lit provides these two.
config = globals()["config"]
parameters = globals()["lit_config"].params

here = Path(__file__).resolve().parent
build = Path(parameters.get("build", here.parents[1] / "build")).resolve()
llvm_tools = parameters.get("llvm_tools", "/usr/lib/llvm-22/bin")

config.name = "sateen"
config.test_format = lit.formats.ShTest()
config.suffixes = [".cu", ".hip", ".ll"]
config.excludes = ["Inputs"]
config.test_source_root = str(here)
config.test_exec_root = str(build / "tests" / "lit")
config.environment["PATH"] = os.pathsep.join(
    map(str, [build / "bin", build / "libexec", llvm_tools, f"{llvm_tools}/../libexec/llvm", os.environ["PATH"]])
)
config.environment["SATEEN_CACHE_DIR"] = str(build / "tests" / "lit" / "cache")
config.substitutions.append(("%build", str(build)))
