"""One fit on several devices, or on Dask's workers. The members run one function, and meet in collectives."""

import concurrent.futures
import pickle
import sys
import threading
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np

from sateen import DeviceError
from sateen import array as xp
from sateen._boost import Team
from sateen._devices import Device, DeviceLike
from sateen._native import Array

Result = TypeVar("Result")


def total(team: Team | None, terms: Array) -> Array:
    return terms if team is None else team.sum(terms)


def place_among(team: Team | None, rows: int) -> tuple[int, int]:
    """How many rows the members before this one have, and how many all have."""
    if team is None:
        return 0, rows
    counts = team.sum(xp.asarray([rows * (rank == team.rank) for rank in range(team.size)])).tolist()
    return sum(counts[: team.rank]), sum(counts)


def gathered(team: Team | None, own: Array) -> Array:
    """All the members' rows, in their order."""
    if team is None:
        return own
    first, count = place_among(team, len(own))
    padded = xp.zeros((count, *own.shape[1:]), dtype=own.dtype)
    padded[first : first + len(own)] = own
    return team.sum(padded).astype(own.dtype)


def from_all(team: Team | None, own: Result) -> list[Result]:
    """Each member's small object."""
    if team is None:
        return [own]
    data = np.frombuffer(pickle.dumps(own), np.uint8)
    ends = np.cumsum(gathered(team, xp.asarray([len(data)])).get())
    return [pickle.loads(each.tobytes()) for each in np.split(gathered(team, xp.asarray(data)).get(), ends[:-1])]


def _as_member(work: Callable[..., Result], team_id: bytes, rank: int, size: int, *arguments: Any) -> Result:
    team = Team(team_id, rank, size, Device().id)
    try:
        return work(team, *arguments)
    except BaseException:
        team.abort()
        raise


def _first_result(futures: Sequence[Any]) -> Any:
    """A member that fails makes the others' collectives fail, so its own error is the one to raise."""
    errors = [error for each in futures if (error := each.exception()) is not None]
    if errors:
        raise min(errors, key=lambda error: isinstance(error, DeviceError))
    return futures[0].result()


class _Members(threading.local):
    interrupted: threading.Event | None = None


_members = _Members()


def allow_interruption() -> None:
    """Ctrl-C reaches only the main thread, so a member's loop calls this at each turn."""
    if _members.interrupted is not None and _members.interrupted.is_set():
        raise KeyboardInterrupt


def on_devices(
    devices: Sequence[DeviceLike], share: Callable[[int, int], Any], work: Callable[[Team, Any], Result]
) -> Result:
    """Runs `work` on `share(rank, size)` in a thread for each device. Gives the first's result."""
    chosen, team_id, interrupted = [Device(each) for each in devices], Team.make_id(), threading.Event()
    if len(set(chosen)) != len(chosen) or not chosen:
        raise ValueError(f"devices must name one or more, and each once, not {list(devices)}")
    # A copy from a device would wait behind a collective there, so all are made first.
    shares = []
    for rank, device in enumerate(chosen):
        with device:
            shares.append(share(rank, len(chosen)))

    def member(rank: int) -> Result:
        _members.interrupted = interrupted
        with chosen[rank]:
            return _as_member(work, team_id, rank, len(chosen), shares[rank])

    with concurrent.futures.ThreadPoolExecutor(len(chosen)) as pool:
        try:
            return _first_result([pool.submit(member, rank) for rank in range(len(chosen))])  # type: ignore[no-any-return]
        finally:
            interrupted.set()


def is_dask(data: object) -> bool:
    return hasattr(data, "__dask_graph__")


def _joined(parts: Sequence[Any]) -> Any:
    if isinstance(parts[0], Array):
        return xp.concat(list(parts))
    if isinstance(parts[0], np.ndarray):
        return np.concatenate(parts)
    return sys.modules["dask.dataframe.dispatch"].concat(list(parts))


def _on_worker(work: Callable[..., Result], team_id: bytes, rank: int, size: int, *parts: dict[str, Any]) -> Any:
    def joining(team: Team) -> Result:
        return work(team, {name: _joined([each[name] for each in parts]) for name in parts[0]})

    result = _as_member(joining, team_id, rank, size)
    return result if rank == 0 else None


def _rows_in(part: dict[str, Any]) -> int:
    return len(next(iter(part.values())))


def on_workers(collections: dict[str, Any], work: Callable[[Team, dict[str, Any]], Result]) -> Result:
    """Runs `work` on each worker of the current client that holds some rows of these collections, with those rows."""
    import distributed
    from dask.delayed import delayed

    pieces = {}
    for name, each in collections.items():
        if not is_dask(each):
            raise TypeError(f"{name} must be a collection of Dask's, since another argument is")
        is_array = hasattr(each, "rechunk")
        pieces[name] = (
            list(each.rechunk(dict.fromkeys(range(1, each.ndim), -1)).to_delayed().flat)
            if is_array
            else each.to_delayed()
        )
    if len(set(map(len, pieces.values()))) != 1:
        raise ValueError(
            "the collections must have the same partitions, not "
            f"{ ({name: len(each) for name, each in pieces.items()}) }"
        )
    client: Any = distributed.get_client()
    parts = client.compute(
        [delayed(dict)(**dict(zip(pieces, each, strict=True))) for each in zip(*pieces.values(), strict=True)]
    )
    counts = client.gather(client.map(_rows_in, parts))
    holders, shares = client.who_has(parts), dict[str, list[Any]]()
    for part, count in zip(parts, counts, strict=True):
        if count:
            shares.setdefault(holders[part.key][0], []).append(part)
    if not shares:
        raise ValueError("the collections have no rows")
    # Two fits at once could each wait for a thread that the other holds.
    with distributed.Lock("sateen-team"):
        team_id = client.submit(_new_id, workers=[next(iter(shares))], pure=False).result()
        futures = [
            client.submit(_on_worker, work, team_id, rank, len(shares), *own, workers=[worker], pure=False, retries=0)
            for rank, (worker, own) in enumerate(shares.items())
        ]
        return _first_result(futures)  # type: ignore[no-any-return]


def _new_id() -> bytes:
    return Team.make_id()


def _on_host(function: Callable[[Any], Any], part: Any, empty: Any) -> Any:
    found = function(part) if len(part) else empty
    return found.get() if isinstance(found, Array) else np.asarray(found)


def by_partitions(function: Callable[[Any], Any], X: Any, dtype: Any, columns: int | None = None) -> Any:
    """A Dask array of NumPy's, with the function's result for each partition of rows."""
    import dask.array
    from dask.delayed import delayed

    is_array = hasattr(X, "rechunk")
    parts = list(X.rechunk({1: -1}).to_delayed().flat) if is_array else X.to_delayed()
    rest = () if columns is None else (columns,)

    empty = np.empty((0, *rest), dtype)
    shared = delayed(function, traverse=False)
    lengths = X.chunks[0] if is_array else [np.nan] * len(parts)
    chunks = zip(parts, lengths, strict=True)
    return dask.array.concatenate(
        [dask.array.from_delayed(delayed(_on_host)(shared, part, empty), (rows, *rest), dtype) for part, rows in chunks]
    )
