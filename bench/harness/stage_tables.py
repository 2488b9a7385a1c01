"""Where the time goes: each stage alone, beside its floor, and what NEG adds."""

from dataclasses import dataclass

from harness.figures import Table, times
from harness.timing import Bench
from harness.workloads import HD_8, MODELS, REQUESTS, STAGES


@dataclass(frozen=True)
class Peak:
    operations_per_second: float
    bytes_per_second: float


def cpu_stages(bench: Bench, peak: Peak) -> Table:
    table = Table(["Stage", "Operations per pixel", "Floor, ms", "Measured, ms", "Over the floor"])
    for stage in STAGES:
        floor = stage.floor_seconds(peak.operations_per_second, peak.bytes_per_second)
        seconds = 1 / bench.in_memory("host", "cpu", stage.clip, [stage.feature])
        table.add(stage.name, stage.operations, 1e3 * floor, 1e3 * seconds, times(seconds / floor))
    return table


def gpu_stages(bench: Bench, peak: Peak) -> Table:
    table = Table(["Stage", "Floor, µs", "CUDA, µs", "Over the floor", "Vulkan, µs"])
    for stage in STAGES:
        floor = stage.floor_seconds(peak.operations_per_second, peak.bytes_per_second)
        cuda, vulkan = (
            1 / bench.on_device(backend, stage.clip, [stage.feature], stage.reads_chroma)
            for backend in ("cuda", "vulkan")
        )
        table.add(stage.name, 1e6 * floor, 1e6 * cuda, times(cuda / floor), 1e6 * vulkan)
    return table


def neg(bench: Bench, backends: list[str]) -> Table:
    table = Table(["Processor", "VMAF, fps", "With NEG, fps", "Cost"])
    models = "v0.6.1", "v0.6.1 with NEG"
    alone, both = (24 / s for s in bench.median_seconds(*(bench.on_cpu(HD_8, 24, MODELS[m]) for m in models)))
    table.add("One core", alone, both, times(alone / both))
    for backend in backends:
        alone, both = (bench.on_device(backend, HD_8, REQUESTS[m]) for m in models)
        table.add(f"`{backend}`", alone, both, times(alone / both))
    return table
