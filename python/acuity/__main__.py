"""The acuity command, run in this process."""

import os
import signal
import sys

from acuity import _native


def main() -> int:
    # Python's handler would only take note of the signal until the command returns.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.run_command([b"acuity", *map(os.fsencode, sys.argv[1:])])


if __name__ == "__main__":
    sys.exit(main())
