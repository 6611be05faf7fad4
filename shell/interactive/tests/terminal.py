"""The shell under test, named by $SIMI, on a pseudo-terminal of its own."""

import contextlib
import fcntl
import os
import re
import select
import signal
import struct
import subprocess
import tempfile
import termios
import time
import unittest
from pathlib import Path

SIMI = os.path.abspath(os.environ["SIMI"])
PATIENCE = 30  # Seconds; only a failing test waits this long.
PROMPT = "ready> "

UP, DOWN, RIGHT, LEFT = "\x1b[A", "\x1b[B", "\x1b[C", "\x1b[D"
HOME, END, DELETE, BACKSPACE, ESCAPE = "\x1b[H", "\x1b[F", "\x1b[3~", "\x7f", "\x1b"


def ctrl(letters):
    return "".join(chr(ord(letter) & 0x1F) for letter in letters)


def default_signals():
    for number in (
        signal.SIGHUP,
        signal.SIGINT,
        signal.SIGQUIT,
        signal.SIGTSTP,
        signal.SIGTTIN,
        signal.SIGTTOU,
    ):
        signal.signal(number, signal.SIG_DFL)


class Terminal:
    def __init__(self, argv, folder, env, size, controlling):
        self.master, self.slave = os.openpty()
        self.resize(*size)
        self.first_modes = self.modes()
        self.unread = ""
        self.transcript = ""

        def prepare():
            default_signals()
            if controlling:
                fcntl.ioctl(0, termios.TIOCSCTTY, 0)

        self.process = subprocess.Popen(
            argv,
            executable=SIMI,
            stdin=self.slave,
            stdout=self.slave,
            stderr=self.slave,
            cwd=folder,
            env=env,
            start_new_session=True,
            preexec_fn=prepare,
        )

    def resize(self, rows, columns):
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))

    def modes(self):
        return termios.tcgetattr(self.slave)

    def type(self, keys):
        data = keys.encode(errors="surrogateescape")
        while data:
            readable, writable, _ = select.select([self.master], [self.master], [], PATIENCE)
            if readable:
                self.receive()
            elif writable:
                data = data[os.write(self.master, data[:256]) :]
            else:
                raise AssertionError("the shell takes no input")

    def receive(self):
        # One character for each byte, so that a read may end anywhere.
        text = os.read(self.master, 65536).decode("latin-1").replace("\r", "")
        self.unread += text
        self.transcript += text

    def expect(self, text):
        """Wait for text, and return what came before it."""
        wanted = text.encode().decode("latin-1")
        deadline = time.monotonic() + PATIENCE
        while wanted not in self.unread:
            if not select.select([self.master], [], [], max(deadline - time.monotonic(), 0))[0]:
                raise AssertionError(f"no {text!r} in {self.unread[-2000:]!r}")
            self.receive()
        before, _, self.unread = self.unread.partition(wanted)
        return before.encode("latin-1").decode(errors="surrogateescape")

    def run(self, keys):
        """Type keys and Enter, and return the output between that line and the next prompt."""
        self.type(keys + "\r")
        self.expect("\n")
        return self.expect(PROMPT)

    def wait(self):
        return self.process.wait(PATIENCE)

    def hang_up(self):
        os.close(self.master)
        self.master = None

    def close(self):
        """End the shell and whatever else is in its session."""
        for stat in Path("/proc").glob("[0-9]*/stat"):
            with contextlib.suppress(OSError):
                if os.getsid(int(stat.parent.name)) == self.process.pid:
                    os.kill(int(stat.parent.name), signal.SIGKILL)
        self.process.wait()
        os.close(self.slave)
        if self.master is not None:
            self.hang_up()


class ShellTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.home = Path(folder.name).resolve()

    def environment(self, **changes):
        env = {
            "PATH": "/usr/bin:/bin",
            "HOME": str(self.home),
            "TERM": "xterm",
            "PS1": PROMPT,
            "PS2": "more> ",
        }
        env |= {name: value for name, value in os.environ.items() if name.endswith("SAN_OPTIONS")}
        return {name: value for name, value in (env | changes).items() if value is not None}

    def start(self, *args, name="sh", size=(24, 80), controlling=True, prompt=PROMPT, **env):
        terminal = Terminal([name, *args], self.home, self.environment(**env), size, controlling)
        self.addCleanup(terminal.close)
        terminal.greeting = terminal.expect(prompt)
        return terminal

    def piped(self, script, **env):
        """Run `sh -i` on a pipe."""
        return subprocess.run(
            [SIMI, "-i"],
            input=script,
            capture_output=True,
            text=True,
            cwd=self.home,
            env=self.environment(**env),
            timeout=PATIENCE,
            start_new_session=True,
        )

    def write(self, name, text="", mode=0o644):
        path = self.home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode(errors="surrogateescape"))
        path.chmod(mode)
        return path

    def assert_matches(self, text, pattern):
        self.assertTrue(re.fullmatch(pattern, text, re.DOTALL), f"{text!r} does not match {pattern!r}")
