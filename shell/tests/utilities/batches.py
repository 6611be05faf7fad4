"""Runs many invocations in one shell process, and takes their results apart."""

import os
import re
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

import files
from files import Entry, Files, Tree
from invocations import PRELUDE, Invocation
from sandbox import FULL_DISK, SHELL, WORK, confinement

SHARED = f"{WORK}/shared"
END = re.compile(rb"<<end (\d+)>>\n")
LONGEST_SECONDS = 30
UNFINISHED = "none: the shell ended or hung"


@dataclass
class Result:
    status: str
    stdout: bytes
    complains: bool
    stderr: bytes = field(compare=False)
    tree: Tree = field(default_factory=dict)


def files_of(invocation: Invocation, batch_files: Files) -> Files:
    return files.needed(batch_files, invocation.pathnames) | invocation.own_files


def uses_full_disk(invocation: Invocation) -> bool:
    return any("full" in pathname.split("/") for pathname in invocation.pathnames)


def run_shell(scripts: list[str], mode: str | None) -> list[Result]:
    """The results up to the first script that does not finish. `mode` is the value of SIMI_UTILITIES."""
    environment = {"PATH": "/usr/bin:/bin", "LC_ALL": "C"} | ({"SIMI_UTILITIES": mode} if mode else {})
    text = f"{PRELUDE}\nulimit -c 0\n"
    start, stop = ("set -x\n", "set +x\n") if mode == "trace" else ("", "")
    text += "exec 9>&2; BASH_XTRACEFD=9\n" if mode == "trace" else ""
    for script in scripts:
        text += f'{start}{script}\n{stop}echo "<<end $?>>"; echo "<<end 0>>" >&2\n'
    Path(WORK, "batch").write_text(text, "latin-1")
    with open(f"{WORK}/stdout", "wb") as stdout:
        # `ulimit -f` would apply to a file for standard error.
        stderr = confinement.run(
            [SHELL, f"{WORK}/batch"], LONGEST_SECONDS, env=environment, stdout=stdout, stderr=subprocess.PIPE
        ).stderr
    outputs, errors = END.split(Path(WORK, "stdout").read_bytes()), END.split(stderr)[::2]
    statuses = [status.decode() for status in outputs[1::2]] + [UNFINISHED]
    results = [
        Result(status, output, bool(error), error)
        for status, output, error in zip(statuses, outputs[::2], errors, strict=False)
    ]
    return results[: len(scripts)]


def run(
    batch_files: Files, invocations: list[Invocation], mode: str | None, share: bool = True
) -> list[Result]:
    """With `share`, the invocations that should change no file all run in one folder."""
    scripts, folders = [], []
    for number, invocation in enumerate(invocations):
        own = []
        if invocation.changes_files or invocation.own_files or not share:
            own = [f"{WORK}/{number}"]
            entries = files_of(invocation, batch_files)
            if uses_full_disk(invocation):
                own.append(f"{FULL_DISK}/{number}")
                os.mkdir(own[1])
                entries["full"] = Entry("link", own[1])
            files.make(own[0], entries)
        folders.append(own)
        scripts.append(f"cd {own[0] if own else SHARED}\n{invocation.script}")
    files.make(SHARED, batch_files)
    untouched = files.take_away(SHARED)
    files.make(SHARED, batch_files)
    results: list[Result] = []
    while len(results) < len(scripts):
        results += run_shell(scripts[len(results) :], mode)
    for result, own in zip(results, folders, strict=True):
        for folder in own:
            result.tree |= files.take_away(folder)
    if files.take_away(SHARED) != untouched:
        raise SharedFolderChanged
    return results


class SharedFolderChanged(Exception):
    pass


def run_both_ways(batch_files: Files, invocations: list[Invocation]) -> list[tuple[Result, Result]]:
    """For each invocation, the result with the variable unset and the one with it on."""
    try:
        plain, short = (run(batch_files, invocations, mode) for mode in (None, "on"))
    except SharedFolderChanged:
        plain, short = (run(batch_files, invocations, mode, share=False) for mode in (None, "on"))
    return list(zip(plain, short, strict=True))


def took_shortcut(batch_files: Files, invocations: list[Invocation]) -> list[bool]:
    """A run of its own, since the trace is among the messages."""
    try:
        results = run(batch_files, invocations, "trace")
    except SharedFolderChanged:
        results = run(batch_files, invocations, "trace", share=False)
    return [
        f"# {invocation.utility}: done in the shell\n".encode() in result.stderr
        for invocation, result in zip(invocations, results, strict=True)
    ]
