"""Turns keyword arguments into a request. The engine's table of flags decides what they mean."""

import difflib
import numbers
import os
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import PurePath
from typing import Any, TypedDict

from acuity import _native
from acuity.errors import UsageError

FilePath = str | os.PathLike[str]
FeatureOptions = Mapping[str, bool | int | float | str]
# A flag's name, and its value as text. A switch has none.
Flag = tuple[str, str | None]


class ArrayOptions(TypedDict, total=False):
    """What applies to arrays and files alike. None stands for the default."""

    models: FilePath | Sequence[FilePath] | None
    features: str | Sequence[str] | Mapping[str, FeatureOptions] | None
    backend: str | None
    device: int | None
    threads: int | None
    bitdepth: int | None
    subsample: int | None
    aom_ctc: str | None
    nflx_ctc: str | None
    no_prediction: bool | None
    cpumask: int | None
    color_range_ref: str | None
    color_range_dist: str | None
    color_matrix_ref: str | None
    color_matrix_dist: str | None
    color_primaries_ref: str | None
    color_primaries_dist: str | None
    color_trc_ref: str | None
    color_trc_dist: str | None


class Options(ArrayOptions, total=False):
    """With those for files alone. Each means what the command's flag of its name does."""

    width: int | None
    height: int | None
    width_ref: int | None
    height_ref: int | None
    width_dist: int | None
    height_dist: int | None
    pixel_format: str | int | None
    frames: tuple[int | str | None, int | str | None] | None
    frame_cnt: int | None
    frame_skip_ref: int | None
    frame_skip_dist: int | None
    display: str | tuple[int, int] | None
    scaler: str | None
    score_bitdepth: int | None
    pair_by: str | None
    align: str | None
    as_is: bool | None
    offset: int | str | None
    sync_window: float | str | None
    stream_ref: int | None
    stream_dist: int | None
    crop_ref: str | tuple[int, int, int, int] | None
    crop_dist: str | tuple[int, int, int, int] | None
    deinterlace: str | None
    fail_below: float | str | Sequence[str] | None
    fail_above: float | str | Sequence[str] | None
    allow: str | Sequence[str] | None
    strict: bool | None
    decode: str | None
    decoders: int | None
    allow_protocols: str | None


# These judge the scores, and change none.
CHECK_OPTIONS = ("fail_below", "fail_above", "allow")

_MODEL_KEYS = ("version=", "path=", "name=")
# The command reads numbers modulo 2^32, as libvmaf does.
_NUMBER_LIMIT = 2**32


def check_names(options: Iterable[str], known: Collection[str]) -> None:
    for name in options:
        if name in known:
            continue
        if name in Options.__annotations__:
            raise UsageError(f"the option '{name}' is for files, and arrays are scored as they are")
        hint = "".join(f"; did you mean '{near}'?" for near in difflib.get_close_matches(name, known, n=1))
        raise TypeError(f"there is no option '{name}'{hint}")


def is_model_file(model: FilePath) -> bool:
    """Whether a model is given as a bare path, and not as a version or a model string."""
    if not isinstance(model, str):
        return True
    return not model.startswith(_MODEL_KEYS) and ("/" in model or model.lower().endswith(".json"))


def _model_flags(models: FilePath | Sequence[FilePath]) -> Iterator[Flag]:
    if isinstance(models, str | os.PathLike):
        models = [models]
    if not models:
        yield "no_prediction", None
    for index, model in enumerate(models):
        text = os.fspath(model)
        if is_model_file(model):
            text, name = f"path={text}", PurePath(text).stem.replace(":", "_")
        elif text.startswith(_MODEL_KEYS):
            name = ""
        else:
            text, name = f"version={text}", text.partition(":")[0]
        # The first is "vmaf". A name of the caller's comes later, and so wins.
        yield "model", f"name={name}:{text}" if index > 0 and name else text


def _feature_flags(features: str | Sequence[str] | Mapping[str, FeatureOptions]) -> Iterator[Flag]:
    if not isinstance(features, Mapping):
        yield from (
            ("feature", str(text)) for text in ([features] if isinstance(features, str) else features)
        )
        return
    for name, options in features.items():
        items = [f"{k}={str(v).lower() if isinstance(v, bool) else v}" for k, v in options.items()]
        yield "feature", f"{name}={':'.join(items)}" if items else name


def _value_text(name: str, value: Any) -> str:
    form = _native.options[name][0]
    if isinstance(value, tuple | list):
        separator = "," if form == "list" else "x" if name == "display" else ":"
        return separator.join("" if part is None else str(part) for part in value)
    if isinstance(value, numbers.Integral) and form != "signed" and not 0 <= int(value) < _NUMBER_LIMIT:
        raise UsageError(f"{name} must be 0 to {_NUMBER_LIMIT - 1}, not {value}")
    return str(value)


def to_flags(options: Mapping[str, Any]) -> list[Flag]:
    check_names(options, Options.__annotations__)
    flags: list[Flag] = []
    for name, value in options.items():
        # threads=0 means all cores in the C++ API, but one to the command.
        if value is None or (name == "threads" and value == 0):
            continue
        if name == "models":
            flags += _model_flags(value)
        elif name == "features":
            flags += _feature_flags(value)
        elif name in CHECK_OPTIONS:
            flags += [
                (name, str(text)) for text in ([value] if isinstance(value, str | numbers.Real) else value)
            ]
        elif _native.options[name][0] == "switch":
            flags += [(name, None)] if value else []
        else:
            flags.append((name, _value_text(name, value)))
    return flags


def to_bytes(text: FilePath) -> bytes:
    try:
        encoded = os.fsencode(text)
    except UnicodeEncodeError as error:
        shown = _native.redacted(ascii(os.fspath(text)))
        raise UsageError(f"{shown} cannot be written in the locale's {error.encoding}") from None
    if b"\0" in encoded:
        raise UsageError(f"{_native.redacted(repr(os.fspath(text)))} holds a null byte")
    return encoded


def encode_flags(flags: Iterable[Flag]) -> list[tuple[str, bytes]]:
    return [(name, to_bytes(text or "")) for name, text in flags]


def to_request(
    flags: Iterable[Flag], files: Iterable[FilePath] = ("reference", "distorted")
) -> _native.Request:
    """The default `files` serve where none is opened."""
    names = [to_bytes("./-" if os.fspath(file) == "-" else file) for file in files]
    return _native.make_request(encode_flags(flags), names)
