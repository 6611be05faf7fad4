"""Job control, as a person at the terminal sees it."""

import os
import termios
import time
from pathlib import Path

from terminal import PATIENCE, PROMPT, SIMI, ShellTest, ctrl


class Jobs(ShellTest):
    def setUp(self):
        super().setUp()
        self.write("bin/waiter", '#!/bin/sh\necho waiting; read -r line; echo "got $line"', 0o755)
        self.shell = self.start(PATH=f"{self.home}/bin:/usr/bin:/bin")

    def interrupt(self, command, key):
        self.shell.type(command + "\r")
        self.shell.expect("waiting\n")
        self.shell.type(ctrl(key))
        return self.shell.expect(PROMPT)

    def notice(self, command):
        """The output of command and of empty lines after it, up to the first notice of a changed job."""
        output = self.shell.run(command)
        deadline = time.monotonic() + PATIENCE
        while not any(word in output for word in ("Done", "Stopped", "Terminated")):
            self.assertLess(time.monotonic(), deadline, output)
            output += self.shell.run("")
        return output

    def test_job_control_is_on_only_with_a_controlling_terminal(self):
        self.assertIn("m", self.shell.run("echo $-"))
        self.assertNotIn("m", self.start(controlling=False).run("echo $-"))

    def test_ctrl_c_ends_the_command_and_the_rest_of_its_line(self):
        self.assertEqual(self.interrupt("for i in 1 2; do waiter; done; echo rest", "C"), "^C\n")
        self.assertEqual(self.shell.run("echo $?"), "130\n")

    def test_ctrl_c_ends_what_the_shell_itself_is_doing(self):
        loop = "echo waiting >&2; while :; do :; done"
        for command in (loop, f"x=$({loop})", "sleep 600 & echo waiting; wait"):
            self.assertNotIn("rest", self.interrupt(f"{command}; echo rest", "C"))
            self.assertEqual(self.shell.run("echo $?"), "130\n", command)

    def test_ctrl_c_ends_a_waiting_read(self):
        self.shell.type("echo waiting; read x; echo rest\r")
        self.shell.expect("waiting\n")
        deadline = time.monotonic() + PATIENCE
        while ") S " not in Path(f"/proc/{self.shell.process.pid}/stat").read_text():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.01)
        self.shell.type(ctrl("C"))
        self.assertEqual(self.shell.expect(PROMPT), "^C\n")

    def test_ctrl_z_and_fg(self):
        self.assert_matches(self.interrupt("waiter", "Z"), r"\^Z\n?\[1\] ?\+ +Stopped +waiter\n")
        self.assertEqual(self.shell.run("echo $?"), "148\n")
        self.shell.type("fg\r")
        self.shell.expect("waiter\n")
        self.assertEqual(self.shell.run("it"), "got it\n")
        self.assertEqual(self.shell.run("jobs"), "")

    def test_ctrl_z_does_not_stop_a_command_substitution(self):
        self.shell.run("$(readlink /proc/$$/exe)")  # The kernel never stops a session leader's group.
        self.shell.type("x=$(echo $((6 * 7))! >&2; head -n 1); echo got $x\r")
        self.shell.expect("42!")
        self.shell.type("\x1a")
        self.shell.expect("^Z")
        self.assertIn("got it\n", self.shell.run("it"))

    def test_a_pipeline_is_one_job(self):
        self.assertIn("waiter | cat", self.interrupt("waiter | cat", "Z"))
        self.assertIn("Terminated", self.notice("kill %1; bg >/dev/null 2>&1"))

    def test_a_background_job_that_reads_the_terminal_stops(self):
        self.interrupt("waiter", "Z")
        self.assertIn("Stopped (SIGTTIN)", self.notice("bg"))

    def test_an_ended_job_is_noticed_once(self):
        self.assert_matches(self.notice("(exit 3) &"), r".*\[1\] ?\+ +Done\(3\) +\( ?exit 3 ?\)\n")
        self.assertEqual(self.shell.run("jobs"), "")

    def test_notify_does_not_wait_for_enter(self):
        os.mkfifo(self.home / "gate")
        self.shell.run("set -b; cat gate &")
        self.shell.type("echo ke")
        self.shell.expect("echo ke")
        (self.home / "gate").write_text("")
        self.shell.expect("Done")
        self.shell.expect(PROMPT + "echo ke")
        self.assertEqual(self.shell.run("pt"), "kept\n")

    def test_job_ids(self):
        self.shell.run("sleep 600 & tail -f /dev/null &")
        for job, number in {"%1": 1, "%-": 1, "%sle": 1, "%%": 2, "%+": 2, "'%?null'": 2}.items():
            self.assert_matches(self.shell.run(f"jobs {job}"), rf"\[{number}\][^\n]*Running[^\n]*\n")

    def test_ctrl_c_spares_background_jobs(self):
        self.shell.run("sleep 600 &")
        self.interrupt("waiter", "C")
        self.assertIn("Running", self.shell.run("jobs"))

    def test_the_terminal_goes_to_the_job_and_comes_back(self):
        self.shell.type("waiter\r")
        self.shell.expect("waiting\n")
        self.assertNotEqual(os.tcgetpgrp(self.shell.master), self.shell.process.pid)
        self.shell.run("")
        self.assertEqual(os.tcgetpgrp(self.shell.master), self.shell.process.pid)

    def test_a_stopped_job_takes_its_modes_with_it(self):
        self.interrupt("(stty -echo; waiter)", "Z")
        self.shell.type("stty -a\r")
        self.assertIn(" echo ", self.shell.expect(PROMPT))
        self.shell.type("fg\r")
        self.shell.expect("waiter")
        deadline = time.monotonic() + PATIENCE
        while self.shell.modes()[3] & termios.ECHO:
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.01)

    def test_a_killed_job_does_not_leave_its_modes_behind(self):
        self.interrupt("(stty -echo; waiter)", "C")
        self.shell.type("stty -a\r")
        self.assertIn(" echo ", self.shell.expect(PROMPT))

    def test_the_modes_are_saved_before_the_job_can_change_them(self):
        # In this shell, the parent comes back from each fork well after the child.
        self.shell.run(f"strace -o /dev/null -e 'inject=/^(fork|clone):delay_exit=300000' '{SIMI}' -i")
        self.interrupt("(stty -echo; waiter)", "Z")
        self.shell.type("stty -a\r")
        self.assertIn(" echo ", self.shell.expect(PROMPT))

    def test_stty_lasts(self):
        self.shell.run("stty erase ^H")
        self.assertIn("erase = ^H", self.shell.run("stty -a"))

    def test_exit_warns_once_of_stopped_jobs(self):
        self.interrupt("waiter", "Z")
        self.assertIn("stopped jobs", self.shell.run("exit"))
        self.shell.type("exit 5\r")
        self.assertEqual(self.shell.wait(), 5)

    def test_an_inner_shell_hands_the_terminal_back(self):
        self.shell.run('/proc/$$/exe -c "/proc/$$/exe -i; read x; echo got \\$x"')
        self.shell.type("exit\rit\r")
        self.shell.expect("got it\n")
