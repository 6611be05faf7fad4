"""The rule: the right result, or a message and a failing status."""

import signal

from exemptions import answers_to
from running import Fault, Result, Script

STATUS_BROKEN_PIPE = 128 + signal.SIGPIPE


def judge(script: Script, fault: Fault, right: Result, got: Result) -> str | None:
    """What is wrong with a run, if anything is. `right` is the run without a fault."""
    if got.status is None:
        return "hang"
    complained = got.stderr.strip() != "" and not right.stderr.startswith(got.stderr)
    # The fault may cost a writer its reader, or a stopped job its shell. Some scripts send signals.
    signals = got.signals - right.signals - {"SIGPIPE", "SIGHUP"}
    if (
        got.status < 0
        or signals
        or (got.status > 128 and got.status != STATUS_BROKEN_PIPE and not right.signals)
    ):
        return "signal"
    if (got.status, got.stdout) == (right.status, right.stdout):
        return None
    if got.failed_calls and all("flight-record" in call for call in got.failed_calls):
        return "the recorder's failure has cost the script"
    if fault.nth == 0:
        return "needs a kernel newer than 3.2"
    if (got.status, got.stdout) in answers_to(script, fault, got.failed_calls):
        return None
    if got.status == 0:
        return "wrong result with a message but status 0" if complained else "silent wrong result"
    if not complained:
        return "failure without a message"
    return None if right.stdout.startswith(got.stdout) else "wrong output before the failure"
