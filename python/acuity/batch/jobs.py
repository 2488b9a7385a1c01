"""Jobs, and the ladders that they form."""

import contextlib
import hashlib
import json
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import Any

from acuity import _native
from acuity.batch.addresses import hide_secrets, is_address, shown, without_login
from acuity.errors import AcuityError, InputError, UsageError
from acuity.options import (
    CHECK_OPTIONS,
    FilePath,
    Flag,
    Options,
    is_model_file,
    to_bytes,
    to_flags,
    to_request,
)

# These choose the processor, and change no score.
_PROCESSOR_OPTIONS = ("backend", "device", "threads", "cpumask", "decode", "decoders")
# Leaves room for a suffix within a file name's 255 bytes.
_LONGEST_NAME = 200
_MOST_MISTAKES_SHOWN = 20


class JobListError(UsageError):
    """The jobs have mistakes, each on a line with its row. Nothing was scored."""


def refuse(mistakes: Sequence[str]) -> None:
    if not mistakes:
        return
    hidden = len(mistakes) - _MOST_MISTAKES_SHOWN
    more = [f"and {hidden} more"] if hidden > 0 else []
    raise JobListError(hide_secrets("\n".join([*mistakes[:_MOST_MISTAKES_SHOWN], *more])))


@dataclass(frozen=True)
class Job:
    """One encode to score. Workers must find both files under these paths."""

    reference: FilePath
    distorted: FilePath
    name: str | None = None
    """Of its log. By default the encode's file name, and eight digits that tell jobs apart."""
    options: Options = field(default_factory=Options)
    """These replace the batch's own."""
    notes: Mapping[str, str] = field(default_factory=dict)
    """Further columns for the summary."""
    row: int | None = None
    """In the job list, for messages."""


@dataclass(frozen=True, repr=False)
class Rung:
    """A job that has been checked, with absolute paths. Dask prints those of a failed task, hence no repr."""

    job: Job
    name: str
    reference: str
    distorted: str
    flags: tuple[Flag, ...]
    settings: str
    """A digest of all that decides its scores, but for the videos."""

    @property
    def checks(self) -> dict[str, list[str]]:
        """The arguments of Result.judge()."""
        given = {name: [text or "" for flag, text in self.flags if flag == name] for name in CHECK_OPTIONS}
        return {name: texts for name, texts in given.items() if texts}


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]


def locate(path: FilePath, folder: FilePath = "") -> str:
    """An absolute path, since workers have other working folders. An address stays as it is."""
    text = os.fspath(path)
    if is_address(text):
        return text
    return os.fspath(PurePath(os.getcwd(), folder, os.path.expanduser(text)))


def locate_models(models: FilePath | Sequence[FilePath], folder: FilePath = "") -> list[FilePath]:
    def locate_in_string(item: re.Match[str]) -> str:
        return item[1] + locate(item[2], folder)

    return [
        PurePath(locate(model, folder))
        if is_model_file(model)
        else re.sub(r"((?:^|:)path=)([^:]+)", locate_in_string, os.fspath(model), count=1)
        for model in ([models] if isinstance(models, str | os.PathLike) else models)
    ]


def _file_name(text: str) -> str:
    name = re.sub(r"[^\w.+@=,-]+", "_", text).lstrip(".-") or "_"
    return name.encode()[:_LONGEST_NAME].decode(errors="ignore")


def _to_rung(job: Job, defaults: Mapping[str, Any], model_sums: dict[tuple[Flag, ...], list[str]]) -> Rung:
    options = {**defaults, **{name: value for name, value in job.options.items() if value is not None}}
    if options.get("frames") is not None:
        raise UsageError(
            "a batch chooses the ranges itself; use frame_skip_ref, frame_skip_dist and frame_cnt"
        )
    if options.get("models") is not None:
        options["models"] = locate_models(options["models"])
    options = dict(sorted(options.items()))
    flags = tuple(to_flags(options))
    if flags not in model_sums:
        model_sums[flags] = _native.check_request(to_request(flags))
    # A finished job is only judged again if its checks change. Under `strict`, `allow` decides if it fails.
    judging = [name for name in CHECK_OPTIONS if not (name == "allow" and options.get("strict"))]
    # Stored identities and the logs' default names are digests of this very text.
    scoring_flags = [
        f"--{name}" if text is None else f"--{name}={text}"
        for name, text in flags
        if name not in (*_PROCESSOR_OPTIONS, *judging)
    ]
    reference, distorted = locate(job.reference), locate(job.distorted)
    for path in (reference, distorted):
        to_bytes(path)  # refuses what cannot be a path
    tag = digest(without_login(reference), without_login(distorted), scoring_flags)[:8]
    name = _file_name(shown(job.name)) if job.name else f"{_file_name(PurePath(shown(distorted)).stem)}-{tag}"
    return Rung(job, name, reference, distorted, flags, digest(scoring_flags, model_sums[flags]))


def _variants(rung: Rung) -> list[Job]:
    """A job for each variant of an HLS master playlist. Empty for any other video."""
    encodes: list[tuple[bytes, int | None]] = []
    with contextlib.suppress(InputError):  # scoring will tell what is wrong, and fail this job alone
        encodes = to_request(rung.flags, (rung.reference, rung.distorted)).encodes()
    return [
        replace(
            rung.job,
            distorted=os.fsdecode(path),
            name=f"{rung.name}-{number}",
            options={**rung.job.options, "stream_dist": stream},
        )
        for number, (path, stream) in enumerate(encodes if len(encodes) > 1 else [], 1)
    ]


def check_jobs(jobs: Iterable[Job], defaults: Mapping[str, Any]) -> list[Rung]:
    """Finds all that is wrong without opening a video."""
    model_sums: dict[tuple[Flag, ...], list[str]] = {}
    # A mistake in what every job has is no fault of a row. The size of raw video may be a job's to complete.
    _to_rung(
        Job("-", "-"), {**defaults, **dict.fromkeys(("width", "height", "pixel_format", "bitdepth"))}, {}
    )
    rungs: list[Rung] = []
    places: dict[str, str] = {}
    mistakes: list[str] = []
    for index, job in enumerate(jobs):
        place = f"job {index + 1}" if job.row is None else f"row {job.row}"
        try:
            rung = _to_rung(job, defaults, model_sums)
            found = [_to_rung(variant, defaults, model_sums) for variant in _variants(rung)] or [rung]
        except AcuityError as error:
            mistakes.append(
                hide_secrets(f"{place}: {error}", os.fspath(job.reference), os.fspath(job.distorted))
            )
            continue
        for rung in found:
            # Some file systems ignore case.
            earlier = places.setdefault(rung.name.casefold(), place)
            if earlier != place:
                same = f"has the name of {earlier}, '{rung.name}'" if job.name else f"repeats {earlier}"
                mistakes.append(f"{place}: it {same}")
        rungs += found
    refuse(mistakes)
    return rungs


def form_ladders(rungs: Iterable[Rung]) -> list[list[Rung]]:
    """Encodes of one reference, with the same options, share its decoding and its part of the metrics."""
    ladders: dict[tuple[str, tuple[Flag, ...]], list[Rung]] = {}
    for rung in rungs:
        ladders.setdefault((rung.reference, rung.flags), []).append(rung)
    return list(ladders.values())
