"""Makes Y4M pairs of any size and length from the 1080p benchmark pairs."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

SOURCE_WIDTH, SOURCE_HEIGHT = 1920, 1080
SIDES = ("ref", "dis")


@dataclass(frozen=True)
class Clip:
    height: int  # the shape is 16:9
    bits: int

    @property
    def width(self) -> int:
        return self.height * 16 // 9

    @property
    def pixels(self) -> int:
        return self.width * self.height

    def __str__(self) -> str:
        return f"{self.height}p {self.bits}-bit"


def retiled_frames(source: Path, clip: Clip) -> Iterator[bytes]:
    """Tiles or crops each 4:2:0 frame, which keeps the texture per pixel where scaling would not."""
    sample_bytes = 1 if clip.bits == 8 else 2
    with source.open("rb") as file:
        file.readline()
        while file.readline():
            parts = [b"FRAME\n"]
            for shift in 0, 1, 1:
                stride, wanted = (SOURCE_WIDTH >> shift) * sample_bytes, (clip.width >> shift) * sample_bytes
                copies = -(-wanted // stride)
                rows = [(file.read(stride) * copies)[:wanted] for _ in range(SOURCE_HEIGHT >> shift)]
                parts += (rows[y % len(rows)] for y in range(clip.height >> shift))
            yield b"".join(parts)


class ClipStore:
    """Keeps one pair of each size, of the greatest length asked for so far. Longer ones repeat the source."""

    def __init__(self, sources: Path, folder: Path) -> None:
        self._sources = sources
        self._folder = folder
        self._lengths: dict[Clip, int] = {}

    def flags(self, clip: Clip, frames: int) -> list[str]:
        reference, distorted = self.paths(clip, frames)
        return ["-r", str(reference), "-d", str(distorted), "--frame_cnt", str(frames)]

    def paths(self, clip: Clip, frames: int) -> list[Path]:
        paths = [self._folder / f"{side}_{clip.height}_{clip.bits}.y4m" for side in SIDES]
        if self._lengths.get(clip, 0) < frames:
            for side, path in zip(SIDES, paths, strict=True):
                self._write(self._sources / f"{side}_1080_{clip.bits}.y4m", path, clip, frames)
            self._lengths[clip] = frames
        return paths

    @staticmethod
    def _write(source: Path, path: Path, clip: Clip, frames: int) -> None:
        distinct = [frame for _, frame in zip(range(frames), retiled_frames(source, clip), strict=False)]
        colour = "420jpeg" if clip.bits == 8 else f"420p{clip.bits}"
        with path.open("wb") as file:
            file.write(f"YUV4MPEG2 W{clip.width} H{clip.height} F30:1 Ip A1:1 C{colour}\n".encode())
            for index in range(frames):
                file.write(distinct[index % len(distinct)])
