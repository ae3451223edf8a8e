"""`python -m sateen.dask.worker SCHEDULER` adds a worker for each of this machine's devices to a cluster."""

import argparse
import asyncio
import signal
import sys
from typing import Any

import distributed
from distributed.comm.addressing import get_address_host
from distributed.utils import get_ip, get_ip_interface

import sateen
from sateen.dask._cluster import worker_environments
from sateen.dask._worker import Worker, checked_device_limit, host_limit

__all__: list[str] = []


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m sateen.dask.worker",
        description="Adds a worker for each device that SATEEN_DEVICE chooses to a Dask cluster.",
    )
    add = parser.add_argument
    add("scheduler", help="its address, such as tcp://10.0.0.1:8786")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--host", help="the address to listen on (default: the one that reaches the scheduler)")
    where.add_argument("--interface", help="the network interface to listen on, such as ib0")
    add("--nworkers", type=int, help="fewer workers than devices, or the parts to split a whole CPU into")
    add("--nthreads", type=int, default=1, help="the tasks that each worker runs at once (default: 1)")
    add("--memory-limit", default="auto", help="for each worker's process (default: an equal share)")
    add("--device-memory-limit", default="auto", help="for each worker's frames and arrays")
    add("--local-directory", help="where to spill")
    add("--death-timeout", type=float, default=60, help="the seconds to wait for the scheduler (default: 60)")
    return parser


async def _serve(options: argparse.Namespace) -> None:
    environments = worker_environments(None, options.nworkers)[: options.nworkers]
    if not environments or options.nthreads < 1:
        raise ValueError("--nworkers and --nthreads are at least 1")
    limits: dict[str, Any] = {
        "memory_limit": host_limit(options.memory_limit, len(environments)),
        "device_memory_limit": checked_device_limit(options.device_memory_limit),
    }
    host = options.host or (
        get_ip_interface(options.interface) if options.interface else get_ip(get_address_host(options.scheduler))
    )
    nannies = [
        distributed.Nanny(
            options.scheduler,
            worker_class=Worker,
            env=environment,
            host=host,
            nthreads=options.nthreads,
            local_directory=options.local_directory,
            death_timeout=options.death_timeout,
            **limits,
        )
        for environment in environments
    ]

    async def run(nanny: distributed.Nanny) -> None:
        await nanny
        await nanny.finished()

    running = asyncio.gather(*map(run, nannies))
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, running.cancel)
    try:
        await running
    except asyncio.CancelledError:
        pass
    except TimeoutError:
        raise OSError(f"could not join {options.scheduler} in {options.death_timeout:g} seconds") from None
    finally:
        await asyncio.gather(*(each.close(reason="the command ends") for each in nannies))


if __name__ == "__main__":
    try:
        asyncio.run(_serve(_parser().parse_args()))
    except (ValueError, OSError, RuntimeError, sateen.DeviceError) as error:
        sys.exit(f"sateen.dask.worker: {error}")
