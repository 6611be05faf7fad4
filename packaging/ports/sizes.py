"""The size of the shell with and without each optional layer, and the limits on it."""

from targets import build

# The options that are off. Leaving out the recorder compiles everything again, so those variants stand
# together. The whole shell comes last, to be left in the tree.
VARIANTS = {
    "none of the three": ("interactive", "utilities", "recorder"),
    "no utilities or recorder": ("utilities", "recorder"),
    "no recorder": ("recorder",),
    "no interactive": ("interactive",),
    "no utilities": ("utilities",),
    "whole": (),
}
LIMITS = {
    ("small-x86_64", "whole"): 350_000,
    ("small-x86_64", "no recorder"): 340_000,
    ("small-x86_64", "no utilities"): 310_000,
    ("small-x86_64", "no utilities or recorder"): 300_000,
    ("small-x86_64", "none of the three"): 285_000,
    ("small-armv7", "none of the three"): 230_000,
}


def check(targets: list[str]) -> bool:
    """Prints a Markdown table, and returns whether all sizes are within their limits."""
    print(f"| Bytes | {' | '.join(VARIANTS)} |\n|---|{'--:|' * len(VARIANTS)}")
    sizes = {}
    for target in targets:
        for name, without in VARIANTS.items():
            sizes[target, name] = build(target, without=without).stat().st_size
        print(f"| {target} | {' | '.join(f'{sizes[target, name]:,}' for name in VARIANTS)} |", flush=True)
    too_large = [key for key, limit in LIMITS.items() if sizes.get(key, 0) > limit]
    for target, name in too_large:
        print(f"FAIL {target}, {name}, is above its limit of {LIMITS[target, name]:,} bytes")
    return not too_large
