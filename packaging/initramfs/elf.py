"""Whether a program can run in an image: the processor it is for, and whether it needs libraries."""

import struct
from dataclasses import dataclass

PT_INTERP = 3
PROCESSORS = {3: "i386", 8: "mips", 40: "arm", 62: "x86_64", 183: "aarch64", 243: "riscv"}
OF_EITHER_SIZE = (8, 243)


@dataclass(frozen=True)
class Program:
    processor: str
    is_static: bool


def inspect(data: bytes) -> Program | None:
    """None for what is not an ELF file."""
    if not data.startswith(b"\x7fELF"):
        return None
    order = ">" if data[5:6] == b"\2" else "<"
    layout = "18xH12xQ14xHH" if data[4:5] == b"\2" else "18xH8xI10xHH"
    try:
        machine, table, size, count = struct.unpack_from(order + layout, data)
        types = [struct.unpack_from(order + "I", data, table + index * size)[0] for index in range(count)]
    except (struct.error, OverflowError):
        return None
    name = PROCESSORS.get(machine, f"ELF machine {machine}")
    if machine in OF_EITHER_SIZE:
        name += "64" if data[4:5] == b"\2" else "32"
    return Program(f"big-endian {name}" if order == ">" else name, PT_INTERP not in types)
