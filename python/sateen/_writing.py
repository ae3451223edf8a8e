"""Writing a file whole or not at all."""

import contextlib
import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path


@contextlib.contextmanager
def replacing(named: Path) -> Iterator[Path]:
    """Gives a draft of the same name, which takes the file's or the folder's place if the block ends well."""
    path = named.resolve()
    try:
        beside = tempfile.TemporaryDirectory(prefix=".sateen-", dir=path.parent)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(named)) from None
    with beside as folder:
        draft = Path(folder) / named.name
        yield draft
        if path.exists():
            shutil.copymode(path, draft)
        for each in filter(Path.is_file, (draft, *draft.rglob("*"))):
            with each.open("rb") as written:
                os.fsync(written.fileno())
        if draft.exists():
            draft.replace(path)
