"""The shell stands in only for programs that it knows, and gives their result also where they are in danger.

Each test builds a root of its own, and runs a script in a copy of it with SIMI_UTILITIES on and off.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from run_scripts import STATUS_SKIPPED, confinement

SIMI = os.environ.get("SIMI_STATIC")
DONE, LEFT = "done in the shell", "left to the program"


class KnownPrograms(unittest.TestCase):
    def setUp(self):
        self.top = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.root = self.top / "root"
        for folder in ("bin", "mnt", "etc"):
            (self.root / folder).mkdir(parents=True)
        shutil.copy(SIMI, self.root / "simi")

    def install(self, program, name=None):
        """Copies a program of this machine, with its libraries."""
        source = shutil.which(program, path="/usr/bin:/bin")
        listing = subprocess.run(["ldd", source], capture_output=True, text=True, check=False).stdout
        for library in re.findall(r"/\S+", listing):
            target = self.root / library[1:]
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(library, target)
        return Path(shutil.copy(source, self.root / "bin" / (name or program)))

    def install_busybox(self, *applets):
        for applet in applets:
            (self.root / "bin" / applet).symlink_to("busybox")
        return self.install("busybox")

    def put(self, *paths, text="text\n"):
        for path in paths:
            (self.root / path).parent.mkdir(parents=True, exist_ok=True)
            (self.root / path).write_text(text)

    def run_in_copy(self, script, mode, mounts):
        copy = shutil.copytree(self.root, self.top / "copy", symlinks=True)
        words = ["--bind", copy, "/", *(word.replace("@", str(copy)) for word in mounts), "--clearenv"]
        words += ["--setenv", "PATH", "/bin", "--setenv", "SIMI_UTILITIES", mode, "--cap-drop", "ALL"]
        words += ["/simi", "-xc" if mode == "trace" else "-c", f"{script}; echo $?"]
        result = confinement.run(confinement.sandbox(*words), stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        names = sorted(str(path.relative_to(copy)) for path in copy.rglob("*"))
        subprocess.run(["chmod", "-R", "u+rwx", copy], check=True)
        shutil.rmtree(copy)
        return result.stdout.decode(), result.stderr.decode(), names

    def check(self, script, remark, *mounts):
        """The results agree, and the last remark of the trace is as given."""
        with self.subTest(script):
            self.assertEqual(self.run_in_copy(script, "on", mounts), self.run_in_copy(script, "", mounts))
            remarks = re.findall(r"# (.*)", self.run_in_copy(script, "trace", mounts)[1])
            self.assertRegex(remarks[-1], remark)

    def test_gnu_and_busybox_are_known_without_proc(self):
        self.install("cat")
        self.install_busybox("sed", "tr", "head", "readlink", "expr", "grep")
        for script in (
            "echo a | cat",
            "echo a | sed s/a/b/",
            "echo a | tr a-c d-f",
            "echo a | head -n 1",
            "echo a | grep a",
            "readlink /bin/sed",
            "expr 6 '*' 7",
        ):
            self.check(script, DONE)

    def test_a_program_is_not_known_by_its_name(self):
        for program in ("rev", "tac"):
            self.install(program, "cat")
            self.check("printf 'ab\\nc\\n' | cat", "not known as GNU's or busybox's")
        shutil.copy(SIMI, self.root / "bin/cat")
        self.check("echo 'echo a' | cat", "not known")

    def test_a_program_that_cannot_run_is_not_known(self):
        whole = self.install("uname").read_bytes()
        sparc = whole[:18] + b"\x2b" + whole[19:]
        for damaged in (sparc, whole[: len(whole) // 2], b""):
            (self.root / "bin/uname").write_bytes(damaged)
            self.check("uname -m", "not known")

    def test_a_program_that_is_replaced_is_looked_at_again(self):
        for program in ("cat", "tac", "mv"):
            self.install(program)
        self.check("echo a | cat; mv /bin/tac /bin/cat; printf 'a\\nb\\n' | cat", "not known")

    def test_an_applet_that_busybox_lacks_is_missing(self):
        busybox = self.install_busybox("cut")
        busybox.write_bytes(busybox.read_bytes().replace(b"\0cut\0", b"\0cuu\0"))
        self.check("echo ab | cut -c1", "not known")

    def test_what_depends_on_how_busybox_was_built_is_left_to_it(self):
        self.install_busybox("sed", "tr", "head", "readlink", "expr", "grep")
        self.put("script", text="s/a/b/\n")
        for script in (
            "echo a | sed -f /script -e s/b/c/",
            "echo a | sed -e p -e '#no'",
            "echo a | tr '[:lower:]' '[:upper:]'",
            "echo ab | head -c 1",
            "echo a | head -1",
            "readlink -f /bin/sed",
            "expr 2000000000 + 2000000000",
            "echo a | grep -E 'a|b'",
        ):
            self.check(script, LEFT)

    def test_brackets_in_a_locale_are_left_to_the_program(self):
        self.install("grep")
        self.check("echo ch | LC_ALL=cs_CZ.UTF-8 grep '^[^a]$'", LEFT)

    def test_rm_spares_the_root_and_mount_points(self):
        self.install("rm")
        self.put("etc/precious", "tree/a", "tree/point/b", "tree/z", "other/file")
        self.check("rm -rf /mnt", "mount point", "--bind", "@", "/mnt")
        self.check("rm -rf /tree", "mount point", "--bind", "@/other", "/tree/point")
        self.check("rm -f /tree/a /tree/z", "mount point", "--bind", "@/other/file", "/tree/z")
        self.check("rm -f /tree/a /other/file", LEFT, "--ro-bind", "@/other", "/other")

    def test_rm_finishes_after_removing_its_program(self):
        self.install("rm")
        self.put("small/a", "small/deep/b", *(f"large/{number}" for number in range(100)))
        self.check("rm -rf /bin /small", DONE)
        self.check("rm -rf /bin /large", "too many entries")

    def test_rm_leaves_a_tree_with_a_locked_folder_to_the_program(self):
        self.install("rm")
        self.install("chmod")
        self.put("tree/a", "tree/locked/b")
        self.check("chmod 555 /tree/locked; rm -rf /tree", LEFT)

    def test_a_preloaded_library_turns_the_layer_off(self):
        self.install("cat")
        self.check("echo a | cat; : >/etc/ld.so.preload; echo a | cat", "all utilities .*ld.so.preload")


if __name__ == "__main__":
    if not SIMI:
        print("skipped: SIMI_STATIC is not set")
        sys.exit(STATUS_SKIPPED)
    unittest.main()
