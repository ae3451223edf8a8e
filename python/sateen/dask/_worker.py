"""Dask's worker with one device, and the options that give a nanny such a worker."""

import logging
import os
import sys
from collections.abc import Collection
from typing import Any

import dask
import distributed
import pyarrow as pa
from dask.utils import parse_bytes
from distributed.worker_memory import parse_memory_limit

from sateen import _native
from sateen._devices import devices
from sateen.dask._spilling import Store, is_sending

Limit = int | float | str | None

logger = logging.getLogger("distributed.worker.memory")


def device_names() -> list[str]:
    """For each of this process's devices, the value of SATEEN_DEVICE that chooses it alone."""
    kinds = [each.kind for each in devices()]
    names = []
    for request in (os.environ.get("SATEEN_DEVICE", "").strip() or ",".join(dict.fromkeys(kinds))).split(","):
        kind, _, number = request.strip().partition(":")
        names += [f"{kind}:{each}" for each in ([int(number)] if number else range(kinds.count(kind)))]
    return names


def checked_device_limit(limit: Limit) -> int | float | None:
    """A number of bytes, a share of the device as a float, or nothing for the default."""
    if limit is None or limit == "auto":
        return None
    try:
        number = float(limit) if str(limit).replace(".", "", 1).isdecimal() else parse_bytes(limit)
    except (ValueError, TypeError, AttributeError, OverflowError):
        number = 0
    if not (0 < number <= 1 or number >= 2**20):
        raise ValueError(
            f"device_memory_limit is a size of at least 1 MiB, such as '20 GB', or a share up to 1, not {limit!r}"
        )
    return float(number) if number <= 1 else int(number)


def host_limit(limit: Limit, workers: int) -> int | None:
    """By default the workers share the machine's memory equally."""
    try:
        found = parse_memory_limit(limit, 1, workers, logger=logger)
    except ValueError:
        found = -1
    if found is not None and found < 0:
        raise ValueError(f"memory_limit is a size, such as '20 GB', a share up to 1, or None, not {limit!r}")
    return found


class Worker(distributed.Worker):
    """It has a process to itself, and a nanny has worked out its `memory_limit`."""

    def __init__(self, *arguments: Any, device_memory_limit: Limit, memory_limit: int | None, **options: Any) -> None:
        # What Arrow and a CPU device have freed would otherwise stay in the process, and could pause it for good.
        if memory_limit:
            pa.set_memory_pool(pa.system_memory_pool())
            os.environ.setdefault("SATEEN_CPU_SPARE_MIB", str(min(memory_limit // 32 >> 20, 1024)))
        if _native.device_count() != 1:
            raise RuntimeError(
                "a worker's process used the devices before it was given its own: "
                "put the script's work under `if __name__ == '__main__':`"
            )
        device, wanted = _native.describe(0), checked_device_limit(device_memory_limit)
        room = memory_limit if device.shares_host_memory and memory_limit else device.memory_bytes
        share = wanted or (0.5 if device.shares_host_memory else 0.8)
        limit = min(int(room * share) if isinstance(share, float) else share, room)

        host_target = sys.maxsize
        if memory_limit and (target := dask.config.get("distributed.worker.memory.target")):
            most = int(memory_limit * target)
            host_target = max(most - limit * device.shares_host_memory, most // 12)
        # Shards wait in these two, outside every limit.
        for buffer in ("distributed.p2p.comm.buffer", "distributed.p2p.storage.buffer") if memory_limit else ():
            dask.config.set({buffer: min(parse_bytes(dask.config.get(buffer)), (memory_limit or 0) // 40)})

        store = (Store, {"device_limit": limit, "host_target": host_target})
        super().__init__(*arguments, memory_limit=memory_limit, data=store, **options)  # type: ignore[arg-type]
        # What other workers send lands on the device.
        self.state.transfer_incoming_bytes_limit = min(self.state.transfer_incoming_bytes_limit, limit // 10)
        self.state.transfer_message_bytes_limit = min(self.state.transfer_message_bytes_limit, limit // 10)

    async def get_data(
        self, comm: Any, keys: Collection[str], who: str | None = None, serializers: list[str] | None = None
    ) -> Any:
        earlier = is_sending.set(True)
        try:
            return await super().get_data(comm, keys=keys, who=who, serializers=serializers)
        finally:
            is_sending.reset(earlier)
