"""The cases that cannot run under qemu-user, each with its reason. Any other case must pass at the first try."""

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
)
