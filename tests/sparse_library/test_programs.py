"""Programs that use each vendor's headers, and link by its name."""

from pathlib import Path

import pytest

from harness import BUILD, SATEEN_CC, compile_program, succeed

pytestmark = pytest.mark.xdist_group("sparse")

HERE = Path(__file__).parent


@pytest.fixture(scope="module", params=["cusparse_spmv_spmm.cu", "hipsparse_names.c", "rocsparse_names.c"])
def program(request, tmp_path_factory):
    source, output = HERE / request.param, tmp_path_factory.mktemp("sparse") / "program"
    library = "-l" + source.stem.partition("_")[0]
    if source.suffix == ".cu":
        return compile_program(source, output, library)
    succeed(SATEEN_CC, source, library, "-o", output)
    return output


def test_program(program, executor):
    succeed(program, env=executor)


def test_the_headers_can_be_used_together():
    source = "#include <cusparse_v2.h>\n#include <hipsparse.h>\n#include <rocsparse.h>\n"
    succeed("g++", "-xc++", "-fsyntax-only", "-Wall", "-Werror", "-I", BUILD / "include", "-", input=source)
