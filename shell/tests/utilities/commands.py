"""Arguments for the utilities that read no text."""

from collections.abc import Callable

from dice import E_ACUTE, Dice
from expressions import Expression
from files import ODD_TEXTS, TEXTS, UNREADABLE, some_line

PLAIN_FILES = (*TEXTS, "empty", "link", "hard", "program", "dangling", "dir-link", "read-only")
FOLDERS = ("dir", "void", "deep", "dir/sub", "deep/er/est")
NEW = ("new", "other", "dir/new", "void/new", "missing")
# None of these leads out of the invocation's own folder. `full` is on a disk without room.
AWKWARD = (
    *("shut", "shut/inner", "shut/new", "fixed", "fixed/inner", "fixed/new", "mixed", "secret", "loop"),
    *("fifo", "void-link", "chain", "dir-link/inner", "dir-link/sub", "dir/up", "dir/out", "a.txt/x"),
    *("missing/x", "dangling/x", ".", "dir/.", "dir/..", "void/."),
    *("dir/../c", "./-f", "-f", "-", "", "full", "full/new", "n" * 256, "new\nline", E_ACUTE),
)
WRITERS = ("chmod", "ln", "mkdir", "mv", "rm", "rmdir", "touch")


def operand(dice: Dice, usual: tuple[str, ...]) -> str:
    name = dice.pick(usual, dice.pick((AWKWARD, AWKWARD, PLAIN_FILES, FOLDERS, NEW)), 0.5)
    if not name:
        return name
    return (
        dice.pick(("", "", "", "", "./"))
        + name.replace("/", dice.pick("/", ("//", "/./"), 0.1))
        + slash(dice)
    )


def slash(dice: Dice) -> str:
    return dice.pick(("",), ("/", "/", "//", "/."), 0.25)


def operands(dice: Dice, usual: tuple[str, ...]) -> list[str]:
    return [operand(dice, usual) for _ in range(dice.pick((1, 1, 1, 2, 3), (0, 4), 0.1))]


def rm(dice: Dice) -> list[str]:
    options = dice.options("-f -f -f -rf -rf -f+-r -fR -r +", "-i -v -d -fi -if -rv --force", 0.15)
    folders = (*FOLDERS, *FOLDERS, "mixed") if "r" in "".join(options).lower() else ("dir",)
    return options + operands(dice, (*PLAIN_FILES, *NEW, *folders))


def mv(dice: Dice) -> list[str]:
    options = dice.options("+ -f", "-i -n -v -T -u -fi -t+void", 0.15)
    if dice.chance(0.2):
        return [*options, *operands(dice, PLAIN_FILES), operand(dice, (*FOLDERS, "dir-link"))]
    target = dice.pick((NEW, NEW, PLAIN_FILES, (*FOLDERS, "b.c", "full/new")))
    return [*options, operand(dice, (*PLAIN_FILES, *FOLDERS, "missing")), operand(dice, target)]


def mkdir(dice: Dice) -> list[str]:
    options = dice.options(
        "+ + + -p -p -p -m+700 -p+-m+0755", "-v -m+u=rwx,go= -m+1777 -pm0 -m+9 -m+-w --parents"
    )
    deeper = (
        ("new/a/b", "deep/er/x/y", "new/", "dir-link/x", "new/../other", *FOLDERS) if "-p" in options else ()
    )
    return options + operands(dice, (*NEW, *NEW, *deeper, "dir", "link"))


def rmdir(dice: Dice) -> list[str]:
    options = dice.options("+ + + + -p", "-v --ignore-fail-on-non-empty", 0.15)
    return options + operands(dice, ("void", "void", "void/", "deep/er/est", "deep/er/est", "dir", "missing"))


def ln(dice: Dice) -> list[str]:
    options = dice.options("-s -s -s -sf -snf -s+-f -fs + -f", "-sv -sT -sb -sr -si -n -L", 0.15)
    name = dice.pick((NEW, NEW, NEW, PLAIN_FILES, (*FOLDERS, "dir-link", "full/new")))
    paths = [dice.pick((operand(dice, PLAIN_FILES + NEW), pathname(dice))), operand(dice, name), "void"]
    # A hard link must not reach out of the invocation's folder.
    if "s" not in "".join(options):
        paths[0] = operand(dice, PLAIN_FILES)
    return options + paths[: dice.pick((2,), (0, 1, 3), 0.1)]


def touch(dice: Dice) -> list[str]:
    options = dice.options("+", "-c -a -m -h -r+c -t+200001010000 -d+@1", 0.15)
    return options + operands(dice, (*NEW, *NEW, *NEW, "c", "dir", "dangling", "read-only"))


def symbolic_clause(dice: Dice) -> str:
    actions = (
        dice.pick("++--=")
        + dice.word("x x w r rw rwx xr", "u g o X s t ug xu z 7 rr", 0.4) * dice.chance(0.9)
        for _ in range(dice.pick((1, 1, 1, 2), (0, 3)))
    )
    return dice.pick(("", "", "a", "u", "g", "o", "go", "ug", "au")) + "".join(actions)


def chmod(dice: Dice) -> list[str]:
    if dice.chance(0.3):
        mode = dice.word(
            "644 755 0600 700 0 444 7", "4755 2755 1777 00755 000000644 8 77777 0x1 +644 =0", 0.5
        )
    else:
        mode = ",".join(symbolic_clause(dice) for _ in range(dice.pick((1, 1, 1, 2, 3))))
        mode += dice.pick(("",), (",",), 0.05)
    options = dice.options("+ + + + + --", "-f -v -c", 0.15)
    return [*options, mode, *operands(dice, (*PLAIN_FILES, *FOLDERS, "set-id", "sticky", "missing"))]


def cmp(dice: Dice) -> list[str]:
    options = dice.options("+ -s -s", "-l -b -ls -n+3 -i+1", 0.15)
    pairs = (("a.txt", "link"), ("hard", "b.c"), ("c", "copy"), ("c", "longer"), ("empty", "/dev/null"))
    names = dice.pick((*pairs, dice.choices((*PLAIN_FILES, *ODD_TEXTS), k=2), dice.choices(TEXTS, k=2)))
    odd = (*UNREADABLE, "-", "/proc/version", "large")
    paths = [dice.pick((name,), odd, 0.2) for name in dice.sample(names, 2)]
    return options + [*paths, "1"][: dice.pick((2,), (0, 1, 3), 0.1)]


def hostname(dice: Dice) -> list[str]:
    return dice.options("+", "-s -Z", 0.6)


def readlink(dice: Dice) -> list[str]:
    options = dice.options("+ + + -f -f -n", "-e -m -v -q -s -fn -z")
    names = ("link", "chain", "dir-link", "dir/up", "absolute", "dangling", "c", "dir/out/er", "dir/out/..")
    first = dice.pick(
        (operand(dice, names),), ("/", "//", "/..", "/bin", "/proc/self/exe", "/dev/stdin"), 0.15
    )
    return options + [first] + [operand(dice, names)] * dice.oddly(0.15)


def pathname(dice: Dice) -> str:
    parts = [
        dice.pick(
            ("usr", "lib", "a.c", "libx.so.1", ".", "..", "a b", ".c"), ("", "", "-x", "a\n", E_ACUTE, "\\")
        )
        for _ in range(dice.pick((1, 1, 2, 3, 4), (0,)))
    ]
    return dice.pick(("", "/"), ("//", "///")) + "/".join(parts) + dice.pick(("", "", "", "/"), ("//",))


def basename(dice: Dice) -> list[str]:
    suffix = dice.pick((".c", ".1", "a.c", "lib", "c"), ("", "/", "-x", ".", "\xa9"))
    options = dice.options("+ + + --", "-a -s+.c -z", 0.15)
    return [*options, pathname(dice), suffix, "x"][: len(options) + dice.pick((1, 1, 2), (0, 3), 0.15)]


def dirname(dice: Dice) -> list[str]:
    return dice.options("+ + --", "-z", 0.1) + [pathname(dice) for _ in range(dice.pick((1,), (0, 2), 0.2))]


def uname(dice: Dice) -> list[str]:
    return dice.options("+ -s -m -r -v -n -sr -rs -m+-s -snrvm -p -a", "-i -o -X -mm x --machine", 0.6)


def calculation(dice: Dice, depth: int) -> list[str]:
    roll = dice.random()
    if depth == 0 or roll < 0.15:
        odd = ("-0", "007", "+1", "1.5", "a", "(", ")", "+", "=", ":", "length", "match")
        limits = ("-9223372036854775808", "9223372036854775808")
        return [
            dice.pick((dice.number(0, 20), str(dice.randint(-9, 999))), (*odd, *limits, "", E_ACUTE), 0.15)
        ]
    if roll < 0.25:
        return ["(", *calculation(dice, depth - 1), ")"]
    if roll < 0.5:
        return matching(dice)
    if roll < 0.6:
        words = ("a", "b", "B", "ab", "", "10", "9", "1.10", "x-1")
        return [dice.pick(words), dice.word("= != < <= > >= | &"), dice.pick(words)]
    operator = dice.word("+ + + - - * * / % = != < <= > >= | &", "== ^ ! :", 0.1)
    return [*calculation(dice, depth - 1), operator, *calculation(dice, depth - 1)]


def matching(dice: Dice) -> list[str]:
    text = dice.pick(("X", "x", "")) + dice.pick((some_line(dice), pathname(dice)))
    return [text, ":", Expression(dice, text, anchored=True).text]


def expr(dice: Dice) -> list[str]:
    if dice.oddly(0.2):
        return dice.options("length+abc substr+abc+2+1 index+abc+c match+ab+a 1+- (+1 1+1 + --+1 -1 a+:")
    if dice.chance(0.4):
        return matching(dice) + dice.pick(([], [], ["|", "."], ["|", *matching(dice)]))
    return calculation(dice, dice.pick((1, 1, 2, 3)))


COMMANDS: dict[str, Callable[[Dice], list[str]]] = {
    function.__name__: function
    for function in (
        basename,
        chmod,
        cmp,
        dirname,
        expr,
        hostname,
        ln,
        mkdir,
        mv,
        readlink,
        rm,
        rmdir,
        touch,
        uname,
    )
}
