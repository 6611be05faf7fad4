"""The workloads, and the input files that they read.

Every file in workloads/ is one. It ends with a built-in: a shell may exec a last external command, and
the peak memory would then be that command's.
"""

import os
import platform
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from measuring import BenchError

SCRIPTS = Path(__file__).resolve().parent / "workloads"
TOP = Path(__file__).resolve().parents[2]
CACHE = TOP / "build" / "bench"
PEERS = CACHE / "peers"
BINUTILS = CACHE / "binutils"
START_UP, PARSE, SUBSTITUTION, CONFIGURE = "start-up", "parse", "substitution", "configure"
# Scripts get these by full path, like configure's $SED: a static busybox would otherwise run its own.
UTILITIES = ("cat", "cksum", "cut", "mkdir", "rm", "tr")
PATH = "/usr/bin:/bin"


@dataclass(frozen=True)
class Workload:
    name: str
    arguments: tuple[str, ...]
    results: tuple[str, ...] = ("stdout", "stderr")  # The files on which all shells must agree.


def all_workloads() -> list[Workload]:
    return [
        Workload(START_UP, ("-c", ":")),
        # With -n, ksh93 also writes advice on style to standard error.
        Workload(PARSE, ("-n", str(CACHE / "large-script")), results=("stdout",)),
        *(Workload(script.stem, (str(script),)) for script in sorted(SCRIPTS.glob("*.sh"))),
        Workload(CONFIGURE, (str(BINUTILS / "libsframe" / "configure"),), results=("config.h",)),
    ]


@cache
def environment() -> dict[str, str]:
    utilities = {name.upper(): shutil.which(name, path=PATH) or name for name in UTILITIES}
    return {"PATH": PATH, "INPUTS": str(CACHE), **utilities}


def write_tables() -> None:
    events = ("link is up", "error: timed out waiting for the device", "mounted with ordered data mode")
    types = ("ext4", "xfs", "tmpfs", "ext4", "vfat")
    shells = ("/bin/sh", "/usr/sbin/nologin", "/bin/bash")
    tables = {
        "log": (f"[{n / 37:12.6f}] unit{n % 97}[{n}]: {events[n % 7 % 3]}" for n in range(5000)),
        "fstab": (
            f"UUID={n * 2654435761:016x}\t/srv/{n}  {types[n % 5]}  defaults,noatime  0 {n % 3}"
            if n % 10
            else f"# shelf {n // 10}"
            for n in range(2500)
        ),
        "passwd": (f"user{n}:x:{n}:100:User {n},,,:/home/user{n}:{shells[n % 3]}" for n in range(2500)),
    }
    for name, lines in tables.items():
        (CACHE / name).write_text("".join(f"{line}\n" for line in lines))


def unpack_binutils() -> None:
    if BINUTILS.exists():
        return
    archives = sorted(Path("/usr/src/binutils").glob("binutils-*.tar.xz"))
    if not archives:
        raise BenchError(f"{PARSE} and {CONFIGURE} need Debian's binutils-source package")
    with tempfile.TemporaryDirectory(dir=CACHE) as work:
        tree = Path(work, "tree")
        tree.mkdir()
        unpack = ["tar", "-xf", str(archives[-1]), "--strip-components=1", "--exclude=*/g*/testsuite"]
        subprocess.run([*unpack, "--exclude=*/ld/testsuite", "--exclude=*.po"], cwd=tree, check=True)
        tree.rename(BINUTILS)


def prepare_inputs(workloads: list[Workload]) -> None:
    CACHE.mkdir(parents=True, exist_ok=True)
    write_tables()
    if any(workload.name in (PARSE, CONFIGURE) for workload in workloads):
        unpack_binutils()
        scripts = sorted(BINUTILS.glob("*/configure"))
        (CACHE / "large-script").write_bytes(b"".join(script.read_bytes() for script in scripts))


def fetch_plain_busybox() -> Path:
    """Debian's other busybox, which cannot be installed beside the static one. It runs what is on PATH."""
    subprocess.run([TOP / "packaging" / "unpack-packages", CACHE / "busybox", "busybox"], check=True)
    return CACHE / "busybox" / "bin" / "busybox"


def build_without_recorder() -> Path:
    """The static shell once more, to show what the flight recorder costs while it is off."""
    tree = CACHE / "no-recorder"
    if not (tree / "build.ninja").exists():
        compiler = subprocess.check_output([TOP / "packaging" / "static-compiler"], text=True).strip()
        options = [f"-Dstatic_musl={platform.machine()}", "-Db_pch=true", "-Drecorder=false"]
        environment = os.environ | {"CXX": compiler}
        subprocess.run(
            ["meson", "setup", *options, str(tree), str(TOP)], env=environment, stdout=sys.stderr, check=True
        )
    subprocess.run(["ninja", "--quiet", "-C", tree], stdout=sys.stderr, check=True)
    return tree / "shell" / "simi"


def build_musl_peers() -> None:
    subprocess.run([SCRIPTS.parent / "build-peers", PEERS], check=True)


@cache
def build_tracer() -> Path:
    program = CACHE / "peak-memory"
    subprocess.run(["g++", "-std=c++20", SCRIPTS.parent / "peak_memory.cpp", "-o", program], check=True)
    return program


@cache
def build_empty_program() -> Path:
    """The floor for start-up: a static musl program that does nothing."""
    program = CACHE / "empty"
    compiler = [
        f"{platform.machine()}-linux-musl-gcc",
        "-static",
        "-O2",
        "-s",
        "-xc",
        "-",
        "-o",
        str(program),
    ]
    subprocess.run(compiler, input=b"int main(void) { return 0; }", check=True)
    return program
