"""An initramfs file: plain and compressed cpio archives one after another, with zeros between them.

A part that is not changed, such as early microcode, is written back byte for byte.
"""

import re
from dataclasses import dataclass

import newc
from compressors import COMPRESSORS, Compressor
from refusal import LARGEST_IMAGE, Refusal

ZEROS = re.compile(rb"\0*")
# A boot loader may pad the file to four bytes after the magic line.
BOOTCONFIG_END = re.compile(rb"#BOOTCONFIG\n.{0,3}\Z", re.DOTALL)
AS_FOLDER = ", and name the folder"
DISK = "a disk image; copy its root partition out with `guestfish -ia IMAGE copy-out / FOLDER`" + AS_FOLDER
FILE_SYSTEMS = (  # The offset, the magic and what to say.
    (0, b"hsqs", "a squashfs image; unpack it with `unsquashfs -d FOLDER IMAGE`" + AS_FOLDER),
    (1080, b"\x53\xef", "an ext4 image; unpack it with `debugfs -R 'rdump / FOLDER' IMAGE`" + AS_FOLDER),
    (1024, b"\xe2\xe1\xf5\xe0", "an erofs image; unpack it with `fsck.erofs --extract=FOLDER`" + AS_FOLDER),
    (0, b"QFI\xfb", DISK),
    (510, b"\x55\xaa", DISK),
    (32769, b"CD001", "an ISO image; take the initramfs or the root out of it with `bsdtar -xf IMAGE`"),
)
OTHER_FORMATS = {
    b"\x27\x05\x19\x56": "a U-Boot image; take the initramfs out of it with dumpimage",
    b"\x04\x22\x4d\x18": "in lz4's frame format; the kernel reads only that of lz4 -l",
    b"070707": "an old-style cpio archive; the kernel reads only that of cpio -H newc",
    b"\xc7\x71": "a binary cpio archive; the kernel reads only that of cpio -H newc",
}


@dataclass
class Part:
    stored: memoryview
    compressor: Compressor | None
    archives: list[newc.Archive]
    plain_size: int
    zeros_before: int = 0
    changed: bool = False

    def to_bytes(self) -> bytes | memoryview:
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
        if BOOTCONFIG_END.search(self.tail[-16:]):
            output += bytes(-(len(output) + len(self.tail)) % 4)
        return bytes(output + self.tail)


def skip_zeros(data: bytes, offset: int) -> int:
    zeros = ZEROS.match(data, offset)
    return zeros.end() if zeros else offset


class TarArchive(Refusal):
    """Raised with the archive, for a caller that can use one."""

    def __init__(self, plain: bytes) -> None:
        super().__init__("this is a tar archive; unpack it, and name the folder")
        self.plain = plain


def is_tar(data: bytes) -> bool:
    return data.startswith(b"ustar", 257) and not newc.starts_archive(data, skip_zeros(data, 0))


def refuse_file_system(data: bytes) -> None:
    if not newc.starts_archive(data, skip_zeros(data, 0)):
        for offset, magic, text in FILE_SYSTEMS:
            if data.startswith(magic, offset):
                raise Refusal(f"this is {text}")


def read_archives(plain: bytes) -> list[newc.Archive]:
    refuse_file_system(plain)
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


def compressor_at(data: bytes, offset: int) -> Compressor | None:
    return next((each for each in COMPRESSORS if data.startswith(each.magic, offset)), None)


def decode_rest(data: bytes, offset: int, plain: bytes) -> bytes:
    """Parallel compressors write one tar archive as many streams."""
    pieces, size = [plain], len(plain)
    while compressor := compressor_at(data, offset):
        piece, length = compressor.decode(memoryview(data)[offset:], LARGEST_IMAGE - size)
        pieces.append(piece)
        size, offset = size + len(piece), offset + length
    return b"".join(pieces)


def read_part(data: bytes, offset: int, room: int) -> Part:
    rest = memoryview(data)[offset:]
    if newc.starts_archive(data, offset):
        archive, end = newc.read_archive(data, offset)
        return Part(rest[: end - offset], None, [archive], end - offset)
    compressor = compressor_at(data, offset)
    if not compressor:
        raise Refusal(describe_stranger(bytes(rest[:8])))
    try:
        plain, size = compressor.decode(rest, room)
        if offset > 0 or not is_tar(plain):
            return Part(rest[:size], compressor, read_archives(plain), len(plain))
        plain = decode_rest(data, size, plain)
    except Refusal as refusal:
        raise Refusal(f"{compressor.name}: {refusal}") from refusal
    raise TarArchive(plain)


def without_bootconfig(data: bytes) -> bytes:
    """A boot configuration ends with its size, its checksum and a magic line."""
    magic = BOOTCONFIG_END.search(data, max(len(data) - 16, 8))
    if not magic:
        return data
    footer = magic.start() - 8
    return data[: max(footer - int.from_bytes(data[footer : footer + 4], "little"), 0)]


def read_image(whole: bytes) -> Image:
    if is_tar(whole):
        raise TarArchive(whole)
    if not compressor_at(whole, 0):
        refuse_file_system(whole)
    data = without_bootconfig(whole)
    parts, end, room = [], 0, LARGEST_IMAGE
    while (start := skip_zeros(data, end)) < len(data):
        try:
            part = read_part(data, start, room)
        except Refusal as refusal:
            if start:
                raise Refusal(f"at byte {start}: {refusal}") from refusal
            raise
        part.zeros_before = start - end
        parts.append(part)
        end, room = start + len(part.stored), room - part.plain_size
    if not parts:
        raise Refusal("this is not an initramfs: it is empty")
    return Image(parts, whole[end:])
