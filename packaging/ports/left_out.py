"""The cases that cannot run under qemu-user, and why. Any other must pass at the first try."""

from dataclasses import dataclass

from emulation import OUTSIDE_SUITES, SCRIPT_TESTS, Suite
from targets import SMALL, WITH_GCC


@dataclass(frozen=True)
class LeftOut:
    suite: Suite
    reason: str
    cases: tuple[str, ...]
    targets: tuple[str, ...] = WITH_GCC + SMALL


LEFT_OUT = (
    LeftOut(
        SCRIPT_TESTS,
        "glibc takes the classes of characters from this machine's locale files, which are little-endian",
        (
            "expansion: characters are UTF-8 when the locale says so",
            "ash-answers: =~ has the extensions of glibc and musl, and says why an expression is bad",
        ),
        targets=("mips",),
    ),
    LeftOut(
        SCRIPT_TESTS,
        "qemu-user ignores `ulimit -s`",
        ("processes: endless recursion through substitutions ends with a message",),
    ),
    LeftOut(
        SCRIPT_TESTS,
        "qemu-user has no signal of this machine's left to stand for RTMAX",
        ("system: a real-time signal can be trapped",),
    ),
    LeftOut(
        OUTSIDE_SUITES,
        "qemu-user writes a message of its own when a signal dumps core",
        (
            "yash-posix/kill2:13",
            "yash-posix/kill2:18",
            "yash-posix/kill2:22",
            "yash-posix/kill2:30",
            "yash-posix/kill2:33",
            "yash-posix/kill2:37",
            "yash-posix/kill3:50",
            "yash-posix/trap:76",
        ),
    ),
    LeftOut(
        OUTSIDE_SUITES,
        "qemu-user catches a signal that was ignored when it started, so the next program gets the default",
        (
            "yash-posix/signal:HUP-ignored-exec-background-command-ignore",
            "yash-posix/signal:INT-ignored-child-main-clear-command",
            "yash-posix/signal:INT-ignored-child-subshell-command-command",
            "yash-posix/signal:INT-ignored-child-background-command-keep",
            "yash-posix/signal:QUIT-ignored-child-main-clear-command",
            "yash-posix/signal:QUIT-ignored-child-cmdsub-keep-clear",
            "yash-posix/signal:QUIT-ignored-child-background-ignore-keep",
            "yash-posix/signal:TERM-ignored-child-main-command-ignore",
            "yash-posix/signal:TERM-ignored-child-cmdsub-command-ignore",
            "yash-posix/signal:TERM-ignored-child-background-clear-clear",
            "yash-posix/signal:TERM-ignored-child-background-command-keep",
            "yash-posix/signal:TERM-ignored-exec-subshell-clear-clear",
            "yash-posix/signal:TERM-ignored-exec-subshell-command-keep",
            "yash-posix/signal:TERM-ignored-exec-background-command-keep",
        ),
    ),
)
