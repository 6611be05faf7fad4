"""Usage: checks.py [armv7] [CHECK...]

The checks of boot-test. Each is one `simi-difftest boot`, with what its report and NEW's console must show.
"""

import json
import re
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
PROGRAMS = HERE.parents[1] / "build/bin"
IMAGES = HERE.parents[1] / "build/boot"
SHELL_ERROR = re.compile(r"^.*(?:: line \d+: |: not found|[Ss]yntax error).*$", re.MULTILINE)


@dataclass(frozen=True)
class Check:
    name: str
    title: str
    needs: Sequence[str]  # Commands of this folder that make its images.
    arguments: Sequence[str] = ()  # Without any, those commands are the whole check.
    verdict: str = "PASS"
    differences: Mapping[str, str] = field(default_factory=dict)  # Just these columns, each with a pattern.
    reason: str = ""  # A pattern for the report's explanation and notes.
    console: Sequence[str] = ()  # Patterns for NEW's console.
    trace: Sequence[str] = ()  # Patterns for what simi-trace makes of that console.


def answers(*pairs: tuple[str, str]) -> list[str]:
    return [f"--answer={prompt}={keys}" for prompt, keys in pairs]


# A label makes the boot depend on udev's scripts too.
DISK = ("--disk=disk.ext4", "--cmdline=root=LABEL=simi-root ro")
# The kernel puts a setting that it does not know in /init's environment.
DISK_AND_UTILITIES = (DISK[0], f"{DISK[1]} SIMI_UTILITIES=on")
NAMED = "--normalize=s/a boot script:.*//"  # name-the-shell is there to differ.
IS_SIMI = r"a boot script: simi simi\."
ON_DISK = r"The root is /dev/\w+, ext4\."
CAT_IN_SHELL = r"cat ran in the shell\."
INIT_IN_SIMI = r"simi ran \d+ scripts? \([^)]*/init\b"
ONLY_SIMI = "no other shell ran"

STOCK = (
    Check(
        "stock",
        "initramfs-tools, after simi-initramfs",
        ["make-images stock"],
        [*DISK, "stock.img"],
        reason=INIT_IN_SIMI,
        console=[ON_DISK],
    ),
    Check(
        "stock-dracut",
        "dracut, after simi-initramfs",
        ["make-images stock-dracut"],
        [*DISK, "stock-dracut.img"],
        reason=INIT_IN_SIMI,
        console=[ON_DISK],
    ),
    Check(
        "busybox-init",
        "busybox's init with S* scripts",
        ["make-images busybox-init"],
        ["busybox-init.img"],
        reason=ONLY_SIMI,
        console=["message of the day: OK", r"\A(?!(?s:.*)FAIL)"],
    ),
    Check(
        "openrc",
        "OpenRC under busybox's init",
        ["make-images openrc"],
        ["openrc.img"],
        reason=ONLY_SIMI,
        console=["Configuring network interfaces.*done"],
    ),
)


def planted(
    name: str, title: str, new: str = "differences-simi", verdict: str = "DIVERGE", **expected: Any
) -> Check:
    arguments = [f"--cmdline=planted={name}", "differences", new]
    return Check(name, title, ["prepare differences"], arguments, verdict, **expected)


DIFFERENCES = (
    planted("nothing", "the image of the planted differences passes without any", verdict="PASS"),
    planted(
        "no-simi", "a NEW without simi", "differences", verdict="INCONCLUSIVE", reason="simi ran no script"
    ),
    planted("console", "a difference on the console alone", differences={"console": r"\+a line too many"}),
    planted("file", "a difference in a file alone", differences={"files": r"(?s)run/state.*\+\s*failed"}),
    planted(
        "unmounted",
        "the same on a file system that is unmounted before the end",
        differences={"files": r"(?s)run \(unmounted\)/state.*\+\s*failed"},
    ),
    planted(
        "mount", "a difference in a mount alone", differences={"files": r"(?s)proc/mounts.*/data .*noexec"}
    ),
    planted(
        "hang",
        "a hang, with its script and line",
        verdict="TIMEOUT",
        differences={"ending": r"\+the timeout"},
        reason=r"NEW hangs .*/init:17\b",
    ),
    planted(
        "applet", "an added applet that a script picks up", differences={"console": r"\+logging with logger"}
    ),
    planted(
        "ash",
        "`busybox ash` in a NEW without it",
        "differences-without-ash",
        differences={"console": r"(?s)-the hook ran.*applet not found"},
    ),
)

PROMPT = r"\(initramfs\) \z"
INTERRUPT_AND_LEAVE = answers(
    (PROMPT, r"""sh -c 'echo "asleep $((1 + 1))"; exec sleep 600'\r"""),
    ("asleep 2", r"\x03"),
    (PROMPT, r'echo "status $?"\r'),
    (PROMPT, r"exit\r"),
)
INTERRUPTED = "status 130\n"


def packaged(name: str, title: str, step: str, *arguments: str, console: Sequence[str] = ()) -> Check:
    needs = ["make-images disk", f"prepare {step}"]
    return Check(name, title, needs, [NAMED, *arguments], console=[IS_SIMI, ON_DISK, *console])


PACKAGED = (
    Check(
        "refusals", "what the hook, the module and the swap refuse", ["make-images disk", "prepare refusals"]
    ),
    Check(
        "imitation",
        "`run --root` takes each stock /init to its hand-over",
        ["make-images stock", "make-images stock-dracut", "prepare klibc", "prepare imitation"],
    ),
    packaged("hook", "initramfs-tools with the hook", "hook", *DISK, "no-hook.img", "hook.img"),
    packaged("klibc", "the same without busybox", "klibc", *DISK, "stock-klibc.img", "hook-klibc.img"),
    packaged("module", "dracut with the module", "module", *DISK, "no-module.img", "module.img"),
    packaged(
        "bare",
        "a busybox without applet links, and a disk with simi",
        "bare",
        *(*DISK, "--new-disk=disk-simi.ext4", "bare.img"),
    ),
    packaged(
        "utilities",
        "the hook's image with them on",
        "hook",
        *(*DISK_AND_UTILITIES, "no-hook.img", "hook.img"),
        console=[CAT_IN_SHELL],
    ),
    packaged(
        "module-utilities",
        "the module's image with them on",
        "module",
        *(*DISK_AND_UTILITIES, "no-module.img", "module.img"),
        console=[CAT_IN_SHELL],
    ),
    # Two line editors draw the same line in different ways, so simi is on both sides of a dialogue.
    packaged(
        "prompt",
        "break=top gives a working prompt, and the boot goes on",
        "hook",
        *answers(
            (PROMPT, r'cmp /proc/$$/exe /bin/simi && echo "this is simi, $((6 * 7))"\r'),
            (PROMPT, r"echo /scripts/func\t\r"),
        ),
        *INTERRUPT_AND_LEAVE,
        *(DISK[0], f"{DISK[1]} break=top", "hook.img", "hook.img"),
        console=["this is simi, 42\n", "\n/scripts/functions\n", INTERRUPTED],
    ),
)


def recorded(name: str, setting: str) -> Check:
    return Check(
        name,
        "the record on the console names a sleep, a hang and a failure, and no passphrase",
        ["prepare recorded"],
        [f"--cmdline={setting}", "planted", "planted"],
        verdict="INCONCLUSIVE",
        reason="ends in a panic",
        console=[r"\A(?!(?s:.*)(horse|the root is mounted))"],
        trace=[
            r"\nWaits\n(.*\n)*? +[2-9]\.\d+ s +1  /functions:12  \S*sleep\n",
            r"never ended, and was waiting to open\n +at /functions:7 in watch_events\n.* /init:10\n",
            r"Shell 1 died of set -e .*\n +at /functions:16 in try_mount\n"
            r" +called from /functions:21 in mount_root\n +called from /init:12\n",
        ],
    )


RECORDED = (
    recorded("recorded-serial", "SIMI_TRACE=/dev/ttyS0"),
    recorded("recorded-kmsg", "SIMI_TRACE=/dev/kmsg printk.devkmsg=on loglevel=7"),
)


def armv7_prompt(name: str, title: str, target: str) -> Check:
    return Check(
        name,
        title,
        ["make-images armv7", f"prepare {name}"],
        [
            *answers((PROMPT, r"echo /name-t\t\r")),
            *INTERRUPT_AND_LEAVE,
            r"--until=the prompt has ended\.",
            *[f"armv7/{target}.img"] * 2,
        ],
        console=[
            IS_SIMI,
            "2040 is later",
            "the end of 5 GiB",
            "PID 1 on armv7l",
            "\n/name-the-shell\n",
            INTERRUPTED,
        ],
    )


X86_64 = (*DIFFERENCES, *STOCK, *PACKAGED, *RECORDED)
ARMV7 = (
    Check(
        "busybox-init-armv7",
        "busybox's init with S* scripts",
        ["make-images armv7", "prepare small-armv7"],
        ["--shell=armv7/simi-small-armv7", "armv7/busybox-init.img"],
        reason=ONLY_SIMI,
        console=["message of the day: OK"],
    ),
    armv7_prompt("small-armv7", "process 1 and a prompt, built with clang and musl", "small-armv7"),
    armv7_prompt("gcc-armv7", "the same with GCC and glibc", "armv7"),
)


class Failure(Exception):
    pass


@cache
def status_of(command: str) -> int:
    """Runs a command of this folder, once."""
    program, *arguments = command.split()
    return subprocess.run([HERE / program, *arguments], check=False).returncode


def require(pattern: str, text: str, what: str) -> None:
    if not re.search(pattern, text):
        raise Failure(f"{what} does not match {pattern!r}:\n{text[-1500:]}")


def judge_report(check: Check, report: Mapping[str, Any]) -> None:
    result = report["cases"][0]["results"]["simi"]
    if result["verdict"] != check.verdict:
        raise Failure(f"the verdict is {result['verdict']}, not {check.verdict}")
    differences = {each["column"]: each["diff"] for each in result.get("differences", [])}
    # What a PASS lists is an example of what varies between OLD's own boots.
    if check.verdict != "PASS" and differences.keys() != check.differences.keys():
        raise Failure(f"the boots differ in {sorted(differences)}, not in {sorted(check.differences)}")
    for column, pattern in check.differences.items():
        require(pattern, differences[column], f"the difference in {column}")
    reasons = [result.get("detail", ""), result.get("inconclusive", ""), *report["run"]["notes"]]
    require(check.reason, "\n".join(reasons), "the explanation")
    if check.verdict == "DIVERGE":
        # It leaves out the options that write files.
        command = rf" boot --kernel vmlinuz --cmdline '?planted={check.name}'? differences [\w-]+$"
        require(command, result["reproduce"], "the command that repeats the boots")


def judge_console(check: Check, log: Path) -> None:
    console = log.read_bytes().decode(errors="replace").replace("\r", "")
    for pattern in check.console:
        require(pattern, console, "NEW's console")
    if check.verdict == "PASS" and (complaint := SHELL_ERROR.search(console)):
        raise Failure(f"a script complained: {complaint[0]}")
    if check.trace:
        reader = subprocess.run(
            [PROGRAMS / "simi-trace", log], stdout=subprocess.PIPE, text=True, check=False
        )
        for pattern in check.trace:
            require(pattern, reader.stdout, "the report of simi-trace")


def run(check: Check, logs: Path) -> None:
    kernel, maker = (
        ("armv7/vmlinuz", "make-images armv7") if check in ARMV7 else ("vmlinuz", "make-images kernel")
    )
    for command in (maker, *check.needs):
        if status_of(command) != 0:
            raise Failure(f"`{command}` failed")
    if not check.arguments:
        return
    report = logs / "report.json"
    logs.mkdir(parents=True, exist_ok=True)
    report.unlink(missing_ok=True)
    options = [f"--kernel={kernel}", f"--logs={logs}", f"--json={report}"]
    lab = subprocess.run(
        [PROGRAMS / "simi-difftest", "boot", *options, *check.arguments],
        cwd=IMAGES,
        stdout=subprocess.PIPE,
        text=True,
        errors="replace",
        check=False,
    )
    (logs / "report.txt").write_text(lab.stdout)
    if lab.returncode != (0 if check.verdict == "PASS" else 1):
        raise Failure(f"the status is {lab.returncode}:\n{lab.stdout}")
    judge_report(check, json.loads(report.read_text()))
    judge_console(check, logs / "new.log")


def main(names: Sequence[str]) -> int:
    choices = {check.name: [check] for check in (*X86_64, *ARMV7)} | {"armv7": list(ARMV7)}
    if unknown := [name for name in names if name not in choices]:
        print(f"boot-test: {unknown[0]}: no such check; the checks are: {' '.join(choices)}", file=sys.stderr)
        return 2
    checks = [check for name in names for check in choices[name]] or list(X86_64)
    failed = 0
    for check in checks:
        logs = IMAGES / "logs" / check.name
        start = time.monotonic()
        try:
            run(check, logs)
            print(f"ok   {check.name}: {check.title} ({time.monotonic() - start:.0f} s)", flush=True)
        except Failure as failure:
            failed += 1
            print(f"FAIL {check.name}: {check.title}: {failure}\n(see {logs})", flush=True)
    print(f"{len(checks) - failed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
