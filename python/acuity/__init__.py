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
from acuity.result import Result, load, merge
from acuity.scorer import FrameScores, Scorer
from acuity.scoring import score, score_ladder

__version__ = _native.version

__all__ = [
    "AcuityError",
    "AcuityWarning",
    "ArrayOptions",
    "BrokenInputError",
    "Check",
    "ClusterError",
    "Coverage",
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
    "Result",
    "Scorer",
    "UnsupportedError",
    "UsageError",
    "list_devices",
    "load",
    "merge",
    "score",
    "score_ladder",
]
