#!/usr/bin/env python3
"""Run generated invocations of the utilities with SIMI_UTILITIES=on and without it, and compare the results.

The status is 1 if a result differs, or if a utility never took its shortcut.
"""

import argparse
import io
import os
import shutil
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass, field

import batches
import files
import sandbox
from batches import UNFINISHED, Result
from files import Files
from invocations import PRELUDE, TIGHT_DISK, UTILITIES, Invocation, generate

BATCH_SIZE = 250
FIRST_TRACED, THEN_EVERY = 4, 25  # The batches in which shortcuts are counted.


@dataclass
class Tally:
    runs: Counter[str] = field(default_factory=Counter)
    traced: Counter[str] = field(default_factory=Counter)
    taken: Counter[str] = field(default_factory=Counter)
    differences: dict[str, list["Difference"]] = field(default_factory=dict)


@dataclass
class Difference:
    invocation: Invocation
    files: Files
    plain: Result
    short: Result

    def size(self) -> int:
        return len(self.invocation.script) + sum(len(e.text) for e in self.invocation.own_files.values())

    def findings(self) -> list[str]:
        plain, short = self.plain, self.short
        same = len(os.path.commonprefix([plain.stdout, short.stdout]))
        start = same - 40 if same > 120 else 0
        lines = [
            f"{name}: status {result.status}, stdout {'...' * bool(start)}{result.stdout[start:][:240]!r}, "
            f"stderr {result.stderr[:120]!r}"
            for name, result in (("unset", plain), ("on   ", short))
        ]
        for path in sorted(plain.tree.keys() | short.tree.keys()):
            if plain.tree.get(path) != short.tree.get(path):
                lines.append(f"{path}: unset {plain.tree.get(path)!r:.120}, on {short.tree.get(path)!r:.120}")
        ((plain, short),) = batches.run_both_ways(self.files, [self.invocation])
        if plain == short and plain.status != UNFINISHED:
            lines.append("Run alone, it gave no difference: it needs those before it, or depends on timing.")
        return lines

    def script(self) -> str:
        script = self.invocation.script
        lines = [f"# {finding}" for finding in self.findings()]
        if batches.uses_full_disk(self.invocation):
            lines.append("# ./full must be a link to a folder on a full disk.")
        if TIGHT_DISK in script:
            lines.append(f"# {TIGHT_DISK} must have room for one page.")
        lines += [
            'cd "$(mktemp -d)" || exit; export LC_ALL=C; exec </dev/null',
            *files.commands_to_make(self.files),
        ]
        return "\n".join([*lines, *[PRELUDE] * ("rest" in script), script, ""])


def compare(options: argparse.Namespace, utilities: list[str]) -> Tally:
    tally = Tally()
    for number, done in enumerate(range(0, options.count, BATCH_SIZE)):
        size = min(BATCH_SIZE, options.count - done)
        batch_files, invocations = generate(f"{options.seed}/{number}", utilities, size)
        results = batches.run_both_ways(batch_files, invocations)
        for invocation, (plain, short) in zip(invocations, results, strict=True):
            tally.runs[invocation.utility] += 1
            if plain != short or plain.status == UNFINISHED:
                difference = Difference(invocation, batches.files_of(invocation, batch_files), plain, short)
                tally.differences.setdefault(invocation.utility, []).append(difference)
        if number < FIRST_TRACED or number % THEN_EVERY == 0:
            for invocation, took in zip(
                invocations, batches.took_shortcut(batch_files, invocations), strict=True
            ):
                tally.traced[invocation.utility] += 1
                tally.taken[invocation.utility] += took
    return tally


def report(tally: Tally, utilities: list[str], options: argparse.Namespace) -> bool:
    """Prints the shortest differences and the counts. Returns whether all is well."""
    for utility, differences in sorted(tally.differences.items()):
        for difference in sorted(differences, key=Difference.size)[: options.show]:
            print(f"### {utility}, against {options.against}\n{difference.script()}")
    print(f"against {options.against:8} invocations  differences  took the shortcut, of those traced")
    failed = 0
    for name in utilities:
        different, taken = len(tally.differences.get(name, ())), tally.taken[name]
        failed += bool(different or not taken)
        share = f"{taken:6} of {tally.traced[name]}{'' if taken else ': NEVER'}"
        print(f"{name:16} {tally.runs[name]:11} {different:12} {share}")
    total = sum(map(len, tally.differences.values()))
    print(f"{tally.runs.total()} invocations, {total} differences, {sum(os.times()[:4]):.1f} s of CPU time")
    print(f"{len(utilities) - failed} passed, {failed} failed")
    return not failed


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev utilities", description=__doc__)
    add = parser.add_argument
    add("--count", type=int, default=10_000, metavar="N", help="invocations (default: 10000)")
    add("--seed", default="1", metavar="S", help="the same seed gives the same invocations (default: 1)")
    add("--against", choices=("gnu", "busybox"), help="whose utilities are installed (default: each in turn)")
    add("--shell", default=os.environ.get("SIMI_STATIC"), metavar="PATH", help="the simi to check")
    add(
        "--only", action="append", choices=UTILITIES, metavar="UTILITY", help="only this one; may be repeated"
    )
    add("--show", type=int, default=3, metavar="N", help="differences to print for each utility (default: 3)")
    options = parser.parse_args()
    if options.count < 1:
        parser.error("--count must be 1 at least")
    if not options.shell:
        parser.exit(77, "skipped: name the static shell with --shell or SIMI_STATIC\n")
    return options


def main() -> int:
    options = parse_options()
    if sandbox.INSIDE in os.environ:
        sandbox.settle_in()
        assert isinstance(sys.stdout, io.TextIOWrapper)
        sys.stdout.reconfigure(encoding="latin-1")
        # Debian's hostname is not GNU's, so it always runs.
        utilities = sorted(
            set(options.only or UTILITIES) - ({"hostname"} if options.against == "gnu" else set())
        )
        return 0 if report(compare(options, utilities), utilities, options) else 1
    shell = shutil.which(options.shell)
    if not shell:
        raise RuntimeError(f"{options.shell}: no such program")
    return max(
        abs(subprocess.call([*sandbox.command(shell, against), *sys.argv, "--against", against]))
        for against in ([options.against] if options.against else ["gnu", "busybox"])
    )


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (RuntimeError, OSError) as error:
        print(f"utilities: {error}", file=sys.stderr)
        sys.exit(2)
