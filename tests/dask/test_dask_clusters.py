"""Clusters of worker processes, on loopback. Functions for the workers are nested, so that they travel whole."""

import os
import re
import signal
import subprocess
from pathlib import Path

import dask
import dask.array as da
import dask.dataframe as dd
import distributed
import numpy as np
import pandas as pd
import psutil
import pytest

import harness
import sateen
import sateen.array as xp
import sateen.dask
import sateen.frame as sf
from tables_for_dask import assert_same_rows, every_kind, partitioned

pytestmark = [
    pytest.mark.xdist_group("dask"),
    pytest.mark.filterwarnings("ignore:Merging dataframes with merge column data type mismatches"),
]

MIB = 2**20
DEVICE_LIMIT = 8 * MIB
PATIENCE = 300


@pytest.fixture(scope="module", autouse=True)
def natively():
    """A cluster also sets variables for its workers' sake, which later tests must not inherit."""
    earlier = dict(os.environ)
    os.environ["SATEEN_FALLBACK"] = "error"
    with dask.config.set({"distributed.comm.timeouts.connect": PATIENCE, "distributed.comm.timeouts.tcp": PATIENCE}):
        yield
    os.environ.clear()
    os.environ.update(earlier)


@pytest.fixture(scope="module")
def shared(natively, tmp_path_factory):
    """Two parts of the CPU, or the one GPU. The host has room for little, so the disk is used too."""
    is_cpu = sateen.Device().kind == "cpu"
    with (
        sateen.dask.LocalCluster(
            n_workers=2 if is_cpu else 1,
            device_memory_limit=DEVICE_LIMIT,
            memory_limit="4 GiB",
            dashboard_address=":0",
            local_directory=tmp_path_factory.mktemp("workers"),
            config={"distributed.worker.memory.target": 0.0025 if is_cpu else 0.0005},
        ) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture
def client(shared):
    shared.wait_for_workers(len(shared.cluster.worker_spec), PATIENCE)
    with dask.config.set({"scheduler": shared, "dataframe.shuffle.method": "p2p"}), shared.as_current():
        yield shared


def usage(client):
    return list(client.run(lambda dask_worker: dask_worker.data.usage()).values())


def listening_hosts(*pids):
    sockets = [each for pid in pids for each in psutil.Process(pid).net_connections("tcp")]
    return [each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN]


def test_each_worker_has_a_device_of_its_own(client):
    found = client.run(lambda: (os.environ["SATEEN_DEVICE"], len(sateen.devices()), sateen.MemoryPool().limit))
    kind = sateen.Device().kind
    assert sorted(found.values()) == [(f"{kind}:{each}", 1, DEVICE_LIMIT) for each in range(len(found))]
    with pytest.raises(ValueError, match="a device of its own"):
        client.cluster.scale(99)


def test_every_port_is_on_loopback(client):
    workers = client.run(os.getpid).values()
    hosts = listening_hosts(os.getpid(), *workers)
    # The scheduler's two, and a nanny's and two of its own for each worker.
    assert hosts == ["127.0.0.1"] * (2 + 3 * len(workers))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"device_memory_limit": "lots"}, "device_memory_limit is a size"),
        ({"device_memory_limit": -1}, "device_memory_limit is a size"),
        ({"device_memory_limit": 20}, "at least 1 MiB"),
        ({"memory_limit": "lots"}, "memory_limit is a size"),
        ({"n_workers": -1}, "n_workers is a count"),
        ({"n_workers": 1000}, "a device of its own"),
        ({"devices": []}, "a device of its own"),
        ({"devices": ["abacus"]}, "no device 'abacus'"),
        ({"processes": False}, "each worker is a process"),
    ],
)
def test_bad_arguments_start_nothing(options, message):
    with pytest.raises(ValueError, match=message):
        sateen.dask.LocalCluster(**options)


@pytest.mark.parametrize(("chosen", "names"), [("cpu", "cpu:0 cpu:1 cpu:2"), (" cpu:2, cpu:0", "cpu:2 cpu:0")])
@pytest.mark.full
def test_workers_are_given_the_devices_that_were_chosen(chosen, names):
    script = "from sateen.dask._worker import device_names; print(*device_names())"
    done = harness.succeed(harness.PYTHON, "-c", script, env={"SATEEN_DEVICE": chosen, "SATEEN_CPU_DEVICES": 3})
    assert done.stdout.strip() == names


def test_a_shuffle_keeps_every_kind_of_column(client):
    host = every_kind().set_axis(pd.Index([f"row {each:02}" for each in range(70)], name="label"))
    with dask.config.set({"dataframe.convert-string": False}):
        shuffled = dd.from_pandas(host, 4).to_backend("sateen").shuffle("str", npartitions=9)
    parts = [each.to_pandas() for each in dask.compute(*shuffled.to_delayed())]
    pd.testing.assert_frame_equal(pd.concat(parts).sort_index(), host)
    assert all(each.index.is_monotonic_increasing for each in parts)
    assert sum(each["str"].nunique(dropna=False) for each in parts) == 6


def test_partitions_may_differ_from_their_meta(client):
    def part(number):
        values = [1, 2] if number else [0.5, None]
        return sf.DataFrame({"key": [0, 1], "value": values, "kind": pd.Categorical([f"a{number}", "b"])})

    found = dd.from_map(part, [1, 0, 2]).shuffle("key").compute().to_pandas()
    assert sorted(found.value.dropna()) == [0.5, 1, 1, 2, 2]
    assert sorted(found.kind) == ["a0", "a1", "a2", "b", "b", "b"]


@pytest.mark.full
@pytest.mark.parametrize(
    "operation",
    [
        lambda a, b: a.merge(b, on="shop", how="outer"),
        lambda a, b: a.groupby(["city", "kind"]).agg({"price": "mean", "units": "sum"}, split_out=2).reset_index(),
        lambda a, b: a.sort_values(["units", "id"]),
        lambda a, b: a.drop_duplicates(["shop", "kind"]),
    ],
    ids=["merge", "group", "sort", "distinct"],
)
def test_operations_across_workers(client, operation):
    found = operation(*(each.to_backend("sateen") for each in partitioned())).compute()
    with dask.config.set({"dataframe.convert-string": False}):
        assert_same_rows(found, operation(*partitioned()).compute(), with_index=False)


def test_arrays_across_workers(client):
    host = np.arange(2400.0).reshape(60, 40)
    x = da.from_array(host, chunks=(20, 40)).to_backend("sateen")
    for method in ("tasks", "p2p"):
        found = (x.rechunk((60, 10), method=method) + x).compute()
        assert isinstance(found, xp.Array) and np.array_equal(found.get(), 2 * host)


def table(partitions, rows, spread, name):
    """Row i has the key i * spread modulo the number of rows, which is a permutation, and the value i."""

    def part(number):
        i = xp.arange(number * rows, (number + 1) * rows)
        return sf.DataFrame({"key": i * spread % (partitions * rows), name: i})

    return dd.from_map(part, range(partitions), meta=sf.DataFrame({"key": [0], name: [0]}).head(0))


def check_join(joined, count, spreads):
    """Every row's two values must lead to its key."""

    def totals(part):
        key, a, b = (part[name].to_numpy() for name in ("key", "a", "b"))
        is_right = (a * spreads[0] % count == key) & (b * spreads[1] % count == key)
        return sf.Series([is_right.sum(), len(key), a.sum(), b.sum()])

    found = joined.map_partitions(totals, meta=(None, "int64")).compute()
    assert found.to_numpy().reshape(-1, 4).sum(0).tolist() == [
        count,
        count,
        count * (count - 1) // 2,
        count * (count - 1) // 2,
    ]


def check_groups(left, right, count):
    """Each group has the same 64 values in both tables."""
    both = dd.concat([left, right.rename(columns={"b": "a"})])
    found = both.assign(group=both.a // 64).groupby("group").a.sum(split_out=8).reset_index()
    is_right = found.a == 2 * (found.group * 64 * 64 + 63 * 64 // 2)
    assert dask.compute(is_right.sum(), found.a.count()) == (count // 64, count // 64)


@pytest.mark.parametrize("times", [2, pytest.param(4, marks=pytest.mark.full)])
def test_a_group_by_and_a_join_of_several_times_the_devices_memory(client, times):
    workers = len(usage(client))
    partitions, rows = 8 * times * workers, 2**15
    left, right = table(partitions, rows, 7, "a").persist(), table(partitions, rows, 11, "b").persist()
    assert 2 * 16 * partitions * rows == times * workers * DEVICE_LIMIT
    distributed.wait([left, right])
    for each in usage(client):
        assert each["device"] <= each["device_limit"] == DEVICE_LIMIT
    assert sum(each["spilled_to_host"] for each in usage(client)) >= (times - 1) * workers * DEVICE_LIMIT
    assert all(sum(each[level] for each in usage(client)) > 0 for level in ("device", "host", "disk"))
    check_groups(left, right, partitions * rows)
    check_join(left.merge(right, on="key"), partitions * rows, (7, 11))


def test_a_task_takes_the_room_of_results_but_no_more_than_the_limit(client):
    here = {"workers": min(client.scheduler_info()["workers"]), "pure": False}
    kept = client.submit(lambda: xp.arange(3 * MIB // 8), **here)
    distributed.wait(kept)
    assert client.submit(lambda: xp.empty(7 * MIB, dtype="int8").size, **here).result() == 7 * MIB
    with pytest.raises(MemoryError, match=f"limit is {DEVICE_LIMIT}"):
        client.submit(lambda: xp.empty(9 * MIB, dtype="int8").size, **here).result()
    assert np.array_equal(kept.result().get(), np.arange(3 * MIB // 8))
    assert client.submit(lambda x: int(x[-1]), kept, **here).result() == 3 * MIB // 8 - 1


@pytest.mark.parametrize(
    ("method", "stage"),
    [
        ("p2p", "joining"),
        *(pytest.param(*each, marks=pytest.mark.full) for each in (("p2p", "sending"), ("tasks", "joining"))),
    ],
)
def test_killing_a_worker_in_a_join_loses_nothing(client, tmp_path, method, stage):
    def kill_at_the_fifth(part):
        """Some partitions have been through by then, and some have not."""
        for turn in range(5):
            try:
                (tmp_path / str(turn)).touch(exist_ok=False)
            except FileExistsError:
                continue
            if turn == 4:
                os.kill(os.getpid(), signal.SIGKILL)
            break
        return part

    def killing(frame, at):
        return frame.map_partitions(kill_at_the_fifth, meta=frame._meta) if at == stage else frame

    before = set(client.run(os.getpid).values())
    left, right = killing(table(10, 1000, 7, "a"), "sending"), table(10, 1000, 11, "b")
    check_join(killing(left.merge(right, on="key", shuffle_method=method), "joining"), 10_000, (7, 11))
    client.wait_for_workers(len(before), PATIENCE)
    assert len(before - set(client.run(os.getpid).values())) == 1


@pytest.mark.full
def test_a_group_by_and_a_join_of_four_times_the_workers_memory(tmp_path):
    limit, partitions, rows = 640 * MIB, 160, 2**20
    assert 2 * 16 * partitions * rows == 4 * 2 * limit

    def peak():
        return os.getpid(), int(re.search(r"VmHWM:\s*(\d+) kB", Path("/proc/self/status").read_text())[1]) * 1024

    options = {"memory_limit": limit, "dashboard_address": None, "local_directory": tmp_path}
    with sateen.dask.LocalCluster(n_workers=2, **options) as cluster, distributed.Client(cluster) as client:
        before = client.run(peak)
        left, right = table(partitions, rows, 7, "a").persist(), table(partitions, rows, 11, "b").persist()
        distributed.wait([left, right])
        assert sum(each["disk"] for each in usage(client)) > 3 * 2 * limit
        check_groups(left, right, partitions * rows)
        check_join(left.merge(right, on="key"), partitions * rows, (7, 11))
        after = client.run(peak)
        print(before, after, usage(client))
        assert [pid for pid, _ in sorted(after.values())] == [pid for pid, _ in sorted(before.values())]
        assert all(most < limit for _, most in after.values())


@pytest.mark.full
def test_the_command_joins_a_cluster_and_leaves_it(tmp_path):
    with (
        sateen.dask.LocalCluster(n_workers=0, dashboard_address=None) as cluster,
        distributed.Client(cluster) as client,
    ):
        command = [harness.PYTHON, "-m", "sateen.dask.worker", cluster.scheduler_address, "--local-directory", tmp_path]
        variables = os.environ | {"SATEEN_DEVICE": "cpu", "SATEEN_CPU_DEVICES": "2"}
        with subprocess.Popen([*command, "--device-memory-limit", "64MiB"], env=variables) as process:
            try:
                client.wait_for_workers(2, PATIENCE)
                check_join(table(4, 1000, 7, "a").merge(table(4, 1000, 11, "b"), on="key"), 4000, (7, 11))
                assert [each["device_limit"] for each in usage(client)] == [64 * MIB] * 2
                assert set(listening_hosts(os.getpid(), process.pid, *client.run(os.getpid).values())) == {"127.0.0.1"}
            finally:
                process.terminate()
            assert process.wait(PATIENCE) == 0


@pytest.mark.full
def test_the_command_names_a_bad_argument():
    done = harness.run(harness.PYTHON, "-m", "sateen.dask.worker", "127.0.0.1:0", "--memory-limit", "lots")
    assert done.returncode == 1 and "memory_limit is a size" in done.stderr and "Traceback" not in done.stderr
