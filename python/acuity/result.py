"""The scores of one encode."""

from __future__ import annotations

import json
import warnings
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from acuity import _native
from acuity.devices import Device
from acuity.errors import AcuityError, AcuityWarning, InputError, UsageError
from acuity.findings import Check, Coverage, Finding, Verdict
from acuity.options import FilePath, to_bytes, to_flags, to_request

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd
    from numpy.typing import NDArray

FULL_PRECISION = 17


class Result:
    """`result["vmaf"]` is an array with a score for each of `result.frames`.

    Pooled values have the bits of the command's, which NumPy's own sums may miss in the last digit.
    A result can be pickled.
    """

    def __init__(self, scores: _native.Scores, error_type: type[AcuityError] | None = None) -> None:
        self._scores = scores
        self._columns = {name: index for index, name in enumerate(scores.names())}
        self._error_type = error_type

    @property
    def names(self) -> list[str]:
        """Of the scores, as in logs."""
        return list(self._columns)

    @property
    def headlines(self) -> list[str]:
        """The names by which people judge an encode: the models' scores, then psnr_y and its like."""
        names = self._scores.names()
        return [names[column] for column in self._scores.headlines()]

    @property
    def frames(self) -> NDArray[np.int64]:
        """The numbers of the reference's frames that were scored."""
        return self._scores.frames()

    @property
    def aggregates(self) -> dict[str, float]:
        """Whole-clip values, such as apsnr_y."""
        return self._scores.aggregates()

    @cached_property
    def details(self) -> dict[str, Any]:
        """The inputs, conversions and pairing, with the keys of a JSON log's `acuity` section."""
        details: dict[str, Any] = json.loads(self._scores.details())
        return details

    @property
    def warnings(self) -> list[str]:
        return list(self.details["warnings"])

    @property
    def findings(self) -> list[Finding]:
        """What was corrected, and the defects of the encode."""
        return [Finding(**finding) for finding in self.details.get("findings", [])]

    @property
    def coverage(self) -> Coverage:
        whole = {"expected": self.frame_count, "scored": self.frame_count}
        return Coverage(**self.details.get("coverage", whole))

    @property
    def checks(self) -> list[Check]:
        """One for each floor and ceiling and, if there are any, for each kind of defect."""
        return [Check(**check) for check in self.details.get("checks", [])]

    @property
    def verdict(self) -> Verdict | None:
        """None without a floor or a ceiling."""
        return self.details.get("verdict")

    def judge(
        self,
        *,
        fail_below: float | str | Sequence[str] | None = None,
        fail_above: float | str | Sequence[str] | None = None,
        allow: str | Sequence[str] | None = None,
    ) -> Result:
        """The same scores with these checks in place of their own, as for a merged or loaded result."""
        flags = to_flags({"fail_below": fail_below, "fail_above": fail_above, "allow": allow})
        return Result(self._scores.judged(to_request(flags)), self._error_type)

    @property
    def device(self) -> Device:
        device = self.details["device"]
        return Device(device["backend"], device["index"], device["name"])

    @property
    def fps(self) -> float:
        """The pairs of frames scored per second of wall time."""
        return self._scores.fps()

    @property
    def error(self) -> AcuityError | None:
        """Why the scores are incomplete, or None."""
        error = self._scores.failure()
        return self._error_type(str(error)) if error and self._error_type else error

    def __getitem__(self, name: str) -> NDArray[np.float64]:
        return self._scores.column(self._column(name))

    def __contains__(self, name: object) -> bool:
        return name in self._columns

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns)

    @property
    def frame_count(self) -> int:
        return self._scores.rows()

    def mean(self, name: str = "vmaf") -> float:
        return self._pooled(name)[2]

    def harmonic_mean(self, name: str = "vmaf") -> float:
        """libvmaf's: that of the scores plus 1, less 1."""
        return self._pooled(name)[3]

    def min(self, name: str = "vmaf") -> float:
        return self._pooled(name)[0]

    def max(self, name: str = "vmaf") -> float:
        return self._pooled(name)[1]

    def percentile(self, name: str, percent: float) -> float:
        """Interpolated as NumPy does by default. NaN takes no part."""
        return self._scores.percentile(self._column(name), float(percent))

    def median(self, name: str = "vmaf") -> float:
        return self.percentile(name, 50)

    def stddev(self, name: str = "vmaf") -> float:
        """Of the population."""
        return self._scores.stddev(self._column(name))

    def to_pandas(self) -> pd.DataFrame:
        """A column for each score, indexed by frame. Needs pandas."""
        import pandas as pd

        return pd.DataFrame({name: self[name] for name in self}, index=pd.Index(self.frames, name="frame"))

    def save(self, path: FilePath, precision: int | None = FULL_PRECISION) -> None:
        """Writes the command's log: .json, .jsonl, .csv, .sub, or else XML.

        `precision` counts significant digits. 17 keeps every bit, and None gives libvmaf's six decimals.
        """
        if precision is not None and not 1 <= precision <= FULL_PRECISION:
            raise UsageError(f"precision must be 1 to {FULL_PRECISION} or None, not {precision}")
        self._scores.save(to_bytes(path), precision or 0)

    def __repr__(self) -> str:
        means = [f"{name} {self.mean(name):.6f}" for name in self.headlines if self.frame_count]
        state = [f"incomplete: {self.error}"] if self.error else []
        state += dict.fromkeys(f"defect: {finding.code}" for finding in self.findings if finding.defect)
        state += [self.verdict] if self.verdict else []
        return f"<acuity.Result: {', '.join([f'{self.frame_count} frames', *means, *state])}>"

    def __reduce__(self) -> tuple[Any, ...]:
        error = self.error
        return _from_jsonl, (self._scores.as_jsonl(), type(error) if error else None)

    def _column(self, name: str) -> int:
        if name not in self._columns:
            raise KeyError(
                f"there is no score '{name}'; the scores are: {', '.join(self._columns) or 'none'}"
            )
        return self._columns[name]

    def _pooled(self, name: str) -> tuple[float, float, float, float]:
        return self._scores.pooled(self._column(name))


def _from_jsonl(text: bytes, error_type: type[AcuityError] | None) -> Result:
    # Logs have the text of an error, but not its kind.
    return Result(_native.parse_scores(text)[0], error_type)


def load(path: FilePath) -> Result:
    """Reads a log of Acuity's or libvmaf's: JSON, XML, CSV, or the JSON Lines of one encode."""
    scores = _native.read_scores(to_bytes(path))
    if len(scores) != 1:
        raise InputError(f"'{path}' holds {len(scores)} encodes, not one")
    return Result(scores[0])


def merge(pieces: Iterable[Result]) -> Result:
    """Joins the results of `frames=` ranges, in any order, into the bits of one run from frame 0."""
    return Result(_native.merge_scores([piece._scores for piece in pieces], b""))


def issue_warnings(results: Iterable[Result]) -> None:
    """For the caller of the function that calls this."""
    for message in dict.fromkeys(message for result in results for message in result.warnings):
        warnings.warn(message, AcuityWarning, stacklevel=3)


def raise_if_incomplete(result: Result) -> None:
    if error := result.error:
        error.partial = result if result.frame_count else None
        raise error
