"""The file system that the kernel would make of an image's entries, and the changing of files in it."""

import posixpath
import stat
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from os import fsdecode
from pathlib import Path

from image import Image, Part
from newc import TRAILER, Archive, Entry
from refusal import MOST_FILES, TooLarge

MOST_LINKS_FOLLOWED = 40  # As in the kernel.
SEARCH_PATH = ("/sbin", "/usr/sbin", "/bin", "/usr/bin")  # That of ash and of simi, if none is set.


@dataclass
class Node:
    """A name in the image."""

    entry: Entry
    hard_links: list[Entry]  # All entries that name this file, `entry` among them.

    def data(self, limit: int | None = None) -> bytes | memoryview:
        return next((link.data for link in reversed(self.hard_links) if link.data), b"")[:limit]

    def content(self, limit: int | None = None) -> bytes:
        return bytes(self.data(limit))


@dataclass
class FolderNode(Node):
    source: Path

    def data(self, limit: int | None = None) -> bytes | memoryview:
        with self.source.open("rb") as file:
            return file.read(limit)


@dataclass
class CpioNode(Node):
    archive: Archive
    part: Part

    def leave_hard_links(self) -> None:
        """Makes this a file of its own. The data stays with the others: they are busybox's applets."""
        was_last = self.hard_links[-1] is self.entry
        self.hard_links.remove(self.entry)
        for link in self.hard_links:
            link.links -= 1
        if self.hard_links and not self.content():
            # Archivers put the data first or last; the same end is kept.
            self.hard_links[-1 if was_last else 0].data = self.entry.data
        self.hard_links = [self.entry]
        self.entry.links = 1
        inodes = {entry.inode for entry in self.archive}
        self.entry.inode = min(set(range(1, len(inodes) + 2)) - inodes)

    def become(self, mode: int, data: bytes) -> None:
        self.leave_hard_links()
        self.entry.mode = mode
        self.entry.data = data
        self.part.changed = True


def nodes_of(image: Image) -> Iterator[CpioNode]:
    for part in image.parts:
        for archive in part.archives:
            groups: dict[object, list[Entry]] = {}
            for entry in archive:
                if entry.name != TRAILER:
                    hard_links = groups.setdefault(entry.link_key() or entry, [])
                    hard_links.append(entry)
                    yield CpioNode(entry, hard_links, archive, part)


class RootTree:
    def __init__(self, nodes: Iterable[Node] = ()) -> None:
        # A later archive may hold a path again; the last one counts.
        self.versions: dict[str, list[Node]] = {}
        for node in nodes:
            self.add(node)

    def add(self, node: Node) -> None:
        self.versions.setdefault(self.locate(node.entry.name.rstrip("/")), []).append(node)
        if len(self.versions) > MOST_FILES:
            raise TooLarge

    def link_target(self, path: str) -> str | None:
        entry = self.versions[path][-1].entry if path in self.versions else None
        return fsdecode(bytes(entry.data).partition(b"\0")[0]) if entry and stat.S_ISLNK(entry.mode) else None

    def locate(self, path: str) -> str:
        """The path with the symbolic links among its folders resolved: /bin/sh may be /usr/bin/sh.

        Neither `..` nor a link leads above the root.
        """
        done, pending, followed = "/", path.split("/")[::-1], 0
        while pending:
            name = pending.pop()
            if name in ("", ".", ".."):
                done = posixpath.dirname(done) if name == ".." else done
                continue
            here = f"{done.rstrip('/')}/{name}"
            target = self.link_target(here)
            if target is None or not pending or followed == MOST_LINKS_FOLLOWED:
                done = here
            else:
                followed += 1
                pending += target.split("/")[::-1]
                done = "/" if target.startswith("/") else done
        return done

    def chain(self, path: str) -> list[str]:
        """The path, located, and each path that its symbolic links lead through."""
        paths = [self.locate(path)]
        while len(paths) <= MOST_LINKS_FOLLOWED and (target := self.link_target(paths[-1])):
            paths.append(self.locate(posixpath.join(posixpath.dirname(paths[-1]), target)))
        return paths

    def regular_files(self) -> dict[str, Node]:
        latest = {path: nodes[-1] for path, nodes in self.versions.items()}
        return {path: node for path, node in latest.items() if stat.S_ISREG(node.entry.mode)}

    def file(self, path: str) -> Node | None:
        """The regular file that the path leads to."""
        nodes = self.versions.get(self.chain(path)[-1])
        return nodes[-1] if nodes and stat.S_ISREG(nodes[-1].entry.mode) else None

    def find_command(self, name: str, folders: Iterable[str] = SEARCH_PATH) -> str | None:
        for path in (f"{folder}/{name}" for folder in folders):
            if (node := self.file(path)) and node.entry.mode & 0o111:
                return path
        return None

    def is_folder(self, located: str) -> bool:
        return located in self.versions and stat.S_ISDIR(self.versions[located][-1].entry.mode)
