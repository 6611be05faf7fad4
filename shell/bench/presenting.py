"""The figures as Markdown tables and as an SVG chart."""

from html import escape

from boots import BootRow
from figures import EMPTY, SIMI, Goal, Row, result_of

PEER_COLOURS = ("#e69f00", "#009e73", "#cc79a7", "#999999", "#d55e00", "#56b4e9")
SIMI_COLOUR = "#0055b2"


def table(lines: list[list[str]]) -> str:
    """The first line is the heading; the first column is text and the others are numbers."""
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    rule = ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])]
    text = ""
    for first, *rest in (lines[0], rule, *lines[1:]):
        cells = [first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]
        text += f"| {' | '.join(cells)} |\n"
    return text


def digits(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}"


def time_table(rows: list[Row], shells: list[str]) -> str:
    lines = [[row.workload, *(digits(row.time(shell) * 1000) for shell in shells)] for row in rows]
    text = table([["CPU time, ms", *shells], *lines])
    for row in rows:
        if EMPTY in row.seconds:
            text += f"\nAn empty static musl program takes {digits(row.time(EMPTY) * 1000)} ms.\n"
    return text


def ratio_table(rows: list[Row], peers: list[str]) -> str:
    def cell(row: Row, peer: str) -> str:
        ratio = row.ratio(peer)
        return f"{ratio.median:.2f} ({ratio.lowest:.2f}-{ratio.highest:.2f})"

    lines = [[row.workload, *(cell(row, peer) for peer in peers), row.fastest_peer()] for row in rows]
    return table([["simi / peer (range)", *peers, "fastest peer"], *lines])


def memory_table(rows: list[Row], shells: list[str], kind: str) -> str:
    lines = [[row.workload, *(f"{getattr(row.memory[shell], kind):,}" for shell in shells)] for row in rows]
    return table([[f"{kind} memory, KiB", *shells], *lines])


def spread(values: list[float]) -> str:
    return f"{digits(min(values))} to {digits(max(values))}" if values else ""


def goal_table(goals: list[Goal]) -> str:
    lines = [
        [
            goal.what,
            digits(goal.measured),
            digits(goal.limit) if goal.limit else "",
            result_of(goal.measured, goal.limit),
            spread(goal.rounds),
        ]
        for goal in goals
    ]
    return table([["goal", "measured", "at most", "result", "range"], *lines])


def boot_table(rows: list[BootRow]) -> str:
    lines = [
        [
            row.name,
            *map(digits, (row.old.seconds, row.simi.seconds, row.ratio)),
            digits(row.limit) if row.limit else "",
            result_of(row.ratio, row.limit),
            f"{row.old.processes:,}",
            f"{row.simi.processes:,}",
        ]
        for row in rows
    ]
    times = ["old shell, s", "simi, s", "simi / old", "at most", "result"]
    return table([["boot", *times, "old processes", "simi's processes"], *lines])


def tables(rows: list[Row], shells: list[str], goals: list[Goal]) -> str:
    peers = [shell for shell in shells if shell != SIMI]
    memory = [memory_table(rows, shells, kind) for kind in ("private", "resident")]
    parts = [time_table(rows, shells), ratio_table(rows, peers), *memory] if rows else []
    return "\n".join([*parts, goal_table(goals)])


def chart(rows: list[Row], shells: list[str]) -> str:
    """A group of bars for each workload, scaled so that its fastest peer is 1. Long bars are cut off."""
    left, top, unit, longest, bar = 130, 64, 130, 4, 10
    group = bar * len(shells) + 12
    width, height = left + unit * longest + 90, top + group * len(rows) + 20
    colours = [SIMI_COLOUR, *(PEER_COLOURS * len(shells))]

    def text(x: float, y: float, words: str, attributes: str = "") -> str:
        return f'<text x="{x:.0f}" y="{y:.0f}" {attributes}>{escape(words)}</text>'

    def box(x: float, y: float, length: float, colour: str) -> str:
        return f'<rect x="{x:.0f}" y="{y:.0f}" width="{length:.1f}" height="{bar - 1}" fill="{colour}"/>'

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"'
        ' font-family="sans-serif" font-size="12">',
        '<rect width="100%" height="100%" fill="white"/>',
        text(left, 20, "CPU time relative to the fastest peer (shorter is better)", 'font-weight="bold"'),
    ]
    for index, shell in enumerate(shells):
        x = left + index * (width - left) / len(shells)
        parts += [box(x, 35, 14, colours[index]), text(x + 18, 44, shell)]
    for tick in range(longest + 1):
        x = left + tick * unit
        parts.append(f'<path d="M{x} {top - 6}V{height - 24}" stroke="{"#555" if tick == 1 else "#ddd"}"/>')
        parts.append(text(x, height - 10, str(tick), 'text-anchor="middle"'))
    for number, row in enumerate(rows):
        y = top + number * group
        parts.append(text(left - 8, y + bar * len(shells) / 2 + 3, row.workload, 'text-anchor="end"'))
        for index, shell in enumerate(shells):
            ratio = row.against_fastest() if shell == SIMI else row.time(shell) / row.time(row.fastest_peer())
            length = min(ratio, longest) * unit
            label = f"{ratio:.2f}" + (" (cut off)" if ratio > longest else "")
            parts.append(box(left, y + index * bar, length, colours[index]))
            parts.append(text(left + length + 4, y + index * bar + 8, label, 'font-size="9"'))
    return "\n".join([*parts, "</svg>\n"])
