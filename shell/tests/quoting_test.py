"""What `set`, `export -p`, `readonly -p`, `trap` and `alias` print is read back by a new shell as it was.

Usage: quoting_test.py SHELL
"""

import random
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

# No piece is a letter of a command, and the shell has no PATH: badly quoted text can run nothing.
PIECES = [bytes([byte]) for byte in b"'''\"\\$`\n\t\r !#&()*;<=>?[]{|}~-_%\x01\x7f\x81\xff"] + [
    b"$_",
    b"$(_)",
    b"\\\n",
    b"'\\''",
    b"$'",
    "é€".encode(),
]
TRAPS = [b"USR1", b"USR2", b"ALRM", b"TERM", b"WINCH", b"RTMIN+1", b"RTMAX-1"]


def make_values():
    dice = random.Random(1)
    made = [b"".join(dice.choices(PIECES, k=dice.randrange(1, 12))) for _ in range(400)]
    return [b"", b"'", b"''", b"\\", b"\n", b"--", bytes(range(1, 256)), b"'_" * 5000, *made]


class ReadBack(unittest.TestCase):
    locale = "C"

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.values = make_values()
        self.names = [b"v%d" % number for number in range(1, len(self.values) + 1)]

    def shell(self, script, arguments=()):
        (self.folder / "script").write_bytes(script)
        done = subprocess.run(
            # `trap` also lists the signals that were ignored on entry, as two are in a background job.
            ["/usr/bin/env", "--default-signal", SHELL, "script", *arguments],
            cwd=self.folder,
            env={"PATH": "/nonexistent", "LC_ALL": self.locale},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=120,
        )
        self.assertEqual((done.returncode, done.stderr), (0, b""))
        return done.stdout

    def listing(self, keyword, command):
        """Each value reaches the shell as an argument, so that no quoting of ours is involved."""
        lines = [b'%s %s="${%s}"\n' % (keyword, name, name[1:]) for name in self.names]
        return self.shell(b"".join(lines) + command, self.values)

    def check_variables(self, keyword, command):
        show = b"".join(b'printf "%%s\\0" "${%s?}"\n' % name for name in self.names)
        self.assertEqual(self.shell(self.listing(keyword, command) + show).split(b"\0")[:-1], self.values)

    def check_operands(self, command, listing, expected):
        """The operands that `command` would be given, were the listing run."""
        show = b'show() { printf "%%s\\0" "$@"; }; alias %s=show\n' % command
        self.assertEqual(self.shell(show + listing).split(b"\0")[:-1], expected)

    def test_set(self):
        self.check_variables(b"", b"set")

    def test_export(self):
        self.check_variables(b"export", b"export -p")

    def test_readonly(self):
        self.check_variables(b"readonly", b"readonly -p")

    def test_alias(self):
        one_by_one = b"".join(b'printf "alias "; alias %s\n' % name for name in self.names)
        expected = [name + b"=" + value for name, value in zip(self.names, self.values, strict=True)]
        self.check_operands(b"alias", self.listing(b"alias", one_by_one), expected)

    def test_trap(self):
        script, expected = b"", []
        # As an action, a lone hyphen resets the trap.
        actions = [value for value in self.values if value != b"-"]
        for index, action in enumerate(actions):
            condition = TRAPS[index % len(TRAPS)]
            script += b'trap -- "${%d}" %s; trap; trap - %s\n' % (index + 1, condition, condition)
            expected += [b"--", action, condition]
        self.check_operands(b"trap", self.shell(script, actions), expected)


class ReadBackInUtf8(ReadBack):
    locale = "C.UTF-8"


if __name__ == "__main__":
    SHELL = Path(sys.argv.pop(1)).resolve()
    unittest.main()
