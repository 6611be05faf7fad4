"""Run a dynamic cross build in a root that holds nothing but the C library and its loader."""

import re
import subprocess
import sys
from pathlib import Path

from targets import Processor, require

sys.path.append(str(Path(__file__).resolve().parents[2] / "tools"))
import confinement

C_LIBRARY = "libc.so.6"
SCRIPT = """
f() { printf '%.1f\\n' "$1"; }
x=$(f 2.5 | { read -r v; echo "$v"; })
[[ $x =~ ^2 ]] && echo "$x" /lib/libc*
"""
EXPECTED = f"2.5 /lib/{C_LIBRARY}\n".encode()


def problem_with(program: Path, processor: Processor) -> str | None:
    require("qemu-user-static", "bubblewrap", "binutils")
    headers = subprocess.check_output(["readelf", "-ldW", program], env={"PATH": "/usr/bin"}, text=True)
    interpreter = re.search(r"program interpreter: (.*)\]", headers)
    if not interpreter:
        return "the plain build is not dynamic"
    loader = Path(interpreter[1])
    needed = set(re.findall(r"\(NEEDED\).*\[(.*)\]", headers)) - {loader.name}
    if needed != {C_LIBRARY}:
        return f"it needs {', '.join(sorted(needed))}, and not {C_LIBRARY} alone"

    libraries = Path("/usr", processor.triplet, "lib")
    files = {
        "/bin/sh": program,
        "/qemu": processor.emulator,
        f"/lib/{C_LIBRARY}": libraries / C_LIBRARY,
        str(loader): libraries / loader.name,
    }
    mounts = [word for inside, outside in files.items() for word in ("--ro-bind", str(outside), inside)]
    command = confinement.sandbox("--clearenv", *mounts, "/qemu", "/bin/sh", "-c", SCRIPT)
    run = confinement.run(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    return None if run == confinement.Finished(0, EXPECTED, b"") else f"with libc alone it gave {run}"
