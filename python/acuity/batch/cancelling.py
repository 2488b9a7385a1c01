"""Dask cannot stop a thread, so a task has to ask whether it is still wanted."""


class Cancelled(Exception):
    """Dask discards it, as it would the task's result."""


def stop_if_cancelled() -> None:
    """The worker marks a running task when its client cancels it, or is gone."""
    from distributed import get_worker

    try:
        worker = get_worker()
    except ValueError:  # outside a cluster
        return
    task = worker.state.tasks.get(worker.get_current_task())
    if task is None or task.state == "cancelled":
        raise Cancelled
