"""The cpio format that the kernel unpacks ("newc"), read and written in memory.

Entries stay in memory, so owners, modes and device nodes survive without root.
"""

import os
import re
import stat
from dataclasses import dataclass

from refusal import MOST_FILES, Refusal, TooLarge

PLAIN, WITH_CHECKSUM = b"070701", b"070702"
HEADER = re.compile(rb"(07070[12])" + rb"([0-9a-fA-F]{8})" * 13)
TRAILER = "TRAILER!!!"


@dataclass(eq=False)
class Entry:
    name: str
    mode: int
    data: bytes | memoryview = b""
    mtime: int = 0
    magic: bytes = PLAIN
    inode: int = 0
    owner: tuple[int, int] = (0, 0)
    links: int = 1
    device: tuple[int, int] = (0, 0)
    special_device: tuple[int, int] = (0, 0)

    def link_key(self) -> tuple[int, tuple[int, int]] | None:
        """Within one archive, files with the same key are hard links. One of them carries the data."""
        return (self.inode, self.device) if stat.S_ISREG(self.mode) and self.links > 1 else None


Archive = list[Entry]  # Up to and including its trailer, if it has one.


def aligned(offset: int) -> int:
    return offset + -offset % 4


def starts_archive(data: bytes, offset: int) -> bool:
    return data.startswith((PLAIN, WITH_CHECKSUM), offset)


def read_entry(data: bytes, offset: int) -> tuple[Entry, int]:
    header = HEADER.match(data, offset)
    if not header:
        raise Refusal(f"the cpio archive is damaged or cut short: no header at its byte {offset}")
    fields = [int(field, 16) for field in header.groups()[1:]]
    inode, mode, uid, gid, links, mtime, size, major, minor, rmajor, rminor, name_size, checksum = fields
    name = os.fsdecode(data[header.end() : header.end() + name_size].partition(b"\0")[0])
    start = aligned(header.end() + name_size)
    if start + size > len(data):
        raise Refusal(f"the cpio archive is cut short, in the entry at its byte {offset}")
    body = memoryview(data)[start : start + size]
    if header[1] == WITH_CHECKSUM and stat.S_ISREG(mode) and sum(body) % 2**32 != checksum:
        raise Refusal(f"the cpio archive is damaged: {name!r} has a wrong checksum")
    entry = Entry(
        name, mode, body, mtime, header[1], inode, (uid, gid), links, (major, minor), (rmajor, rminor)
    )
    return entry, aligned(start + size)


def read_archive(data: bytes, offset: int) -> tuple[Archive, int]:
    """The archive at `offset`, and where it ends. Like the kernel, this does not insist on a trailer."""
    archive: Archive = []
    while not archive or (archive[-1].name != TRAILER and data.startswith(b"0", offset)):
        entry, offset = read_entry(data, offset)
        archive.append(entry)
        if len(archive) > MOST_FILES:
            raise TooLarge
    return archive, offset


def write_archive(archive: Archive) -> bytes:
    output = bytearray()
    for entry in archive:
        name = os.fsencode(entry.name) + b"\0"
        checksum = sum(entry.data) % 2**32 if entry.magic == WITH_CHECKSUM and stat.S_ISREG(entry.mode) else 0
        fields = (entry.inode, entry.mode, *entry.owner, entry.links, entry.mtime, len(entry.data))
        fields_after = (*entry.device, *entry.special_device, len(name), checksum)
        for part in (entry.magic + b"%08X" * 13 % (*fields, *fields_after) + name, entry.data):
            output += part
            output += bytes(-len(part) % 4)
    if archive[-1].name == TRAILER:
        output += bytes(-len(output) % 512)
    return bytes(output)
