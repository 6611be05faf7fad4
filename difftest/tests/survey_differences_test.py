"""Runs each script of difftest/survey/differences.toml on the old shell and on simi.

ASH names another busybox than the one on PATH.
"""

import json
import os
import pty
import re
import select
import shutil
import subprocess
import sys
import tempfile
import termios
import unittest
from pathlib import Path

from harness import DASH, LabTest

TOP = Path(__file__).resolve().parents[2]
sys.path += [str(TOP / "tools"), str(TOP / "difftest/survey")]
import confinement  # noqa: E402
import differences  # noqa: E402

BUSYBOX = os.environ.get("ASH") or shutil.which("busybox")
PROGRAMS = {
    "ash": BUSYBOX,
    "dash": DASH,
    "bash": shutil.which("bash"),
    "simi": os.path.abspath(os.environ["SIMI"]),
}
ASH_VERSION = re.search(rb"BusyBox v(\d+\.\d+)", Path(BUSYBOX).read_bytes())[1].decode()
ROWS = [(section, row) for section in differences.sections() for row in section["row"]]


def type_at_prompt(command, keys):
    """The keys must end the shell."""
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 200))
    process = confinement.start(command, stdin=theirs, stdout=theirs, stderr=theirs)
    os.close(theirs)
    try:
        shown = b""
        while select.select([ours], [], [], confinement.LONGEST_SECONDS)[0]:
            shown += os.read(ours, 4096)
            if keys and b"prompt>" in shown:
                os.write(ours, keys.encode())
                keys = ""
    except OSError:  # The terminal is closed.
        pass
    finally:
        confinement.end_session(process)
        os.close(ours)


def result_of(row, shell, posix=False):
    """The standard output, and then the status in brackets unless it is 0."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "sh").symlink_to(PROGRAMS[shell])
        Path(folder, "script").write_text(row["script"] + "\n")
        options = ["-o", "posix"] if posix else []
        words = ["--bind", folder, "/run/work", "--chdir", "/run/work", "--clearenv"]
        for name, value in {"PATH": "/usr/bin:/bin", "TERM": "vt100", "HOME": "/run/work"}.items():
            words += ["--setenv", name, value]
        if "keys" in row:
            words += [
                "--setenv",
                "ENV",
                "./script",
                "--setenv",
                "PS1",
                "prompt>",
                "setsid",
                "-cw",
                "./sh",
                *options,
                "-i",
            ]
            type_at_prompt(confinement.machine_sandbox(*words), row["keys"])
            return Path(folder, "out").read_text().rstrip("\n") if Path(folder, "out").exists() else ""
        command = confinement.machine_sandbox(*words, "./sh", *options, "script")
        done = confinement.run(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    return done.stdout.decode(errors="backslashreplace").rstrip("\n") + (
        f"[{done.status}]" if done.status != 0 else ""
    )


class Differences(LabTest):
    def test_each_shell_gives_what_the_table_says(self):
        for section, row in ROWS:
            if "script" not in row:
                continue
            with self.subTest(row["case"]):
                gives, old = row["gives"], section["from"]
                versions = [
                    key for key in gives if key.startswith(f"{old} ") and key.split()[1] <= ASH_VERSION
                ]
                self.assertEqual(result_of(row, old), gives[max(versions, default=old)])
                self.assertEqual(result_of(row, "simi"), gives["simi"])
                if section.get("posix"):
                    self.assertEqual(result_of(row, "simi", posix=True), gives["posix"])

    def test_each_row_has_a_script_that_shows_it_or_says_why_not(self):
        for section, row in ROWS:
            with self.subTest(row["case"]):
                self.assertNotEqual("script" in row, "untested" in row)
                if "script" in row and not section.get("against_posix"):
                    self.assertGreater(len(set(row["gives"].values())), 1)

    def test_the_survey_finds_each_row_that_has_a_name(self):
        for section, row in ROWS:
            if "name" not in row:
                continue
            with self.subTest(row["case"]):
                self.write("a.sh", row["script"].encode())
                done = self.difftest("survey", "--swap", "--json", "--from", section["from"], "a.sh")
                advice = [finding.get("for_both") for finding in json.loads(done.stdout)["findings"]]
                self.assertIn(row["for_both"], advice)

    def test_the_page_is_made_from_the_table(self):
        self.assertEqual(
            differences.PAGE.read_text(), differences.page(), "run difftest/survey/differences.py page"
        )
        self.assertEqual(len(differences.GENERATED.findall(differences.page())), 3)


if __name__ == "__main__":
    unittest.main()
