"""What the questions about a fight give."""

import base64
import html
import json
import warnings
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from ._case import Case
from ._core import Error, Solved
from ._outlook import Estimate, Outlook, Report, estimate_of, outlook_of, reports_of
from ._plan import Plan
from ._values import Json, Number, exact, figure, read, written

Status: TypeAlias = Literal["solved", "unwinnable", "unbounded", "stopped"]


class FightWarning(UserWarning):
    """Something in the rules is legal, but likely not what the writer meant."""


@dataclass(frozen=True)
class Mixes:
    """How often each side makes each pick, where both pick at once."""

    player: dict[str, float] = field(hash=False)
    enemy: dict[str, float] = field(hash=False)


@dataclass(frozen=True)
class Answer:
    """What is known of a fight after solving it. `str` gives a sentence, and a notebook shows its chart too."""

    status: Status
    """Anything but `stopped` is proved."""
    value: Number | None
    """The best value; when stopped, the best found. It is a float only where it is rounded."""
    lower: Number | None
    """A proved bound, when stopped or when the value is rounded."""
    upper: Number | None
    """A proved bound, when stopped or when the value is rounded."""
    plan: Plan | None
    """In a fight without chance, a plan that reaches the value."""
    reason: str | None
    """Why the fight cannot be won, is unbounded or was stopped."""
    engine: str = field(repr=False)
    explanation: tuple[str, ...] = field(repr=False, compare=False)
    """The argument for the answer, as sentences."""
    rules_of_thumb: tuple[str, ...] = field(repr=False)
    """With chance, a short strategy that imitates the best policy."""
    outlook: Outlook | None = field(repr=False)
    best: "Answer | None" = field(repr=False)
    """Under a strategy, the answer without it."""
    _sentence: str = field(repr=False)
    _case: Case = field(repr=False, compare=False)
    values: tuple[Number, ...] = field(default=(), repr=False)
    """With ranked goals, the value of each, the first too."""
    reports: dict[str, Report] = field(default_factory=dict, repr=False, hash=False)
    estimate: Estimate | None = field(default=None, repr=False)
    """When a fight with chance is stopped, what its rules of thumb reach on fresh dice."""
    enemy_rules_of_thumb: tuple[str, ...] = field(default=(), repr=False)
    mixes: Mixes | None = field(default=None, repr=False)
    """In a simultaneous fight, the first picks."""
    hint: str | None = field(default=None, repr=False)
    """When stopped, what makes the fight large and what to try."""

    def svg(self) -> str:
        """A chart of the plan or the policy. An answer that was pickled solves its fight again for this.

        Raises `Error` if there is nothing to draw.
        """
        case = self._case.asking(brief=False)
        solved: Solved = vars(self).get("_solved") or case.rules().solve(case.text())
        return solved.svg()

    def __str__(self) -> str:
        return self._sentence

    def __getstate__(self) -> Json:
        return self.__dict__ | {"_solved": None}

    def _repr_html_(self) -> str:
        parts = [f"<p><strong>{html.escape(self._sentence)}</strong></p>"]
        text = str(self.plan) if self.plan else "\n".join(self.rules_of_thumb)
        if text:
            parts.append(
                f'<pre style="white-space: pre-wrap">{html.escape(text[:2000])}{" ..." * (len(text) > 2000)}</pre>'
            )
        try:
            chart = base64.b64encode(self.svg().encode()).decode() if self.plan or self.outlook else None
        except Error:
            chart = None
        if chart:
            parts.append(f'<img alt="A chart of the answer" src="data:image/svg+xml;base64,{chart}">')
        return "".join(parts)


@dataclass(frozen=True)
class Replay:
    """What a plan reaches. `str` gives a sentence."""

    ending: Literal["won", "drawn", "lost", "unfinished", "illegal", "stopped"]
    value: Number | None
    turns: int
    state: dict[str, Any] = field(hash=False)
    """Each declared variable, as the plan leaves it."""
    reason: str | None
    """Why the fight is not won."""
    plan: Plan = field(repr=False)
    _sentence: str = field(repr=False)

    def __str__(self) -> str:
        return self._sentence


@dataclass(frozen=True)
class Move:
    """One usable action, followed by the best play. Its numbers are those of the whole fight."""

    action: str
    status: Status
    value: Number | None
    gives_up: Number | None
    """How much worse than the best it is, where both are solved."""
    is_best: bool
    lower: Number | None = field(repr=False)
    upper: Number | None = field(repr=False)
    plan: Plan | None = field(repr=False)
    """Without chance, a plan from this choice that begins with the action."""
    values: tuple[Number, ...] = field(default=(), repr=False)
    estimate: Estimate | None = field(default=None, repr=False)
    """When stopped, what the action and a good strategy after it reach on fresh dice."""


@dataclass(frozen=True)
class Advice:
    """The actions at one choice. `str` gives a sentence."""

    moves: tuple[Move, ...]
    """The best first. There are none unless the ending is `unfinished`."""
    ending: Literal["won", "drawn", "lost", "unfinished", "illegal", "stopped"]
    turns: int
    state: dict[str, Any] = field(hash=False)
    _sentence: str = field(repr=False)
    is_enemy: bool = field(default=False, repr=False)
    """Whether it is the enemy who chooses here."""
    payoffs: dict[tuple[str, str], Number | None] = field(default_factory=dict, repr=False, hash=False)
    """Where both sides pick at once, the value after each pair of picks."""
    mixes: Mixes | None = field(default=None, repr=False)

    def __str__(self) -> str:
        return self._sentence


@dataclass(frozen=True)
class Found:
    """What `Fight.find` proved. `str` gives a sentence."""

    found: Number | None
    """The parameter's value. With `None` no value meets the condition, unless the search was stopped."""
    answer: Answer | None
    beside: Number | None
    """The value on the other side of the breakpoint."""
    beside_answer: Answer | None = field(repr=False)
    is_stopped: bool
    is_bisected: bool = field(repr=False)
    """Whether the parameter has a proved direction, so that most values were skipped."""
    _sentence: str = field(repr=False)

    def __str__(self) -> str:
        return self._sentence


def warn(messages: list[str], depth: int) -> None:
    """`depth` counts the package's own frames above this one."""
    for message in messages:
        warnings.warn(message.removeprefix("warning: "), FightWarning, stacklevel=depth + 2)


def opened(text: str) -> Json:
    report: Json = json.loads(text)
    warn(report["warnings"], 2)
    return report


def plan_of(report: Json, case: Case) -> Plan | None:
    return Plan(report["plan"], case) if "plan" in report else None


def state_of(report: Json) -> dict[str, Any]:
    return {name: read(value) for name, value in report["state"].items()}


def mixes_of(report: Json) -> Mixes | None:
    if "mixes" not in report:
        return None
    player, enemy = ({pick: float(it) for pick, it in report["mixes"][side].items()} for side in ("player", "enemy"))
    return Mixes(player, enemy)


def values_of(report: Json) -> tuple[Number, ...]:
    texts = report.get("values", ())
    is_rounded = any("." in text or "e" in text for text in texts)
    return tuple(float(exact(text)) if is_rounded else exact(text) for text in texts)


def answer_of(report: Json, case: Case, solved: Solved | None = None) -> Answer:
    answer = Answer(
        status=report["status"],
        value=figure(report, "value"),
        lower=figure(report, "lower"),
        upper=figure(report, "upper"),
        plan=plan_of(report, case),
        reason=report.get("reason"),
        engine=report["engine"],
        explanation=tuple(report["explanation"]),
        rules_of_thumb=tuple(report.get("rules_of_thumb", {}).get("lines", ())),
        outlook=outlook_of(report["outlook"]) if "outlook" in report else None,
        best=answer_of(report["best"], case.asking(strategy=None)) if report["best"] else None,
        _sentence=report["sentence"],
        _case=case,
        values=values_of(report),
        reports=reports_of(report),
        estimate=estimate_of(report),
        enemy_rules_of_thumb=tuple(report.get("enemy_rules_of_thumb", {}).get("lines", ())),
        mixes=mixes_of(report),
        hint=report.get("hint"),
    )
    # The native answer does not pickle, so it is no field: Dask walks those.
    vars(answer)["_solved"] = solved
    return answer


def replay_of(report: Json, case: Case) -> Replay:
    value, plan = figure(report, "value"), Plan(report["plan"], case)
    turns, reason = int(report["turns"]), report.get("reason")
    return Replay(report["ending"], value, turns, state_of(report), reason, plan, report["sentence"])


def advice_of(report: Json, case: Case) -> Advice:
    def move(it: Json) -> Move:
        value, gap, lower, upper = (figure(it, name) for name in ("value", "gives_up", "lower", "upper"))
        rest = plan_of(it, case), values_of(it), estimate_of(it)
        return Move(it["action"], it["status"], value, gap, it["best"], lower, upper, *rest)

    moves = tuple(map(move, report["moves"]))
    table = report.get("payoffs", {"rows": [], "values": []})
    payoffs = {
        (row, column): figure(worth, "value")
        for row, worths in zip(table["rows"], table["values"], strict=True)
        for column, worth in zip(table["columns"], worths, strict=True)
    }
    sides = report.get("side") == "enemy", payoffs, mixes_of(report)
    return Advice(moves, report["ending"], int(report["turns"]), state_of(report), report["sentence"], *sides)


def found_of(report: Json, case: Case) -> Found:
    def side(pair: tuple[str, Json] | None) -> tuple[Number | None, Answer | None]:
        if pair is None:
            return None, None
        value = exact(pair[0])
        parameters = [*case.request["parameters"], (report["name"], written(report["name"], value))]
        return value, answer_of(pair[1], case.asking(parameters=parameters))

    found, beside = map(side, report["sides"])
    return Found(*found, *beside, report["stopped"], report["bisected"], report["sentence"])
