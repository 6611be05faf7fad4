"""Usage: manual_test.py MAN_FOLDER PROGRAM...

Checks that each program's manual page and its --help name the same long options and commands.
"""

import re
import subprocess
import sys
import unittest
from pathlib import Path

PAGES, PROGRAMS = Path(sys.argv[1]), [Path(program).absolute() for program in sys.argv[2:]]


def help_text(*command):
    return subprocess.run([*command, "--help"], capture_output=True, text=True, check=True).stdout


def long_options(text):
    """Those that every program has need no mention in its own --help."""
    return set(re.findall(r"--[a-z][a-z-]*[a-z]", text)) - {"--help", "--version"}


class ManualTest(unittest.TestCase):
    def test_every_page_belongs_to_a_program(self):
        self.assertEqual({page.stem for page in PAGES.glob("*.1")}, {program.name for program in PROGRAMS})

    def test_pages_and_help_agree(self):
        for program in PROGRAMS:
            with self.subTest(program.name):
                page = (PAGES / f"{program.name}.1").read_text().replace("\\-", "-")
                text = help_text(program)
                commands = text.partition("\nCommands:\n")[2].partition("\n\n")[0]
                for command in re.findall(r"^  (\w+)", commands, re.MULTILINE):
                    self.assertRegex(page, rf"\.TP\n\.B[IR]? {command}\b")
                    text += help_text(program, command)
                self.assertIn(program.name, text)
                self.assertEqual(long_options(page), long_options(text))


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
