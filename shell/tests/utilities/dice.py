"""Seeded choices. All text in this folder stands for bytes: one character, in Latin-1, for each."""

import random
from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")
E_ACUTE = "\xc3\xa9"  # In UTF-8.
HUGE_NUMBERS = ("2147483647", "2147483648", "4294967297", "9223372036854775807", "99999999999999999999")


class Dice(random.Random):
    odd = False  # Whether the invocation in hand may leave plain POSIX usage.

    def chance(self, share: float) -> bool:
        return self.random() < share

    def oddly(self, share: float) -> bool:
        return self.odd and self.random() < share

    def pick(self, plain: Sequence[T], odd: Sequence[T] = (), share: float = 0.3) -> T:
        """One of `plain`; in an odd invocation, one of `odd` for this share of the calls."""
        choices = odd if odd and self.oddly(share) else plain
        return choices[int(self.random() * len(choices))]

    def word(self, plain: str, odd: str = "", share: float = 0.3) -> str:
        """Like `pick`, from lists that are separated by blanks."""
        return self.pick(plain.split(), odd.split(), share)

    def options(self, plain: str, odd: str = "", share: float = 0.3) -> list[str]:
        """Like `word`, for several arguments that are joined by `+`; a lone `+` is none."""
        return [option for option in self.word(plain, odd, share).split("+") if option]

    def number(self, lowest: int = 1, highest: int = 5) -> str:
        if self.oddly(0.2):
            return self.pick(("0", "00", "01", "010", "-1", "+2", "", " 1", "1k", "0x2", *HUGE_NUMBERS))
        return str(self.randint(lowest, highest))
