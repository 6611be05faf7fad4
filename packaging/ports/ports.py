"""Build simi for other processors, and run the script tests and the outside suites there under qemu-user."""

import argparse
import re
import subprocess
import sys

import sizes
from emulation import OUTSIDE, OUTSIDE_SUITES, SCRIPT_TESTS, RunnerError, Shell, Suite, emulated
from targets import SMALL, TOP, WITH_GCC, build

NATIVE = TOP / "build" / "bin" / "simi"
# The cases that are not run, by target, with the reasons.
LEFT_OUT = {
    "mips": {
        "expansion: characters are UTF-8 when the locale says so": (
            "glibc takes the classes of characters from this machine's locale files, which are little-endian"
        ),
    },
}


def check(target: str, shell: Shell, suite: Suite, only: str) -> tuple[int, int]:
    """Prints what did not pass at once, and returns how many cases passed and how many failed."""
    left_out = LEFT_OUT.get(target, {}) if suite is SCRIPT_TESTS else {}
    skipped = {name: reason for name, reason in left_out.items() if re.search(only, name)}
    verdict = suite.run(shell, "^" + "".join(f"(?!{re.escape(name)}$)" for name in skipped) + f".*(?:{only})")
    # Some cases order their events by sleeps of 10 ms, which is less than the emulator may take to start.
    failed = suite.run_again(shell, set(verdict.failures))
    for name in sorted(verdict.failures.keys() - failed):
        print(f"note {name}: it passed only at the second try")
    passed = verdict.passed + len(verdict.failures) - len(failed)
    suspects = suite.run_again(emulated("x86_64", NATIVE), failed)
    for name in sorted(suspects - suite.run_again(Shell(NATIVE, NATIVE.parent), suspects)):
        skipped[name] = "it also fails for x86-64 under qemu-user, and passes without"
    for name, reason in skipped.items():
        print(f"skip {name}: {reason}")
    failed -= skipped.keys()
    for name in sorted(failed):
        print(verdict.failures[name])
    print(
        f"{target}, {suite.name}: {passed} passed, {len(failed)} failed, {len(skipped)} skipped", flush=True
    )
    return passed, len(failed)


def check_all(targets: list[str], only: str) -> bool:
    suites = [SCRIPT_TESTS, OUTSIDE_SUITES] if OUTSIDE.is_dir() else [SCRIPT_TESTS]
    if OUTSIDE_SUITES not in suites:
        print(f"the outside suites are not run: there is no {OUTSIDE}")
    counts = []
    for target in targets:
        program = build(target)
        print(f"{target}: {program.relative_to(TOP)}, {program.stat().st_size:,} bytes", flush=True)
        shell = emulated(target, program)
        counts += [check(target, shell, suite, only) for suite in suites]
    passed, failed = map(sum, zip(*counts, strict=True))
    print(f"{passed} passed, {failed} failed")
    return passed > 0 and failed == 0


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
            print(*map(build, targets), sep="\n")
            return 0
        return 0 if (sizes.check(targets) if arguments.sizes else check_all(targets, arguments.only)) else 1
    except (RunnerError, OSError, subprocess.CalledProcessError) as error:
        print(f"ports: {error}", file=sys.stderr)
        return 1


if __name__ == "__main__":
    sys.exit(main())
