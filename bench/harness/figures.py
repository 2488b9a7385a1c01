"""Measured tables, and their place in a Markdown page."""

import json
import re
from dataclasses import asdict, dataclass, field
from pathlib import Path


@dataclass
class Table:
    header: list[str]
    rows: list[list[str]] = field(default_factory=list)
    # For the chart: how many times libvmaf's speed each labelled case reaches.
    speedups: dict[str, float] = field(default_factory=dict)

    def add(self, *cells: str | float) -> None:
        """Also shows the row, since a table can take a minute."""
        self.rows.append([cell if isinstance(cell, str) else rounded(cell) for cell in cells])
        for row in [self.header, *self.rows] if len(self.rows) == 1 else self.rows[-1:]:
            print("  ", " | ".join(row), flush=True)

    def markdown(self) -> str:
        rule = ["--:" if re.fullmatch(r"[\d.,]+[×%]?", cell) else "---" for cell in self.rows[0]]
        return "".join(f"| {' | '.join(row)} |\n" for row in (self.header, rule, *self.rows))

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(asdict(self)))

    @staticmethod
    def load(path: Path) -> "Table":
        return Table(**json.loads(path.read_text()))


def rounded(value: float) -> str:
    decimals = 0 if value >= 100 else 1 if value >= 10 else 2
    return f"{value:,.{decimals}f}"


def times(ratio: float) -> str:
    return f"{rounded(ratio)}×"


def put_into_page(page: str, name: str, table: Table) -> str:
    """Replaces the table that follows the comment `<!-- name -->`."""
    marker = f"<!-- {name} -->\n"
    pattern = re.escape(marker) + r"(\|.*\n)*"
    page, count = re.subn(pattern, lambda _: marker + table.markdown(), page)
    if count != 1:
        raise ValueError(f"the page has {count} places for the table '{name}'")
    return page
