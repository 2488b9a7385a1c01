"""Hands a batch to Dask, which schedules the tasks, and repeats those of a worker that is lost."""

from __future__ import annotations

import os
import uuid
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Unpack

from acuity.batch.cluster import connected
from acuity.batch.job_list import read_jobs
from acuity.batch.jobs import Job, Rung, check_jobs, form_ladders
from acuity.batch.ledger import Ledger
from acuity.batch.ranges import WHOLE_CLIP, FrameRange, Piece
from acuity.batch.store import Store
from acuity.batch.summary import Summary
from acuity.batch.tasks import Plan, plan_ladder, score_range
from acuity.errors import ClusterError, UsageError
from acuity.options import FilePath, Options
from acuity.progress import Progress, ProgressCallback, reporting

if TYPE_CHECKING:
    from distributed import Client, Future

# For a task that raises, which a bad file does not. Dask counts lost workers apart from this.
_RETRIES = 2


def run(
    jobs: FilePath | Iterable[Job],
    output: FilePath,
    *,
    scheduler: str | Client | None = None,
    workers: int | None = None,
    range_frames: int | None = None,
    progress: Progress = None,
    **options: Unpack[Options],
) -> Summary:
    """Scores the jobs, or those of a job list, and writes their logs and summary.csv into `output`.

    Without a `scheduler` it starts `workers` processes on this machine, so a script needs the guard
    `if __name__ == "__main__"`. `options` apply to the jobs that lack their own. A job that fails does not
    raise: see Summary.failed. The table is also written after Ctrl-C.
    """
    if workers is not None and scheduler is not None:
        raise UsageError("workers is for a local cluster, and a scheduler has its own")
    for name, value in (("workers", workers), ("range_frames", range_frames)):
        if value is not None and value < 1:
            raise UsageError(f"{name} must be 1 or more, not {value}")
    store = Store(Path(output))
    if isinstance(jobs, str | os.PathLike):
        if Path(jobs).resolve() == store.summary_path.resolve():
            raise UsageError(f"the summary would replace the job list, '{jobs}'")
        jobs = read_jobs(jobs)
    rungs = check_jobs(jobs, options)

    backend = options.get("backend") or "auto"
    with (
        store.opened(rung.name for rung in rungs),
        connected(scheduler, workers, backend, store.scratch) as client,
    ):
        ledger = Ledger(rungs, store)
        try:
            with reporting(progress, unit="job") as report:
                dispatch = _Dispatch(client, ledger, range_frames)
                dispatch.run(form_ladders(rungs), report)
                if outdated := ledger.reopen_outdated():
                    dispatch.run(form_ladders(outdated), report)
        finally:
            summary = Summary(list(ledger.outcomes.values()), store.summary_path)
            store.keep_summary(summary.as_csv())
    return summary


class _Task(NamedTuple):
    priority: int
    rungs: Sequence[Rung]
    frames: FrameRange | None
    """None for the task that plans the ladder."""
    runs_alone: bool = False


class _Dispatch:
    """One task plans each ladder, and then one scores each of its ranges.

    When a worker dies, Dask suspects all tasks that it held, and gives up on those suspected too often.
    To fail only the guilty job, such a task is split into its encodes, and at last run all alone.
    """

    def __init__(self, client: Client, ledger: Ledger, range_frames: int | None) -> None:
        from distributed import as_completed

        self._client = client
        self._batch = uuid.uuid4().hex
        self._ledger = ledger
        self._range_frames = range_frames
        self._completed = as_completed(loop=client.loop)
        self._tasks: dict[Future[Any], _Task] = {}
        self._suspects: list[_Task] = []

    def run(self, ladders: Sequence[Sequence[Rung]], report: ProgressCallback) -> None:
        try:
            # Titles finish in the order of the list, and not all at the end.
            for index, ladder in enumerate(ladders):
                self._submit(_Task(-index, ladder, None))
            report(0, len(self._ledger.outcomes))
            for future in self._completed:
                self._receive(future, self._tasks.pop(future))
                future.release()
                if self._suspects and not self._tasks:
                    self._submit(self._suspects.pop())
                report(self._ledger.ended, len(self._ledger.outcomes))
        finally:
            if self._tasks and self._client.status == "running":
                self._client.cancel(list(self._tasks))

    def _submit(self, task: _Task) -> None:
        call: tuple[Any, ...] = (score_range, task.rungs, task.frames, self._batch)
        if task.frames is None:
            call = (plan_ladder, task.rungs, self._ledger.finished_identities(task.rungs), self._range_frames)
        future = self._client.submit(*call, pure=False, priority=task.priority, retries=_RETRIES)
        self._tasks[future] = task
        self._completed.add(future)

    def _receive(self, future: Future[Any], task: _Task) -> None:
        try:
            value, failure = future.result(), None
        except Exception as error:
            if future.status != "error":
                raise ClusterError(f"the cluster has dropped the work: {error}") from error
            value, failure = None, f"its task failed: {type(error).__name__}: {error}"

        if task.frames is None:
            plan = value or Plan(ranges={rung.name: [WHOLE_CLIP] for rung in task.rungs})
            for frames, rungs in self._ledger.start(task.rungs, plan).items():
                self._submit(_Task(task.priority, rungs, frames))
        elif failure and len(task.rungs) > 1:
            for rung in task.rungs:
                self._submit(task._replace(rungs=[rung]))
        elif failure and not task.runs_alone:
            self._suspects.append(task._replace(runs_alone=True))
        else:
            for rung, piece in zip(task.rungs, value or [Piece(error=failure)], strict=True):
                for frames in self._ledger.add(rung.name, task.frames, piece):
                    self._submit(_Task(task.priority, [rung], frames))
