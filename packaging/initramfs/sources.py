"""Opens what a user calls an image: an initramfs, a tar archive or a root folder."""

import io
import os
import stat
import tarfile
from collections.abc import Iterator
from os import fsencode
from pathlib import Path

from image import Image, TarArchive, read_image, refuse_file_system
from newc import Entry
from refusal import LARGEST_IMAGE, Refusal, TooLarge
from root_tree import FolderNode, Node, RootTree, nodes_of

TAR_TYPES = {
    tarfile.DIRTYPE: stat.S_IFDIR,
    tarfile.SYMTYPE: stat.S_IFLNK,
    tarfile.FIFOTYPE: stat.S_IFIFO,
    tarfile.CHRTYPE: stat.S_IFCHR,
    tarfile.BLKTYPE: stat.S_IFBLK,
}


def read_initramfs(path: Path) -> Image:
    if stat.S_ISCHR(path.stat().st_mode) or path.is_block_device():
        raise Refusal("a device, not an initramfs")
    with path.open("rb") as file:
        if path.stat().st_size > LARGEST_IMAGE:
            refuse_file_system(file.read(1 << 16))
            raise TooLarge
        return read_image(file.read())


def folder_nodes(top: Path) -> Iterator[Node]:
    """Links are not followed."""
    groups: dict[tuple[int, int], list[Entry]] = {}
    pending = [""]
    while pending:
        name = pending.pop()
        source = top / name
        status = source.lstat() if name else source.stat()
        entry = Entry(name, status.st_mode, mtime=int(status.st_mtime), owner=(status.st_uid, status.st_gid))
        if stat.S_ISREG(entry.mode):
            hard_links = groups.setdefault((status.st_dev, status.st_ino), [])
            hard_links.append(entry)
            yield FolderNode(entry, hard_links, source)
            continue
        if stat.S_ISLNK(entry.mode):
            entry.data = fsencode(os.readlink(source))
        elif stat.S_ISDIR(entry.mode):
            pending += (os.path.join(name, child) for child in sorted(os.listdir(source), reverse=True))
        yield Node(entry, [entry])


def add_tar_members(tree: RootTree, archive: tarfile.TarFile, plain: bytes) -> None:
    room = LARGEST_IMAGE
    for member in archive:
        mode = TAR_TYPES.get(member.type, stat.S_IFREG) | stat.S_IMODE(member.mode)
        entry = Entry(member.name, mode, mtime=int(member.mtime))
        hard_links = []
        if (room := room - member.size) < 0:
            raise TooLarge
        if member.islnk():
            earlier = tree.versions.get(tree.locate(member.linkname))
            if not earlier:
                raise Refusal(
                    f"{member.name} is a hard link to {member.linkname}, which is not in the archive"
                )
            original = earlier[-1]
            entry.mode, entry.data, hard_links = original.entry.mode, original.entry.data, original.hard_links
        elif member.issym():
            entry.data = fsencode(member.linkname)
        elif member.issparse() and (expanded := archive.extractfile(member)):
            entry.data = expanded.read()
        elif stat.S_ISREG(mode):
            entry.data = memoryview(plain)[member.offset_data : member.offset_data + member.size]
        hard_links.append(entry)
        tree.add(Node(entry, hard_links))


def tar_tree(plain: bytes) -> RootTree:
    tree = RootTree()
    try:
        with tarfile.open(fileobj=io.BytesIO(plain), mode="r:") as archive:
            add_tar_members(tree, archive, plain)
            end = archive.offset
    except (tarfile.TarError, ValueError, OverflowError) as error:
        raise Refusal(f"the tar archive is damaged or cut short ({error})") from error
    # The library takes any header that it cannot read for the end.
    if not plain.startswith(bytes(tarfile.BLOCKSIZE), end):
        raise Refusal(f"the tar archive is damaged or cut short at its byte {end}")
    return tree


def open_root(path: Path) -> RootTree:
    if path.is_dir():
        return RootTree(folder_nodes(path))
    try:
        return RootTree(nodes_of(read_initramfs(path)))
    except TarArchive as found:
        return tar_tree(found.plain)
