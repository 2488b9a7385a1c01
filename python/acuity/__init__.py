"""Video quality with libvmaf's numbers.

>>> acuity.score("reference.mov", "encode.mp4").mean("vmaf")  # doctest: +SKIP
"""

from acuity import _native
from acuity.devices import Device, list_devices
from acuity.errors import (
    AcuityError,
    AcuityWarning,
    BrokenInputError,
    ClusterError,
    CurveError,
    DeviceError,
    InputError,
    Interrupted,
    ModelError,
    OptionError,
    OutputError,
    UnsupportedError,
    UsageError,
)
from acuity.findings import Check, Coverage, Finding
from acuity.options import ArrayOptions, Options
from acuity.rates import BdRate, Crossover, RateComparison, RatedEncode, bdrate
from acuity.result import Result, load, merge
from acuity.scorer import FrameScores, Scorer
from acuity.scoring import score, score_ladder
from acuity.searching import Probe, Search, search

__version__ = _native.version

__all__ = [
    "AcuityError",
    "AcuityWarning",
    "ArrayOptions",
    "BdRate",
    "BrokenInputError",
    "Check",
    "ClusterError",
    "Coverage",
    "Crossover",
    "CurveError",
    "Device",
    "DeviceError",
    "Finding",
    "FrameScores",
    "InputError",
    "Interrupted",
    "ModelError",
    "OptionError",
    "Options",
    "OutputError",
    "Probe",
    "RateComparison",
    "RatedEncode",
    "Result",
    "Scorer",
    "Search",
    "UnsupportedError",
    "UsageError",
    "bdrate",
    "list_devices",
    "load",
    "merge",
    "score",
    "score_ladder",
    "search",
]
