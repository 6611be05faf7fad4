"""The file system that the kernel would make of an image, and the replacing of one file in it."""

import posixpath
import stat
from collections.abc import Iterator
from dataclasses import dataclass
from os import fsdecode

from image import Image, Part
from newc import TRAILER, Archive, Entry

MOST_LINKS_FOLLOWED = 40  # As in the kernel.


@dataclass
class Node:
    """An entry, and where it is stored."""

    entry: Entry
    archive: Archive
    part: Part
    hard_links: list[Entry]  # All entries that name this file, `entry` among them.

    def content(self) -> bytes:
        return next((link.data for link in reversed(self.hard_links) if link.data), b"")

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

    def become_program(self, program: bytes) -> None:
        self.leave_hard_links()
        self.entry.mode = stat.S_IFREG | 0o755
        self.entry.data = program
        self.part.changed = True


def nodes_of(image: Image) -> Iterator[Node]:
    for part in image.parts:
        for archive in part.archives:
            groups: dict[object, list[Entry]] = {}
            for entry in archive:
                if entry.name != TRAILER:
                    hard_links = groups.setdefault(entry.link_key() or entry, [])
                    hard_links.append(entry)
                    yield Node(entry, archive, part, hard_links)


class RootTree:
    def __init__(self, image: Image) -> None:
        # A later archive may hold a path again; the last one counts.
        self.versions: dict[str, list[Node]] = {}
        for node in nodes_of(image):
            self.versions.setdefault(self.locate(node.entry.name), []).append(node)

    def link_target(self, path: str) -> str | None:
        entry = self.versions[path][-1].entry if path in self.versions else None
        return fsdecode(entry.data.partition(b"\0")[0]) if entry and stat.S_ISLNK(entry.mode) else None

    def locate(self, path: str) -> str:
        """The path with the symbolic links among its folders resolved: /bin/sh may be /usr/bin/sh."""
        done, pending, followed = "/", path.split("/")[::-1], 0
        while pending:
            here = posixpath.normpath(posixpath.join(done, pending.pop()))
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
