"""An initramfs file: plain and compressed cpio archives one after another, with zeros between them.

A part that is not changed, such as early microcode, is written back byte for byte.
"""

import re
from dataclasses import dataclass

import newc
from compressors import COMPRESSORS, Compressor
from refusal import Refusal

ZEROS = re.compile(rb"\0*")
BOOTCONFIG_MAGIC = b"#BOOTCONFIG\n"
OTHER_FORMATS = {
    b"\x27\x05\x19\x56": "a U-Boot image; take the initramfs out of it with dumpimage",
    b"\x04\x22\x4d\x18": "in lz4's frame format; the kernel reads only that of lz4 -l",
    b"070707": "an old-style cpio archive; the kernel reads only that of cpio -H newc",
    b"\xc7\x71": "a binary cpio archive; the kernel reads only that of cpio -H newc",
}


@dataclass
class Part:
    stored: bytes
    compressor: Compressor | None
    archives: list[newc.Archive]
    zeros_before: int = 0
    changed: bool = False

    def to_bytes(self) -> bytes:
        if not self.changed:
            return self.stored
        plain = b"".join(map(newc.write_archive, self.archives))
        return self.compressor.encode(plain) if self.compressor else plain


@dataclass
class Image:
    parts: list[Part]
    tail: bytes  # Zeros, and the kernel's boot configuration if there is one.

    def to_bytes(self) -> bytes:
        output = bytearray()
        for part in self.parts:
            output += bytes(part.zeros_before)
            # The kernel looks for a plain archive only on a 4-byte boundary.
            if not part.compressor:
                output += bytes(-len(output) % 4)
            output += part.to_bytes()
        if self.tail.endswith(BOOTCONFIG_MAGIC):
            output += bytes(-(len(output) + len(self.tail)) % 4)
        return bytes(output + self.tail)


def skip_zeros(data: bytes, offset: int) -> int:
    zeros = ZEROS.match(data, offset)
    return zeros.end() if zeros else offset


def read_archives(plain: bytes) -> list[newc.Archive]:
    archives, offset = [], 0
    while (offset := skip_zeros(plain, offset)) < len(plain):
        if not newc.starts_archive(plain, offset):
            raise Refusal(describe_stranger(plain[offset : offset + 8]))
        archive, offset = newc.read_archive(plain, offset)
        archives.append(archive)
    return archives


def describe_stranger(start: bytes) -> str:
    known = (text for magic, text in OTHER_FORMATS.items() if start.startswith(magic))
    return "this is " + next(known, f"not an initramfs: no cpio archive begins with {start!r}")


def read_part(data: bytes, offset: int) -> Part:
    if newc.starts_archive(data, offset):
        archive, end = newc.read_archive(data, offset)
        return Part(data[offset:end], None, [archive])
    for compressor in COMPRESSORS:
        if data.startswith(compressor.magic, offset):
            try:
                plain, size = compressor.decode(data[offset:])
                return Part(data[offset : offset + size], compressor, read_archives(plain))
            except Refusal as refusal:
                raise Refusal(f"{compressor.name}: {refusal}") from refusal
    raise Refusal(describe_stranger(data[offset : offset + 8]))


def without_bootconfig(data: bytes) -> bytes:
    """A boot configuration ends with its size, its checksum and a magic line."""
    if not data.endswith(BOOTCONFIG_MAGIC):
        return data
    footer = len(data) - len(BOOTCONFIG_MAGIC) - 8
    return data[: max(footer - int.from_bytes(data[footer : footer + 4], "little"), 0)]


def read_image(whole: bytes) -> Image:
    data = without_bootconfig(whole)
    parts, end = [], 0
    while (start := skip_zeros(data, end)) < len(data):
        try:
            part = read_part(data, start)
        except Refusal as refusal:
            raise Refusal(f"at byte {start}: {refusal}" if start else str(refusal)) from refusal
        part.zeros_before = start - end
        parts.append(part)
        end = start + len(part.stored)
    if not parts:
        raise Refusal("this is not an initramfs: it is empty")
    return Image(parts, whole[end:])
