"""The commands that a busybox holds, and the links that scripts need to find them without its shell.

A busybox built as a "standalone shell" runs its applets whatever PATH holds, so its image needs no links.
"""

import posixpath
import re
from os import fsdecode

import elf
from refusal import Refusal
from root_tree import SEARCH_PATH, RootTree

FEWEST_NAMES = 4  # A shorter sorted run may be chance.
NAMES = re.compile(rb"(?:[\w\[.-]{1,32}\0){%d,}" % FEWEST_NAMES)
WORD = re.compile(rb"[\w.-]+")
COMMENT_LINE = re.compile(rb"^[ \t]*#.*", re.MULTILINE)
# An assignment that stands alone and keeps nothing of the old value.
NEW_PATH = re.compile(
    rb"""(?:^|;)[ \t]*(?:export[ \t]+)?PATH=(["']?)([\w./:-]*)\1[ \t]*(?:[;#]|$)""", re.MULTILINE
)


def is_busybox(program: bytes) -> bool:
    return program.startswith(b"\x7fELF") and b"BusyBox v" in program


def applets_of(program: bytes) -> list[str]:
    """The table of names is the longest sorted run of strings that has a shell in it."""
    runs: list[list[bytes]] = []
    for strings in NAMES.finditer(program):
        runs.append([])
        for name in strings[0][:-1].split(b"\0"):
            if runs[-1] and name <= runs[-1][-1]:
                runs.append([])
            runs[-1].append(name)
    tables = [run for run in runs if len(run) >= FEWEST_NAMES and (b"sh" in run or b"ash" in run)]
    return [name.decode() for name in max(tables, key=len, default=[])]


def words_of(script: bytes) -> set[str]:
    """Every word may be a command: one that is stored in a variable, or given to `eval` or `exec`."""
    return set(map(fsdecode, WORD.findall(COMMENT_LINE.sub(b"", script))))


class Applets:
    """Those of the busybox that is the image's /bin/sh; none if that is another shell."""

    def __init__(self, tree: RootTree, replaced: set[str]) -> None:
        self.tree = tree
        shell = tree.file("/bin/sh")
        self.program = shell.content() if shell else b""
        properties = elf.inspect(self.program) if is_busybox(self.program) else None
        self.is_static = bool(properties and properties.is_static)
        self.names = set(applets_of(self.program)) - {"sh", "busybox"} if properties else set()
        # It acts as the link's name whatever its own is, but must outlive the swap.
        homes = (path for path in tree.versions if posixpath.basename(path).startswith("busybox"))
        self.home = next((p for p in homes if self.holds_it(p) and replaced.isdisjoint(tree.chain(p))), None)

    def holds_it(self, path: str) -> bool:
        node = self.tree.file(path)
        return bool(self.names and node and node.data() == self.program)

    def missing_links(self, scripts: dict[str, bytes]) -> dict[str, str]:
        """The links to add, each with its target."""
        used = {path: words_of(script) & self.names for path, script in scripts.items()}
        named = set().union(*used.values())
        links: dict[str, str] = {}
        # A static busybox also serves a prompt, and names that no script spells out.
        self.link(
            links, self.names if self.is_static and self.home else named, list(SEARCH_PATH), "the scripts"
        )
        for path, script in scripts.items() if self.is_static else ():
            for _, value in NEW_PATH.findall(script):
                folders = [folder for folder in fsdecode(value).split(":") if folder.startswith("/")]
                self.link(links, named if path == "/init" else used[path], folders, f"{path} with its PATH")
        return links

    def link(self, links: dict[str, str], names: set[str], folders: list[str], user: str) -> None:
        places = [self.tree.chain(folder)[-1] for folder in sorted(folders, key=lambda name: name != "/bin")]
        for name in sorted(names):
            paths = [posixpath.join(place, name) for place in places]
            if self.tree.find_command(name, places) or any(path in links for path in paths):
                continue
            free = [p for p in paths if p not in self.tree.versions and self.is_folder(posixpath.dirname(p))]
            if not free or not self.home:
                reason = "there is no place for a link" if self.home else "busybox is only there as the shell"
                raise Refusal(f"{user} would no longer find busybox's {name}, and {reason}")
            links[free[0]] = posixpath.relpath(self.home, posixpath.dirname(free[0]))

    def is_folder(self, path: str) -> bool:
        return self.tree.is_folder(path) or path == posixpath.dirname(self.tree.locate("/bin/sh"))

    def shadowed(self, scripts: dict[str, bytes]) -> list[str]:
        """Other programs that PATH finds for names that the scripts may have got from a standalone shell."""
        named = set().union(*map(words_of, scripts.values())) & self.names if self.is_static else set()
        found = (self.tree.find_command(name) for name in sorted(named))
        return [path for path in found if path and not self.holds_it(path)]
