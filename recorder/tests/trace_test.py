"""simi-trace on records of the real shell, and on made ones. Usage: trace_test.py SIMI_TRACE_PROGRAM SIMI"""

import json
import os
import re
import resource
import subprocess
import sys
import tempfile
import unittest
from collections import Counter
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import quote

READER, SIMI = (os.path.abspath(program) for program in sys.argv[1:3])
SECOND = 1000000


def made(*rows):
    """The records for rows such as "7 P 0 1 shell", numbered and with their sums."""
    numbers, lines = Counter(), []
    for row in rows:
        pid, rest = row.split(" ", 1)
        numbers[pid] *= rest[0] != "P"
        body = f"@simi1 {pid} {numbers[pid]} {rest}"
        numbers[pid] += 1
        total = 2166136261
        for byte in body.encode():
            total = (total ^ byte) * 16777619 % 2**32
        lines.append(f"{body} *{total % 10000}\n")
    return lines


# /init calls slow(), which sleeps for 2 s, and then make, whose shell runs cc for 3 of make's 4 s.
BUILD = made(
    f"7 P {SECOND} 1 shell",
    "7 F 11 0 0 % /init",
    "7 F 13 11 5 slow /lib",
    "7 L 13 0 1 0 0 ()",
    "7 L 13 2 3 5000000 0 echo",
    f"7 S {SECOND} 8 13 3 /bin/sleep",
    f"7 W {SECOND} 13 3 child",
    f"7 R {3 * SECOND} 8 0 100",
    f"7 G {3 * SECOND}",
    f"7 S {3 * SECOND} 9 11 6 /bin/make",
    f"7 W {3 * SECOND} 11 6 child",
    f"10 P {4 * SECOND} 9 shell",
    "10 F 1 0 0 % %",
    f"10 S {4 * SECOND} 12 1 1 /bin/cc",
    f"10 W {4 * SECOND} 1 1 child",
    f"10 R {7 * SECOND} 12 0 {2 * SECOND}",
    f"10 G {7 * SECOND}",
    f"10 E {7 * SECOND} 0 0 0 0 end",
    f"7 R {7 * SECOND} 9 0 {2 * SECOND}",
    f"7 G {7 * SECOND}",
    f"7 E {7 * SECOND} 0 0 0 0 end",
)


class TraceTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name).resolve()

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(text))
        return path

    def trace(self, *arguments, status=0, **options):
        done = subprocess.run(
            [READER, *arguments], cwd=self.folder, capture_output=True, text=True, timeout=300, **options
        )
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def read(self, lines, *arguments):
        return self.trace(*arguments, "-", input="".join(lines)).stdout

    def report(self, script, status):
        self.write("a.sh", script)
        return self.trace("--", SIMI, "a.sh", status=status).stdout.replace(f"{self.folder}/", "")


class Times(TraceTest):
    def test_own_waiting_and_total(self):
        rows = [" ".join(line.split()) for line in self.read(BUILD).splitlines()]
        for row in (
            "6.000 s recorded: 2 shells, 0 subshells and 3 programs",
            "Summed over all processes: 5.0 ms in the shell, 4.000 s in programs, 2.000 s waiting",
            "5.0 ms 0 5.0 ms 3 /lib:2 echo",
            "1.000 s 0 4.000 s 0 /init:6 /bin/make",
            "0 0 2.005 s 0 /init:5",
            "5.0 ms 2.000 s 2.005 s 1 slow (/lib)",
            "1.000 s 2.000 s 4.000 s 1 /bin/make",
            "2.000 s 1 /lib:3 /bin/sleep",
        ):
            self.assertIn(row, rows)
        self.assertNotIn("The record is not whole", rows)
        self.assertNotIn("Scripts that died, failed or never ended", rows)

    def test_a_child_may_write_before_its_parent_names_it(self):
        start = ["7 P 1000 1 shell", "7 F 11 0 0 % /init", "7 A 1000 11 4"]
        naming = ["7 S 1000 8 11 4 /child", "7 W 1000 11 4 child"]
        child = ["8 P 3000 7 shell", "8 F 15 0 0 % /child", "8 L 15 1 1 5000000 0 :", "8 E 8000 0 0 0 0 end"]
        end = ["7 R 8000 8 0 0", "7 G 8000", "7 E 8000 0 0 0 0 end"]
        report = self.read(made(*start, *naming, *child, *end))
        self.assertRegex(report, r"2\.0 ms +0 +7\.0 ms +0  /init:4")
        self.assertEqual(self.read(made(*start, *child, *naming, *end)), report)

    def test_a_program_that_the_command_becomes_is_timed_to_its_end(self):
        self.assertNotIn("no recorded end", self.report("exec env true\n", 0))
        rows = made("7 P 1 1 shell", "7 F 11 0 0 % /init", "7 X 5 11 1 /sbin/init")
        self.assertIn("/sbin/init  (1 with no recorded end)", self.read(rows))

    def test_calls_are_counted(self):
        report = self.report("f() { :; :; }\nfor i in 1 2 3; do f; x=$(f); done\n", 0)
        self.assertRegex(report, r" 6  f \(a\.sh\)\n")


class Endings(TraceTest):
    def test_set_e_through_functions_dot_files_and_scripts(self):
        self.write("lib", "inner() {\n  false\n}\n")
        self.write("b.sh", "set -e\n. ./lib\nouter() { inner; }\nouter\n")
        self.assertIn(
            "died of set -e with status 1\n    at lib:2 in inner\n    called from b.sh:3 in outer\n"
            "    called from b.sh:4\n    called from a.sh:2\n",
            self.report(f":\n{SIMI} b.sh\n:\n", 0),
        )

    def test_a_shell_error(self):
        self.assertIn("died of a shell error with status 2\n    at a.sh:2\n", self.report(":\n: ${x?}\n", 2))

    def test_exit_with_a_trap_as_in_configure(self):
        script = "trap 'exit $?' 0\ndie() {\n  exit 77\n}\nenv false\ndie\n"
        self.assertRegex(
            self.report(script, 77),
            r"exited with status 77\n    at a.sh:3 in die\n    called from a.sh:6\n.* \S*/env at a.sh:5\n",
        )

    def test_a_subshells_exit_is_not_the_shells(self):
        self.assertIn("exited with status 1\n    in a.sh\n", self.report("(exit 1)\nfalse\n", 1))

    def test_killed(self):
        self.write("b.sh", ":\nkill -KILL $$\n")
        self.assertRegex(self.report(f"{SIMI} b.sh\n:\n", 0), r"killed by signal 9.*\n    at b.sh:2\n")

    def test_a_hang_is_reported_when_it_is_interrupted(self):
        script = "mkfifo fifo\nf() {\n  kill -TERM $PPID; read x <fifo\n}\nf\n"
        self.assertRegex(self.report(script, 143), r"by signal 15.*\n    at a.sh:3 in f\n.* a.sh:5\n")

    def test_a_program_that_hangs(self):
        self.assertIn("waiting for /bin/sleep\n    at /lib:3 in slow\n", self.read(BUILD[:7]))

    def test_exec_is_an_end(self):
        self.assertNotIn("never ended", self.report("exec env true\n", 0))


class Damage(TraceTest):
    def test_a_console_log_reads_as_the_record(self):
        log = (f"[ 1.5] usb @simi found\r\n[ 1.6] {line[:-1]}7 text\r\n" * 2 for line in BUILD[:17])
        self.assertEqual(self.read(log), self.read(BUILD[:17]))

    def test_what_is_missing_is_said(self):
        for lines, sentence in (
            ([*BUILD[:-1], BUILD[-1][:-9]], "1 record is cut off or damaged"),
            ([line.replace("5000000", "6000000") for line in BUILD], "1 record is cut off or damaged"),
            (BUILD[:3] + BUILD[5:], "2 records are missing"),
            (BUILD[5:], "1 process lacks its beginning"),
            (BUILD[5:], "names of files and functions are missing"),
            ([*BUILD, "@simi2 1 0 P\n"], "1 record is in another version"),
        ):
            self.assertIn(sentence, self.read(lines))

    def test_no_record_is_an_error(self):
        self.assertIn("another version", self.trace("-", input="@simi2 1\n", status=2).stderr)
        self.assertIn("No such file", self.trace("absent", status=2).stderr)
        self.assertIn("started no simi", self.trace("--", "true", status=2).stderr)
        self.assertIn("cannot run", self.trace("--", "./absent", status=2).stderr)

    @unittest.skipIf(b"__asan_init" in Path(READER).read_bytes(), "a sanitizer needs more memory")
    def test_a_record_may_be_larger_than_memory(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_DATA, (16 << 20, 16 << 20))

        text = "".join(BUILD) * 20000 + "x" * (20 << 20)
        self.assertIn("40000 shells", self.trace("--html", "page", "-", input=text, preexec_fn=limit).stdout)


class Exports(TraceTest):
    def test_perfetto(self):
        events = json.loads(self.read(BUILD, "--perfetto", "-"))["traceEvents"]
        self.assertCountEqual(
            [(e["pid"], e["name"], e["ts"] / SECOND, e["dur"] / SECOND) for e in events if e["ph"] == "X"],
            [(7, "init", 1, 6), (8, "sleep", 1, 2), (9, "make", 3, 4), (10, "sh", 4, 3), (12, "cc", 4, 3)],
        )

    def test_folded(self):
        self.assertCountEqual(
            self.read(BUILD, "--folded", "-").splitlines(),
            [
                "/init;slow;/lib:2;echo 5000",
                "/init;slow;/lib:3;/bin/sleep (waiting) 2000000",
                "/init;/init:6;/bin/make 1000000",
                "/init;(-c or input);(-c or input):1;/bin/cc 3000000",
            ],
        )

    def test_coverage_reads_the_image(self):
        self.write("image/usr/lib", "slow() {\n  echo\n  # A comment.\n  never\n}\n")
        (self.folder / "image/lib").symlink_to("/usr/lib")
        self.assertEqual(
            self.read(BUILD, "--coverage", "-", "--root", "image"),
            f"TN:\nSF:{self.folder}/image/usr/lib\nDA:2,3\nDA:4,0\nLF:2\nLH:1\nend_of_record\n",
        )
        for text, warning in (("echo other\n", "not the one that ran"), ("", "--root says where")):
            self.write("image/usr/lib", text)
            done = self.trace("--coverage", "-", "--root", "image", self.write("record", BUILD))
            self.assertEqual(done.stdout, "")
            self.assertIn(warning, done.stderr)

    def test_the_image_may_be_an_archive(self):
        self.write("image/lib", "slow() {\n  echo\n}\n")
        self.write("image/bin/sh", "")
        subprocess.run(["tar", "czf", "image.tgz", "-C", "image", "."], cwd=self.folder, check=True)
        self.assertIn("SF:/lib\nDA:2,3\n", self.read(BUILD, "--coverage", "-", "--root", "image.tgz"))
        self.assertIn("cannot unpack", self.trace("--root", "image/lib", "absent", status=2).stderr)

    def test_names_stay_text(self):
        word = quote(b'<img src="x">;\\&\n\x1b\xff', safe="")
        shown = '<img src="x">;\\&\\n\\x1b\\xff'
        rows = ["7 P 1 1 shell", f"7 F 11 0 0 {word} /{word}", f"7 S 1 8 11 1 {word}", "7 R 9 8 0 0"]
        lines = made(*rows)
        self.assertIn(shown, self.read(lines))
        self.assertIn(
            shown, [e["name"] for e in json.loads(self.read(lines, "--perfetto", "-"))["traceEvents"]]
        )
        self.assertRegex(self.read(lines, "--folded", "-"), r"\A[^;\n]+;[^;\n]+;[^;\n]+ 8\n\Z")
        page, tags, texts = HTMLParser(), [], []
        page.handle_starttag = lambda tag, attributes: tags.extend([tag, *dict(attributes)])
        page.handle_data = texts.append
        page.feed(self.read(lines, "--html", "-"))
        self.assertIn(shown, texts)
        self.assertFalse({"img", "src", "script", "link"} & set(tags))

    def test_the_page_has_each_line_with_its_time(self):
        self.write("image/lib", "slow() {\n  echo '<b>'\n  sleep 2\n}\n")
        page = self.read(BUILD, "--html", "-", "--root", "image")
        self.assertIn("<td>5.0 ms<td>0<td>5.0 ms<td>3<td>2<td>  echo '&#60;b&#62;'\n", page)
        self.assertIn('class="wait" style="left:0.000%;width:33.333%"', page)
        links = {link[1:] for link in re.findall(r'href="(.*?)"', page)}
        self.assertTrue(links and links <= set(re.findall(r'id="(.*?)"', page)))

    def test_only_an_earlier_report_of_the_kind_is_replaced(self):
        kinds = ["perfetto", "folded", "coverage", "html"]
        self.write("a.sh", "/usr/bin/env true; exit 0\n")
        for _ in range(2):
            self.trace(*(f"--{kind}={kind}" for kind in kinds), "--", SIMI, "a.sh")
        self.write("record", BUILD)
        for kind in kinds:
            for other in {*kinds, "a.sh", "record"} - {kind}:
                before = (self.folder / other).read_bytes()
                self.assertIn("not an earlier", self.trace(f"--{kind}", other, "record", status=2).stderr)
                self.assertEqual((self.folder / other).read_bytes(), before)
        self.assertIn("another report", self.trace("--html=x", "--folded=./x", "record", status=2).stderr)
        self.assertIn("cannot write", self.trace("--html=/dev/full", "record", status=2).stderr)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1] + sys.argv[3:])
