"""What a PASS is worth: inconclusive passes, what is no script, and directives for every case."""

import gzip
import json
import unittest
from xml.etree import ElementTree

from harness import LabTest


class Inconclusive(LabTest):
    DOUBTS = {
        "quiet.sh": ('[ "$1" = configure ] || exit 0; echo x', "no output and no change"),
        "complains.sh": ("echo only to stderr >&2", "no output and no change"),
        "undone.sh": (": >file; rm file", "no output and no change"),
        "command.sh": (
            "echo start; set -e; no-such-command; echo end",
            "the command no-such-command is missing",
        ),
        "gives-up.sh": ("no-such-command || exit 1", "the command no-such-command is missing"),
        "goes-on.sh": ("no-such-command; echo more", "the command no-such-command is missing"),
        "launches.sh": ("env no-such-command; echo more", "the command no-such-command is missing"),
        "logs.sh": ("exec 2>log; no-such-command; echo more", "the command no-such-command is missing"),
        "exits.sh": (
            "echo no disk >&2; exit 3",
            "status 3 and left no output and no change; its last message: no disk",
        ),
        "unparsed.sh": ("echo x; exit\nif", "does not parse to its end; its last message: "),
        "bad-library.sh": ("echo x; echo if >lib; . ./lib", "stopped at a syntax error"),
        "dot.sh": ("echo start; . /conf/arch.conf", "the file /conf/arch.conf is missing"),
        "argument.sh": ("#!/bin/sh /etc/rc.common\necho x", "the file /etc/rc.common is missing"),
    }
    PROOFS = {
        "prints.sh": "echo x",
        "writes.sh": ": >file",
        "fails.sh": "echo why; exit 3",
        "asks.sh": "type no-such-command; no-such-command 2>/dev/null || echo 'it: not found'",
        "calls.sh": "#: simi-case 1\n#: record mount\nmount",
        "has-a-log.sh": "#: simi-case 1\n#: file log 'sh: line 1: old: not found'\necho x",
        "expects.sh": "#: simi-case 1\n#: expect status 0\n:",
    }

    def setUp(self):
        super().setUp()
        for name, (text, _) in self.DOUBTS.items():
            self.write(f"doubts/{name}", text)
        for name, text in self.PROOFS.items():
            self.write(f"proofs/{name}", text)

    def test_they_are_marked_and_only_strict_fails_on_them(self):
        for options, status in (([], 0), (["--strict"], 1)):
            results = self.results(*options, "doubts", "proofs", candidate="again=busybox ash", status=status)
            for name, (_, reason) in self.DOUBTS.items():
                self.assertEqual(results[f"doubts/{name}"]["verdict"], "INCONCLUSIVE", name)
                self.assertIn(reason, results[f"doubts/{name}"].get("inconclusive", ""), name)
            for name in self.PROOFS:
                self.assertEqual(results[f"proofs/{name}"]["verdict"], "PASS")
                self.assertNotIn("inconclusive", results[f"proofs/{name}"], name)

    def test_every_report_counts_or_marks_them(self):
        reports = ("--json", "r.json", "--junit", "r.xml", "--html", "r.html")
        done = self.run_cases("doubts/quiet.sh", "proofs/prints.sh", *reports)
        self.assertEqual(done.returncode, 0)
        self.assertIn("INCONCLUSIVE doubts/quiet.sh [dash]: under the control", done.stdout)
        self.assertRegex(
            done.stdout, r"\npassed: 1 of 2 cases conclusive\ndash DIVERGE=0 PASS=1 .* INCONCLUSIVE=1\n\Z"
        )
        self.assertEqual(
            json.loads((self.folder / "r.json").read_text())["summary"]["dash"]["inconclusive"], 1
        )
        self.assertIn("no output", ElementTree.parse(self.folder / "r.xml").find(".//skipped").text)
        self.assertIn("<td class=other>INCONCLUSIVE", (self.folder / "r.html").read_text())

    def test_a_run_with_nothing_conclusive_fails_also_when_merged(self):
        self.write("lone/script.sh", '[ ! -f ./library ] || . "$here/library"')
        self.write("lone/library", "x=1")
        done = self.run_cases("lone", "--junit", "r.xml")
        self.assertEqual(done.returncode, 1)
        self.assertIn("failed, because nothing conclusive was seen of dash\n", done.stdout)
        self.assertEqual(len(ElementTree.parse(self.folder / "r.xml").findall(".//failure")), 1)
        for part in (1, 2):
            self.run_cases("lone", "--shard", f"{part}/2", "--json", f"{part}.json")
        merged = self.difftest("merge", "1.json", "2.json")
        self.assertEqual((merged.returncode, merged.stdout), (1, done.stdout))

    def test_a_program_that_does_nothing_gets_no_pass(self):
        results = self.results(
            "--strict", "--exclude", "expects", "doubts", "proofs", candidate="true", status=1
        )
        self.assertEqual({result["verdict"] for result in results.values()}, {"DIVERGE", "INCONCLUSIVE"})


class WhatIsRun(LabTest):
    def test_what_is_no_script_is_an_error(self):
        files = {
            "initrd.gz": (gzip.compress(b"x" * 100, mtime=0x0A0A0A0A), "--root"),
            "initrd.cpio": (b"070701" + b"0" * 104 + b".\0", "--root"),
            "root.tar": (b"a\n".ljust(257, b"\0") + b"ustar", "--root"),
            "utf-16.sh": ("echo x\n".encode("utf-16"), "NUL byte"),
        }
        for name, (content, message) in files.items():
            for options in ([], ["--parse-only"]):
                result = self.result(*options, self.write(name, content), status=1)
                self.assertEqual(result["verdict"], "ERROR")
                self.assertIn(message, result["detail"])

    def test_the_argument_in_the_first_line_reaches_the_shell(self):
        self.write("rc.common", 'echo "common, for ${1##*/} $2"')
        for line, output in (("-e", "a"), ("/etc/rc.common", "common, for a.sh start")):
            text = f"#!/bin/sh {line}\n#: simi-case 1\n#: copy /etc/rc.common rc.common\n#: args start\n"
            self.write("a.sh", text + f"#: expect stdout $'{output}\\n'\necho a; false; echo b\n")
            self.assertEqual(self.result("a.sh")["verdict"], "PASS", line)

    def test_a_copied_root_does_not_bring_its_own_shell(self):
        self.write("image/bin/sh", "#!/bin/true\n", 0o755)
        self.case("#: copy / image\n/bin/sh -c 'echo {a,b}'")
        self.assertEqual(self.result("case.sh", candidate="bash")["verdict"], "DIVERGE")

    def test_directives_for_every_case_yield_to_later_ones_and_to_its_own(self):
        self.write("first", b"\xef\xbb\xbf#: args one\r\n#: env A=1 B=1 C=1\r\n#: reply tool first\r\n")
        self.write("second", "#: env B=2 C=2\n#: reply tool args=b second\n")
        self.assert_passes(
            """
            #: env C=3
            #: reply tool args=c own
            #: expect stdout $'one 123 first second own\\n'
            echo $1 $A$B$C $(tool a) $(tool b) $(tool c)
            """,
            *("--with", "first", "--with", "second"),
        )

    def test_a_directive_wins_also_where_it_says_what_is_the_default(self):
        self.write("base", "#: via command\n#: args a\n#: stdin text\n#: user root\n")
        own = "#: via file\n#: args\n#: stdin\n#: user user\n#: expect stdout $'/script/case.sh 0 1000\\n'\n"
        self.assert_passes(own + "echo $0 $# $(cat) $(id -u)", "--with", "base")

    def test_a_reply_can_end_an_endless_wait(self):
        self.assert_passes("""
            #: reply sleep times=2
            #: reply sleep then=halt
            #: expect status 137
            #: expect calls $'sleep 1\\nsleep 1\\nsleep 1\\n'
            while :; do sleep 1; done
            """)

    def test_a_mistake_in_such_a_file_stops_the_run(self):
        self.write("a.sh", "echo a")
        for text, message in (
            ("#: mistake", "bad: line 1: 'mistake'"),
            ("#\nargs a", "line 2: a directive begins"),
        ):
            self.assert_refused(self.run_cases("--with", self.write("bad", text), "a.sh"), message)
        self.assert_refused(self.run_cases("--with", "absent", "a.sh"), "absent: no such file")

    def test_the_directives_that_come_with_simi_can_be_read(self):
        self.write("a.sh", "echo a")
        for name in ("initramfs-tools", "dracut", "rc.common", "openrc", "autoconf"):
            self.results("--with", name, "--parse-only", "a.sh", status=0)


if __name__ == "__main__":
    unittest.main()
