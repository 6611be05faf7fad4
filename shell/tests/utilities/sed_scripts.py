r"""Scripts for sed. Each ends, and keeps its text small, by the rules of its family:

- Only the fixed idioms branch backwards.
- A `window` script has D, which starts again while a newline is left. So only N may add one.
- A `hold` script carries text from line to line. So it has one G or H at most, and no s that multiplies text.
  That one can still double the text on each line, as in `g;H`, so the script then quits early.
"""

from dice import E_ACUTE, Dice
from expressions import Expression

LETTERS = {"plain": "p p d d n N P q =", "window": "N N $!N P D D p", "hold": "h h g x x p d n N"}
IDIOMS = (
    ":a\nN\n$!ba\ns/\\n/ /g",
    ":a\n/\\\\$/{\nN\ns/\\\\\\n//\nba\n}",
    ":again\ns/  / /\nt again",
    ":a;s/^.\\{1,9\\}$/ &/;ta",
    ":a\ns/\\([0-9]\\)\\([0-9]\\{3\\}\\)/\\1,\\2/\nta",
    ":top\nn\n/a/b top\np",
    "t clear\n:clear\ns/a/b/\nt\nd",
    "$!N;/^\\(.*\\)\\n\\1$/!P;D",
    "1!G;h;$!d",
    "H;$!d;x;s/\\n/,/g",
    "N;s/^/>/g;s/$/</g;s/.b/_/g",
    "/^.*\\/\\([^/][^/]*\\)\\/*$/{\n\t    s//\\1/\n\t    q\n\t  }\n\t  s/.*/./; q",
    's/\\([`"$\\\\]\\)/\\\\\\1/g',
    "s/'/'\\\\''/g;1s/^/'/;$s/$/'/",
    "s%[^_a-zA-Z0-9]%_%g;y%*+%pp%",
    "s/^[\t ]*//;s/[\t ]*$//;/^#/d;/^$/d",
    "#n\n1p",
    "# a comment\n\n  2d ; $p",
    "",
)
ODD_WORDS = (
    r"l z F Q q5 Q3 T k { } {p} {p;} {} p} pp ; : b\ bnowhere s s/a s/a/b s/a/b/x s/a/\1/ y/a/ y/ab/c/"
    r" a i c a\ 1 1,2 1,p ,2p 1,2q 1,2= 1!!p //p s/// y/aa/bc/ y/\t/x/ y/a\/b/ s\a\b\ s&a&\&& s1a1\11"
)
ODD_COMMANDS = (
    *ODD_WORDS.split(),
    *("a text", "i\\text", "c  text", "a\\\n", "a\\\n  a\\tb\\", "r c", "r missing", "w /dev/null"),
    *("p # comment", "p x", "b end ;:end", "b e;:e ", "{b e};:e", ":d\n:d", "p\r", "s/a/b/ g", "1 , 2 ! p"),
)
ODD_REPLACEMENTS = r"\n \t \U& \L& \u& \E \0 \9 \a \x41 \d065 \r \- " + E_ACUTE


class Script:
    def __init__(self, dice: Dice, lines: list[str], extended: bool) -> None:
        self.dice, self.lines, self.extended = dice, lines, extended
        self.family = dice.word("plain plain plain plain window hold")
        self.appenders = ["G", "H"] if self.family == "hold" else []
        self.groups: int | None = None  # Those of the latest expression.
        self.labels: list[str] = []

    def text(self) -> str:
        dice = self.dice
        if dice.chance(0.08) and not self.extended:
            return dice.pick(IDIOMS)
        count = dice.pick((1, 1, 1, 2, 2, 3) if self.family == "plain" else (2, 3, 4))
        commands = []
        for _ in range(count):
            commands.append(self.command(0))
            if self.labels and dice.chance(0.3):
                commands.append(f":{self.labels.pop()}\n")
        if self.family == "hold" and not self.appenders:
            commands.insert(0, "10,${q;}")
        return self.joined(commands + [f":{label}\n" for label in self.labels])

    def joined(self, commands: list[str]) -> str:
        """A command that must end its line has brought its own newline."""
        separator = self.dice.pick((";", "; ", "\n", "\n  "))
        text = "".join(command + separator * (not command.endswith("\n")) for command in commands)
        return text.removesuffix(separator).removesuffix("\n")

    def expression(self, delimiter: str) -> str:
        if self.groups is not None and self.dice.chance(0.15):
            return ""
        expression = Expression(self.dice, self.dice.pick(self.lines), self.extended)
        self.groups = expression.groups
        text = expression.text.replace(delimiter, "\\" + delimiter)
        if self.family != "plain" and self.dice.chance(0.2):
            return self.dice.pick((text + "\\n", "\\n" + text, text + ".*\\n"))
        return text

    def delimiter(self) -> str:
        return self.dice.pick("//////,,||%%:@#!", "x1 ;.*^$[&n=-", 0.15)

    def address(self) -> str:
        dice = self.dice
        if dice.oddly(0.1):
            return dice.word("0 1~2 0~3 +1 ~2 /a/I /a/M 4294967297 99999999999999999999 01")
        if dice.chance(0.5):
            return dice.word("1 1 2 2 3 4 6 $ $")
        delimiter = self.delimiter() if dice.chance(0.2) else "/"
        return "\\" * (delimiter != "/") + delimiter + self.expression(delimiter) + delimiter

    def addresses(self, most: int) -> str:
        count = min(most, self.dice.pick((0, 0, 0, 1, 1, 2)))
        text = ",".join(self.address() for _ in range(count))
        return text + self.dice.pick(("", "", "", "", "!", " ")) if text else ""

    def substitution(self) -> str:
        dice = self.dice
        delimiter = self.delimiter()
        expression = self.expression(delimiter)
        parts = [
            "X",
            "new",
            "_",
            " ",
            "-",
            "\\&",
            "\\\\",
            "\\" + delimiter if delimiter in "/,|%:@#!" else "y",
        ]
        flags = ["", "", "", "p", "2", "3p"]
        odd_parts = []
        if self.family == "plain":
            parts += ["&", "<&>", "\\\n", *[f"\\{n + 1}" for n in range(self.groups or 0)] * 4]
            odd_parts = ODD_REPLACEMENTS.split()
        if self.family == "plain" or dice.chance(0.2):
            flags += ["g", "g", "g", "gp"]
        flag = dice.pick(
            flags, ("I", "i", "M", "0", "gg", "pp", "512", "2g" * (self.family == "plain")), 0.15
        )
        size = 0 if "g" in flag and self.family != "plain" else dice.pick((0, 1, 1, 2, 3))
        replacement = "".join(dice.pick(parts, odd_parts, 0.15) for _ in range(size))
        return delimiter.join(("s", expression, replacement, flag))

    def transliteration(self) -> str:
        dice = self.dice
        members = [*"abcdeo01 .:-_*[", "\\/", "\\\\", *["\\n"] * (self.family != "window")]
        size = dice.randint(1, 5)
        return f"y/{''.join(dice.sample(members, size))}/{''.join(dice.choices(members, k=size))}/"

    def command(self, depth: int) -> str:
        dice = self.dice
        roll = dice.random()
        if dice.oddly(0.12) and self.family == "plain":
            return dice.pick(ODD_COMMANDS) + dice.pick(("", "\n"))
        if roll < (0.5 if self.family == "plain" else 0.2):
            return (self.addresses(2) if dice.chance(0.5) else "") + self.substitution()
        if roll < 0.75:
            letter = dice.word(LETTERS[self.family])
            if self.appenders and dice.chance(0.4):
                letter, self.appenders = dice.pick(self.appenders), []
            return letter if letter == "$!N" else self.addresses(1 if letter in "q=" else 2) + letter
        if roll < 0.8:
            return self.addresses(2) + self.transliteration()
        if roll < 0.86:
            letter = dice.pick("aic")
            text = dice.pick(("text", "two\\\nlines", "a; b }", "#x"), ("  padded", "\\  kept", "a\\\\b"))
            return f"{self.addresses(2 if letter == 'c' else 1)}{letter}\\\n{text}\n"
        if roll < 0.92 or depth == 2:
            label = f"l{dice.randrange(10**6)}" if dice.chance(0.6) else ""
            self.labels += [label] if label else []
            return f"{self.addresses(2)}{dice.pick('bt')}{dice.pick(('', ' ')) if label else ''}{label}\n"
        addresses = self.addresses(2)
        inside = [self.command(depth + 1) for _ in range(dice.randint(1, 2))]
        return addresses + "{" + dice.pick(("", " ", "\n")) + self.joined([*inside, "}"])
