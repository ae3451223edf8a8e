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


@pytest.mark.parametrize(
    "line",
    [
        'if (device.driver_name() == "amd") return;',
        'if (name.starts_with("gfx9")) return;',
        '#include "drivers/nvidia/context.h"',
        "#ifdef __NVPTX__",
    ],
)
@pytest.mark.parametrize(("path", "count"), [("src/libs/a.cu", 1), ("src/runtime/a.h", 1), ("src/drivers/a.cpp", 0)])
def test_only_the_drivers_ask_for_a_vendor(tmp_path, line, path, count):
    found = list(violations(tree_with(tmp_path, path, f'// Not "amd".\n{line}\n')))
    assert [text.startswith(f"{path}:2: has ") for text in found] == [True] * count


def test_a_new_folder_needs_a_place(tmp_path):
    assert "no place" in next(violations(tree_with(tmp_path, "src/misc/a.cpp", "")))
