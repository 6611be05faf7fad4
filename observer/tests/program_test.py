"""simi-observer as its users meet it. Usage: program_test.py PROGRAM"""

import json
import os
import pty
import select
import signal
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

PROGRAM = os.path.abspath(sys.argv.pop(1))
PATIENCE = 60
# Prints the pid of a process that has left the session, ignores SIGTERM and holds stderr.
ESCAPE = "echo $(setsid sh -c 'trap \"\" TERM; sleep 300 >&2 & echo $!')"


def observer(*arguments, **options):
    return subprocess.run([PROGRAM, *arguments], capture_output=True, text=True, timeout=PATIENCE, **options)


class InFolder(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def record(self, name):
        return json.loads((self.folder / name).read_text())


class Campaign(InFolder):
    def test_passes_and_leaves_evidence(self):
        done = observer("campaign", self.folder)
        self.assertEqual((done.returncode, done.stdout.splitlines()[-1]), (0, "14 passed, 0 failed"), done)
        cases = sorted(path.name for path in self.folder.iterdir() if path.is_dir())
        ids = {attempt for case in cases for attempt in self.record(f"{case}/opening.json")["attempts"]}
        self.assertEqual(len(ids), 28)
        for number in (8, 9, 10, 12):
            self.assertIs(self.record(f"{cases[number - 1]}/boundary.json")["child_end_observed"], False)
        self.assertIn(self.record("10-silent/boundary.json")["probe"]["condition"], ("blocked", "working"))
        self.assertEqual(self.record("01-normal/result.json")["external_effects"], "not attested")

        channel = (self.folder / "01-normal/channel.bin").read_bytes()
        self.assertEqual(channel[:8], b"SIMIOBS1")
        body = json.loads(channel[12 : 12 + int.from_bytes(channel[8:12], "big")])
        self.assertEqual((body["kind"], body["content"]), ("capture", {"task": "01-normal"}))

        again = observer("campaign", self.folder)
        self.assertEqual(again.returncode, 2)
        self.assertIn("earlier run", again.stderr)

    def test_failure_of_the_instrument_stops_it(self):
        (self.folder / "03-abort-after-effect").touch()
        done = observer("campaign", self.folder)
        self.assertEqual(
            (done.returncode, done.stdout.splitlines()[-1]), (2, "2 passed, 0 failed, 12 not run")
        )
        self.assertFalse((self.folder / "04-killed-at-barrier").exists())


class Run(InFolder):
    def start(self, *arguments):
        process = subprocess.Popen(
            [PROGRAM, "run", *arguments], stdout=subprocess.PIPE, stderr=subprocess.PIPE
        )
        self.addCleanup(process.communicate, timeout=PATIENCE)
        self.addCleanup(process.kill)
        return process

    def test_passes_on_input_output_and_status(self):
        for options in ([], ["--evidence", self.folder]):
            done = observer("run", *options, "--", "sh", "-c", "cat; echo oops >&2; exit 3", input="text")
            self.assertEqual((done.returncode, done.stdout), (3, "text"))
            self.assertEqual(done.stderr, "oops\nsimi-observer: the command ended with exit code 3\n")
        self.assertEqual(self.record("result.json")["exit"], {"code": 3})
        self.assertEqual((self.folder / "stdout.bin").read_text(), "text")

    def test_signal(self):
        done = observer("run", "sh", "-c", "kill -USR1 $$")
        self.assertEqual(done.returncode, 128 + signal.SIGUSR1)
        self.assertIn("SIGUSR1", done.stderr)

    def test_timeout_is_probed(self):
        done = observer("run", "--timeout", "0.2", "--", "sh", "-c", "trap '' TERM; while :; do :; done")
        self.assertEqual(done.returncode, 124)
        self.assertIn("timed out after 0.2 s; working: sh[", done.stderr)

    def test_ends_a_descendant_that_escaped(self):
        done = observer("run", "--", "sh", "-c", ESCAPE)
        self.assertEqual(done.returncode, 0)
        self.assertIn(f"[{int(done.stdout)}]", done.stderr)
        self.assertRaises(ProcessLookupError, os.kill, int(done.stdout), 0)

    def test_nothing_outlives_the_observer(self):
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGKILL):
            with self.subTest(number):
                process = self.start("sh", "-c", ESCAPE + "; sleep 300")
                escaped = os.pidfd_open(int(process.stdout.readline()))
                self.addCleanup(os.close, escaped)
                process.send_signal(number)
                self.assertEqual(process.wait(PATIENCE), -number)
                self.assertEqual(select.select([escaped], [], [], PATIENCE)[0], [escaped])

    def test_command_may_clean_up(self):
        process = self.start("sh", "-c", "trap 'echo tidy; exit' TERM; echo ready; while :; do :; done")
        process.stdout.readline()
        process.terminate()
        self.assertEqual(process.stdout.read(), b"tidy\n")

    def test_evidence_is_capped_but_the_output_is_not(self):
        done = observer("run", "--evidence", self.folder, "head", "-c", "3000000", "/dev/zero")
        self.assertEqual((done.returncode, len(done.stdout)), (0, 3_000_000))
        self.assertEqual((self.folder / "stdout.bin").stat().st_size, 1 << 20)
        self.assertEqual(self.record("result.json")["stdout"], {"bytes": 3_000_000, "truncated": True})

    def test_stalled_reader_does_not_stall_the_timeout(self):
        self.assertEqual(self.start("--timeout", "0.2", "--evidence", self.folder, "yes").wait(PATIENCE), 124)

    def test_closed_reader_reaches_the_command(self):
        process = self.start("--evidence", self.folder, "yes")
        process.stdout.close()
        self.assertEqual(process.wait(PATIENCE), 128 + signal.SIGPIPE)

    def test_closed_standard_streams(self):
        script = '"$0" run --timeout 30 --evidence "$1" sh -c "echo a; exit 3" <&- >&- 2>&-'
        self.assertEqual(subprocess.run(["sh", "-c", script, PROGRAM, self.folder]).returncode, 3)

    def test_command_can_use_the_terminal(self):
        pid, terminal = pty.fork()
        if pid == 0:
            os.execv(PROGRAM, [PROGRAM, "run", "--timeout", "30", "sh", "-c", "read n </dev/tty; exit $n"])
        self.addCleanup(os.close, terminal)
        os.write(terminal, b"7\n")
        self.assertEqual(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]), 7)

    def test_commands_that_cannot_be_run(self):
        script = self.folder / "script"
        self.assertEqual(observer("run", script).returncode, 127)
        script.write_text("exit $1\n")
        self.assertEqual(observer("run", script).returncode, 126)
        script.chmod(0o755)
        self.assertEqual(observer("run", script, "9").returncode, 9)

    def test_argument_that_is_not_utf8(self):
        self.assertEqual(observer("run", "--evidence", self.folder, "true", b"\xff").returncode, 0)
        self.assertEqual(self.record("opening.json")["command"], ["true", "\ufffd"])


class Usage(unittest.TestCase):
    def test_help(self):
        for arguments in (["--help"], ["run", "--help"], ["campaign", "-h"]):
            done = observer(*arguments)
            self.assertEqual((done.returncode, done.stdout[:20]), (0, "Usage: simi-observer"))

    def test_mistakes_are_named(self):
        mistakes = [([], 2, "run or campaign"), (["walk"], 2, "walk"), (["campaign"], 2, "one folder")]
        mistakes += [
            (["run"], 125, "a command"),
            (["run", "-x"], 125, "-x"),
            (["run", "--timeout"], 125, "value"),
        ]
        mistakes += [
            (["run", "--timeout", bad, "true"], 125, f"'{bad}'")
            for bad in ("", "0", "-1", "1x", "nan", "inf")
        ]
        for arguments, status, text in mistakes:
            with self.subTest(arguments):
                done = observer(*arguments)
                self.assertEqual(done.returncode, status)
                self.assertIn(text, done.stderr)


if __name__ == "__main__":
    unittest.main()
