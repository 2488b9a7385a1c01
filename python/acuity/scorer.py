"""Scores frames one at a time."""

import operator
import threading
from collections.abc import Mapping
from types import TracebackType
from typing import Any, NamedTuple, Self, Unpack

from acuity import _native
from acuity.arrays import Picture, to_pair
from acuity.errors import UsageError
from acuity.options import ArrayOptions, check_names, to_flags, to_request
from acuity.result import Result, issue_warnings, raise_if_incomplete


class FrameScores(NamedTuple):
    frame: int
    scores: dict[str, float]


def open_array_scorer(options: Mapping[str, Any], expected_frames: int | None) -> _native.ArrayScorer:
    check_names(options, ArrayOptions.__annotations__)
    bits = operator.index(options.get("bitdepth") or 0)
    if bits and not 8 <= bits <= 16:
        raise UsageError(f"bitdepth must be 8 to 16, not {bits}")
    flags = to_flags({**options, "bitdepth": None})
    return _native.ArrayScorer(to_request(flags), bits, expected_frames or 0)


def reason_for(error: BaseException) -> bytes:
    """What a result says of the exception that cut it short."""
    text = "the run was cancelled" if isinstance(error, KeyboardInterrupt) else str(error) or repr(error)
    return text.encode(errors="backslashreplace")


class Scorer:
    """Takes a clip frame by frame, from host memory or from a CUDA device.

    The first frame decides the format, and CUDA tensors also the device. Leaving a `with` block finishes the
    clip. After an exception, `result` has the scores that were final.
    """

    def __init__(self, **options: Unpack[ArrayOptions]) -> None:
        self._native = open_array_scorer(options, None)
        self._lock = threading.Lock()  # native calls let go of the GIL
        self._taken = 0
        self._result: Result | None = None

    def push(self, reference: Picture, distorted: Picture) -> None:
        """Adds the next frame, or a stack of them. The arrays may be changed as soon as this returns.

        It blocks while the engine is busy with as many frames as it holds. A frame that is refused leaves
        the scorer as it was.
        """
        pair = to_pair(reference, distorted)
        with self._lock:
            for frame in range(pair[0].frames()):
                self._native.push(*pair, frame)

    def take(self, *, wait: bool = False) -> list[FrameScores]:
        """The scores that have become final since the last call, in order.

        Motion makes a frame's scores final only with the next frame, or the next two. `wait` blocks for all
        that the frames so far allow; without it, those still in flight come later.
        """
        with self._lock:
            if wait:
                self._native.wait()
            rows = self._native.rows_from(self._taken)
            self._taken += len(rows)
        return [FrameScores(*row) for row in rows]

    def finish(self) -> Result:
        """Ends the clip, frees the threads and the device, and returns all scores. It may be called again."""
        if self._close(b""):
            issue_warnings([self.result])
        raise_if_incomplete(self.result)
        return self.result

    @property
    def result(self) -> Result:
        if self._result is None:
            raise UsageError("the scorer has no result before it is finished")
        return self._result

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        if error is None:
            self.finish()
        else:
            self._close(reason_for(error))

    def _close(self, reason: bytes) -> bool:
        """False if the scorer was closed already."""
        with self._lock:
            if self._result is not None:
                return False
            self._result = Result(self._native.finish(reason))
            return True
