"""The check of includes can fail, and the caches of .ci never pass over a changed input."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

TOOLS = Path(__file__).resolve().parents[2] / ".ci"

# Joins the files that its source names, and counts its runs.
COMPILER = f"""#!{sys.executable}
import os, sys
if "--version" not in sys.argv:
    source, _, output, _, depfile = sys.argv[1:6]
    print(file=open(os.environ["RUNS"], "a"))
    names = open(source).read().split()
    open(output, "w").write("".join(open(name).read() for name in names))
    open(depfile, "w").write(f"{{output}}: {{' '.join(names)}}")
"""


class Checkout(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        self.root = self.folder / "one"
        shutil.copytree(TOOLS, self.root / ".ci")

    def write(self, files):
        for name, text in files.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_text(text)

    def run_tool(self, name, *arguments, within="."):
        variables = {"ACUITY_CACHE_DIR": str(self.folder / "cache"), "RUNS": str(self.folder / "runs")}
        command = [sys.executable, self.root / ".ci" / name, *arguments]
        return subprocess.run(
            command, cwd=self.root / within, env=os.environ | variables, capture_output=True, text=True
        )

    def move(self):
        self.root = self.root.rename(self.folder / "two")


class Includes(Checkout):
    def test_each_rule_allows_and_refuses(self):
        headers = (
            "cli/main.h",
            "core/text.h",
            "gpu/plan.h",
            "gpu/device.h",
            "input/pairing.h",
            "input/source.h",
        )
        self.write({f"src/{name}": "" for name in headers})
        for file, include, allowed in (
            ("src/run/a.cpp", '"core/text.h"', True),
            ("src/run/a.cpp", '"cli/main.h"', False),
            ("src/run/a.cpp", '"../cli/main.h"', False),
            ("src/run/a.cpp", "<cli/main.h>", False),
            ("src/cli/manual/a.cpp", '"cli/main.h"', True),
            ("python/native/module.cpp", '"cli/main.h"', True),
            ("python/native/a.cpp", '"cli/main.h"', False),
            ("src/metrics/a.k", '"gpu/plan.h"', True),
            ("src/metrics/a.k", '"gpu/device.h"', False),
            ("src/logs/a.h", '"input/pairing.h"', True),
            ("src/logs/a.h", '"input/source.h"', False),
            ("src/core/os/a.cpp", "<unistd.h>", True),
            ("src/core/a.cpp", "<sys/stat.h>", False),
            ("src/output/a.cpp", "<vector>", False),
        ):
            with self.subTest(file=file, include=include):
                self.write({file: f"#include {include}\n"})
                done = self.run_tool("check-includes")
                (self.root / file).unlink()
                self.assertEqual((done.returncode == 0, file in done.stdout), (allowed, not allowed))


class Compiling(Checkout):
    def setUp(self):
        super().setUp()
        self.compiler = self.folder / "compiler"
        self.compiler.write_text(COMPILER)
        self.compiler.chmod(0o755)

    def test_build_folders_share_what_is_equal(self):
        for name, text, runs in ("build", "1", 1), ("build-one", "1", 1), ("build-two", "2", 2):
            build = self.root / name
            self.write({f"{name}/a.k": str(build / "a.h"), f"{name}/a.h": text})
            arguments = build / "a.k", "-o", build / "a.o", "-MF", build / "a.d"
            self.run_tool("cached-compile", self.compiler, *arguments, within=name)
            self.assertEqual((build / "a.o").read_text(), text)
            self.assertIn(str(build / "a.h"), (build / "a.d").read_text())
            self.assertEqual(len((self.folder / "runs").read_text()), runs)

    def test_only_a_change_compiles_again(self):
        compiler = self.compiler
        self.write({"src/a.k": "src/a.h", "src/a.h": "1"})

        def compiled(*flags):
            output, depfile = self.root / "a.o", self.root / "a.d"
            done = self.run_tool(
                "cached-compile", compiler, self.root / "src/a.k", "-o", output, "-MF", depfile, *flags
            )
            self.assertEqual(done.returncode, 0, done.stderr)
            self.assertIn("src/a.h", depfile.read_text())
            result = output.read_text(), len((self.folder / "runs").read_text())
            output.unlink()
            depfile.unlink()
            return result

        self.assertEqual(compiled(), ("1", 1))
        self.move()
        self.assertEqual(compiled(), ("1", 1))
        self.write({"src/a.h": "2"})
        self.assertEqual(compiled(), ("2", 2))
        self.write({"include/a.h": "a namesake"})
        self.assertEqual(compiled(), ("2", 3))
        self.assertEqual(compiled("-O1"), ("2", 4))
        compiler.write_text(COMPILER + "# another release")
        self.assertEqual(compiled(), ("2", 5))


class Linting(Checkout):
    def test_only_an_unchanged_pass_is_skipped(self):
        def linted(*flags):
            file = str(self.root / "src/a.cpp")
            unit = {"directory": str(self.root), "file": file, "arguments": ["c++", *flags, "-c", file]}
            self.write({"build/compile_commands.json": json.dumps([unit])})
            done = self.run_tool("cached-tidy", "build", file)
            outcome = next(word for word in ("unchanged", "passed", "failed") if f"1 {word}" in done.stdout)
            self.assertEqual(done.returncode, outcome == "failed")
            return outcome

        settings = "{Checks: '-*,%s', WarningsAsErrors: '*', HeaderFilterRegex: '.*'}"
        header = "#ifdef BAD\nint defined = 1;\n#endif\nint also_defined = 1; // NOLINT\ntypedef int Old;\n"
        self.write({"src/a.cpp": '#include "a.h"\n', "src/a.h": header})
        self.write({".clang-tidy": settings % "misc-definitions-in-headers"})
        self.assertEqual(linted(), "passed")
        self.move()
        self.assertEqual(linted(), "unchanged")
        self.assertEqual([linted("-DBAD"), linted("-DBAD")], ["failed", "failed"])
        self.write({"src/a.h": header.replace("NOLINT", "a comment")})
        self.assertEqual(linted(), "failed")
        self.write({"src/a.h": header, ".clang-tidy": settings % "modernize-use-using"})
        self.assertEqual(linted(), "failed")


if __name__ == "__main__":
    unittest.main()
