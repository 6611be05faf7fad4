"""The closing count and the coverage report give the right figures and can fail, and a time limit holds."""

import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import confinement

TOOLS = Path(__file__).resolve().parent


class ToolTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.file = Path(scratch.name, "file")

    def run_tool(self, name, text=""):
        command = [sys.executable, TOOLS / name, self.file]
        return subprocess.run(command, input=text, capture_output=True, text=True, timeout=60, check=False)


class Tally(ToolTest):
    def tally(self, *tests):
        keys = ("name", "result", "stdout")
        self.file.write_text("".join(json.dumps(dict(zip(keys, test, strict=True))) + "\n" for test in tests))
        done = self.run_tool("tally.py")
        return done.returncode, done.stdout.strip()

    def test_a_case_counts_once_however_often_it_runs(self):
        runs = [("a", "OK", "5 passed, 0 failed")] * 2 + [
            ("simi:static / a-static", "OK", "6 passed, 0 failed")
        ]
        self.assertEqual(self.tally(*runs, ("b", "OK", "")), (0, "7 passed, 0 failed"))

    def test_a_failure_in_any_run_counts(self):
        runs = [("a", "OK", "5 passed, 0 failed"), ("a", "FAIL", "3 passed, 2 failed"), ("b", "TIMEOUT", "")]
        self.assertEqual(self.tally(*runs), (1, "3 passed, 3 failed"))

    def test_a_case_that_no_run_has_tried_is_counted_as_skipped(self):
        runs = [("a", "OK", "Ran 4 tests in 1s\n\nOK (skipped=1)"), ("b", "SKIP", "")]
        runs += [("c", "SKIP", ""), ("c", "OK", "2 passed, 0 failed")]
        self.assertEqual(self.tally(*runs), (0, "2 skipped: 1 in a, 1 in b\n5 passed, 0 failed"))


class TimeLimit(unittest.TestCase):
    def test_a_command_that_ends_gives_its_status_and_output(self):
        done = confinement.run(["sh", "-c", "echo out; exit 3"], stdout=subprocess.PIPE)
        self.assertEqual(done, confinement.Finished(3, b"out\n", b""))
        self.assertEqual(confinement.run(["false"]).status, 1)

    def test_one_that_does_not_is_ended_with_its_children(self):
        command = ["sh", "-c", "sleep 1000 & sleep 1000"]
        for options in ({}, {"stdout": subprocess.PIPE}):
            self.assertIsNone(confinement.run(command, 0.1, **options).status)


class Coverage(ToolTest):
    def cover(self, reached):
        counts = "".join(f"DA:{line},{int(line <= reached)}\n" for line in range(1, 21))
        shell = TOOLS.parent / "shell"
        return self.run_tool(
            "coverage.py", f"SF:{shell}/main/main.cpp\n{counts}SF:{shell}/a_test.cpp\nDA:1,0\n"
        )

    def test_95_percent_are_enough_and_the_rest_is_listed(self):
        self.assertEqual(self.cover(19).returncode, 0)
        self.assertRegex(self.file.read_text(), r"\Ashell/main/main.cpp:20: .*\n\Z")

    def test_less_fails(self):
        self.assertEqual(self.cover(18).returncode, 1)

    def test_no_counts_fail(self):
        self.assertEqual(self.run_tool("coverage.py").returncode, 1)


if __name__ == "__main__":
    unittest.main()
