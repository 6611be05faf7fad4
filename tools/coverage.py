#!/usr/bin/env python3
"""Usage: coverage.py LIST <LCOV

Reads line counts in lcov's format, prints the coverage of shell/ by folder, and writes the unreached
lines to LIST. Fails if too few lines were reached.
"""

import os
import re
import sys
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

LEAST_PERCENT = 95
TOP = Path(__file__).resolve().parents[1]
PRODUCT = re.compile(r"shell/(?!fuzz/|unit_tests/|(.*/)?tests/|.*_test\.cpp$)")


def read_counts(lcov: Iterable[str]) -> dict[str, dict[int, bool]]:
    """For each of the shell's files, whether each line that holds code was reached."""
    files: dict[str, dict[int, bool]] = defaultdict(dict)
    name = ""
    for record in lcov:
        key, _, value = record.rstrip("\n").partition(":")
        if key == "SF":
            name = os.path.relpath(os.path.realpath(value), TOP)
        elif key == "DA" and PRODUCT.match(name):
            line, count = map(int, value.split(",")[:2])
            files[name][line] = files[name].get(line, False) or count > 0
    return files


def describe(name: str, reached: list[bool]) -> str:
    return (
        f"{name:<20}{sum(reached):>6} of {len(reached):>5} lines {100 * sum(reached) / len(reached):>6.1f}%"
    )


def main() -> int:
    files = read_counts(sys.stdin)
    if not files:
        sys.exit("coverage: there are no counts for shell/")
    folders: dict[str, list[bool]] = defaultdict(list)
    with open(sys.argv[1], "w") as unreached:
        for name, lines in sorted(files.items()):
            folders["/".join(name.split("/")[:2])] += lines.values()
            source = (TOP / name).read_text().split("\n")
            for line in sorted(line for line, reached in lines.items() if not reached):
                print(f"{name}:{line}: {source[line - 1].strip()}", file=unreached)
    for folder, reached in folders.items():
        print(describe(folder, reached))
    total = [line for reached in folders.values() for line in reached]
    print(describe("shell", total))
    print(f"The unreached lines are listed in {sys.argv[1]}.")
    if 100 * sum(total) < LEAST_PERCENT * len(total):
        sys.exit(f"coverage: less than {LEAST_PERCENT}% of the lines were reached")
    return 0


if __name__ == "__main__":
    sys.exit(main())
