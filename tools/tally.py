#!/usr/bin/env python3
"""Add up the cases in Meson's test logs and print `N passed, N failed`.

A test program states its own count, as doctest and unittest do or in a line `N passed, N failed`.
One that states none counts as a single case.

Each case counts once. A test may run in several build trees, and NAME-static is NAME on the static binary.
Of all its runs, the count takes the largest number of cases and the largest number of failures.
Cases that every run has skipped are counted on a line before that one, with the names of their tests.
"""

import json
import re
import sys
from pathlib import Path
from typing import NamedTuple

OWN_COUNT = re.compile(r"^(?:\[doctest\] test cases:.*?)?(\d+) passed(?:,| \|)\s+(\d+) failed", re.MULTILINE)
DOCTEST_SKIPPED = re.compile(r"^\[doctest\] test cases:.* (\d+) skipped", re.MULTILINE)
UNITTEST_COUNT = re.compile(r"^Ran (\d+) tests? in", re.MULTILINE)
UNITTEST_SKIPPED = re.compile(r"^(?:OK|FAILED) \(.*skipped=(\d+)", re.MULTILINE)


class Count(NamedTuple):
    passed: int
    failed: int
    skipped: int


def count(output: str, result: str) -> Count:
    """The cases of one program; a failed program has at least one failure."""
    if result == "SKIP":
        return Count(0, 0, 1)
    succeeded, skipped = result == "OK", 0
    if ran := UNITTEST_COUNT.findall(output):
        failed = len(re.findall(r"^(?:FAIL|ERROR): ", output, re.MULTILINE))
        skipped = sum(map(int, UNITTEST_SKIPPED.findall(output)))
        passed = max(int(ran[-1]) - skipped - failed, 0)
    elif own := OWN_COUNT.findall(output):
        passed, failed = map(int, own[-1])
        skipped = sum(map(int, DOCTEST_SKIPPED.findall(output)))
    else:
        passed, failed = int(succeeded), 0
    return Count(passed, failed if succeeded else max(failed, 1), skipped)


def main() -> int:
    runs: dict[str, list[Count]] = {}
    for log in map(Path, sys.argv[1:]):
        if not log.exists():
            sys.exit(f"tally: no test has run in {log.parents[1]}")
        for test in map(json.loads, log.read_text().splitlines()):
            name = test["name"].rpartition(" / ")[2].removesuffix("-static")
            output = test["stdout"] + "\n" + test.get("stderr", "")
            runs.setdefault(name, []).append(count(output, test["result"]))
    failed = sum(max(run.failed for run in counts) for counts in runs.values())
    passed = sum(max(run.passed + run.failed for run in counts) for counts in runs.values()) - failed
    skipped = {name: min(run.skipped for run in counts) for name, counts in runs.items()}
    if where := ", ".join(f"{number} in {name}" for name, number in skipped.items() if number):
        print(f"{sum(skipped.values())} skipped: {where}")
    print(f"{passed} passed, {failed} failed")
    return 1 if failed or not passed else 0


if __name__ == "__main__":
    sys.exit(main())
