"""A worker's results: on its device, then in the host's memory, then on disk."""

import contextvars
import logging
import threading
from collections import OrderedDict
from collections.abc import Iterator, MutableMapping
from pathlib import Path
from typing import Any

import dask
from dask.typing import Key
from dask.utils import parse_bytes
from distributed.spill import SpillBuffer, SpilledSize

from sateen import _frame, _native
from sateen._devices import MemoryPool
from sateen.dask._serializing import Buffers, Packed, is_on_device, pack, unpack

logger = logging.getLogger("distributed.worker.memory")

# What is read only to be sent elsewhere need not come back to the device.
is_sending = contextvars.ContextVar("is_sending", default=False)


class _Spilled:
    def __init__(self, buffers: Buffers) -> None:
        self.buffers = buffers

    def __sizeof__(self) -> int:
        return sum(each.nbytes + 100 for each in self.buffers)


class Store(MutableMapping[Key, object]):
    """The pool's limit is what holds on the device.

    Results are spilled, the least recently used first, while arrays take over half of it. All are spilled when an
    allocation would otherwise fail, in the thread that makes it. The pool's own count decides, since results share
    memory. The host and the disk are Dask's own buffer, which also keeps the values that were never on the device.
    """

    def __init__(self, worker_local_directory: str, device_limit: int, host_target: int) -> None:
        most = dask.config.get("distributed.worker.memory.max-spill")
        self._host = SpillBuffer(str(Path(worker_local_directory, "storage")), host_target, most and parse_bytes(most))
        self._device: OrderedDict[Key, object] = OrderedDict()
        self._keys: set[Key] = set()
        self._lock = threading.RLock()
        self._is_spilling = False
        self._spilled_bytes = 0
        self._pool, self._target = MemoryPool(), device_limit // 2
        self._pool.limit = device_limit
        self._is_host_memory = _native.describe(_native.current_device()).shares_host_memory
        # Dask's metrics read these.
        self.slow, self.cumulative_metrics = self._host.slow, self._host.cumulative_metrics
        _frame.on_lack_of_memory(lambda: self._spill_down_to(0))

    def _spill(self, key: Key) -> None:
        """A value that came back from the disk is still there."""
        self._is_spilling = True
        try:
            if key not in self._host:
                spilled = _Spilled(pack(self._device[key]))
                self._host[key] = spilled
                self._spilled_bytes += spilled.__sizeof__()
            del self._device[key]
        except Exception:
            logger.exception("%r cannot be spilled, and stays on the device", key)
            self._device.move_to_end(key)
        finally:
            self._is_spilling = False

    def _spill_down_to(self, target: int) -> None:
        with self._lock:
            for _ in range(0 if self._is_spilling else len(self._device)):
                if self._pool.used_bytes <= target:
                    break
                self._spill(next(iter(self._device)))

    def __setitem__(self, key: Key, value: object) -> None:
        with self._lock:
            if key in self._keys:
                del self[key]
            (self._device if is_on_device(value) else self._host)[key] = value
            self._keys.add(key)
            self._spill_down_to(self._target)

    def __getitem__(self, key: Key) -> object:
        with self._lock:
            if key in self._device:
                self._device.move_to_end(key)
                return self._device[key]
            is_on_disk = key in self._host.slow
            value = (self._host.slow if is_on_disk else self._host)[key]
            if not isinstance(value, _Spilled):
                return value
            if is_sending.get():
                return Packed(value.buffers)
            self._spill_down_to(max(self._target - value.__sizeof__(), 0))
            value = self._device[key] = unpack(value.buffers)
            if key not in self._host.slow:
                del self._host[key]
            return value

    def __delitem__(self, key: Key) -> None:
        with self._lock:
            self._keys.remove(key)
            self._device.pop(key, None)
            if key in self._host:
                del self._host[key]

    def __contains__(self, key: object) -> bool:
        return key in self._keys

    def __iter__(self) -> Iterator[Key]:
        return iter(self._keys)

    def __len__(self) -> int:
        return len(self._keys)

    def usage(self) -> dict[str, Any]:
        """In bytes: where memory is held now, and how much has ever left the device and been written to disk."""
        with self._lock:
            return {
                "device": self._pool.used_bytes,
                "device_limit": self._pool.limit,
                "host": int(self._host.fast.total_weight),
                "disk": self._host.spilled_total.disk,
                "spilled_to_host": self._spilled_bytes,
                "spilled_to_disk": int(self.cumulative_metrics.get(("disk-write", "bytes"), 0)),
            }

    # Dask's monitor calls these while the whole process takes too much memory.

    @property
    def spilled_total(self) -> SpilledSize:
        return self._host.spilled_total

    @property
    def fast(self) -> bool:
        return bool(self._host.fast) or (self._is_host_memory and (bool(self._device) or self._pool.reserved_bytes > 0))

    def evict(self) -> int:
        with self._lock:
            if self._host.fast:
                return self._host.evict()
            reserved, count = self._pool.reserved_bytes, len(self._device)
            if self._device:
                self._spill(next(iter(self._device)))
            self._pool.release()
            freed = reserved - self._pool.reserved_bytes
            return max(freed, 0) if freed > 0 or len(self._device) < count else -1
