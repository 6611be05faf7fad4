"""The closing count and the coverage report give the right figures and can fail, and a time limit holds."""

import json
import shutil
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


class Steps(unittest.TestCase):
    def run_steps(self, steps):
        command = ["sh", "-uc", f". ./steps.sh; {steps}; conclude"]
        return subprocess.run(command, cwd=TOOLS, capture_output=True, text=True, timeout=60, check=False)

    def test_each_step_runs_and_is_listed_at_the_end(self):
        done = self.run_steps("step false one; step echo two")
        self.assertEqual(done.returncode, 1)
        table = r"\nFAILED +\d+ s  false one\nok +\d+ s  echo two\nall +\d+ s\n1 passed, 1 failed\n\Z"
        self.assertRegex(done.stdout, table)

    def test_they_pass_if_each_does(self):
        self.assertEqual(self.run_steps("step true; step true").returncode, 0)


class OutsideCases(ToolTest):
    def prepare(self, name, script):
        self.file.write_text(json.dumps({"id": name, "script": script, "stdout": "sleep 0.1"}) + "\n")
        return self.run_tool("outside_cases.py")

    def test_only_the_pauses_of_a_listed_case_change(self):
        name, script = "busybox-ash/signals/signal2", "sleep 0.1; echo 0.1; sleep 1"
        longer = {"id": name, "script": "sleep 1; echo 0.1; sleep 2", "stdout": "sleep 0.1"}
        self.assertEqual(json.loads(self.prepare(name, script).stdout), longer)
        self.assertEqual(json.loads(self.prepare("other", script).stdout)["script"], script)

    def test_a_listed_case_with_other_pauses_is_refused(self):
        done = self.prepare("busybox-ash/signals/signal2", "sleep 0.1; sleep 1; sleep 0.5")
        self.assertEqual((done.returncode, done.stdout), (1, ""))
        self.assertIn("the pauses of busybox-ash/signals/signal2 are not", done.stderr)


class TimeLimit(unittest.TestCase):
    def test_a_command_that_ends_gives_its_status_and_output(self):
        done = confinement.run(["sh", "-c", "echo out; exit 3"], stdout=subprocess.PIPE)
        self.assertEqual(done, confinement.Finished(3, b"out\n", b""))
        self.assertEqual(confinement.run(["false"]).status, 1)

    def test_one_that_does_not_is_ended_with_its_children(self):
        command = ["sh", "-c", "sleep 1000 & sleep 1000"]
        for options in ({}, {"stdout": subprocess.PIPE}):
            self.assertIsNone(confinement.run(command, 0.1, **options).status)


@unittest.skipUnless(shutil.which("clang-tidy-22"), "there is no clang-tidy-22")
class Tidy(ToolTest):
    def tidy(self, first, second):
        folder = self.file.parent
        texts = {"shell.cpp": first, "second.cpp": second}
        for name, text in texts.items():
            (folder / name).write_text(text)
        commands = [{"file": name, "command": f"c++ -std=c++20 -c {name}"} for name in texts]
        (folder / "compile_commands.json").write_text(json.dumps(commands))
        command = [sys.executable, TOOLS / "tidy.py", folder, *texts]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=60, check=False)
        return done.returncode, done.stdout

    def test_a_finding_is_told_with_its_own_file_and_line(self):
        self.assertEqual(self.tidy("int a;\n", "int* b = nullptr;\n"), (0, ""))
        status, output = self.tidy("int a;\n", "int* b = 0;\n")
        self.assertEqual(status, 1)
        self.assertRegex(output, "second.cpp:1:.*modernize-use-nullptr")

    def test_a_name_in_two_files_is_no_finding(self):
        self.assertEqual(self.tidy("static int a;\n", "static int a;\n")[0], 0)

    def test_a_use_in_another_file_hides_no_unused_declaration(self):
        header = self.file.with_suffix(".h")
        header.write_text("namespace n { void f(); }\n")
        declaration = f'#include "{header}"\nusing n::f;\n'
        status, output = self.tidy(declaration + "// f\n", declaration + "void g() { f(); }\n")
        self.assertEqual(status, 1)
        self.assertRegex(output, "shell.cpp:.*misc-unused-using-decls")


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
