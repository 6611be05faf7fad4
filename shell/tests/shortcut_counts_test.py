"""Counts processes and system calls, so that neither a lost nor an unsafe shortcut goes unseen."""

import os
import re
import subprocess
import sys
import tempfile
import unittest
from collections import Counter
from pathlib import Path

SIMI = os.environ.get("SIMI_STATIC") or sys.argv[1]


def calls_of(script, shortcuts="on", setup=":", **variables):
    """The calls that the shell and its subshells make before any of them runs another program."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "lines").write_text("a line of some length, for read\n" * 100)
        Path(folder, "script").write_text(script + "\n")
        environment = {"PATH": "/usr/bin:/bin", "SIMI_SHORTCUTS": shortcuts} | variables
        command = f'{setup}; exec strace -ff -qq -o trace "$0" script'
        subprocess.run(
            ["/bin/sh", "-c", command, SIMI],
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=120,
            check=True,
        )
        counts = Counter()
        for trace in Path(folder).glob("trace.*"):
            for line in trace.read_text().splitlines():
                if name := re.match(r"\w+(?=\()", line):
                    counts[name[0]] += 1
                if line.startswith("execve(") and line.endswith("= 0") and SIMI not in line:
                    break
        counts["execve"] -= 1
        return counts


def processes_of(script, **options):
    """Forks, and programs spawned without a fork."""
    counts = calls_of(script, **options)
    return counts["fork"] + counts["clone"], counts["vfork"]


class Processes(unittest.TestCase):
    def check(self, expected, *scripts, **options):
        for script in scripts:
            with self.subTest(script):
                self.assertEqual(processes_of(script, **options), expected)

    def test_these_need_no_process(self):
        self.check(
            (0, 0),
            "x=$(echo a)",
            "f() { echo $1; }; x=$(f $(f $(f a)))",
            "(x=1; set -- a; shift; eval 'y=2')",
            "x=$(echo a b | { read p q; echo $q; })",
            "x=$([ -f lines ] && pwd)",
            "x=$(echo * missing/*)",
            "x=$(command -v sed 2>/dev/null)",
            "printf %50000s | read x || :",
            "(set) 2>&1 | :",
            "(echo a >&2) 2>&1 | :",
            "(echo a; echo b >&2) >/dev/null 2>&1",
            "x=$({ echo a >&3; } 3>&1 >&- <lines)",
            "x=$(read v <<END\na\nEND\necho $v)",
            "x=$(while read line; do echo $line; done <lines)",
            "echo lines | while read name; do read line <$name; done",
            "(read x </dev/null) || :",
            "trap : INT TERM; x=$(printf %s a)",
        )

    def test_a_last_program_is_spawned_as_the_subshell(self):
        self.check(
            (0, 1),
            "x=$(/bin/true)",
            "x=$(echo a; /bin/true 2>&1)",
            "( (/bin/true) ) 2>/dev/null",
            "echo a | /bin/true",
            "printf %30000s | /bin/true",
            "(/bin/true) 2>&1 | :",
            "x=$(/bin/true 3<lines 2>/dev/null 4>&1 >&- <<END\na\nEND\n)",
        )

    def test_every_level_around_a_process_has_one(self):
        self.check((1, 1), "x=$(y=$(/bin/true))", "x=$(echo a | /bin/true)")
        self.check((3, 0), "( ( (cd /); :); :)")

    def test_whatever_waits_or_could_tell_takes_a_process(self):
        self.check(
            (1, 0),
            "(echo a)",
            "(read x) || :",
            "exec <lines; (read x)",
            "(read -t 1 x <lines)",
            "printf '%5000s\\n' >long; (read x <long)",
            "(read x </proc/uptime)",
            "(: >>lines)",
            "([ -e /proc/self ])",
            "([ -e /dev/stdin ])",
            "(: /proc/*)",
            "(: /dev/fd/*)",
            "i=0; while [ $i -lt 300 ]; do i=$((i + 1)); : >$i; done; (: *)",
            "(: ~root)",
            "(: ${u?}) || :",
            "(f() { :; })",
            "(i=0; while [ $i -lt 5000 ]; do i=$((i + 1)); done)",
            "x=$(printf %1000000s)",
            "printf %70000s | : || :",
            "{ echo; printf %5000s; } | : || :",
            "(echo a 12>&1) >/dev/null",
            "(: </dev/zero)",
            "exec <&-; (:)",
            "trap : CHLD; (:)",
        )
        self.check((2, 0), "x=$(printf %1000000s); (: ${x#a})")

    def test_an_inherited_limit_gives_every_subshell_a_process(self):
        self.check((1, 0), "x=$(:)", setup="ulimit -t 1000")
        self.check((1, 0), "x=$(:)", setup="ulimit -v 4000000")
        self.check((1, 0), "x=$(:)", setup="ulimit -n 20")

    def test_without_shortcuts_every_subshell_forks(self):
        self.check((4, 0), "x=$(: | :); (:)", shortcuts="off")


class Utilities(unittest.TestCase):
    def check(self, expected, *scripts, **variables):
        for script in scripts:
            with self.subTest(script):
                self.assertEqual(processes_of(script, **{"SIMI_UTILITIES": "on"} | variables), expected)

    def test_these_need_no_process(self):
        self.check(
            (0, 0),
            "x=$(cat lines)",
            "x=$(echo abc | sed s/a/b/ | tr b c | cut -c2 | grep c | wc -l)",
            "x=$(basename $(dirname $(readlink -f lines))) y=$(expr 1 + 1) z=$(uname -r)",
            "head -n 1 lines >first; mkdir -p . a/b/c; mv first a/b/first; rmdir a/b/c; rm -rf a; rm -f; :",
            "/bin/cat >file <<END\ntext\nEND\n:",
            "touch new; chmod +x new; ln -s new other; cmp new other; rm new other; :",
            "x=$( (uname -n) 2>/dev/null | sed 1q)",
            "printf %20000s >long; x=$(cat long lines | grep -q ' ') y=$( (set) 2>&1 | sed -n /^IFS/p)",
            "sed s/a/b/ </dev/null >copy; grep not-in-there /bin/cat >/dev/null || :",
            "grep -qw proc /proc/filesystems; grep -qw roc /proc/version; :",
            "grep -q proc /proc/mounts; x=$(grep -c . /proc/self/mountinfo); :",
            "printf %400000s >large; sed 's/ *$/x/' large >short; :",
        )

    def test_these_start_the_program(self):
        self.check(
            (0, 1),
            "cat -n lines >/dev/null; :",
            "cat /proc/self/stat >/dev/null; :",
            "x=$(readlink -f /proc/mounts)",
            "x=$(cat /proc/self/mountstats)",
            "echo ab a >words; grep -qw a words; :",
            "grep -qw a. lines; :",
            "x=$(sed --version)",
            "printf '\\351\\n' >latin; x=$(grep . latin)",
            "printf %200000s >large; wc -c large >count; :",
            "LD_PRELOAD=none cat lines >/dev/null; :",
            "rm missing || :",
            ": >a; rm a missing || [ ! -e a ]",
            "x=$(hostname)",
            "LD_LIBRARY_PATH=/none cat lines >/dev/null; :",
            "x=$(cat /sys/kernel/uevent_seqnum)",
            "{ cat >/dev/null; } <lines; :",
            "touch lines; :",
            "sed '1N;2D' lines >/dev/null; :",
            "grep ELF /bin/cat >/dev/null 2>&1; :",
        )

    def test_only_the_variable_turns_them_on(self):
        self.check((0, 1), "cat lines >/dev/null; :", SIMI_UTILITIES="")
        self.check((0, 1), "cat lines >/dev/null; :", SIMI_SHORTCUTS="off")

    def test_a_program_elsewhere_is_run(self):
        self.check((0, 1), "ln -s /bin/cat cat; PATH=.:$PATH; cat lines >/dev/null; :")


class Calls(unittest.TestCase):
    def added_by(self, script, **options):
        return calls_of(script, **options) - calls_of(":", **options)

    def test_a_light_subshell_makes_no_call(self):
        self.assertEqual(calls_of("x=$(echo a);" * 50).total(), calls_of("x=$(echo a)").total())

    def test_short_output_is_one_write_and_long_output_is_streamed(self):
        self.assertEqual(self.added_by("printf '%s\\n' a b c"), {"write": 1})
        self.assertEqual(self.added_by("printf %60000s")["write"], 1)
        self.assertEqual(self.added_by("printf %1000000s")["write"], 16)

    def test_a_spawn_opens_nothing_that_the_program_could_find_in_proc(self):
        added = self.added_by("/bin/true; :")
        self.assertEqual((added["vfork"], added["pipe"] + added["pipe2"], added["close"]), (1, 0, 0))

    def test_a_direct_write_takes_three_calls(self):
        self.assertEqual(self.added_by("echo a >file").total(), 3)
        self.assertEqual(self.added_by("echo >&2").total(), 3)

    def test_a_here_document_for_read_takes_no_call(self):
        self.assertEqual(self.added_by("IFS=: read a b <<END\na:b\nEND\nread c <<<$a"), {})

    def test_read_takes_one_call_for_each_line_of_a_file(self):
        loop = "while read x; do :; done <lines"
        self.assertEqual(self.added_by(loop)["read"], 101)
        self.assertEqual(self.added_by(loop, shortcuts="off")["read"], 3201)

    def test_a_value_of_the_kernel_takes_one_read(self):
        for path in ("/proc/sys/kernel/pid_max", "/sys/class/net/lo/mtu"):
            for shortcuts in ("on", "off") if Path(path).exists() else ():
                with self.subTest(path, shortcuts=shortcuts):
                    calls = self.added_by(f"read x <{path}", shortcuts=shortcuts)
                    self.assertEqual((calls["read"], calls["pread64"]), (1, 0))


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
