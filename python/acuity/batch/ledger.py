"""Keeps account of a batch: which ranges each job still lacks, and what became of it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from acuity.batch.jobs import Rung
from acuity.batch.ranges import FrameRange, Piece, join
from acuity.batch.store import Store, replace_file
from acuity.batch.summary import Outcome, figures_of
from acuity.batch.tasks import Plan
from acuity.errors import InputError


@dataclass
class _OpenJob:
    identity: str | None
    ranges: list[FrameRange]
    missing: set[FrameRange]
    held: dict[FrameRange, Piece] = field(default_factory=dict)
    """The pieces that are not on disk: failed ones, and the last to come in."""


class Ledger:
    def __init__(self, rungs: Sequence[Rung], store: Store) -> None:
        self.outcomes = {rung.name: Outcome.unfinished(rung) for rung in rungs}
        self.ended = 0
        self._store = store
        self._records = {rung.name: store.record(rung.name) for rung in rungs}
        self._open: dict[str, _OpenJob] = {}

    def finished_identities(self, ladder: Sequence[Rung]) -> dict[str, str | None]:
        return {rung.name: self._records[rung.name].get("identity") for rung in ladder}

    def start(self, ladder: Sequence[Rung], plan: Plan) -> dict[FrameRange, list[Rung]]:
        """Returns the rungs that need each range."""
        needs: dict[FrameRange, list[Rung]] = {}
        for rung in ladder:
            name, identity = rung.name, plan.identities.get(rung.name)
            if name not in plan.ranges:
                record = self._records[name]
                self._end(name, skipped=True, figures=record["figures"], warnings=record["warnings"])
                continue
            ranges = plan.ranges[name]
            missing = [r for r in ranges if not self._store.piece_path(name, identity, r).exists()] or ranges[
                -1:
            ]
            self._open[name] = _OpenJob(identity, ranges, set(missing))
            for frames in missing:
                needs.setdefault(frames, []).append(rung)
        return needs

    def add(self, name: str, frames: FrameRange, piece: Piece) -> None:
        job = self._open[name]
        job.missing.remove(frames)
        if job.missing and piece.lines and not piece.error:
            replace_file(self._store.piece_path(name, job.identity, frames), piece.lines)
        else:
            job.held[frames] = piece
        if not job.missing:
            self._complete(name, self._open.pop(name))

    def _complete(self, name: str, job: _OpenJob) -> None:
        paths = {frames: self._store.piece_path(name, job.identity, frames) for frames in job.ranges}
        try:
            result, error = join([job.held.get(r) or Piece(path.read_bytes()) for r, path in paths.items()])
        except (InputError, OSError) as refusal:
            # A file has changed meanwhile, or a stored piece is damaged. The next run starts afresh.
            self._store.drop_pieces(name)
            result, error = None, str(refusal)
        if result is None:
            self._end(name, status="failed", error=error, log=None)
            return

        self._store.drop_record(name)
        result.save(self._store.log_path(name))
        facts = {"figures": figures_of(result), "warnings": result.warnings}
        if error:
            self._end(name, status="failed", error=error, **facts)
            return
        self._store.keep_record(name, identity=job.identity, **facts)
        self._store.drop_pieces(name)
        self._end(name, **facts)

    def _end(self, name: str, **facts: object) -> None:
        facts = {"status": "ok", "log": self._store.log_path(name), **facts}
        self.outcomes[name] = replace(self.outcomes[name], **facts)  # type: ignore[arg-type]
        self.ended += 1
