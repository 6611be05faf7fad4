"""Traces the shell, and fails on any system call for a light subshell that is not on the list.

docs/architecture.md gives the list in words. With SIMI_SHORTCUTS=marked the shell makes a call without an
effect where a process starts and stops working for a light subshell.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from run_scripts import STATUS_SKIPPED, confinement, load

SIMI = os.environ.get("SIMI_STATIC")
DIFFTEST = os.environ.get("SIMI_DIFFTEST")
GENERATED = 60
LARGEST_TRACE = 2 << 20  # A run is ended here. What fills this is a loop, which has shown what it does.
BEGIN, END = "close(-101)", "close(-100)"

# Each is matched against the start of strace's line. PRIVATE is a descriptor that the shell made for itself.
ALLOWED = {
    "memory": r"mmap\(.*MAP_ANONYMOUS|(munmap|mremap|madvise|brk)\(",
    "facts about the process": r"(getpid|gete?[ug]id|getgroups|getcwd|uname|clock_gettime|getrlimit)\("
    r"|prlimit64\(0, \w+, NULL",
    "a look at a path": r"(l?stat|newfstatat|statx|statfs|readlink|access|faccessat2?)\(",
    "a look at a descriptor": r"fstat(fs)?\(|fcntl\([^,]+, F_(GETFD|GETFL|GETPIPE_SZ|OFD_GETLK)"
    r"|ioctl\([^,]+, (TCGETS|TIOCGWINSZ)|poll\(.*, 0\) |pselect6\(.*\{tv_sec=0, tv_nsec=0\}",
    "a private descriptor": r"open(at)?\(.*, O_RDONLY\S*O_CLOEXEC"
    r"|openat\(.*, O_(WRONLY|RDWR)\|O_NOCTTY(\|O_APPEND)?\|O_NONBLOCK"
    r"|pipe2\(.*O_CLOEXEC|fcntl\(PRIVATE[^,]*, F_(DUPFD_CLOEXEC|SETFD|SETFL)"
    r"|(pread64|getdents64|lseek|close)\(PRIVATE\b|write\(PRIVATE<pipe:",
    "a file that it has opened itself": r"read\(PRIVATE</(?!proc/|sys/)",
    "starting its process": r"(v?fork|clone3?|rt_sigprocmask)\(|rt_sigaction\(SIGCHLD|wait4\(\d+, NULL",
    "a signal's arrival": r"rt_sigreturn\(|--- |\+\+\+ ",
    "the message for endless recursion": r'write\([^,]+, ".*nested too deeply',
}
IS_ALLOWED = re.compile("|".join(ALLOWED.values()))
FIRST_DESCRIPTOR = re.compile(r"(\w+)\((\d+)(?=<)")
RESULT = re.compile(r"\) += (\d+)(<[^>]*>+)?")


def made_by(line):
    """The descriptors that a call gives."""
    if line.startswith("pipe"):
        return re.findall(r"(\d+)<pipe:", line)
    result = RESULT.search(line) if re.match(r"open|dup|fcntl\(.*F_DUPFD|memfd", line) else None
    return [result[1]] if result else []


def is_allowed(line, private):
    call = FIRST_DESCRIPTOR.match(line)
    shown = f"{call[1]}(PRIVATE{line[call.end() :]}" if call and call[2] in private else line
    if not IS_ALLOWED.match(shown) or any(int(fd) <= 2 for fd in made_by(line)):
        return False
    # Only /dev/null is opened for writing.
    result = RESULT.search(line) if re.match(r"open.*O_(WRONLY|RDWR)", line) else None
    return not result or (result[2] or "").startswith("</dev/null")


def judge(traces, pid, private):
    """Yields each call that this process, or one below it, made for a light subshell, and whether it may."""
    is_light = False
    for line in traces.pop(pid, ()):
        if line.startswith((BEGIN, END)):
            is_light = line.startswith(BEGIN)
            continue
        if is_light:
            yield line, is_allowed(line, private)
        if line.startswith("close("):
            private = private - set(re.findall(r"\d+", line)[:1])
        elif made := made_by(line):
            private = private | set(made) if "CLOEXEC" in line else private - set(made)
        elif line.startswith("execve(") and line.endswith("= 0"):
            private = set()
        elif re.match(r"v?fork|clone", line) and (child := RESULT.search(line)):
            yield from judge(traces, int(child[1]), private)


def calls_for(script, utilities="on", supplies=":"):
    """Runs the script in a sandbox, after the commands in `supplies`."""
    with tempfile.TemporaryDirectory() as folder:
        for name in ("bin", "case", "traces"):
            Path(folder, name).mkdir()
        shutil.copy(SIMI, f"{folder}/bin/sh")
        Path(folder, "case/script").write_text(script.replace("/case/", "/run/case/"))
        tracer = f"strace -DDD -ff -qq -y -s 200 -o /run/traces/t -E SIMI_UTILITIES={utilities}"
        command = f"""set -e; {supplies.replace("/case/", "/run/case/")}
            export PATH=/run/bin:/usr/bin:/bin LC_ALL=C SH=/run/bin/sh SIMI_SHORTCUTS=marked
            exec {tracer} /run/bin/sh ./script >/run/output 2>&1"""
        words = ["--bind", folder, "/run", "--tmpfs", "/tmp", "--chdir", "/run/case", "--clearenv"]
        process = confinement.start(confinement.machine_sandbox(*words, "/bin/sh", "-c", command))
        files = Path(folder, "traces")
        for _ in range(confinement.LONGEST_SECONDS * 20):
            if confinement.ends_within(process, 0.05):
                break
            sizes = [file.stat().st_size for file in files.iterdir()]
            if sum(sizes) > LARGEST_TRACE:
                break
        confinement.end_session(process)
        # The last line may have been cut short.
        texts = {int(file.suffix[1:]): file.read_text(errors="replace") for file in files.iterdir()}
        traces = {pid: text.split("\n")[:-1] for pid, text in texts.items()}
        assert traces, f"nothing was traced: {script}"
        return list(judge(traces, min(traces), set()))


def generated(seed):
    """A program about processes, and commands that supply what its directives ask for."""
    words = [DIFFTEST, "fuzz", "--grammar", "processes", "--print", "--seed", str(seed)]
    script = subprocess.run(words, capture_output=True, text=True, check=True).stdout
    supplies = [f"mkfifo {names}" for names in re.findall(r"^#: fifo (.*)", script, re.MULTILINE)]
    for path, text in re.findall(r"^#: file (\S+).*\n((?:#\|.*\n)*)", script, re.MULTILINE):
        lines = re.sub(r"^#\| ?", "", text, flags=re.MULTILINE)
        supplies.append(f"printf %s {shlex.quote(lines)} >{path}; chmod +x {path}")
    return script, "; ".join(supplies)


class LightCalls(unittest.TestCase):
    def check(self, runs, least):
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            results = list(pool.map(lambda run: calls_for(*run[1:]), runs))
        forbidden = [
            f"{run[0]}: {line}"
            for run, calls in zip(runs, results, strict=True)
            for line, allowed in calls
            if not allowed
        ]
        self.assertEqual(len(forbidden), 0, "\n" + "\n".join(forbidden[:40]))
        self.assertGreater(
            sum(map(bool, results)), least, "so few runs cannot be all that have a light subshell"
        )

    def test_all_script_cases(self):
        files = sorted(Path(__file__).parent.glob("scripts/*.cases"))
        self.check([(case.name, case.script) for file in files for case in load(file, True)], least=150)

    def test_generated_programs(self):
        runs = []
        for seed in range(1, GENERATED + 1):
            script, supplies = generated(seed)
            runs.append((f"seed {seed}", script, "on" if seed % 2 else "", supplies))
        self.check(runs, least=GENERATED * 3 // 4)

    def test_what_is_not_on_the_list_is_found(self):
        for line in (
            "dup2(4<pipe:[7]>, 1</log>) = 1<pipe:[7]>",
            "close(5</lock>) = 0",
            'write(1</log>, "a", 1) = 1',
            'read(0</file>, "a", 1) = 1',
            'read(4<pipe:[7]>, "a", 1) = 1',
            'read(4</proc/kmsg>, "a", 1) = 1',
            'openat(AT_FDCWD</>, "f", O_RDONLY|O_NOCTTY|O_NONBLOCK|O_CLOEXEC) = 0</f>',
            'openat(AT_FDCWD</>, "f", O_WRONLY|O_NOCTTY|O_NONBLOCK|O_CLOEXEC) = 3</f>',
            "poll([{fd=0, events=POLLIN}], 1, -1) = 1",
            "umask(000) = 022",
            'chdir("/") = 0',
        ):
            with self.subTest(line):
                self.assertEqual(list(judge({1: [BEGIN, line, END, line]}, 1, {"4"})), [(line, False)])


if __name__ == "__main__":
    if not SIMI or not DIFFTEST:
        print("skipped: SIMI_STATIC and SIMI_DIFFTEST must name the programs")
        sys.exit(STATUS_SKIPPED)
    sys.setrecursionlimit(20000)
    unittest.main()
