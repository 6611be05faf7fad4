"""The jobs that SIMI_UTILITIES=on is for, each measured against one peer."""

import re
import shutil
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median

import workload_set
from figures import ASH_ON_MUSL, BEFORE, DASH_ON_MUSL, SIMI, Goal
from measuring import BenchError, Job, cpu_seconds, cpu_seconds_together
from workload_set import BINUTILS, CACHE, PATH

SCRIPTS = Path(__file__).resolve().parent / "utility_jobs"
LIBLTDL = CACHE / "ltdl" / "libltdl"
UNSET = "simi with the variable unset"
ON_MUSL: dict[str, float | None] = {ASH_ON_MUSL: None, DASH_ON_MUSL: None}


@dataclass(frozen=True)
class UtilityJob:
    name: str
    script: Path
    limits: dict[str, float | None]  # By peer.

    @property
    def is_configure(self) -> bool:
        return self.script.name == "configure"


@dataclass(frozen=True)
class Contestant:
    shell: Path
    environment: dict[str, str] = field(default_factory=dict)


JOBS = (
    UtilityJob("libsframe", BINUTILS / "libsframe" / "configure", {"dash": 0.73, **ON_MUSL}),
    UtilityJob("libltdl", LIBLTDL / "configure", {"dash": 0.75, **ON_MUSL}),
    UtilityJob("libtool", SCRIPTS / "libtool.sh", {"dash": 0.40, **ON_MUSL}),
    UtilityJob("large-files", SCRIPTS / "large-files.sh", {UNSET: 1.10}),
)


def write_libtool() -> None:
    """libltdl's own libtool script, with `true` for the programs of the toolchain."""
    if (CACHE / "libtool").exists():
        return
    folder = LIBLTDL.parent
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "build").mkdir(parents=True)
    quietly = {"PATH": PATH}
    subprocess.run(["libtoolize", "--quiet", "--copy", "--ltdl"], cwd=folder, env=quietly, check=True)
    cpu_seconds(Job(["/bin/sh", str(LIBLTDL / "configure")], quietly, folder / "build"))
    script = (folder / "build" / "libtool").read_text()
    (CACHE / "libtool").write_text(re.sub(r"(?m)^(CC|LTCC|LD|AR|RANLIB)=.*", r"\1=/usr/bin/true", script))


def prepare_inputs(job: UtilityJob) -> None:
    if job.name == "libsframe":
        workload_set.unpack_binutils()
    elif job.name == "large-files":
        log = (CACHE / "log").read_bytes()
        (CACHE / "large-log").write_bytes(log * -(-100_000_000 // len(log)))
    else:
        write_libtool()


def contestant(name: str, shells: dict[str, Path]) -> Contestant:
    if name in (SIMI, BEFORE):
        return Contestant(shells[name], {"SIMI_UTILITIES": "on"})
    return Contestant(shells[SIMI if name == UNSET else name])


def generated_files(folder: Path) -> dict[Path, bytes]:
    """Without what differs between any two runs: the folder's name, and the compiler's temporary files."""
    return {
        path.relative_to(folder): re.sub(rb"/tmp/cc\w+", b"", path.read_bytes().replace(bytes(folder), b""))
        for path in folder.rglob("*")
        if path.is_file()
    }


def check_agreement(job: UtilityJob, runs: dict[str, Job]) -> None:
    ours = generated_files(runs[SIMI].folder)
    for name, run in runs.items():
        theirs = generated_files(run.folder)
        # Other files name the shell.
        for_any_shell = [Path("config.h" if job.is_configure else "stdout")]
        for path in sorted(ours.keys() | theirs.keys()) if name == UNSET else for_any_shell:
            if ours.get(path) != theirs.get(path):
                raise BenchError(f"{job.name}: {path} differs between simi and {name}")


def measure(job: UtilityJob, shells: dict[str, Path], scratch: Path, rounds: int) -> list[Goal]:
    print(f"bench: {job.name}", file=sys.stderr)
    prepare_inputs(job)
    limits = job.limits | ({BEFORE: None} if BEFORE in shells else {})
    contestants = {name: contestant(name, shells) for name in (SIMI, UNSET, *limits)}
    times = []
    for _ in range(rounds):
        runs = {}
        for number, (name, each) in enumerate(contestants.items()):
            folder = scratch / "utilities" / str(number)
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir(parents=True)
            environment = {"PATH": PATH, "INPUTS": str(CACHE), "CONFIG_SHELL": str(each.shell)}
            runs[name] = Job([str(each.shell), str(job.script)], environment | each.environment, folder)
        times.append(dict(zip(runs, cpu_seconds_together(list(runs.values())), strict=True)))
        check_agreement(job, runs)
    goals = []
    for peer, limit in limits.items():
        ratios = [seconds[SIMI] / seconds[peer] for seconds in times]
        goals.append(Goal(f"{job.name} with SIMI_UTILITIES=on / {peer}", median(ratios), limit, ratios))
    if job.is_configure and BEFORE in shells:
        rises = [(seconds[SIMI] - seconds[BEFORE]) / seconds["dash"] for seconds in times]
        goals.append(
            Goal(f"{job.name}: rise of the ratio to dash since {BEFORE}", median(rises), 0.03, rises)
        )
    return goals
