"""Editing and completion on a real terminal. line_editor_test.cpp covers the keys one by one."""

import os
import pwd
import re
import signal
import termios

from terminal import BACKSPACE, DELETE, END, ESCAPE, HOME, LEFT, PROMPT, UP, ShellTest, ctrl

BRACKET_PASTES, PASTE_START, PASTE_END = "\x1b[?2004h", "\x1b[200~", "\x1b[201~"


class Editing(ShellTest):
    def test_arrows_home_end_and_delete(self):
        shell = self.start()
        self.assertEqual(shell.run(f"xecho ac{LEFT}b{HOME}{DELETE}{END}d"), "abcd\n")

    def test_utf8_is_edited_by_character_in_any_locale(self):
        for locale in (None, "C", "C.UTF-8"):
            shell = self.start(LC_ALL=locale)
            self.assertEqual(shell.run(f"echo é日本語{LEFT}{BACKSPACE}"), "é日語\n")

    def test_bytes_that_are_not_utf8_reach_the_command(self):
        self.assertEqual(self.start().run("printf %s \udce9x\udcff | od -An -tx1"), " e9 78 ff\n")

    def test_vi_mode(self):
        shell = self.start()
        shell.run("set -o vi")
        self.assertEqual(shell.run(f"echo one two{ESCAPE}bcwthree{ESCAPE}"), "one three\n")
        self.assertEqual(shell.run(f"{ESCAPE}kwdw"), "three\n")

    def test_a_line_longer_than_the_kernel_allows(self):
        shell = self.start()
        self.assertEqual(shell.run(f"x={'a' * 20000}; echo ${{#x}}"), "20000\n")

    def test_pasted_text_after_the_newline_is_left_for_the_command(self):
        shell = self.start()
        shell.type('read a; b=$(head -c 4)\rfirst\rtwo\recho "<$a><$b>"\r')
        shell.expect("<first><two>\n")

    def test_text_typed_during_a_command_is_kept(self):
        shell = self.start()
        os.mkfifo(self.home / "gate")
        shell.type("cat gate\r")
        with open(self.home / "gate", "w"):
            shell.type("echo $((6 * 7))\recho $((6 *")
        shell.expect("42\n")
        shell.type(" 9))\r")
        shell.expect("54\n")

    def test_pasted_tabs_stay_in_a_here_document(self):
        shell = self.start()
        shell.type("cat >table <<E\r\tone\ttwo\rE\recho $((6 * 7))\r")
        shell.expect("42\n")
        self.assertEqual((self.home / "table").read_text(), "\tone\ttwo\n")

    def test_a_pasted_tab_stays_in_a_quotation(self):
        self.assertEqual(self.start().run("echo 'one\ttwo'"), "one\ttwo\n")

    def test_a_dumb_terminal_gets_no_escape_sequences(self):
        shell = self.start(TERM="dumb", size=(0, 0))
        self.assertEqual(shell.run(f"echo ac{LEFT}b"), "abc\n")
        self.assertEqual(shell.run(f"{UP}{BACKSPACE}"), "ab\n")
        self.assertNotIn(ESCAPE, shell.transcript)

    def test_editing_without_a_controlling_terminal_or_a_window_size(self):
        shell = self.start(controlling=False, size=(0, 0), TERM=None)
        shell.type("echo lost" + ctrl("C"))
        shell.expect(PROMPT)
        self.assertEqual(shell.run(f"echo ac{LEFT}b"), "abc\n")

    def test_the_terminal_is_asked_nothing_whose_answer_a_command_could_read(self):
        for size in ((24, 80), (0, 0)):
            shell = self.start(size=size)
            shell.run("printf unfinished")
            shell.run(": " + "x" * 200 + HOME + END + ctrl("L"))
            shell.run(":")
            sequences = set(re.findall(r"\x1b(?:\[[?0-9;]*)?(.)", shell.transcript))
            self.assertLessEqual(sequences, set("ABCDHJhl"))

    def test_pasted_lines_wait_for_enter(self):
        shell = self.start()
        shell.expect(BRACKET_PASTES)
        shell.type(f"{PASTE_START}>ran\recho 'a\tb'{PASTE_END}")
        shell.expect("b'")
        self.assertFalse((self.home / "ran").exists())
        shell.type("\r")
        shell.expect("\na\tb\n")
        self.assertTrue((self.home / "ran").exists())

    def test_pastes_are_bracketed_only_while_a_line_is_edited(self):
        shell = self.start()
        shell.run("trap 'echo $((6 * 7))' USR1; echo $((6 * 9))")
        shell.expect(BRACKET_PASTES)
        shell.process.send_signal(signal.SIGUSR1)
        shell.expect("42\n" + BRACKET_PASTES)
        shell.type(ctrl("D"))
        shell.expect("\n")
        self.assertEqual(
            re.findall(r"2004(.)|(42|54)\n", shell.transcript),
            [("h", ""), ("l", ""), ("", "54"), ("h", ""), ("l", ""), ("", "42"), ("h", ""), ("l", "")],
        )

    def test_the_special_characters_of_the_terminal(self):
        for mode in ("+o", "-o"):
            shell = self.start()
            shell.run(f"set {mode} vi; stty erase '#' kill @ intr ^X eof ^O")
            self.assertEqual(shell.run("lost@echo ab#c"), "ac\n")
            shell.type("echo lost" + ctrl("X"))
            shell.expect(PROMPT)
            self.assertEqual(shell.run("echo $?"), "130\n")
            shell.type(ctrl("O"))
            self.assertEqual(shell.wait(), 0)

    def test_with_echo_off_nothing_typed_is_shown(self):
        shell = self.start()
        shell.run("stty -echo")
        shell.type("echo $((6 * 7))\r")
        self.assertEqual(shell.expect(PROMPT), "42\n")

    def test_commands_get_the_modes_that_the_shell_found(self):
        shell = self.start()
        self.assertFalse(shell.modes()[3] & termios.ICANON)
        self.assertIn(" icanon iexten echo ", shell.run("stty -a"))
        shell.type(ctrl("D"))
        self.assertEqual(shell.wait(), 0)
        self.assertEqual(shell.modes(), shell.first_modes)

    def test_input_left_non_blocking_does_not_end_the_shell(self):
        shell = self.start()
        os.set_blocking(shell.slave, False)
        self.assertEqual(shell.run("echo one"), "one\n")
        self.assertEqual(shell.run("echo two"), "two\n")

    def test_a_signal_leaves_the_line_alone(self):
        shell = self.start()
        shell.run("trap 'caught=yes' USR1")
        shell.type("echo $cau")
        shell.expect("$cau")
        for number in (signal.SIGUSR1, signal.SIGTERM, signal.SIGQUIT, signal.SIGWINCH):
            shell.process.send_signal(number)
        shell.run("ght >/dev/null")
        self.assertEqual(shell.run(UP + ctrl("W")), "yes\n")

    def test_a_hang_up_does_not_run_half_a_line(self):
        shell = self.start(controlling=False)
        shell.type(">ran")
        shell.expect(">ran")
        shell.hang_up()
        shell.wait()
        self.assertFalse((self.home / "ran").exists())


class Completion(ShellTest):
    def test_commands_of_every_kind(self):
        self.write("bin/zq-program", "echo program", 0o755)
        self.write("bin/zq-plain-file")
        shell = self.start(PATH=f"{self.home}/bin")
        shell.run("zqfunction() { echo function; }; alias zqalias='echo alias'")
        self.assertEqual(
            shell.run("zq-\t; zqf\t&& zqa\t; ech\tbuilt-in"), "program\nfunction\nalias\nbuilt-in\n"
        )

    def test_any_name_is_quoted_to_suit_the_word(self):
        name = "x a'b\"c$(>ran)`d`\\e*;&|<>#~!{,}\t\né"
        self.write(name, "found\n")
        shell = self.start()
        for word in ("x", "'x", '"x', "~/x", "$HOME/x", '"$HOME"/x', "<x"):
            shell.type(f"cat {word}\t\r")
            shell.expect("\nfound\n")
        self.assertFalse((self.home / "ran").exists())

    def test_variables(self):
        shell = self.start(zq_variable="value")
        self.assertEqual(shell.run("echo $zq_v\t"), "value\n")

    def test_users(self):
        user = pwd.getpwuid(os.geteuid())
        shell = self.start()
        self.assertEqual(shell.run(f"echo ~{user.pw_name[:-1]}\t"), user.pw_dir + "/\n")
        shell.type(f"echo ~{user.pw_name}/..\t")
        shell.expect("/../")

    def test_a_second_tab_lists_the_matches(self):
        self.write("file-b")
        self.write("file-a/inner")
        shell = self.start()
        shell.type("echo f\t\t")
        shell.expect("\nfile-a/  file-b\n")
        self.assertEqual(shell.run("a\t\t"), "file-a/inner\n")
