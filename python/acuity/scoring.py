"""Scores whole clips, from files or from arrays."""

import itertools
import os
from collections.abc import Iterable, Mapping, Sequence, Sized
from typing import Any, TypeAlias, Unpack

from acuity import _native
from acuity.arrays import Picture, is_array, to_pair
from acuity.errors import AcuityError, InputError, Interrupted, UsageError
from acuity.options import FilePath, Flag, Options, to_flags, to_request
from acuity.progress import Progress, ProgressCallback, reporting
from acuity.result import Result, issue_warnings, raise_if_incomplete
from acuity.scorer import open_array_scorer, reason_for

Clip: TypeAlias = FilePath | Picture | Iterable[Picture]

_SECONDS_BETWEEN_REPORTS = 0.1
# A run that takes longer to end is left behind. Only opening a named pipe cannot be cancelled.
_SECONDS_TO_END = 10


def score(
    reference: Clip, distorted: Clip, *, progress: Progress = None, **options: Unpack[Options]
) -> Result:
    """Scores two files as the command does, or two clips in memory.

    A clip in memory is an array of luma, (frames, height, width); a tuple of such arrays for Y, Cb and Cr; or
    a list or iterator of frames, each an array or such a tuple. Arrays must not change during the call.

    Raises an AcuityError if the scores are incomplete, and Interrupted on Ctrl-C. Both keep the scores.
    """
    paths = [clip for clip in (reference, distorted) if isinstance(clip, str | os.PathLike)]
    if len(paths) == 1:
        raise UsageError("the clips must both be files, or both be in memory")
    with reporting(progress) as report:
        if paths:
            request = to_request(to_flags(options), paths)
            if (count := len(request.encodes())) > 1:
                raise UsageError(
                    f"the playlist has {count} variants; score_ladder() scores all, and stream_dist one"
                )
            (result,) = _run(request, report)
        else:
            result = _score_arrays(reference, distorted, options, report)
    issue_warnings([result])
    raise_if_incomplete(result)
    return result


def score_ladder(
    reference: FilePath, encodes: Iterable[FilePath], *, progress: Progress = None, **options: Unpack[Options]
) -> list[Result]:
    """Scores several encodes, and reads the reference once. A bad one fails alone, with an `error`."""
    if isinstance(encodes, str | os.PathLike):
        raise UsageError("encodes must be a list of files")
    with reporting(progress) as report:
        results = score_files([reference, *encodes], to_flags(options), report)
    issue_warnings(results)
    return results


def score_files(files: Sequence[FilePath], flags: Sequence[Flag], report: ProgressCallback) -> list[Result]:
    """The first file is the reference."""
    return _run(to_request(flags, files), report)


def _run(request: _native.Request, report: ProgressCallback) -> list[Result]:
    run = _native.FileRun(request)
    try:
        ended = False
        while not ended:
            ended = run.wait(_SECONDS_BETWEEN_REPORTS)
            frames, total = run.progress()
            report(frames, total or None)
    except BaseException as error:
        run.cancel()
        ended = any(run.wait(_SECONDS_TO_END / 100) for _ in range(100))
        if not isinstance(error, KeyboardInterrupt):
            raise
        try:
            results = [Result(scores) for scores in run.take_scores()] if ended else []
        except AcuityError:  # it was still opening its inputs
            results = []
        raise Interrupted(results) from None
    return [Result(scores) for scores in run.take_scores()]


def _score_arrays(
    reference: Any, distorted: Any, options: Mapping[str, Any], report: ProgressCallback
) -> Result:
    # An iterator may fill one buffer again and again, so only what the caller holds is read in place.
    held = all(isinstance(clip, tuple | list) or is_array(clip) for clip in (reference, distorted))
    if all(isinstance(clip, tuple) or is_array(clip) for clip in (reference, distorted)):
        stacks = to_pair(reference, distorted)
        pairs: Iterable[tuple[_native.Planes, _native.Planes]] = [stacks]
        total: int | None = stacks[0].frames()
    else:
        pairs = itertools.starmap(to_pair, _in_step(_frames_of(reference), _frames_of(distorted)))
        total = len(reference) if isinstance(reference, Sized) and not isinstance(reference, tuple) else None

    scorer = open_array_scorer(options, total)
    push = scorer.push_kept if held else scorer.push
    done = 0
    try:
        for pair in pairs:
            for frame in range(pair[0].frames()):
                push(*pair, frame)
                done += 1
                report(done, total)
    except BaseException as error:
        result = Result(
            scorer.finish(reason_for(error)), type(error) if isinstance(error, AcuityError) else None
        )
        if isinstance(error, KeyboardInterrupt):
            raise Interrupted([result]) from None
        if isinstance(error, AcuityError) and result.frame_count:
            error.partial = result
        raise
    return Result(scorer.finish(b""))


def _frames_of(clip: Any) -> Iterable[Picture]:
    if isinstance(clip, bytes) or not isinstance(clip, Iterable):
        raise UsageError(
            f"a clip must be a path, an array or an iterable of frames, not {type(clip).__name__}"
        )
    return zip(*clip, strict=True) if isinstance(clip, tuple) else clip


def _in_step(reference: Iterable[Picture], distorted: Iterable[Picture]) -> Iterable[tuple[Picture, Picture]]:
    ended = object()
    for number, pair in enumerate(itertools.zip_longest(reference, distorted, fillvalue=ended)):
        if pair[0] is ended or pair[1] is ended:
            shorter = "reference" if pair[0] is ended else "distorted clip"
            raise InputError(f"the {shorter} ends after {number} frames, before the other")
        yield pair
