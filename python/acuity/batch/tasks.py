"""What workers do. A bad file is an outcome here, not an exception, since trying again would not mend it."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from acuity import _native
from acuity.batch.jobs import Rung, digest
from acuity.batch.ranges import WHOLE_CLIP, FrameRange, Piece, cut, frames_in_a_range
from acuity.batch.shares import own_share
from acuity.errors import AcuityError
from acuity.options import to_arguments, to_bytes, to_flags
from acuity.scoring import score_files

# The engine pairs by time beyond 0.2%. This errs towards not cutting.
_SAME_RATE = 0.0019


@dataclass
class Plan:
    identities: dict[str, str | None] = field(default_factory=dict)
    """By name. It changes with the files and the settings, and is None unless both are regular files."""
    ranges: dict[str, list[FrameRange]] = field(default_factory=dict)
    """By name, for each rung that is not finished."""


def _stamp(path: str) -> tuple[str, int] | None:
    fingerprint = _native.fingerprint(to_bytes(path))
    try:
        return (fingerprint, os.stat(path).st_mtime_ns) if fingerprint else None
    except OSError:
        return None


def _flag_value(flags: Sequence[str], name: str, default: str) -> str:
    prefix = f"--{name}="
    return next((flag.removeprefix(prefix) for flag in flags if flag.startswith(prefix)), default)


def _cut_ladder(rungs: Sequence[Rung], range_frames: int | None) -> dict[str, list[FrameRange]]:
    """Leaves out the rungs that are scored in one piece."""
    flags = rungs[0].flags
    pair_by = _flag_value(flags, "pair_by", "auto")
    # Each range would have to decode from the start.
    if pair_by == "time" or _flag_value(flags, "align", "warn") == "auto":
        return {}

    def probe(path: str, *, exactly: bool) -> tuple[int, float, int]:
        return _native.probe_reference(to_arguments(flags, (path, path)), exactly)

    def length(path: str, skip_flag: str) -> int:
        frames = probe(path, exactly=True)[0] - int(_flag_value(flags, skip_flag, "0"))
        return min(frames, int(_flag_value(flags, "frame_cnt", "0")) or frames)

    estimate, rate, pixels = probe(rungs[0].reference, exactly=False)
    most_frames = range_frames or frames_in_a_range(pixels)
    if 0 < estimate <= most_frames:
        return {}
    reference_length = length(rungs[0].reference, "frame_skip_ref")
    lengths: dict[str, int] = {}
    for rung in rungs:
        try:
            own_rate = probe(rung.distorted, exactly=False)[1]
            if pair_by == "auto" and rate and own_rate and abs(rate / own_rate - 1) > _SAME_RATE:
                return {}
            if (frames := min(reference_length, length(rung.distorted, "frame_skip_dist"))) > 0:
                lengths[rung.name] = frames
        except AcuityError:
            continue  # scoring it will tell what is wrong
    ranges = cut(set(lengths.values()), most_frames) if lengths else []
    return {name: [part for part in ranges if part[0] < frames] for name, frames in lengths.items()}


def plan_ladder(rungs: Sequence[Rung], finished: Mapping[str, str | None], range_frames: int | None) -> Plan:
    """`finished` has the identities that earlier runs have scored."""
    plan = Plan()
    reference = _stamp(rungs[0].reference)
    for rung in rungs:
        distorted = _stamp(rung.distorted)
        identity = digest(rung.settings, reference, distorted) if reference and distorted else None
        plan.identities[rung.name] = identity
        if identity is None or identity != finished.get(rung.name):
            plan.ranges[rung.name] = [WHOLE_CLIP]
    if files := [rung for rung in rungs if rung.name in plan.ranges and plan.identities[rung.name]]:
        try:
            with own_share(None):
                plan.ranges |= _cut_ladder(files, range_frames)
        except AcuityError:
            pass  # scoring will tell what is wrong with the reference
    return plan


def score_range(rungs: Sequence[Rung], frames: FrameRange) -> list[Piece]:
    """A piece for each rung."""
    flags = rungs[0].flags
    files = [rungs[0].reference, *(rung.distorted for rung in rungs)]
    chooses_gpu = _flag_value(flags, "device", "") == ""
    try:
        with own_share(_flag_value(flags, "backend", "auto") if chooses_gpu else None) as share:
            # The last of a repeated flag wins: the job's threads over the share's, and its GPU over "auto".
            threads = to_flags({"threads": share.threads})
            gpu = to_flags({"backend": share.gpu.backend, "device": share.gpu.index}) if share.gpu else []
            all_flags = [*threads, *flags, *gpu, *to_flags({"frames": frames})]
            return [Piece.of(result) for result in score_files(files, all_flags, lambda done, total: None)]
    except AcuityError as error:
        return [Piece(error=str(error))] * len(rungs)
