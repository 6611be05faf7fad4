"""liveness-check as its users meet it. Usage: program_test.py PROGRAM"""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

PROGRAM = os.path.abspath(sys.argv.pop(1))
DIRTY = "#!/bin/sh\ncurl u\n"
CLEAN = """#!/bin/sh
fetch() { curl -fsSm 5 "$1"; }
version=$(sudo curl --max-time 9 "$url")
cat <<END
`wget -q --timeout=3 -O- "$url"`
END
timeout 10 wget "$url"
serve &
server=$!
for part in 1 2 3; do
  env X=1 /usr/bin/curl --connect-timeout 2 -O "$url/$part" &
done
wait
1; 2; 3; 4; 5; 6
"""


class InFolder(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(os.fsencode(text))

    def check(self, *arguments, within="."):
        environment = {**os.environ, "GIT_CEILING_DIRECTORIES": str(self.folder.parent)}
        options = {"cwd": self.folder / within, "env": environment, "errors": "replace", "timeout": 60}
        return subprocess.run([PROGRAM, *arguments], capture_output=True, **options)

    def expect(self, arguments, status, lines, **options):
        """`lines` are the output's lines without their messages."""
        done = self.check(*arguments, **options)
        seen = [": ".join(line.split(": ")[:2]) for line in done.stdout.splitlines()]
        self.assertEqual((done.returncode, seen), (status, lines), done)

    def expect_refusal(self, arguments, text):
        done = self.check(*arguments)
        self.assertEqual(done.returncode, 2)
        self.assertIn(text, done.stderr)


class Mutations(InFolder):
    def test_the_script_is_clean(self):
        self.write("a.sh", CLEAN)
        self.expect(["a.sh"], 0, [])

    def test_taking_out_a_bound_or_a_wait_turns_it_red(self):
        for piece, finding in {
            "m 5": "2:11: unbounded-network",
            "--max-time 9": "3:16: unbounded-network",
            "--timeout=3": "5:2: unbounded-network",
            "timeout 10 ": "7:1: unbounded-network",
            "--connect-timeout 2": "11:11: unbounded-network",
            "wait": "11:3: unsupervised-spawn",
        }.items():
            with self.subTest(piece):
                self.write("a.sh", CLEAN.replace(piece, ""))
                self.expect(["a.sh"], 1, [f"a.sh:{finding}"])

    def test_taking_out_the_pid_turns_it_red(self):
        self.write("a.sh", CLEAN.replace("$!", "").replace("wait\n1; 2; 3; 4;", "1; 2; 3; 4; wait;"))
        self.expect(["a.sh"], 1, ["a.sh:8:1: unsupervised-spawn"])


class Files(InFolder):
    def test_without_paths_it_reads_what_git_tracks(self):
        self.write("a b.sh", ":\ncurl u")
        self.write("sub/tool", "#!/usr/bin/env -S bash -e\ncurl u")
        self.write("other", "#!/usr/bin/python3 sh\ncurl u")
        self.write("deleted.sh", DIRTY)
        self.expect_refusal([], "git")
        subprocess.run("git init -q && git add . && rm deleted.sh", shell=True, cwd=self.folder, check=True)
        self.write("untracked.sh", DIRTY)
        for within in (".", "sub"):
            self.expect(
                [], 1, ["a b.sh:2:1: unbounded-network", "sub/tool:2:1: unbounded-network"], within=within
            )

    def test_a_folder_is_searched_and_each_file_checked_once(self):
        self.write("d/a", DIRTY)
        self.write("d/notes", "curl u")
        os.symlink(".", self.folder / "d/loop")
        os.mkfifo(self.folder / "d/fifo.sh")
        self.expect(["d", "./d/a"], 1, ["d/a:2:1: unbounded-network"])

    def test_a_folder_that_only_has_the_name_of_one_that_is_read_is_left_alone(self):
        self.write("a/init", '#!/bin/sh\nfor f in /hooks/*; do . "$f"; done')
        self.write("a/hooks/read", "curl u")
        self.write("b/notes", "")
        self.write("b/hooks/notes", "curl u")
        self.expect(["."], 1, ["a/hooks/read:1:1: unbounded-network"])
        (self.folder / "a/hooks/read").unlink()
        self.expect(["."], 0, [])

    def test_an_unchecked_file_is_named_and_the_rest_are_checked(self):
        self.write("bad.sh", ":\nfi\n")
        self.write("a.sh", DIRTY)
        os.mkfifo(self.folder / "fifo")
        report = json.loads(self.check("--format", "json", "bad.sh", "gone", "fifo", "a.sh").stdout)
        self.assertEqual(
            [(f["path"], f["line"]) for f in report["unchecked"]], [("bad.sh", 2), ("gone", 1), ("fifo", 1)]
        )
        self.assertEqual(
            [(f["path"], f["class"]) for f in report["findings"]], [("a.sh", "unbounded-network")]
        )
        self.expect(["gone", "a.sh"], 2, ["gone:1:1: unchecked", "a.sh:2:1: unbounded-network"])

    def test_files_as_people_save_them(self):
        script = "#!/bin/sh\nif a; then\ncurl \\\n-m 5 u\nfi # \udcff\nwget u"
        for text in (script, "\ufeff" + script, script.replace("\n", "\r\n")):
            self.write("a", text)
            self.expect(["."], 1, ["a:6:1: unbounded-network"])
        self.write("a", script.replace("\n", "\r"))
        self.expect(["."], 2, ["a:1:1: unchecked"])
        self.expect_refusal(["--baseline", "a", "."], "its lines end in a bare carriage return")

    def test_a_comment_accepts_one_finding(self):
        self.write(
            "a.sh",
            "curl u; curl v # simi: accept unbounded-network -- why\na & # simi: accept unbounded-network",
        )
        self.expect(["a.sh"], 1, ["a.sh:1:9: unbounded-network", "a.sh:2:1: unsupervised-spawn"])

    def test_sarif(self):
        self.write("a.sh", DIRTY)
        done = self.check("--format", "sarif", "a.sh")
        (result,) = json.loads(done.stdout)["runs"][0]["results"]
        self.assertEqual((done.returncode, result["ruleId"]), (1, "unbounded-network"))
        self.assertEqual(
            result["locations"][0]["physicalLocation"]["region"], {"startLine": 2, "startColumn": 1}
        )

    def test_usage(self):
        self.assertIn("Usage: liveness-check", self.check("--help").stdout)
        self.expect_refusal(["--format", "xml"], "'xml'")
        self.expect_refusal(["--nonsense"], "--nonsense")
        self.expect_refusal(["--write-baseline"], "--baseline FILE")


class Choices(InFolder):
    def setUp(self):
        super().setUp()
        self.write("a.sh", "until [ -b /dev/sda ]; do sleep 1; done\nflock 9\n")

    def test_further_classes_are_off_until_enabled(self):
        poll, wait = "a.sh:1:1: unbounded-poll", "a.sh:2:1: unbounded-wait"
        self.expect(["."], 0, [])
        self.expect(["--enable", "unbounded-poll", "."], 1, [poll])
        self.expect(["--enable=unbounded-wait", "."], 1, [wait])
        self.expect(["--enable", "unbounded-wait", "--enable", "unbounded-poll", "."], 1, [poll, wait])
        self.expect(["--enable", "unbounded-wait,unbounded-poll", "."], 1, [poll, wait])
        for name in ("poll", ""):
            self.expect_refusal(["--enable", name, "."], f"no class '{name}'")

    def test_a_baseline_keeps_the_lines_of_a_class_that_is_off(self):
        self.expect(["--enable", "unbounded-poll", "--baseline", "base", "--write-baseline", "."], 0, [])
        self.expect(["--baseline", "base", "--write-baseline", "."], 0, [])
        self.expect(["--enable", "unbounded-poll", "--baseline", "base", "."], 0, [])
        self.write("a.sh", ":")
        self.expect(
            ["--enable", "unbounded-poll", "--baseline", "base", "."], 1, ["base:2:1: stale-baseline"]
        )

    def test_excluded_scripts_are_counted_and_not_judged(self):
        self.write("bash/b.sh", "a=(1 2)")
        self.write("c.sh", DIRTY)
        self.write("base", "c.sh:unbounded-network")
        subprocess.run("git init -q && git add .", shell=True, cwd=self.folder, check=True)
        self.expect(["--exclude", "^c", "."], 2, ["bash/b.sh:1:4: unchecked"])
        for paths in ([], ["."], ["a.sh", "bash/b.sh", "c.sh"]):
            done = self.check("--exclude", "^bash/", "--exclude", r"c\.sh$", "--baseline", "base", *paths)
            self.assertEqual((done.returncode, done.stdout), (0, ""))
            self.assertIn("1 checked, 0 unchecked, 2 excluded;", done.stderr)
        self.assertEqual(json.loads(self.check("--format=json", "--exclude=[bc][.]").stdout)["excluded"], 2)
        self.expect_refusal(["--exclude", "(", "."], "bad regular expression '('")


class Ratchet(InFolder):
    def setUp(self):
        super().setUp()
        self.write("a.sh", DIRTY)
        self.write("base", "# why\r\n\r\n./a.sh:unbounded-network\r\n")

    def test_a_listed_finding_passes_and_another_fails(self):
        self.expect(["--baseline", "base", self.folder / "a.sh"], 0, [])
        self.write("a.sh", DIRTY + "b &")
        self.expect(["--baseline", "base", "."], 1, ["a.sh:3:1: unsupervised-spawn"])

    def test_a_written_baseline_accepts_as_many_findings_as_there_were(self):
        self.write("a.sh", DIRTY + "curl v\n")
        self.expect(["--baseline", "base", "--write-baseline", "."], 0, [])
        self.write("a.sh", DIRTY + "curl v\ncurl w\n")
        self.expect(["--baseline", "base", "."], 1, ["a.sh:4:1: unbounded-network"])
        self.write("a.sh", DIRTY)
        self.expect(["--baseline", "base", "."], 1, ["base:3:1: stale-baseline"])

    def test_a_line_of_version_1_accepts_any_number(self):
        self.write("base", "# liveness-check baseline, version 1\na.sh:unbounded-network\n")
        self.write("a.sh", DIRTY + "curl v\ncurl w\n")
        self.expect(["--baseline", "base", "."], 0, [])

    def test_nothing_to_check_is_no_success_and_writes_nothing(self):
        before = (self.folder / "base").read_bytes()
        self.expect_refusal(["--exclude", "a", "."], "every script is excluded")
        (self.folder / "a.sh").unlink()
        self.expect_refusal(["--baseline", "base", "--write-baseline", "."], "no shell script was found")
        self.assertEqual((self.folder / "base").read_bytes(), before)

    def test_a_line_that_matches_nothing_fails(self):
        self.write("a.sh", CLEAN)
        self.expect(["--baseline", "base", "."], 1, ["base:3:1: stale-baseline"])
        (self.folder / "a.sh").rename(self.folder / "b.sh")
        self.expect(["--baseline", "base", "."], 1, ["base:3:1: stale-baseline"])

    def test_a_line_for_a_file_that_was_not_checked_is_not_judged(self):
        self.write("b.sh", CLEAN)
        self.expect(["--baseline", "base", "b.sh"], 0, [])
        self.write("a.sh", "\0")
        self.expect(["--baseline", "base", "."], 2, ["a.sh:1:1: unchecked"])

    def test_writing_keeps_comments_and_other_files(self):
        self.write("b.sh", "a & b &")
        self.expect(["--baseline", "base", "--write-baseline", "b.sh"], 0, [])
        lines = [
            "# liveness-check baseline, version 2",
            "# why",
            "a.sh:unbounded-network",
            "b.sh:unsupervised-spawn:2",
        ]
        self.assertEqual((self.folder / "base").read_text().splitlines(), lines)

    def test_odd_names_survive_the_round_trip(self):
        for name in ("#a", " b", "c:d", "e\nf", "\udcff"):
            self.write(name, DIRTY)
        self.assertEqual(len(self.check(".").stdout.splitlines()), 6)
        self.assertEqual(len(json.loads(self.check("--format=json", ".").stdout)["findings"]), 6)
        self.expect(["--baseline", "new", "--write-baseline", "."], 0, [])
        self.expect(["--baseline", "new", "."], 0, [])

    def test_bad_baselines_are_refused(self):
        self.expect_refusal(["--baseline", "gone", "."], "gone")
        self.expect_refusal(["--baseline", "a.sh", "--write-baseline", "."], "a.sh:2:")
        self.assertEqual((self.folder / "a.sh").read_text(), DIRTY)
        for text, message in (
            ("a.sh:unchecked", "base:1:"),
            ("a.sh:unbounded-network:0", "base:1:"),
            ("# liveness-check baseline, version 3", "version 3"),
        ):
            self.write("base", text)
            self.expect_refusal(["--baseline", "base", "."], message)


if __name__ == "__main__":
    unittest.main()
