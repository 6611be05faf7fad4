"""Faults planted in wrapper shells, and in cases, each get their verdict and exit status."""

import subprocess
import unittest

from harness import LabTest

SCRIPT = "echo hello; echo text >file; ln -s file link; mkdir folder\n"
RANDOM = "od -An -N8 -tx8 /dev/urandom"


class PlantedFaults(LabTest):
    def plant(self, body, *arguments, status):
        script = self.write("a.sh", SCRIPT)
        return self.result(script, *arguments, candidate=self.wrapper("planted", body), status=status)

    def assert_diverges_in(self, column, after):
        result = self.plant(f'dash "$@"; {after}', status=1)
        self.assertEqual(result["verdict"], "DIVERGE")
        self.assertEqual([difference["column"] for difference in result["differences"]], [column])
        return result["differences"][0]["diff"]

    def test_a_faithful_wrapper_passes(self):
        self.assertEqual(self.plant('exec dash "$@"', status=0)["verdict"], "PASS")

    def test_status_only(self):
        self.assertEqual(self.assert_diverges_in("status", "exit 3"), "-0\n+3\n")

    def test_stdout_only(self):
        self.assertEqual(self.assert_diverges_in("stdout", "echo more"), "@ line 2\n+more\n")

    def test_tree_only(self):
        faults = {
            ": >/run/extra": "+/run/extra: file 644, 0 bytes",
            "rm file": "-/case/file: file 644, 5 bytes",
            "echo next >file": "@ /case/file\n-text\n+next",
            "chmod 0 file": "+/case/file: file 0, 5 bytes",
            "chmod 700 /": "+/: directory 700",
            "ln -sf other link": "+/case/link: link to other",
            "rmdir folder; mkfifo -m 755 folder": "+/case/folder: fifo 755",
            ": >folder/hidden; chmod 0 folder": "+/case/folder/hidden",
            ": >/dev/kmsg": "+/dev/kmsg",
        }
        for fault, diff in faults.items():
            with self.subTest(fault):
                self.assertIn(diff, self.assert_diverges_in("tree", fault))

    def test_one_byte_of_a_huge_sparse_file(self):
        script = self.write("a.sh", "truncate -s 1T big\n")
        patch = 'dash "$@"; echo | dd of=big bs=1 seek=1G conv=notrunc status=none'
        self.assertEqual(self.result(script)["verdict"], "PASS")
        self.assertEqual(self.result(script, candidate=self.wrapper("p", patch))["verdict"], "DIVERGE")

    def test_stderr_only_is_a_notice(self):
        result = self.plant('dash "$@"; echo grumble >&2', status=0)
        self.assertEqual((result["verdict"], result["stderr_notice"]), ("PASS", "+grumble\n"))

    def test_flaky(self):
        self.assertEqual(self.plant(f'dash "$@"; {RANDOM}', status=1)["verdict"], "UNSTABLE")

    def test_hanging(self):
        result = self.plant("exec sleep 1000", "--timeout", "1", status=1)
        self.assertEqual(result["verdict"], "TIMEOUT")
        self.assertIn("did not end in 1 s", result["detail"])

    def test_crashing(self):
        result = self.plant('dash "$@"; kill -SEGV $$', status=1)
        self.assertEqual(result["verdict"], "CRASH")
        self.assertIn("SIGSEGV", result["detail"])

    def test_parse_only_compares_what_is_accepted_and_executes_nothing(self):
        self.write("tree/both.sh", "echo {a,b}; sleep 1000\n")
        self.write("tree/neither.sh", "if\n")
        self.write("tree/arrays.sh", "a=(1 2)\n")
        results = self.results("--parse-only", "tree", candidate="bash", status=1)
        self.assertEqual(
            {name: result["verdict"] for name, result in results.items()},
            {"tree/arrays.sh": "DIVERGE", "tree/both.sh": "PASS", "tree/neither.sh": "INCONCLUSIVE"},
        )


class SharedFaults(LabTest):
    def test_what_both_shells_share_is_no_pass(self):
        cases = {
            "#: timeout 0.3\nsleep 1000": "TIMEOUT",
            "kill -SEGV $$": "CRASH",
            "yes": "OVERFLOW",
            "yes >&2": "OVERFLOW",
            "#: no-such-directive": "ERROR",
            "#: file a text\n#: file a/b text": "ERROR",
            "#: expect stdout right\necho wrong": "UNEXPECTED",
        }
        for text, verdict in cases.items():
            with self.subTest(text):
                self.assertEqual(self.result(self.case(text), status=1)["verdict"], verdict)

    def test_an_ordinary_signal_is_a_status(self):
        self.assert_passes("#: expect status 143\nkill $$")

    def test_a_nondeterministic_case_and_its_normalising_rules(self):
        script = f"{RANDOM} | tee noise; mktemp; mktemp >/dev/null\n"
        self.assertEqual(self.result(self.case(script), status=1)["verdict"], "NONDETERMINISTIC")
        self.assert_passes("#: normalize [0-9a-f]{16} HEX\n" + script, "--normalize", r"s|tmp\.\w+|tmp.X|")

    def test_a_marked_defect_of_the_control_is_counted_apart(self):
        self.case("#: control-defect no brace expansion\n#: expect stdout\n#| a b\necho {a,b}")
        done = self.run_cases("case.sh", candidate="bash")
        self.assertEqual(done.returncode, 0)
        self.assertIn("no brace expansion", done.stdout)
        self.assertIn("\nbash DIVERGE=0 PASS=0 CONTROL_DEFECT=1 ", done.stdout)

    def test_the_printed_command_reproduces_the_divergence(self):
        self.write("it's odd/a b.sh", "echo {a,b} 12\n")
        self.write("it's odd/fine.sh", "echo\n")
        first = self.result(
            "it's odd", "--exclude", "fine", "--normalize", "s,[0-9]+,/N,", candidate="b=bash -u"
        )
        again = subprocess.run(
            first["reproduce"], shell=True, cwd=self.folder, capture_output=True, text=True, timeout=600
        )
        self.assertIn("    -{a,b} /N\n    +a b /N\n", again.stdout)
        self.assertIn("\nb DIVERGE=1 PASS=0 ", again.stdout)


class KnownFailures(LabTest):
    SUITE = """
        name: "Braces"
        cases:
          - name: "Simple braces"
            known_failure: true # a comment
            stdin: |
              # as in the manual
              echo {a,b}
          - name: From arguments
            known_failure: true
            args: ["-c", 'echo {c,d}']
          - name: "Not marked"
            stdin: echo {e,f}
          - {name: Skipped, skip: true, stdin: sleep 1000}
        """

    def setUp(self):
        super().setUp()
        self.write("cases/differs.sh", "#!/bin/sh\necho {a,b}\n")
        self.write("cases/same.sh", "echo\n")

    def run_with(self, text):
        self.write("known.txt", text)
        return self.run_cases("--known-failures", "bash=known.txt", "cases", candidate="bash")

    def test_a_known_divergence_is_counted_but_does_not_fail(self):
        for text in (
            b"cases/differs.sh braces\n",
            b"\xef\xbb\xbf#: simi-known-failures 1\r\ndiffers.sh: braces",
        ):
            done = self.run_with(text)
            self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
            self.assertIn("DIVERGE (known) cases/differs.sh [bash]: stdout\n  known: braces\n", done.stdout)
            self.assertRegex(done.stdout, r"\nbash DIVERGE=1 .* new=0 known=1 stale=0")

    def test_an_unlisted_divergence_is_new(self):
        done = self.run_with("ffers.sh not a whole name\n")
        self.assertEqual(done.returncode, 1)
        self.assertIn("DIVERGE (new) cases/differs.sh", done.stdout)
        self.assertIn("name no case of this run, such as ffers.sh", done.stderr)

    def test_a_known_failure_that_passes_fails_the_run(self):
        done = self.run_with("differs.sh braces\nsame.sh once\n")
        self.assertEqual(done.returncode, 1)
        self.assertIn("STALE cases/same.sh [bash]", done.stdout)

    def test_mistakes_are_refused(self):
        self.assert_refused(self.run_with("# list\ndiffers.sh\n"), "known.txt: line 2: a reason")
        self.assert_refused(self.run_with("#: simi-known-failures 2\n"), "needs a newer simi-difftest")
        self.assert_refused(
            self.run_cases("--known-failures", "zsh=known.txt", "cases"), "no candidate is named zsh"
        )
        for text, message in {
            "cases: [": "bad.yaml: line",
            "cases: 3": "expected a list",
            "": "no 'cases:'",
        }.items():
            self.write("bad.yaml", text)
            self.assert_refused(self.run_cases("--known-failures", "bad.yaml", "cases"), message)

    def test_marks_of_brush_suites_are_matched_by_script(self):
        self.write("suites/deep/braces.yaml", self.SUITE)
        self.write("cases/command.sh", "echo {c,d}\n")
        self.write("cases/unmarked.sh", "echo {e,f}\n")
        results = self.results("--known-failures", "bash=suites", "cases", candidate="bash", status=1)
        self.assertEqual(
            results["cases/differs.sh"]["known_reason"], "known_failure in braces.yaml: Simple braces"
        )
        self.assertEqual(
            [name for name, result in results.items() if result["fails_run"]], ["cases/unmarked.sh"]
        )

    def test_a_brush_suite_runs_as_cases(self):
        self.write("braces.yaml", self.SUITE)
        results = self.results("--known-failures", "braces.yaml", "braces.yaml", candidate="bash")
        self.assertEqual(
            {name: (result["verdict"], result["fails_run"]) for name, result in results.items()},
            {
                "braces.yaml/Simple braces": ("DIVERGE", False),
                "braces.yaml/From arguments": ("DIVERGE", False),
                "braces.yaml/Not marked": ("DIVERGE", True),
                "braces.yaml/Skipped": ("SKIPPED", False),
            },
        )


if __name__ == "__main__":
    unittest.main()
