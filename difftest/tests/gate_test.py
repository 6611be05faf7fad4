"""As a team's gate, the lab passes only what it has evidence for, and raises no false alarm."""

import json
import unittest

from harness import LabTest

RANDOM = "od -An -N8 -tx8 /dev/urandom"


class UselessPairs(LabTest):
    CANDIDATES = {
        "idle": "exit 0",
        "noisy": f"exec {RANDOM}",
        "refuses": "exit 1",
        "short": 'dash "$@" >/tmp/.out; status=$?; sed \\$d /tmp/.out; rm /tmp/.out; exit $status',
    }
    USELESS = {
        "empty": "",
        "silent": "x=1",
        "broken": "echo first\necho second\na=(1 2)",
        "broken-behind-its-end": "echo first\nexit 0\nif",
        "early-exit": "cd /srv/app || exit 1\necho a",
        "lacks-a-command": "no-such-command\necho a",
        "lacks-a-library": ". ./no-such-library\necho a",
        "only-noise": RANDOM,
    }
    REAL = {
        "prints": "echo a; echo b",
        "stamps-first": f"{RANDOM}; echo b",
        "stamps-last": f"echo a; {RANDOM}",
        "writes": "echo text >file; echo done",
        "expects": "#: simi-case 1\n#: expect stdout $'a\\n'\necho a",
    }

    def setUp(self):
        super().setUp()
        for name, text in (self.USELESS | self.REAL).items():
            self.write(name, text + "\n")

    def status(self, candidate, *arguments):
        return self.run_cases(*arguments, candidate=candidate).returncode

    def test_no_useless_candidate_passes_on_any_script(self):
        for name, body in self.CANDIDATES.items():
            for script in self.USELESS | self.REAL:
                with self.subTest(f"{name} on {script}"):
                    self.assertEqual(self.status(self.wrapper(name, body), script), 1)

    def test_one_that_never_starts_is_refused(self):
        for candidate in ("no-such-shell", self.wrapper("lost", 'exec no-such-shell "$@"')):
            for script in ("empty", "prints"):
                self.assertEqual(self.status(candidate, script), 2)

    def test_a_sound_shell_passes_on_the_real_scripts_alone(self):
        for script in self.USELESS | self.REAL:
            with self.subTest(script):
                self.assertEqual(self.status("dash", script), int(script in self.USELESS))
        self.assertEqual(self.status("dash", "--strict", *self.REAL), 0)

    def test_doing_nothing_meets_no_expectation_and_parses_nothing(self):
        self.case("#: expect status 0\n:")
        for arguments in (["case.sh"], ["--parse-only", "prints"]):
            self.assertEqual(self.status("dash", *arguments), 0)
            self.assertEqual(self.result(*arguments, candidate="true", status=1)["verdict"], "INCONCLUSIVE")

    def test_a_parse_that_both_reject_proves_nothing(self):
        for candidate in ("dash", "false"):
            result = self.result("--parse-only", "broken", candidate=candidate, status=1)
            self.assertRegex(
                result["inconclusive"], "^both shells reject it; its last message: .*syntax error"
            )


class Noise(LabTest):
    def verdict(self, text, *arguments, candidate="bash"):
        return self.result(self.write("a.sh", text), *arguments, candidate=candidate)["verdict"]

    def test_it_hides_no_other_line_in_output_or_in_a_file(self):
        varying = "seq $(($(od -An -N1 -tu1 /dev/urandom) + 1))"
        for noise in (RANDOM, varying, "mktemp"):
            for redirection in ("", ">log"):
                with self.subTest(f"{noise} {redirection}"):
                    script = f"{{ echo first; {noise}; echo %s; }} {redirection}"
                    self.assertEqual(self.verdict(script % "{a,b}"), "DIVERGE")
                    self.assertEqual(self.verdict(script % "same"), "PASS")

    def test_the_diff_leaves_it_out(self):
        result = self.result(self.write("a.sh", f"{RANDOM}; echo {{a,b}}"), candidate="bash")
        self.assertEqual(result["differences"][0]["diff"], "@ line 2\n-{a,b}\n+a b\n")

    def test_noise_of_the_candidate_alone_fails_the_run(self):
        script = self.write("a.sh", f'{RANDOM}; if [ "$BASH" ]; then {RANDOM}; else echo steady; fi')
        self.assertEqual(self.result(script, candidate="bash", status=1)["verdict"], "UNSTABLE")
        self.assertEqual(self.verdict('echo a; [ -z "$BASH" ] || mktemp >/dev/null'), "UNSTABLE")

    def test_a_vote_sets_it_aside_too(self):
        self.write("a.sh", f"{RANDOM}; echo {{a,b}}")
        done = self.run_cases("--vote", "--candidate", "ash=busybox ash", "--candidate", "bash", "a.sh")
        self.assertRegex(done.stdout, r"\ndash DIVERGE=0 PASS=1 .*\nash DIVERGE=0 PASS=1 .*\nbash DIVERGE=1 ")


class Excuses(LabTest):
    def run_bash(self, *arguments):
        return self.run_cases(*arguments, candidate="bash")

    def test_a_written_entry_excuses_only_its_verdict(self):
        self.write("a.sh", "echo {a,b}\n")
        self.run_bash("--write-known-failures", "known", "a.sh")
        self.assertEqual(self.run_bash("--known-failures", "known", "a.sh").returncode, 0)
        self.write("a.sh", 'echo {a,b}; [ -z "$BASH" ] || kill -SEGV $$\n')
        done = self.run_bash("--known-failures", "known", "--write-known-failures", "known", "a.sh")
        self.assertEqual(done.returncode, 1)
        self.assertIn("it is a known failure only as DIVERGE: stdout", done.stdout)
        self.assertEqual((self.folder / "known").read_text(), "#: simi-known-failures 1\na.sh CRASH\n")
        for entry in ("a.sh CRASH: reported upstream", "a.sh a reason that names no verdict"):
            self.write("known", entry)
            self.assertEqual(self.run_bash("--known-failures", "known", "a.sh").returncode, 0)

    def test_an_entry_excuses_one_case(self):
        for folder in "ab":
            self.write(f"s/{folder}/run.sh", "echo {a,b}\n")
        self.write("known", "run.sh braces\n")
        self.assertEqual(self.run_bash("--known-failures", "known", "s/a").returncode, 0)
        done = self.run_bash("--known-failures", "known", "s")
        self.assertEqual(done.returncode, 1)
        self.assertIn("run.sh fits both s/a/run.sh and s/b/run.sh", done.stderr)


class NothingInSilence(LabTest):
    def test_a_directive_that_is_not_read_is_named(self):
        texts = {
            "echo hi\n#: expect status 3\n": "line 2: '#: expect status 3' .*simi-case 1'",
            "#: simi-case 1\necho hi\n  #: args a\n": "line 3: '#: args a' looks like a directive",
            "#: simi-case 1\necho hi #: args a\n# : env A=1\n": r"line 2: .* \(2 such lines\)",
        }
        for text, warning in texts.items():
            self.assertRegex(
                self.run_cases(self.write("a.sh", text.encode())).stderr, f"warning: .*a.sh: {warning}"
            )
        self.write("a.sh", "#: Title: backup\necho hi\n")
        self.assertEqual(self.run_cases("a.sh").stderr, "")
        done = self.run_cases("--with", self.write("with", "# : args a\n"), "a.sh")
        self.assertIn("with: line 1: '# : args a' looks like a directive", done.stderr)

    def test_a_file_of_oils_is_an_error(self):
        result = self.result(self.write("a.test.sh", "#### echo\necho a\n## stdout: b\n"), status=1)
        self.assertIn("Oils' spec tests", result["detail"])
        self.assertEqual(self.result(self.write("a.sh", "#### Set-up\necho a\n"))["verdict"], "PASS")

    def test_shards_must_have_run_with_the_same_options(self):
        for name in "ab":
            self.write(f"s/{name}.sh", "echo a\n")
        self.write("with", "#: args a\n")
        self.write("known", "c.sh gone\n")
        self.run_cases("s", "--shard=1/2", "--json=1.json", candidate="x=dash")
        others = [
            "--timeout=99",
            "--confirm=1",
            "--normalize=s/a/b/",
            "--with=with",
            "--known-failures=known",
        ]
        for option in [*others, "--strict", "--parse-only", "--control=ash=dash", "--expose=/etc/passwd"]:
            self.run_cases("s", "--shard=2/2", "--json=2.json", option, candidate="x=dash")
            self.assert_refused(
                self.difftest("merge", "1.json", "2.json"), "not the same " + option.split("=")[0]
            )
        self.run_cases("s", "--shard=2/2", "--json=2.json", candidate="x=bash")
        self.assert_refused(self.difftest("merge", "1.json", "2.json"), "not the same --candidate x")
        self.run_cases("s", "--shard=2/2", "--json=2.json", "--jobs=1", candidate="x=dash")
        self.assertEqual(self.difftest("merge", "1.json", "2.json").returncode, 0)

    def test_a_report_replaces_only_its_own_kind(self):
        script = self.write("a.sh", "echo a\n")
        self.write("b.sh", "echo b\n")
        kinds = ("json", "junit", "html", "coverage", "write-known-failures")
        for kind in kinds:
            self.assert_refused(self.run_cases(f"--{kind}", "a.sh", "b.sh"), "not replaced")
        self.assertEqual(script.read_text(), "echo a\n")
        self.write("json", "")
        for _ in range(2):
            self.assertEqual(
                self.run_cases(*(f"--{kind}={kind}" for kind in kinds[:3]), "a.sh").returncode, 0
            )
        self.assertEqual(json.loads((self.folder / "json").read_text())["version"], 1)
        self.assert_refused(self.run_cases("--html=json", "a.sh"), "json is not an earlier HTML report")
        self.assert_refused(self.difftest("merge", "--junit=a.sh", "json"), "not replaced")
        self.assert_refused(self.run_cases("--html=new", "--json=new", "a.sh"), "another report too")


if __name__ == "__main__":
    unittest.main()
