"""Start one program and measure it: CPU time from wait4, peak memory from /proc as it exits."""

import ctypes
import os
import re
import signal
import subprocess
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

PTRACE_TRACEME, PTRACE_CONT, PTRACE_SETOPTIONS = 0, 7, 0x4200
PTRACE_O_TRACEEXEC, PTRACE_O_TRACEEXIT, PTRACE_EVENT_EXIT = 0x10, 0x40, 6
LIBC = ctypes.CDLL(None, use_errno=True)


class BenchError(Exception):
    """A reason why there are no figures to be had."""


@dataclass(frozen=True)
class Job:
    """A command that runs in `folder` and leaves the files `stdout` and `stderr` there."""

    command: Sequence[str]
    environment: Mapping[str, str]
    folder: Path

    def start(self, in_child: Callable[[], None] | None = None) -> subprocess.Popen[bytes]:
        with open(self.folder / "stdout", "wb") as stdout, open(self.folder / "stderr", "wb") as stderr:
            return subprocess.Popen(
                self.command,
                env=self.environment,
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=stdout,
                stderr=stderr,
                preexec_fn=in_child,
            )

    def conclude(self, process: subprocess.Popen[bytes], wait_status: int) -> None:
        process.returncode = os.waitstatus_to_exitcode(wait_status)
        if process.returncode != 0:
            errors = (self.folder / "stderr").read_text(errors="replace")[-2000:]
            raise BenchError(f"{' '.join(self.command)}: status {process.returncode}\n{errors}")

    def finish(self, process: subprocess.Popen[bytes]) -> float:
        """The user and system time of the process and of all that it waited for, in seconds."""
        _, status, usage = os.wait4(process.pid, 0)
        self.conclude(process, status)
        return float(usage.ru_utime + usage.ru_stime)


def cpu_seconds(job: Job) -> float:
    return job.finish(job.start())


def cpu_seconds_together(jobs: Sequence[Job]) -> list[float]:
    """Runs the jobs at the same time on one core, so that whatever disturbs one disturbs all."""
    core = max(os.sched_getaffinity(0))
    processes = [job.start(lambda: os.sched_setaffinity(0, {core})) for job in jobs]
    try:
        return [job.finish(process) for job, process in zip(jobs, processes, strict=True)]
    finally:
        for process in processes:
            process.kill()


def ptrace(request: int, pid: int = 0, data: int = 0) -> None:
    if LIBC.ptrace(request, pid, None, ctypes.c_long(data)) != 0:
        raise OSError(ctypes.get_errno(), "ptrace")


def peak_kibibytes(job: Job) -> int:
    """The largest resident set of the job's own process.

    wait4's figure will not do: it includes the launcher's memory from before the exec, and that of every
    command the shell runs. VmHWM has neither, but vanishes with the process, so that is stopped as it exits.
    """
    try:
        process = job.start(lambda: ptrace(PTRACE_TRACEME))
    except subprocess.SubprocessError as error:
        raise BenchError("measuring memory needs ptrace, which is not allowed here") from error
    os.waitpid(process.pid, 0)
    ptrace(PTRACE_SETOPTIONS, process.pid, PTRACE_O_TRACEEXEC | PTRACE_O_TRACEEXIT)
    peak = pending_signal = 0
    while True:
        ptrace(PTRACE_CONT, process.pid, pending_signal)
        _, status = os.waitpid(process.pid, 0)
        if not os.WIFSTOPPED(status):
            job.conclude(process, status)
            return peak
        pending_signal = 0 if os.WSTOPSIG(status) == signal.SIGTRAP else os.WSTOPSIG(status)
        if status >> 16 == PTRACE_EVENT_EXIT:
            peak = int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[0])
