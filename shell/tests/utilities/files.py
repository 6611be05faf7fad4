"""The files that invocations work on: their texts, making them, and reading a tree back."""

import os
import shlex
import stat
from collections.abc import Iterable
from dataclasses import dataclass

from dice import E_ACUTE, Dice

LINES = (
    '#define PACKAGE_VERSION "2.40"',
    "#define HAVE_STDIO_H 1",
    "# a comment",
    "CFLAGS=-g -O2 -I/usr/include",
    "ac_cv_prog_CC='gcc -std=c11'",
    "prefix = @prefix@",
    "libdir=${exec_prefix}/lib",
    "x86_64-pc-linux-gnu",
    "/usr/local/lib/libfoo.so.1.2.3",
    "../src/a.b/main.c",
    "conftest.o: conftest.c \\",
    "root:x:0:0:Root,,,:/root:/bin/sh",
    "/dev/sda1 / ext4 rw,noatime 0 1",
    "root=UUID=0a1B-2c3D ro quiet",
    "MemTotal:\t 2048 kB",
    "one\ttwo\t\tfour",
    "  indented, and padded  ",
    "-L/opt/lib -lm -Wl,-rpath",
    "a*b [c] ^d$ (e|f) {1} g+h? \\n &",
    "aaa abab abcabc",
    "ab",
    "Yes",
    "42",
    "",
    "",
)
ODD_LINES = (
    f"caf{E_ACUTE} {E_ACUTE}a",
    "bad \xff\xe9 bytes",
    "dos line\r",
    "\x01\x7f \x1b[m\f\v",
    "\xc2\xa0",
)
TEXTS = ("a.txt", "b.c", "c", "dir/inner", "two words")
ODD_TEXTS = ("empty", "unended", "newline", "nul", "utf8", "bytes", "dos", "link", "hard", "-f", "long")
UNREADABLE = ("missing", "dir", "dangling", "loop", "secret", "shut/inner", "a.txt/", "dir-link", "")


@dataclass(frozen=True)
class Entry:
    kind: str  # file, folder, link, hard or fifo
    text: str = ""  # The contents, or what a link leads to.
    mode: int = 0o644


Files = dict[str, Entry]  # What an entry depends on comes before it.
Tree = dict[str, tuple[str, int, bytes]]  # The kind and mode as in `ls -l`, the count of links, the contents.


def some_line(dice: Dice) -> str:
    if dice.chance(0.25):
        return "".join(dice.choices("aaabbc01 ./:-_=AB", k=dice.randint(1, 10)))
    return dice.pick(LINES, ODD_LINES, 0.05)


def some_text(dice: Dice, fewest: int = 1, most: int = 7) -> str:
    return "".join(some_line(dice) + "\n" for _ in range(dice.randint(fewest, most)))


def all_files(dice: Dice) -> Files:
    def file(extra: str = "", mode: int = 0o644) -> Entry:
        return Entry("file", some_text(dice) + extra, mode)

    folder = Entry("folder", mode=0o755)
    original = file()
    return {
        **dict.fromkeys(("dir", "dir/sub", "void", "deep", "deep/er", "deep/er/est"), folder),
        "shut": Entry("folder", mode=0),
        "fixed": Entry("folder", mode=0o555),
        "mixed": folder,
        "mixed/fixed": Entry("folder", mode=0o555),
        **{name: file() for name in (*TEXTS, "-f", "dir/sub/leaf", "shut/inner", "fixed/inner")},
        **{name: file() for name in ("mixed/a", "mixed/fixed/inner", "mixed/z")},
        "c": original,
        "copy": original,
        "longer": Entry("file", original.text + "\n"),
        "set-id": Entry("folder", mode=0o2755),
        "sticky": Entry("folder", mode=0o1755),
        "empty": Entry("file"),
        "newline": Entry("file", "\n"),
        "unended": file("no newline"),
        "nul": file("a\0b\n\0\nab\n"),
        "utf8": file(ODD_LINES[0] + "\n"),
        "bytes": file(ODD_LINES[1] + "\n"),
        "dos": Entry("file", "\xef\xbb\xbf" + some_text(dice).replace("\n", "\r\n")),
        "long": Entry("file", some_text(dice, 70, 90)),
        "large": Entry("file", some_text(dice, 20, 20) * dice.pick((20, 200, 800, 1600))),
        "secret": file(mode=0),
        "read-only": file(mode=0o444),
        "program": file(mode=0o755),
        "hard": Entry("hard", "b.c"),
        "link": Entry("link", "a.txt"),
        "chain": Entry("link", "link"),
        "dir-link": Entry("link", "dir"),
        "void-link": Entry("link", "void"),
        "dir/up": Entry("link", "../c"),
        "dir/out": Entry("link", "../deep"),
        "absolute": Entry("link", "/dev/null"),
        "dangling": Entry("link", "nowhere"),
        "loop": Entry("link", "loop"),
        "fifo": Entry("fifo"),
    }


def needed(files: Files, pathnames: Iterable[str]) -> Files:
    """The entries that these pathnames can reach."""
    tops: set[str] = set()
    pending = list(pathnames)
    while pending:
        for top in set(pending.pop().split("/")) & files.keys() - tops:
            tops.add(top)
            pending += [
                entry.text
                for name, entry in files.items()
                if entry.kind in ("link", "hard") and name.partition("/")[0] == top
            ]
    return {name: entry for name, entry in files.items() if name.partition("/")[0] in tops}


def make(folder: str, files: Files) -> None:
    os.mkdir(folder)
    for name, entry in files.items():
        path = f"{folder}/{name}"
        if entry.kind == "file":
            descriptor = os.open(path, os.O_WRONLY | os.O_CREAT, entry.mode)
            os.write(descriptor, entry.text.encode("latin-1"))
            os.close(descriptor)
        elif entry.kind == "folder":
            os.mkdir(path)
        elif entry.kind == "link":
            os.symlink(entry.text, path)
        elif entry.kind == "hard":
            os.link(f"{folder}/{entry.text}", path)
        else:
            os.mkfifo(path)
    for name, entry in files.items():
        if entry.kind == "folder" and entry.mode != 0o755:
            os.chmod(f"{folder}/{name}", entry.mode)


def take_away(path: str) -> Tree:
    """Removes a tree, and returns what was in it."""
    status = os.lstat(path)
    tree: Tree = {}
    contents = b""
    if stat.S_ISDIR(status.st_mode):
        os.chmod(path, 0o700)
        for name in sorted(os.listdir(path)):
            tree |= take_away(f"{path}/{name}")
        os.rmdir(path)
    else:
        if stat.S_ISLNK(status.st_mode):
            contents = os.fsencode(os.readlink(path))
        elif status.st_size:
            if not status.st_mode & stat.S_IRUSR:
                os.chmod(path, 0o600)
            with open(path, "rb", buffering=0) as file:
                contents = file.read()
        os.unlink(path)
    tree[path] = (stat.filemode(status.st_mode), status.st_nlink, contents)
    return tree


def printf(text: str) -> str:
    """A command that writes the text."""
    escapes = {"\n": "\\n", "\\": "\\\\", "%": "%%"}
    form = "".join(escapes.get(c) or (c if " " <= c <= "~" else f"\\{ord(c):03o}") for c in text)
    return f"printf {'-- ' * form.startswith('-')}{shlex.quote(form)}"


def commands_to_make(files: Files) -> list[str]:
    commands, modes = [], []
    for name, entry in files.items():
        path = shlex.quote(f"./{name}")
        if entry.kind == "file":
            period = (entry.text * 2).find(entry.text, 1)
            if 0 < period < len(entry.text) // 10:
                times = len(entry.text) // period
                commands.append(f"for _ in $(seq {times}); do {printf(entry.text[:period])}; done >{path}")
            else:
                commands.append(f"{printf(entry.text)} >{path}")
        else:
            makers = {"folder": "mkdir", "fifo": "mkfifo", "link": f"ln -s {entry.text}"}
            commands.append(f"{makers.get(entry.kind, f'ln {entry.text}')} {path}")
        if entry.mode != (0o755 if entry.kind == "folder" else 0o644):
            modes.append(f"chmod {entry.mode:o} {path}")
    return commands + modes
