#!/usr/bin/env python3
"""Measure simi in real boots and beside busybox ash, dash, ksh93 and bash, against the project's goals.

ash-musl and dash-musl are built like simi, static on musl, from Debian's sources; the others are Debian's.
The status is 1 if a boot or a shell fails, or the shells' outputs differ. A missed goal is only printed.
"""

import argparse
import random
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import boots
import page
import presenting
import utility_goals
import workload_set
from figures import (
    ASH_ON_MUSL,
    BEFORE,
    DASH_ON_MUSL,
    EMPTY,
    NO_PEERS,
    NO_RECORDER,
    RECORDING,
    SIMI,
    VARIANTS,
    Row,
    judge,
)
from measuring import BenchError, Job, cpu_seconds, cpu_seconds_together, peak_memory
from workload_set import CONFIGURE, PEERS, START_UP, Workload

MUSL_PEERS = {ASH_ON_MUSL: str(PEERS / "ash"), DASH_ON_MUSL: str(PEERS / "dash")}
DEFAULT_PEERS = {**MUSL_PEERS, "ash": "busybox", "dash": "dash", "ksh93": "ksh93", "bash": "bash"}
STARTS_PER_ROUND = 200
GROUPS = {
    "boots": [boot.name for boot in boots.BOOTS],
    "scripts": [each.name for each in workload_set.all_workloads()]
    + [job.name for job in utility_goals.JOBS],
}


@dataclass
class Bench:
    shells: dict[str, Path]
    scratch: Path
    rounds: int

    def job(self, workload: Workload, shell: str) -> Job:
        """A run of the workload in an empty folder."""
        folder = self.scratch / "runs" / shell
        if folder.exists():
            shutil.rmtree(folder)
        folder.mkdir(parents=True)
        program = str(self.shells[shell])
        environment = {**workload_set.environment(), "CONFIG_SHELL": program}
        if shell == RECORDING:
            environment["SIMI_TRACE"] = str(folder / "record")
        return Job([program, *workload.arguments], environment, folder)

    def check_agreement(self, workload: Workload) -> None:
        for name in workload.results:
            results = {shell: (self.scratch / "runs" / shell / name).read_bytes() for shell in self.shells}
            for shell, result in results.items():
                if result != results["ash"]:
                    raise BenchError(
                        f"{workload.name}: {name} differs between {shell} and ash\n"
                        f"{shell}: ...{result[-300:]!r}\nash: ...{results['ash'][-300:]!r}"
                    )

    def time_starts(self, jobs: dict[str, Job]) -> dict[str, float]:
        model = jobs[SIMI]
        empty = [str(workload_set.build_empty_program()), *model.command[1:]]
        jobs = {**jobs, EMPTY: Job(empty, model.environment, self.scratch)}
        # A start is slower right after a large program, so none keeps its place in the order.
        orders = [random.sample(list(jobs), len(jobs)) for _ in range(STARTS_PER_ROUND)]
        starts = [{name: cpu_seconds(jobs[name]) for name in order} for order in orders]
        return {name: median(start[name] for start in starts) for name in jobs}

    def time_round(self, workload: Workload, number: int) -> dict[str, float]:
        names = list(self.shells)
        first = number % len(names)  # Each shell has its turn at going first.
        jobs = {shell: self.job(workload, shell) for shell in names[first:] + names[:first]}
        if workload.name == START_UP:
            return self.time_starts(jobs)
        if workload.name == CONFIGURE:
            return dict(zip(jobs, cpu_seconds_together(list(jobs.values())), strict=True))
        return {shell: cpu_seconds(job) for shell, job in jobs.items()}

    def measure(self, workload: Workload) -> Row:
        print(f"bench: {workload.name}", file=sys.stderr)
        # The traced run for memory comes first, and so warms the caches for the timed ones.
        row = Row(workload.name)
        tracer = workload_set.build_tracer()
        row.memory = {shell: peak_memory(self.job(workload, shell), tracer) for shell in self.shells}
        for number in range(self.rounds):
            for shell, seconds in self.time_round(workload, number).items():
                row.seconds.setdefault(shell, []).append(seconds)
            self.check_agreement(workload)
        return row


def find_program(name: str, program: str) -> Path:
    found = shutil.which(program)
    if not found:
        raise BenchError(f"{program}: no such program (for {name})")
    return Path(found).absolute()


def link_shell(name: str, program: str, scratch: Path) -> Path:
    """One path that starts the shell, as CONFIG_SHELL must be; busybox goes by the name that it is given."""
    target = find_program(name, program)
    link = scratch / "shells" / name / ("ash" if target.name.startswith("busybox") else target.name)
    link.parent.mkdir(parents=True)
    link.symlink_to(target)
    return link


def has_own_utilities(shell: Path) -> bool:
    probe = subprocess.run([shell, "-c", "PATH=/nonexistent; sed -n q /dev/null"], capture_output=True)
    return probe.returncode == 0


def named_program(text: str) -> tuple[str, str]:
    name, _, program = text.partition("=")
    if not program or not name[:1].isalnum() or "/" in name or name in NO_PEERS:
        raise argparse.ArgumentTypeError(f"{text}: expected NAME=PROGRAM, with a name of the peer's own")
    return name, program


def members(names: Iterable[str]) -> set[str]:
    """The workloads that these names of workloads and of groups stand for."""
    return {member for name in names for member in GROUPS.get(name, [name])}


def parse_arguments() -> argparse.Namespace:
    names = "; ".join(f"{group} ({', '.join(workloads)})" for group, workloads in GROUPS.items())
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    add = parser.add_argument
    add("workloads", nargs="*", metavar="WORKLOAD", help=f"run only these groups or workloads: {names}")
    add("--skip", action="append", default=[], metavar="WORKLOAD", help="leave this group or workload out")
    add("--simi", default=str(workload_set.TOP / "build" / "bin" / "simi"), help="the shell to measure")
    add("--before", metavar="PROGRAM", help="an earlier simi, to measure in the same run what has been lost")
    add(
        "--peer",
        action="append",
        default=[],
        type=named_program,
        metavar="NAME=PROGRAM",
        help=f"add a peer, or replace one of {', '.join(DEFAULT_PEERS)}",
    )
    add("--rounds", type=int, default=5, help="timed runs of each shell on each workload (default: 5)")
    add("--chart", type=Path, metavar="FILE", help="also draw the CPU times, as SVG")
    add(
        "--page",
        type=Path,
        metavar="FILE",
        help="also renew the tables in this page, for each group that runs",
    )
    arguments = parser.parse_args()
    for name in sorted(members([*arguments.workloads, *arguments.skip]) - members(GROUPS)):
        parser.error(f"{name}: no such workload; there are {names}")
    arguments.workloads = members(arguments.workloads or GROUPS) - members(arguments.skip)
    arguments.groups = [group for group in GROUPS if members([group]) & arguments.workloads]
    if arguments.page and arguments.workloads != members(arguments.groups):
        parser.error(f"--page takes whole groups, or it would lose figures: {' or '.join(GROUPS)}")
    if arguments.chart and "scripts" not in arguments.groups:
        parser.error("--chart draws the scripts, and none is to run")
    if not arguments.workloads or arguments.rounds < 1:
        parser.error("nothing to measure: it takes one workload and one round at least")
    return arguments


def measure_scripts(arguments: argparse.Namespace, scratch: Path) -> str:
    workloads = [each for each in workload_set.all_workloads() if each.name in arguments.workloads]
    programs = {SIMI: arguments.simi, **DEFAULT_PEERS, **dict(arguments.peer)}
    programs |= {RECORDING: arguments.simi, NO_RECORDER: str(workload_set.build_without_recorder())}
    if arguments.before:
        programs[BEFORE] = arguments.before
    if any(programs[name] == program for name, program in MUSL_PEERS.items()):
        workload_set.build_musl_peers()
    shells = {name: link_shell(name, program, scratch) for name, program in programs.items()}
    workload_set.prepare_inputs(workloads)
    rows, note = [], ""
    for workload in workloads:
        contestants = dict(shells)
        if workload.name == CONFIGURE and has_own_utilities(shells["ash"]):
            contestants["ash"] = link_shell("ash", str(workload_set.fetch_plain_busybox()), scratch / "plain")
            note = (
                "\nIn configure, ash is Debian's dynamic busybox: the static one runs its own sed and ar.\n"
            )
        rows.append(Bench(contestants, scratch, arguments.rounds).measure(workload))
    goals = judge(rows, {name: shells[name].stat().st_size for name in (SIMI, NO_RECORDER, *MUSL_PEERS)})
    for job in utility_goals.JOBS:
        if job.name in arguments.workloads:
            goals += utility_goals.measure(job, shells, scratch, arguments.rounds)
    if arguments.chart:
        arguments.chart.write_text(presenting.chart(rows, [name for name in shells if name not in VARIANTS]))
    setting = f"Processor: {page.processor()}. Rounds: {arguments.rounds}.\n\n"
    return setting + presenting.tables(rows, list(shells), goals) + note


def run(arguments: argparse.Namespace, scratch: Path) -> None:
    def publish(title: str, tables: str) -> None:
        print(tables, flush=True)
        if arguments.page:
            page.renew(arguments.page, title, tables)

    if arguments.page:
        page.read_sections(arguments.page)  # A wrong file is refused before the long run.
    if "boots" in arguments.groups:
        rows = boots.measure(arguments.workloads, find_program(SIMI, arguments.simi))
        publish(page.BOOTS, presenting.boot_table(rows))
    if "scripts" in arguments.groups:
        publish(page.SCRIPTS, measure_scripts(arguments, scratch))


def main() -> int:
    try:
        with tempfile.TemporaryDirectory(prefix="simi-bench-") as scratch:
            run(parse_arguments(), Path(scratch))
    except (BenchError, OSError, subprocess.CalledProcessError) as error:
        print(f"bench: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
