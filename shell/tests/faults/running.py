"""One run of a script, with a fault or without."""

import contextlib
import os
import re
import signal
import struct
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[3] / "tools"))
import confinement

MALLOC = "malloc"
MOST_CPU_SECONDS = 3
TRACED_CALL = re.compile(r"\[ *(\d+)\] ((\w+)\(.*)")
FILES = {
    "lines": "one\ntwo words\nthree\n",
    "dir/a.c": "",
    "dir/b.c": "",
    "dir/sub/c.c": "",
    "library": 'echo "library $1"\nfrom_library() { echo defined; }\n',
    "bin/program": '#!{sh}\necho "program $*"\n',
    "bin/plain": 'echo "plain $*"\n',
    "home/.profile": "from_profile=yes\n",
}


@dataclass(frozen=True)
class Script:
    name: str
    line: int
    text: str

    @property
    def uses_utilities(self) -> bool:
        return self.name.startswith("utility-")

    @property
    def is_recorded(self) -> bool:
        return self.name.startswith("recorded-")


@dataclass(frozen=True)
class Fault:
    """The `nth` use of `call` fails with `error`; if `nth` is 0, every use does."""

    call: str
    error: str
    nth: int
    in_children: bool = False
    number: int = 0  # The call's number, and how often the launcher must make it.
    head_start: int = 0
    kind: str = ""  # The call and its arguments, less what changes from run to run.


@dataclass(frozen=True)
class Call:
    name: str
    number: int
    text: str


@dataclass
class Result:
    status: int | None  # None for a hang.
    stdout: str
    stderr: str
    processes: list[list[Call]] = field(default_factory=list)  # The main shell is first.
    signals: set[str] = field(default_factory=set)  # Those that ended a process.
    failed_calls: list[str] = field(default_factory=list)
    allocations: int = 0


def strace_options(fault: Fault | None) -> list[str]:
    if not fault:
        return []
    if fault.nth == 0:
        return ["-e", f"inject={fault.call}:error={fault.error}"]
    when = fault.nth
    if not fault.in_children:
        when += fault.head_start + (fault.call == "execve")
    return ["-e", f"inject={fault.call}:error={fault.error}:when={when}"]


def read_traces(folder: Path, shell: int, result: Result) -> None:
    traces = {int(path.suffix[1:]): path.read_text(errors="replace") for path in folder.glob("trace.*")}
    # What precedes the shell's start belongs to the launcher.
    start = re.search(r"^.* execve\(.* = 0$", traces[shell], re.MULTILINE)
    if not start:
        raise RuntimeError(f"the shell did not start: {result.stderr}")
    main = traces.pop(shell)[start.end() :]
    for text in [main, *(traces[pid] for pid in sorted(traces))]:
        calls = [Call(name, int(number), line) for number, line, name in TRACED_CALL.findall(text)]
        result.processes.append(calls)
        result.signals.update(re.findall(r"\+\+\+ killed by (SIG(?!KILL)\w+)", text))
        result.failed_calls += [call.text for call in calls if call.text.endswith("(INJECTED)")]


@dataclass(frozen=True)
class Runner:
    shell: str
    host_shell: str | None
    launcher: str
    failing_malloc: str

    def run_traced(self, script: Script, shortcuts: str, fault: Fault | None) -> Result:
        launch = [self.launcher, *map(str, (fault.number, fault.head_start) if fault else (0, 0))]
        with self.prepared(self.shell, script, shortcuts) as (top, environment):
            shell = self.start(launch, script, top, environment)
            os.waitpid(shell.pid, os.WUNTRACED)
            command = ["strace", "-ff", "-n", "-y", "-o", f"{top}/trace", *strace_options(fault)]
            with subprocess.Popen(
                [*command, "-p", str(shell.pid)], stderr=subprocess.PIPE, text=True
            ) as strace:
                try:
                    assert strace.stderr
                    if "attached" not in (answer := strace.stderr.readline()):
                        raise RuntimeError(answer.strip())
                    shell.send_signal(signal.SIGCONT)
                    status = confinement.await_end(shell, [strace.pid], MOST_CPU_SECONDS)
                finally:
                    confinement.end_session(shell)
                    strace.communicate()
            result = self.collect(top, status)
            read_traces(top, shell.pid, result)
            return result

    def run_counting_allocations(self, script: Script, shortcuts: str, fault: Fault | None) -> Result:
        assert self.host_shell
        with self.prepared(self.host_shell, script, shortcuts) as (top, environment):
            counts = top / "counts"
            counts.write_bytes(struct.pack("qq", 0, fault.nth if fault else 0))
            environment |= {"LD_PRELOAD": self.failing_malloc, "FAILING_MALLOC": str(counts)}
            shell = self.start([], script, top, environment)
            status = confinement.await_end(shell, [], MOST_CPU_SECONDS)
            confinement.end_session(shell)
            result = self.collect(top, status)
            result.allocations = struct.unpack("qq", counts.read_bytes())[0]
            if fault and result.allocations >= fault.nth:
                result.failed_calls = [f"allocation {fault.nth}"]
            return result

    @contextlib.contextmanager
    def prepared(self, shell: str, script: Script, shortcuts: str) -> Iterator[tuple[Path, dict[str, str]]]:
        """A folder with the scripts' files, and their environment."""
        with tempfile.TemporaryDirectory() as name:
            work = Path(name, "work")
            for path, text in FILES.items():
                (work / path).parent.mkdir(parents=True, exist_ok=True)
                (work / path).write_text(text.replace("{sh}", f"{work}/bin/sh"))
                (work / path).chmod(0o700)
            (work / "bin/sh").symlink_to(shell)
            (work / "link").symlink_to("dir")
            os.mkfifo(work / "fifo")
            keyboard, terminal = os.openpty()
            environment = {
                "PATH": f"{work}/bin",
                "HOME": f"{work}/home",
                "PWD": str(work),
                "LC_ALL": "C",
                "TERMINAL": os.ttyname(terminal),
                "SIMI_SHORTCUTS": shortcuts,
            }
            if script.is_recorded:
                (work / "flight-record").touch()  # It may lie below /dev, where the shell makes none.
                environment["SIMI_TRACE"] = f"{work}/flight-record"
            if script.uses_utilities:
                environment |= {"PATH": "/usr/bin:/bin", "SIMI_UTILITIES": "on"}
            elif "SIMI_UTILITIES" in os.environ:
                environment["SIMI_UTILITIES"] = os.environ["SIMI_UTILITIES"]
            try:
                yield Path(name), environment
            finally:
                os.close(keyboard)
                os.close(terminal)

    @staticmethod
    def start(
        launch: list[str], script: Script, top: Path, environment: dict[str, str]
    ) -> subprocess.Popen[bytes]:
        with (top / "out").open("ab") as stdout, (top / "err").open("ab") as stderr:
            return confinement.start(
                [*launch, f"{top}/work/bin/sh", "-e", "-o", "pipefail", "-c", script.text, "sh"],
                cwd=top / "work",
                env=environment,
                stdout=stdout,
                stderr=stderr,
                umask=0o022,
            )

    @staticmethod
    def collect(top: Path, status: int | None) -> Result:
        stdout, stderr = (
            (top / name).read_text(errors="replace").replace(f"{top}/work", "/work")
            for name in ("out", "err")
        )
        return Result(status, stdout, stderr)
