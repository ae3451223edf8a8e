"""What the readers of text share, Parquet, and writing a file whole or not at all."""

import codecs
import functools
import inspect
import io
import os
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, Self

import pyarrow as pa

from sateen import _native
from sateen._writing import replacing
from sateen.frame._arrow import from_arrow, to_arrow
from sateen.frame._dataframe import DataFrame
from sateen.frame._fallback import Unsupported, from_host, pd, report, to_host


class Source:
    """A path or an open file, which pandas opens and decompresses. What is read can be read again, by pandas."""

    def __init__(self, given: Any, options: dict[str, Any]) -> None:
        self._given, self._options = given, options
        self._consumed: bytes | None = None

    def read(self, most: int = -1) -> tuple[bytes, bool]:
        """As UTF-8, and also whether that is all of it."""
        is_path = isinstance(self._given, str | os.PathLike) and Path(self._given).expanduser().is_file()
        most, encoding = most if is_path else -1, self._options.get("encoding") or "utf-8"
        is_text = isinstance(self._given, io.TextIOBase) or codecs.lookup(encoding).name not in ("utf-8", "utf-8-sig")
        opening = {"compression": self._options.get("compression", "infer"), "encoding": encoding, "is_text": is_text}
        with pd.io.common.get_handle(self._given, "r" if is_text else "rb", **opening) as opened:
            content = opened.handle.read(most)
        data = content.encode() if isinstance(content, str) else content
        self._consumed = None if is_path else data
        return data, most < 0 or len(content) < most

    def by_pandas(self, name: str) -> Any:
        source, options = self._given, to_host(self._options)
        if self._consumed is not None:
            source, options = io.BytesIO(self._consumed), options | {"compression": None, "encoding": None}
        return getattr(pd, name)(source, **options)


class Chunks:
    """What `chunksize` gives."""

    def __init__(self, host: Any) -> None:
        self._host = host

    def __iter__(self) -> Iterator[Any]:
        return self

    def __next__(self) -> Any:
        return from_host(next(self._host))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def read(self, *arguments: Any, **options: Any) -> Any:
        return from_host(self._host.read(*arguments, **options))

    def get_chunk(self, size: int | None = None) -> Any:
        return from_host(self._host.get_chunk(size))

    def close(self) -> None:
        self._host.close()


def read_text(name: str, native: Callable[..., DataFrame], given: Any, options: dict[str, Any]) -> Any:
    """`native` takes a Source, and the options that it declares."""
    source, defaults = Source(given, options), _defaults_of(name)
    own = {key: each for key, each in options.items() if key not in defaults or each is not defaults[key]}
    own = {key: each for key, each in own.items() if key not in ("compression", "encoding")}
    try:
        if unknown := own.keys() - inspect.signature(native).parameters.keys():
            raise Unsupported(f"the argument {min(unknown)}")
        return native(source, **own)
    except Unsupported as error:
        lacking = str(error)
    # If pandas cannot read the file either, its message is the one to give.
    host = source.by_pandas(name)
    report(name, lacking)
    return from_host(host) if isinstance(host, pd.DataFrame | pd.Series) else Chunks(host)


@functools.cache
def _defaults_of(name: str) -> dict[str, Any]:
    return {key: each.default for key, each in inspect.signature(getattr(pd, name)).parameters.items()}


def read_parquet(path: Any, engine: str = "auto", columns: Any = None, **options: Any) -> Any:
    """Decimals become floats and dates become times, where pandas would give Python objects."""
    from pyarrow import parquet

    is_remote = isinstance(path, str) and "://" in path
    if (
        engine not in ("auto", "pyarrow")
        or is_remote
        or not options.keys() <= {"filters", "filesystem", "partitioning"}
    ):
        report("read_parquet", "an address, or those arguments")
        return from_host(
            pd.read_parquet(path, **({} if engine == "auto" else {"engine": engine}), columns=columns, **options)
        )
    source = pa.BufferReader(path) if isinstance(path, bytes) else path
    if isinstance(path, str | os.PathLike) and "filesystem" not in options:
        source = Path(path).expanduser()
        source.stat()  # pyarrow's message would be the path alone.
    table = parquet.read_table(source, columns=columns, use_pandas_metadata=True, **options)
    return from_arrow(table, _native.current_device())


def write_parquet(frame: DataFrame, path: Any, options: dict[str, Any]) -> Any:
    from pyarrow import parquet

    own = {key: each for key, each in options.items() if each is not None or key == "compression"}
    is_plain = own.pop("engine", "auto") in ("auto", "pyarrow") and "://" not in str(path)
    if not is_plain or own.keys() & {"partition_cols", "storage_options", "filesystem", "schema"}:
        return write(frame._pandas().to_parquet, path, options)
    table = to_arrow(frame, own.pop("index", None))
    target = io.BytesIO() if path is None else path
    write(lambda draft, **given: parquet.write_table(table, draft, **given), target, own)
    return target.getvalue() if path is None else None


def _is_replaceable(target: Any) -> bool:
    """Not so a stream, an address, or a name such as /dev/stdout for a file that is open."""
    if not isinstance(target, str | os.PathLike) or "://" in str(target):
        return False
    path = Path(target).expanduser().absolute()
    is_descriptor = path.parent in (Path("/dev"), Path("/dev/fd")) or path.is_relative_to("/proc")
    return not is_descriptor and path.parent.is_dir() and (path.is_file() or not path.exists())


def _append(writer: Callable[..., Any], path: Path, options: dict[str, Any]) -> Any:
    """In place, since a copy for each part of a long file would take quadratic time."""
    size = path.stat().st_size
    try:
        return writer(path, **options)
    except BaseException:
        os.truncate(path, size)
        raise


def write(writer: Callable[..., Any], target: Any, options: dict[str, Any]) -> Any:
    """A file, or a new folder of partitions, appears whole or not at all."""
    if not _is_replaceable(target):
        return writer(target, **options)
    named, mode = Path(target).expanduser(), options.get("mode", "w")[0]
    path, exists = named.resolve(), named.exists()
    if exists:
        path.open("xb" if mode == "x" else "r+b").close()  # A file that may not be written is not replaced either.
    if exists and mode == "a" and named.suffix not in (".zip", ".tar"):
        return _append(writer, named, options)
    with replacing(named) as draft:
        if exists and mode != "w":
            shutil.copy(path, draft)
        return writer(draft, **options)
