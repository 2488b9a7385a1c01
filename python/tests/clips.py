"""Generated pictures, and the files that hold them."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np

COMMAND = Path(sys.executable).with_name("acuity")


def make_clip(frames=8, width=96, height=64, bits=8, seed=1, noise=12):
    """Returns a reference and its noisy copy, each a tuple of Y, Cb and Cr in 4:2:0."""
    random = np.random.default_rng(seed)
    reference, distorted = [], []
    for shrink in (1, 2, 2):
        rows, columns = -(-height // shrink), -(-width // shrink)
        t, y, x = np.ogrid[:frames, :rows, :columns]
        waves = 50 * np.sin(x / 5 + t * t / 9) + 40 * np.cos(y / 7 - t / 2)
        plane = 128 + waves + random.integers(-20, 20, (frames, rows, columns))
        for clip, samples in (
            (reference, plane),
            (distorted, plane + noise * random.normal(size=plane.shape)),
        ):
            scaled = np.clip(samples, 0, 255) * (1 << (bits - 8))
            clip.append(scaled.astype(np.uint8 if bits == 8 else np.uint16))
    return tuple(reference), tuple(distorted)


def frames_of(clip):
    return list(zip(*clip, strict=True))


def y4m_bytes(clip, bits=8, rate=25):
    _, height, width = clip[0].shape
    header = f"YUV4MPEG2 W{width} H{height} F{rate}:1 Ip C420{'jpeg' if bits == 8 else f'p{bits}'}\n"
    frames = (b"FRAME\n" + b"".join(plane.tobytes() for plane in frame) for frame in frames_of(clip))
    return header.encode() + b"".join(frames)


def write_y4m(path, clip, bits=8, rate=25):
    path.write_bytes(y4m_bytes(clip, bits, rate))
    return path


def write_pair(folder, stem="clip", **shape):
    bits = shape.get("bits", 8)
    names = (f"{stem}_ref.y4m", f"{stem}_dis.y4m")
    return [write_y4m(folder / n, clip, bits) for n, clip in zip(names, make_clip(**shape), strict=True)]


def command_log(*arguments, command=COMMAND):
    flags = ["--json", "-o", "-", "--precision", "max", "--backend", "cpu"]
    return json.loads(subprocess.run([command, *arguments, *flags], check=True, capture_output=True).stdout)


def bits_of(result):
    """Equal only if every score is, to the last bit."""
    scores = {name: result[name].tobytes() for name in result}
    means = {name: result.mean(name).hex() for name in result}
    return result.frames.tolist(), scores, means, result.aggregates
