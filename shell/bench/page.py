"""The manual's page of figures. It has a section for each group of workloads, and each is renewed alone."""

import platform
import re
from pathlib import Path

from measuring import BenchError

BOOTS, SCRIPTS = "Real boots", "Scripts, memory and size"
OPENING = """\
# The benchmark's figures

`./dev bench --page FILE` writes this page; do not edit it. [performance.md](performance.md) gives the method.
"""


def processor() -> str:
    named = re.search(r"(?m)^model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return named[1] if named else platform.machine()


def read_sections(file: Path) -> dict[str, str]:
    """The text under each heading. A file that holds anything else is refused, so that it is not lost."""
    text = file.read_text(errors="replace") if file.exists() else ""
    if text and not text.startswith(OPENING.splitlines(keepends=True)[0]):
        raise BenchError(f"{file}: neither empty nor an earlier page of figures")
    _, *parts = re.split(r"\n## (.*)\n\n", text)
    return dict(zip(parts[::2], parts[1::2], strict=True))


def renew(file: Path, title: str, tables: str) -> None:
    sections = read_sections(file) | {title: tables}
    titles = [each for each in (BOOTS, SCRIPTS) if each in sections]
    file.write_text(OPENING + "".join(f"\n## {each}\n\n{sections[each]}" for each in titles))
