"""The output folder, from which a later run learns what is finished. docs/batch.md has its layout."""

import contextlib
import csv
import fcntl
import json
import os
import re
import shutil
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from acuity.batch.ranges import FrameRange, Piece
from acuity.errors import OutputError
from acuity.result import Result

RECORD_FORMAT_VERSION = 1

# One in each folder, since a rename cannot leave its file system.
_TEMPORARY_FOLDER = ".acuity-batch.tmp"
_SUMMARY_HEADER = re.compile(rb"name,reference,distorted,status,(.*,)?warnings,error,log[,\r\n]")
_PIECE_NAME = re.compile(r"\.?([0-9a-f]{32}|None)-[0-9]+-([0-9]+|end)\.(jsonl(\.tmp)?|warning)")
_BYTES_THAT_TELL_A_FILE = 1 << 20


@contextlib.contextmanager
def _as_output_error(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OutputError(f"cannot write '{path}': {error.strerror}") from error


def _refuse_unless(is_own: Callable[[bytes], object], path: Path) -> None:
    """`is_own` sees the start of the file, if there is one."""
    with _as_output_error(path):
        if not os.path.lexists(path):
            return
        if path.is_file():
            with path.open("rb") as file:
                start = file.read(_BYTES_THAT_TELL_A_FILE)
            if not start or is_own(start):
                return
    raise OutputError(f"'{path}' was not written by a batch; move it, or choose another output folder")


def _replace(path: Path, write: Callable[[Path], object], folder: Path) -> None:
    """Whole or not at all, even if the machine loses power."""
    temporary = folder / _TEMPORARY_FOLDER / path.name
    with _as_output_error(path):
        path.parent.mkdir(exist_ok=True)
        write(temporary)
        with temporary.open("rb") as file:
            os.fsync(file.fileno())
        temporary.replace(path)


class Store:
    """Only the process that runs the batch touches the folder, so workers need not reach it."""

    def __init__(self, folder: Path) -> None:
        self.summary_path = folder / "summary.csv"
        self._folder = folder
        self._logs = folder / "logs"
        self._state = folder / "state"
        self._listed_logs: set[str] = set()
        self.scratch = (self._state / _TEMPORARY_FOLDER).absolute()
        """Private, and there while the store is open."""

    @contextlib.contextmanager
    def opened(self, names: Iterable[str]) -> Iterator[None]:
        """Refuses a folder in which the jobs with these names would replace someone else's file."""
        with _as_output_error(self._folder):
            self._logs.mkdir(parents=True, exist_ok=True)
            self._state.mkdir(exist_ok=True)
            lock = (self._state / ".lock").open("a")
        with lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise OutputError(f"another batch is writing to '{self._folder}'") from None
            except OSError:
                pass  # some network file systems have no locks
            _refuse_unless(_SUMMARY_HEADER.match, self.summary_path)
            self._listed_logs = self._logs_in_summary()
            for name in names:
                self._check_job_files(name)
            with self._temporary_folders():
                yield

    def keep_summary(self, table: bytes) -> None:
        _refuse_unless(_SUMMARY_HEADER.match, self.summary_path)
        _replace(self.summary_path, lambda path: path.write_bytes(table), self._folder)

    def log_path(self, name: str) -> Path:
        return self._logs / f"{name}.json"

    def keep_log(self, name: str, result: Result) -> None:
        """The job counts as unfinished until keep_record()."""
        self._check_job_files(name)
        self._write_record(name, {"log_bytes": None})
        _replace(self.log_path(name), result.save, self._logs)

    def record(self, name: str) -> dict[str, Any]:
        """What keep_record() was told of a finished job. Empty unless its log is still there."""
        try:
            record: dict[str, Any] = json.loads(self._record_path(name).read_bytes())
            whole = record["log_bytes"] == self.log_path(name).stat().st_size
            known = record["format_version"] == RECORD_FORMAT_VERSION
            return record if whole and known and {"identity", "figures", "warnings"} <= set(record) else {}
        except (OSError, ValueError, LookupError, TypeError):
            return {}

    def keep_record(self, name: str, **facts: object) -> None:
        self._write_record(name, {"log_bytes": self.log_path(name).stat().st_size, **facts})

    def has_piece(self, name: str, identity: str | None, frames: FrameRange) -> bool:
        return self._piece_path(name, identity, frames).exists()

    def piece(self, name: str, identity: str | None, frames: FrameRange) -> Piece:
        path = self._piece_path(name, identity, frames)
        warning = path.with_suffix(".warning")
        return Piece(
            path.read_bytes(), warning=json.loads(warning.read_bytes()) if warning.exists() else None
        )

    def keep_piece(self, name: str, identity: str | None, frames: FrameRange, piece: Piece) -> None:
        path = self._piece_path(name, identity, frames)
        warning = path.with_suffix(".warning")
        if piece.warning:
            self._write_state(warning, json.dumps(piece.warning).encode())
        else:
            with _as_output_error(warning):
                warning.unlink(missing_ok=True)
        self._write_state(path, piece.lines or b"")

    def drop_pieces(self, name: str) -> None:
        with contextlib.suppress(OSError):
            for path in list(self._pieces(name).iterdir()):
                if _PIECE_NAME.fullmatch(path.name):
                    path.unlink()
            self._pieces(name).rmdir()

    @contextlib.contextmanager
    def _temporary_folders(self) -> Iterator[None]:
        folders = [folder / _TEMPORARY_FOLDER for folder in (self._folder, self._logs, self._state)]
        try:
            for folder in folders:
                shutil.rmtree(folder, ignore_errors=True)  # of a run that was killed
                with _as_output_error(folder):
                    folder.mkdir(mode=0o700)
            yield
        finally:
            for folder in folders:
                shutil.rmtree(folder, ignore_errors=True)

    def _logs_in_summary(self) -> set[str]:
        try:
            with self.summary_path.open(newline="", encoding="utf-8", errors="replace") as table:
                return {row["log"] for row in csv.DictReader(table)}
        except (OSError, csv.Error):
            return set()

    def _check_job_files(self, name: str) -> None:
        record = self._record_path(name)
        _refuse_unless(
            lambda start: start.startswith(b'{"format_version": ') and b'"log_bytes"' in start, record
        )
        # In a folder from release 0.1.0, only the summary tells of a failed job's log.
        claimed = record.exists() or f"logs/{name}.json" in self._listed_logs
        _refuse_unless(lambda start: claimed and start.startswith(b"{"), self.log_path(name))

    def _write_record(self, name: str, facts: dict[str, object]) -> None:
        record = {"format_version": RECORD_FORMAT_VERSION, **facts}
        self._write_state(self._record_path(name), json.dumps(record).encode())

    def _write_state(self, path: Path, data: bytes) -> None:
        _replace(path, lambda temporary: temporary.write_bytes(data), self._state)

    def _piece_path(self, name: str, identity: str | None, frames: FrameRange) -> Path:
        return self._pieces(name) / f"{identity}-{frames[0]}-{frames[1] or 'end'}.jsonl"

    def _record_path(self, name: str) -> Path:
        return self._state / f"{name}.json"

    def _pieces(self, name: str) -> Path:
        return self._state / f"{name}.pieces"
