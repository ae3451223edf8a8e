import shutil

import pytest

from harness import BUILD


@pytest.fixture(scope="session")
def bare(tmp_path_factory):
    """The variables of a machine that has the runtime library alone, and no folder that can be written."""
    folder = tmp_path_factory.mktemp("bare") / "lib"
    folder.mkdir()
    nowhere = shutil.copy(BUILD / "lib/libsateen.so", folder) + "/under a file"
    return {"LD_LIBRARY_PATH": folder, "SATEEN_DEVICE": "cpu", "SATEEN_CACHE_DIR": nowhere, "TMPDIR": nowhere}
