"""Real boots under qemu: each image with its own shell, and with simi in that shell's place."""

import json
import subprocess
import sys
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from measuring import BenchError
from workload_set import TOP

LAB = TOP / "build" / "bin" / "simi-difftest"
MAKE_IMAGES = TOP / "packaging" / "boot" / "make-images"
IMAGES = TOP / "build" / "boot"
UTILITIES_ON = "SIMI_UTILITIES=on"


@dataclass(frozen=True)
class Boot:
    name: str
    image: str  # Its name for make-images.
    disk: str = ""
    cmdline: str = ""
    limit: float | None = None  # The goal for simi's time over the old shell's.


BOOTS = (
    Boot("openrc", "openrc", limit=0.60),
    Boot("busybox-init", "busybox-init"),
    Boot("initramfs-tools", "stock", disk="disk.ext4", cmdline="root=LABEL=simi-root ro"),
)


@dataclass(frozen=True)
class Cost:
    """From the start of /init to the end of the boot. The seconds come from counted instructions."""

    seconds: float
    processes: int


@dataclass(frozen=True)
class BootRow:
    name: str
    old: Cost
    simi: Cost
    limit: float | None

    @property
    def ratio(self) -> float:
        return self.simi.seconds / self.old.seconds


def compare(boot: Boot, setting: str, shell: Path, lab: Path = LAB) -> BootRow:
    """`setting` is added to the kernel's command line of both images. A boot that fails gives no row."""
    name = f"{boot.name}, {setting}" if setting else boot.name
    print(f"bench: {name}", file=sys.stderr)
    options = {
        "--kernel": IMAGES / "vmlinuz",
        "--disk": boot.disk and IMAGES / boot.disk,
        "--cmdline": f"{boot.cmdline} {setting}".strip(),
        "--shell": shell,
    }
    given = [f"{option}={value}" for option, value in options.items() if value]
    command = [str(lab), "boot", *given, "--json=-", str(IMAGES / f"{boot.image}.img")]
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True)
    if done.returncode != 0:
        raise BenchError(f"{name}: the boot did not pass (status {done.returncode})\n{done.stdout}")
    measures = json.loads(done.stdout)["measures"]
    old, new = (Cost(measures[side]["seconds"], measures[side]["processes"]) for side in ("old", "new"))
    return BootRow(name, old, new, boot.limit)


def measure(names: Collection[str], shell: Path) -> list[BootRow]:
    chosen = [boot for boot in BOOTS if boot.name in names]
    subprocess.run([MAKE_IMAGES, *(boot.image for boot in chosen)], stdout=sys.stderr, check=True)
    return [compare(boot, setting, shell) for boot in chosen for setting in ("", UTILITIES_ON)]
