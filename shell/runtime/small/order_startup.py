#!/usr/bin/env python3
"""Rewrite startup.order with the functions that `simi -c :` runs, so that they are linked side by side.

The kernel maps a program's pages 64 KiB at a time, and each such fault costs more than all that the shell
does at start-up. The test `binary` fails when the list is stale. This needs valgrind, and build/static built.
"""

import bisect
import re
import shlex
import subprocess
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
TREE = HERE.parents[2] / "build" / "static"


def output(*command: str | Path) -> str:
    return subprocess.run(command, cwd=TREE, check=True, capture_output=True, text=True).stdout


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        shell, profile = Path(folder, "simi"), Path(folder, "profile")
        link = shlex.split(output("ninja", "-t", "commands", "shell/simi").splitlines()[-1])
        output(*(word for word in link if word != "-s" and "symbol-ordering" not in word), "-o", shell)
        options = ["--dump-instr=yes", "--compress-pos=no", f"--callgrind-out-file={profile}"]
        output("valgrind", "--tool=callgrind", *options, shell, "-c", ":")
        executed = {int(text, 16) for text in re.findall(r"^0x(\w+)", profile.read_text(), re.MULTILINE)}
        symbols = re.findall(r"^(\w+) [tTwW] (\S+)", output("nm", "-n", shell), re.MULTILINE)
    starts = [int(address, 16) for address, _ in symbols]
    names = {symbols[bisect.bisect_right(starts, address) - 1][1] for address in executed} | {"_start"}
    names = {name for name in names if not name.startswith("OUTLINED_FUNCTION_")}
    (HERE / "startup.order").write_text("# Written by order_startup.py.\n" + "\n".join(sorted(names)) + "\n")


if __name__ == "__main__":
    main()
