"""Writes libvmaf_scores.json: record_libvmaf_scores.py VMAF MODELS

VMAF is libvmaf's command, built as MADE_WITH says, and MODELS the folder with its model files.
"""

import json
import subprocess
import sys
import tempfile
from array import array
from pathlib import Path

HERE = Path(__file__).resolve().parent
MADE_WITH = (
    "record_libvmaf_scores.py, from the vmaf command of libvmaf at commit f85a8536, built with "
    "-Denable_float=true and with %.17g for %.6f in src/output.c, and run on its scalar code (--cpumask 255)"
)
FEATURES = [
    *("adm", "cambi", "ciede", "float_adm", "float_ansnr", "float_moment", "float_motion", "float_ms_ssim"),
    *(
        "float_psnr",
        "float_ssim",
        "float_vif",
        "motion",
        "psnr",
        "psnr_hvs",
        "speed_chroma",
        "speed_temporal",
    ),
    "vif",
]
# Width, height, bits and frames. SpEED scores no plane below 160x160, and some models halve theirs first.
FEATURE_CLIPS = [(352, 336, 8, 3), (352, 336, 10, 3)]
MODEL_CLIP = (672, 656, 10, 4)


def sample(distorted, frame, plane, x, y, bits):
    """As in libvmaf_scores_test.cpp. Levels have 16 bits."""
    u = x + 3 * frame + 17 * plane
    mixed = (u * 73856093 ^ y * 19349663) * 2654435761 % 2**32
    grain = (mixed >> 20) - 2048
    if plane == 0 and y < 96:
        level = 6000 + 9 * u + 5 * y
        level = level // 256 * 256 if distorted else level + grain // 16
    else:
        shapes = 14000 + 400 * abs(u % 64 - 32) + 350 * abs(y % 46 - 23) + (u // 21 + y // 35) % 2 * 7000
        blocks = (u // 8 * 5 + y // 8 * 3 + frame) % 7 * 300
        level = shapes + blocks + grain * (1 + u // 40 % 3) if distorted else shapes + 2 * grain + 900
    return level >> (16 - bits)


def write_clip(path, distorted, width, height, bits, frames):
    samples = array("B" if bits == 8 else "H")
    for frame in range(frames):
        for plane, shift in enumerate((0, 1, 1)):
            for y in range(height >> shift):
                samples.extend(sample(distorted, frame, plane, x, y, bits) for x in range(width >> shift))
    path.write_bytes(samples.tobytes())


def score(vmaf, folder, clip, flags):
    width, height, bits, _ = clip
    paths = [folder / f"{side}_{width}_{bits}.yuv" for side in ("ref", "dis")]
    for distorted, path in enumerate(paths):
        if not path.exists():
            write_clip(path, distorted, *clip)
    shape = ["-w", str(width), "-h", str(height), "-p", "420", "-b", str(bits)]
    log = folder / "log.json"
    command = [vmaf, "-r", paths[0], "-d", paths[1], *shape, "--cpumask", "255", "-q", "--json", "-o", log]
    subprocess.run([*command, *flags], check=True)
    frames = [frame["metrics"] for frame in json.loads(log.read_text())["frames"]]
    return {"clip": clip, "scores": {name: [frame[name] for frame in frames] for name in frames[0]}}


def main(vmaf, models):
    lines = (HERE.parents[1] / "src/model/builtin_models.txt").read_text().splitlines()
    model_files = [
        Path(line.split()[1]) for line in lines if not line.startswith("#") and " hdr_" not in line
    ]
    cases = []
    with tempfile.TemporaryDirectory() as name:
        for feature in FEATURES:
            for clip in FEATURE_CLIPS:
                cases.append({"name": feature, **score(vmaf, Path(name), clip, ["-n", "--feature", feature])})
        for file in model_files:
            case = score(vmaf, Path(name), MODEL_CLIP, ["-m", f"path={Path(models) / file}"])
            # A collection's members are in its statistics.
            case["scores"] = {key: values for key, values in case["scores"].items() if "vmaf_00" not in key}
            cases.append({"name": file.stem, **case})
    body = ",\n".join(map(json.dumps, cases))
    (HERE / "libvmaf_scores.json").write_text(f'{{"made_with": "{MADE_WITH}", "cases": [\n{body}\n]}}\n')


if __name__ == "__main__":
    main(*sys.argv[1:])
