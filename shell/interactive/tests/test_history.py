"""The history list, its file, and the `history`, `fc` and `help` built-ins."""

import os

from terminal import BACKSPACE, PROMPT, UP, ShellTest, ctrl

HEADER = "#simi-history 1\n"


class Recall(ShellTest):
    def test_up_and_search(self):
        shell = self.start()
        shell.run("echo apple")
        shell.run("echo berry")
        self.assertEqual(shell.run(UP + UP + BACKSPACE), "appl\n")
        self.assertEqual(shell.run(ctrl("R") + "err"), "berry\n")

    def test_a_command_of_several_lines_comes_back_whole(self):
        shell = self.start()
        shell.type("for i in 6; do\rcat <<E\r$((i * 7))\r\rE\rdone\r")
        shell.expect("42\n\n" + PROMPT)
        shell.type(UP + "\r")
        self.assertNotIn("more>", shell.expect("42\n\n" + PROMPT))

    def test_a_line_with_a_syntax_error_can_be_mended(self):
        shell = self.start()
        shell.run("echo mended )")
        self.assertEqual(shell.run(UP + BACKSPACE), "mended\n")

    def test_history_lists_and_clears(self):
        listing = self.piped(": a\n\n: b\n: b\nhistory\nhistory 1\nhistory -c\nhistory\n").stdout
        self.assertEqual(listing, "   1 : a\n   2 : b\n   3 history\n   4 history 1\n   6 history\n")

    def test_histsize_limits_the_list(self):
        self.assertEqual(self.piped(": a\n: b\nhistory\n", HISTSIZE="2").stdout, "   2 : b\n   3 history\n")
        self.assertEqual(self.piped(": a\nhistory\n", HISTSIZE="0").stdout, "")
        self.assertEqual(self.piped("history\n", HISTSIZE="junk").stdout, "   1 history\n")

    def test_help_names_the_built_ins(self):
        self.assertLessEqual({"cd", "fc", "history", "["}, set(self.piped("help\n").stdout.split()))


class File(ShellTest):
    def test_commands_are_saved_before_they_run_and_found_by_the_next_shell(self):
        shell = self.start()
        shell.type("echo 'a\r\rb'\rkill -KILL $$\r")
        shell.wait()
        file = self.home / ".ash_history"
        self.assertEqual(file.read_text(), HEADER + "echo 'a\n\t\n\tb'\nkill -KILL $$\n")
        self.assertEqual(file.stat().st_mode & 0o777, 0o600)
        shell = self.start()
        shell.type(UP + UP + "\r")
        shell.expect("\na\n\nb\n")

    def test_two_shells_share_a_file(self):
        one, two = self.start(HISTFILE="h"), self.start(HISTFILE="h")
        one.run(": 1")
        two.run("cd /")
        one.run(": 2")
        two.run(": 3")
        self.assertEqual((self.home / "h").read_text(), HEADER + ": 1\ncd /\n: 2\n: 3\n")

    def test_an_empty_histfile_or_a_pipe_saves_nothing(self):
        self.start(HISTFILE="").run(": secret")
        self.piped(": script\n")
        self.assertEqual(list(self.home.iterdir()), [])

    def test_unsetting_histfile_stops_the_saving(self):
        shell = self.start()
        shell.run("unset HISTFILE")
        shell.run(": secret")
        self.assertNotIn("secret", (self.home / ".ash_history").read_text())

    def test_a_file_from_ash_or_an_editor(self):
        self.write("h", "\ufeff: one\r\n: two")
        self.piped(": three\n", HISTFILE="h")
        self.assertEqual(self.piped("fc -ln\n", HISTFILE="h").stdout, "\t: one\n\t: two\n\t: three\n")

    def test_a_newer_format_is_refused_and_left_alone(self):
        file = self.write("h", "#simi-history 2\n: old\n")
        result = self.piped("history\n", HISTFILE="h")
        self.assertEqual(result.stdout, "   1 history\n")
        self.assertEqual(result.stderr.count("newer"), 1)
        self.assertEqual(file.read_text(), "#simi-history 2\n: old\n")

    def test_a_long_file_is_trimmed(self):
        file = self.write("h", "".join(f": {n}\n" for n in range(5000)))
        self.piped("", HISTFILE="h")
        self.assertEqual(file.read_text(), HEADER + "".join(f": {n}\n" for n in range(4000, 5000)))

    def test_a_file_that_cannot_be_used_does_no_harm(self):
        os.mkfifo(self.home / "fifo")
        for name in ("missing/h", ".", "fifo", "/dev/null", "/dev/zero"):
            self.assertEqual(self.piped(": a\nfc -ln\n", HISTFILE=name).stdout, "\t: a\n", name)

    def test_a_failure_to_save_is_reported_once(self):
        os.symlink("loop", self.home / "loop")
        result = self.piped(": a\n: b\n", HISTFILE="loop")
        self.assertEqual(result.stderr.count("loop: "), 1)


class Fc(ShellTest):
    def fc(self, script, **env):
        result = self.piped("echo a\necho b\necho c\n" + script + "\n", **env)
        self.errors = result.stderr.replace(PROMPT, "")
        return result.stdout.removeprefix("a\nb\nc\n")

    def test_an_empty_history_lists_nothing_and_runs_nothing(self):
        self.assertEqual(self.piped("fc -l; echo $?\n").stdout, "0\n")
        self.assertIn("the history is empty", self.piped("fc -s\n").stderr)

    def test_listing(self):
        for arguments, listing in {
            "-l": "1\techo a\n2\techo b\n3\techo c\n",
            "-lr 2": "3\techo c\n2\techo b\n",
            "-ln -2": "\techo b\n\techo c\n",
            "-l -- -1": "3\techo c\n",
            "-l 2 1": "2\techo b\n1\techo a\n",
            "-l 'echo b' +2": "2\techo b\n",
            "-ln -99 99": "\techo a\n\techo b\n\techo c\n",
        }.items():
            self.assertEqual(self.fc("fc " + arguments), listing, arguments)

    def test_sixteen_commands_are_listed_by_default(self):
        listing = self.fc("".join(f": {n}\n" for n in range(20)) + "fc -ln")
        self.assertEqual(listing, "".join(f"\t: {n}\n" for n in range(4, 20)))

    def test_running_again_takes_the_place_of_fc_in_the_list(self):
        self.assertEqual(self.fc("fc -s a=x 1\nfc -ln -2"), "x\n\techo c\n\techo x\n")
        self.assertEqual(self.fc("fc -s\nfc -e - 'echo b'"), "c\nb\n")

    def test_editing(self):
        self.write("edit", "sed -i 's/echo/echo edited/' \"$1\"", 0o755)
        self.assertEqual(self.fc("fc -e ./edit 1 2", TMPDIR=str(self.home)), "edited a\nedited b\n")
        self.assertEqual(self.fc("fc", FCEDIT="sed -i s/c$/d/"), "d\n")
        self.assertEqual([path.name for path in self.home.iterdir()], ["edit"])

    def test_a_failed_editor_runs_nothing(self):
        self.assertEqual(self.fc("fc -e false\necho $?"), "1\n")

    def test_errors(self):
        for arguments, message in {"-s nothing": "nothing", "-x": "-x", "-l 1 2 3": "too many"}.items():
            self.assertNotEqual(self.fc(f"fc {arguments}\necho $?"), "0\n")
            self.assertIn(message, self.errors)
