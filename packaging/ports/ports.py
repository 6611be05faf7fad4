"""Build simi for other processors, and run the script tests and the outside suites there under qemu-user."""

import argparse
import re
import subprocess
import sys

import bare_root
import sizes
from emulation import (
    OUTSIDE,
    OUTSIDE_SUITES,
    SCRIPT_TESTS,
    RunnerError,
    Shell,
    Suite,
    emulated,
    prepare_outside_cases,
)
from left_out import LEFT_OUT
from targets import SMALL, TOP, WITH_GCC, build, processor_of


def check_suite(target: str, shell: Shell, suite: Suite, only: str) -> tuple[int, int]:
    """Runs each case once, and returns how many passed and how many failed."""
    skipped = {
        name: entry.reason
        for entry in LEFT_OUT
        if entry.suite is suite and target in entry.targets
        for name in entry.cases
    }
    if stale := skipped.keys() - suite.case_names():
        raise RunnerError(f"left_out.py names what is not among the {suite.name}: {', '.join(sorted(stale))}")
    skipped = {name: reason for name, reason in skipped.items() if re.search(only, name)}
    verdict = suite.run(shell, "^" + "".join(f"(?!{re.escape(name)}$)" for name in skipped) + f".*(?:{only})")
    for name, reason in skipped.items():
        print(f"skip {name}: {reason}")
    for report in verdict.failures.values():
        print(report)
    passed, failed = verdict.passed, len(verdict.failures)
    print(f"{target}, {suite.name}: {passed} passed, {failed} failed, {len(skipped)} skipped", flush=True)
    return passed, failed


def check_dynamic(target: str, unity: bool) -> bool:
    program = build(target, dynamic=True, unity=unity)
    problem = bare_root.problem_with(program, processor_of(target))
    size = program.stat().st_size
    print(
        f"FAIL {target}: {problem}" if problem else f"{target}: dynamic, {size:,} bytes, runs with libc alone"
    )
    return not problem


def check_all(targets: list[str], only: str, unity: bool) -> bool:
    suites = [SCRIPT_TESTS, OUTSIDE_SUITES] if OUTSIDE.is_dir() else [SCRIPT_TESTS]
    if OUTSIDE_SUITES in suites:
        prepare_outside_cases()
    else:
        print(f"the outside suites are not run: there is no {OUTSIDE}")
    counts, dynamic = [], []
    for target in targets:
        if target in WITH_GCC:
            dynamic.append(check_dynamic(target, unity))
        # The suites get a static shell, so that the emulator needs no folder of libraries.
        program = build(target, unity=unity)
        print(f"{target}: {program.relative_to(TOP)}, {program.stat().st_size:,} bytes", flush=True)
        shell = emulated(target, program)
        counts += [check_suite(target, shell, suite, only) for suite in suites]
    passed, failed = map(sum, zip(*counts, strict=True))
    print(f"{passed + dynamic.count(True)} passed, {failed + dynamic.count(False)} failed")
    return passed > 0 and failed == 0 and all(dynamic)


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev ports", description=__doc__)
    add = parser.add_argument
    add(
        "targets",
        nargs="*",
        metavar="TARGET",
        help=f"with GCC and glibc, and all of them by default: {', '.join(WITH_GCC)};"
        f" with clang and musl: {', '.join(SMALL)}",
    )
    add("--only", default="", metavar="REGEX", help="run the cases whose names match")
    add("--unity", action="store_true", help="compile the shell in batches, which takes less time")
    task = parser.add_mutually_exclusive_group().add_argument
    task("--build", action="store_true", help="only build, and print each shell's path")
    task(
        "--sizes", action="store_true", help="only print the size with each option (default: the small ones)"
    )
    arguments = parser.parse_args()
    for target in arguments.targets:
        if target not in WITH_GCC + SMALL:
            parser.error(f"{target}: no such target; there are {', '.join(WITH_GCC + SMALL)}")
    try:
        re.compile(arguments.only)
    except re.error as error:
        parser.error(f"--only: {error}")
    targets = arguments.targets or list(SMALL if arguments.sizes else WITH_GCC)
    try:
        if arguments.build:
            print(*(build(target, unity=arguments.unity) for target in targets), sep="\n")
            return 0
        if arguments.sizes:
            return 0 if sizes.check(targets) else 1
        return 0 if check_all(targets, arguments.only, arguments.unity) else 1
    except (RunnerError, OSError, subprocess.CalledProcessError) as error:
        print(f"ports: {error}", file=sys.stderr)
        return 1


if __name__ == "__main__":
    sys.exit(main())
