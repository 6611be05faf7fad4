"""Prompts, start-up files, and what does and does not end an interactive shell."""

import os
import pwd
import signal
import socket
import time

from terminal import PROMPT, ShellTest, ctrl

SIGN = "#" if os.geteuid() == 0 else "$"


class Prompts(ShellTest):
    def prompt(self, text, setup=":", **env):
        """What PS1=text shows."""
        errors = self.piped(f'{setup}; PS1="<$text>"\n', text=text, **env).stderr
        return errors[errors.index("<") + 1 : errors.rindex(">")]

    def test_the_default_shows_the_directory(self):
        shell = self.start(PS1=None, PS2=None, prompt=f"~ {SIGN} ")
        shell.type("cd /usr &&\r")
        shell.expect("\n> ")
        shell.type(":\r")
        shell.expect(f"/usr {SIGN} ")

    def test_expansions(self):
        self.assertEqual(self.prompt("$x $((x * 7)) $(echo c) `echo d` $? '\"", "x=6"), "6 42 c d 0 '\"")

    def test_escapes(self):
        host = socket.gethostname()
        self.assertEqual(
            self.prompt(r"\u \h \H"), f"{pwd.getpwuid(os.geteuid())[0]} {host.split('.')[0]} {host}"
        )
        self.assertEqual(self.prompt(r"\$x \[\e[1m\]\a\n\101\x42 \!"), f"{SIGN}x \x1b[1m\a\nAB 2")
        self.assert_matches(self.prompt(r"\t \A"), r"\d\d:\d\d \d\d:\d\d")

    def test_the_time_is_utc_where_there_is_no_date(self):
        before = time.strftime("%H:%M", time.gmtime())
        shown = self.prompt(r"\t", PATH="/missing", TZ="EAST-5")
        self.assertIn(shown, (before, time.strftime("%H:%M", time.gmtime())))

    def test_directories(self):
        self.write("a/b/file")
        self.assertEqual(self.prompt(r"\w \W", "cd a/b"), "~/a/b b")
        self.assertEqual(self.prompt(r"\w \W", "cd /"), "/ /")
        self.assertEqual(self.prompt(r"\w", "cd /usr", HOME="/us"), "/usr")

    def test_a_directory_name_stays_text(self):
        self.write("$(echo x)\\n\x1b/file")
        self.assertEqual(self.prompt(r"\W", "cd ./*x*"), "$(echo x)\\n^[")

    def test_an_exclamation_mark_is_the_history_number_in_posix_mode(self):
        self.assertEqual(self.prompt("! !!"), "! !!")
        self.assertEqual(self.prompt("! !!", "set -o posix"), "2 !")

    def test_a_prompt_does_not_change_the_status(self):
        self.assertEqual(self.piped("(exit 3)\necho $?\n", PS1="$(false)").stdout, "3\n")

    def test_a_broken_prompt_leaves_the_shell_usable(self):
        for text in ("$(", "${x?}", "$((1 / 0))"):
            self.assertEqual(self.piped("echo alive\n", PS1=text).stdout, "alive\n")

    def test_without_a_terminal_prompts_go_to_standard_error(self):
        result = self.piped("read x &&\necho $x\ndata\n")
        self.assertEqual(result.stdout, "data\n")
        self.assertIn(f"{PROMPT}more> {PROMPT}", result.stderr)


class StartUp(ShellTest):
    def test_env_is_expanded_and_read(self):
        self.write("rc", "from=env")
        self.assertEqual(self.start(ENV="$HOME/rc").run("echo $from"), "env\n")

    def test_a_login_shell_reads_the_profile_and_then_env(self):
        self.write(".profile", f"order=profile ENV=$HOME/rc PS1='{PROMPT}'")
        self.write("rc", 'order="$order env"')
        for shell in (self.start("-l"), self.start(name="-sh")):
            self.assertEqual(shell.run("echo $order"), "profile env\n")
        self.assertEqual(self.start().run("echo $order"), "\n")

    def test_an_error_in_env_still_leads_to_a_prompt(self):
        self.write("rc", "if then")
        self.assertEqual(self.start(ENV="./rc").run("echo alive"), "alive\n")


class Ending(ShellTest):
    def test_no_error_ends_the_shell(self):
        shell = self.start(controlling=False)
        for mistake in (
            "if then",
            ". /missing",
            "echo ${x?}",
            ": >/missing/x",
            "readonly r; r=1",
            "exec /missing",
        ):
            self.assertNotEqual(shell.run(mistake), "")
            self.assertNotEqual(shell.run("echo $?"), "0\n", mistake)

    def test_ctrl_d_exits_with_the_last_status(self):
        shell = self.start()
        shell.run("(exit 3)")
        shell.type(ctrl("D"))
        self.assertEqual(shell.wait(), 3)

    def test_ctrl_d_inside_a_command_is_only_a_syntax_error(self):
        shell = self.start()
        shell.run("trap 'echo ended' EXIT")
        shell.type("if true\r")
        shell.expect("more> ")
        shell.type(ctrl("D"))
        shell.expect(PROMPT)
        self.assertEqual(shell.run("echo $?"), "2\n")

    def test_ignoreeof(self):
        shell = self.start("-o", "ignoreeof")
        shell.type(ctrl("D"))
        self.assertIn("exit", shell.expect(PROMPT))
        shell.type("exit 4\r")
        self.assertEqual(shell.wait(), 4)

    def test_ignoreeof_does_not_outlast_the_terminal(self):
        shell = self.start("-o", "ignoreeof", controlling=False)
        shell.hang_up()
        self.assertEqual(shell.wait(), 0)

    def test_ctrl_c_drops_an_unfinished_command(self):
        shell = self.start()
        shell.type("echo lost &&\r")
        shell.expect("more> ")
        shell.type("echo too" + ctrl("C"))
        self.assertNotIn("lost\n", shell.expect(PROMPT))
        self.assertEqual(shell.run("echo $?"), "130\n")

    def test_ctrl_c_at_the_prompt_runs_a_trap(self):
        shell = self.start()
        shell.run("trap 'echo $((6 * 7))' INT")
        shell.type(ctrl("C"))
        shell.expect("42\n")

    def test_sigint_from_outside_gives_a_new_prompt(self):
        shell = self.start()
        shell.type("half")
        shell.expect("half")
        shell.process.send_signal(signal.SIGINT)
        shell.expect(PROMPT)
        self.assertEqual(shell.run("echo $?"), "130\n")


class FailedReads(ShellTest):
    def test_a_terminal_that_cannot_be_read_gives_a_message(self):
        shell = self.start()
        shell.run("exec 0>/dev/tty")
        shell.type("x")
        shell.expect("cannot read: Bad file descriptor")
        self.assertEqual(shell.wait(), 2)
        self.assertEqual(shell.modes(), shell.first_modes)

    def test_so_does_other_input(self):
        result = self.piped("exec </\n")
        self.assertIn("cannot read: Is a directory", result.stderr)
        self.assertEqual(result.returncode, 2)


class IdleTime(ShellTest):
    def test_tmout_ends_the_shell_and_runs_no_half_line(self):
        shell = self.start()
        shell.type("trap 'echo $((6 * 7))' EXIT; set -o ignoreeof; TMOUT=1; (exit 3)\r>ran")
        shell.expect("\n\atimed out waiting for input: auto-logout\n42\n")
        self.assertEqual(shell.wait(), 3)
        self.assertEqual(shell.modes(), shell.first_modes)
        self.assertFalse((self.home / "ran").exists())

    def test_signals_do_not_put_the_end_off(self):
        shell = self.start()
        shell.type("trap : USR1; while kill -USR1 $$; do sleep 0.2; done & TMOUT=1\r")
        shell.expect("auto-logout")

    def test_other_values_and_running_commands_have_no_limit(self):
        shell = self.start()
        self.assertEqual(shell.run("TMOUT=1; sleep 1.2; TMOUT=0; echo on"), "on\n")
        for value in ("-1", "x", "2147483647", "99999999999", ""):
            self.assertEqual(shell.run(f"TMOUT={value}; echo on"), "on\n")
