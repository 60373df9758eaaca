"""The figures that have no proved bounds: how play goes, the reports, and what sampled fights give."""

from dataclasses import dataclass, field
from fractions import Fraction

from ._values import Json, exact


@dataclass(frozen=True)
class Outlook:
    """How play goes under the policy of a fight with chance. These figures have no proved bounds."""

    win: float
    loss: float
    mean_turns: float | None
    """The expected length, if the fight is sure to end."""
    lengths: dict[int, tuple[float, float]] = field(repr=False, hash=False)
    """For each turn, the chances that the fight is won and that it is lost there."""
    draw: float = 0.0
    endless: float = field(default=0.0, repr=False)
    """The chance that it goes on, or in a simulation the share of fights that were cut off."""
    samples: int | None = field(default=None, repr=False)
    """If the figures are estimates, from how many fights."""


@dataclass(frozen=True)
class Report:
    """A number or a condition, as it stands when the fight ends. A condition's mean is its chance."""

    mean: float | None
    mean_if_won: float | None
    distribution: dict[int | Fraction, tuple[float, float]] = field(repr=False, hash=False)
    """For each value, ascending, the chances that the fight ends with it and that it is won with it."""


@dataclass(frozen=True)
class Estimate:
    """A mean of sampled fights."""

    value: float
    standard_error: float
    fights: int


@dataclass(frozen=True)
class Simulation:
    """What sampled fights gave for one way to play. `str` gives a sentence."""

    strategy: str | None
    """`None` is the best play that was found."""
    value: float | None
    """The goal's mean. Unless the goal is a chance, it is over the fights that the goal counts."""
    standard_error: float | None
    fights: int
    difference: Estimate | None
    """In a comparison, how far the value is above the first strategy's on the same dice."""
    outlook: Outlook = field(repr=False)
    reports: dict[str, Report] = field(repr=False, hash=False)
    rules_of_thumb: tuple[str, ...] = field(repr=False)
    """If the best play was not proved, the strategy that was played for it."""
    reason: str | None = field(repr=False)
    """The limit that came before the last fight, if one did."""
    _sentence: str = field(repr=False)

    def __str__(self) -> str:
        return self._sentence


def _float(report: Json, name: str) -> float | None:
    return float(report[name]) if name in report else None


def outlook_of(report: Json) -> Outlook:
    lengths = {int(it["turns"]): (float(it["win"]), float(it["loss"])) for it in report["lengths"]}
    win, loss, draw, endless = (float(report[name]) for name in ("win", "loss", "draw", "endless"))
    samples = int(report["samples"]) if "samples" in report else None
    return Outlook(win, loss, _float(report, "mean_turns"), lengths, draw, endless, samples)


def reports_of(report: Json) -> dict[str, Report]:
    def one(it: Json) -> Report:
        bars = {exact(bar["value"]): (float(bar["chance"]), float(bar["chance_and_won"])) for bar in it["distribution"]}
        return Report(_float(it, "mean"), _float(it, "mean_if_won"), bars)

    return {name: one(it) for name, it in report.get("reports", {}).items()}


def estimate_of(report: Json, name: str = "estimate") -> Estimate | None:
    it = report.get(name)
    return None if it is None else Estimate(float(it["value"]), float(it["standard_error"]), int(it["fights"]))


def simulation_of(report: Json) -> Simulation:
    return Simulation(
        strategy=report.get("strategy"),
        value=_float(report, "value"),
        standard_error=_float(report, "standard_error"),
        fights=int(report["fights"]),
        difference=estimate_of(report, "difference"),
        outlook=outlook_of(report["outlook"]),
        reports=reports_of(report),
        rules_of_thumb=tuple(report.get("rules_of_thumb", ())),
        reason=report.get("reason"),
        _sentence=report["sentence"],
    )
