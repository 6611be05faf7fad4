"""What the flight recorder writes, what it never writes, and that a script cannot tell."""

import os
import subprocess
import sys
import tempfile
import unittest
from collections import Counter
from pathlib import Path
from urllib.parse import unquote

from run_scripts import confinement

SIMI = str(Path(sys.argv[1]).resolve())
PASSPHRASE = "zq/xj correct7horse"


class Record:
    """The records of a file, each as its process, kind and fields. Sums and sequence numbers are checked."""

    def __init__(self, text):
        self.text, self.rows, self.frames = text, [], {}
        expected = Counter()
        for line in text.splitlines():
            body, _, given = line.partition(" *")
            total = 2166136261
            for byte in body.encode():
                total = (total ^ byte) * 16777619 % 2**32
            tag, pid, sequence, kind, *fields = body.split(" ")
            expected[pid] *= kind != "P"
            assert (tag, int(given), int(sequence)) == ("@simi1", total % 10000, expected[pid]), line
            expected[pid] += 1
            fields = ["" if field == "%" else unquote(field) for field in fields]
            self.rows.append((pid, kind, fields))
            if kind == "F":
                self.frames[fields[0]] = fields[1:]

    def of(self, kinds):
        return [fields for _, kind, fields in self.rows if kind in kinds]

    def chain(self, frame, line):
        """As `lib:2 in f < main:3`."""
        caller, called_from, name, file = self.frames[frame]
        here = f"{Path(file).name}:{line}" + (f" in {name}" if name else "")
        return here if caller == "0" else f"{here} < {self.chain(caller, called_from)}"

    def counts(self):
        counts = Counter()
        for frame, line, count, *_ in (fields for fields in self.of("L") if fields[-1] != "()"):
            counts[self.chain(frame, line) if frame != "0" else ""] += int(count)
        return counts


class Recording(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def run_script(self, script, *words, trace="record", options=(), **files):
        for name, text in {"main": script, **files}.items():
            (self.folder / name).write_text(text + "\n")
        command = ["--tmpfs", "/tmp", "--ro-bind", SIMI, "/tmp/simi", "--bind", self.folder, "/tmp/work"]
        command += ["--chdir", "/tmp/work", "--setenv", "SH", "/tmp/simi", "--setenv", "SIMI_TRACE", trace]
        command = confinement.machine_sandbox(*command, *words, "/tmp/simi", *options, "main")
        result = confinement.run(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        return result.status, result.stdout.decode(), result.stderr.decode()

    def record(self, script, *words, **files):
        self.run_script(script, *words, **files)
        return Record((self.folder / "record").read_text())

    def test_commands_are_counted_by_line_and_chain(self):
        record = self.record(
            ". ./lib\nfor i in 1 2 3; do\nf\ndone\nx=$(f; cd /; f)\neval 'f\nf'", lib="f() {\n: | :\n}"
        )
        self.assertEqual(
            record.counts(),
            {
                "main:1": 1,
                "main:2": 1,
                "main:3": 3,
                "lib:2 in f < main:3": 6,
                "main:5": 4,
                "lib:2 in f < main:5": 4,
                "main:6": 3,
                "lib:2 in f < main:6": 4,
            },
        )
        calls = [int(count) for _, _, count, *_, name in record.of("L") if name == "()"]
        self.assertEqual(sum(calls), 1 + 7)  # The script and the function. The dot file runs no command.
        self.assertEqual((self.folder / "record").stat().st_mode & 0o777, 0o600)

    def test_programs_have_their_place_time_and_status(self):
        record = self.record("f() { sleep 0.2; }\nf\n/bin/false | /bin/true\nexec /bin/true")
        started = {
            child: (int(time), record.chain(*place), name) for time, child, *place, name in record.of("S")
        }
        ended = {child: (int(time), status) for time, child, status, _ in record.of("R")}
        self.assertEqual(
            [(place, Path(name).name, ended[child][1]) for child, (_, place, name) in started.items()],
            [("main:1 in f < main:2", "sleep", "0"), ("main:3", "false", "1"), ("main:3", "true", "0")],
        )
        first = next(iter(started))
        self.assertGreaterEqual(ended[first][0] - started[first][0], 200000)
        self.assertEqual(record.rows[-1][1:], ("X", [*record.rows[-1][2][:2], "4", "/bin/true"]))

    def test_other_shells_follow_into_other_directories(self):
        record = self.record("mkdir d; cd d; chmod +x ../inner; $SH ../inner; ../inner; :", inner="\n:")
        self.assertEqual(record.counts()["inner:2"], 2)
        self.assertEqual({file for *_, file in record.of("F") if not file.startswith("/tmp/work/")}, set())

    def test_no_word_of_a_passphrase_is_recorded(self):
        script = """read -r key <secret; export key; f() { echo "$@" | cat >/dev/null; }; f $key "$key"
            for word in $key "$key"; do $word; ($word); x=$($word); $word & (exec $word); command $word; done
            eval "$key"; $SH -c "$key"; $SH -c "$key" "$key"; $SH $key; (. "$key"); (cd "$key"); : <"$key"
            command_not_found_handle() { :; }; correct7horse; cat <<END\n$key\nEND\n: ${none?$key}"""
        record = self.record(script, secret=PASSPHRASE)
        self.assertEqual(record.of("E")[-1][-1], "error")
        self.assertNotRegex(record.text, "zq|xj|correct|horse")

    def test_a_long_loop_is_summed_up(self):
        record = self.record("f() { :; }\ni=0; while [ $i -lt 200000 ]; do\nf; x=$(f); i=$((i + 1)); done")
        self.assertEqual(record.counts()["main:1 in f < main:3"], 400000)
        # Each quarter of a second adds a few lines.
        seconds = (int(record.of("E")[0][0]) - int(record.of("P")[0][0])) / 1e6
        self.assertLess(len(record.rows), 50 + 60 * seconds)

    def test_endless_recursion_has_few_frames(self):
        record = self.record("f() { g; }; g() { f; }; f")
        self.assertLess(len(record.frames), 80)

    def test_a_shell_that_is_killed_shows_where_it_was(self):
        killer = "(until grep -q ' {0} .* 3 {1}' record; do sleep 0.01; done; kill -9 $$) &"
        for command, kind, reason in (
            ("read x <&3", "W", "read"),
            ("printf %999999s >&3", "W", "write"),
            (": <other", "W", "open"),
            ("x=$(exec sleep 100)", "W", "child"),
            ("sleep 100", "W", "child"),
            ("wait", "W", "jobs"),
            ("while :; do :; done", "A", ""),
        ):
            with self.subTest(command):
                (self.folder / "record").unlink(missing_ok=True)
                setup = f"rm -f p other; mkfifo p other; exec 3<>p; {killer.format(kind, reason)}"
                record = self.record(f"{setup}\nf() {{\n{command}\n}}; f")
                _, last_kind, last = [row for row in record.rows if row[0] == record.rows[0][0]][-1]
                self.assertEqual((last_kind, record.chain(*last[1:3])), (kind, "main:3 in f < main:4"))

    def test_the_end_says_where_a_shell_failed(self):
        for command, why in (("set -e; false", "errexit"), (": ${u?}", "error"), ("eval 'set -Z'", "error")):
            with self.subTest(command):
                record = self.record(f"trap : EXIT; command eval '${{u?}}'\nf() {{\n{command}\n}}\nf")
                *_, frame, line, given = record.of("E")[-1]
                self.assertEqual((record.chain(frame, line), given), ("main:3 in f < main:5", why))
        self.assertEqual(self.record("command set -Z; exit 3").of("E")[-1][3:], ["0", "0", "end"])

    def test_a_script_sees_the_same_descriptors_and_the_option_leaves_no_trace(self):
        script = (
            "echo /proc/$$/fd/*; ls /proc/self/fd; grep Sig[BIC] /proc/self/status; env | grep -v SIMI_TRACE"
        )
        plain = self.run_script(script, trace="")
        self.assertEqual(self.run_script(script), plain)
        self.run_script(
            "chmod +x inner; ./inner; echo $SIMI_TRACE >seen", trace="", options=["--trace=own"], inner=":"
        )
        self.assertEqual(Record((self.folder / "own").read_text()).counts()["inner:1"], 1)
        self.assertEqual((self.folder / "seen").read_text(), "\n")

    def test_a_record_that_cannot_be_written_costs_one_warning(self):
        script = "(cd /; echo a); $SH -c 'echo b'; echo c"
        os.mkfifo(self.folder / "unread")
        for path, words in (
            ("/none/record", ()),
            ("/dev/full", ()),
            ("unread", ()),
            ("/run/full/record", ("--size", "4096", "--tmpfs", "/run/full")),
        ):
            with self.subTest(path):
                status, output, errors = self.run_script(f"{'/bin/true; ' * 50}{script}", *words, trace=path)
                self.assertEqual((status, output), (0, "a\nb\nc\n"))
                self.assertRegex(errors, r"\Asimi: warning: nothing more is recorded: [^\n]*\n\Z")

    def test_a_new_record_has_its_mode_under_any_mask(self):
        self.assertEqual(self.run_script("umask 777; SIMI_TRACE=inner $SH -c '/bin/true; :'"), (0, "", ""))
        self.assertEqual((self.folder / "inner").stat().st_mode & 0o777, 0o600)

    def test_a_limit_on_files_raises_no_signal(self):
        self.assertEqual(self.run_script("(ulimit -f 0; /bin/true; echo a); echo b"), (0, "a\nb\n", ""))

    def test_a_device_is_awaited_and_never_made(self):
        script = "/bin/true\n[ -e /dev/late ] || ln -s /tmp/work/record /dev/late"
        (self.folder / "record").touch()
        self.assertEqual(self.run_script(script, trace="/dev/late"), (0, "", ""))
        self.assertEqual(Record((self.folder / "record").read_text()).counts(), {"main:1": 1, "main:2": 2})
        self.assertRegex(self.run_script(":", trace="/dev/never")[2], "warning: .*/dev/never")

    @unittest.skipIf(os.geteuid() != 0, "only root can have two ids")
    def test_a_shell_with_borrowed_ids_ignores_the_variable(self):
        for user, is_recorded in (("1000", False), ("0", True)):
            environment = {"PATH": "/usr/bin:/bin", "SIMI_TRACE": str(self.folder / user)}
            result = confinement.run(["setpriv", "--ruid", user, SIMI, "-c", ":"], env=environment)
            self.assertEqual((result.status, (self.folder / user).exists()), (0, is_recorded))

    def test_process_1_says_where_it_failed(self):
        def errors(script):
            return self.run_script(script, "--as-pid-1", trace="", lib="f() {\nfalse\n}\nf")[2]

        self.assertEqual(
            errors("trap 'echo trap >&2' EXIT; set -e\n. ./lib 2>/dev/null"),
            "simi: process 1 ends with status 1, because of set -e\n"
            "  at ./lib:2, in f\n  called from ./lib:4\n  called from main:2\ntrap\n",
        )
        self.assertRegex(errors(":\nif fi"), "status 2, because of an error\n  at main:2\n$")
        self.assertRegex(errors("exec /sbin/missing"), "status 127, because of an error\n  at main:1\n$")
        self.assertEqual(errors("(set -e; false); command set -Z 2>&-; exit 1"), "")
        self.assertEqual(self.run_script("set -e; false", trace="")[2], "")


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
