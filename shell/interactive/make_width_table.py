#!/usr/bin/env python3
"""Print width_table.h from the Unicode data that comes with Python.

The C library's wcwidth is five times the size in musl, and in glibc depends on the locale.
"""

import itertools
import sys
import textwrap
import unicodedata
from collections.abc import Iterator

FIRST = 0xA0
SOFT_HYPHEN = 0xAD
JOINING_JAMO = (range(0x1160, 0x1200), range(0xD7B0, 0xD800))
EMOJI = range(0x1F90C, 0x1FB00)  # Where later versions of Unicode add them.


def widths() -> Iterator[int]:
    """The width of each code point from FIRST. An unassigned one continues the run before it."""
    width = 1
    for code in range(FIRST, sys.maxunicode + 1):
        category = unicodedata.category(chr(code))
        if category == "Cn":
            width = 2 if code in EMOJI else width
        elif category in ("Mn", "Me", "Cf") or any(code in block for block in JOINING_JAMO):
            width = int(code == SOFT_HYPHEN)
        else:
            width = 2 if unicodedata.east_asian_width(chr(code)) in "WF" else 1
        yield width


def encode(number: int) -> list[int]:
    groups = [number & 0x7F]
    while number := number >> 7:
        groups.insert(0, number & 0x7F | 0x80)
    return groups


def main() -> None:
    runs = (len(list(run)) << 2 | width for width, run in itertools.groupby(widths()))
    table = ", ".join(str(byte) for run in runs for byte in encode(run))
    print(f"""\
// Terminal widths of Unicode {unicodedata.unidata_version}, written by make_width_table.py.
#pragma once

namespace simi::interactive {{

inline constexpr unsigned kFirstInWidthTable = {FIRST:#x};

// Runs of code points, each as length * 4 + width in groups of seven bits, high group first.
// The top bit of a byte says that another group follows.
// clang-format off
inline constexpr unsigned char kWidthRuns[] = {{
{textwrap.indent(textwrap.fill(table, 104), "    ")}}};
// clang-format on

}}  // namespace simi::interactive""")


if __name__ == "__main__":
    main()
