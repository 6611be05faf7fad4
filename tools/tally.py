#!/usr/bin/env python3
"""Add up the cases in Meson's test logs and print `N passed, N failed`.

A test program states its own count, as doctest and unittest do or in a line `N passed, N failed`.
One that states none counts as a single case.

Each case counts once. A test may run in several build trees, and NAME-static is NAME on the static binary.
Of all its runs, the count takes the largest number of cases and the largest number of failures.
"""

import json
import re
import sys
from pathlib import Path

OWN_COUNT = re.compile(r"^(?:\[doctest\] test cases:.*?)?(\d+) passed(?:,| \|)\s+(\d+) failed", re.MULTILINE)
UNITTEST_COUNT = re.compile(r"^Ran (\d+) tests? in", re.MULTILINE)
UNITTEST_SKIPPED = re.compile(r"^(?:OK|FAILED) \(.*skipped=(\d+)", re.MULTILINE)


def count(output: str, succeeded: bool) -> tuple[int, int]:
    """The passed and failed cases of one program; a failed program has at least one failure."""
    if ran := UNITTEST_COUNT.findall(output):
        failed = len(re.findall(r"^(?:FAIL|ERROR): ", output, re.MULTILINE))
        skipped = sum(map(int, UNITTEST_SKIPPED.findall(output)))
        passed = max(int(ran[-1]) - skipped - failed, 0)
    elif own := OWN_COUNT.findall(output):
        passed, failed = map(int, own[-1])
    else:
        passed, failed = int(succeeded), 0
    return passed, failed if succeeded else max(failed, 1)


def main() -> int:
    runs: dict[str, list[tuple[int, int]]] = {}
    for log in map(Path, sys.argv[1:]):
        if not log.exists():
            sys.exit(f"tally: no test has run in {log.parents[1]}")
        for test in map(json.loads, log.read_text().splitlines()):
            name = test["name"].rpartition(" / ")[2].removesuffix("-static")
            output = test["stdout"] + "\n" + test.get("stderr", "")
            runs.setdefault(name, []).append(count(output, test["result"] == "OK"))
    failed = sum(max(bad for _, bad in counts) for counts in runs.values())
    passed = sum(max(good + bad for good, bad in counts) for counts in runs.values()) - failed
    print(f"{passed} passed, {failed} failed")
    return 1 if failed or not passed else 0


if __name__ == "__main__":
    sys.exit(main())
