"""Remembers that a command succeeded, and what it wrote, for as long as all that it read stays the same.

It serves the tools that ccache does not know. Paths count from the checkout, or from the build folder
that the command runs in, so a clone elsewhere and another preset hit too.
"""

import hashlib
import json
import os
import re
import subprocess
import time
from collections.abc import Iterable, Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
_BUILD = next((folder for folder in ROOT.glob("build*") if Path.cwd().is_relative_to(folder)), None)
# The inner folder comes first.
_PLACES = {"<build>": _BUILD, "<checkout>": ROOT} if _BUILD else {"<checkout>": ROOT}


def _without_places(text: bytes) -> bytes:
    for placeholder, folder in _PLACES.items():
        text = re.sub(re.escape(os.fsencode(folder)) + rb'(?![^/"\\\s])', placeholder.encode(), text)
    return text


def _located(path: str) -> str:
    for placeholder, folder in _PLACES.items():
        path = path.replace(placeholder, str(folder))
    return path


def portable(text: str) -> str:
    return os.fsdecode(_without_places(os.fsencode(text)))


def file_digest(path: str | Path) -> str:
    """Generated files name others by absolute paths."""
    return hashlib.sha256(_without_places(Path(path).read_bytes())).hexdigest()


def tool_identity(tool: str) -> str:
    version = subprocess.run([tool, "--version"], capture_output=True, check=False).stdout
    return (
        f"{file_digest(tool) if os.path.getsize(tool) < 1 << 20 else os.stat(tool).st_mtime_ns} {version!r}"
    )


def read_depfile(path: Path, folder: str | Path) -> list[str]:
    """The prerequisites in a compiler's rule for make. Relative ones start at `folder`."""
    words = re.findall(r"(?:\\.|[^\s\\])+", path.read_text().replace("\\\n", " "))
    first = next(index for index, word in enumerate(words) if word.endswith(":")) + 1
    names = (re.sub(r"\\(.)", r"\1", word).replace("$$", "$") for word in words[first:])
    return [os.path.realpath(os.path.join(folder, name)) for name in names]


def write_depfile(path: Path, target: str, inputs: Iterable[str]) -> None:
    target, *names = (re.sub(r"([ #])", r"\\\1", name).replace("$", "$$") for name in (target, *inputs))
    path.write_text(f"{target}: {' '.join(names)}\n")


def _state_of(inputs: Sequence[str]) -> str:
    """Their contents, and their namesakes in the checkout, since a new header can hide another."""
    names = {os.path.basename(path) for path in inputs}
    namesakes = sorted(
        portable(f"{folder}/{name}")
        for top in ("include", "src", "tests", "bench", "python")
        for folder, _, files in os.walk(ROOT / top)
        for name in names.intersection(files)
    )
    return hashlib.sha256(json.dumps([namesakes, *map(file_digest, inputs)]).encode()).hexdigest()


class Entry:
    """The last success of one command. Without ACUITY_CACHE_DIR, nothing is kept."""

    def __init__(self, key: Iterable[str]) -> None:
        name = hashlib.sha256(json.dumps([file_digest(__file__), *map(portable, key)]).encode()).hexdigest()
        folder = os.environ.get("ACUITY_CACHE_DIR")
        self._path = Path(folder, "results", name) if folder else None
        self._start = time.time_ns()

    def load(self) -> tuple[list[str], bytes] | None:
        """The inputs and the output, if they are still valid."""
        if self._path is None:
            return None
        try:
            head, _, output = self._path.read_bytes().partition(b"\n")
            facts = json.loads(head)
            inputs = list(map(_located, facts["inputs"]))
            if facts["state"] != _state_of(inputs) or facts["output"] != hashlib.sha256(output).hexdigest():
                return None
            self._path.touch()  # .ci/run removes what has long been unused
        except (OSError, ValueError):
            return None
        return inputs, output

    def store(self, inputs: Sequence[str], output: bytes = b"") -> None:
        if self._path is None:
            return
        try:
            state = _state_of(inputs)
            if any(os.stat(path).st_ctime_ns > self._start for path in inputs):
                return  # it was edited while the command ran
        except FileNotFoundError:
            return
        facts = {
            "inputs": list(map(portable, inputs)),
            "state": state,
            "output": hashlib.sha256(output).hexdigest(),
        }
        self._path.parent.mkdir(parents=True, exist_ok=True)
        temporary = self._path.with_suffix(f".{os.getpid()}")
        temporary.write_bytes(json.dumps(facts).encode() + b"\n" + output)
        temporary.replace(self._path)
