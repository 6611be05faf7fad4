"""Which files of an image the shell will have to parse."""

import posixpath
import re
from os import fsdecode

from root_tree import RootTree

SHELL_LINE = re.compile(
    rb"#![ \t]*(\S*/(env|busybox)[ \t]+(-S[ \t]*)?|\S*/)(d?a?sh|openrc-run|runscript)(\s|$)"
)
# As in #!/bin/sh /etc/rc.common.
SCRIPT_AS_ARGUMENT = re.compile(rb"\A#![ \t]*\S+[ \t]+(/\S+)")
# Files without #! that are read with the dot command; /scripts and /conf are those of initramfs-tools.
LIBRARY_PATH = re.compile(r"\.sh$|^/etc/profile$|^/scripts/|^/conf/(conf\.d/|[^/]*\.conf$)")
DOT_COMMAND = re.compile(
    rb"""(?:^|[;&|({]|\b(?:then|do|else)\b)[ \t]*(?:\.|source)[ \t]+["']?(/[^\s"';&|)]+)""", re.MULTILINE
)


def is_text(content: bytes) -> bool:
    return b"\0" not in content[:1024]


def find_scripts(tree: RootTree) -> dict[str, bytes]:
    files = tree.regular_files()
    pending = []
    for path, node in files.items():
        content = node.content(256)
        if content.startswith(b"#!"):
            if SHELL_LINE.match(content):
                pending.append(path)
        elif LIBRARY_PATH.search(path) or (node.entry.mode & 0o111 and is_command(path)):
            pending.append(path)
    scripts: dict[str, bytes] = {}
    while pending:
        path = tree.chain(pending.pop())[-1]
        if path in files and path not in scripts and is_text(files[path].content(1024)):
            scripts[path] = content = files[path].content()
            pending += map(fsdecode, DOT_COMMAND.findall(content) + SCRIPT_AS_ARGUMENT.findall(content))
    return dict(sorted(scripts.items()))


def is_command(path: str) -> bool:
    """The shell itself runs a command that has no #!. Elsewhere, an executable bit may be an accident."""
    return path == "/init" or posixpath.basename(posixpath.dirname(path)) in ("bin", "sbin", "init.d")
