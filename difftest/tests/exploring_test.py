"""The subcommands fuzz, shrink and survey."""

import json
import os
import shlex
import signal
import subprocess
import unittest
from pathlib import Path

from harness import DASH, DIFFTEST, LabTest

BASH = ("--timeout", "120", "--candidate", "bash")
PADDING = "".join(f'v{i}=$(echo {i}); if [ -n "$v{i}" ]; then echo "line $v{i}"; fi\n' for i in range(8))


class Fuzz(LabTest):
    def fuzz(self, *arguments):
        return self.difftest("fuzz", "--timeout", "120", *arguments)

    def test_a_seed_names_one_program(self):
        first, again, other = (self.fuzz("--print", "--seed", seed).stdout for seed in (5, 5, 6))
        self.assertEqual(first, again)
        self.assertNotEqual(first, other)

    def test_programs_end_and_are_deterministic(self):
        done = self.fuzz("--count", 30, "--candidate", "again=busybox ash")
        self.assertIn("again DIVERGE=0 PASS=30 ", done.stdout)
        self.assertEqual(done.returncode, 0)

    def test_a_planted_fault_is_found_and_its_command_reproduces_it(self):
        faulty = self.wrapper("faulty", f'exec {DASH} -f "$@"')
        done = self.fuzz("--seed", 40, "--count", 5, "--candidate", faulty)
        self.assertEqual(done.returncode, 1)
        command = next(line for line in done.stdout.splitlines() if "reproduce:" in line).split(":", 1)[1]
        self.assertRegex(self.difftest(program=shlex.split(command)).stdout, r"faulty DIVERGE=1 PASS=0 ")

    def test_bad_arguments_are_refused(self):
        self.assert_refused(self.fuzz("--count", 0), "--count")
        self.assert_refused(self.fuzz("--seed", "x"), "--seed")
        self.assert_refused(self.fuzz("script.sh"), "no operand")


class Shrink(LabTest):
    def shrink(self, script, *arguments):
        done = self.difftest("shrink", *(arguments or BASH), self.write("long.sh", script))
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def test_output_divergence(self):
        script = PADDING + "f() {\n  for i in 1 2; do\n    echo x {a,b} y\n  done\n}\nf\n" + PADDING
        self.assertEqual(self.shrink(script), "echo {a,b}\n")

    def test_status_divergence(self):
        self.assertEqual(self.shrink(PADDING + 'if true; then [[ a =~ "^a" ]]; fi\n'), '[[ a =~ "^" ]]\n')

    def test_tree_divergence(self):
        self.assertEqual(self.shrink(PADDING + "(touch x f{1,2})\n" + PADDING), "touch f{1,2}\n")

    def test_it_does_not_slide_to_another_divergence(self):
        for first, second in (("{a,b}", "{c,d}"), ("{c,d}", "{a,b}")):
            self.assertEqual(self.shrink(f"echo {first}\n{PADDING}echo {second}\n"), f"echo {first}\n")

    def test_every_column_that_differed_still_differs(self):
        script = "touch {a,}\necho {c,d}\n"
        self.assertEqual(self.shrink(script), script)

    def test_a_cut_that_makes_a_loop_endless_is_not_taken(self):
        short = self.shrink("until [ $i ]; do i={a,b}; done\neval echo $i\n")
        self.assertIn("{a,b}", short)
        self.assertNotIn("until", short)

    def test_a_case_keeps_its_world_and_loses_its_expectation(self):
        world = "#: simi-case 1\n#: file code\n#| echo {a,b}\n"
        self.assertEqual(
            self.shrink(f"{world}echo 1\n. ./code\n#: expect stdout\n#| 1\n"), f"{world}. ./code\n"
        )

    def test_a_crash_is_shrunk(self):
        crashing = self.wrapper("crashing", f'grep -qs fatal "$1" && kill -SEGV $$\nexec {DASH} "$@"')
        short = self.shrink("echo a\n: fatal b\necho c\n", "--timeout", "120", "--candidate", crashing)
        self.assertEqual(short, ": fatal\n")

    def test_one_round_of_a_long_loop(self):
        script = """
            i=0 total=0
            while [ $i -lt 2000 ]; do
              i=$((i + 1))
              total=$((total + i))
              if [ $i = 1234 ]; then echo $total {a,b}; fi
            done
            echo $total
        """
        self.assertEqual(self.shrink(script), "echo {a,b}\n")

    def test_the_users_own_test(self):
        script = PADDING + "sleep 5000 needle\n"
        self.assertEqual(self.shrink(script, "--test", "grep -q needle"), "sleep needle\n")
        self.assertEqual(self.shrink(script, "--test", """grep -q 'sleep [1-9]' <"$1" """), "sleep 1\n")
        done = self.difftest("shrink", "--test", "grep -q absent", "long.sh")
        self.assertEqual((done.returncode, done.stdout), (1, ""))

    def test_the_best_so_far_is_printed_when_the_budget_ends(self):
        done = self.difftest("shrink", *BASH, "--budget", "0.001", self.write("long.sh", "echo a {a,b}\n"))
        self.assertEqual((done.returncode, done.stdout), (0, "echo a {a,b}\n"))
        self.assertIn("the budget has ended", done.stderr)

    def test_the_best_so_far_is_printed_on_an_interrupt(self):
        script = self.write("long.sh", "first\nsecond\nthird\nneedle\n")
        # It interrupts the shrinker in the first trial after the script has been cut to two lines.
        test = 'grep -q needle "$1" || exit; [ $(wc -l <"$1") -gt 1 ] || { kill -INT $(cat pid); sleep 60; }'
        command = ("sh", "-c", 'echo $$ >pid; exec "$@"', "sh", DIFFTEST)
        done = self.difftest("shrink", "--jobs=1", "--test", test, script, program=command)
        self.assertEqual((done.returncode, done.stdout), (-signal.SIGINT, "third\nneedle\n"))
        self.assertIn("interrupted", done.stderr)

    def test_a_script_that_does_not_diverge(self):
        done = self.difftest("shrink", *BASH, self.write("same.sh", "echo a\n"))
        self.assertEqual((done.returncode, done.stdout), (1, ""))
        self.assertIn("nothing to shrink", done.stderr)

    def test_bad_arguments_are_refused(self):
        self.assert_refused(self.difftest("shrink", *BASH), "one script")
        self.assert_refused(self.difftest("shrink", *BASH, "missing.sh"), "missing.sh")


class Survey(LabTest):
    def survey(self, status=0):
        done = self.difftest("survey", "--json", ".")
        self.assertEqual(done.returncode, status, done.stderr)
        return json.loads(done.stdout)

    def uses(self, table, script=None):
        if script:
            self.write("script.sh", script)
        return {row["name"]: row["uses"] for row in self.survey()[table]}

    def test_commands_are_found_wherever_they_run(self):
        script = """
            #!/bin/sh
            f() { echo "$(sed 1d)" `"tr" a b`; }
            cat <<END
            $(date) mount
            END
            trap 'rm -f x' EXIT; eval 'umount /'; command -v absent; command -p ls; f; f
            exec -a name /sbin/init
        """
        self.assertEqual(
            set(self.uses("external", script)),
            {"sed", "tr", "cat", "date", "rm", "umount", "ls", "/sbin/init"},
        )
        self.assertEqual(self.uses("builtins"), {"echo": 1, "trap": 1, "eval": 1, "command": 2, "exec": 1})

    def test_constructs(self):
        self.assertEqual(
            self.uses("constructs", "case ${a-b} in a) $x | y ;; esac; until :; do (:); (:); done"),
            {"case": 1, "${v-word}": 1, "pipeline": 1, "computed command name": 1, "until": 1, "subshell": 2},
        )

    def test_what_older_shells_lack(self):
        script = "set -o pipefail; [ a$'\\t' = 'b$' ]; : \"$'\" \\$'c'"
        self.assertEqual(self.uses("constructs", script), {"set pipefail": 1, "$'...'": 1})

    def test_dollar_quotes_count_once_for_each_word(self):
        self.assertEqual(self.uses("constructs", ": $'a'b$'c' $'d'"), {"$'...'": 2})

    def test_extensions(self):
        script = "function f { local v; read -rt 1 -p'n' v; [ a == ${v/a/b} ] &>f; : $((2**$RANDOM)) <(:); }"
        self.assertEqual(
            set(self.uses("extensions", script)),
            {"function keyword", "local", "read -t", "read -p", "[ ==", "${v/pattern/text}", "&>file"}
            | {"$(( ** ))", "$RANDOM", "<( )"},
        )

    def test_posix_has_no_extensions(self):
        self.assertEqual(self.uses("extensions", "functional() { read -r v; echo a -n ${v:-1} 2>&1; }"), {})

    def test_features_of_other_shells(self):
        self.assertEqual(
            set(self.uses("foreign", "declare x; x+=1; echo ${!x} $PIPESTATUS; ((x++)); printf -v a b")),
            {"declare", "v+=text", "other ${...}", "$PIPESTATUS", "(( ))", "printf -v"},
        )
        self.assertEqual(self.uses("external"), {})

    def test_functions_are_shared_only_through_dot(self):
        self.write("library.sh", "panic() { :; }; mount() { :; }")
        self.write("init", "#!/bin/busybox sh\n. /library.sh; panic")
        self.write("other", "#!/usr/bin/env bash\nmount")
        self.write("README", "not a script")
        self.assertEqual(self.uses("external"), {"mount": 1})
        self.assertEqual(self.uses("interpreters"), {"(none)": 1, "sh": 1, "bash": 1})

    def test_a_syntax_error_is_reported_with_its_line(self):
        self.write("good.sh", "ls")
        self.write("bad.sh", "ls\nlist=(a b)\n")
        self.assertEqual([(f["script"], f["line"]) for f in self.survey(1)["failures"]], [("bad.sh", 2)])
        self.assertIn("simi parses 1 of 2 scripts", self.difftest("survey", ".").stdout)

    def test_odd_bytes_stay_text(self):
        self.assertEqual(self.uses("external", b"\xef\xbb\xbf#!/bin/sh\na\xff\x1b"), {"a\\xff\\x1b": 1})

    def test_nothing_to_survey_is_refused(self):
        self.assert_refused(self.difftest("survey", "."), "no shell script")
        self.assert_refused(self.difftest("survey", "missing"), "missing")

    @unittest.skipUnless("SIMI" in os.environ, "the shell is not built")
    def test_it_agrees_with_simi_on_what_is_built_in(self):
        report = json.loads(
            self.difftest("survey", "--json", Path(__file__).resolve().parents[2] / "corpus").stdout
        )
        builtins, external = ([row["name"] for row in report[table]] for table in ("builtins", "external"))
        script = 'PATH=/empty; for name; do command -v "$name"; done'
        names = [name for name in builtins + external if "/" not in name]
        found = subprocess.run(
            [os.environ["SIMI"], "-c", script, "sh", *names], capture_output=True, text=True
        )
        self.assertEqual(found.stdout.split(), builtins)


if __name__ == "__main__":
    unittest.main()
