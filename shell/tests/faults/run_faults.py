#!/usr/bin/env python3
"""Run the scripts of scripts.txt, and fail each system call and each allocation in turn.

Each run must give the right result, or a message and a failing status. docs/testing.md has the method.
"""

import argparse
import collections
import itertools
import os
import random
import re
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from calls import ERRORS, NEWER_THAN_LINUX_3_2, REFUSALS
from exemptions import is_impossible
from judging import judge
from running import MALLOC, Call, Fault, Result, Runner, Script

sys.path.append(str(Path(__file__).resolve().parents[3] / "tools"))
import confinement

SCRIPTS = Path(__file__).resolve().with_name("scripts.txt")
IN_SANDBOX = "SIMI_FAULTS_IN_SANDBOX"
NEWER = "newer"


class UnfitScript(Exception):
    """No fault can be judged in this script, which counts as a failure."""


@dataclass(frozen=True)
class Run:
    script: Script
    shortcuts: str
    fault: Fault
    right: Result

    @property
    def call(self) -> str:
        return self.fault.call if self.fault.nth else NEWER

    @property
    def name(self) -> str:
        side = "child" if self.fault.in_children else "main"
        return f"{self.script.name}/{self.shortcuts}/{side}/{self.call}/{self.fault.nth}/{self.fault.error}"


def load_scripts() -> list[Script]:
    text = SCRIPTS.read_text()
    return [
        Script(found[1], text.count("\n", 0, found.start(2)) + 1, found[2].rstrip("\n"))
        for found in re.finditer(r"^### (\S+)\n(.*?)(?=^### |\Z)", text, re.MULTILINE | re.DOTALL)
    ]


def kind_of(call: Call) -> str:
    return re.sub(r"/dev/shm/\w+|0x\w+|\b\d\d+\b", "", call.text)


def numbered(calls: list[Call]) -> Iterator[tuple[int, int, Call]]:
    """Each call's position, and its number among those of its name. Of a loop, only the ends."""
    made: collections.Counter[str] = collections.Counter()
    for _, group in itertools.groupby(enumerate(calls), key=lambda item: kind_of(item[1])):
        loop = list(group)
        for turn, (position, call) in enumerate(loop):
            made[call.name] += 1
            if turn < 3 or turn == len(loop) - 1:
                yield position, made[call.name], call


def call_faults(script: Script, processes: list[list[Call]], skipped: int) -> Iterator[Fault]:
    """A fault for each call and error. The main shell's first `skipped` calls are left out."""
    sites: dict[tuple[str, int, bool], list[Call]] = collections.defaultdict(list)
    for index, calls in enumerate(processes):
        for position, nth, call in numbered(calls):
            if call.name not in ERRORS:
                raise UnfitScript(f"calls {call.name}: add it to calls.py")
            if index > 0 or position >= skipped:
                sites[call.name, nth, index > 0].append(call)
    for (name, nth, in_children), calls in sites.items():
        most_in_a_child = max((n for other, n, child in sites if other == name and child), default=0)
        for error in ERRORS[name]:
            if not any(is_impossible(script, call.text, error) for call in calls):
                yield Fault(
                    name, error, nth, in_children, calls[0].number, most_in_a_child, kind_of(calls[0])
                )


def names_of(processes: list[list[Call]]) -> list[list[str]]:
    return [[call.name for call in calls] for calls in processes]


@cache
def calls_of_main(runner: Runner, script: Script) -> list[str]:
    return names_of(runner.run_traced(script, "on", None).processes)[0]


def checked(result: Result) -> Result:
    if result.status != 0:
        raise UnfitScript(f"fails without any fault: {describe(result)}")
    return result


def plan(runner: Runner, first: Script, script: Script) -> list[Run]:
    """The runs of one script. Only the first script has faults in the start-up that all scripts share."""
    runs, traces, allocations = [], [], []
    # The real programs are not on trial, and a preloaded malloc would leave all the work to them.
    for shortcuts in ("on",) if script.uses_utilities else ("on", "off"):
        right = checked(runner.run_traced(script, shortcuts, None))
        processes, right.processes = right.processes, []
        if names_of(processes) not in traces:
            traces.append(names_of(processes))
            start_up = [] if script == first else calls_of_main(runner, first)
            skipped = len(os.path.commonprefix([start_up, traces[-1][0]]))
            faults = list(call_faults(script, processes, skipped))
            faults += [Fault(",".join(NEWER_THAN_LINUX_3_2), error, 0) for error in REFUSALS]
            runs += [Run(script, shortcuts, fault, right) for fault in faults]
        if (
            runner.host_shell
            and not script.uses_utilities
            and not is_impossible(script, "allocation", "ENOMEM")
        ):
            signals, right = right.signals, checked(runner.run_counting_allocations(script, shortcuts, None))
            right.signals = signals
            if right.allocations == 0:
                raise RuntimeError(f"{runner.host_shell} does not use glibc's malloc")
            if right.allocations not in allocations:
                allocations.append(right.allocations)
                faults = [Fault(MALLOC, "ENOMEM", nth + 1) for nth in range(right.allocations)]
                runs += [Run(script, shortcuts, fault, right) for fault in faults]
    return runs


def try_plan(runner: Runner, first: Script, script: Script) -> list[Run] | str:
    try:
        return plan(runner, first, script)
    except UnfitScript as error:
        return f"FAIL {SCRIPTS.name}:{script.line}: {script.name} {error}"


def without_repeats(runs: list[Run]) -> list[Run]:
    """Every call keeps one error. The first call of each kind keeps all of them."""
    kept, seen = [], set()
    for site, group in itertools.groupby(runs, key=lambda run: run.name.rpartition("/")[0]):
        choices = list(group)
        chosen = random.Random(site).choice(choices)
        for run in choices:
            key = (run.fault.kind, run.fault.in_children, run.fault.error)
            if run is chosen or run.call == NEWER or key not in seen:
                kept.append(run)
                seen.add(key)
    return kept


def perform(runner: Runner, run: Run) -> Result:
    method = runner.run_counting_allocations if run.call == MALLOC else runner.run_traced
    return method(run.script, run.shortcuts, run.fault)


def try_run(runner: Runner, run: Run) -> tuple[bool, str | None, Result]:
    """Whether the run counts, what is wrong with it, and its result."""
    got = perform(runner, run)
    got.processes = []
    # How often a shell polls or reaps depends on timing, so the Nth call may be another one, or none.
    if run.fault.nth and (
        not got.failed_calls
        or any(is_impossible(run.script, call, run.fault.error) for call in got.failed_calls)
    ):
        return False, None, got
    return True, judge(run.script, run.fault, run.right, got), got


def describe(result: Result) -> str:
    return f"status {result.status}, stdout {result.stdout[:200]!r}, stderr {result.stderr[:200]!r}"


def report(failures: list[tuple[Run, str, Result]]) -> None:
    groups = collections.defaultdict(list)
    for run, problem, got in failures:
        groups[run.call, run.script.line, problem].append((run, got))
    heading = None
    for (call, line, problem), members in sorted(groups.items()):
        if call != heading:
            heading = call
            print(f"\n== {call}")
        run, got = members[0]
        print(f"FAIL {SCRIPTS.name}:{line}: {problem}, in {len(members)} runs")
        print(f"  script  {run.script.text.splitlines()[0][:160]}")
        print(f"  errors  {' '.join(sorted({run.fault.error for run, _ in members}))}")
        for text in list(
            {
                (r.fault.nth, r.fault.in_children): g.failed_calls[0] for r, g in members if g.failed_calls
            }.values()
        )[:3]:
            print(f"  call    {text.partition(' = -1 ')[0].strip()[:160]}")
        print(f"  got     {describe(got)}")
        print(f"  replay  --replay {run.name}")


def replay(runner: Runner, run: Run) -> int:
    got = perform(runner, run)
    for index, calls in enumerate(got.processes):
        print(f"-- child {index}" if index else "-- main shell", *(call.text for call in calls), sep="\n")
    print(f"-- script\n{run.script.text}\n-- right: {describe(run.right)}\n-- got:   {describe(got)}")
    problem = judge(run.script, run.fault, run.right, got)
    print(f"-- {problem or ('within the rule' if got.failed_calls else 'no call was failed')}")
    return int(problem is not None)


def enter_sandbox(writable: str | None) -> None:
    """Starts this program again, with no network, no other process in sight, and the files read-only."""
    command = confinement.machine_sandbox("--setenv", "TMPDIR", "/dev/shm")
    # The machine's /etc/profile must not run.
    command += ["--tmpfs", "/etc", "--ro-bind", "/etc/passwd", "/etc/passwd"]
    command += ["--bind", writable, writable] if writable else []
    os.execvp(command[0], [*command, "--setenv", IN_SANDBOX, "1", sys.executable, "-B", *sys.argv])


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev faults", description=__doc__)
    add, path = parser.add_argument, os.path.abspath
    add(
        "--shell",
        type=path,
        default=os.environ.get("SIMI_STATIC"),
        help="a static shell, whose calls are failed",
    )
    add("--host-shell", type=path, help="a shell that uses glibc, whose allocations are failed")
    add("--script", default=".*", metavar="REGEX", help="only the scripts with such a name")
    add(
        "--call",
        default=".*",
        metavar="REGEX",
        help=f"only such calls; also {MALLOC}, and {NEWER} for Linux 3.2",
    )
    add("--error", default=".*", metavar="REGEX", help="only such errors")
    add("--every-error", action="store_true", help="also where another script makes the same call")
    add("--sample", type=int, metavar="N", help="only N runs, and those for Linux 3.2")
    add("--seed", type=int, default=1, help="chooses the sample")
    add("--replay", metavar="RUN", help="make one run of a report, and show all its calls")
    add("--writable", type=path, metavar="FOLDER", help="where an instrumented shell may keep its counts")
    add("--launcher", type=path, required=True, help=argparse.SUPPRESS)
    add("--failing-malloc", type=path, required=True, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if not options.shell:
        parser.exit(77, "skipped: name the static shell with --shell or SIMI_STATIC\n")
    if options.replay:
        options.script = re.escape(options.replay.partition("/")[0])
    return options


def main() -> int:
    options = parse_options()
    runner = Runner(options.shell, options.host_shell, options.launcher, options.failing_malloc)
    if IN_SANDBOX not in os.environ:
        enter_sandbox(options.writable)
    scripts = load_scripts()
    chosen = [script for script in scripts if re.fullmatch(options.script, script.name)]
    with ProcessPoolExecutor() as pool:
        plans = list(pool.map(partial(try_plan, runner, scripts[0]), chosen))
        unfit = [planned for planned in plans if isinstance(planned, str)]
        for message in unfit:
            print(message)
        runs = [
            run
            for planned in plans
            if not isinstance(planned, str)
            for run in planned
            if re.fullmatch(options.call, run.call)
            and re.fullmatch(options.error, run.fault.error)
            and options.replay in (None, run.name)
        ]
        if not runs:
            raise RuntimeError("no run fits these options")
        if options.replay:
            return replay(runner, runs[0])
        if not options.every_error:
            runs = without_repeats(runs)
        if options.sample is not None:
            print(f"a sample of {len(runs)} runs, by seed {options.seed}")
            runs.sort(
                key=lambda run: (run.call != NEWER, random.Random(f"{options.seed}/{run.name}").random())
            )
            del runs[options.sample + sum(run.call == NEWER for run in runs) :]
        print(f"{len(runs)} runs of {len(chosen)} scripts", flush=True)
        outcomes = list(zip(runs, pool.map(partial(try_run, runner), runs, chunksize=16), strict=True))
    failures = [(run, problem, got) for run, (_, problem, got) in outcomes if problem]
    report(failures)
    made = [run for run, (counts, _, _) in outcomes if counts]
    allocations = sum(run.call == MALLOC for run in made)
    print(f"\n{len(made)} runs, {allocations} of them for allocations; {len(failures)} broke the rule")
    print(f"{len(runs) - len(made)} more did not meet their call, and are not counted")
    print(f"{sum(os.times()[:4]):.0f} s of CPU time")
    # A script is one case, however often it has run.
    failed = len({run.script for run, _, _ in failures})
    print(f"{len({run.script for run in made}) - failed} passed, {failed + len(unfit)} failed")
    return 1 if failures or unfit or not made else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (RuntimeError, OSError, re.error) as error:
        print(f"faults: {error}", file=sys.stderr)
        sys.exit(2)
