"""Plants one fault at a time in simi, and sees whether `simi-difftest fuzz --findings` finds it.

A fault is found if within two minutes there are one to three findings, each of at most five lines. The check
passes if four fifths of the faults are found, and simi itself gives no finding.

The search goes by the clock. One that misses a fault while other programs take much of the processors'
time is made again, with its time stretched to make up for that.
"""

import argparse
import json
import os
import resource
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import tomllib

SHELL = Path(__file__).resolve().parents[1] / "shell"
MOST_SECONDS, MOST_GROUPS, MOST_LINES = 120, 3, 5
USUAL_BUDGET = 60  # Seconds; that of `fuzz --findings`.
BUSY = 1.5  # A crowding from which a miss says nothing.


class Fault(NamedTuple):
    file: str
    right: str
    wrong: str

    def source(self) -> str:
        text = (SHELL / self.file).read_text()
        if text.count(self.right) != 1:
            sys.exit(f"shell/{self.file} must have this exactly once: {self.right}")
        return text.replace(self.right, self.wrong)


class Hunt(NamedTuple):
    seconds: float
    cpu_seconds: float
    crowding: float  # The CPU time of all programs over the search's own.
    groups: list[list[str]]  # The lines of each group's script.
    fails: bool

    def is_success(self, stretch: float = 1) -> bool:
        is_brief = 0 < len(self.groups) <= MOST_GROUPS and max(map(len, self.groups)) <= MOST_LINES
        return is_brief and self.seconds <= MOST_SECONDS * stretch

    def __str__(self) -> str:
        lines = [len(script) for script in self.groups]
        return f"{self.seconds:.0f} s ({self.cpu_seconds:.0f} s of CPU), lines of each group: {lines}"


def read_faults(path: Path) -> dict[str, Fault]:
    table = tomllib.loads(path.read_text())
    if table.pop("version", None) != 1:
        sys.exit(f"{path}: only version 1 is known")
    return {name: Fault(**fields) for name, fields in table.items()}


def build(tree: Path, fault: Fault, program: Path) -> None:
    """Links simi with a faulty object file ahead of the libraries, which then supply only the others."""
    source, target = program.with_suffix(".cpp"), program.with_suffix(".o")
    source.write_text(fault.source())
    commands = json.loads((tree / "compile_commands.json").read_text())
    entry = next(command for command in commands if command["file"].endswith(f"/shell/{fault.file}"))
    compiling = shlex.split(entry["command"])
    flags = compiling[: compiling.index("-MD")]
    # Under other flags than the tree's, the compiler would refuse its precompiled header.
    subprocess.run([*flags, "-w", "-c", source, "-o", target], cwd=tree, check=True)
    listed = subprocess.check_output(["ninja", "-t", "commands", "-s", "shell/simi"], cwd=tree, text=True)
    linking = [word for word in shlex.split(listed) if word != entry["output"]]
    output = linking.index("-o") + 1
    linking[output : output + 1] = [str(program), str(target)]
    subprocess.run(linking, cwd=tree, check=True)
    # Finding a shell that does not even start would prove nothing.
    subprocess.run([program, "/dev/null"], check=True)


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def machine_cpu_seconds() -> float:
    user, nice, system = map(int, Path("/proc/stat").read_text().split()[1:4])
    return (user + nice + system) / os.sysconf("SC_CLK_TCK")


def hunt(tree: Path, shell: Path, options: list[str]) -> Hunt:
    command = [str(tree / "difftest/simi-difftest"), "fuzz", f"--candidate=simi={shell}", "--json", "-"]
    start, cpu_start, machine_start = time.monotonic(), cpu_seconds(), machine_cpu_seconds()
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run([*command, "--findings", folder, *options], stdout=subprocess.PIPE)
    if done.returncode not in (0, 1):
        sys.exit("the lab failed")
    groups = [group["script"] for group in json.loads(done.stdout)["findings"]["groups"]]
    own = cpu_seconds() - cpu_start
    crowding = (machine_cpu_seconds() - machine_start) / own
    return Hunt(time.monotonic() - start, own, crowding, groups, done.returncode == 1)


def is_found(tree: Path, shell: Path, title: str, options: list[str]) -> bool:
    result, stretch = hunt(tree, shell, options), 1.0
    has_budget = any(option.startswith("--budget") for option in options)
    if not result.is_success() and result.crowding >= BUSY and not has_budget:
        stretch = result.crowding
        print(f"busy {title}: {result}; again with {stretch:.1f} times as long", flush=True)
        result = hunt(tree, shell, [f"--budget={USUAL_BUDGET * stretch:.0f}", *options])
    print(f"{'found' if result.is_success(stretch) else 'MISSED'} {title}: {result}", flush=True)
    for script in result.groups:
        print("  | " + "\n    ".join(script))
    return result.is_success(stretch)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tree", type=Path, help="a build folder with simi and the lab, such as build/host")
    parser.add_argument("options", nargs="*", help="after --, more options for fuzz")
    parser.add_argument("--faults", type=Path, default=Path(__file__).with_suffix(".toml"))
    arguments = parser.parse_intermixed_args()
    tree, faults = arguments.tree.resolve(), read_faults(arguments.faults)
    subprocess.run(["ninja", "-C", tree, "shell/simi", "difftest/simi-difftest"], check=True)
    found = 0
    with tempfile.TemporaryDirectory() as folder:
        faulty = Path(folder, "simi")
        for title, fault in faults.items():
            build(tree, fault, faulty)
            found += is_found(tree, faulty, f"{fault.file}, {title}", arguments.options)
    sound = hunt(tree, tree / "shell/simi", arguments.options)
    print(f"without a fault: {sound}")
    print(f"{found} of {len(faults)} faults found")
    return 0 if 5 * found >= 4 * len(faults) and not sound.fails else 1


if __name__ == "__main__":
    sys.exit(main())
