"""Reaches a Dask cluster, or starts one on this machine."""

from __future__ import annotations

import copy
import logging
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from acuity.batch.addresses import hide_secrets
from acuity.batch.shares import usable_gpus
from acuity.errors import ClusterError

if TYPE_CHECKING:
    from distributed import Client

_CORES_OF_A_LOCAL_WORKER = 4
_SECONDS_BETWEEN_REPAIRS = 2
# Dask would look at itself many times a second, for a dashboard that nobody sees.
_WITHOUT_SAMPLING = {
    "distributed.worker.profile.enabled": False,
    "distributed.admin.tick.interval": "1s",
    "distributed.admin.system-monitor.interval": "5s",
    "distributed.admin.system-monitor.gil.enabled": False,
}
# Dask always opens an HTTP port, which its TLS does not guard. Its pages would show the jobs' arguments.
_WITHOUT_PAGES: dict[str, Any] = {
    "distributed.scheduler.http.routes": [],
    "distributed.worker.http.routes": [],
}


def dask_setup(worker: object) -> None:
    """Dask calls this in each local worker. Ctrl-C reaches them too, but is the batch's to answer."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)


@contextmanager
def local_cluster(workers: int, scratch: Path | None = None) -> Iterator[Client]:
    """Worker processes with one thread each, which listen on loopback alone.

    Other users reach that too, so each connection needs a TLS key that is made for this cluster. Workers
    import from a folder within `scratch`, which Dask would otherwise share among all users.
    """
    import dask.config
    from distributed import Client, LocalCluster

    settings = {**_WITHOUT_SAMPLING, **_WITHOUT_PAGES, "temporary-directory": scratch and str(scratch)}
    with dask.config.set(settings):
        cluster = LocalCluster(
            n_workers=workers,
            threads_per_worker=1,
            host="127.0.0.1",
            security=True,
            # Also for the workers that are started later.
            config=copy.deepcopy(dask.config.config),
            local_directory=settings["temporary-directory"],
            dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False},
            # Dask would pause a worker for good over the engine's frames, which it cannot spill.
            memory_limit=0,
            silence_logs=logging.ERROR,
            preload=[__name__],
        )
    ended = threading.Event()

    # Dask drops a worker that is not back soon after its death. Without any, a batch would wait for ever.
    def replace_lost_workers() -> None:
        while not ended.wait(_SECONDS_BETWEEN_REPAIRS):
            cluster.scale(workers)

    with cluster, Client(cluster, set_as_default=False) as client:
        repairs = threading.Thread(target=replace_lost_workers, daemon=True)
        repairs.start()
        try:
            yield client
        finally:
            ended.set()
            repairs.join()


@contextmanager
def connected(
    scheduler: str | Client | None, workers: int | None, backend: str, scratch: Path
) -> Iterator[Client]:
    try:
        from dask.system import CPU_COUNT
        from distributed import Client

        if scheduler is None:
            import cryptography  # noqa: F401
    except ImportError as error:
        raise ClusterError(
            f"a batch needs the package {error.name}: install Acuity with its extra, acuity[batch]"
        ) from error

    if isinstance(scheduler, Client):
        yield scheduler
    elif scheduler is not None:
        try:
            client = Client(scheduler, set_as_default=False)
        except (OSError, ValueError) as error:
            raise ClusterError(
                hide_secrets(f"cannot reach the scheduler at '{scheduler}': {error}")
            ) from None
        with client:
            yield client
    else:
        workers = workers or len(usable_gpus(backend)) or max(1, CPU_COUNT // _CORES_OF_A_LOCAL_WORKER)
        with local_cluster(workers, scratch) as client:
            yield client
