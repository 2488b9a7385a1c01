"""Times shell commands on a folder of clips."""

import json
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from harness.timing import children_seconds


@dataclass(frozen=True)
class Workspace:
    """Runs shell commands in the folder that holds the clips."""

    folder: Path
    program: str
    peer: str | None
    clock: str
    repeats: int

    @property
    def acuity(self) -> str:
        return f"{self.program} -q --backend cpu"

    def run(self, script: str) -> float:
        """Returns its seconds."""
        now: Callable[[], float] = time.perf_counter if self.clock == "wall" else children_seconds
        start = now()
        done = subprocess.run(["bash", "-ec", script], cwd=self.folder, capture_output=True, text=True)
        if done.returncode != 0:
            sys.exit(f"{script}: exit status {done.returncode}: {done.stderr.strip()}")
        return now() - start

    def seconds(self, *scripts: str) -> list[float]:
        rounds = [[self.run(script) for script in scripts] for _ in range(self.repeats)]
        return [min(times) for times in zip(*rounds, strict=True)]

    def megabytes(self, command: str) -> float:
        self.run(f"command time --format %M --output peak {command}")
        return int((self.folder / "peak").read_text()) / 1000

    def frames(self, log: str) -> list[dict[str, object]]:
        return list(json.loads((self.folder / log).read_text())["frames"])

    def make(self, recipes: dict[str, str]) -> None:
        """Each recipe takes the file's name as its last argument. Keeps the files that are there."""
        self.folder.mkdir(parents=True, exist_ok=True)
        for name, recipe in recipes.items():
            if not (self.folder / name).exists():
                self.run(f"{recipe} {name}")
