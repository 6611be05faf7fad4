#!/usr/bin/env python3
"""Measure the speed and memory of simi-difftest. It needs bwrap, for the bare run that it compares with."""

import argparse
import itertools
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "tools"))
import confinement

TOP = Path(__file__).resolve().parent.parent
PARSED, EXECUTED, TRIVIAL = 1156, 117, 300
SHELL_LINE = re.compile(rb"#! ?/bin/sh\s")


@dataclass
class Cost:
    wall: float
    cpu: float
    peak_kib: int


def measure(command: list[str]) -> Cost:
    """The peak is that of the largest process. GNU time starts it, or it would be Python's own size."""
    with tempfile.NamedTemporaryFile("r") as figures:
        timed = ["time", "-q", "-o", figures.name, "-f", "%M", *command]
        before, start = os.times(), time.monotonic()
        status = subprocess.run(timed, stdout=subprocess.DEVNULL, timeout=3600).returncode
        wall, after = time.monotonic() - start, os.times()
        if status not in (0, 1):
            raise SystemExit(f"{command[0]} ended with status {status}")
        cpu = after.children_user + after.children_system - before.children_user - before.children_system
        return Cost(wall, cpu, int(figures.read()))


def median_of(rounds: int, command: list[str]) -> Cost:
    costs = [measure(command) for _ in range(rounds)]
    return Cost(
        statistics.median(cost.wall for cost in costs),
        statistics.median(cost.cpu for cost in costs),
        max(cost.peak_kib for cost in costs),
    )


def system_scripts() -> list[bytes]:
    scripts = []
    for folder in ("/usr/bin", "/usr/sbin", "/etc", "/var/lib/dpkg/info"):
        for path in sorted(Path(folder).rglob("*")):
            if path.is_file() and not path.is_symlink() and os.access(path, os.R_OK):
                with path.open("rb") as file:
                    if SHELL_LINE.match(file.read(16)):
                        scripts.append(path.read_bytes())
    return scripts


def mixed_workload(folder: Path) -> list[str]:
    """The machine's scripts to parse, and cases from all over the corpus to execute."""
    folder.mkdir()
    for number, script in zip(range(PARSED), itertools.cycle(system_scripts())):
        (folder / f"{number}.sh").write_bytes(b"#: simi-case 1\n#: parse-only\n" + script)
    cases = sorted(path for path in (TOP / "corpus").rglob("*.sh") if "data" not in path.parts)
    return [str(folder), *(str(cases[number * len(cases) // EXECUTED]) for number in range(EXECUTED))]


def bare_runs(script: Path, count: int) -> list[str]:
    sandbox = confinement.sandbox("--proc", "/proc", "--dev", "/dev")
    for name in ("/usr", "/bin", "/lib", "/lib64"):
        sandbox += ["--ro-bind-try", name, name]
    sandbox += ["--ro-bind", str(script), "/script", "busybox", "ash", "/script"]
    return ["sh", "-c", f'for _ in $(seq {count}); do "$@" || exit 2; done', "sh", *sandbox]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default=str(TOP / "build/bin/simi-difftest"))
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("options", nargs="*", help="for `simi-difftest run`, after --")
    arguments = parser.parse_args()
    if not (shutil.which("bwrap") and shutil.which("time")):
        raise SystemExit("install bubblewrap and GNU time")
    run = [arguments.program, "run"]

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        paths = mixed_workload(folder / "parsed")
        reports = [f"--{kind}={folder / kind}" for kind in ("json", "junit", "html")]
        for times, rounds in ((1, arguments.rounds), (10, 1)):
            cost = median_of(rounds, run + arguments.options + reports + paths * times)
            print(
                f"{(PARSED + EXECUTED) * times} cases, {PARSED * times} parse-only: "
                f"{cost.wall:.2f} s, {cost.cpu:.2f} s of CPU, peak {cost.peak_kib / 1024:.1f} MiB"
            )

        script = folder / "trivial.sh"
        script.write_text("echo hello\n")
        twice = [*run, "--jobs=1", "--candidate=again=busybox ash", *[str(script)] * TRIVIAL]
        for what, command in (("the lab", twice), ("bare bwrap", bare_runs(script, 2 * TRIVIAL))):
            milliseconds = median_of(arguments.rounds, command).wall * 1000 / (2 * TRIVIAL)
            print(f"one executed run in {what}: {milliseconds:.2f} ms")


if __name__ == "__main__":
    main()
