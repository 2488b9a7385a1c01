"""Cuts a ladder into ranges of frames, and joins an encode's pieces again."""

import itertools
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from acuity import _native
from acuity.errors import InputError
from acuity.result import Result

FrameRange = tuple[int, int | None]
"""The end is excluded. None is wherever the clip ends."""

WHOLE_CLIP: FrameRange = (0, None)

# 2400 frames of 1080p, which is ten seconds or more for a worker with four cores.
_PIXELS_IN_A_RANGE = 5_000_000_000
_PAST_THE_END = "where the range starts"


def frames_in_a_range(pixels: int) -> int:
    return max(1, _PIXELS_IN_A_RANGE // pixels)


def cut(lengths: Collection[int], most_frames: int) -> list[FrameRange]:
    """Ranges of about equal size for encodes with these numbers of frames.

    None starts where an encode ends, and the last is open.
    """
    longest = max(lengths)
    count = -(-longest // most_frames)
    starts = {0}
    for index in range(1, count):
        start = longest * index // count
        while start > 0 and start in lengths:
            start -= 1
        starts.add(start)
    ordered = sorted(starts)
    return list(itertools.zip_longest(ordered, ordered[1:]))


def reaching(ranges: Sequence[FrameRange], frames: int) -> list[FrameRange]:
    """Those for an encode of this length. The last is open, since one that drops frames ends later."""
    *closed, last = (part for part in ranges if part[0] < frames)
    return [*closed, (last[0], None)]


@dataclass(frozen=True)
class Piece:
    """One encode's scores in one range, as they travel between machines."""

    lines: bytes | None = None
    """JSON Lines, which keep every bit. None if there are no scores."""
    error: str | None = None
    warning: str | None = None
    """Of the worker, beside those in the lines."""

    @staticmethod
    def of(result: Result, warning: str | None = None) -> "Piece":
        error = result.error
        lines = result._scores.as_jsonl() if result.frame_count or not result._scores.breaks_off() else None
        return Piece(lines, str(error) if error else None, warning)


def join(pieces: Sequence[Piece]) -> tuple[Result | None, str | None]:
    """What one run would give for pieces in order: the scores up to the first failure, and that failure.

    Raises InputError if the pieces cannot tell.
    """
    scores: list[_native.Scores] = []
    failure = None
    for piece in pieces:
        if not piece.lines:
            if scores and _PAST_THE_END in (piece.error or ""):
                raise InputError("the encode ends where a range starts")
            failure = piece.error
            break
        scores += _native.parse_scores(piece.lines)
        # After a leader, an encode ends before its length.
        if scores[-1].breaks_off() or Result(scores[-1]).details["range"]["reaches_end"]:
            break
    if not scores:
        return None, failure
    merged = Result(_native.merge_scores(scores, (failure or "").encode(errors="backslashreplace")))
    return merged, str(merged.error) if merged.error else None
