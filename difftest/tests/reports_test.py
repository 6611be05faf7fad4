"""The reports, the evidence, and runs in shards."""

import hashlib
import json
import os
import pty
import re
import shutil
import subprocess
import unittest
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

from harness import DASH, DIFFTEST, LabTest

MARKUP = '</pre><script src="x">&amp;]]>'


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attributes)

    def handle_data(self, data):
        self.text += data


class ReportTest(LabTest):
    REPORTS = ("--json", "r.json", "--junit", "r.xml", "--html", "r.html")

    def setUp(self):
        super().setUp()
        self.write("cases/<img src=x>.sh", f"printf '%s \\033[2J\\377\\0\\n' '{MARKUP}'${{BASH:+!}}\n")
        self.write("cases/known.sh", "echo {a,b} >file\n")
        self.write("cases/same.sh", "echo same\n")
        self.write("cases/sub/notice.sh", "cd /none; echo on\n")
        self.case("#: mistake\n", "cases/wrong.sh")
        self.write("known.txt", "known.sh <b>braces</b>\n")
        self.arguments = ["--candidate", "bash", "--known-failures", "bash=known.txt", "cases"]

    def reports(self):
        return [(self.folder / name).read_text() for name in self.REPORTS[1::2]]


class Reports(ReportTest):
    def test_all_formats_agree_and_keep_output_as_text(self):
        done = self.run_cases(*self.arguments, *self.REPORTS)
        self.assertEqual((done.returncode, done.stderr), (1, ""))
        self.assertIn(f"    +{MARKUP}! \\x1b[2J\\xff\\x00\n", done.stdout)
        self.assertRegex(
            done.stdout,
            r"\nfailed, because dash could not be run on 1 case; bash could not be run on 1 case; "
            r"bash diverges on 1 case"
            r"\ndash DIVERGE=0 PASS=4 .*"
            r"\nbash DIVERGE=2 PASS=2 .* ERROR=1 new=1 known=1 stale=0 notices=1 INCONCLUSIVE=0\n$",
        )
        as_json, as_junit, as_html = self.reports()

        report = json.loads(as_json)
        self.assertEqual(
            (report["version"], report["failed"], report["summary"]["bash"]["DIVERGE"]), (1, True, 2)
        )

        suite = ElementTree.fromstring(as_junit).find("testsuite")
        counts = {"tests": "testcase", "failures": "*/failure", "errors": "*/error", "skipped": "*/skipped"}
        self.assertEqual([len(suite.findall(path)) for path in counts.values()], [10, 1, 2, 1])
        self.assertEqual([suite.get(name) for name in counts], ["10", "1", "2", "1"])
        self.assertEqual(
            set(ElementTree.fromstring(as_junit).attrib), {"name", "tests", "failures", "errors"}
        )
        self.assertIn(MARKUP, suite.find("*/failure").text)

        page = Page(as_html)
        self.assertEqual(page.tags & {"script", "img", "b", "link"}, set())
        self.assertEqual(page.attributes & {"src", "href"}, set())
        for text in (MARKUP, "cases/<img src=x>.sh", "<b>braces</b>", "cases/same.sh"):
            self.assertIn(text, page.text)

    def test_the_page_folds_its_diffs_and_has_all_of_them(self):
        self.write(
            "long.sh",
            'seq -f "%g$(printf %0200d)${BASH:+b}." 500 | tee a b c d e f g >&1; seq ${BASH:+2} 99 >&2',
        )
        self.run_cases("long.sh", "--html", "r.html", "--json", "r.json", candidate="bash")
        html = (self.folder / "r.html").read_text()
        self.assertNotIn("<details open", html)
        self.assertEqual(Page(html).text.count(f"+500{'0' * 200}b.\n"), 8)
        self.difftest("merge", "r.json", "--html", "merged.html")
        self.assertEqual((self.folder / "merged.html").read_text(), html)

    def test_the_page_opens_with_the_verdict_and_what_was_tested(self):
        self.case("#: parse-only\necho a\n", "cases/a-parsed.sh")
        self.run_cases(*self.arguments, "--exclude", "notice", "--html", "r.html")
        html = (self.folder / "r.html").read_text()
        dash_hash = hashlib.sha256(Path(DASH).read_bytes()).hexdigest()
        parts = [
            "<h1>Failed",
            "the folder cases",
            r"\d{4}-\d\d-\d\d",
            "BusyBox v1",
            dash_hash,
            "GNU bash, version",
        ]
        parts += [
            "2 scripts never ran",
            "a-parsed.sh",
            "notice.sh",
            "Failures: 2 cases",
            "wrong.sh",
            "known.sh",
        ]
        parts += ["Passes: 2 cases", "<tr class=parsed><th scope=row>cases/a-parsed.sh", "same.sh"]
        self.assertRegex(html, "(?s)" + ".*".join(parts))

    def test_a_report_that_cannot_be_written_is_a_failure_of_the_lab(self):
        self.assert_refused(self.run_cases("cases/same.sh", "--json", "/dev/full"), "No space left")

    def test_evidence_is_kept_only_for_what_did_not_pass(self):
        self.run_cases(*self.arguments, "--evidence", "kept")
        kept = self.folder / "kept"
        self.assertEqual(sorted(os.listdir(kept)), ["0-_img_src_x_.sh", "1-known.sh", "4-wrong.sh", "FORMAT"])
        self.assertEqual(os.listdir(kept / "1-known.sh/candidates"), ["bash"])
        self.assertIn(
            "/case/file: file 644, 4 bytes\n  | a b\n", (kept / "1-known.sh/candidates/bash/tree").read_text()
        )
        self.assert_refused(self.run_cases("cases", "--evidence", "kept"), "is not empty")

    def on_a_terminal(self, stream, **environment):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        self.addCleanup(os.close, theirs)
        streams = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, stream: theirs}
        environment["PATH"] = os.environ["PATH"]
        command = [DIFFTEST, "run", "--candidate", "dash", "cases/same.sh"]
        subprocess.run(command, cwd=self.folder, env=environment, timeout=600, **streams)
        os.write(theirs, b"THE END\n")
        shown = b""
        while b"THE END" not in shown:
            shown += os.read(ours, 4096)
        return shown

    def test_a_terminal_gets_a_progress_bar_and_colour(self):
        self.assertRegex(self.on_a_terminal("stderr"), rb"^\r\[ +\] 0/1.*\r\x1b\[KTHE END")
        self.assertIn(b"\x1b[32mpassed\x1b[0m", self.on_a_terminal("stdout"))
        self.assertNotIn(b"\x1b", self.on_a_terminal("stdout", NO_COLOR="1"))

    def test_a_log_gets_progress_while_a_case_runs(self):
        command = [DIFFTEST, "run", "--candidate=dash", "--timeout=600", self.write("slow.sh", "sleep 600")]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as lab:
            line = lab.stderr.readline()
            lab.terminate()
        self.assertEqual(line, "progress: 0/1 cases done\n")


class Shards(ReportTest):
    def shard(self, part, file, *extra):
        self.run_cases(*self.arguments, "--shard", part, "--json", file, *extra)
        return file

    def test_merged_shards_are_the_whole_run(self):
        whole = self.run_cases(*self.arguments, *self.REPORTS)
        expected = self.reports()
        for count in (2, 6):
            files = [self.shard(f"{part}/{count}", f"{part}.json") for part in range(count, 0, -1)]
            merged = self.difftest("merge", *files, *self.REPORTS)
            self.assertEqual((merged.returncode, merged.stdout), (whole.returncode, whole.stdout))
            self.assertEqual(self.reports(), expected)

    @unittest.skipUnless(shutil.which("parallel"), "needs GNU parallel")
    def test_the_recipe_for_parallel_in_the_manual(self):
        manual = (Path(__file__).parents[2] / "docs/difftest.md").read_text()
        recipe = re.search(r"```sh\n(seq .*?)```", manual, re.DOTALL)[1]
        on_our_cases = f'[ $1 = merge ] || set -- "$@" --candidate bash cases\nexec "{DIFFTEST}" "$@"\n'
        self.write("bin/simi-difftest", "#!/bin/sh\n" + on_our_cases, 0o755)
        environment = {"PATH": f"{self.folder}/bin:{os.environ['PATH']}", "HOME": str(self.folder)}
        done = self.difftest(recipe, program=["sh", "-c"], env=environment)
        self.assertIn("\nbash DIVERGE=2 PASS=2 ", done.stdout, done.stderr)
        self.assertIn("cases/known.sh", (self.folder / "report.html").read_text())

    def test_the_shards_of_release_0_1_0_are_merged(self):
        stored = sorted(Path(__file__).parent.glob("stored/shard-*.json"))
        done = self.difftest("merge", *stored, *self.REPORTS, "--coverage", "lcov")
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        self.assertRegex(done.stdout, r"\nbash DIVERGE=1 PASS=1 .* known=1 .* INCONCLUSIVE=1\n")
        self.assertIn("SF:/script/same.sh\nDA:1,1\n", (self.folder / "lcov").read_text())
        self.assertIn("echo same", self.reports()[2])

    def test_a_reformatted_report_is_read(self):
        report = json.loads((self.folder / self.shard("1/1", "1.json")).read_text())
        self.write("1.json", b"\xef\xbb\xbf" + json.dumps(report, indent=2, sort_keys=True).encode())
        self.assertIn("\nbash DIVERGE=2 PASS=2 ", self.difftest("merge", "1.json").stdout)

    def test_anything_but_each_shard_once_is_refused(self):
        first = self.shard("1/2", "1.json")
        text = (self.folder / self.shard("2/2", "2.json")).read_text()
        self.assert_refused(self.difftest("merge", first), "shard 2/2 is missing")
        self.assert_refused(self.difftest("merge", first, first), "shard 1/2 is also in")
        other = self.shard("2/2", "other.json", "--exclude", "same")
        self.assert_refused(self.difftest("merge", first, other), "other.json: not the same cases")
        damaged = {
            text[:-20]: "parse error",
            text.replace('"version":1', '"version":2'): "needs a newer simi-difftest",
            text.replace('"index":1,', '"index":0,'): "each of the 5 cases once",
            "[]": "not a report of simi-difftest",
        }
        for content, message in damaged.items():
            self.write("2.json", content)
            self.assert_refused(self.difftest("merge", first, "2.json"), message)


if __name__ == "__main__":
    unittest.main()
