"""Scripts on a terminal: the keyboard's signals, and `read`."""

import os
import signal
import subprocess
import termios

from terminal import PATIENCE, PROMPT, SIMI, ShellTest, ctrl

# The program says that it runs, so the signal comes while the inner subshell waits for it.
UPDATE = """trap 'echo trap' INT TERM
echo old >config
( new=$(/bin/sh -c 'echo started >&2; exec sleep 100'; echo data); echo "$new" >config )
echo "status $?"
"""


class Signals(ShellTest):
    def test_ctrl_c_ends_a_subshell_of_a_script_that_traps_it(self):
        shell = self.start("-c", UPDATE, prompt="started\n")
        shell.type(ctrl("c"))
        shell.expect("trap\nstatus 130\n")
        self.assertEqual((self.home / "config").read_text(), "old\n")

    def test_so_does_timeout(self):
        command = ["timeout", "1000", SIMI, "-c", UPDATE]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        # timeout follows its TERM with a CONT. LeakSanitizer waits for ever if that cancels its own STOP.
        env = self.environment(LSAN_OPTIONS="detect_leaks=0")
        with subprocess.Popen(command, cwd=self.home, env=env, start_new_session=True, **pipes) as limited:
            try:
                self.assertEqual(limited.stderr.readline(), "started\n")
                limited.send_signal(signal.SIGALRM)  # Its time is up.
                self.assertEqual(limited.communicate(timeout=PATIENCE)[0], "trap\nstatus 143\n")
            finally:
                if limited.returncode is None:
                    os.killpg(limited.pid, signal.SIGKILL)
        self.assertEqual((self.home / "config").read_text(), "old\n")

    def test_ctrl_c_ends_a_subshell_that_only_computes(self):
        script = "trap : INT; (echo started; while :; do x=$(echo a); done); echo status $?"
        shell = self.start("-c", script, prompt="started\n")
        shell.type(ctrl("c"))
        shell.expect("status 130\n")

    def test_a_subshell_that_kills_its_own_process_spares_the_prompt(self):
        shell = self.start()
        self.assertIn("alive\n", shell.run("( kill $(exec /bin/sh -c 'echo $PPID') ); echo alive"))


class Read(ShellTest):
    def test_a_signal_at_a_secret_brings_the_echo_back(self):
        for number in (signal.SIGINT, signal.SIGTERM):
            shell = self.start("-c", "read -s -p 'Key: ' key; echo goes on", prompt="Key: ")
            self.assertFalse(shell.modes()[3] & termios.ECHO)
            os.kill(shell.process.pid, number)
            self.assertEqual(shell.wait(), -number)
            self.assertEqual(shell.modes(), shell.first_modes)

    def test_a_count_needs_no_enter(self):
        shell = self.start("-c", "read -n 2 -p 'Two: ' x; echo \"[$x]\"", prompt="Two: ")
        shell.type("ab")
        shell.expect("[ab]")

    def test_an_interactive_shell_prompts_for_a_continued_line(self):
        shell = self.start()
        shell.type('read -p "Line: " x; echo "[$x]"\r')
        shell.expect("\nLine: ")
        shell.type("a\\\r")
        shell.expect("more> ")
        shell.type("b\r")
        shell.expect(f"[ab]\n{PROMPT}")

    def test_a_script_does_not(self):
        shell = self.start("-c", 'read -p "Line: " x; echo "[$x]"', prompt="Line: ")
        shell.type("a\\\rb\r")
        self.assertNotIn("more> ", shell.expect("[ab]"))


class FilesWithoutInterpreter(ShellTest):
    def test_one_leaves_the_session_alone(self):
        self.write("plain", "echo plain\n", 0o755)
        shell = self.start()
        self.assertEqual(shell.run("./plain"), "plain\n")
        shell.type("PS1='$(./plain)> '\r")
        shell.expect("\nplain> ")
        shell.type("history | wc -l\r")
        shell.expect("3\nplain> ")
