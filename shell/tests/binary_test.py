"""What the boot binary must be, and that it parses the scripts on this machine that busybox ash parses."""

import os
import platform
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SIMI = Path(os.environ.get("SIMI_STATIC") or sys.argv[1]).resolve()
IS_X86_64 = platform.machine() == "x86_64"


def readelf(option):
    return subprocess.check_output(
        ["readelf", "-W", option, SIMI], env=os.environ | {"LC_ALL": "C"}, text=True
    )


def section(name):
    """Its addresses, from the start of the program."""
    found = re.search(rf" {re.escape(name)} +\w+ +(\w+) \w+ (\w+)", readelf("-S"))
    start, size = (int(number, 16) for number in found.groups())
    return range(start, start + size)


class Running:
    """The memory of a shell, as it sees it itself."""

    def __init__(self):
        script = 'while read -r line; do echo "$line"; done </proc/$$/maps'
        lines = subprocess.check_output([SIMI, "-c", script], text=True, timeout=60).splitlines()
        self.mappings = [
            (range(*(int(end, 16) for end in fields[0].split("-"))), fields[1], fields[-1])
            for fields in (line.split(maxsplit=5) for line in lines)
        ]
        self.base = min(addresses.start for addresses, _, name in self.mappings if name == str(SIMI))

    def permissions_of(self, name):
        start, stop = self.base + section(name).start, self.base + section(name).stop
        return {
            mode for addresses, mode, _ in self.mappings if addresses.start < stop and start < addresses.stop
        }


def starts_with_only(size):
    """Whether a copy runs `:` when the rest of its code is breakpoints."""
    data = bytearray(SIMI.read_bytes())
    start, end = section(".text.outlined").start + size, section(".text").stop
    data[start:end] = b"\xcc" * (end - start)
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


@unittest.skipUnless("SIMI_STATIC" in os.environ, "SIMI_STATIC is not set")
class StaticBinary(unittest.TestCase):
    def test_needs_no_other_file(self):
        self.assertNotIn("INTERP", readelf("-l"))
        self.assertNotIn("NEEDED", readelf("-d"))

    def test_has_a_build_id(self):
        self.assertRegex(readelf("-n"), r"Build ID: [0-9a-f]{40}")

    @unittest.skipIf(Path("/proc/sys/kernel/randomize_va_space").read_text() == "0\n", "nothing moves here")
    def test_is_loaded_at_another_address_each_time(self):
        self.assertGreater(len({Running().base for _ in range(3)}), 1)

    def test_only_code_can_be_run(self):
        shell = Running()
        self.assertEqual(shell.permissions_of(".text"), {"r-xp"})
        self.assertEqual(shell.permissions_of(".rodata"), {"r--p"})
        self.assertEqual([name for _, mode, name in shell.mappings if "w" in mode and "x" in mode], [])

    def test_tables_of_pointers_cannot_be_written(self):
        shell = Running()
        for name in (".data.rel.ro", ".init_array", ".dynamic"):
            self.assertEqual(shell.permissions_of(name), {"r--p"}, name)
        self.assertEqual(shell.permissions_of(".data"), {"rw-p"})

    @unittest.skipUnless(IS_X86_64, "it looks for that processor's instructions")
    def test_hundreds_of_functions_guard_their_stack(self):
        # Each reads the canary, %fs:0x28, on its way in and out. The plain -fstack-protector guards too few.
        reads = re.findall(rb"\x64[\x48\x4c]\x8b.\x25\x28\0\0\0", SIMI.read_bytes(), re.DOTALL)
        self.assertGreater(len(reads), 500)


@unittest.skipUnless(
    "SIMI_STATIC" in os.environ and IS_X86_64 and "clang version 22." in readelf("--string-dump=.comment"),
    "only the static binary for x86-64 from clang 22 is tuned",
)
class TunedBinary(unittest.TestCase):
    def test_is_small(self):
        self.assertLessEqual(SIMI.stat().st_size, 350_000)

    def test_its_relocated_data_cost_each_process_one_page(self):
        self.assertRegex(readelf("-l"), r"GNU_RELRO .* 0x001000 R ")

    def test_start_up_lies_in_what_one_page_fault_can_map(self):
        self.assertTrue(starts_with_only(64 << 10), "run shell/runtime/small/order_startup.py")
        self.assertFalse(starts_with_only(16 << 10))


class AnyBinary(unittest.TestCase):
    def test_parses_what_ash_parses(self):
        scripts = list(system_scripts())
        self.assertGreater(len(scripts), 10)
        refused = [path for path in scripts if not parses([SIMI], path) and parses(["busybox", "ash"], path)]
        self.assertEqual(refused, [])


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
