"""Runs programs and times them."""

import resource
import statistics
import subprocess
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from harness.clips import Clip, ClipStore

# No benchmark takes nearly this long, so a program that does has hung.
TIMEOUT_SECONDS = 120

Command = Sequence[str | Path]


class BenchError(Exception):
    pass


def execute(command: Command) -> subprocess.CompletedProcess[str]:
    line = " ".join(map(str, command))
    try:
        done = subprocess.run(command, capture_output=True, text=True, timeout=TIMEOUT_SECONDS)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise BenchError(f"{line}: {error}") from error
    if done.returncode != 0:
        raise BenchError(f"{line}: exit status {done.returncode}: {done.stderr.strip()}")
    return done


def wall_seconds(command: Command, copies: int = 1) -> float:
    start = time.perf_counter()
    with ThreadPoolExecutor(copies) as pool:
        list(pool.map(execute, [command] * copies))
    return time.perf_counter() - start


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def cpu_seconds(command: Command) -> float:
    before = children_seconds()
    execute(command)
    return children_seconds() - before


def peak_megabytes(command: Command) -> float:
    # A child of this script would start with the script's own peak, so GNU time starts it.
    return int(execute(["time", "--format", "%M", *command]).stderr.split()[-1]) / 1000


@dataclass(frozen=True)
class Bench:
    """The programs under test, and how patiently to time them."""

    acuity: Path
    acuity_bench: Path
    library: Path
    peer: Path | None
    peer_cuda: Path | None
    peer_cuda_library: Path | None
    clips: ClipStore
    cores: int
    repeats: int
    seconds: float

    def command(self, program: Path, clip: Clip, frames: int, flags: Sequence[str]) -> Command:
        return [program, *self.clips.flags(clip, frames), "-q", "--json", "-o", "/dev/null", *flags]

    def on_cpu(self, clip: Clip, frames: int, flags: Sequence[str], threads: int = 1) -> Command:
        return self.command(
            self.acuity, clip, frames, [*flags, "--backend", "cpu", "--threads", str(threads)]
        )

    def peer_on_cpu(self, clip: Clip, frames: int, flags: Sequence[str], threads: int = 1) -> Command:
        if self.peer is None:
            raise BenchError("this table needs --peer")
        # libvmaf's 0 is the calling thread alone, which is faster than a pool of one.
        return self.command(
            self.peer, clip, frames, [*flags, "--threads", str(threads if threads > 1 else 0)]
        )

    def median_seconds(self, *commands: Command) -> list[float]:
        """The commands take turns, so that a change in the machine's load meets them all."""
        rounds = [[wall_seconds(command) for command in commands] for _ in range(self.repeats)]
        return [statistics.median(times) for times in zip(*rounds, strict=True)]

    def in_memory(self, way: str, where: str | Path, clip: Clip, requests: Sequence[str]) -> float:
        """Frames per second after a warm-up, on the frames that acuity_bench holds."""
        command = [self.acuity_bench, way, where, str(self.seconds), *self.clips.paths(clip, 32), *requests]
        return statistics.median(float(execute(command).stdout) for _ in range(self.repeats))

    def on_device(
        self, backend: str, clip: Clip, requests: Sequence[str], reads_chroma: bool = False
    ) -> float:
        way = "cuda_chroma" if backend == "cuda" and reads_chroma else backend
        return self.in_memory(way, self.library, clip, requests)
