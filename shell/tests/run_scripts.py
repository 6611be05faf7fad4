#!/usr/bin/env python3
"""Run the cases in scripts/*.cases on a real shell, with its shortcuts on and off.

A case is a `### name` line, a script, and any of these, in this order:

    --- stdout          the exact output follows (without this part, there must be none)
    --- status N        the exit status (0 without it)
    --- stderr REGEX    standard error must contain a match (without it, there must be no error output)

A `--- native` line before the script marks a case that holds only for the static binary on real hardware: one
that depends on the size of stack frames, limits memory, or needs no loader. It runs only with --native,
which also runs every case once more with the flight recorder on.

The script runs as ./script in an empty folder, with LC_ALL=C and the shell's path in $SH.
"""

import argparse
import os
import re
import shlex
import shutil
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[2] / "tools"))
import confinement

STATUS_SKIPPED = 77  # Meson's convention.
USUAL, PLAIN, RECORDED = "shortcuts on", "shortcuts off", "recorded"
# The leak check needs descriptors and a thread of its own.
NO_ROOM = re.compile(r"ulimit -[HS]*[nu]")
CASE = re.compile(
    r"(?P<name>[^\n]+)\n(?P<native>--- native\n)?(?P<script>.*?)"
    r"(?:^--- stdout\n(?P<stdout>.*?))?"
    r"(?:^--- status (?P<status>\d+)\n)?"
    r"(?:^--- stderr (?P<stderr>[^\n]+)\n)?",
    re.DOTALL | re.MULTILINE,
)


@dataclass(frozen=True)
class Case:
    name: str
    script: str
    stdout: str
    status: int
    stderr: str | None


def load(path: Path, native: bool) -> list[Case]:
    cases = []
    for text in re.split(r"^### ", path.read_text(), flags=re.MULTILINE)[1:]:
        parts = CASE.fullmatch(text.rstrip("\n") + "\n")
        if not parts or re.search(
            r"^--- (st|native)", parts["script"] + (parts["stdout"] or ""), re.MULTILINE
        ):
            sys.exit(f"{path}: malformed case: {text.splitlines()[0]}")
        if parts["native"] and not native:
            continue
        name = f"{path.stem}: {parts['name']}"
        cases.append(
            Case(name, parts["script"], parts["stdout"] or "", int(parts["status"] or 0), parts["stderr"])
        )
    return cases


def run(shell: str, case: Case, mode: str) -> str | None:
    """What went wrong, if anything did."""
    with tempfile.TemporaryDirectory() as top:
        work, out, err = Path(top, "work"), Path(top, "out"), Path(top, "err")
        work.mkdir()
        Path(work, "script").write_text(case.script)
        environment = {"PATH": "/usr/bin:/bin", "LC_ALL": "C", "SH": shell}
        environment["SIMI_SHORTCUTS"] = "off" if mode == PLAIN else "on"
        if mode == RECORDED:
            environment["SIMI_TRACE"] = f"{top}/record"
        # In files, the sanitizers' reports are also seen where the script redirects its errors.
        environment["ASAN_OPTIONS"] = (
            f"log_path={top}/sanitizer:detect_leaks={int(not NO_ROOM.search(case.script))}"
        )
        with out.open("wb") as stdout, err.open("wb") as stderr:
            status = confinement.run(
                [shell, "./script"], cwd=work, env=environment, stdout=stdout, stderr=stderr, umask=0o022
            ).status
        if status is None:
            return "it did not finish"
        output, errors = (file.read_text(errors="backslashreplace") for file in (out, err))
        errors += "".join(log.read_text(errors="backslashreplace") for log in Path(top).glob("sanitizer.*"))

    status = 128 - status if status < 0 else status
    errors_fit = re.search(case.stderr, errors) if case.stderr else not errors
    sanitizer_spoke = re.search(r"Sanitizer|runtime error:", errors)
    if (status, output) == (case.status, case.stdout) and errors_fit and not sanitizer_spoke:
        return None
    return (
        f"\n  expected status {case.status}, stdout {case.stdout!r}, stderr {case.stderr!r}"
        f"\n  got      status {status}, stdout {output[:2000]!r}, stderr {errors[:2000]!r}"
    )


def as_one_program(command: list[str], folder: str) -> str:
    """$SH must be one path, so a command with an emulator in front gets a wrapper."""
    words = [
        os.path.abspath(shutil.which(word) or word) if i == 0 or "/" in word else word
        for i, word in enumerate(command)
    ]
    if len(words) == 1:
        return words[0]
    wrapper = Path(folder, "sh")
    wrapper.write_text(f'#!/bin/sh\nexec {shlex.join(words)} "$@"\n')
    wrapper.chmod(0o755)
    return str(wrapper)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--only", default="", metavar="REGEX", help="run the cases whose names match")
    parser.add_argument("--native", action="store_true", help="also run the cases marked `--- native`")
    parser.add_argument(
        "command", nargs="*", help="the shell, after an emulator if any (default: $SIMI_STATIC)"
    )
    options = parser.parse_args()
    if not options.command and "SIMI_STATIC" not in os.environ:
        print("skipped: no shell was named, and SIMI_STATIC is not set")
        return STATUS_SKIPPED

    files = sorted(Path(__file__).parent.glob("scripts/*.cases"))
    cases = [case for path in files for case in load(path, options.native)]
    runs = [
        (case, mode)
        for case in cases
        if re.search(options.only, case.name)
        for mode in (USUAL, PLAIN, *[RECORDED] * options.native)
    ]
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:
        shell = as_one_program(options.command or [os.environ["SIMI_STATIC"]], folder)
        problems = list(pool.map(lambda item: run(shell, *item), runs))
    for (case, mode), problem in zip(runs, problems, strict=True):
        if problem:
            print(f"FAIL {case.name} ({mode}): {problem}")
    failed = len({case for (case, _), problem in zip(runs, problems, strict=True) if problem})
    print(f"{len({case for case, _ in runs}) - failed} passed, {failed} failed")
    return 0 if runs and not failed else 1


if __name__ == "__main__":
    sys.exit(main())
