"""Copy an initramfs or a root folder with simi as /bin/sh, after checking what its scripts need."""

import argparse
import hashlib
import json
import os
import subprocess
import sys
from pathlib import Path

import elf
from refusal import Refusal
from root_tree import RootTree, nodes_of
from sources import open_root, read_initramfs
from swap import ASH, Swap
from writers import changes_of, unpack, write_folder, write_initramfs

HOW_TO_GET_STATIC = (
    "in simi's source folder, `./dev shell --version` builds a static one, build/bin/simi;"
    " give that with --shell"
)


def printable(text: str) -> str:
    """Names and messages come from the image, so control characters are not passed to the terminal."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


def warn(message: str) -> None:
    print(f"simi-initramfs: {printable(message)}", file=sys.stderr)


def count_parse_failures(scripts: dict[str, bytes], parser: Path) -> int:
    failures = 0
    for path, content in scripts.items():
        result = subprocess.run([parser, "-n"], input=content, capture_output=True)
        if result.returncode != 0:
            failures += 1
            message = result.stderr.decode(errors="replace").strip().removeprefix(f"{parser}: ")
            warn(f"{path}: {message or f'status {result.returncode}'}")
    return failures


def check(swap: Swap, shell: elf.Program, parser: Path, force: bool) -> int:
    """Returns how many scripts do not parse."""
    if (old := swap.inspect("/bin/sh")) and old.processor != shell.processor:
        raise Refusal(f"it is for {old.processor} and this simi for {shell.processor}; use --shell")
    if (busybox := swap.inspect("/bin/busybox")) and busybox.is_static:
        warn("warning: the image has a static busybox; its applets, such as setsid, may start ash for `sh`")
    if swap.applets.is_static and not swap.applets.names:
        warn("warning: busybox's table of applets was not found, so missing links cannot be added")
    if others := swap.applets.shadowed(swap.scripts):
        warn(f"warning: where scripts may have got busybox's applets, they will get {', '.join(others)}")
    if trouble := swap.trouble_with_init():
        warn(f"warning: /init will not run in simi: {trouble}")
    failures = count_parse_failures(swap.scripts, parser)
    if failures and not force:
        raise Refusal(f"simi cannot parse {failures} of its {len(swap.scripts)} scripts; nothing was written")
    return failures


def replace_shell(old: Path, new: Path, program: bytes, parser: Path, arguments: argparse.Namespace) -> None:
    image = None if old.is_dir() else read_initramfs(old)
    tree = RootTree(nodes_of(image)) if image else open_root(old)
    swap = Swap(tree, arguments.also_ash)
    shell = elf.inspect(program)
    assert shell
    failures = check(swap, shell, parser, arguments.force)
    shells = swap.shells()
    if image:
        # An image may hold keys, so the copy is no more readable than the original.
        write_initramfs(image, tree, changes_of(swap, program), new, old.stat().st_mode & 0o666)
    else:
        write_folder(old, changes_of(swap, program), new)
        if os.geteuid() != 0 and any(
            nodes[-1].entry.owner[0] != os.geteuid() for nodes in tree.versions.values()
        ):
            warn("warning: all files of the copy are yours; to keep their owners, run this as root")
    for path, runner in shells.items():
        print(printable(f"{path} will run in {runner}"))
    if swap.applet_links:
        print(printable(f"added {len(swap.applet_links)} links to {swap.applets.home} for its applets"))
    print(f"simi parses {len(swap.scripts) - failures} of {len(swap.scripts)} scripts")
    print(f"/bin/sh is now simi, SHA-256 {hashlib.sha256(program).hexdigest()}")


def unpack_for_lab(old: Path, new: Path) -> None:
    """Prints what a swap with --also-ash would do, or why it would be refused."""
    tree = open_root(old)
    unpack(tree, new)
    plan: dict[str, object] = {"format": "simi-swap", "version": 1}
    try:
        swap = Swap(tree, also_ash=True)
        plan["shells"] = sorted(swap.replaced)
        plan["links"] = swap.applet_links
        plan["left_to_ash"] = [printable(path) for path, shell in swap.shells().items() if shell == ASH]
    except Refusal as refusal:
        plan["refusal"] = printable(str(refusal))
    print(json.dumps(plan))


def run(arguments: argparse.Namespace) -> None:
    old, new = arguments.old, arguments.new
    beside = Path(sys.argv[0]).resolve().parent / "simi"
    if os.path.lexists(new):
        raise Refusal(f"{new}: exists already, and no file is overwritten")
    if not new.parent.is_dir():
        raise Refusal(f"{new}: its folder does not exist")
    if new.resolve().is_relative_to(old.resolve()):
        raise Refusal(f"{new}: lies inside {old}, which is never changed")
    program = b""
    if not arguments.unpack:
        shell = (arguments.shell or beside).absolute()
        program = shell.read_bytes()
        properties = elf.inspect(program)
        if not properties or not properties.is_static:
            raise Refusal(f"{shell}: not a static program; {HOW_TO_GET_STATIC}")
    try:
        if arguments.unpack:
            unpack_for_lab(old, new)
        else:
            # The shell for the image may be for another processor, so the local one parses.
            replace_shell(old, new, program, beside, arguments)
    except Refusal as refusal:
        raise Refusal(f"{old}: {refusal}") from refusal
    except RecursionError as error:
        raise Refusal(f"{old}: its folders are nested too deeply") from error


def main() -> None:
    options = argparse.ArgumentParser(prog="simi-initramfs", description=__doc__)
    add = options.add_argument
    add("old", type=Path, metavar="OLD", help="the initramfs or root folder to read; it is never changed")
    add("new", type=Path, metavar="NEW", help="the image to write; it must not exist")
    add("--shell", type=Path, metavar="FILE", help="the static simi to put in (default: the one beside this)")
    add("--force", action="store_true", help="write the image even if a script does not parse")
    add("--also-ash", action="store_true", help="point /bin/ash at simi too")
    add(
        "--unpack",
        action="store_true",
        help="only unpack OLD, which may be a tar archive, into the folder NEW",
    )
    arguments = options.parse_args()
    try:
        run(arguments)
    except Refusal as refusal:
        warn(str(refusal))
        sys.exit(1)
    except OSError as error:
        warn(f"{error.filename or arguments.new}: {error.strerror}")
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(130)
