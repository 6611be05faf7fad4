"""The sandbox: no network, a user who is not root, and nothing to write to but its own small disks."""

import os
import shutil
import sys
from pathlib import Path

from invocations import TIGHT_DISK, UTILITIES

sys.path.append(str(Path(__file__).resolve().parents[3] / "tools"))
import confinement

SHELL, WORK, FULL_DISK = "/run/simi", "/run/work", "/run/full"
INSIDE = "SIMI_IN_SANDBOX"


def command(shell: str, against: str) -> list[str]:
    """What starts Python in a sandbox whose /bin and /usr/bin have these utilities."""
    page = str(os.sysconf("SC_PAGE_SIZE"))
    python = os.path.realpath(sys.executable)
    words = confinement.machine_sandbox("--ro-bind", shell, SHELL, "--setenv", INSIDE, "1")
    for size, disk in ((str(1 << 29), WORK), (page, FULL_DISK), (page, TIGHT_DISK)):
        words += ["--size", size, "--tmpfs", disk]
    if against == "busybox":
        busybox = shutil.which("busybox")
        if not busybox:
            raise RuntimeError("busybox: no such program")
        words += ["--ro-bind", "/usr/bin", "/run/bin"]
        python = python.replace("/usr/bin/", "/run/bin/")
        for folder in sorted({os.path.realpath("/bin"), "/usr/bin"}):
            words += ["--tmpfs", folder, "--ro-bind", busybox, f"{folder}/busybox"]
            words += ["--symlink", "/run/bin/cksum", f"{folder}/cksum"]  # Debian's busybox has none.
            for name in UTILITIES:
                words += ["--symlink", "busybox", f"{folder}/{name}"]
    return [*words, python, "-B"]


def settle_in() -> None:
    os.umask(0o022)
    Path(FULL_DISK, "filling").write_bytes(bytes(os.sysconf("SC_PAGE_SIZE")))
