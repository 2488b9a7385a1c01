"""The tables about the CPU. Each times whole commands, reading and start-up included."""

from harness.clips import Clip
from harness.figures import Table, times
from harness.timing import Bench, Command, execute, peak_megabytes, wall_seconds
from harness.workloads import HD_8, HD_10, MODELS, UHD_10

WITHOUT_AVX512 = ["--cpumask", "48"]


def instruction_set(bench: Bench, flags: list[str]) -> str:
    # The CPU's name in a summary ends in the instruction set: "..., AVX2".
    summary = execute([bench.acuity, *bench.clips.flags(HD_8, 1), "--backend", "cpu", *flags]).stdout
    return next((name for name in ("AVX-512", "AVX2", "NEON") if name in summary), "other")


def one_core(bench: Bench) -> Table:
    table = Table(["Instructions", "Work", "Acuity, fps", "libvmaf, fps", "Ratio"])
    masks = {instruction_set(bench, mask): mask for mask in (WITHOUT_AVX512, [])}
    cases = [("v0.6.1", HD_8, 24), ("v0.6.1", HD_10, 24), ("v1", HD_10, 40)]
    for name, mask in masks.items():
        for model, clip, frames in cases if mask else [*cases, ("AOM CTC v6.0", HD_10, 3)]:
            flags = [*MODELS[model], *mask]
            ours, peer = bench.median_seconds(
                bench.on_cpu(clip, frames, flags), bench.peer_on_cpu(clip, frames, flags)
            )
            table.add(name, f"{model}, {clip}", frames / ours, frames / peer, times(peer / ours))
            table.speedups[f"One core, {name}: {model}, {clip}"] = peer / ours
    return table


def all_cores(bench: Bench) -> Table:
    table = Table(["Work", "Acuity, fps", "libvmaf, fps", "Ratio", "Over one core", "Separate processes"])
    for model, clip in ("v0.6.1", HD_8), ("v0.6.1", UHD_10), ("v1", HD_10), ("v1", UHD_10):
        share = 24 if clip.height == 1080 else 8
        frames, flags = share * bench.cores, MODELS[model]
        alone = bench.on_cpu(clip, share, flags)
        ours, peer, single = bench.median_seconds(
            bench.on_cpu(clip, frames, flags, bench.cores),
            bench.peer_on_cpu(clip, frames, flags, bench.cores),
            alone,
        )
        # What the machine gives when nothing is shared or scheduled.
        separate = wall_seconds(alone, copies=bench.cores)
        scaling = (times(bench.cores * single / seconds) for seconds in (ours, separate))
        table.add(f"{model}, {clip}", frames / ours, frames / peer, times(peer / ours), *scaling)
        table.speedups[f"{bench.cores} cores: {model}, {clip}"] = peer / ours
    return table


def sizes(bench: Bench) -> Table:
    many = f"{bench.cores} threads, MB"
    table = Table(["Size", "ns per pixel", "1 thread, MB", "4 threads, MB", many, "libvmaf, 1 thread, MB"])
    flags = MODELS["v0.6.1"]
    for height, frames in (720, 54), (1080, 24), (2160, 8), (4320, 4):
        clip = Clip(height, 8)
        # Enough frames to fill the ring.
        memory = [peak_megabytes(bench.on_cpu(clip, n + 4, flags, n)) for n in (bench.cores, 4, 1)]
        (seconds,) = bench.median_seconds(bench.on_cpu(clip, frames, flags))
        peer = peak_megabytes(bench.peer_on_cpu(clip, 2, flags))
        table.add(f"{height}p", 1e9 * seconds / frames / clip.pixels, *reversed(memory), peer)
    return table


def long_run(bench: Bench) -> Table:
    table = Table(["Frames", "fps", "With a log, MB", "Without, MB"])
    clip = Clip(36, 8)
    for frames in 20_000, 200_000:
        logged = bench.on_cpu(clip, frames, [], 4)
        unlogged: Command = [
            bench.acuity,
            *bench.clips.flags(clip, frames),
            "--backend",
            "cpu",
            "--threads",
            "4",
        ]
        table.add(frames, frames / wall_seconds(logged), peak_megabytes(logged), peak_megabytes(unlogged))
    return table
