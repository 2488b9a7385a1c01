"""Finds the highest CRF that meets some targets."""

import json
import os
import shlex
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Unpack

from acuity import _native
from acuity.errors import AcuityWarning
from acuity.options import FilePath, Flag, Options, encode_flags, to_bytes, to_flags
from acuity.progress import Progress, reporting

Targets = float | str | Sequence[str] | Mapping[str, float]

_SECONDS_BETWEEN_REPORTS = 0.1


@dataclass(frozen=True)
class Probe:
    """One CRF that was tried. `whole` is False where only the sample was encoded."""

    crf: float
    met: bool
    scores: dict[str, float]
    bitrate: int
    frames: int
    whole: bool
    cached: bool


@dataclass(frozen=True)
class Search:
    """The answer or, if `met` is False, the nearest miss. Bits per second and bytes are the video's alone."""

    crf: float
    met: bool
    scores: dict[str, float]
    bitrate: int
    size: int
    whole: bool
    file: str | None
    command: list[str]
    warnings: list[str]
    probes: list[Probe] = field(repr=False)
    _json: str = field(repr=False, compare=False)

    def save(self, path: FilePath) -> None:
        """Writes the command's JSON. It replaces only an earlier search's."""
        _native.save_search(to_bytes(path), self._json)


def search(
    source: FilePath,
    target: Targets,
    encoder: str | Sequence[str | int | float] = (),
    *,
    verify: bool = False,
    keep: FilePath | None = None,
    sample: float | str | None = None,
    crf_step: float | None = None,
    crf_min: float | None = None,
    crf_max: float | None = None,
    crf_option: str | None = None,
    ffmpeg: FilePath | None = None,
    cache: FilePath | bool = True,
    frame_rate: float | str | None = None,
    progress: Progress = None,
    **options: Unpack[Options],
) -> Search:
    """Does what `acuity search` does.

    `target` is such as 95, "vmaf.p1=88", a list of those, or {"vmaf": 95}. `encoder` has FFmpeg's output
    options, as a list or as a string to split like a shell's. A target out of reach raises nothing:
    see `met`.
    """
    if isinstance(target, Mapping):
        targets = [f"{name}={limit}" for name, limit in target.items()]
    else:
        targets = list(map(str, target)) if isinstance(target, list | tuple) else [str(target)]
    own = {
        "keep": keep,
        "sample": sample,
        "crf_step": crf_step,
        "crf_min": crf_min,
        "crf_max": crf_max,
        "crf_option": crf_option,
        "ffmpeg": ffmpeg,
        "cache": None if cache is True else cache or "off",
        "frame_rate": frame_rate,
    }
    flags: list[Flag] = [*to_flags(options), *(("target", text) for text in targets)]
    flags += [(name, str(value)) for name, value in own.items() if value is not None]
    flags += [("verify", None)] if verify else []
    words = shlex.split(encoder) if isinstance(encoder, str) else map(str, encoder)
    run = _native.SearchRun(
        encode_flags(flags),
        to_bytes("./-" if os.fspath(source) == "-" else source),
        [to_bytes(word) for word in words],
    )
    try:
        with reporting(progress) as report:
            while not run.wait(_SECONDS_BETWEEN_REPORTS):
                report(run.frames(), None)
            report(run.frames(), None)
    except BaseException:
        # Its ffmpeg must not outlive the call.
        run.cancel()
        run.wait(10)
        raise

    text = run.take_json()
    found = json.loads(text)
    for message in found["warnings"]:
        warnings.warn(message, AcuityWarning, stacklevel=2)
    names = ("crf", "met", "scores", "bitrate", "size", "whole", "file", "command", "warnings")
    probes = [Probe(**probe) for probe in found["probes"]]
    return Search(**{name: found[name] for name in names}, probes=probes, _json=text)
