#!/usr/bin/env python3
"""Usage: tidy.py BUILD_DIR FILE...

Runs clang-tidy on the files with the flags of the build. Most of its time goes into headers, so the files
of one target are checked as one. They are joined as text, because some checks skip included files.
If that finds anything, each is checked alone, which gives the verdict and messages with the right places.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

Flags = tuple[str, ...]

# Versions before 22 match every check against the system's headers too, which takes three times as long.
CLANG_TIDY = "clang-tidy-22"
CONFIGURATION = Path(__file__).resolve().parent.parent / ".clang-tidy"
# It takes libstdc++'s own use of what it deprecates for ours; the compilers still warn of ours.
OWN_FLAGS = ["-fno-caret-diagnostics", "-Wno-deprecated-declarations"]
# clang cannot read the header that GCC has precompiled.
LEFT_OUT_WITH_VALUE = {"-MQ", "-MF", "-o", "-c", "-include"}
LEFT_OUT = {"-MD", "-fpch-preprocess"}
# Huge pages for its heap save a tenth of its time.
ENVIRONMENT = {"GLIBC_TUNABLES": "glibc.malloc.hugetlb=1", **os.environ}
BATCH_SIZE = 36
MESONS_BATCH = re.compile(r"-unity\d+\.cpp$")
USING_DECLARATION = re.compile(r"^using [\w:]+::(\w+);", re.MULTILINE)
COMMENT_OR_LITERAL = re.compile(r"""//.*|R"(\w*)\((?s:.*?)\)\1"|'(?:\\.|[^'\\])'|"(?:\\.|[^"\\\n])*\"""")


def flags_by_source(build: Path) -> dict[Path, Flags]:
    found: dict[Path, Flags] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        words = words[next(at for at, word in enumerate(words) if word.startswith("-")) :]
        flags = tuple(
            word
            for before, word in zip(["", *words], words, strict=False)
            if word not in LEFT_OUT | LEFT_OUT_WITH_VALUE and before not in LEFT_OUT_WITH_VALUE
        )
        names = [entry["file"]]
        if MESONS_BATCH.search(entry["file"]):
            names = re.findall(r"<(.*)>", (build / entry["file"]).read_text())
        found |= {(build / name).resolve(): flags for name in names}
    return found


def may_have_unused_using(file: Path) -> bool:
    """Among other files, their uses of the name would hide that."""
    code = COMMENT_OR_LITERAL.sub("", file.read_text())
    return not all(
        re.search(rf"(?<![.:/])(?<!->)\b{name}\b", code) for name in USING_DECLARATION.findall(code)
    )


def batches(build: Path, files: list[Path]) -> list[tuple[Flags, list[Path]]]:
    known = flags_by_source(build)
    # The files that only other builds compile belong to the shell.
    fallback = next(flags for source, flags in known.items() if source.name == "shell.cpp")
    joinable = {file for file in files if file in known and not may_have_unused_using(file)}
    found = [(known.get(file, fallback), [file]) for file in files if file not in joinable]
    # The flags name the target's own folder, so they tell targets apart.
    targets: dict[Flags, list[Path]] = {}
    for source, flags in known.items():
        if source in joinable:
            targets.setdefault(flags, []).append(source)
    for flags, sources in targets.items():
        found += [(flags, sources[at : at + BATCH_SIZE]) for at in range(0, len(sources), BATCH_SIZE)]
    return found


def main() -> int:
    build = Path(sys.argv[1])
    work = batches(build, [Path(name).resolve() for name in sys.argv[2:]])
    # The largest first, so that no core waits long at the end.
    work.sort(key=lambda batch: -sum(file.stat().st_size for file in batch[1]))

    def is_clean(flags: Flags, file: Path, quietly: bool = False) -> bool:
        options = ["--quiet", f"--config-file={CONFIGURATION}"]
        command = [CLANG_TIDY, *options, str(file), "--", *flags, *OWN_FLAGS]
        done = subprocess.run(command, cwd=build, env=ENVIRONMENT, capture_output=quietly, check=False)
        return done.returncode == 0

    def check(batch: tuple[Flags, list[Path]]) -> bool:
        flags, files = batch
        if len(files) > 1:
            with tempfile.NamedTemporaryFile(suffix=".cpp") as joined:
                Path(joined.name).write_text("\n".join(file.read_text() for file in files))
                if is_clean(flags, Path(joined.name), quietly=True):
                    return True
            print(f"tidy: checking {files[0].name} and {len(files) - 1} more one by one", flush=True)
        verdicts = [is_clean(flags, file) for file in files]
        return all(verdicts)

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return 0 if all(list(pool.map(check, work))) else 1


if __name__ == "__main__":
    sys.exit(main())
