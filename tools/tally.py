#!/usr/bin/env python3
"""Add up the cases in Meson's test logs and print `N passed, N failed`.

A test program states its own count, as doctest and unittest do or in a line `N passed, N failed`.
One that states none counts as a single case.
"""

import json
import re
import sys
from pathlib import Path

OWN_COUNT = re.compile(r"^(?:\[doctest\] test cases:.*?)?(\d+) passed(?:,| \|)\s+(\d+) failed", re.MULTILINE)
UNITTEST_COUNT = re.compile(r"^Ran (\d+) tests? in", re.MULTILINE)


def count(output: str, succeeded: bool) -> tuple[int, int]:
    """The passed and failed cases of one program; a failed program has at least one failure."""
    if ran := UNITTEST_COUNT.findall(output):
        failed = len(re.findall(r"^(?:FAIL|ERROR): ", output, re.MULTILINE))
        passed = max(int(ran[-1]) - failed, 0)
    elif own := OWN_COUNT.findall(output):
        passed, failed = map(int, own[-1])
    else:
        passed, failed = int(succeeded), 0
    return passed, failed if succeeded else max(failed, 1)


def main() -> int:
    passed = failed = 0
    for log in sys.argv[1:]:
        for line in Path(log).read_text().splitlines():
            test = json.loads(line)
            good, bad = count(test["stdout"] + "\n" + test.get("stderr", ""), test["result"] == "OK")
            passed, failed = passed + good, failed + bad
    print(f"{passed} passed, {failed} failed")
    return 1 if failed or not passed else 0


if __name__ == "__main__":
    sys.exit(main())
