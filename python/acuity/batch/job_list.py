"""Reads a job list, as people and spreadsheets save it."""

import codecs
import csv
import difflib
import io
import re
import shlex
import warnings
from pathlib import Path
from typing import Any, cast

from acuity.batch.addresses import is_address
from acuity.batch.jobs import Job, JobListError, locate, locate_models, refuse
from acuity.errors import AcuityWarning
from acuity.options import FilePath, Options

_FILES = ("reference", "distorted")
_LISTS = ("models", "features", "fail_below", "fail_above", "allow")
_NUMBERS = (
    *("width", "height", "pixel_format", "bitdepth", "score_bitdepth"),
    *("subsample", "frame_cnt", "frame_skip_ref", "frame_skip_dist", "stream_ref", "stream_dist"),
)
_WORDS = (
    *("display", "scaler", "pair_by", "align", "aom_ctc", "nflx_ctc"),
    *("offset", "sync_window", "crop_ref", "crop_dist", "deinterlace"),
    *(f"color_{tag}_{side}" for tag in ("range", "matrix", "primaries", "trc") for side in ("ref", "dist")),
)
_SWITCHES = ("as_is",)
_ANSWERS = {"yes": True, "true": True, "1": True, "x": True, "no": False, "false": False, "0": False}
_ALIASES = {"ref": "reference", "dis": "distorted", "dist": "distorted", "encode": "distorted"}
_ALIASES |= {"model": "models", "feature": "features"}
# By their letters alone, so that "Bit depth" is bitdepth.
_SETTINGS = (*_LISTS, *_NUMBERS, *_WORDS, *_SWITCHES)
_COLUMNS = {name.replace("_", ""): name for name in (*_FILES, "name", *_SETTINGS)} | _ALIASES

_DELIMITERS = ",;\t|"
_ROWS_ABOVE_HEADER = 50
_BLANKS = " \t\r\n\xa0\u200b\ufeff"


def _decode(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", errors="replace")
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise JobListError("the job list is a workbook; save it as CSV")
    if b"\0" in data:
        raise JobListError("the job list is no text in UTF-8, Windows-1252, or UTF-16 with a byte-order mark")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")


def _letters(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.casefold())


def _rows(text: str, delimiter: str) -> list[list[str]]:
    """Rows count from 1, as in a spreadsheet. A quote that is never closed takes in the rest of the file."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    rows: list[list[str]] = []
    try:
        rows.extend([cell.strip(_BLANKS) for cell in row] for row in reader)
    except csv.Error as error:
        raise JobListError(f"row {len(rows) + 1}: {error}; is a quote left open?") from error
    return rows


def _find_table(text: str) -> tuple[list[list[str]], int]:
    """The header tells the delimiter: only with the right one does it have both file columns."""
    top = "".join(text.splitlines(keepends=True)[:_ROWS_ABOVE_HEADER])
    for delimiter in _DELIMITERS:
        for index, row in enumerate(_rows(top, delimiter)):
            if {_COLUMNS.get(_letters(cell)) for cell in row}.issuperset(_FILES):
                return _rows(text, delimiter), index
    raise JobListError("the job list has no header row with the columns 'reference' and 'distorted'")


def _column_names(header: list[str], row: int) -> list[str]:
    names = [_COLUMNS.get(_letters(heading), heading) for heading in header]
    refuse([f"row {row}: two columns are '{n}'" for n in dict.fromkeys(names) if n and names.count(n) > 1])
    for name in names:
        near = difflib.get_close_matches(_letters(name), _COLUMNS, n=1, cutoff=0.8)
        if near and _COLUMNS[near[0]] not in names:
            message = (
                f"the column '{name}' is only copied to the summary; did you mean '{_COLUMNS[near[0]]}'?"
            )
            warnings.warn(message, AcuityWarning, stacklevel=3)
    return names


def _whole_number(column: str, cell: str) -> int:
    # Three digits after a mark may be thousands or decimals, so they are refused.
    number = re.fullmatch(r"'?([0-9]{1,10})(?:[.,]00?)?", cell)
    if not number:
        raise ValueError(f"{column} must be a whole number in plain digits, not '{cell}'")
    return int(number[1])


def _to_job(names: list[str], row: list[str], number: int, folder: Path) -> Job:
    for index, cell in enumerate(row):
        if cell and (index >= len(names) or not names[index]):
            # It may be the rest of an address's token.
            which = f"cell {index + 1}" if any(map(is_address, row)) else f"'{cell}'"
            raise ValueError(f"{which} has no heading; a cell that holds the delimiter needs quotes")
    cells = dict(zip(names, row + [""] * len(names), strict=False))
    for column in _FILES:
        if not cells[column]:
            raise ValueError(f"the column '{column}' is empty")
        if re.search("[\r\n]", cells[column]):
            raise ValueError(f"the column '{column}' holds a line break; is a quote left open?")

    options: dict[str, Any] = {}
    for column, cell in cells.items():
        if cell and column in _NUMBERS:
            options[column] = _whole_number(column, cell)
        elif cell and column in _LISTS:
            options[column] = shlex.split(cell)
        elif cell and column in _WORDS:
            options[column] = cell.lower().removeprefix("'")
        elif cell and column in _SWITCHES:
            if cell.lower() not in _ANSWERS:
                raise ValueError(f"{column} must be yes or no, not '{cell}'")
            options[column] = _ANSWERS[cell.lower()]
    if "models" in options:
        options["models"] = locate_models(options["models"], folder)
    return Job(
        reference=locate(cells["reference"], folder),
        distorted=locate(cells["distorted"], folder),
        name=cells.get("name") or None,
        options=cast(Options, options),
        notes={column: cell for column, cell in cells.items() if column and column not in _COLUMNS.values()},
        row=number,
    )


def _open_quote_rows(text: str, rows: list[list[str]]) -> list[str]:
    """A quote left open in a column of notes would silently swallow the jobs below it."""
    last = rows[-1][-1] if rows[-1] else ""
    unclosed = re.search("[\r\n]", last) and not text.rstrip(_BLANKS + "\x1a").endswith('"')
    return [f"row {len(rows)}: a quote is left open"] if unclosed else []


def read_jobs(path: FilePath) -> list[Job]:
    """Relative paths in the list start at its folder. Raises JobListError, which names each wrong row."""
    try:
        text = _decode(Path(path).read_bytes()).rstrip("\x1a")
    except OSError as error:
        raise JobListError(f"cannot read '{path}': {error.strerror}") from error
    rows, header = _find_table(text)
    names = _column_names(rows[header], header + 1)
    jobs: list[Job] = []
    mistakes = _open_quote_rows(text, rows)
    for number, row in enumerate(rows[header + 1 :], header + 2):
        is_comment = any(row) and row[0].startswith("#") and not any(row[1:])
        if not any(row) or is_comment or row == rows[header]:
            continue
        try:
            jobs.append(_to_job(names, row, number, Path(path).parent))
        except ValueError as error:
            mistakes.append(f"row {number}: {error}")
    refuse(mistakes)
    if not jobs:
        raise JobListError("the job list has no rows below its header")
    return jobs
