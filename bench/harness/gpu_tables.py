"""The tables about GPUs."""

from harness.clips import Clip
from harness.figures import Table, times
from harness.timing import Bench, BenchError
from harness.workloads import HD_8, HD_10, MODELS, REQUESTS


def device_frames(bench: Bench) -> Table:
    table = Table(["Work", "CUDA, fps", "libvmaf, fps", "Ratio", "Vulkan, fps", "Vulkan of CUDA"])
    for model, clip in ("v0.6.1", HD_8), ("v1", HD_10):
        work, requests = f"{model}, {clip}", REQUESTS[model]
        cuda, vulkan = (bench.on_device(b, clip, requests, model == "v1") for b in ("cuda", "vulkan"))
        beside_peer: tuple[str | float, str] = "", ""
        # libvmaf cannot run v1 on a GPU.
        if bench.peer_cuda_library and model != "v1":
            peer = bench.in_memory("cuda", bench.peer_cuda_library, clip, requests)
            beside_peer = peer, times(cuda / peer)
            table.speedups |= {f"CUDA: {work}": cuda / peer, f"Vulkan: {work}": vulkan / peer}
        table.add(work, cuda, *beside_peer, vulkan, f"{vulkan / cuda:.0%}")
    return table


def host_frames(bench: Bench) -> Table:
    table = Table(["Work", "CUDA, fps", "Vulkan, fps"])
    for model, clip in ("v0.6.1", HD_8), ("v1", HD_10):
        rates = (bench.in_memory("host", b, clip, REQUESTS[model]) for b in ("cuda", "vulkan"))
        table.add(f"{model}, {clip}", *rates)
    return table


def commands(bench: Bench) -> Table:
    if bench.peer_cuda is None:
        raise BenchError("this table needs --peer-cuda")
    table = Table(["Work", "Command", "ms", "Beside", "ms", "Ratio"])
    flags = MODELS["v0.6.1"]
    ours, peer = bench.median_seconds(
        bench.command(bench.acuity, HD_8, 2000, [*flags, "--backend", "cuda"]),
        bench.command(bench.peer_cuda, HD_8, 2000, flags),
    )
    table.add("2,000 frames of 1080p", "CUDA", 1000 * ours, "libvmaf's CUDA", 1000 * peer, times(peer / ours))
    table.speedups["The command on CUDA: 2,000 frames of 1080p"] = peer / ours

    # These are so short that they need more runs for a steady median.
    short = [bench.command(bench.acuity, Clip(324, 8), 48, [*flags, "--backend", b]) for b in ("auto", "cpu")]
    runs = bench.median_seconds(*short * 5)
    auto, cpu = sorted(runs[0::2])[2], sorted(runs[1::2])[2]
    table.add("48 frames of 576x324", "`auto`", 1000 * auto, "`cpu`", 1000 * cpu, times(cpu / auto))
    return table
