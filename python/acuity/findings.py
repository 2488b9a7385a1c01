"""What a run corrected or found wrong, and how it was judged. docs/inputs.md has the codes."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

Verdict: TypeAlias = Literal["pass", "fail"]


@dataclass(frozen=True)
class Finding:
    code: str
    defect: bool
    """Otherwise it is a harmless correction."""
    first: int
    end: int
    """Frames of the reference, without `end`. The two are equal for frames that only the encode has."""
    text: str


class Coverage(NamedTuple):
    """In frames of the reference."""

    expected: int
    scored: int


@dataclass(frozen=True)
class Check:
    kind: Literal["floor", "ceiling", "defect"]
    subject: str
    """A pooled score such as vmaf.p1, or a defect's code."""
    limit: float
    value: float | None
    """None if it is undefined. For a defect, how often it was found."""
    passed: bool
    text: str
