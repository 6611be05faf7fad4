"""What has to change in an image for simi to be its shell, and what each script will then run in."""

import posixpath
import re
from os import fsdecode

import elf
from busybox import Applets, is_busybox
from refusal import Refusal
from root_tree import RootTree
from shell_scripts import find_scripts

NAMES_FOR_A_SHELL = ("sh", "ash", "dash", "simi", "init", "linuxrc")
FIRST_LINE = re.compile(rb"#![ \t]*([^ \t\n]*)[ \t]*([^\n]*)")
SIMI, ASH, READER = "simi", "busybox's ash", "the shell that reads or starts it"


class Swap:
    def __init__(self, tree: RootTree, also_ash: bool) -> None:
        if tree.locate("/bin/sh") not in tree.versions:
            raise Refusal("there is no /bin/sh in it to replace")
        self.tree = tree
        # Where /usr is not merged, a second sh would come first on PATH.
        self.programs = {tree.locate("/bin/sh"), tree.locate("/usr/bin/sh")} & tree.versions.keys()
        ashes = {tree.locate("/bin/ash"), *{tree.locate("/usr/bin/ash")} & tree.versions.keys()}
        self.ashes = ashes if also_ash else set()
        self.replaced = self.programs | self.ashes
        self.refuse_applets_that_link_to_the_shell()
        self.scripts = find_scripts(tree)
        self.applets = Applets(tree, self.replaced)
        needed = self.applets.missing_links(self.scripts)
        self.applet_links = {path: target for path, target in needed.items() if path not in self.ashes}

    def refuse_applets_that_link_to_the_shell(self) -> None:
        for path in self.tree.versions:
            if posixpath.basename(path) in NAMES_FOR_A_SHELL or not self.tree.link_target(path):
                continue
            for shell in self.replaced.intersection(self.tree.chain(path)):
                name = f"/bin/{posixpath.basename(shell)}"
                raise Refusal(
                    f"{path} is a link to {name} and would become simi too; point it at busybox first"
                )

    def links(self) -> dict[str, str]:
        shell = self.tree.locate("/bin/sh")
        return self.applet_links | {
            ash: posixpath.relpath(shell, posixpath.dirname(ash)) for ash in self.ashes
        }

    def inspect(self, path: str) -> elf.Program | None:
        node = self.tree.file(path)
        return elf.inspect(node.content()) if node else None

    def shell_at(self, path: str) -> str:
        if self.replaced.intersection(self.tree.chain(path)):
            return SIMI
        node = self.tree.file(path)
        if self.tree.locate(path) in self.applet_links or (node and is_busybox(node.content())):
            return ASH
        return path if node else f"{path}, which the image lacks"

    def shell_of(self, script: bytes) -> str:
        line = FIRST_LINE.match(script)
        if not line:
            return READER
        interpreter, words = fsdecode(line[1]), fsdecode(line[2]).removeprefix("-S").split()
        name = posixpath.basename(interpreter)
        if name in ("openrc-run", "runscript"):
            return self.shell_at("/bin/sh")
        is_there = self.tree.file(interpreter) or self.tree.locate(interpreter) in self.applet_links
        if name != "env" or not words or not is_there:
            return self.shell_at(interpreter)
        # A static busybox's env looks among its applets first.
        is_applet = self.applets.is_static and self.shell_at(interpreter) == ASH
        if is_applet and words[0] in ("sh", "ash"):
            return ASH
        found = words[0] if "/" in words[0] else self.tree.find_command(words[0])
        return self.shell_at(found or f"/bin/{words[0]}")

    def shells(self) -> dict[str, str]:
        """What each script will run in; those for other shells, such as bash, among them."""
        shells = {path: self.shell_of(script) for path, script in self.scripts.items()}
        for path, node in self.tree.regular_files().items():
            if path not in shells and re.match(rb"#![^\n]*[/ ](ba|m?k|z|hu)sh\b", head := node.content(256)):
                shells[path] = self.shell_of(head)
        return dict(sorted(shells.items()))

    def trouble_with_init(self) -> str | None:
        """Why /init will not run in simi, if the image has one and it will not."""
        init = self.tree.file("/init")
        if not init or self.shell_at("/init") == SIMI:
            return None
        head = init.content(256)
        if head.startswith(b"\x7fELF"):
            return "it is a program, and only the scripts that it starts can"
        shell = self.shell_of(head)
        if shell == READER:
            return "it does not begin with #!, so the kernel cannot start it"
        if shell == SIMI:
            return None
        names_ash = re.match(rb"#![ \t]*(/usr)?/bin/ash\s", head)
        return f"it runs in {shell}; " + ("use --also-ash" if names_ash else "begin it with #!/bin/sh")
