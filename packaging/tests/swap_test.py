"""Usage: swap_test.py SIMI_INITRAMFS

What a swap changes in a root, and which scripts stop it. The roots have the machine's static busybox.
"""

import os
import re
import shutil
import stat
import struct
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

TOOL = os.path.abspath(sys.argv[1])
BUSYBOX = Path(shutil.which("busybox")).read_bytes()
# Only its help tells the two builds apart. The boot test has a real one of each.
NEEDS_LINKS = BUSYBOX.replace(b"without $PATH search", b"#" * 20)
FOR_BASH = "#!/bin/bash\ndisks=(a b)\n"


def simi(version):
    header = b"\x7fELF\2\1" + struct.pack("<12x2s12xQ14xHH6xI52x", BUSYBOX[18:20], 64, 56, 1, 1)
    return header + b"SIMI_SHORTCUTS\0simi %s\n" % version


OLD_SIMI, SIMI = simi(b"0.1.0"), simi(b"0.2.0")


def listing(root):
    """All that can be said of each path."""
    facts = {}
    for path in (root, *root.rglob("*")):
        status = path.lstat()
        content = os.readlink(path) if path.is_symlink() else path.is_file() and path.read_bytes()
        attributes = {
            name: os.getxattr(path, name, follow_symlinks=False)
            for name in os.listxattr(path, follow_symlinks=False)
        }
        name = os.path.normpath(f"/{path.relative_to(root)}")
        facts[name] = (status.st_mode, status.st_uid, status.st_gid, status.st_mtime_ns, content, attributes)
    return facts


class RootTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)
        (self.folder / "simi").write_bytes(SIMI)
        self.root, self.new = self.folder / "root", self.folder / "new"
        self.put("bin/busybox", NEEDS_LINKS)
        self.link("bin/sh", "busybox")
        self.put("init", "#!/bin/sh\nfsck; uname\n")

    def place(self, name):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        return path

    def put(self, name, content, mode=0o755):
        path = self.place(name)
        path.write_bytes(os.fsencode(content))
        path.chmod(mode)
        return path

    def link(self, name, target):
        self.place(name).symlink_to(target)

    def swap(self, *options, status=0, old=None, new=None):
        shutil.rmtree(self.new, ignore_errors=True)
        command = [TOOL, "--shell", self.folder / "simi", *options, old or self.root, new or self.new]
        done = subprocess.run(command, capture_output=True, text=True, timeout=120)
        self.assertEqual(done.returncode, status, done.stderr)
        return done


class OnlyTheShellChanges(RootTest):
    def assert_only_what_was_named_differs(self, done, before, after):
        named = re.findall(r"^(?:added the link|set the link|simi is in) (\S+)", done.stdout, re.MULTILINE)
        differing = {path for path in before | after if before.get(path) != after.get(path)}
        self.assertEqual(differing, set(named))
        return differing

    def fill(self):
        self.link("sbin/sh", "/bin/busybox")
        self.link("usr/bin/sh", "../../bin/sh")
        self.link("bin/uname", "busybox")
        self.put("usr/local/bin/sh", b"\x7fELF another shell")
        self.put("etc/secret", "x", 0o600)
        self.put("bin/su", "x", 0o4711)
        os.mkfifo(self.root / "etc/fifo")

    def test_in_a_folder(self):
        self.fill()
        for busybox, applets in ((NEEDS_LINKS, set()), (BUSYBOX, {"/bin/mount"})):
            self.put("bin/busybox", busybox)
            done = self.swap()
            changed = self.assert_only_what_was_named_differs(done, listing(self.root), listing(self.new))
            self.assertEqual(
                changed & {"/bin/mount"} if applets else changed - {"/bin/sh", "/sbin/sh"}, applets
            )
            self.assertEqual(
                [(self.new / name).read_bytes() for name in ("sbin/sh", "usr/bin/sh")], [SIMI] * 2
            )
            self.assertIn("/usr/local/bin/sh is not the shell that /bin/sh was", done.stderr)
            self.assertIn("survey --swap", done.stdout)
        done = self.swap("--no-links")
        changed = self.assert_only_what_was_named_differs(done, listing(self.root), listing(self.new))
        self.assertEqual(changed, {"/bin/sh", "/sbin/sh"})

    def test_in_an_initramfs(self):
        def entries(image):
            lines = subprocess.check_output(["cpio", "-tvn", "--quiet", "-F", image], text=True).splitlines()
            folder = Path(tempfile.mkdtemp(dir=self.folder))
            subprocess.run(["cpio", "-id", "--quiet", "-F", image], cwd=folder, check=True)
            contents = listing(folder)
            names = (os.path.normpath("/" + line.split()[8]) for line in lines)
            return {name: (line, contents[name][4]) for name, line in zip(names, lines, strict=True)}

        self.fill()
        self.put("bin/busybox", BUSYBOX)
        subprocess.run(
            "find . | cpio -o --quiet -H newc -R 5:6 >../old.img", shell=True, cwd=self.root, check=True
        )
        old, new = self.folder / "old.img", self.folder / "new.img"
        changed = self.assert_only_what_was_named_differs(
            self.swap(old=old, new=new), entries(old), entries(new)
        )
        self.assertLessEqual({"/bin/sh", "/sbin/sh", "/bin/mount"}, changed)

    def test_a_folder_on_the_path_that_a_script_sets_counts(self):
        self.put("init", '#!/bin/sh\nexport PATH="/opt/bin:$PATH"\n')
        for name in ("opt/bin/sh", "srv/sh"):
            self.link(name, "/bin/busybox")
        self.swap()
        self.assertEqual(
            [os.readlink(self.new / name) for name in ("opt/bin/sh", "srv/sh")],
            ["../../bin/sh", "/bin/busybox"],
        )

    def test_an_upgrade_leaves_no_old_simi(self):
        self.put("bin/simi", OLD_SIMI)
        for make_sh in (
            lambda sh: sh.symlink_to("simi"),
            lambda sh: sh.hardlink_to(sh.with_name("simi")),
            lambda sh: sh.symlink_to("busybox"),
        ):
            make_sh(self.place("bin/sh"))
            self.swap()
            contents = [facts[4] for facts in listing(self.new).values()]
            self.assertEqual((contents.count(OLD_SIMI), contents.count(SIMI)), (0, 1))
            self.assertEqual(os.readlink(self.new / "bin/sh"), "simi")

    def test_the_new_file_keeps_the_owner_and_the_attributes_but_is_not_set_user_id(self):
        shell = self.put("bin/sh", NEEDS_LINKS)
        owner = (1234, 5678) if os.geteuid() == 0 else (os.geteuid(), os.getegid())
        os.chown(shell, *owner)
        shell.chmod(0o4755)
        os.setxattr(shell, "user.label", b"shell\0")
        self.swap()
        mode, user, group, _, content, attributes = listing(self.new)["/bin/sh"]
        self.assertEqual((stat.S_IMODE(mode), (user, group), content), (0o755, owner, SIMI))
        self.assertEqual(attributes["user.label"], b"shell\0")

    def test_in_place(self):
        def run(*options):
            return subprocess.run([TOOL, "--in-place", *options, self.root], capture_output=True, text=True)

        self.assertIn("no /bin/simi", run().stderr)
        self.put("bin/simi", SIMI)
        self.put("lib/a.sh", "a=(b)")
        before = listing(self.root)
        self.assertEqual((run().returncode, listing(self.root)), (1, before))
        self.assertEqual(run("--force").returncode, 0)
        after = listing(self.root)
        self.assertEqual([path for path in after if after[path] != before[path]], ["/bin/sh"])
        self.assertEqual(os.readlink(self.root / "bin/sh"), "simi")


class FilesThatAreRead(RootTest):
    READS = (
        ". /lib/hooks/10-a",
        "command source /lib/hooks/10-a",
        'for f in /lib/hooks/*; do [ -e "$f" ] && . "$f"; done',
        'dir=/lib/hooks; for f in "$dir"/[0-9]*; do . $f; done',
        'for d in none hooks; do for f in /lib/$d/*; do . "${f}"; done; done',
        'all="/none /lib/hooks/10-a"; for f in $all; do . "$f"; done',
        'run() { local dir="$1"; for f in "$dir"/*; do . "$f"; done; }; run /lib/hooks',
        'run() { for f; do . "$f"; done; }; run /none /lib/hooks/*',
        'for f in "${HOOKS:-/lib/hooks}"/*; do . "$f"; done',
        '. /etc/settings; for f in "$SET_ELSEWHERE"/*; do . "$f"; done',
        ". /lib/library; run_hooks hooks",
        'for f in $(ls /lib/hooks/* | sort); do . "$f"; done',
        'for f in $(find /lib/hooks -name "1*"); do . "$f"; done',
        '. "$(dirname "$0")/lib/hooks/10-a"',
        '. "$(command -v 10-a)"',
        '. "$rootmnt/lib/hooks/$name"',
        '[ -n "$BASH_VERSION" ] || . /lib/hooks/10-a',
        'if [ "$BASH" ]; then :; else . /lib/hooks/10-a; fi',
        "[ -n $BASH ] && . /lib/hooks/10-a",
    )
    DOES_NOT_READ = (
        'for f in /lib/hooks/*; do "$f"; done; for f in /etc/*.conf; do . "$f"; done',
        'for f in /lib/hooks/*; do case $f in *.sh) . "$f" ;; *) "$f" start ;; esac; done',
        '. "$1"',
        'cd /lib/hooks; . "./$1"; . "/lib/$1"',
        'if [ "${BASH-}" ] && [ "$BASH" != /bin/sh ]; then if [ -f /x ]; then . /lib/hooks/10-a; fi; fi',
        '[ "x${BASH_VERSION-}" != x -a -n "$PS1" ] && . /lib/hooks/10-a',
        '[ -z "$ZSH_VERSION$BASH_VERSION" ] && exit\n. /lib/hooks/10-a',
        'case $BASH_VERSION in "") ;; *) . /lib/hooks/10-a ;; esac',
        "case ${0##*/} in bash | -bash) . /lib/hooks/10-a ;; esac",
        "if ! command -v shopt >/dev/null; then :; else . /lib/hooks/10-a; fi",
    )

    def test_the_dot_command_is_followed(self):
        self.put("lib/hooks/10-a", FOR_BASH)
        self.put("lib/tool", FOR_BASH)
        self.put("tool", FOR_BASH)
        self.put("etc/settings", "SET_ELSEWHERE=/lib/hooks\n", 0o644)
        self.put(
            "lib/library",
            'run_all() { for f in "/$1"/*; do . "$f"; done; }\nrun_hooks() { run_all "lib/$1"; }',
            0o644,
        )
        for line in self.READS:
            with self.subTest(line):
                self.put("init", f"#!/bin/sh\n{line}\n")
                self.assertIn("/lib/hooks/10-a: line 2: ", self.swap(status=1).stderr)
        self.assertIn("/lib/hooks/10-a will run in simi", self.swap("--force").stdout)
        for line in self.DOES_NOT_READ:
            with self.subTest(line):
                self.put("init", f"#!/bin/sh\n{line}\n")
                self.assertIn("/lib/hooks/10-a will run in /bin/bash", self.swap().stdout)

    def test_the_hooks_of_dracut_are_known(self):
        for folder in ("lib", "usr/lib", "var/lib"):
            hook = self.put(
                f"{folder}/dracut/hooks/initqueue/settled/99-nm.sh", '#!/bin/bash\n\nprintf %q "$1"\n'
            )
            self.assertIn("99-nm.sh: line 3: simi lacks printf %q", self.swap(status=1).stderr)
            self.swap("--force")
            hook.unlink()

    def test_a_use_behind_a_test_for_the_shell_does_not_count(self):
        self.put("init", "#!/bin/sh\n. /lib/a\n")
        for text, status in {
            'if [ -n "$BASH_VERSION" ]; then shopt -s x; fi': 0,
            'if [ -z "$BASH_VERSION" ]; then shopt -s x; fi': 1,
            '[ -n "$BASH_VERSION" ] || return 0\na=(b)': 0,
            'if [ -n "$BASH_VERSION" ]; then a=(b); fi': 1,  # A branch is parsed even if it is not taken.
            'f() { [ "$BASH" ] || return; declare a; }': 0,
            "if printf %q a >/dev/null 2>&1; then printf %q b; fi": 0,
            "pushd() { :; }; pushd": 0,
            "echo {a,b}": 0,  # It means the same to ash.
            "#!/bin/bash\necho {a,b}": 1,
        }.items():
            with self.subTest(text):
                self.put("lib/a", text)
                self.swap(status=status)

    def test_the_profile_of_this_machine_passes(self):
        self.put("etc/profile", Path("/etc/profile").read_bytes(), 0o644)
        self.put("etc/bash.bashrc", Path("/etc/bash.bashrc").read_text() + "a=(b)\n", 0o644)
        self.swap()
        self.put("etc/profile.d/a.sh", FOR_BASH, 0o644)
        self.assertIn("/etc/profile.d/a.sh: line 2", self.swap(status=1).stderr)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
