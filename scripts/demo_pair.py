"""Writes ref.y4m, a pan over a synthetic texture, and dis.y4m, the same pan blurred and quantised."""

import argparse
import math
import random
from pathlib import Path

WIDTH, HEIGHT, FRAMES = 480, 270, 24
PAN = 2  # pixels per frame
CANVAS_WIDTH = WIDTH + PAN * FRAMES

Canvas = list[bytes]  # rows of 8-bit luma


def texture() -> Canvas:
    """Waves, tiles and grain give detail at each scale that the metrics measure. Values lie in 40..216."""
    grain = random.Random(1)

    def luma(x: int, y: int) -> int:
        waves = 40 * math.sin(x / 37 + math.sin(y / 29)) + 18 * math.sin(x / 3) * math.sin(y / 4)
        tiles = 20 if (x // 40 + y // 30) % 2 else -20
        return round(128 + waves + tiles + grain.uniform(-10, 10))

    return [bytes(luma(x, y) for x in range(CANVAS_WIDTH)) for y in range(HEIGHT)]


def degrade(row: bytes) -> bytes:
    padded = row[:1] + row + row[-1:]
    blurred = ((padded[x] + 2 * padded[x + 1] + padded[x + 2]) / 4 for x in range(len(row)))
    return bytes(8 * round(value / 8) for value in blurred)


def write_pan(path: Path, canvas: Canvas) -> None:
    grey_chroma = bytes([128]) * (WIDTH * HEIGHT // 2)
    with path.open("wb") as file:
        file.write(f"YUV4MPEG2 W{WIDTH} H{HEIGHT} F24:1 Ip A1:1 C420jpeg\n".encode())
        for left in range(0, PAN * FRAMES, PAN):
            file.write(b"FRAME\n" + b"".join(row[left : left + WIDTH] for row in canvas) + grey_chroma)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder: Path = parser.parse_args().folder
    folder.mkdir(parents=True, exist_ok=True)
    canvas = texture()
    write_pan(folder / "ref.y4m", canvas)
    write_pan(folder / "dis.y4m", [degrade(row) for row in canvas])


if __name__ == "__main__":
    main()
