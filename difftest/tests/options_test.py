"""Every way in which release 0.1.0 let an option of simi-difftest be written."""

import unittest

from harness import LabTest

LAB = "control= candidate= timeout= confirm= jobs= normalize= expose= no-sandbox "
REPORTS = "verbose json= junit= html= "
CAMPAIGN = LAB + REPORTS + "filter= exclude= shard= known-failures= evidence= "
RELEASED = {
    "run": CAMPAIGN + "parse-only corpus= help",
    "fuzz": CAMPAIGN + "seed= count= print help",
    "shrink": LAB + "help",
    "merge": REPORTS + "help",
    "survey": "json help",
}


class Abbreviations(LabTest):
    def test_each_keeps_its_meaning(self):
        for command, listing in RELEASED.items():
            names = {word.rstrip("="): word.endswith("=") for word in listing.split()}
            for name, takes_value in names.items():
                for start in (name[:size] for size in range(1, len(name) + 1)):
                    if sum(other.startswith(start) for other in names) > 1:
                        continue
                    with self.subTest(f"{command} --{start}"):
                        # Each of these mistakes is reported with the option's whole name.
                        word, message = ("", "needs a value") if takes_value else ("=x", "takes no value")
                        self.assert_refused(self.difftest(command, f"--{start}{word}"), f"--{name} {message}")

    def test_help_and_version(self):
        for words in (["help"], ["-h"], ["--help"], ["run", "-h"], ["survey", "x", "--help"]):
            self.assertRegex(self.difftest(*words).stdout, r"\AUsage: simi-difftest ")
        self.assertRegex(self.difftest("--version").stdout, r"\Asimi-difftest \d+\.\d+\.\d+\n\Z")
        self.assert_refused(self.difftest(), "a command is needed")
        self.assert_refused(self.difftest("walk"), "walk: no such command")


if __name__ == "__main__":
    unittest.main()
