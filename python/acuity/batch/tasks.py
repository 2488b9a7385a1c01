"""What workers do. A bad file is an outcome here, not an exception, since trying again would not mend it."""

import os
import platform
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from acuity import _native
from acuity.batch.addresses import is_address
from acuity.batch.cancelling import stop_if_cancelled
from acuity.batch.jobs import Rung, digest
from acuity.batch.ranges import WHOLE_CLIP, FrameRange, Piece, cut, frames_in_a_range, reaching
from acuity.batch.shares import own_share
from acuity.errors import AcuityError, DeviceError
from acuity.options import Flag, to_bytes, to_flags, to_request
from acuity.result import Result
from acuity.scoring import score_files

# The engine pairs by time beyond 0.2%. This errs towards not cutting.
_SAME_RATE = 0.0019

# Why, by batch and GPU. A later batch tries it again, since it may only have been out of memory.
_gpu_failures: dict[tuple[object, ...], str] = {}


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


def _flag_value(flags: Sequence[Flag], name: str, default: str) -> str:
    return dict(flags).get(name) or default


def _cut_ladder(rungs: Sequence[Rung], range_frames: int | None) -> dict[str, list[FrameRange]]:
    """Leaves out the rungs that are scored in one piece."""
    flags = rungs[0].flags
    pair_by = _flag_value(flags, "pair_by", "auto")
    # Each range would have to decode from the start.
    if pair_by == "time":
        return {}

    def probe(path: str, *, exactly: bool) -> tuple[int, float, int]:
        stop_if_cancelled()
        return _native.probe_reference(to_request(flags, (path, path)), exactly)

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
    return {name: reaching(ranges, frames) for name, frames in lengths.items()}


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


def _score(rungs: Sequence[Rung], flags: Sequence[Flag]) -> Sequence[Result | AcuityError]:
    files = [rungs[0].reference, *(rung.distorted for rung in rungs)]
    try:
        return score_files(files, flags, lambda done, total: stop_if_cancelled())
    except AcuityError as error:
        return [error] * len(rungs)


def _device_error(outcome: Result | AcuityError) -> str | None:
    error = outcome.error if isinstance(outcome, Result) else outcome
    return str(error) if isinstance(error, DeviceError) else None


def _to_piece(outcome: Result | AcuityError, warning: str | None = None) -> Piece:
    return Piece.of(outcome, warning) if isinstance(outcome, Result) else Piece(None, str(outcome), warning)


def _can_be_read_again(rung: Rung) -> bool:
    return all(os.path.isfile(path) or is_address(path) for path in (rung.reference, rung.distorted))


def score_range(rungs: Sequence[Rung], frames: FrameRange, batch: str = "") -> list[Piece]:
    """A piece for each rung.

    If the GPU fails, the CPU takes over for the rest of the `batch`. A worker that only reported the failure
    would be the first to ask for more, and so fail the whole queue.
    """
    flags = rungs[0].flags
    backend, device = _flag_value(flags, "backend", "auto"), _flag_value(flags, "device", "")
    with own_share(None if device else backend) as share:
        # The last of a repeated flag wins: the job's threads over the share's, and its GPU over "auto".
        flags = (*to_flags({"threads": share.threads}), *flags)
        gpu = to_flags({"backend": share.gpu.backend, "device": share.gpu.index}) if share.gpu else []
        part = to_flags({"frames": frames})
        key = (batch, *(gpu or (backend, device)))
        pieces: dict[str, Piece] = {}
        if key not in _gpu_failures:
            for rung, outcome in zip(rungs, _score(rungs, [*flags, *gpu, *part]), strict=True):
                failure = _device_error(outcome) if backend != "cpu" else None
                if failure:
                    _gpu_failures[key] = failure
                if not (failure and _can_be_read_again(rung)):
                    pieces[rung.name] = _to_piece(outcome)
        if rest := [rung for rung in rungs if rung.name not in pieces]:
            warning = f"scored on the CPU, since the GPU of {platform.node()} failed: {_gpu_failures[key]}"
            outcomes = _score(
                rest, [*flags, *to_flags({"backend": "cpu", "device": 0, "decode": "auto"}), *part]
            )
            pieces |= {rung.name: _to_piece(o, warning) for rung, o in zip(rest, outcomes, strict=True)}
    return [pieces[rung.name] for rung in rungs]
