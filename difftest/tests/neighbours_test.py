"""Scripts among their neighbours: the view of a folder, --tree, and the preset for Autoconf."""

import os
import shlex
import shutil
import subprocess
import unittest
from pathlib import Path

from harness import DIFFTEST, LabTest

SIMI = os.path.abspath(os.environ["SIMI"])
STRANGER = 4321


def snapshot(folder):
    return {
        path: (status.st_mode, status.st_uid, status.st_mtime_ns, path.is_file() and path.read_bytes())
        for path in (folder, *folder.rglob("*"))
        for status in [path.lstat()]
    }


class View(LabTest):
    WORK = """
        #: simi-case 1
        #: expect stdout $'library\\n600 1000000000\\n750 1000000000\\nmore\\n'
        . "$(dirname "$0")/../lib"
        cd "$(dirname "$0")/.." && stat -c '%a %Y' secret .
        echo more >>secret; cat secret; rm -r data; mkdir new
        """

    def setUp(self):
        super().setUp()
        self.top = self.folder / "s"
        self.write("s/lib", "echo library\n")
        self.write("s/data/deep/file", "text\n")
        self.write("s/bin/a.sh", self.WORK)
        os.utime(self.write("s/secret", "", 0o600), (10**9, 10**9))
        self.top.chmod(0o750)
        os.utime(self.top, (10**9, 10**9))

    def assert_works(self, *arguments, **options):
        before = snapshot(self.top)
        result = self.result(*arguments, **options)
        self.assertEqual(result["verdict"], "PASS", result)
        self.assertEqual(snapshot(self.top), before)

    def test_times_and_modes_are_kept_and_the_files_are_never_touched(self):
        for arguments in (["s"], ["--tree", "s", "s/bin/a.sh"], ["--no-sandbox", "s"]):
            with self.subTest(arguments):
                self.assert_works(*arguments)
        self.assertEqual(self.result("s/bin/a.sh")["verdict"], "UNEXPECTED")

    @unittest.skipUnless(os.geteuid() == 0, "needs files of other users")
    def test_whoever_owns_the_files_and_runs_the_lab(self):
        self.folder.chmod(0o755)
        stranger = {"user": STRANGER, "group": STRANGER, "extra_groups": []}
        stranger["program"] = [shutil.copy(DIFFTEST, self.folder)]
        for path in snapshot(self.top):
            os.chown(path, STRANGER, STRANGER)
        for _ in range(2):
            self.assert_works("s")
            self.assert_works("s", **stranger)
            os.chown(self.top / "lib", 0, 0)

    def test_what_a_run_changes_there_is_compared_and_can_be_reproduced(self):
        changes = {
            "echo more >>lib": "+/script/lib: file 644, 18 bytes",
            "chmod 700 lib": "+/script/lib: file 700",
            "rm lib": "+/script/lib: removed",
            "rm -r data; mkdir -p data/deep": "+/script/data/deep/file: removed",
        }
        for change, diff in changes.items():
            self.write("s/bin/a.sh", f'cd "${{0%/*}}/.."; [ -z "$BASH" ] || {{ {change}; }}')
            result = self.result("s", candidate="bash", status=1)
            self.assertIn(diff, result["differences"][0]["diff"])
        self.assertIn("\nbash DIVERGE=1 ", self.difftest(program=shlex.split(result["reproduce"])).stdout)

    def test_a_file_that_is_only_touched_is_no_change(self):
        self.write("s/bin/a.sh", 'cd "${0%/*}/.."; touch lib; : >>data/deep/file')
        self.assertEqual(self.result("s")["verdict"], "INCONCLUSIVE")

    def test_a_large_folder_is_not_copied_for_a_run(self):
        with (self.top / "large").open("wb") as file:
            file.truncate(1 << 30)  # Twice what a sandbox can hold.
        self.write(
            "s/bin/a.sh", '#: simi-case 1\n#: expect stdout-match ^1073741824$\nstat -c %s "${0%/*}/../large"'
        )
        self.assertEqual(self.result("s")["verdict"], "PASS")

    def test_directives_that_name_the_folder_of_the_script_still_hold(self):
        text = '#: copy /script/lib ../lib\n#: expect stdout-match ^/script/a.sh$\n. "${0%/*}/lib"; echo "$0"'
        self.case(text, "s/bin/a.sh")
        self.assertEqual(self.result("s")["verdict"], "PASS")

    def test_a_finding_keeps_the_neighbours_that_it_needs(self):
        self.write("s/lib", "show() { echo {a,b}; }\n")
        self.write("s/bin/a.sh", '. "${0%/*}/../lib"\nx=1\nshow\n')
        self.run_cases("--findings", "found", "--filter", "a.sh", "s", candidate="bash")
        self.assertEqual(self.result("found/bash-1.sh", candidate="bash")["verdict"], "DIVERGE")
        done = self.difftest("shrink", "--candidate", "bash", "--tree", "s", "s/bin/a.sh")
        self.assertEqual((done.returncode, "x=1" in done.stdout), (0, False), done.stderr)

    def test_mistakes(self):
        self.write("outside.sh", "echo a")
        self.assert_refused(self.run_cases("--tree", "s", "outside.sh"), "outside.sh is not inside s")
        self.assert_refused(self.run_cases("--tree", "outside.sh", "outside.sh"), "is not a folder")
        self.assert_refused(self.run_cases("--tree", "s"), "name the scripts")


class Autoconf(LabTest):
    def configure(self, control, *arguments):
        command = ("--control", control, *arguments, "--with", "autoconf", "src/configure")
        return self.result(*command, candidate=SIMI)

    def test_does_this_package_configure_the_same(self):
        self.write("src/Makefile.in", "WORDS = @words@\n")
        self.write(
            "src/configure.ac",
            """
            AC_INIT([sample], [1])
            AC_CONFIG_SRCDIR([Makefile.in])
            words=one
            AC_SUBST([words])
            AC_CONFIG_FILES([Makefile])
            AC_OUTPUT
            """,
        )
        subprocess.run(["autoconf"], cwd=self.folder / "src", check=True)
        for control in ("dash", "bash"):
            result = self.configure(control, "--tree", "src")
            self.assertEqual(result["verdict"], "PASS", result)
        self.assertIn("cannot find sources", self.configure("bash")["detail"])

        script = Path(self.folder, "src/configure")
        script.write_text(script.read_text().replace("words=one\n", "words=one\nwords+=' two'\n"))
        (difference,) = self.configure("bash", "--tree", "src")["differences"]
        self.assertIn("@ /script/Makefile\n-WORDS = one two\n+WORDS = one\n", difference["diff"])


if __name__ == "__main__":
    unittest.main()
