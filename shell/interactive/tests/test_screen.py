"""What a real terminal emulator, tmux, shows while a line is edited."""

import subprocess
import time

from terminal import PATIENCE, SIMI, ShellTest


class Screen(ShellTest):
    def tmux(self, *arguments):
        command = ["tmux", "-u", "-f", "/dev/null", "-S", self.home / ".tmux", *arguments]
        env = self.environment(PS1="> ", LC_ALL="C.UTF-8")
        return subprocess.run(
            command, env=env, cwd=self.home, check=True, capture_output=True
        ).stdout.decode()

    def open(self, rows=8):
        """Start the shell in a window ten columns wide."""
        self.tmux("new-session", "-d", "-x", "10", "-y", str(rows), SIMI, "-i")
        self.addCleanup(self.tmux, "kill-server")
        self.see([">"], (0, 2))

    def keys(self, *keys):
        self.tmux("send-keys", *keys)

    def see(self, rows, cursor):
        deadline = time.monotonic() + PATIENCE
        while True:
            *shown, place = self.tmux(
                "capture-pane", "-p", ";", "display", "-p", "#{cursor_y} #{cursor_x}"
            ).splitlines()
            screen = "\n".join(shown).rstrip().split("\n"), tuple(map(int, place.split()))
            if screen == (rows, cursor) or time.monotonic() > deadline:
                return self.assertEqual(screen, (rows, cursor))
            time.sleep(0.02)

    def test_a_line_wraps_and_unwraps(self):
        self.open()
        self.keys("abcdefgh")
        self.see(["> abcdefgh"], (1, 0))
        self.keys("ijk", "Home", "X")
        self.see(["> Xabcdefg", "hijk"], (0, 3))
        self.keys("End", *["BSpace"] * 5)
        self.see(["> Xabcdef"], (0, 9))

    def test_wide_and_combining_characters(self):
        self.open()
        self.keys("e\u0301日本語字")
        self.see(["> e\u0301日本語", "字"], (1, 2))
        self.keys("Home", "DC", "Right")
        self.see(["> 日本語字"], (0, 4))

    def test_colours_in_the_prompt_take_no_room(self):
        self.open()
        self.keys(r"PS1='\e]0;title\aa\n\[\e[1m\]b\e[m '", "Enter", "C-l", "abcdefghij")
        self.see(["a", "b abcdefgh", "ij"], (2, 2))
        self.keys("Home")
        self.see(["a", "b abcdefgh", "ij"], (1, 2))

    def test_a_line_taller_than_the_window(self):
        self.open(rows=3)
        self.keys("a" * 8 + "b" * 10 + "c" * 10 + "d" * 10 + "e")
        self.see(["c" * 10, "d" * 10, "e"], (2, 1))
        self.keys("Home", "DC")
        self.see(["> aaaaaaab", "b" * 9 + "c", "c" * 9], (0, 2))
        self.keys("End")
        self.see(["c" * 9 + "d", "d" * 9 + "e"], (2, 0))

    def test_a_command_of_several_lines(self):
        self.open()
        self.keys(": 'abcde", "Enter", "f'", "Enter", "C-l", "Up")
        self.see(["> : 'abcde", "", "f'"], (2, 2))
        self.keys("Down")
        self.see([">"], (0, 2))

    def test_a_wider_window(self):
        self.open()
        self.keys("abcdefghijkl")
        self.see(["> abcdefgh", "ijkl"], (1, 4))
        self.tmux("resize-window", "-x", "20")
        self.see(["> abcdefghijkl"], (0, 14))
        self.keys("Home", "X")
        self.see(["> Xabcdefghijkl"], (0, 3))
