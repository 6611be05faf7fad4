"""Usage: differences.py page | header FILE

Makes the tables of docs/compatibility.md, or the rows that `survey --swap` prints, from differences.toml.
"""

import json
import re
import sys
from pathlib import Path
from typing import Any

import tomllib

TABLE = Path(__file__).with_suffix(".toml")
PAGE = Path(__file__).parents[2] / "docs/compatibility.md"
GENERATED = re.compile(r"(<!-- made from differences.toml: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)


def sections() -> list[dict[str, Any]]:
    return list(tomllib.loads(TABLE.read_text())["section"])


def table_row(*cells: str) -> str:
    return (
        "|"
        + "".join(f" {cell} |" if cell else " |" for cell in (c.replace("|", "\\|") for c in cells))
        + "\n"
    )


def tables_for(shell: str) -> str:
    text = ""
    for section in (each for each in sections() if each["from"] == shell):
        text += f"\n### {section['title']}\n" if "title" in section else ""
        simi = "simi with `set -o posix`" if section.get("posix") else "simi"
        columns = {
            "case": "Case",
            "old": shell,
            "simi": simi,
            "reason": "Reason",
            "for_both": "For both",
            "name": "Finding",
        }
        rows = section["row"]
        keys = [key for key in columns if any(key in row for row in rows)]
        text += "\n" + table_row(*(columns[key] for key in keys)) + "|---" * len(keys) + "|\n"
        for row in rows:
            cells = row | ({"name": f"`{row['name']}`"} if "name" in row else {})
            text += table_row(*(cells.get(key, "") for key in keys))
    return text + "\n"


def page() -> str:
    return GENERATED.sub(lambda found: found[1] + tables_for(found[2]) + found[3], PAGE.read_text())


def header() -> str:
    lines = []
    for section in sections():
        for row in (each for each in section["row"] if "name" in each):
            texts = (section["from"], row["old"], row["simi"], row["for_both"])
            explanation = ", ".join(json.dumps(text, ensure_ascii=False) for text in texts)
            lines.append(f'{{"{row["name"]}", {{{explanation}}}}},\n')
    return "".join(lines)


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["page"]:
            PAGE.write_text(page())
        case ["header", file]:
            Path(file).write_text(header())
        case _:
            sys.exit(__doc__)
