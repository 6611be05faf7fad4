"""Usage: boots.py x86_64|armv7 KERNEL FOLDER

Boots the images that boot-test or boot-test-armv7 has made in FOLDER, and holds a dialogue on each one's
serial console.
"""

import os
import re
import select
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

PATIENCE_SECONDS = 180  # For each step: the processor is emulated, and the machine may be busy.
# On a busy host the kernel's check of its timer fails. A label makes the boot depend on udev's scripts too.
COMMAND_LINE = "loglevel=1 no_timer_check cryptomgr.notests root=LABEL=simi-root ro"
UTILITIES = "SIMI_UTILITIES=on"  # The kernel puts a setting that it does not know in /init's environment.
PROMPT = "(initramfs) "
SHELL_ERROR = re.compile(r"^.*(?:: line \d+: |: not found|[Ss]yntax error).*$", re.MULTILINE)


class BootFailure(Exception):
    pass


class Console:
    def __init__(self, reader: int, writer: int) -> None:
        self.reader, self.writer = reader, writer
        self.transcript = ""
        self.matched = 0

    def expect(self, text: str) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while (found := self.transcript.find(text, self.matched)) < 0:
            if not select.select([self.reader], [], [], max(deadline - time.monotonic(), 0))[0]:
                raise BootFailure(f"no {text!r} within {PATIENCE_SECONDS} seconds")
            chunk = os.read(self.reader, 4096)
            if not chunk or time.monotonic() > deadline:
                raise BootFailure(f"the machine stopped or ran on without showing {text!r}")
            self.transcript += chunk.decode(errors="replace").replace("\r", "")
            if "Kernel panic" in self.transcript:
                raise BootFailure(f"the kernel panicked before {text!r}")
        self.matched = found + len(text)

    def type(self, keys: str) -> None:
        os.write(self.writer, keys.encode())

    def command(self, line: str, answer: str) -> None:
        self.expect(PROMPT)
        self.type(line + "\r")
        self.expect(answer)


def name_the_shell(console: Console, shell: str) -> None:
    console.expect("shells of /init and of a boot script:")
    console.expect("\n")
    if f"boot script: {shell} {shell}." not in console.transcript:
        raise BootFailure(f"the shell is not {shell}")


def reach_root(console: Console, shell: str = "simi") -> None:
    name_the_shell(console, shell)
    console.expect("real init: PID 1 on /dev/nvme0n1, ext4.")
    if error := SHELL_ERROR.search(console.transcript):
        raise BootFailure(f"a script complained: {error[0]}")


def reach_root_with_utilities(console: Console) -> None:
    reach_root(console)
    if "cat ran in the shell." not in console.transcript:
        raise BootFailure("the shell did not do the work of cat")


def interrupt_and_leave(console: Console) -> None:
    console.command("sh -c 'echo \"asleep $((1 + 1))\"; exec sleep 600'", "asleep 2\n")
    console.type("\x03")
    console.command('echo "status $?"', "status 130\n")
    console.command("exit", "\n")


def work_at_prompt(console: Console) -> None:
    console.command('cmp /proc/$$/exe /bin/simi && echo "this is simi, $((6 * 7))"', "this is simi, 42\n")
    console.command("echo /scripts/func\t", "\n/scripts/functions\n")
    interrupt_and_leave(console)
    reach_root(console)


def work_on_armv7(console: Console) -> None:
    name_the_shell(console, "simi")
    for text in ("2040 is later.", "the end of 5 GiB", "PID 1 on armv7l."):
        console.expect(text)
    console.command("echo /name-t\t", "\n/name-the-shell\n")
    interrupt_and_leave(console)
    console.expect("the prompt has ended.")


# The title, the image, more for the kernel's command line, and the dialogue.
Boot = tuple[str, str, str, Callable[[Console], None]]
X86_64_BOOTS: tuple[Boot, ...] = (
    ("control: the stock image does not pass for simi", "stock", "", lambda c: reach_root(c, "other")),
    ("hook: boots to the real root", "hook", "", reach_root),
    ("klibc: the same without busybox", "hook-klibc", "", reach_root),
    ("rewritten: the stock image after simi-initramfs", "rewritten", "", reach_root),
    ("dracut: with the module", "dracut", "", reach_root),
    ("bare: a busybox without applet links, after simi-initramfs", "bare", "", reach_root),
    ("utilities: the hook's image with them on", "hook", UTILITIES, reach_root_with_utilities),
    ("dracut-utilities: dracut's with them on", "dracut", UTILITIES, reach_root_with_utilities),
    ("prompt: break=top gives a working prompt, and the boot goes on", "hook", "break=top", work_at_prompt),
)
ARMV7_BOOTS: tuple[Boot, ...] = (
    ("small-armv7: clang and musl", "small-armv7", "", work_on_armv7),
    ("armv7: GCC and glibc", "armv7", "", work_on_armv7),
)


@dataclass(frozen=True)
class Machine:
    qemu: str  # The command's first words.
    console: str
    boots: tuple[Boot, ...]


DISK = "-drive file=disk.ext4,format=raw,if=none,id=root,snapshot=on -device nvme,drive=root,serial=1"
MACHINES = {
    "x86_64": Machine(f"qemu-system-x86_64 {DISK}", "ttyS0", X86_64_BOOTS),
    "armv7": Machine("qemu-system-arm -machine virt,highmem=off -cpu cortex-a15", "ttyAMA0", ARMV7_BOOTS),
}


def boot(
    machine: Machine, kernel: str, image: Path, options: str, dialogue: Callable[[Console], None], log: Path
) -> None:
    command = [
        *machine.qemu.split(),
        *("-nodefaults", "-nic", "none", "-display", "none", "-no-reboot", "-m", "512"),
        *("-serial", "stdio", "-kernel", kernel, "-initrd", str(image)),
        *("-append", f"console={machine.console} {COMMAND_LINE} {options}"),
    ]
    pipe = subprocess.PIPE
    with subprocess.Popen(
        command, cwd=image.parent, stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT
    ) as qemu:
        assert qemu.stdin and qemu.stdout
        console = Console(qemu.stdout.fileno(), qemu.stdin.fileno())
        try:
            dialogue(console)
        finally:
            qemu.kill()
            log.write_text(console.transcript)


def main(machine: Machine, kernel: str, folder: Path) -> int:
    failed = 0
    for title, image, options, dialogue in machine.boots:
        log = folder / f"{title.partition(':')[0]}.log"
        try:
            boot(machine, kernel, folder / f"{image}.img", options, dialogue, log)
            print(f"ok   {title}", flush=True)
        except BootFailure as failure:
            failed += 1
            print(f"FAIL {title}: {failure}\n{log.read_text()[-1500:]}\n(the end of {log})", flush=True)
    print(f"{len(machine.boots) - failed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main(MACHINES[sys.argv[1]], sys.argv[2], Path(sys.argv[3])))
