"""Writes a root: as an initramfs or a folder with the swap made, or unpacked for the lab.

Every path here has been located in the RootTree, so none leads through a link of the image.
"""

import os
import posixpath
import shutil
import stat
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from os import fsdecode, fsencode
from pathlib import Path

from image import Image
from newc import TRAILER
from refusal import Refusal
from root_tree import CpioNode, FolderNode, Node, RootTree
from swap import Swap

Changes = dict[str, tuple[int, bytes]]  # The mode and the data of each path.


def changes_of(swap: Swap, program: bytes) -> Changes:
    links = {path: (stat.S_IFLNK | 0o777, fsencode(target)) for path, target in sorted(swap.links().items())}
    return dict.fromkeys(sorted(swap.programs), (stat.S_IFREG | 0o755, program)) | links


def write_initramfs(image: Image, tree: RootTree, changes: Changes, new: Path, file_mode: int) -> None:
    # New names go into the last part that makes one of their folders.
    shell = tree.versions[tree.locate("/bin/sh")][-1]
    folders = {posixpath.dirname(path) for path in changes}
    holders = [nodes[-1] for path, nodes in tree.versions.items() if path in folders] + [shell]
    parts = [node.part for node in holders if isinstance(node, CpioNode)]
    part = next(part for part in reversed(image.parts) if any(part is holder for holder in parts))
    archive = part.archives[-1]
    inode = max(entry.inode for entry in archive)
    for path, (mode, data) in changes.items():
        for node in tree.versions.get(path, ()):
            assert isinstance(node, CpioNode)
            node.become(mode, data)
        if path not in tree.versions:
            inode = (inode + 1) % 2**32
            entry = replace(shell.entry, name=path[1:], mode=mode, data=data, inode=inode, links=1)
            archive.insert(len(archive) - (archive[-1].name == TRAILER), entry)
            part.changed = True
    data = image.to_bytes()
    descriptor = os.open(new, os.O_WRONLY | os.O_CREAT | os.O_EXCL, file_mode)
    try:
        with open(descriptor, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(descriptor)
    except BaseException:
        new.unlink()  # Half an image must not be booted.
        raise


@contextmanager
def new_folder(new: Path) -> Iterator[Path]:
    """Yields a path in a private folder, which becomes `new` only if all goes well."""
    with tempfile.TemporaryDirectory(dir=new.parent, prefix=".simi-initramfs.") as scratch:
        root = Path(scratch, "root")
        yield root
        mode = root.stat().st_mode
        root.chmod(mode | stat.S_IWUSR)  # A folder that moves has its `..` rewritten.
        root.rename(new)
        new.chmod(mode)


def write_folder(old: Path, changes: Changes, new: Path) -> None:
    with new_folder(new) as root:
        copy = subprocess.run(["cp", "-a", "--", f"{old}/.", root], capture_output=True)
        if copy.returncode != 0:
            raise Refusal(f"cannot copy it: {copy.stderr.decode(errors='replace').strip()}")
        for name, (mode, data) in changes.items():
            path = root / name[1:]
            folder = path.parent.stat()
            path.parent.chmod(folder.st_mode | stat.S_IWUSR)
            path.unlink(missing_ok=True)  # It may be a hard link to busybox.
            if stat.S_ISLNK(mode):
                path.symlink_to(fsdecode(data))
            else:
                path.write_bytes(data)
                path.chmod(mode)
            os.utime(path, ns=(folder.st_atime_ns, folder.st_mtime_ns), follow_symlinks=False)
            os.utime(path.parent, ns=(folder.st_atime_ns, folder.st_mtime_ns))
            path.parent.chmod(folder.st_mode)


def write_plain_file(node: Node, path: str) -> None:
    with open(path, "xb") as file:
        if isinstance(node, FolderNode):
            with node.source.open("rb") as source:
                shutil.copyfileobj(source, file)
        elif stat.S_ISREG(node.entry.mode):
            file.write(node.data())
    os.chmod(path, node.entry.mode & 0o777 | stat.S_IRUSR | stat.S_IWUSR)
    os.utime(path, (min(node.entry.mtime, 2**32),) * 2)


def unpack(tree: RootTree, new: Path) -> None:
    """The owner may read and write everything, as root could. Devices become empty files."""
    latest = {path: nodes[-1] for path, nodes in tree.versions.items()}
    folders = {path if tree.is_folder(path) else posixpath.dirname(path) for path in latest} | {"/"}
    with new_folder(new) as top:
        # All folders are made before any link, so nothing can be written through one.
        for name in sorted(folders):
            os.makedirs(f"{top}{name}", exist_ok=True)
            mode = latest[name].entry.mode if tree.is_folder(name) else 0o755
            os.chmod(f"{top}{name}", mode & 0o1777 | stat.S_IRWXU)
        written: dict[int, str] = {}
        for name, node in latest.items():
            path = f"{top}{name}"
            try:
                if stat.S_ISLNK(node.entry.mode):
                    os.symlink(tree.link_target(name) or ".", path)
                elif stat.S_ISFIFO(node.entry.mode):
                    os.mkfifo(path)
                elif id(node.hard_links) in written:
                    os.link(written[id(node.hard_links)], path)
                elif not stat.S_ISDIR(node.entry.mode):
                    write_plain_file(node, path)
                    written[id(node.hard_links)] = path
            except FileExistsError as error:
                raise Refusal(f"the archive is damaged: {name} is both a folder and a file") from error
