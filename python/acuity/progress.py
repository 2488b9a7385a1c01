"""Shows how far a run is."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

ProgressCallback = Callable[[int, int | None], object]
"""Takes how much is done, and the total if it is known."""

Progress = bool | ProgressCallback | None
"""True for a bar, False for none, and None for one if standard error is a terminal."""


@contextmanager
def reporting(progress: Progress, unit: str = "frame") -> Iterator[ProgressCallback]:
    if callable(progress):
        yield progress
        return
    if not (progress or (progress is None and sys.stderr is not None and sys.stderr.isatty())):
        yield lambda done, total: None
        return

    from tqdm import tqdm

    # A bar that nobody asked for does not flash up for a short run, and does not stay.
    with tqdm(unit=unit, leave=bool(progress), delay=0 if progress else 0.5) as bar:

        def show(done: int, total: int | None) -> None:
            bar.total = total
            bar.update(done - bar.n)

        yield show
