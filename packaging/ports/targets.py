"""The processors that simi is built for on an x86-64 Debian, and how."""

import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

TOP = Path(__file__).resolve().parents[2]
PORTS = TOP / "build" / "ports"


@dataclass(frozen=True)
class Processor:
    name: str  # In packaging/cross and for -Dstatic_musl.
    qemu: str
    triplet: str
    debian: str

    @property
    def emulator(self) -> str:
        return f"/usr/bin/qemu-{self.qemu}-static"


PROCESSORS = {
    processor.name: processor
    for processor in (
        Processor("armv7", "arm", "arm-linux-gnueabihf", "armhf"),
        Processor("mips", "mips", "mips-linux-gnu", "mips"),
        Processor("mipsel", "mipsel", "mipsel-linux-gnu", "mipsel"),
        Processor("i686", "i386", "i686-linux-gnu", "i386"),
        Processor("riscv64", "riscv64", "riscv64-linux-gnu", "riscv64"),
        Processor("aarch64", "aarch64", "aarch64-linux-gnu", "arm64"),
        Processor("x86_64", "x86_64", "x86_64-linux-gnu", "amd64"),
    )
}
WITH_GCC = ("armv7", "mips", "mipsel", "i686", "riscv64", "aarch64")
SMALL = ("small-x86_64", "small-aarch64", "small-armv7", "small-i686")


def processor_of(target: str) -> Processor:
    return PROCESSORS[target.removeprefix("small-")]


def require(*packages: str) -> None:
    subprocess.run([TOP / "tools" / "require-packages", *packages], check=True)


def quietly(*command: str | Path, compiler: str | None = None) -> None:
    """Shows the command's output only if it fails."""
    environment = os.environ | ({"CXX": compiler} if compiler else {})
    result = subprocess.run(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    if result.returncode != 0:
        sys.stderr.buffer.write(result.stdout)
    result.check_returncode()


def set_up_gcc(processor: Processor, tree: Path, options: list[str]) -> None:
    require(f"g++-{processor.triplet}")
    options = [*options, "-Dlab=false", "-Dtests=false"]
    cross_file = TOP / "packaging" / "cross" / f"{processor.name}.ini"
    quietly("meson", "setup", "--cross-file", cross_file, *options, tree, TOP)


def set_up_small(processor: Processor, tree: Path, options: list[str]) -> None:
    compiler = subprocess.check_output([TOP / "packaging" / "static-compiler"], text=True).strip()
    options = [*options, f"-Dstatic_musl={processor.name}"]
    if processor.name != "x86_64":
        require(f"libgcc-12-dev-{processor.debian}-cross")
        musl = PORTS / f"musl-{processor.name}"
        quietly(TOP / "packaging" / "unpack-packages", "--for", processor.debian, musl, "musl-dev")
        options.append(f"-Dmusl_root={musl}")
    quietly("meson", "setup", *options, tree, TOP, compiler=compiler)


def build(target: str, *, without: tuple[str, ...] = (), dynamic: bool = False, unity: bool = False) -> Path:
    """Returns the shell. `without` names options to turn off. Only GCC's can be dynamic."""
    require("meson", "ninja-build")
    tree = PORTS / target
    options = [
        "-Dwerror=true",
        "-Db_pch=true",
        f"-Dunity={'on' if unity else 'off'}",
        "-Dunity_size=36",
        *(
            f"-D{part}={str(part not in without).lower()}"
            for part in ("interactive", "utilities", "recorder")
        ),
    ]
    if target in WITH_GCC:
        options.append("-Dcpp_link_args=-s" + ("" if dynamic else " -static"))
    if (tree / "build.ninja").exists():
        quietly("meson", "configure", *options, tree)
    else:
        (set_up_small if target in SMALL else set_up_gcc)(processor_of(target), tree, options)
    quietly("ninja", "-C", tree)
    return tree / "shell" / "simi"
