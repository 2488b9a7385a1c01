"""What can go wrong. The text of each exception names the cause."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from acuity.rates import RateComparison
    from acuity.result import Result


class AcuityError(Exception):
    """The base of all errors. `partial` has the scores from before the failure, if there are any."""

    partial: Result | None = None


class UsageError(AcuityError, ValueError):
    """An argument is malformed, or contradicts another."""


class OptionError(AcuityError, ValueError):
    """A feature is unknown, or one of its options is."""


class ModelError(AcuityError):
    """A model is missing or malformed."""


class InputError(AcuityError):
    """An input cannot be opened or read, or does not match the other."""


class BrokenInputError(InputError):
    """An input has no frames, breaks off or is damaged."""


class CurveError(InputError):
    """A BD-rate cannot be had, as when curves do not overlap. `comparison` has all the rest."""

    comparison: RateComparison


class UnsupportedError(AcuityError):
    """A metric cannot measure these pictures, such as ones that are too small."""


class DeviceError(AcuityError):
    """A back end cannot start, or has failed."""


class OutputError(AcuityError):
    """A log cannot be written."""


class ClusterError(AcuityError):
    """Dask is not installed, or its scheduler cannot be reached. What is finished stays so."""


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during a run. `results` has each encode's scores so far, which are those of a whole run."""

    def __init__(self, results: list[Result]) -> None:
        super().__init__()
        self.results = results


class AcuityWarning(UserWarning):
    """Each of a result's warnings is also issued as this."""
