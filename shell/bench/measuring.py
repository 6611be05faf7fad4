"""Start one program and measure it: CPU time from wait4, peak memory from /proc."""

import os
import subprocess
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path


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
    """Runs the jobs at the same time on one core, so that whatever disturbs one disturbs all.

    That ends when the first is done, so a ratio still takes several rounds.
    """
    core = max(os.sched_getaffinity(0))
    processes = [job.start(lambda: os.sched_setaffinity(0, {core})) for job in jobs]
    try:
        return [job.finish(process) for job, process in zip(jobs, processes, strict=True)]
    finally:
        for process in processes:
            process.kill()


@dataclass(frozen=True)
class Memory:
    """The most that a job's own process held, in KiB."""

    resident: int
    private: int


def peak_memory(job: Job, tracer: Path) -> Memory:
    """`tracer` is built from peak_memory.cpp."""
    report = job.folder.with_suffix(".memory")
    cpu_seconds(Job([str(tracer), str(report), *job.command], job.environment, job.folder))
    return Memory(*map(int, report.read_text().split()))
