"""The output folder, from which a later run learns what is finished. docs/batch.md has its layout."""

import contextlib
import fcntl
import json
import os
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from acuity.batch.ranges import FrameRange
from acuity.errors import OutputError

RECORD_FORMAT_VERSION = 1


@contextlib.contextmanager
def _as_output_error(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OutputError(f"cannot write '{path}': {error.strerror}") from error


def replace_file(path: Path, data: bytes) -> None:
    """Whole or not at all, even if the machine loses power."""
    temporary = path.with_name(f".{path.name}.tmp")
    with _as_output_error(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        with temporary.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(path)


class Store:
    """Only the process that runs the batch touches the folder, so workers need not reach it."""

    def __init__(self, folder: Path) -> None:
        self.summary_path = folder / "summary.csv"
        self._logs = folder / "logs"
        self._state = folder / "state"

    @contextlib.contextmanager
    def opened(self) -> Iterator[None]:
        with _as_output_error(self._state.parent):
            self._logs.mkdir(parents=True, exist_ok=True)
            self._state.mkdir(exist_ok=True)
            lock = (self._state / ".lock").open("w")
        with lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise OutputError(f"another batch is writing to '{self._state.parent}'") from None
            except OSError:
                pass  # some network file systems have no locks
            yield

    def log_path(self, name: str) -> Path:
        return self._logs / f"{name}.json"

    def record(self, name: str) -> dict[str, Any]:
        """The identity, figures and warnings of a finished job. Empty unless its log is still there."""
        try:
            record = json.loads(self._record_path(name).read_bytes())
            whole = record["log_bytes"] == self.log_path(name).stat().st_size
            known = record["format_version"] == RECORD_FORMAT_VERSION
            return (
                {key: record[key] for key in ("identity", "figures", "warnings")} if whole and known else {}
            )
        except (OSError, ValueError, LookupError, TypeError):
            return {}

    def keep_record(self, name: str, **facts: object) -> None:
        record = {"format_version": RECORD_FORMAT_VERSION, "log_bytes": self.log_path(name).stat().st_size}
        replace_file(self._record_path(name), json.dumps(record | facts).encode())

    def drop_record(self, name: str) -> None:
        with _as_output_error(self._record_path(name)):
            self._record_path(name).unlink(missing_ok=True)

    def piece_path(self, name: str, identity: str | None, frames: FrameRange) -> Path:
        return self._pieces(name) / f"{identity}-{frames[0]}-{frames[1] or 'end'}.jsonl"

    def drop_pieces(self, name: str) -> None:
        shutil.rmtree(self._pieces(name), ignore_errors=True)

    def _record_path(self, name: str) -> Path:
        return self._state / f"{name}.json"

    def _pieces(self, name: str) -> Path:
        return self._state / f"{name}.pieces"
