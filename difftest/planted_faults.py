"""Plants one fault at a time in simi, and sees whether `simi-difftest fuzz --findings` finds it.

A fault is found if within two minutes there are one to three findings, each of at most five lines. The check
passes if four fifths of the faults are found, and simi itself gives no finding.
"""

import argparse
import json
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
    groups: list[list[str]]  # The lines of each group's script.
    fails: bool

    def is_success(self) -> bool:
        is_brief = 0 < len(self.groups) <= MOST_GROUPS and max(map(len, self.groups)) <= MOST_LINES
        return is_brief and self.seconds <= MOST_SECONDS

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
    subprocess.run([*flags, "-w", "-O0", "-c", source, "-o", target], cwd=tree, check=True)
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


def hunt(tree: Path, shell: Path, folder: Path, options: list[str]) -> Hunt:
    command = [str(tree / "difftest/simi-difftest"), "fuzz", "--findings", str(folder), "--json", "-"]
    start, cpu_start = time.monotonic(), cpu_seconds()
    done = subprocess.run([*command, f"--candidate=simi={shell}", *options], stdout=subprocess.PIPE)
    if done.returncode not in (0, 1):
        sys.exit("the lab failed")
    groups = [group["script"] for group in json.loads(done.stdout)["findings"]["groups"]]
    return Hunt(time.monotonic() - start, cpu_seconds() - cpu_start, groups, done.returncode == 1)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tree", type=Path, help="a build folder with simi and the lab, such as build/host")
    parser.add_argument("options", nargs="*", help="after --, more options for fuzz")
    parser.add_argument("--faults", type=Path, default=Path(__file__).with_suffix(".toml"))
    arguments = parser.parse_intermixed_args()
    tree, faults = arguments.tree.resolve(), read_faults(arguments.faults)
    subprocess.run(["ninja", "-C", tree, "shell/simi", "difftest/simi-difftest"], check=True)
    found = 0
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for title, fault in faults.items():
            build(tree, fault, folder / "simi")
            result = hunt(tree, folder / "simi", folder / f"findings-{title}", arguments.options)
            found += result.is_success()
            print(
                f"{'found' if result.is_success() else 'MISSED'} {fault.file}, {title}: {result}", flush=True
            )
            for script in result.groups:
                print("  | " + "\n    ".join(script))
        sound = hunt(tree, tree / "shell/simi", folder / "findings", arguments.options)
    print(f"without a fault: {sound}")
    print(f"{found} of {len(faults)} faults found")
    return 0 if 5 * found >= 4 * len(faults) and not sound.fails else 1


if __name__ == "__main__":
    sys.exit(main())
