"""How each job ended, and the table of them all."""

from __future__ import annotations

import csv
import io
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from acuity.batch.addresses import hide_secrets_of, shown
from acuity.batch.jobs import Rung
from acuity.findings import Verdict
from acuity.result import Result

if TYPE_CHECKING:
    import pandas as pd

Cell = str | int | float | None
Status = Literal["ok", "failed", "unfinished"]


def figures_of(result: Result) -> dict[str, Cell]:
    figures: dict[str, Cell] = {"frames": result.frame_count, "expected_frames": result.coverage.expected}
    for heading, is_defect in (("defects", True), ("corrected", False)):
        codes = dict.fromkeys(finding.code for finding in result.findings if finding.defect == is_defect)
        figures[heading] = " ".join(codes) or None
    encode = result.details["distorted"]
    figures["size"] = f"{encode['format']['width']}x{encode['format']['height']}"
    figures["bitrate"] = encode["bitrate"]
    for name in (result.headlines or result.names) if result.frame_count else []:
        figures[f"{name}_mean"] = result.mean(name)
        figures[f"{name}_harmonic_mean"] = result.harmonic_mean(name)
        figures[f"{name}_min"] = result.min(name)
        figures[f"{name}_p1"] = result.percentile(name, 1)
        figures[f"{name}_p5"] = result.percentile(name, 5)
    return figures | result.aggregates


@dataclass(frozen=True)
class Outcome:
    """`log` is for acuity.load(). A failed job has one if it has any scores."""

    name: str
    reference: str
    distorted: str
    notes: dict[str, str]
    status: Status = "unfinished"
    skipped: bool = False
    """An earlier run had finished it."""
    log: Path | None = None
    figures: dict[str, Cell] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    error: str | None = None
    verdict: Verdict | None = None
    """None without a floor or a ceiling. A job that is not "ok" does not pass."""
    failed_checks: list[str] = field(default_factory=list)

    @staticmethod
    def unfinished(rung: Rung) -> Outcome:
        files = (rung.reference, rung.distorted)
        notes = {
            heading: hide_secrets_of(note, *files) if isinstance(note, str) else note
            for heading, note in rung.job.notes.items()
        }
        verdict: Verdict | None = "fail" if rung.checks.keys() - {"allow"} else None
        return Outcome(rung.name, shown(rung.reference), shown(rung.distorted), notes, verdict=verdict)


def as_text(cell: Cell) -> Cell:
    """An apostrophe keeps a spreadsheet from running a cell as a formula."""
    if not isinstance(cell, str) or re.fullmatch(r"[-+]?[0-9]+([.,][0-9]+)?", cell):
        return cell
    # Where the list separator is a semicolon, a spreadsheet would start a cell after one.
    return re.sub(r"(^|[;\t\r\n])(?=[ \"]*[-=+@])", r"\1'", cell)


@dataclass(frozen=True)
class Summary:
    outcomes: list[Outcome]
    """In the order of the jobs."""
    path: Path
    """Of the table."""

    @property
    def failed(self) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if outcome.status == "failed"]

    @property
    def rejected(self) -> list[Outcome]:
        """The jobs that were scored whole, and failed a check."""
        return [outcome for outcome in self.outcomes if outcome.status == "ok" and outcome.verdict == "fail"]

    def rows(self) -> list[dict[str, Cell]]:
        """All have the same keys. A note whose heading the table uses itself gets "_note" added."""
        figures = dict.fromkeys(name for outcome in self.outcomes for name in outcome.figures)
        notes = dict.fromkeys(name for outcome in self.outcomes for name in outcome.notes)
        has_checks = any(outcome.verdict for outcome in self.outcomes)
        rows = []
        for outcome in self.outcomes:
            judgement = {
                "verdict": outcome.verdict,
                "failed_checks": " | ".join(outcome.failed_checks) or None,
            }
            row: dict[str, Cell] = {
                "name": outcome.name,
                "reference": outcome.reference,
                "distorted": outcome.distorted,
                "status": outcome.status,
                **(judgement if has_checks else {}),
                **{name: outcome.figures.get(name) for name in figures},
                "warnings": " | ".join(outcome.warnings) or None,
                "error": outcome.error,
                "log": str(outcome.log.relative_to(self.path.parent)) if outcome.log else None,
            }
            for name in notes:
                heading = name
                while heading in row:
                    heading += "_note"
                row[heading] = outcome.notes.get(name)
            rows.append(row)
        return rows

    def to_pandas(self) -> pd.DataFrame:
        """The table, with text as it is. Needs pandas."""
        import pandas as pd

        return pd.DataFrame(self.rows())

    def as_csv(self) -> bytes:
        rows = self.rows()
        text = io.StringIO()
        writer = csv.writer(text)
        writer.writerows(map(as_text, row) for row in rows[:1])
        writer.writerows(map(as_text, row.values()) for row in rows)
        return text.getvalue().encode(errors="backslashreplace")
