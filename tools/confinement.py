#!/usr/bin/env python3
"""How the tests keep a shell within bounds: a bubblewrap sandbox, and a limit on its time.

As a program it takes the arguments of `sandbox`, for tests that are shell scripts.
"""

import contextlib
import os
import re
import select
import signal
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Word = str | Path
LONGEST_SECONDS = 120

# A test that runs in the background or under nohup inherits ignored signals, and a shell cannot trap those.
for inherited in (signal.SIGINT, signal.SIGQUIT, signal.SIGHUP):
    if signal.getsignal(inherited) == signal.SIG_IGN:
        signal.signal(inherited, signal.SIG_DFL)


def sandbox(*words: Word) -> list[str]:
    """A command that runs in an empty root, with no network and no other process in sight.

    `words` are further options of bwrap, and then the command.
    """
    return ["bwrap", "--unshare-all", "--die-with-parent", "--new-session", *map(str, words)]


def machine_sandbox(*words: Word) -> list[str]:
    """The same with this machine's files, read-only, an empty /run, and a user who is not root."""
    user = ("--uid", "1000", "--gid", "1000", "--cap-drop", "ALL")
    files = ("--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc", "--tmpfs", "/run")
    return sandbox(*user, *files, *words)


@dataclass(frozen=True)
class Finished:
    status: int | None  # None if the time ran out; minus its number if a signal ended it.
    stdout: bytes  # Each is empty unless it was a pipe.
    stderr: bytes


def start(command: Sequence[Word], **options: Any) -> subprocess.Popen[bytes]:
    """Starts the command in a session of its own. The options are Popen's; the input is empty by default."""
    options.setdefault("stdin", subprocess.DEVNULL)
    return subprocess.Popen(command, start_new_session=True, **options)


def ends_within(process: subprocess.Popen[bytes], seconds: float) -> bool:
    """Unlike Popen.wait, this does not poll."""
    ended = os.pidfd_open(process.pid)
    try:
        return bool(select.select([ended], [], [], seconds)[0])
    finally:
        os.close(ended)


def run(command: Sequence[Word], seconds: float = LONGEST_SECONDS, **options: Any) -> Finished:
    """Runs the command as `start` does, and then kills what is left of its process group."""
    with start(command, **options) as process:
        outputs = None
        try:
            if process.stdout or process.stderr or ends_within(process, seconds):
                with contextlib.suppress(subprocess.TimeoutExpired):
                    outputs = process.communicate(timeout=seconds)
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
        stdout, stderr = outputs or process.communicate()
        return Finished(process.returncode if outputs else None, stdout or b"", stderr or b"")


def session_members(session: int) -> dict[int, list[str]]:
    """The fields of /proc/PID/stat, from the state on."""
    members = {}
    for name in filter(str.isdigit, os.listdir("/proc")):
        with contextlib.suppress(OSError):
            fields = Path("/proc", name, "stat").read_text().rpartition(")")[2].split()
            if fields and int(fields[3]) == session and fields[0] != "Z":
                members[int(name)] = fields
    return members


def activity(pid: int) -> str | None:
    """What changes whenever the process runs, or None while it wants to run."""
    with contextlib.suppress(OSError):
        status = Path(f"/proc/{pid}/status").read_text()
        if not re.search(r"^State:\s+[RD]", status, re.MULTILINE):
            return "".join(re.findall(r"ctxt_switches:.*", status))
    return None


def await_end(process: subprocess.Popen[bytes], helpers: list[int], cpu_seconds: float) -> int | None:
    """The status of what `start` began, or None for a hang, for tests in which hangs are common.

    A hang is told early by what the session and the helpers do, so that load does not fake one.
    """
    deadline = time.monotonic() + LONGEST_SECONDS
    before, still_rounds = None, 0
    while not ends_within(process, 0.1):
        members = session_members(process.pid)
        now = [activity(pid) for pid in [*members, *helpers]]
        still_rounds = still_rounds + 1 if now == before and None not in now else 0
        before = now
        ticks = sum(int(fields[11]) + int(fields[12]) for fields in members.values())
        spins = ticks > cpu_seconds * os.sysconf("SC_CLK_TCK")
        if still_rounds == 5 or spins or time.monotonic() > deadline:
            return None
    return process.wait()


def end_session(process: subprocess.Popen[bytes]) -> None:
    """Kills all that `start` began, in whatever process group."""
    while members := session_members(process.pid):
        for pid in members:
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
    process.wait()


if __name__ == "__main__":
    os.execvp("bwrap", sandbox(*sys.argv[1:]))
