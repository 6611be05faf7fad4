"""What a run measured, and the ratios and goals that follow from it."""

from dataclasses import dataclass, field
from statistics import geometric_mean, median

from workload_set import CONFIGURE, START_UP, SUBSTITUTION

SIMI, EMPTY = "simi", "empty"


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
    kibibytes: dict[str, int] = field(default_factory=dict)

    def time(self, shell: str) -> float:
        return median(self.seconds[shell])

    def ratio(self, peer: str) -> Ratio:
        ratios = [ours / theirs for ours, theirs in zip(self.seconds[SIMI], self.seconds[peer], strict=True)]
        return Ratio(median(ratios), min(ratios), max(ratios))

    def fastest_peer(self) -> str:
        return min((shell for shell in self.seconds if shell not in (SIMI, EMPTY)), key=self.time)

    def against_fastest(self) -> float:
        return self.ratio(self.fastest_peer()).median


@dataclass(frozen=True)
class Goal:
    what: str
    measured: float
    limit: float

    @property
    def met(self) -> bool:
        return self.measured <= self.limit


def script_goals(rows: list[Row]) -> list[Goal]:
    ratios = {
        row.workload: row.against_fastest() for row in rows if row.workload not in (START_UP, CONFIGURE)
    }
    if not ratios:
        return []
    worst = max(ratios, key=ratios.__getitem__)
    goals = [
        Goal(f"{len(ratios)} scripts / fastest peer, geometric mean", geometric_mean(ratios.values()), 0.50),
        Goal(f"the worst of them ({worst})", ratios[worst], 1.05),
    ]
    if others := [ratio for name, ratio in ratios.items() if name != SUBSTITUTION]:
        goals.append(Goal("geometric mean without $( )", geometric_mean(others), 0.60))
    return goals


def judge(rows: list[Row], binary_bytes: int) -> list[Goal]:
    """The goals on which these rows have a bearing."""
    goals = script_goals(rows)
    for row in rows:
        small_peer = min("ash", "dash", key=row.time)
        against_small_peer = row.ratio(small_peer).median
        if row.workload == START_UP:
            goals.append(Goal("start-up / empty static musl program", row.ratio(EMPTY).median, 1.25))
            goals.append(Goal(f"start-up / faster of ash and dash ({small_peer})", against_small_peer, 0.60))
        elif row.workload == CONFIGURE:
            goals.append(Goal(f"configure / faster of ash and dash ({small_peer})", against_small_peer, 0.93))
    if rows:
        memory, workload = max((row.kibibytes[SIMI] / row.kibibytes["ash"], row.workload) for row in rows)
        goals.append(Goal(f"peak memory / ash, at worst ({workload})", memory, 1.0))
    goals.append(Goal("binary size, bytes", binary_bytes, 380_000))
    return goals
