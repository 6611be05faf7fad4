"""Usage: embed.py PROGRAM OUTPUT. Writes C++ with a function, named as OUTPUT, that gives its bytes."""

import sys
from pathlib import Path

image = Path(sys.argv[1]).read_bytes()
literal = "".join(f"\\{byte:o}" for byte in image)
Path(sys.argv[2]).write_text(
    "#include <string_view>\n"
    "namespace simi::difftest {\n"
    f'std::string_view {Path(sys.argv[2]).stem}() {{ return {{"{literal}", {len(image)}}}; }}\n'
    "}\n"
)
