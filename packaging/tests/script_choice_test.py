"""Usage: script_choice_test.py SIMI_INITRAMFS SIMI_DIFFTEST LIVENESS_CHECK

One table of files, and every tool takes the same ones for shell scripts.
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

INITRAMFS, DIFFTEST, LIVENESS_CHECK = (Path(program).absolute() for program in sys.argv[1:4])
SH, BASH, NO_SCRIPT = "sh", "bash", "no script"

# The path, how the file begins, and what it is. A star marks an executable.
FILES = [
    ("opt/plain", "#!/bin/sh", SH),
    ("opt/blanks", "#! /bin/sh -e", SH),
    ("opt/ash", "#!/bin/ash", SH),
    ("opt/dash", "#!/usr/bin/dash", SH),
    ("opt/simi", "#!/bin/simi", SH),
    ("opt/env", "#!/usr/bin/env sh", SH),
    ("opt/env-with-options", "#!/usr/bin/env -S LC_ALL=C sh -e", SH),
    ("opt/busybox", "#!/bin/busybox sh", SH),
    ("opt/openrc", "#!/sbin/openrc-run", SH),
    ("opt/with-mark", "\ufeff#!/bin/sh", SH),
    ("opt/crlf", "#!/bin/sh\r", SH),
    ("opt/named.sh", "", SH),
    ("opt/never-run.sh", "#!/bin/false", SH),
    ("opt/remark", "# shellcheck shell=sh", SH),
    ("opt/reader", '#!/bin/sh /opt/common\n. /opt/read; for f in /opt/read.d/*; do . "$f"; done', SH),
    ("opt/common", "", SH),
    ("opt/read", "", SH),
    ("opt/read.d/for-bash", "#!/bin/bash", SH),
    ("sbin/command*", "", SH),
    ("etc/init.d/service*", "", SH),
    ("etc/profile", "", SH),
    ("scripts/functions", "", SH),
    ("conf/conf.d/root", "", SH),
    ("usr/lib/dracut/hooks/cmdline/10-a.sh", "#!/bin/bash", SH),
    ("opt/bash", "#!/bin/bash\n. /opt/read-by-bash", BASH),
    ("opt/read-by-bash", "", BASH),
    ("opt/ksh.sh", "#!/usr/bin/env ksh", BASH),
    ("opt/zsh", "#!/bin/zsh", BASH),
    ("opt/remark.sh", "# shellcheck shell=bash", BASH),
    ("opt/python", "#!/usr/bin/python3 sh", NO_SCRIPT),
    ("opt/perl.sh", "#!/usr/bin/perl", NO_SCRIPT),
    ("opt/fish", "#!/usr/bin/fish", NO_SCRIPT),
    ("opt/notes*", "", NO_SCRIPT),
    ("sbin/not-executable", "", NO_SCRIPT),
    ("sbin/binary*", "\0", NO_SCRIPT),
    ("opt/.git/hook", "#!/bin/sh", NO_SCRIPT),
]


def paths_of(*kinds):
    return sorted(path.rstrip("*") for path, _, kind in FILES if kind in kinds)


class Choice(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        self.root = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.root)
        (self.root / "bin").mkdir()
        shutil.copy(shutil.which("busybox"), self.root / "bin/busybox")
        (self.root / "bin/sh").symlink_to("busybox")
        for name, start, _ in FILES:
            path = self.root / name.rstrip("*")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(f"{start}\nlist=(a b)\n".encode())  # Each tool names a script that has this.
            path.chmod(0o755 if name.endswith("*") else 0o644)

    def output(self, *command):
        done = subprocess.run(command, cwd=self.root, capture_output=True, text=True, timeout=300)
        return done.stderr if command[0] == INITRAMFS else done.stdout

    def named(self, *command, form=r"^/?([^:\s]+):\d+:\d+: "):
        return sorted(set(re.findall(form, self.output(*command), re.MULTILINE)))

    def test_liveness_check(self):
        self.assertEqual(self.named(LIVENESS_CHECK, "."), paths_of(SH, BASH))
        subprocess.run("git init -q && git add .", shell=True, cwd=self.root, check=True)
        self.assertEqual(self.named(LIVENESS_CHECK), paths_of(SH, BASH))

    def test_survey(self):
        for where in (["."], ["--root", "."]):
            self.assertEqual(
                self.named(DIFFTEST, "survey", *where, form=r"^/?(\S+): line "), paths_of(SH, BASH)
            )
            self.assertEqual(self.named(DIFFTEST, "survey", "--check", *where), paths_of(SH))

    def test_run(self):
        report = self.output(DIFFTEST, "run", "--candidate", "dash", "--parse-only", "--json", "-", ".")
        self.assertEqual(sorted(case["name"] for case in json.loads(report)["cases"]), paths_of(SH, BASH))

    def test_the_swap_and_so_the_hook_and_the_module(self):
        (self.root / "bin/simi").write_bytes(
            (self.root / "bin/busybox").read_bytes() + b"SIMI_SHORTCUTS simi 0.2.0\n"
        )
        (self.root / "bin/simi").chmod(0o755)
        self.assertEqual(self.named(INITRAMFS, "--in-place", ".", form=r": /(\S+): line "), paths_of(SH))


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
