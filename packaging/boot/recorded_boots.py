"""Usage: recorded_boots.py KERNEL IMAGE SIMI_TRACE_PROGRAM

Boots the image of planted-init with the flight recorder turned on from the kernel's command line, and
checks that the console's log explains each planted fault.
"""

import re
import subprocess
import sys
from pathlib import Path

from boots import BootFailure, Console, Machine, boot

MACHINE = Machine("qemu-system-x86_64", "ttyS0", ())
WAYS = {
    "recorded-serial": "SIMI_TRACE=/dev/ttyS0",
    "recorded-kmsg": "SIMI_TRACE=/dev/kmsg printk.devkmsg=on loglevel=7",
}
FAULTS = {
    "the sleep": r"\nWaits\n(.*\n)*? +[2-9]\.\d+ s +1  /functions:12  \S*sleep\n",
    "the hang": r"never ended, and was waiting to open\n +at /functions:7 in watch_events\n.* /init:10\n",
    "the failure": r"Shell 1 died of set -e .*\n +at /functions:16 in try_mount\n"
    r" +called from /functions:21 in mount_root\n +called from /init:12\n",
}


def await_panic(console: Console) -> None:
    try:
        console.expect("the root is mounted\n")
    except BootFailure:
        if "Kernel panic" in console.transcript:
            return
        raise
    raise BootFailure("the planted failure did not end the boot")


def check(log: Path, reader: str) -> None:
    if "horse" in log.read_text():
        raise BootFailure("the passphrase is in the record")
    report = subprocess.run([reader, log], stdout=subprocess.PIPE, text=True, check=False).stdout
    for fault, pattern in FAULTS.items():
        if not re.search(pattern, report):
            raise BootFailure(f"the report does not name {fault}:\n{report}")


def main(kernel: str, image: Path, reader: str) -> int:
    failed = 0
    for title, options in WAYS.items():
        log = image.with_name(f"{title}.log")
        try:
            boot(MACHINE, kernel, image, options, await_panic, log)
            check(log, reader)
            print(f"ok   {title}: the record names a sleep, a hang and a failure", flush=True)
        except BootFailure as failure:
            failed += 1
            print(f"FAIL {title}: {failure}\n(see {log})", flush=True)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], Path(sys.argv[2]), sys.argv[3]))
