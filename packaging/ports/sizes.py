"""The size of the shell with and without each optional layer, and the limits on it."""

from targets import build

# Whether `interactive` and `utilities` are on. The whole shell comes last, to be left in the tree.
VARIANTS = {
    "neither": (False, False),
    "utilities": (False, True),
    "interactive": (True, False),
    "both": (True, True),
}
LIMITS = {
    ("small-x86_64", "both"): 340_000,
    ("small-x86_64", "interactive"): 300_000,
    ("small-x86_64", "neither"): 285_000,
    ("small-armv7", "neither"): 230_000,
}


def check(targets: list[str]) -> bool:
    """Prints a Markdown table, and returns whether all sizes are within their limits."""
    print(f"| Bytes | {' | '.join(VARIANTS)} |\n|---|{'--:|' * len(VARIANTS)}")
    sizes = {}
    for target in targets:
        for name, (interactive, utilities) in VARIANTS.items():
            sizes[target, name] = build(target, interactive=interactive, utilities=utilities).stat().st_size
        print(f"| {target} | {' | '.join(f'{sizes[target, name]:,}' for name in VARIANTS)} |", flush=True)
    too_large = [key for key, limit in LIMITS.items() if sizes.get(key, 0) > limit]
    for target, name in too_large:
        print(f"FAIL {target} with {name} is above its limit of {LIMITS[target, name]:,} bytes")
    return not too_large
