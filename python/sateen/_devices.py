"""Devices, their streams and events, and their arrays' memory."""

import operator
import threading
from typing import Self, TypeAlias

from sateen import _native
from sateen._installation import is_checked

if is_checked():
    from sateen._callers import tell_of_callers

    tell_of_callers(_native)

DeviceLike: TypeAlias = "Device | int | str | None"


class _Entered(threading.local):
    def __init__(self) -> None:
        self.earlier: list[int] = []


_entered = _Entered()


def ordinal_of(device: DeviceLike) -> int:
    if device is None:
        return _native.current_device()
    if isinstance(device, Device):
        return device.id
    if isinstance(device, str):
        kind, _, number = device.partition(":")
        of_kind = [each.id for each in devices() if each.kind == kind]
        if not (number or "0").isdecimal() or int(number or 0) >= len(of_kind):
            raise ValueError(f"there is no device {device!r} among {devices()}: SATEEN_DEVICE chooses them")
        return of_kind[int(number or 0)]
    try:
        ordinal = operator.index(device)
    except TypeError:
        raise TypeError(f"a device is a sateen.Device, its number or its kind, not {type(device).__name__}") from None
    _native.describe(ordinal)
    return ordinal


class Device:
    """A device, by its number or as `cpu` or `nvidia:1`. The default is the calling thread's current one.

    In a `with` block it is the current one, on which new arrays are made.
    """

    __slots__ = ("_id",)

    def __init__(self, which: DeviceLike = None, /) -> None:
        self._id = ordinal_of(which)

    @property
    def id(self) -> int:
        return self._id

    @property
    def name(self) -> str:
        return _native.describe(self._id).name

    @property
    def kind(self) -> str:
        """`cpu`, `nvidia`, `amd` or `opencl`."""
        return _native.describe(self._id).driver

    @property
    def total_bytes(self) -> int:
        return _native.describe(self._id).memory_bytes

    @property
    def free_bytes(self) -> int:
        return _native.free_bytes(self._id)

    @property
    def pool(self) -> "MemoryPool":
        return MemoryPool(self)

    def use(self) -> None:
        """Makes this the calling thread's current device."""
        _native.set_device(self._id)

    def synchronize(self) -> None:
        """Waits for the work of all its streams."""
        _native.wait_for_device(self._id)

    def __enter__(self) -> Self:
        earlier = _native.current_device()
        self.use()
        _entered.earlier.append(earlier)
        return self

    def __exit__(self, *_: object) -> None:
        _native.set_device(_entered.earlier.pop())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Device) and other._id == self._id

    def __hash__(self) -> int:
        return hash((Device, self._id))

    def __repr__(self) -> str:
        return f"<Device {self._id}: {self.kind}, {self.name}>"


def devices() -> list[Device]:
    """The devices that SATEEN_DEVICE chooses. By default those are the GPUs, or the CPU if there is none."""
    return [Device(ordinal) for ordinal in range(_native.device_count())]


def synchronize() -> None:
    """Waits for the current device."""
    Device().synchronize()


class MemoryPool:
    """The memory of one device's arrays. The default is the current device's."""

    def __init__(self, device: DeviceLike = None, /) -> None:
        self._pool = _native.Pool.of(ordinal_of(device))

    @property
    def used_bytes(self) -> int:
        return self._pool.used()

    @property
    def reserved_bytes(self) -> int:
        """What the pool holds of the device's memory, whether arrays use it or not."""
        return self._pool.reserved()

    @property
    def limit(self) -> int | None:
        """The most bytes that arrays may use. Going past it is a MemoryError."""
        return self._pool.limit()

    @limit.setter
    def limit(self, limit: int | None) -> None:
        if limit is not None and limit < 0:
            raise ValueError(f"a limit is a number of bytes or None, not {limit}")
        self._pool.set_limit(None if limit is None else int(limit))

    def release(self) -> None:
        """Waits for the device, and gives it back all the memory that no array uses."""
        self._pool.release()


class Stream:
    """A queue of a device's work. In a `with` block, it and its device are the calling thread's current ones.

    Its work and the default stream's wait for each other, unless it is `non_blocking`. A lower priority runs sooner.
    """

    __slots__ = ("_stream",)

    def __init__(self, device: DeviceLike = None, *, non_blocking: bool = False, priority: int = 0) -> None:
        self._stream = _native.Stream.create(ordinal_of(device), not non_blocking, priority)

    @classmethod
    def current(cls, device: DeviceLike = None) -> Self:
        stream = cls.__new__(cls)
        stream._stream = _native.Stream.current(ordinal_of(device))
        return stream

    @property
    def device(self) -> Device:
        return Device(self._stream.device)

    @property
    def handle(self) -> int:
        """Its `cudaStream_t`, for code that is built on Sateen. The default stream's is 0."""
        return self._stream.handle

    @property
    def done(self) -> bool:
        return self._stream.is_idle()

    def synchronize(self) -> None:
        self._stream.wait()

    def record(self, event: "Event | None" = None) -> "Event":
        event = event or Event(self.device)
        event.record(self)
        return event

    def wait(self, earlier: "Event | Stream") -> None:
        """Later work waits for an event, or for what another stream has now. The caller does not."""
        if isinstance(earlier, Event):
            earlier._event.hold_back(self._stream)
        else:
            self._stream.follow(earlier._stream)

    def __enter__(self) -> Self:
        self.device.__enter__()
        self._stream.enter()
        return self

    def __exit__(self, *_: object) -> None:
        _native.Stream.leave()
        self.device.__exit__()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Stream) and (other.device, other.handle) == (self.device, self.handle)

    def __hash__(self) -> int:
        return hash((self.device, self.handle))

    def __repr__(self) -> str:
        return f"<Stream {self.handle:#x} of {self.device}>"


class Event:
    """A point in a stream. A `with` block records it at its end, and times the work that it queued."""

    __slots__ = ("_event", "_start")

    def __init__(self, device: DeviceLike = None) -> None:
        self._event = _native.Event(ordinal_of(device), True)
        self._start: Event | None = None

    @property
    def device(self) -> Device:
        return Device(self._event.device)

    @property
    def done(self) -> bool:
        return self._event.is_done()

    @property
    def milliseconds(self) -> float:
        """How long the work of its `with` block took. It waits for that."""
        if self._start is None:
            raise ValueError("the event has timed no `with` block")
        return self.milliseconds_since(self._start)

    def record(self, stream: Stream | None = None) -> None:
        """In the current stream by default."""
        self._event.record(stream._stream if stream else _native.Stream.current(self._event.device))

    def synchronize(self) -> None:
        self._event.wait()

    def milliseconds_since(self, start: "Event") -> float:
        return self._event.milliseconds_since(start._event)

    def __enter__(self) -> Self:
        self._start = Event(self.device)
        self._start.record()
        return self

    def __exit__(self, *_: object) -> None:
        self.record()
