"""Keeps each worker to its own cores and GPU.

A seat is one thread of one worker. The seats of a machine that may use the same cores divide them, and those
that see the same GPUs take them in turn. A worker that was confined when it started thus keeps what it has.
"""

import functools
import itertools
import os
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from acuity.devices import Device, list_devices


class Reach(NamedTuple):
    """What a worker process may use."""

    cores: frozenset[int]
    visible_gpus: str | None


@dataclass(frozen=True)
class Share:
    cores: list[int]
    threads: int | None
    gpu: Device | None


_lock = threading.Lock()
_seats_in_use: set[tuple[str, int]] = set()
_reach_by_worker: dict[str, Reach] = {}


def own_reach() -> Reach:
    # By the process's number, since 0 would mean the calling thread.
    return Reach(frozenset(os.sched_getaffinity(os.getpid())), os.environ.get("CUDA_VISIBLE_DEVICES"))


@functools.cache
def usable_gpus(backend: str) -> list[Device]:
    """For "auto", the real GPUs of the first back end that has any, as the engine chooses."""
    if backend == "cpu":
        return []
    gpus = [device for device in list_devices() if device.backend != "cpu"]
    if backend == "auto":
        gpus = [gpu for gpu in gpus if not gpu.software]
        backend = gpus[0].backend if gpus else ""
    named = [gpu for gpu in gpus if gpu.backend == backend]
    return [gpu for gpu in named if not gpu.software] or named


def _physical_order(core: int) -> tuple[int, int]:
    try:
        siblings = Path(f"/sys/devices/system/cpu/cpu{core}/topology/thread_siblings_list").read_text()
        return int(siblings.replace("-", ",").split(",")[0]), core
    except (OSError, ValueError):
        return core, core


def divide(cores: Sequence[int], seat: int, seats: int) -> list[int]:
    """With more seats than cores, neighbours share one."""
    first = len(cores) * seat // seats
    return list(cores[first : max(first + 1, len(cores) * (seat + 1) // seats)])


def _neighbours(address: str) -> list[tuple[str, int, Reach]]:
    """The address, threads and reach of each worker on this machine, in an order on which they all agree."""
    from distributed import get_client
    from distributed.comm.addressing import get_address_host

    client = get_client()
    threads = {a: n for a, n in client.nthreads().items() if get_address_host(a) == get_address_host(address)}
    _reach_by_worker[address] = own_reach()
    if unknown := [other for other in threads if other not in _reach_by_worker]:
        _reach_by_worker.update(client.run(own_reach, workers=unknown, on_error="ignore"))
    known = sorted({address, *threads} & _reach_by_worker.keys())
    return [(other, threads.get(other, 1), _reach_by_worker[other]) for other in known]


def _choose_share(address: str, thread: int, backend: str | None) -> Share:
    from dask.system import CPU_COUNT

    neighbours = _neighbours(address)
    reach = own_reach()

    def seat_among(rivals: list[tuple[str, int]]) -> tuple[int, int]:
        seats = sum(count for _, count in rivals)
        return (thread + sum(count for other, count in rivals if other < address)) % seats, seats

    seat, seats = seat_among([(a, n) for a, n, other in neighbours if other.cores == reach.cores])
    cores = divide(sorted(reach.cores, key=_physical_order), seat, seats)
    # CPU_COUNT also knows a container's quota.
    threads = min(len(cores), -(-CPU_COUNT // seats))
    gpus = usable_gpus(backend) if backend else []
    gpu_seat, _ = seat_among(
        [(a, n) for a, n, other in neighbours if other.visible_gpus == reach.visible_gpus]
    )
    return Share(cores, threads, gpus[gpu_seat % len(gpus)] if gpus else None)


@contextmanager
def own_share(backend: str | None) -> Iterator[Share]:
    """Confines the calling thread and those that it starts. With a `backend`, the share may have a GPU."""
    from distributed import get_worker

    allowed = os.sched_getaffinity(0)
    try:
        address = get_worker().address
    except ValueError:
        address = None
    if address is None:  # outside a cluster, the whole machine
        yield Share(sorted(allowed), None, None)
        return

    with _lock:
        seat = next((address, n) for n in itertools.count() if (address, n) not in _seats_in_use)
        _seats_in_use.add(seat)
    try:
        share = _choose_share(*seat, backend)
        os.sched_setaffinity(0, share.cores)
        yield share
    finally:
        _seats_in_use.discard(seat)
        os.sched_setaffinity(0, allowed)
