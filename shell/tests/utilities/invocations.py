"""Whole invocations: a utility with its arguments, its input, and the shell code around it.

The result never depends on which process runs first. Whatever reads the utility's output reads all of it; a
writer that the utility may cut off has no say in the status; and a pipe whose rest is shown gets one write.
"""

import shlex
from dataclasses import dataclass

import files
from commands import COMMANDS, WRITERS
from dice import Dice
from files import ODD_TEXTS, TEXTS, UNREADABLE, Files
from filters import FILTERS

UTILITIES = sorted((*FILTERS, *COMMANDS))
WEIGHTS = {"sed": 16, "grep": 8, "expr": 5, "cat": 3, "cut": 3, "tr": 3, "head": 2, "rm": 2, "mv": 2}
# `rest` shows what is left on standard input, without the help of a utility.
PRELUDE = 'rest() { while IFS= read -r line; do printf "|%s\\n" "$line"; done; printf "|%s" "$line"; }'
TIGHT_DISK = "/run/tight"  # It has room for one page.
PRODUCERS = ("cat", "sed -n p", "grep ''", "head -n 9", "cut -c 1-")
CONSUMERS = ("cat", "wc -c", "sed s/a/A/", "tr a-z A-Z", "cut -c 1-20", "grep -v b", "rest")


@dataclass(frozen=True)
class Invocation:
    utility: str
    script: str
    pathnames: list[str]  # Whatever in the script may name one of the batch's files.
    own_files: Files
    changes_files: bool


class Builder:
    def __init__(self, dice: Dice, utility: str, batch_files: Files) -> None:
        self.dice, self.utility, self.files = dice, utility, batch_files
        self.pathnames: list[str] = []
        self.own_files: Files = {}
        self.changes_files = utility in WRITERS
        self.documents = ""  # What follows the command's line.
        self.input_file = ""
        self.has_feeder = False  # A writer that the utility may cut off.

    def build(self) -> Invocation:
        command = self.filter() if self.utility in FILTERS else self.other()
        script = self.with_settings(self.with_output(command)) + self.documents
        return Invocation(self.utility, script, self.pathnames, self.own_files, self.changes_files)

    def command(self, arguments: list[str]) -> str:
        dice = self.dice
        if dice.oddly(0.15):
            stray = dice.pick(("--", "--", "-", "", "-Z", "--nonsense", "--version", "--help"))
            arguments.insert(dice.randint(0, len(arguments)), stray)
        elif dice.oddly(0.08) and arguments and self.utility != "sed":
            arguments.append(arguments.pop(0))
        self.pathnames += arguments
        prefix = dice.pick(("",) * 12 + ("/bin/", "/usr/bin/", "command ", "LC_ALL=C ", "LC_ALL=C.UTF-8 "))
        if dice.oddly(0.04):
            prefix = dice.pick(("POSIXLY_CORRECT=1 ", "LC_ALL=en_US.UTF-8 ", "LC_ALL= LANG=C.UTF-8 "))
        return prefix + shlex.join([self.utility, *arguments])

    def other(self) -> str:
        command = self.command(COMMANDS[self.utility](self.dice))
        return f"echo y | {self.then_rest(command)}" if self.dice.chance(0.05) else command

    def helper(self, choices: tuple[str, ...]) -> str:
        """Another utility, so that its shortcuts are not counted for this one."""
        return self.dice.pick([choice for choice in choices if choice.split()[0] != self.utility])

    def then_rest(self, command: str) -> str:
        return f'{{ {command}; echo "[$?]"; {self.helper(("rest", "rest", "rest", "cat"))}; }}'

    def text_file(self) -> str:
        dice = self.dice
        # A sed script may take time that grows with the square of the input.
        if self.utility != "sed" and dice.oddly(0.03):
            return "large"
        return dice.pick(ODD_TEXTS) if dice.chance(0.5 if dice.odd else 0.1) else dice.pick(TEXTS)

    def contents(self, name: str) -> str:
        entry = self.files[name]
        return entry.text if entry.kind == "file" else self.contents(entry.text)

    def filter(self) -> str:
        dice = self.dice
        name = self.text_file()
        source = dice.word("operand operand operand operand printf printf echo document file file utility")
        if source == "operand" and self.utility == "tr":
            source = "printf"
        if source in ("operand", "file", "utility"):
            text = self.contents(name)
            self.pathnames.append(name)
        elif source == "printf":
            text = self.contents(name)[:900] if dice.chance(0.3) else files.some_text(dice, 0, 4)
        else:
            most = 1 if source == "echo" else dice.pick((5,), (90,), 0.1)
            text = files.some_text(dice, (most + 1) // 2, most)
        lines = text[:900].replace("\0", "").removesuffix("\n").split("\n")
        arguments = FILTERS[self.utility](dice, lines, self.own_files)
        if source == "operand":
            self.input_file = name
            return self.command(arguments + self.operands(name))
        if dice.chance(0.2 if dice.odd else 0.03):
            arguments += dice.options("- - -+c c+-", "-+- /dev/stdin")
        return self.with_input(self.command(arguments), source, name, text)

    def operands(self, first: str) -> list[str]:
        dice = self.dice
        names = [first] + [self.text_file() for _ in range(dice.pick((0, 0, 0, 0, 0, 1, 2)))]
        if dice.chance(0.25 if dice.odd else 0.02):
            names[dice.randrange(len(names))] = dice.pick(UNREADABLE, ("/dev/null", "/proc/version", "-"))
        if self.utility == "sed" and dice.oddly(0.03):
            self.changes_files = True
            names.insert(0, "-i")
        return ["./-f" if name == "-f" else name for name in names]

    def with_input(self, command: str, source: str, name: str, text: str) -> str:
        dice = self.dice
        shows_rest = dice.chance(0.4) and (source in ("file", "document") or len(text) < 1000)
        if shows_rest:
            command = self.then_rest(command)
        if source == "document":
            self.documents = f"\n{text}END"
            return f"{command} <<'END'"
        path = shlex.quote(f"./{name}")
        if source == "file":
            self.input_file = name
            if dice.oddly(0.1):
                self.pathnames.append("dir")
                return f"{command} {dice.word('<&- <dir 0>/dev/null </dev/null')}"
            return f"{{ read -r line; {command}; }} <{path}" if dice.chance(0.15) else f"{command} <{path}"
        self.has_feeder = True
        if source == "utility":
            producer = "cat" if shows_rest and self.utility != "cat" else self.helper(PRODUCERS)
            return f"{producer} {path} 2>/dev/null | {command}"
        writer = f"echo {shlex.quote(text[:-1])}" if source == "echo" else files.printf(text)
        return f"{writer} | {command}"

    def with_output(self, command: str) -> str:
        dice = self.dice
        if dice.oddly(0.2):
            return self.with_odd_output(command)
        roll = dice.random()
        # Whether GNU grep prints a line before one with NUL depends on whether they come in one read.
        consumers = tuple(each for each in CONSUMERS if not (each.startswith("grep") and "[$?]" in command))
        if roll < 0.35:
            return f'v=$({command}{self.take_documents()}); echo "[$?] $v"'
        if roll < 0.42:
            return f'v=$({command} | {self.helper(consumers)}{self.take_documents()}); echo "[$?] $v"'
        if roll < 0.5:
            return f"{command} | {self.helper(consumers)}"
        if roll < 0.54:
            self.changes_files = True
            self.pathnames.append("program")
            return f"{command} {dice.word('>out >out >program >>program 1<>program')}"
        return command + dice.pick(("",) * 8 + (" >/dev/null", " 2>/dev/null"))

    def take_documents(self) -> str:
        documents, self.documents = self.documents, ""
        return documents and documents + "\n"

    def with_odd_output(self, command: str) -> str:
        kind = self.dice.word("closed closed full full tight same same broken")
        if kind == "closed":
            return f"{command} {self.dice.pick(('>&-', '2>&-', '>&- 2>&-', '1</dev/null', '>/dev/full'))}"
        if kind == "tight":
            # After a part is written, the rule asks only for a failing status.
            out = f"{TIGHT_DISK}/out"
            return f"{command} >{out} && echo written; cksum <{out}; : >{out}"
        if kind == "broken":
            self.pathnames.append("fifo")
            trap = self.dice.pick(("", "trap '' PIPE; ")) * (not self.has_feeder)
            return f"({trap}exec 4<>fifo; exec >fifo; exec 4<&-; {command})"
        self.changes_files = True
        if kind == "same" and self.input_file and self.input_file != "large":
            # The limit ends a program that would read its own output for ever.
            return f"(ulimit -f 16; {command} {self.dice.word('> >> 1<>')}{shlex.quote(self.input_file)})"
        self.pathnames.append("full")
        return f"{command} {self.dice.word('>/dev/full >full/out')}"

    def with_settings(self, script: str) -> str:
        dice = self.dice
        if not dice.chance(0.25):
            return script
        settings = ["set -e", "export LC_ALL=C.UTF-8", "unset LC_ALL", "trap 'echo end' EXIT"]
        settings += ["set -o pipefail", "set -eo pipefail"] * (not self.has_feeder)
        if self.changes_files:
            settings += [f"umask {dice.word('077 027 0 002', '777 222 111 700')}"] * 5
        setting = dice.pick(settings)
        return dice.pick((f"({setting}; {script})", f'({setting}; {script}; echo "after $?")'))


def generate(seed: str, utilities: list[str], count: int) -> tuple[Files, list[Invocation]]:
    """A batch: its files, and the invocations that use them."""
    dice = Dice(seed)
    batch_files = files.all_files(dice)
    turns = [
        name for turn in range(max(WEIGHTS.values())) for name in utilities if turn < WEIGHTS.get(name, 1)
    ]
    invocations = []
    for number in range(count):
        dice.odd = dice.chance(0.25)
        invocations.append(Builder(dice, turns[number % len(turns)], batch_files).build())
    return batch_files, invocations
