"""The one table of exemptions from the rule."""

import re
from dataclasses import dataclass

from running import Fault, Script


@dataclass(frozen=True)
class Exemption:
    """Regular expressions choose the script's name, the call as strace shows it, and the error."""

    script: str
    call: str
    error: str
    answer: tuple[int, str] | None  # The status and output that are right; None if the fault is not injected.
    reason: str

    def covers(self, script: Script, call: str, error: str) -> bool:
        return bool(
            re.fullmatch(self.script, script.name)
            and re.match(self.call, call)
            and re.fullmatch(self.error, error)
        )


ANY = ".*"
LOOKUP = r"open|\w*stat|\w*access"
UNRESOLVED = "EACCES|ELOOP|ENAMETOOLONG|ENOENT|ENOTDIR"
UNREADABLE = f"{UNRESOLVED}|EPERM"
FALSE = (1, "")
NO_MATCH = "A folder that is missing or may not be read holds no match, and the pattern stays (XCU 2.14.3)."

# fmt: off
EXEMPTIONS = [
    Exemption(ANY, r"close\(\d+<pipe:", ANY, None,
              "Closing a pipe cannot fail, and an injected error would leave it open, as Linux never does."),
    Exemption(ANY, r"write\(\d+</memfd:", "EPIPE", None,
              "A file in memory has no reader to lose, and the child that takes over would be failed too."),
    Exemption("cd", r"\w*stat\(.*/link\"", UNRESOLVED, (0, "/work/dir\n/work/link\n"),
              "A logical name that cannot be resolved is stale, and pwd gives the physical one."),
    Exemption("test-(kind|compare|access)", LOOKUP, UNRESOLVED, FALSE,
              "test is false for a path that cannot be resolved."),
    Exemption("test-access", r".*access.*W_OK", "EPERM|EROFS|ETXTBSY", FALSE,
              "The file cannot be written: it is immutable, on a read-only mount, or running."),
    Exemption("test-terminal", "ioctl", ANY, FALSE,
              "A terminal is what answers this request."),
    Exemption("type-program", LOOKUP, UNRESOLVED, (127, "program: not found\n"),
              "No such program can be run."),
    Exemption("command-v", LOOKUP, UNRESOLVED, (127, ""),
              "No such program can be run, which command -v says by its status alone."),
    Exemption("pattern(-in-subshell)?", f"{LOOKUP}|getdents", UNREADABLE, (0, "dir/*.c\n"), NO_MATCH),
    Exemption("pattern-deep", f"{LOOKUP}|getdents", UNREADABLE, (0, "d*/s*/c.c\n"), NO_MATCH),
    Exemption("pattern-folders", f"{LOOKUP}|getdents", UNREADABLE, (0, "di*/\n"), NO_MATCH),
    Exemption("tilde-user", LOOKUP, UNRESOLVED, (0, "~root\n"),
              "Without a list of users the name is unknown, and the word stays."),
    Exemption("login", LOOKUP, UNRESOLVED, (0, "\n"),
              "A profile is optional."),
    Exemption("script-on-input", r"read\(0<", "EBADF", (0, ""),
              "A closed standard input is an empty script, as in ash."),
    Exemption("interactive", r"read\(0<", "EBADF|EIO", (0, ""),
              "A terminal that has hung up answers so, and that ends the input."),
    Exemption("utility-readlink", "readlink", ANY, FALSE,
              "The real readlink takes over and is failed too, and it never gives a message."),
    Exemption("utility-input", r"write\(1<", "EBADF", None,
              "The real sed takes over and would be failed too, and GNU's passes over this error."),
    Exemption("tilde-user", "allocation", ANY, None,
              "glibc's getpwnam, which only the host build has, crashes or denies the user."),
]
# fmt: on


def is_impossible(script: Script, call: str, error: str) -> bool:
    return any(row.answer is None and row.covers(script, call, error) for row in EXEMPTIONS)


def answers_to(script: Script, fault: Fault, calls: list[str]) -> list[tuple[int, str]]:
    return [
        row.answer
        for row in EXEMPTIONS
        for call in calls
        if row.answer and row.covers(script, call, fault.error)
    ]
