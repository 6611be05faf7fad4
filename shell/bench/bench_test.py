"""Tests of the benchmark's own logic. A script stands in for the lab, so nothing is booted or timed."""

import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import boots
import page
import presenting
from measuring import BenchError

BOOT = boots.Boot("tiny", "tiny", cmdline="root=/dev/vda", limit=0.60)
MEASURES = {"old": {"seconds": 2.0, "processes": 1200}, "new": {"seconds": 1.5, "processes": 700}}


class BenchTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.page = self.folder / "figures.md"

    def boot_with_lab_status(self, status):
        lab = self.folder / "lab"
        report = json.dumps({"measures": MEASURES})
        lab.write_text(
            f"#!/bin/sh\nprintf '%s\\n' \"$@\" >\"$0.arguments\"\necho '{report}'\nexit {status}\n"
        )
        lab.chmod(0o755)
        return boots.compare(BOOT, boots.UTILITIES_ON, Path("/simi"), lab)

    def refusal(self, *arguments):
        command = [sys.executable, "-B", Path(__file__).with_name("bench.py"), *arguments]
        done = subprocess.run(command, capture_output=True, text=True)
        self.assertNotEqual(done.returncode, 0)
        return done.stderr

    def test_a_boot_that_passes_is_a_row_and_is_held_against_its_goal(self):
        row = presenting.boot_table([self.boot_with_lab_status(0)]).splitlines()[-1]
        self.assertEqual(
            [cell.strip() for cell in row.strip("|").split("|")],
            ["tiny, SIMI_UTILITIES=on", "2.00", "1.50", "0.750", "0.600", "MISSED", "1,200", "700"],
        )
        arguments = (self.folder / "lab.arguments").read_text().splitlines()
        self.assertIn("--cmdline=root=/dev/vda SIMI_UTILITIES=on", arguments)
        self.assertIn("--shell=/simi", arguments)

    def test_a_boot_that_does_not_pass_is_no_row(self):
        with self.assertRaisesRegex(BenchError, "did not pass"):
            self.boot_with_lab_status(1)

    def test_renewing_one_section_keeps_the_other(self):
        page.renew(self.page, page.SCRIPTS, "first table\n\nsecond table\n")
        page.renew(self.page, page.BOOTS, "old boots\n")
        page.renew(self.page, page.BOOTS, "new boots\n")
        self.assertEqual(
            list(page.read_sections(self.page).items()),
            [(page.BOOTS, "new boots\n"), (page.SCRIPTS, "first table\n\nsecond table\n")],
        )

    def test_another_file_is_not_taken_for_the_page(self):
        self.page.write_text("# Notes\n")
        self.assertIn("nor an earlier page", self.refusal("boots", "--page", self.page))
        self.assertEqual(self.page.read_text(), "# Notes\n")

    def test_a_part_of_a_group_does_not_replace_its_tables(self):
        self.assertIn("whole groups", self.refusal("boots", "--skip", "openrc", "--page", self.page))


if __name__ == "__main__":
    unittest.main()
