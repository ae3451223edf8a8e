import pytest

from check_layering import violations


def tree_with(root, path, text):
    (root / "src").mkdir()
    (root / path).parent.mkdir(parents=True, exist_ok=True)
    (root / path).write_text(text)
    return root


@pytest.mark.parametrize(
    ("path", "header", "reason"),
    [
        ("src/drivers/cpu/a.cpp", '"runtime/stream.h"', "runtime comes after drivers"),
        ("include/a.h", '"support/error.h"', "support comes after include"),
        ("src/runtime/a.cpp", "<llvm/IR/Module.h>", "only the compiler uses LLVM"),
        ("src/api/a.cpp", '"compiler/cpu/lower.h"', "the compiler stays out of users' processes"),
        ("src/image/a.cpp", '"../api/errors.h"', "name a header by its path from src"),
    ],
)
def test_a_forbidden_include_is_named_with_its_line(tmp_path, path, header, reason):
    found = list(violations(tree_with(tmp_path, path, f"// One.\n#include {header}\n")))
    assert found == [f"{path}:2: includes {header[1:-1]}, but {reason}"]


def test_earlier_layers_and_system_headers_are_allowed(tmp_path):
    text = '#include <sys/mman.h>\n#include "drivers/driver.h"\n#include "runtime/stream.h"\n'
    assert list(violations(tree_with(tmp_path, "src/runtime/a.cpp", text))) == []


def test_a_new_folder_needs_a_place(tmp_path):
    assert "no place" in next(violations(tree_with(tmp_path, "src/misc/a.cpp", "")))
