"""What a run measured, and the ratios and goals that follow from it."""

from dataclasses import dataclass, field
from statistics import geometric_mean, median

from measuring import Memory
from workload_set import CONFIGURE, PARSE, START_UP, SUBSTITUTION

SIMI, EMPTY = "simi", "empty"
BEFORE = "before"  # An earlier simi.
RECORDING, NO_RECORDER = "recording", "no-recorder"  # simi with SIMI_TRACE set, and built without that.
VARIANTS = (BEFORE, RECORDING, NO_RECORDER)
NO_PEERS = (SIMI, EMPTY, *VARIANTS)
ASH_ON_MUSL, DASH_ON_MUSL = "ash-musl", "dash-musl"


@dataclass(frozen=True)
class Ratio:
    """simi's time over another's, taken round by round."""

    median: float
    lowest: float
    highest: float


@dataclass
class Row:
    """One workload's figures, by shell."""

    workload: str
    seconds: dict[str, list[float]] = field(default_factory=dict)  # One CPU time for each round.
    memory: dict[str, Memory] = field(default_factory=dict)

    def time(self, shell: str) -> float:
        return median(self.seconds[shell])

    def ratio(self, peer: str) -> Ratio:
        ratios = [ours / theirs for ours, theirs in zip(self.seconds[SIMI], self.seconds[peer], strict=True)]
        return Ratio(median(ratios), min(ratios), max(ratios))

    def fastest_peer(self) -> str:
        return min((shell for shell in self.seconds if shell not in NO_PEERS), key=self.time)

    def against_fastest(self) -> float:
        return self.ratio(self.fastest_peer()).median


def result_of(measured: float, limit: float | None) -> str:
    return "" if limit is None else "met" if measured <= limit else "MISSED"


@dataclass(frozen=True)
class Goal:
    what: str
    measured: float
    limit: float | None = None  # Without one, it is a figure for the manual.
    rounds: list[float] = field(default_factory=list)  # What `measured` is the median of, if it is one.


def script_goals(rows: list[Row]) -> list[Goal]:
    scripts = [row for row in rows if row.workload not in (START_UP, CONFIGURE)]
    ratios = {row.workload: row.against_fastest() for row in scripts}
    if not ratios:
        return []
    worst = max(ratios, key=ratios.__getitem__)
    goals = [
        Goal(f"{len(ratios)} scripts / fastest peer, geometric mean", geometric_mean(ratios.values()), 0.50),
        Goal(f"the worst of them ({worst})", ratios[worst], 1.05),
    ]
    for name, limit in (("here-documents", 0.80), (PARSE, 0.75)):
        if name in ratios:
            goals.append(Goal(f"{name} / fastest peer", ratios[name], limit))
    if others := [ratio for name, ratio in ratios.items() if name != SUBSTITUTION]:
        goals.append(Goal("geometric mean without $( )", geometric_mean(others), 0.60))
    if BEFORE in scripts[0].seconds:
        slowdown = geometric_mean(row.ratio(BEFORE).median for row in scripts)
        goals.append(Goal(f"{len(scripts)} scripts / {BEFORE}, geometric mean", slowdown, 1.15))
    return goals


def recorder_goals(rows: list[Row], sizes: dict[str, int]) -> list[Goal]:
    goals = [Goal("size of the recorder, bytes", sizes[SIMI] - sizes[NO_RECORDER], 10_000)]
    costs = {row.workload: 1 / row.ratio(RECORDING).median for row in rows if row.workload != START_UP}
    if CONFIGURE in costs:
        goals.append(Goal("configure, recording / not recording", costs.pop(CONFIGURE), 1.03))
    if costs:
        worst = max(costs, key=costs.__getitem__)
        idle = geometric_mean(row.ratio(NO_RECORDER).median for row in rows if row.workload in costs)
        goals.append(Goal(f"scripts, recording / not recording, at worst ({worst})", costs[worst], 1.5))
        goals.append(Goal("scripts, not recording / no recorder, geometric mean", idle, 1.02))
    return goals


def private_memory_goal(row: Row) -> Goal:
    """8 KiB or a tenth above ash's, whichever is more."""
    ash = row.memory[ASH_ON_MUSL].private
    what = f"private memory, KiB, nearest to its limit ({row.workload})"
    return Goal(what, row.memory[SIMI].private, ash + max(8, ash / 10))


def memory_goals(rows: list[Row]) -> list[Goal]:
    def at_worst(what: str, kind: str, peers: list[str], limit: float | None) -> Goal:
        def ratio(row: Row) -> float:
            return float(getattr(row.memory[SIMI], kind) / min(getattr(row.memory[p], kind) for p in peers))

        worst = max(rows, key=ratio)
        return Goal(f"{kind} memory / {what}, at worst ({worst.workload})", ratio(worst), limit)

    everyone = [shell for shell in rows[0].memory if shell not in NO_PEERS]
    return [
        max(map(private_memory_goal, rows), key=lambda goal: goal.measured - (goal.limit or 0)),
        at_worst(ASH_ON_MUSL, "private", [ASH_ON_MUSL], None),
        at_worst("smallest peer", "private", everyone, None),
        at_worst("smallest peer", "resident", everyone, None),
        at_worst("ash", "resident", ["ash"], 1.0),
    ]


def judge(rows: list[Row], sizes: dict[str, int]) -> list[Goal]:
    """The goals on which these rows have a bearing. `sizes` has the bytes of the static shells."""
    goals = script_goals(rows)
    for row in rows:
        if row.workload in (START_UP, CONFIGURE):
            goals.append(
                Goal(f"{row.workload} / fastest peer ({row.fastest_peer()})", row.against_fastest(), 1.0)
            )
        if row.workload == START_UP:
            goals.append(Goal("start-up / empty static musl program", row.ratio(EMPTY).median))
            small_peer = min("ash", "dash", key=row.time)
            against_small_peer = row.ratio(small_peer).median
            goals.append(Goal(f"start-up / faster of ash and dash ({small_peer})", against_small_peer, 0.60))
        elif row.workload == CONFIGURE:
            goals.append(Goal("configure / dash", row.ratio("dash").median, 0.95))
    if rows:
        goals += memory_goals(rows)
    limits = {SIMI: 350_000, NO_RECORDER: 340_000}
    goals += [Goal(f"size of {name}, bytes", size, limits.get(name)) for name, size in sizes.items()]
    return goals + recorder_goals(rows, sizes)
