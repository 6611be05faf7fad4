"""Usage: embed.py PROGRAM OUTPUT. Writes C++ that defines stand_in_image() as the bytes of PROGRAM."""

import sys
from pathlib import Path

image = Path(sys.argv[1]).read_bytes()
literal = "".join(f"\\{byte:o}" for byte in image)
Path(sys.argv[2]).write_text(
    "#include <string_view>\n"
    "namespace simi::difftest {\n"
    f'std::string_view stand_in_image() {{ return {{"{literal}", {len(image)}}}; }}\n'
    "}\n"
)
