#!/usr/bin/env python3
"""Print the cases of the outside suites as one JSONL file, prepared for a busy machine or an emulator.

A few cases put their processes in order by pauses of 10 or 100 ms, and a process can be kept waiting for that
long. They get longer pauses in the same order. What a case expects stays as it is.
"""

import argparse
import json
import re
import sys
from pathlib import Path
from typing import Any

Case = dict[str, Any]

# By case, the operands of `sleep` and what takes their place.
LONGER_PAUSES = {
    "busybox-ash/read/read_t0": {"0.1": "0.5", "0.2": "1"},
    "busybox-ash/signals/signal1": {"0.1": "0.25", "0.2": "0.5", "2": "3.5"},
    "busybox-ash/signals/signal2": {"0.1": "1", "1": "2"},
    "busybox-ash/signals/signal3": {"0.1": "1", "1": "2"},
    "oils/background:85": {"0.0$i": "0.$((3 * i))"},
    "oils/background:319": {"0.1": "1"},
    "oils/background:333": {"0.1": "1"},
}
OPERAND = re.compile(r"(?<=\bsleep )[\d.]+(?:\$\w+)?")


def with_longer_pauses(case: Case) -> Case:
    pauses = LONGER_PAUSES.get(case["id"], {})
    if not pauses:
        return case
    if set(OPERAND.findall(case["script"])) != pauses.keys():
        sys.exit(f"outside_cases: the pauses of {case['id']} are not {', '.join(pauses)}")
    return case | {"script": OPERAND.sub(lambda operand: pauses[operand[0]], case["script"])}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--env", metavar="NAME=VALUE", help="add this to each case's environment")
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE.jsonl")
    options = parser.parse_args()
    lines = [line for file in options.files for line in file.read_bytes().splitlines() if line]
    for case in map(json.loads, lines):
        if options.env:
            name, _, value = options.env.partition("=")
            case["env"] = case.get("env", {}) | {name: value}
        print(json.dumps(with_longer_pauses(case)))


if __name__ == "__main__":
    main()
