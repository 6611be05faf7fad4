"""simi does what ash does on the corpus, the torture cases and generated programs; bash does not."""

import os
import re
import unittest
from pathlib import Path

from harness import LabTest

CORPUS = Path(__file__).resolve().parents[2] / "corpus"
SIMI = os.path.abspath(os.environ.get("SIMI_STATIC") or os.environ["SIMI"])
WAYS = {"simi": SIMI, "plain": f"env SIMI_SHORTCUTS=off {SIMI}", "utilities": f"env SIMI_UTILITIES=on {SIMI}"}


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
        self.assert_all_ways_agree("run", "--corpus", CORPUS)

    def test_simi_on_generated_programs(self):
        self.assert_all_ways_agree("fuzz", "--count", 300)
        self.assert_all_ways_agree("fuzz", "--grammar", "checks", "--count", 60)

    def test_bash_diverges_in_known_ways(self):
        done = self.run_cases("--corpus", CORPUS, candidate="bash")
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        self.assertRegex(done.stdout, r"(?m)^bash DIVERGE=[1-9]")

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
