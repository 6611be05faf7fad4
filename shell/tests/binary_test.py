"""What the boot binary must be, and that it parses the scripts on this machine that busybox ash parses."""

import os
import platform
import struct
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SIMI = Path(os.environ.get("SIMI_STATIC") or sys.argv[1])
IS_STATIC = "SIMI_STATIC" in os.environ
PT_LOAD, PT_DYNAMIC, PT_INTERP = 1, 2, 3


def segments(data):
    """The kind, offset and size in the file of each."""
    (table,) = struct.unpack_from("<Q", data, 32)
    entry_size, count = struct.unpack_from("<HH", data, 54)
    return [struct.unpack_from("<I4xQ16xQ", data, table + i * entry_size) for i in range(count)]


def starts_with_only(size):
    """Whether a copy runs `:` when the rest of its code and constants are breakpoints."""
    data = bytearray(SIMI.read_bytes())
    end = next(length for kind, offset, length in segments(data) if (kind, offset) == (PT_LOAD, 0))
    data[size:end] = b"\xcc" * (end - size)
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "simi")
        copy.write_bytes(data)
        copy.chmod(0o755)
        environment = {"PATH": "/usr/bin:/bin", "PWD": folder}
        return subprocess.run([copy, "-c", ":"], cwd=folder, env=environment, timeout=60).returncode == 0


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
        self.assertFalse({kind for kind, _, _ in segments(data)} & {PT_DYNAMIC, PT_INTERP})

    @unittest.skipUnless(IS_STATIC and platform.machine() == "x86_64", "only that binary is laid out for it")
    def test_start_up_lies_in_what_one_page_fault_maps(self):
        self.assertTrue(starts_with_only(64 << 10), "run shell/runtime/small/order_startup.py")
        self.assertFalse(starts_with_only(16 << 10))

    def test_parses_what_ash_parses(self):
        scripts = list(system_scripts())
        self.assertGreater(len(scripts), 10)
        refused = [path for path in scripts if not parses([SIMI], path) and parses(["busybox", "ash"], path)]
        self.assertEqual(refused, [])


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
