"""The acuity-batch command."""

import argparse
import signal
import sys
import warnings
from collections.abc import Sequence
from typing import NoReturn

import acuity
from acuity.batch.runner import run

_MISTAKE = 1
_JOBS_FAILED = 2
_CHECK_FAILED = 3
_CANNOT_RUN = 255


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(_MISTAKE, f"{self.prog}: error: {message}\n'{self.prog} --help' lists the options.\n")

    def flag(self, *names: str, metavar: str, help: str, repeats: str | None = None) -> None:
        """Hyphens may stand for underscores. A flag that `repeats` has its values under that name."""
        spellings = dict.fromkeys((*names, names[-1].replace("_", "-")))
        if repeats:
            self.add_argument(*spellings, metavar=metavar, help=help, action="append", dest=repeats)
        else:
            self.add_argument(*spellings, metavar=metavar, help=help, type=int if metavar == "N" else str)


def _parser() -> _Parser:
    parser = _Parser(
        prog="acuity-batch",
        description="Scores a list of encodes on this machine or on a Dask cluster. A second run skips what "
        "is finished. A row's own settings replace those given here.",
        allow_abbrev=False,
    )
    parser.add_argument("jobs", metavar="JOBS.csv", help="a table with the columns reference and distorted")
    parser.add_argument("-o", "--output", metavar="DIR", required=True, help="for the logs and summary.csv")
    parser.flag(
        "--scheduler", metavar="ADDRESS", help="of a Dask cluster; without it, one starts on loopback"
    )
    parser.flag("--workers", metavar="N", help="of that local cluster (one for each GPU, or each four cores)")
    parser.flag("--range_frames", metavar="N", help="cut longer pairs into ranges (2400 frames at 1080p)")
    parser.flag("-m", "--model", metavar="MODEL", help="a version, file or model string", repeats="models")
    parser.flag("--feature", metavar="FEATURE", help="a further metric, such as psnr", repeats="features")
    parser.flag("--backend", metavar="NAME", help="auto (the default), cpu, cuda, vulkan, hip or sycl")
    parser.flag("--threads", metavar="N", help="of each worker (its share of the cores)")
    for name, metavar in (("subsample", "N"), ("display", "WxH"), ("score_bitdepth", "N"), ("align", "MODE")):
        parser.flag(f"--{name}", metavar=metavar, help="as for acuity")
    parser.flag("--decode", metavar="WHERE", help="as for acuity")
    parser.flag("--decoders", metavar="N", help="as for acuity")
    parser.flag("--allow_protocols", metavar="LIST", help="as for acuity")
    parser.flag("--sync_window", metavar="SECONDS", help="as for acuity")
    parser.flag("--deinterlace", metavar="MODE", help="as for acuity")
    parser.add_argument(
        "--as_is", "--as-is", action="store_true", help="pair frames in order; correct nothing"
    )
    parser.flag("--fail_below", metavar="CHECK", help="a floor, such as vmaf.p1=80", repeats="fail_below")
    parser.flag("--fail_above", metavar="CHECK", help="a ceiling, such as cambi.max=5", repeats="fail_above")
    parser.flag("--allow", metavar="CODES", help="defects that pass, such as short,dropped", repeats="allow")
    parser.add_argument("--strict", action="store_true", help="make a job fail on any warning")
    parser.add_argument("-q", "--quiet", action="store_true", help="print only errors")
    parser.add_argument("--version", action="version", version=f"%(prog)s {acuity.__version__}")
    return parser


def _tell(kind: str, message: object) -> None:
    for line in str(message).splitlines():
        # A cell of the job list must not steer the terminal.
        text = "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in line)
        print(f"acuity-batch: {kind}: {text}", file=sys.stderr)


def main(arguments: Sequence[str] | None = None) -> int:
    options = vars(_parser().parse_args(arguments))
    quiet = options.pop("quiet")
    warnings.showwarning = lambda message, *_, **__: _tell("warning", message)
    # A cluster's own manager ends a program this way, and the summary should still be written.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        summary = run(**options, progress=False if quiet else None)
    except acuity.AcuityError as error:
        _tell("error", error)
        is_mistake = isinstance(error, acuity.UsageError | acuity.OptionError | acuity.ModelError)
        return _MISTAKE if is_mistake else _CANNOT_RUN
    except KeyboardInterrupt:
        _tell("stopped", "the same command goes on from here")
        return 128 + signal.SIGINT

    for outcome in summary.failed:
        _tell("error", f"{outcome.name}: {outcome.error}")
    for outcome in summary.rejected:
        for text in outcome.failed_checks:
            _tell("fail", f"{outcome.name}: {text}")
    for outcome in summary.outcomes:
        if (defects := outcome.figures.get("defects")) and outcome.verdict is None:
            _tell("defect", f"{outcome.name}: {defects}")
    if not quiet:
        skipped = sum(outcome.skipped for outcome in summary.outcomes)
        scored = len(summary.outcomes) - skipped - len(summary.failed)
        warned = sum(bool(outcome.warnings) for outcome in summary.outcomes)
        counts = f"{scored} scored, {skipped} finished before, {len(summary.failed)} failed"
        rejected = f", {len(summary.rejected)} failed a check" if summary.rejected else ""
        print(f"{counts}{rejected}, {warned} with warnings: {summary.path}")
    return _JOBS_FAILED if summary.failed else _CHECK_FAILED if summary.rejected else 0
