"""Every key of brush's YAML suites, and --suites."""

import json
import platform
import subprocess
import textwrap
import unittest

from harness import LabTest

BASH = subprocess.check_output(["bash", "-c", 'echo "${BASH_VERSINFO[@]::2}"'], text=True).split()


class Suites(LabTest):
    def suite(self, cases, head="", name="s.yaml"):
        return self.write(name, head + "cases:\n" + textwrap.dedent(cases))

    def by_title(self, *arguments, **options):
        results = self.results(*arguments, "s.yaml", **options)
        return {name.removeprefix("s.yaml/"): result for name, result in results.items()}

    def assert_titles_begin_with_verdicts(self, cases, *arguments, head="", **options):
        self.suite(cases, head)
        results = self.by_title(*arguments, **options)
        self.assertEqual(len(results), cases.count("name:"))
        for title, result in results.items():
            self.assertEqual(result["verdict"], title.split()[0], f"{title}: {result}")
        return results

    def test_expectations(self):
        results = self.assert_titles_begin_with_verdicts(r"""
            - {name: UNEXPECTED status, stdin: echo hi, expected_exit_code: 7}
            - {name: UNEXPECTED stdout, stdin: echo hi, expected_stdout: hi}
            - {name: UNEXPECTED silence, stdin: echo hi, expected_stdout: ""}
            - {name: UNEXPECTED stderr, stdin: echo hi >&2, expected_stderr: "ho\n"}
            - {name: UNEXPECTED ignored, stdin: echo hi, ignore_stdout: true, expected_stdout: ho}
            - {name: PASS null, stdin: echo hi, expected_stdout: ~, expected_stderr: }
            - name: PASS all
              stdin: echo a; echo b >&2; exit 7
              expected_exit_code: 7
              expected_stdout: |
                a
              expected_stderr: "b\n"
            """)
        self.assertEqual(results["UNEXPECTED stderr"]["differences"][0]["diff"], "@ stderr\n-ho\n+hi\n")

    def test_what_is_ignored(self):
        results = self.assert_titles_begin_with_verdicts(
            r"""
            - {name: DIVERGE 1, stdin: &output 'echo ${BASH+bash}', ignore_exit_status: true}
            - {name: INCONCLUSIVE 1, stdin: *output, ignore_stdout: true}
            - {name: DIVERGE 2, stdin: &status 'echo; exit ${BASH+3}', ignore_stdout: true}
            - {name: PASS 2, stdin: *status, ignore_exit_status: true}
            - {name: PASS notice, stdin: &errors 'echo; echo ${BASH+bash} >&2'}
            - {name: PASS quiet, stdin: *errors, ignore_stderr: true}
            - {name: DIVERGE 3, stdin: &space 'echo "a ${BASH+  }b"'}
            - {name: PASS 3, stdin: *space, ignore_whitespace: true, expected_stdout: "a\n\tb "}
            - {name: DIVERGE 4, stdin: 'echo "a${BASH+ }b"', ignore_whitespace: true}
            """,
            candidate="bash",
        )
        self.assertIn("stderr_notice", results["PASS notice"])
        self.assertNotIn("stderr_notice", results["PASS quiet"])
        self.assertIn("inconclusive", results["INCONCLUSIVE 1"])

    def test_skip_oracle_leaves_only_the_expectations(self):
        self.assert_titles_begin_with_verdicts(
            r"""
            - {name: PASS, stdin: '[ $BASH ] || sleep 999; echo a', skip_oracle: true, expected_stdout: "a\n"}
            - {name: UNEXPECTED, stdin: exit 1, skip_oracle: true, expected_exit_code: 0}
            - {name: SKIPPED, stdin: echo, skip_oracle: true}
            """,
            candidate="bash",
        )

    def test_how_the_shell_starts(self):
        self.write("data/tool", "echo tool $1\n")
        self.assert_titles_begin_with_verdicts(
            r"""
            - {name: PASS args, args: [-c, 'echo $0 $# $V', ~, ""], env: {V: 2}, expected_stdout: "~ 1 2\n"}
            - {name: PASS defaults, removed_default_args: [--norc], stdin: . ./common, expected_stdout: "c\n"}
            - {name: DIVERGE candidate, additional_test_args: [-e], args: [-c, 'false; echo on']}
            - {name: PASS home, home_dir: sub, stdin: echo ~, expected_stdout: "/case/sub\n"}
            - {name: PASS absolute, home_dir: /tmp, stdin: echo ~, expected_stdout: "/tmp\n"}
            - {name: TIMEOUT, timeout_in_seconds: 0.05, stdin: sleep 1000}
            - name: PASS source
              test_files: [{path: bin/t, source_path: data/tool, executable: true}]
              stdin: bin/t 1
              expected_stdout: "tool 1\n"
            - {name: ERROR source, test_files: [{path: t, source_path: data/none}]}
            - {name: PASS direct, invocation: ExecShellBinary, stdin: echo a, expected_stdout: "a\n"}
            - {name: PASS tag, invocation: !ExecScript common, args: [x], expected_stdout: "c x\n"}
            - {name: PASS mapping, invocation: {ExecScript: common}, expected_stdout: "c\n"}
            - {name: PASS path, invocation: ./common, expected_stdout: "c\n"}
            - {name: ERROR script, invocation: !ExecScript none}
            """,
            head="common_test_files: [{path: common, contents: echo c $1}]\n",
        )

    def test_skipped_tests_are_counted_with_their_reasons(self):
        system = platform.freedesktop_os_release()["ID"]
        self.suite(f"""
            - {{name: skip, skip: true, stdin: sleep 1000}}
            - {{name: pty, pty: true}}
            - {{name: snapshot, snapshot: true}}
            - {{name: incompatible_os, incompatible_os: [other, {system}]}}
            - {{name: incompatible_platforms, incompatible_platforms: [linux]}}
            - {{name: incompatible_configs, incompatible_configs: [sh]}}
            - {{name: run, stdin: echo, incompatible_platforms: [wasi], incompatible_configs: [bash]}}
            """)
        done = self.run_cases("s.yaml", "--junit", "j.xml", "--json", "r.json", "--html", "r.html")
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        self.assertEqual(len([line for line in done.stdout.splitlines() if line.startswith("SKIPPED")]), 6)
        self.assertRegex(done.stdout, r"\A(SKIPPED s.yaml/(\w+): \2: .+\n){6}")
        self.assertRegex(
            done.stdout, r"; 1 executed, 0 .*; 6 skipped\npassed.*\ndash DIVERGE=0 PASS=1 .* SKIPPED=6\n"
        )
        self.assertIn('skipped="6"', (self.folder / "j.xml").read_text())
        self.assertIn("6 SKIPPED", (self.folder / "r.html").read_text())
        self.assertEqual(json.loads((self.folder / "r.json").read_text())["summary"]["dash"]["SKIPPED"], 6)
        self.assertEqual(self.difftest("merge", "r.json").stdout, done.stdout)

    def test_a_run_that_skips_everything_fails(self):
        self.suite("- stdin: echo", head="incompatible_configs: [sh]\n")
        done = self.run_cases("s.yaml")
        self.assertEqual(done.returncode, 1)
        self.assertIn("failed, because every case was skipped", done.stdout)

    def test_conditions_on_a_control_that_is_bash(self):
        major, minor = map(int, BASH)
        cases = f"""
            - {{name: INCONCLUSIVE, min_oracle_version: {major}.{minor}, max_oracle_version: {major}.{minor}}}
            - {{name: SKIPPED 1, min_oracle_version: "{major}.{minor + 10}"}}
            - {{name: SKIPPED 2, max_oracle_version: {major - 1}.9.9}}
            - {{name: PASS 2, incompatible_configs: [sh], stdin: echo}}
            - {{name: SKIPPED 3, incompatible_configs: [bash]}}
            """
        self.assert_titles_begin_with_verdicts(cases, "--control", "bash")
        for control, skipped in {"dash": [3], "bash --posix": [1, 2, 3]}.items():
            verdicts = [result["verdict"] for result in self.by_title("--control", control).values()]
            self.assertEqual([n for n, verdict in enumerate(verdicts) if verdict == "SKIPPED"], skipped)

    def test_a_suite_marks_its_own_known_failures(self):
        self.suite("""
            - {name: fails, known_failure: true, stdin: 'echo ${BASH+bash}'}
            - {name: passes, known_failure: true, stdin: echo}
            """)
        done = self.run_cases("s.yaml", candidate="bash")
        self.assertRegex(done.stdout, r"DIVERGE \(known\) s.yaml/fails(.|\n)*STALE s.yaml/passes")
        several = ("s.yaml", "--candidate", "a=bash", "--candidate", "b=bash")
        self.assertEqual(self.run_cases(*several).returncode, 0)
        done = self.run_cases(*several, "--known-failures", "a=s.yaml")
        self.assertRegex(done.stdout, r"\na .* new=0 known=1 stale=1 .*\nb .* new=1 known=0 stale=0")

    def test_an_unknown_key_gets_one_warning(self):
        self.suite(
            "- {stdin: echo, colour: red}\n- {colour: blue, test_files: [{path: a, own: b}]}", "top: 1\n"
        )
        done = self.run_cases("s.yaml")
        self.assertEqual(done.returncode, 0)
        self.assertEqual(
            done.stderr.splitlines(),
            [
                f"simi-difftest: warning: s.yaml: line {line}: unknown key '{key}' is ignored"
                for line, key in ((1, "top"), (3, "colour"), (4, "own"))
            ],
        )

    def test_a_suite_as_windows_saves_it(self):
        text = "cases:\r\n- stdin: |\r\n    echo é\r\n  expected_stdout: |\r\n    é\r\n"
        for encoding in ("utf-8-sig", "utf-16"):
            self.write("s.yaml", text.encode(encoding))
            self.assertEqual(self.result("s.yaml")["verdict"], "PASS")

    def test_mistakes_are_refused_with_their_line(self):
        many = b"- {stdin: &a %s}\n" % (b"x" * (1 << 20)) + b"- {stdin: *a}\n" * 300
        for text, message in {
            b"- expected_exit_code: 256": "line 2: the exit code must be",
            b"- timeout_in_seconds: soon": "line 2: a timeout must be",
            b"- min_oracle_version: new": "line 2: 'new' is not a version",
            b"\t- stdin: a": "line 2: found character that cannot start any token; YAML is indented with",
            b"- pty: maybe": "line 2: expected true or false",
            b"- stdin: a\n  stdin: b": "line 3: 'stdin' is given twice",
            b"- stdin: \xe9\n": "line 2: incomplete UTF-8",
            b"- test_files: [{contents: a}]": "line 2: a test file needs a path",
            b"- invocation: !Other a": "line 2: expected ExecShellBinary",
            b"- stdin: a\n---\ncases: []": "line 4: a second document",
            b" " + b"[" * 1_000_000: "line 2: nested more than 64 deep",
            many: "its tests, with their files, pass 256 MiB",
        }.items():
            self.write("s.yaml", b"cases:\n" + text)
            self.assert_refused(self.run_cases("s.yaml"), "s.yaml: " + message)

    def test_every_suite_below_a_folder(self):
        self.suite("- {name: t, known_failure: true, stdin: 'echo {a,b}'}", name="all/one/s.yaml")
        self.suite("- {name: t, stdin: echo}", name="all/two/deep/s.YAML")
        self.write("all/settings.yml", "- no suite\n")
        self.write("all/helper.sh", "exit 1\n")
        for marks in ((), ("--known-failures", "all")):
            done = self.run_cases("--suites", "all", "--verbose", *marks, candidate="bash")
            self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
            self.assertRegex(done.stdout, r"\ADIVERGE \(known\) all/one/s.yaml/t(.|\n)*\nPASS all/two/deep/")
            self.assertIn("1 in YAML without 'cases:' (all/settings.yml)\n2 cases", done.stdout)
        self.assertIn("3 in YAML, which only --suites reads", self.run_cases("all").stdout)
        self.assert_refused(self.run_cases("--suites", "all/helper.sh"), "is not a folder")


if __name__ == "__main__":
    unittest.main()
