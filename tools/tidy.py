#!/usr/bin/env python3
"""Usage: tidy.py BUILD_DIR FILE...

Runs clang-tidy on each file with the flags of the build. clang cannot read the headers that GCC has
precompiled there, so it first precompiles its own.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

# Versions before 22 match every check against the system's headers too, which takes three times as long.
CLANG, CLANG_TIDY = "clang++-22", "clang-tidy-22"
# It takes libstdc++'s own use of what it deprecates for ours; the compilers still warn of ours.
OWN_FLAGS = ["-fno-caret-diagnostics", "-Wno-deprecated-declarations"]
LEFT_OUT_WITH_VALUE = {"-MQ", "-MF", "-o", "-c", "-include"}
LEFT_OUT = {"-MD", "-fpch-preprocess"}
# This check takes a fifth of the time on any file, and has something to say only about a forward declaration.
DECLARATION_CHECK = "bugprone-forward-declaration-namespace"
FORWARD_DECLARATION = re.compile(r"\b(?:class|struct|union) \w+;")
TOP = Path(__file__).resolve().parent.parent


@dataclass
class Compilation:
    source: Path
    target: str
    flags: list[str]


def compilations(build: Path) -> list[Compilation]:
    found = []
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        words = words[next(at for at, word in enumerate(words) if word.startswith("-")) :]
        flags = [
            word
            for before, word in zip(["", *words], words, strict=False)
            if word not in LEFT_OUT | LEFT_OUT_WITH_VALUE and before not in LEFT_OUT_WITH_VALUE
        ]
        found.append(Compilation((build / entry["file"]).resolve(), os.path.dirname(entry["output"]), flags))
    return found


def with_forward_declarations(files: list[Path]) -> set[Path]:
    """The files that have one, and for each header that has one, its own file or another that includes it."""
    chosen = {file for file in files if FORWARD_DECLARATION.search(file.read_text())}
    users: dict[Path, Path] = {}
    for file in files:
        pending = [file]
        while pending:
            for name in re.findall(r'^#include "(.*)"', pending.pop().read_text(), re.MULTILINE):
                header = TOP / name
                if header not in users and header.exists():
                    users[header] = (
                        header.with_suffix(".cpp") if header.with_suffix(".cpp") in files else file
                    )
                    pending.append(header)
    return chosen | {file for header, file in users.items() if FORWARD_DECLARATION.search(header.read_text())}


def main() -> int:
    build = Path(sys.argv[1])
    known = compilations(build)
    by_source = {each.source: each for each in known}
    # The largest first, so that no core waits long at the end.
    files = sorted((Path(name).resolve() for name in sys.argv[2:]), key=lambda file: -file.stat().st_size)
    targets = {by_source[file].target for file in files if file in by_source}
    headers = [each for each in known if each.source.suffix == ".h" and each.target in targets]
    declaring = with_forward_declarations(files)
    fallback = next(each for each in known if each.source.name == "shell.cpp")

    def succeeds(*command: str | Path) -> bool:
        return subprocess.run(command, cwd=build, check=False).returncode == 0

    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        precompiled = {each.target: f"{folder}/{number}.pch" for number, each in enumerate(headers)}

        def precompile(header: Compilation) -> bool:
            output = ("-fpch-instantiate-templates", "-o", precompiled[header.target])
            return succeeds(CLANG, *header.flags, *OWN_FLAGS, *output, "-x", "c++-header", header.source)

        def check(file: Path) -> bool:
            # The files that only other builds compile belong to the shell.
            own = by_source.get(file) or Compilation(file, "", fallback.flags)
            use = ["-include-pch", precompiled[own.target]] if own.target in precompiled else []
            checks = [] if file in declaring else [f"--checks=-{DECLARATION_CHECK}"]
            return succeeds(CLANG_TIDY, "--quiet", *checks, file, "--", *own.flags, *OWN_FLAGS, *use)

        return 0 if all(list(pool.map(precompile, headers))) and all(list(pool.map(check, files))) else 1


if __name__ == "__main__":
    sys.exit(main())
