"""Run the script tests and the outside suites on a shell under qemu-user."""

import json
import re
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from targets import PORTS, TOP, processor_of, require

sys.path.append(str(Path(__file__).resolve().parents[2] / "tools"))
import confinement

OUTSIDE = TOP.parent / "shared" / "suites"
OUTSIDE_CASES = PORTS / "outside-cases.jsonl"
# The outside suites' sandbox shows only the system's folders, so the shell is mounted in an unused one.
MOUNT = "/usr/games"
# Cases start the shell again, and need one program for that. A script in between would change the
# environment and the shell's name.
LAUNCHER = """
#include <string.h>
#include <unistd.h>
int main(int count, char** words) {
  char* command[count + 4];
  memcpy(command, (char*[]){QEMU, "-0", words[0], SHELL}, 4 * sizeof *words);
  memcpy(command + 4, words + 1, count * sizeof *words);
  execv(QEMU, command);
  return 127;
}
"""


class RunnerError(Exception):
    """A runner gave no verdict."""


@dataclass(frozen=True)
class Shell:
    program: Path
    mounted: Path  # The folder that is shown at MOUNT.


@dataclass(frozen=True)
class Verdict:
    passed: int
    failures: dict[str, str]  # What the runner said, by the case's name.


@dataclass(frozen=True)
class Suite:
    name: str
    command: tuple[str | Path, ...]  # The shell comes after it.
    failure: str  # The start of a report, with the case's name as its group.
    case_names: Callable[[], set[str]]
    confines_its_cases: bool = False

    def run(self, shell: Shell, only: str) -> Verdict:
        mounts = ("--dev-bind", "/", "/", "--ro-bind", str(shell.mounted), MOUNT)
        # A runner's own sandboxes cannot be made where /proc is another sandbox's.
        outer = (
            ["bwrap", "--die-with-parent", *mounts]
            if self.confines_its_cases
            else confinement.sandbox(*mounts, "--proc", "/proc")
        )
        command = [*outer, *map(str, self.command), str(shell.program), f"--only={only}"]
        output = subprocess.run(command, stdout=subprocess.PIPE, text=True, errors="replace").stdout
        count = re.search(r"^(\d+) passed, (\d+) failed\n\Z", output, re.MULTILINE)
        failures = {
            report[1]: report[0]
            for report in re.finditer(rf"^{self.failure}.*(\n .*)*", output, re.MULTILINE)
        }
        if not count or int(count[2]) != len(failures):
            raise RunnerError(f"the {self.name} gave no count that fits their reports:\n{output[-2000:]}")
        return Verdict(int(count[1]), failures)


def script_case_names() -> set[str]:
    return {
        f"{path.stem}: {name}"
        for path in (TOP / "shell" / "tests" / "scripts").glob("*.cases")
        for name in re.findall(r"^### (.*)", path.read_text(), re.MULTILINE)
    }


def outside_case_names() -> set[str]:
    lines = [line for path in OUTSIDE.glob("*.jsonl") for line in path.read_bytes().splitlines()]
    return {json.loads(line)["id"] for line in lines if line}


SCRIPT_TESTS = Suite(
    "script tests",
    (sys.executable, TOP / "shell" / "tests" / "run_scripts.py"),
    r"FAIL (.*) \(shortcuts o\w+\):",
    script_case_names,
)
OUTSIDE_SUITES = Suite(
    "outside suites",
    (OUTSIDE / "run-suites", OUTSIDE_CASES, "--timeout=30", "--show", "--shell"),
    r"FAIL (\S+)",
    outside_case_names,
    confines_its_cases=True,
)


def prepare_outside_cases() -> None:
    PORTS.mkdir(parents=True, exist_ok=True)
    command = [Path(sys.executable), TOP / "tools" / "outside_cases.py", *sorted(OUTSIDE.glob("*.jsonl"))]
    OUTSIDE_CASES.write_bytes(subprocess.check_output(command))


def emulated(target: str, program: Path) -> Shell:
    require("qemu-user-static", "bubblewrap", "gcc", "perl")
    processor = processor_of(target)
    launcher = PORTS / "launchers" / processor.name / "simi"
    launcher.parent.mkdir(parents=True, exist_ok=True)
    names = [f'-DQEMU="{processor.emulator}"', f'-DSHELL="{MOUNT}/{program.name}"']
    subprocess.run(
        ["gcc", "-static", *names, "-xc", "-", "-o", launcher], input=LAUNCHER.encode(), check=True
    )
    return Shell(launcher, program.parent)
