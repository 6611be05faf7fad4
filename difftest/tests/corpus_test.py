"""simi does what ash does on the corpus, the torture cases and generated programs; bash does not."""

import json
import os
import re
import shutil
import unittest
from pathlib import Path

from harness import LabTest

CORPUS = Path(__file__).resolve().parents[2] / "corpus"
SIMI = os.path.abspath(os.environ.get("SIMI_STATIC") or os.environ["SIMI"])
WAYS = {"simi": SIMI, "plain": f"env SIMI_SHORTCUTS=off {SIMI}", "utilities": f"env SIMI_UTILITIES=on {SIMI}"}
POSIX_SHELLS = {
    "dash": "dash",
    "ash": "busybox ash",
    "yash": "yash --posix",
    "mksh": "mksh -o posix",
    "ksh93": "ksh93 -o posix",
    "bash": "bash --posix",
}


class Corpus(LabTest):
    def assert_all_ways_agree(self, *arguments):
        candidates = [f"--candidate={name}={command}" for name, command in WAYS.items()]
        done = self.difftest(*arguments, "--timeout", "120", *candidates)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        for name in WAYS:
            self.assertRegex(
                done.stdout, rf"(?m)^{name} DIVERGE=0 PASS=[1-9].* NONDETERMINISTIC=0 UNSTABLE=0 "
            )

    def test_simi_on_the_corpus_and_the_torture_cases(self):
        self.assert_all_ways_agree("run", "--strict", "--corpus", CORPUS)

    def test_simi_on_generated_programs(self):
        self.assert_all_ways_agree("fuzz", "--count", 300)
        self.assert_all_ways_agree("fuzz", "--grammar", "checks", "--count", 60)

    def test_posix_programs_blame_no_correct_shell_for_a_defect_of_ash(self):
        simi = f"--candidate=simi={SIMI} -o posix"
        done = self.difftest(
            "fuzz", "--dialect=posix", "--grammar=checks", "--count=60", "--timeout=120", simi
        )
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        self.assertIn("left out: the status for a missing script, which the control gets wrong", done.stdout)

    def test_simi_is_never_the_odd_one_out_on_posix_programs(self):
        voters = [f"--candidate={name}={POSIX_SHELLS[name]}" for name in ("bash", "dash")]
        simi = f"--candidate=simi={SIMI} -o posix"
        done = self.difftest(
            "fuzz", "--dialect=posix", "--count=100", "--timeout=120", "--vote", *voters, simi
        )
        self.assertRegex(done.stdout, r"(?m)^simi DIVERGE=0 PASS=100 ")

    def test_bash_diverges_in_known_ways(self):
        done = self.run_cases("--corpus", CORPUS, candidate="bash")
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        self.assertRegex(done.stdout, r"(?m)^bash DIVERGE=[1-9]")

    def test_each_listed_bug_is_short_and_is_in_the_shells_that_it_names(self):
        shells = {name: command for name, command in POSIX_SHELLS.items() if shutil.which(command.split()[0])}
        candidates = [f"--candidate={name}={command}" for name, command in shells.items()]
        control = f"--control=simi={SIMI} -o posix"
        done = self.difftest("run", "--timeout=120", "--json=-", control, *candidates, CORPUS / "shell-bugs")
        page = (CORPUS.parent / "docs/exploring.md").read_text()
        cases = json.loads(done.stdout)["cases"]
        self.assertEqual(len(cases), page.count("](../corpus/shell-bugs/"))
        for case in cases:
            file = Path(case["name"])
            with self.subTest(file.name):
                lines = file.read_text().splitlines()
                self.assertLessEqual(sum(not line.startswith("#") for line in lines), 5)
                named = re.fullmatch(r"# Broken by (.*?)\. XCU .*: .*", lines[0])[1]
                self.assertIn(f"/{file.name}) | {named} |", page)
                wrong = {name for name, result in case["results"].items() if result["verdict"] != "PASS"}
                self.assertEqual(wrong, set(named.split(", ")) & set(shells))

    def test_every_case_has_an_expectation(self):
        for file in filter(Path.is_file, CORPUS.rglob("*")):
            text = file.read_text()
            if file.suffix == ".sh" or "#: simi-case" in text:
                self.assertIn("\n#: expect ", text, file)

    def test_every_init_must_reach_its_end(self):
        scripts = list(CORPUS.glob("init/*.sh"))
        self.assertGreaterEqual(len(scripts), 21)
        last_call = re.compile(r"^#: expect calls-match .*\\n\\z'$|^#\| switch_root .*\n\Z", re.MULTILINE)
        for script in scripts:
            self.assertRegex(script.read_text(), last_call, script)


if __name__ == "__main__":
    unittest.main()
