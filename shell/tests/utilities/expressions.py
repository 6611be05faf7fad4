"""Regular expressions that are built along a line of the data, so that most of them match it."""

import string

from dice import E_ACUTE, Dice

CLASSES = {
    "alpha": string.ascii_letters,
    "digit": string.digits,
    "alnum": string.ascii_letters + string.digits,
    "upper": string.ascii_uppercase,
    "lower": string.ascii_lowercase,
    "xdigit": string.hexdigits,
    "punct": string.punctuation,
    "space": string.whitespace,
    "blank": " \t",
    "graph": string.ascii_letters + string.digits + string.punctuation,
    "print": string.ascii_letters + string.digits + string.punctuation + " ",
    "cntrl": "\t\r\x01\x7f",
}
RANGES = ("a-z", "A-Z", "0-9", "a-f", "b-y", "1-5", "!-/", " -~")
ODD_MEMBERS = r"z-a A-z a-c-e [:word:] [:alpha [.a.] [.-.] [=a=] \n \t \] \w :alpha: [:digit:]-z " + E_ACUTE
ODD_ATOMS = (
    r"\w \W \s \S \b \B \< \> \` \' \n \t \d \x41 \o101 \cA \a \- \, \/ \9 \( \) ( ) () \(\) \{ \} { }"
    r" [ ] [] [^] * \(*a\) (*a) ^ $ ^* \(^a\) \(a$\) \| | || \+ \? + ? \(a*\)* (a|) (a*)+"
    r" (a|ab)(c|bcd)? \ " + E_ACUTE
)
ODD_REPEATS = (
    r"** \+ \? *? +? +* \{,2\} {,2} \{2,1\} {2,1} \{1 {1 \{\} {} {x} \{1\}\{2\} {1}{2} \{99999\} {99999}"
)


class Expression:
    """One basic or extended expression: `text`, with `groups` subexpressions."""

    def __init__(self, dice: Dice, line: str, extended: bool = False, anchored: bool = False) -> None:
        self.dice, self.extended = dice, extended
        self.groups = 0
        self.closed: list[int] = []
        start = 0 if anchored or dice.chance(0.4) else dice.randint(0, len(line))
        end = len(line) if dice.chance(0.35) else min(len(line), start + dice.randint(1, 8))
        self.text = self.sequence(line[start:end], 0)
        if start == 0 and dice.chance(0.1 if anchored else 0.6):
            self.text = "^" + self.text
        if end == len(line) and dice.chance(0.5):
            self.text += "$"
        if dice.chance(0.15) if extended else dice.oddly(0.1):
            self.text += self.operator("|") + dice.pick(("", "^")) + self.sequence(line[-2:] or "a", 1)
        if extended and dice.chance(0.2):
            self.text = self.tangle([*map(self.literal, line[start:][:2]), "a", "."], 0)
        self.text = self.text or dice.pick(("^$", "^", "$", ".*", "."))

    def tangle(self, atoms: list[str], depth: int) -> str:
        """Short branches that overlap and may match nothing, where matchers go wrong."""
        dice = self.dice
        self.groups *= depth > 0
        branches = []
        for _ in range(dice.randint(1, 3 - depth)):
            text = ""
            for _ in range(dice.randint(depth > 0, 2)):
                is_group = depth < 2 and dice.chance(0.25)
                self.groups += is_group
                text += f"({self.tangle(atoms, depth + 1)})" if is_group else dice.pick(atoms)
                text += dice.pick(("", "", "", "*", "?", "+", "{2}", "{0,2}"))
            # GNU sed may never finish with an anchor in a repeated group.
            start, end = (anchor * (depth == 0 and dice.chance(0.3)) for anchor in "^$")
            branches.append(start + text + end or "^")
        return "|".join(branches)

    def operator(self, text: str) -> str:
        return text if self.extended else "\\" + text

    def literal(self, character: str) -> str:
        special = ".[\\*^$" + "+?(){|" * self.extended
        return "\\" + character if character in special else character

    def bracket(self, wanted: str) -> str:
        """A bracket expression that takes the first of these characters at least."""
        dice = self.dice
        extras = set(dice.choices("abcxyz019 _./:=,*$&|]-^[\\", k=dice.randint(0, 2)))
        negated = dice.chance(0.3)
        named = []
        if negated:
            members = (extras | {dice.pick("/ :=.")}) - set(wanted) or {"~"}
        else:
            fitting = [f"[:{name}:]" for name, members in CLASSES.items() if wanted[0] in members]
            fitting += [span for span in RANGES if span[0] <= wanted[0] <= span[2]] * 2
            named = [dice.pick(fitting)] if fitting and dice.chance(0.7) else []
            members = extras if named else extras | set(wanted)
        if dice.chance(0.1):
            named.append(dice.pick((*RANGES, f"[:{dice.pick(list(CLASSES))}:]")))
        if dice.oddly(0.15):
            named.append(dice.word(ODD_MEMBERS))
        # These four are members only in certain places.
        first, last = "]" * ("]" in members), "".join(c for c in "[^-" if c in members)
        inside = first + "".join(named) + "".join(sorted(members - set("][^-"))) + last
        return f"[{'^' * negated}{'~' * inside.startswith('^')}{inside}]"

    def repeat(self, count: int) -> str:
        """A repetition that allows this count."""
        dice = self.dice
        if dice.oddly(0.1):
            return dice.word(ODD_REPEATS)
        if dice.chance(0.25) and count < 6:
            bounds = dice.pick((f"{count}", f"{count},", f"0,{count}", f"1,{count + 1}", "1,"))
            return self.operator("{") + bounds + self.operator("}")
        return dice.pick("*+?" if count == 1 else "*+") if self.extended else "*"

    def group(self, text: str, depth: int) -> str:
        self.groups += 1
        number = self.groups
        branches = [self.sequence(text, depth + 1)]
        if self.dice.chance(0.4) if self.extended else self.dice.oddly(0.15):
            branches.append(self.sequence(self.dice.pick((text[:1], text + "a", "yes", "ab")), 2))
            self.dice.shuffle(branches)
        inside = self.operator("|").join(branches)
        repeat = self.repeat(1) if self.dice.chance(0.2) else ""
        # The real programs may take hours over a back-reference to a group that is repeated or nested.
        self.closed = [number] if self.groups == 1 and not repeat else []
        return self.operator("(") + inside + self.operator(")") + repeat

    def sequence(self, text: str, depth: int) -> str:
        dice = self.dice
        pieces: list[str] = []
        while text:
            roll, size = dice.random(), 1
            if len(pieces) >= 5 - depth:
                piece, size = ".*", len(text)
            elif dice.oddly(0.06):
                piece = dice.word(ODD_ATOMS)
            elif roll < 0.15 and depth < 2 and self.groups < 4:
                size = dice.randint(1, len(text))
                piece = self.group(text[:size], depth)
            elif roll < 0.25:
                piece, size = ".*", dice.randint(0, len(text))
            elif roll < 0.40:
                size = dice.randint(1, min(3, len(text)))
                piece = self.bracket(text[:size]) + self.repeat(size)
            elif roll < 0.48:
                piece = self.bracket(text[0])
            elif roll < 0.54:
                piece = "."
            elif roll < 0.62:
                size = len(text) - len(text.lstrip(text[0]))
                piece = self.literal(text[0]) + self.repeat(size)
            elif roll < 0.65 and self.closed and not self.extended:
                piece, size = f"\\{dice.pick(self.closed)}", 0
            else:
                size = dice.randint(1, 3)
                piece = "".join(map(self.literal, text[:size]))
            pieces.append(piece)
            text = text[size:]
        return "".join(pieces)
