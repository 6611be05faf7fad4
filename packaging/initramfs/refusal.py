"""The one error that simi-initramfs reports to its user."""


class Refusal(Exception):
    """A reason why no new image is written."""
