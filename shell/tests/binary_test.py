"""What the boot binary must be, and that it parses the scripts on this machine that busybox ash parses."""

import os
import struct
import subprocess
import sys
import unittest
from pathlib import Path

SIMI = Path(os.environ.get("SIMI_STATIC") or sys.argv[1])
IS_STATIC = "SIMI_STATIC" in os.environ
PT_DYNAMIC, PT_INTERP = 2, 3


def system_scripts():
    for folder in (
        "/usr/bin",
        "/usr/sbin",
        "/etc",
        "/usr/share/autoconf",
        "/usr/share/libtool",
        "/var/lib/dpkg/info",
    ):
        for path in Path(folder).rglob("*"):
            if not path.is_symlink() and path.is_file() and os.access(path, os.R_OK):
                with path.open("rb") as file:
                    if file.readline(80).replace(b"#! ", b"#!").split()[:1] == [b"#!/bin/sh"]:
                        yield path


def parses(shell, path):
    return subprocess.run([*shell, "-n", path], capture_output=True, timeout=60, check=False).returncode == 0


class BinaryTest(unittest.TestCase):
    @unittest.skipUnless(IS_STATIC, "only the boot binary has a size limit")
    def test_is_static_and_small(self):
        data = SIMI.read_bytes()
        self.assertLessEqual(len(data), 380_000)
        (table,) = struct.unpack_from("<Q", data, 32)
        entry_size, count = struct.unpack_from("<HH", data, 54)
        kinds = {struct.unpack_from("<I", data, table + i * entry_size)[0] for i in range(count)}
        self.assertFalse(kinds & {PT_DYNAMIC, PT_INTERP})

    def test_parses_what_ash_parses(self):
        scripts = list(system_scripts())
        self.assertGreater(len(scripts), 10)
        refused = [path for path in scripts if not parses([SIMI], path) and parses(["busybox", "ash"], path)]
        self.assertEqual(refused, [])


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
