"""Starting programs under qemu-user, whose vfork neither shares memory nor waits for the child."""

import os
import platform
import subprocess
import sys
import tempfile
import unittest

SIMI = os.environ.get("SIMI_STATIC") or sys.argv[1]


class Spawning(unittest.TestCase):
    def check(self, script, stdout, stderr=r"\A\Z"):
        with tempfile.TemporaryDirectory() as folder:
            run = subprocess.run(
                [f"qemu-{platform.machine()}-static", SIMI, "-c", script],
                cwd=folder,
                env={"PATH": "/usr/bin:/bin"},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                timeout=60,
            )
        self.assertEqual(run.stdout, stdout)
        self.assertRegex(run.stderr, stderr)

    def test_the_error_of_exec_reaches_the_shell(self):
        self.check("./missing; echo $?", "127\n", "missing: not found")
        self.check(": >file; trap '' CHLD; x=$(./file); echo $?", "126\n", "file: Permission denied")

    def test_a_file_without_a_first_line_is_run_as_a_script(self):
        self.check("echo 'echo ran $1' >file; chmod +x file; ./file a; ./file b | cat", "ran a\nran b\n")

    def test_the_status_of_a_program_is_not_taken_for_such_an_error(self):
        for prefix in ("", "setsid"):
            script = f"for n in 2 8 13; do {prefix} /bin/sh -c 'exit $0' $n; echo $?; done"
            self.check(script, "2\n8\n13\n")

    def test_a_program_is_not_waited_for_before_its_reader_starts(self):
        self.check("yes | head -n 1; setsid yes | head -n 1", "y\ny\n")


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
