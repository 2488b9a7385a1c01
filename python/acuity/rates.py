"""Compares sets of encodes: convex hulls, crossovers and BD-rates."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Unpack

from acuity import _native
from acuity.errors import CurveError, UsageError
from acuity.options import FilePath, Flag, Options, to_bytes, to_flags, to_request
from acuity.progress import Progress, ProgressCallback, reporting
from acuity.result import Result, issue_warnings
from acuity.scoring import score_files

Members = FilePath | Iterable[FilePath | Result]

_LOG_EXTENSIONS = (".json", ".jsonl", ".xml", ".csv")


@dataclass(frozen=True)
class RatedEncode:
    """`scores` and `on_hull` go by the score's name. The bitrate is in bits per second."""

    set: str
    file: str
    width: int
    height: int
    bitrate: int | None
    frames: int
    scores: dict[str, float | None]
    on_hull: dict[str, bool]
    result: Result


@dataclass(frozen=True)
class Crossover:
    """From this bitrate on, the size `above` scores better than `below`. Each is a width and a height."""

    set: str
    score: str
    below: tuple[int, int]
    above: tuple[int, int]
    bitrate: int
    quality: float


@dataclass(frozen=True)
class BdRate:
    """`percent` is negative if the test needs fewer bits, on average over `range` of the score."""

    anchor: str
    test: str
    score: str
    percent: float
    range: tuple[float, float]
    bd_score: float | None


class RateComparison:
    """What bdrate() has found."""

    def __init__(self, rates: _native.Rates, results: Sequence[Result]) -> None:
        self._rates = rates
        found = json.loads(rates.json())
        self.encodes = [
            RatedEncode(**encode, result=result)
            for encode, result in zip(found["encodes"], results, strict=True)
        ]
        self.crossovers = [
            Crossover(**{**one, **{side: tuple(one[side].values()) for side in ("below", "above")}})
            for one in found["crossovers"]
        ]
        self.bd_rates = [BdRate(range=(bd.pop("from"), bd.pop("to")), **bd) for bd in found["bd_rates"]]
        self.errors: list[str] = found["errors"]

    def hull(self, set_name: str, score: str = "vmaf") -> list[RatedEncode]:
        """By rising bitrate."""
        members = [encode for encode in self.encodes if encode.set == set_name]
        if not members:
            raise KeyError(f"there is no set '{set_name}'")
        return sorted((one for one in members if one.on_hull[score]), key=lambda one: one.bitrate or 0)

    def save(self, path: FilePath) -> None:
        """Writes the command's .csv, its report as .html, or else its JSON."""
        self._rates.save(to_bytes(path))

    def __repr__(self) -> str:
        rates = (f"{bd.test} {bd.percent:+.2f}% by {bd.score}" for bd in self.bd_rates)
        return f"<acuity.RateComparison: {', '.join([f'{len(self.encodes)} encodes', *rates])}>"


def bdrate(
    source: FilePath | None,
    sets: Mapping[str, Members],
    *,
    scores: str | Sequence[str] = (),
    progress: Progress = None,
    **options: Unpack[Options],
) -> RateComparison:
    """Does what `acuity bdrate` does. The first set is the anchor.

    A set is a pattern such as "x264/*.mp4", or a list of patterns, videos, logs and results. Only videos need
    the source. Raises a CurveError if a BD-rate cannot be had, which keeps all the rest.
    """
    subjects = [scores] if isinstance(scores, str) else list(scores)
    flags: list[Flag] = [*to_flags(options), *(("score", subject) for subject in subjects)]
    members = [(name, member) for name, given in sets.items() for member in _expanded(name, given)]
    if not members:
        raise UsageError("there must be at least one set")
    videos = [m for _, m in members if isinstance(m, str) and not m.lower().endswith(_LOG_EXTENSIONS)]
    if videos and source is None:
        raise UsageError(f"'{_native.redacted(videos[0])}' is no log, so the source is needed to score it")
    if videos and source is not None and subjects:
        # A misspelt score shows on one frame, and not after all have been scored.
        trial = score_files([source, videos[0]], [*flags, ("frames", ":1")], lambda done, total: None)
        _compare([("trial", "", result) for result in trial], subjects, flags)
    with reporting(progress) as report:
        scored = _score(source, videos, flags, report) if source is not None and videos else {}
    issue_warnings(result for results in scored.values() for result in results)

    rows: list[tuple[str, str, Result]] = []
    for name, member in members:
        if isinstance(member, Result):
            rows.append((name, f"result {len(rows) + 1}", member))
        else:
            results = scored.get(member) or map(Result, _native.read_scores(to_bytes(member)))
            rows += [(name, _native.redacted(member), result) for result in results]
    comparison = RateComparison(_compare(rows, subjects, flags), [result for _, _, result in rows])
    failures = [str(result.error) for _, _, result in rows if result.error]
    if failures or comparison.errors:
        error = CurveError("; ".join(dict.fromkeys(failures + comparison.errors)))
        error.comparison = comparison
        raise error
    return comparison


def _compare(
    rows: Iterable[tuple[str, str, Result]], subjects: Iterable[str], flags: Iterable[Flag]
) -> _native.Rates:
    return _native.Rates(
        [(to_bytes(name), to_bytes(label), result._scores) for name, label, result in rows],
        [to_bytes(subject) for subject in subjects],
        to_request(flag for flag in flags if flag[0] == "allow"),
    )


def _expanded(name: str, given: Members) -> Iterator[str | Result]:
    items = [given] if isinstance(given, str | os.PathLike) else list(given)
    if not name or not items:
        raise UsageError(f"the set '{name}' needs a name and at least one encode")
    for item in items:
        if isinstance(item, Result):
            yield item
        else:
            yield from map(os.fsdecode, _native.matching_files(to_bytes(item)))


def _score(
    source: FilePath, videos: Iterable[str], flags: Sequence[Flag], report: ProgressCallback
) -> dict[str, list[Result]]:
    """In one run. A master playlist has a result for each variant."""
    counts = {video: len(to_request(flags, [source, video]).encodes()) for video in videos}
    results = iter(score_files([source, *counts], flags, report))
    return {video: [next(results) for _ in range(count)] for video, count in counts.items()}
