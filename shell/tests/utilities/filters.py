"""Arguments, all but the files, for the utilities that read text. `lines` is the text that they will get."""

import re
from collections.abc import Callable

from dice import E_ACUTE, Dice
from expressions import CLASSES, Expression
from files import Entry, Files
from sed_scripts import Script

ODD_SETS = r"z-a a- [a-z] [a*] [x*3] [=a=] [:foo:] [: \ \q \- \x41 \400 \200-\377 \1-\7 a-a"


def with_value(dice: Dice, option: str, value: str) -> list[str]:
    return [option + value] if value and dice.chance(0.5) else [option, value]


def cat(dice: Dice, lines: list[str], own: Files) -> list[str]:
    return dice.options("+ + + + + + + -u", "-n -b -v -e -s -A")


def wc(dice: Dice, lines: list[str], own: Files) -> list[str]:
    return dice.options("-l -l -l -c -c -w -w -m + -lw -l+-c", "-L -ll -cm --lines")


def head(dice: Dice, lines: list[str], own: Files) -> list[str]:
    forms = (
        *[with_value(dice, "-n", dice.number())] * 4,
        with_value(dice, "-c", dice.number(1, 60)),
        ["-" + dice.number()],
        [],
    )
    return dice.options("+", "-q -v -n1 -c3 -z --lines=2") + dice.pick(forms)


def cut(dice: Dice, lines: list[str], own: Files) -> list[str]:
    def span() -> str:
        low = dice.number(1, 4)
        high = dice.number(3, 9)
        return dice.pick(
            (low, low, low, f"{low}-", f"-{high}", f"{low}-{high}"), ("-", "", "1-2-3", "a", "1 2")
        )

    spans = ",".join(span() for _ in range(dice.pick((1, 1, 1, 2, 3))))
    extra = dice.options("+", "-n -s -d: -f1 -c1 --complement -z --output-delimiter=_", 0.2)
    if dice.chance(0.3):
        return with_value(dice, dice.word("-c -c -b"), spans) + extra
    delimiter = dice.pick(dice.pick((dice.pick(lines) or ":", ":= /.,-")), ("", "::", "\n", "\\t", E_ACUTE))
    options = [with_value(dice, "-f", spans), dice.options("+ + + -s"), extra]
    options += [with_value(dice, "-d", delimiter)] * dice.chance(0.85)
    dice.shuffle(options)
    return [argument for option in options for argument in option]


def tr(dice: Dice, lines: list[str], own: Files) -> list[str]:
    def member() -> str:
        return dice.pick(
            (
                *dice.choices((dice.pick(lines) or "a").replace("\0", "0"), k=4),
                dice.word("a-z A-Z 0-9 a-f"),
                dice.word(r"\n \t \r \\ \012 \015 \40 \0"),
            ),
            [*ODD_SETS.split(), "", E_ACUTE],
            0.2,
        )

    def members() -> str:
        if dice.chance(0.2):
            return f"[:{dice.pick(list(CLASSES))}:]" + dice.pick(("", "", "_", "\\n"))
        return "".join(member() for _ in range(dice.randint(1, 3)))

    if dice.chance(0.2):
        pair = dice.word("a-z+A-Z A-Z+a-z [:lower:]+[:upper:] [:upper:]+[:lower:] [a-z]+[A-Z] a-z./-+A-Z___")
        return pair.split("+")
    options = dice.options("+ + + + -d -d -d -s -s -cd -c -cs -ds -d+-c", "-C -t -Cd -dd", 0.15)
    letters = "".join(options)
    count = 1 if ("d" in letters) != ("s" in letters) and ("d" in letters or dice.chance(0.6)) else 2
    sets = [members(), dice.pick((member(), member() + member(), "_", " "), (members(),)), "x"]
    return options + sets[: dice.pick((count,), (0, 1, 2, 3), 0.1)]


def grep(dice: Dice, lines: list[str], own: Files) -> list[str]:
    kind = dice.word("+ + + + -E -E -F", "-G -P -EF", 0.05).strip("+")

    def pattern() -> str:
        line = dice.pick(lines)
        if dice.oddly(0.05):
            return dice.pick(("", "a\nb", "a\n", "\\"))
        if "-w" in flags and dice.chance(0.8):
            return dice.pick(re.findall(r"\w+", line, re.ASCII) or ["a"])[: dice.pick((1, 2, 99, 99))]
        if kind == "-F" or dice.chance(0.15):
            return line[dice.pick((0, 0, 1, 3)) :][: dice.pick((2, 4, 99))] or "a"
        text = Expression(dice, line, kind == "-E").text
        swapped = text.encode("latin-1").swapcase().decode("latin-1")  # Each character stands for a byte.
        return swapped if dice.chance(0.03) and "\\" not in text and "[:" not in text else text

    flags = [
        dice.word("-v -v -q -q -c -i -i -n -l -s -w -x", "-o -h -H -L -a -m1 -A1 -b -z -r --color=never")
        for _ in range(dice.pick((0, 0, 1, 1, 1, 2, 3)))
    ]
    options = [kind] * bool(kind) + flags
    if len(options) == 2 and all(len(option) == 2 for option in options) and dice.chance(0.5):
        options = [options[0] + options[1][1]]
    if dice.chance(0.04):
        own["patterns"] = Entry("file", "".join(pattern() + "\n" for _ in range(dice.randint(0, 2))))
        return [*options, "-f", "patterns"]
    if dice.chance(0.2):
        return options + [word for _ in range(dice.randint(1, 3)) for word in ("-e", pattern())]
    text = pattern()
    return options + [dice.word("-e --")] * text.startswith("-") + [text]


def sed(dice: Dice, lines: list[str], own: Files) -> list[str]:
    extended = dice.chance(0.2)
    options = dice.options("+ + -n", "-s -z -u --posix --quiet -nn", 0.1)
    options += [dice.word("-E -E -r")] * extended
    script = Script(dice, lines, extended).text()
    if dice.chance(0.06):
        own["script"] = Entry("file", script + dice.pick(("\n",), ("",)))
        return [*options, "-f", "script"]
    if dice.chance(0.3):
        parts = script.split("\n") if "\\\n" not in script or dice.oddly(0.5) else [script]
        return options + [word for part in parts for word in ("-e", part)]
    return [*options, script]


# A filter may put files of its own, such as a script, into the last argument.
FILTERS: dict[str, Callable[[Dice, list[str], Files], list[str]]] = {
    function.__name__: function for function in (cat, cut, grep, head, sed, tr, wc)
}
