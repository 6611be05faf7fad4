"""Write a copy of an initramfs in which /bin/sh is simi, after checking that simi parses its scripts."""

import argparse
import hashlib
import os
import posixpath
import stat
import subprocess
import sys
from pathlib import Path

import elf
from image import read_image
from refusal import Refusal
from root_tree import RootTree
from shell_scripts import find_scripts

NAMES_FOR_A_SHELL = ("sh", "ash", "dash", "simi", "init", "linuxrc")


def warn(message: str) -> None:
    """Names and messages come from the image, so control characters are not passed to the terminal."""
    shown = "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in message)
    print(f"simi-initramfs: {shown}", file=sys.stderr)


def paths_to_replace(tree: RootTree) -> set[str]:
    if tree.locate("/bin/sh") not in tree.versions:
        raise Refusal("there is no /bin/sh in it to replace")
    # Where /usr is not merged, a second sh would come first on PATH.
    paths = {tree.locate("/bin/sh"), tree.locate("/usr/bin/sh")} & tree.versions.keys()
    for path in tree.versions:
        if posixpath.basename(path) not in NAMES_FOR_A_SHELL and paths.intersection(tree.chain(path)):
            raise Refusal(f"{path} is a link to /bin/sh and would become simi too; point it at busybox first")
    return paths


def check_fit(tree: RootTree, shell: elf.Program) -> None:
    files = tree.regular_files()

    def inspect(path: str) -> elf.Program | None:
        node = files.get(tree.chain(path)[-1])
        return elf.inspect(node.content()) if node else None

    if (old := inspect("/bin/sh")) and old.processor != shell.processor:
        raise Refusal(f"it is for {old.processor} and this simi for {shell.processor}; use --shell")
    if (busybox := inspect("/bin/busybox")) and busybox.is_static:
        warn("warning: the image has a static busybox; its applets, such as setsid, may start ash for `sh`")


def count_parse_failures(scripts: dict[str, bytes], parser: Path) -> int:
    failures = 0
    for path, content in scripts.items():
        result = subprocess.run([parser, "-n"], input=content, capture_output=True)
        if result.returncode != 0:
            failures += 1
            message = result.stderr.decode(errors="replace").strip().removeprefix(f"{parser}: ")
            warn(f"{path}: {message or f'status {result.returncode}'}")
    return failures


def write_new_file(path: Path, data: bytes, mode: int) -> None:
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode)
    try:
        with open(descriptor, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(descriptor)
    except BaseException:
        path.unlink()  # Half an image must not be booted.
        raise


def replace_shell(old: Path, new: Path, shell: Path, parser: Path, force: bool) -> None:
    if os.path.lexists(new):
        raise Refusal(f"{new}: exists already, and no file is overwritten")
    program = shell.read_bytes()
    properties = elf.inspect(program)
    if not properties or not properties.is_static:
        raise Refusal(f"{shell}: not a static program; give the one from `./dev build` with --shell")
    if stat.S_ISCHR(old.stat().st_mode):
        raise Refusal(f"{old}: a device, not an initramfs")
    try:
        image = read_image(old.read_bytes())
        tree = RootTree(image)
        paths = paths_to_replace(tree)
        check_fit(tree, properties)
        scripts = find_scripts(tree)
        failures = count_parse_failures(scripts, parser)
        if failures and not force:
            raise Refusal(f"simi cannot parse {failures} of its {len(scripts)} scripts; nothing was written")
    except Refusal as refusal:
        raise Refusal(f"{old}: {refusal}") from refusal
    for path in sorted(paths):
        for node in tree.versions[path]:
            node.become_program(program)
    # An image may hold keys, so the copy is no more readable than the original.
    write_new_file(new, image.to_bytes(), old.stat().st_mode & 0o666)
    print(f"simi parses {len(scripts) - failures} of {len(scripts)} scripts")
    print(f"/bin/sh is now simi, SHA-256 {hashlib.sha256(program).hexdigest()}")


def main() -> None:
    beside = Path(sys.argv[0]).resolve().parent / "simi"
    options = argparse.ArgumentParser(prog="simi-initramfs", description=__doc__)
    add = options.add_argument
    add("old", type=Path, metavar="OLD", help="the image to read; it is never changed")
    add("new", type=Path, metavar="NEW", help="the image to write; it must not exist")
    add("--shell", type=Path, metavar="FILE", help="the static simi to put in (default: the one beside this)")
    add("--force", action="store_true", help="write the image even if a script does not parse")
    arguments = options.parse_args()
    shell = (arguments.shell or beside).absolute()
    try:
        # The shell for the image may be for another processor, so the local one parses.
        replace_shell(arguments.old, arguments.new, shell, beside, arguments.force)
    except Refusal as refusal:
        warn(str(refusal))
        sys.exit(1)
    except OSError as error:
        warn(f"{error.filename or arguments.new}: {error.strerror}")
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(130)
