"""What the process-level tests of simi-difftest share. SIMI_DIFFTEST names the program."""

import json
import os
import re
import shutil
import subprocess
import tempfile
import textwrap
import unittest
from pathlib import Path

DIFFTEST = os.path.abspath(os.environ["SIMI_DIFFTEST"])
DASH = os.path.realpath(shutil.which("dash"))


class LabTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(os.path.realpath(tempfile.mkdtemp()))
        self.addCleanup(shutil.rmtree, self.folder)

    def write(self, name, text, mode=0o644):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else textwrap.dedent(text).lstrip("\n").encode())
        path.chmod(mode)
        return path

    def case(self, text, name="case.sh"):
        return self.write(name, "#: simi-case 1\n" + textwrap.dedent(text).lstrip("\n"))

    def wrapper(self, name, body):
        """A candidate that is a script, as NAME=COMMAND."""
        path = self.write(f"shells/{name}", f"#!/bin/sh\n{body}\n", 0o755)
        return f"{name}={path}"

    def difftest(self, *arguments, program=(DIFFTEST,), **options):
        """How far a run has got is told only if it is slow, so those lines are left out."""
        done = subprocess.run(
            [*program, *map(str, arguments)],
            cwd=self.folder,
            capture_output=True,
            text=True,
            timeout=600,
            **options,
        )
        done.stderr = re.sub(r"(?m)^progress: .*\n", "", done.stderr)
        return done

    def run_cases(self, *arguments, candidate="dash", **options):
        return self.difftest("run", "--timeout", "120", "--candidate", candidate, *arguments, **options)

    def results(self, *arguments, candidate="dash", status=None, **options):
        """The results of the one candidate, by the name of the case."""
        done = self.run_cases("--json", "-", *arguments, candidate=candidate, **options)
        self.assertIn(done.returncode, (0, 1) if status is None else (status,), done.stdout + done.stderr)
        return {
            case["name"]: next(iter(case["results"].values())) for case in json.loads(done.stdout)["cases"]
        }

    def result(self, *arguments, **options):
        (result,) = self.results(*arguments, **options).values()
        return result

    def assert_passes(self, text, *arguments, **options):
        result = self.result(self.case(text), *arguments, **options)
        self.assertEqual(result["verdict"], "PASS", json.dumps(result, indent=1))

    def assert_refused(self, done, message):
        self.assertEqual(done.returncode, 2, done.stdout + done.stderr)
        self.assertIn(message, done.stderr)
