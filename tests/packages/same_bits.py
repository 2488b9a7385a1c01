#!/usr/bin/env python3
"""Stands in for the command in a conformance case, and fails unless two commands log the same scores.

same_bits.py ARGUMENT... -o LOG ... COMMAND OTHER_COMMAND
"""

import json
import subprocess
import sys
from pathlib import Path

*arguments, one, other = sys.argv[1:]
path = Path(arguments[arguments.index("-o") + 1])
scores = []
for command in (other, one):
    path.unlink(missing_ok=True)
    # The conformance tool shows only the end of a message, which a traceback would fill.
    if status := subprocess.run([command, *arguments], check=False).returncode:
        sys.exit(f"{command} ended with {status}")
    log = json.loads(path.read_text())
    scores.append([log["frames"], log["pooled_metrics"], log.get("aggregate_metrics")])
sys.exit(0 if scores[0] == scores[1] else f"{one} and {other} differ")
