"""A scheduler, and a worker for each of this machine's devices."""

import math
from collections.abc import Sequence
from typing import Any

import distributed
from distributed.comm.addressing import parse_address, parse_host_port

from sateen._devices import DeviceLike, ordinal_of
from sateen._devices import devices as all_devices
from sateen.dask._worker import Limit, Worker, checked_device_limit, device_names, host_limit

_LOOPBACK = "127.0.0.1"
_MOST_CPU_DEVICES = 64


def worker_environments(devices: Sequence[DeviceLike] | None, count: int | None) -> list[dict[str, str]]:
    """The variables that give each possible worker its device. A whole CPU is split into `count` devices."""
    names = device_names()
    if count is not None and (not isinstance(count, int) or count < 0):
        raise ValueError(f"n_workers is a count, not {count!r}")
    if isinstance(devices, str):
        raise TypeError(f"devices is a list, such as [{devices!r}]")
    if devices is not None:
        names = list(dict.fromkeys(names[ordinal_of(each)] for each in devices))
    if count and names == ["cpu:0"] and len(all_devices()) == 1 and 1 < count <= _MOST_CPU_DEVICES:
        return [{"SATEEN_DEVICE": f"cpu:{each}", "SATEEN_CPU_DEVICES": str(count)} for each in range(count)]
    if not names or (count or 0) > len(names):
        raise ValueError(f"a worker needs a device of its own, and there are {len(names)} for {count or 1} workers")
    return [{"SATEEN_DEVICE": name} for name in names]


class _Nanny(distributed.Nanny):
    def __init__(self, scheduler: str, environments: list[dict[str, str]], name: int, **options: Any) -> None:
        options["env"] = {**(options.get("env") or {}), **environments[name]}
        super().__init__(scheduler, name=name, worker_class=Worker, **options)


class LocalCluster(distributed.LocalCluster):
    """Dask's LocalCluster, whose other arguments it takes, with a worker process for each device.

    `memory_limit` is for each worker's process, and `device_memory_limit` for the frames and arrays on its device.
    Every port is on `host`, the dashboard's too.
    """

    def __init__(
        self,
        *,
        devices: Sequence[DeviceLike] | None = None,
        n_workers: int | None = None,
        threads_per_worker: int = 1,
        memory_limit: Limit = "auto",
        device_memory_limit: Limit = "auto",
        host: str = _LOOPBACK,
        dashboard_address: str | None = ":8787",
        **options: Any,
    ) -> None:
        if not options.pop("processes", True) or "worker_class" in options or "interface" in options:
            raise ValueError(
                "each worker is a process of Sateen's on `host`: processes, worker_class and interface are fixed"
            )
        host = host or _LOOPBACK
        self._environments = worker_environments(devices, n_workers)
        count = len(self._environments) if n_workers is None else n_workers

        # Dask takes an address with no host, and some with none at all, to mean every interface.
        def on_host(address: object) -> str:
            name, _, port = str(address).rpartition(":")
            return (
                f"{name or parse_host_port(parse_address(host)[1], 0)[0]}:{port}" if port.isdecimal() else str(address)
            )

        scheduler = {"dashboard": dashboard_address is not None, **(options.pop("scheduler_kwargs", None) or {})}
        if options.get("worker_dashboard_address") is not None:
            options["worker_dashboard_address"] = on_host(options["worker_dashboard_address"])
        super().__init__(  # type: ignore[no-untyped-call]
            n_workers=count,
            threads_per_worker=threads_per_worker,
            memory_limit=host_limit(memory_limit, count or len(self._environments)),
            device_memory_limit=checked_device_limit(device_memory_limit),
            host=host,
            dashboard_address=on_host(dashboard_address or 0),
            scheduler_kwargs=scheduler,
            worker_class=_Nanny,
            environments=self._environments,
            **options,
        )

    def scale(self, n: int = 0, memory: Any = None, cores: Any = None) -> Any:
        """Up to one worker for each device."""
        if n > len(self._environments):
            raise ValueError(
                f"a worker needs a device of its own, and there are {len(self._environments)} for {n} workers"
            )
        return super().scale(n, memory, cores)  # type: ignore[no-untyped-call]

    def adapt(self, *arguments: Any, **options: Any) -> Any:
        options["maximum"] = min(options.get("maximum", math.inf), len(self._environments))
        return super().adapt(*arguments, **options)

    def new_worker_spec(self) -> dict[int, Any]:
        """A worker's name is the place of its device."""
        free = [place for place in range(len(self._environments)) if place not in self.worker_spec]
        if not free:
            raise ValueError(f"a worker needs a device of its own, and all {len(self._environments)} have one")
        return {free[0]: self.new_spec}
