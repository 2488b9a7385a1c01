"""Keeps account of a batch: which ranges each job still lacks, and what became of it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from acuity.batch.addresses import hide_secrets
from acuity.batch.jobs import Rung
from acuity.batch.ranges import WHOLE_CLIP, FrameRange, Piece, join
from acuity.batch.store import Store
from acuity.batch.summary import Outcome, figures_of
from acuity.batch.tasks import Plan
from acuity.errors import InputError, UsageError
from acuity.result import Result, load

_FACTS = ("warnings", "figures", "verdict", "failed_checks")


def _converter(result: Result) -> str | None:
    """The FFmpeg that converted range or RGB or ran bwdif, in which its major versions differ.

    libswscale's major version stands for it, since all of its libraries count in step.
    """
    version = result.details.get("libraries", {}).get("libswscale")
    converted = any(
        step["kind"] in ("range", "colour") or (step["kind"] == "fields" and "bwdif" in step["to"])
        for step in result.details["conversions"]
    )
    return f"libswscale {version.partition('.')[0]}" if converted and version else None


def _told(rung: Rung, message: str) -> str:
    return hide_secrets(message, rung.reference, rung.distorted)


def _facts_of(rung: Rung, result: Result | None, warnings: list[str]) -> dict[str, Any]:
    """The members of an outcome that its record holds too."""
    facts: dict[str, Any] = {"warnings": [_told(rung, warning) for warning in warnings]}
    if result is not None:
        failed = [check.text for check in result.checks if not check.passed]
        facts |= {"figures": figures_of(result), "verdict": result.verdict, "failed_checks": failed}
    return facts


def _usable(record: dict[str, Any], rung: Rung) -> dict[str, Any]:
    """Release 0.1.0 corrected nothing, so its jobs count only if it saw nothing amiss and none is judged."""
    is_old = record and "checks" not in record
    return {} if is_old and (record["warnings"] or rung.checks) else record


@dataclass
class _OpenJob:
    identity: str | None
    ranges: list[FrameRange]
    missing: set[FrameRange]
    inherited: set[FrameRange] = field(default_factory=set)
    """The ranges that an earlier run has stored."""
    held: dict[FrameRange, Piece] = field(default_factory=dict)
    """The pieces that are not on disk: failed ones, and the last to come in."""


class Ledger:
    def __init__(self, rungs: Sequence[Rung], store: Store) -> None:
        self.outcomes = {rung.name: Outcome.unfinished(rung) for rung in rungs}
        self.ended = 0
        self._rungs = {rung.name: rung for rung in rungs}
        self._store = store
        self._records = {rung.name: _usable(store.record(rung.name), rung) for rung in rungs}
        self._open: dict[str, _OpenJob] = {}
        self._converter: str | None = None

    def finished_identities(self, ladder: Sequence[Rung]) -> dict[str, str | None]:
        return {rung.name: self._records[rung.name].get("identity") for rung in ladder}

    def start(self, ladder: Sequence[Rung], plan: Plan) -> dict[FrameRange, list[Rung]]:
        """Returns the rungs that need each range."""
        needs: dict[FrameRange, list[Rung]] = {}
        for rung in ladder:
            name, identity = rung.name, plan.identities.get(rung.name)
            if name not in plan.ranges:
                if self._skip(rung):
                    continue
                plan.ranges[name] = [WHOLE_CLIP]
            ranges = plan.ranges[name]
            missing = [r for r in ranges if not self._store.has_piece(name, identity, r)] or ranges[-1:]
            self._open[name] = _OpenJob(identity, ranges, set(missing), set(ranges) - set(missing))
            for frames in missing:
                needs.setdefault(frames, []).append(rung)
        return needs

    def add(self, name: str, frames: FrameRange, piece: Piece) -> list[FrameRange]:
        """Returns the ranges that have to be scored once more."""
        job = self._open[name]
        job.missing.remove(frames)
        if job.missing and piece.lines and not piece.error:
            self._store.keep_piece(name, job.identity, frames, piece)
        else:
            job.held[frames] = piece
        if job.missing:
            return []
        try:
            pieces = [job.held.get(r) or self._store.piece(name, job.identity, r) for r in job.ranges]
            result, error = join(pieces)
        except (InputError, OSError, ValueError) as refusal:
            # A stored piece is damaged or from another FFmpeg, or a file has changed meanwhile.
            if again := self._start_over(name, job):
                return again
            pieces, result, error = [], None, str(refusal)
        self._complete(name, result, error, [piece.warning for piece in pieces if piece.warning])
        return []

    def reopen_outdated(self) -> list[Rung]:
        """The skipped jobs whose pictures another FFmpeg converted than those of the rest."""
        skipped = [name for name, outcome in self.outcomes.items() if outcome.skipped]
        converters = {name: c for name in skipped if (c := self._records[name].get("range_converter"))}
        if len({self._converter, *converters.values()} - {None}) < 2:
            return []
        outdated = [self._rungs[name] for name, c in converters.items() if c != self._converter]
        for rung in outdated:
            self._records[rung.name] = {}
            self.outcomes[rung.name] = Outcome.unfinished(rung)
        self.ended -= len(outdated)
        return outdated

    def _skip(self, rung: Rung) -> bool:
        """Ends a job that an earlier run has finished. False if its log is needed, and damaged."""
        record = self._records[rung.name]
        if record.get("checks", {}) != rung.checks:
            try:
                stored = load(self._store.log_path(rung.name))
            except InputError:
                return False
            result = stored.judge(**rung.checks)
            warnings = [*result.warnings, *record["warnings"][len(stored.warnings) :]]
            self._store.keep_log(rung.name, result)
            kept = {key: record.get(key) for key in ("identity", "range_converter")}
            record = {**kept, "checks": rung.checks, **_facts_of(rung, result, warnings)}
            self._store.keep_record(rung.name, **record)
        self._end(rung.name, skipped=True, **{key: record[key] for key in _FACTS if key in record})
        return True

    def _start_over(self, name: str, job: _OpenJob) -> list[FrameRange]:
        """First with the ranges of earlier runs, and then with the clip in one piece."""
        if job.inherited:
            job.missing, job.inherited = job.inherited, set()
        elif len(job.ranges) > 1:
            self._store.drop_pieces(name)
            job.ranges, job.missing, job.held = [WHOLE_CLIP], {WHOLE_CLIP}, {}
        return [frames for frames in job.ranges if frames in job.missing]

    def _complete(self, name: str, result: Result | None, error: str | None, warnings: list[str]) -> None:
        job, rung = self._open.pop(name), self._rungs[name]
        converter = _converter(result) if result is not None else None
        self._converter = self._converter or converter
        if converter and converter != self._converter:
            self._store.drop_pieces(name)
            result = None
            error = (
                f"its pictures were converted by the FFmpeg of {converter}, and those of other jobs by that "
                f"of {self._converter}, which gives other scores; install the same FFmpeg for every worker"
            )
        try:
            result = result and result.judge(**rung.checks)
        except UsageError as mistake:
            error = error or str(mistake)
        facts = _facts_of(rung, result, [*(result.warnings if result else []), *dict.fromkeys(warnings)])
        if result is not None:
            self._store.keep_log(name, result)
        if error or result is None:
            facts |= {"error": _told(rung, error or ""), "verdict": self.outcomes[name].verdict}
            self._end(name, status="failed", **facts, **({} if result else {"log": None}))
            return
        self._store.keep_record(
            name, identity=job.identity, range_converter=converter, checks=rung.checks, **facts
        )
        self._store.drop_pieces(name)
        self._end(name, **facts)

    def _end(self, name: str, **facts: object) -> None:
        facts = {"status": "ok", "log": self._store.log_path(name), **facts}
        self.outcomes[name] = replace(self.outcomes[name], **facts)  # type: ignore[arg-type]
        self.ended += 1
