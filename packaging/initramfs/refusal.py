"""The one error that simi-initramfs reports to its user, and the limits past which it does."""

LARGEST_IMAGE = 4 << 30  # Unpacked. An archive is held in memory.
MOST_FILES = 1_000_000


class Refusal(Exception):
    """A reason why no new image is written."""


class TooLarge(Refusal):
    def __init__(self) -> None:
        super().__init__(f"it unpacks to more than {LARGEST_IMAGE >> 30} GiB or {MOST_FILES:,} files")
