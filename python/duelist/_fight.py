"""A fight, and the questions that can be asked of it."""

import json
import math
import operator
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from . import _chunks, _results, _sweep
from ._case import Case
from ._core import Error, Rules
from ._outlook import Simulation, simulation_of
from ._plan import Plan
from ._results import Advice, Answer, Found, Replay
from ._values import Json, Value, read, with_parts, written

LEAST_MEMORY = 16 << 20


def bundled() -> list[str]:
    """The names of the bundled fights."""
    return Rules.bundled_names()


def load(name_or_path: str | os.PathLike[str]) -> "Fight":
    """The bundled fight of this name, or else the fight in this file."""
    rules = Rules.open(name_or_path)
    return Fight(Case(rules.name(), rules.source(), os.fspath(name_or_path) in bundled(), {}, tuple(rules.imports())))


def parse(
    text: str,
    name: str = "<fight>",
    *,
    imports: Mapping[str, str] | None = None,
    folder: str | os.PathLike[str] | None = None,
) -> "Fight":
    """The fight in this text. Messages call it by `name`.

    It may import the bundled libraries, and the texts that `imports` has for each path. It reads files only if given a
    `folder`, and then as if it lay there.
    """
    rules = Rules.parse(name, text, list((imports or {}).items()), folder)
    return Fight(Case(name, rules.source(), False, {}, tuple(rules.imports())))


@dataclass(frozen=True, repr=False)
class Fight:
    """The rules of one fight, from `load` or `parse`.

    Every keyword of a question is one of the fight's parameters, and all else is set by `with_options`. So a parameter
    may have any name. Its value is a number, a bool, a list, a dict for a record, or a text in the fight language,
    such as a value of an enum. `**{"party[2].hp": 30}` sets a part of one. Wrong input raises `Error`.
    """

    _case: Case

    @property
    def name(self) -> str:
        """What messages call it."""
        return self._case.name

    @property
    def source(self) -> str:
        """The text of its rules."""
        return self._case.source

    @property
    def parameters(self) -> dict[str, Value]:
        """Each parameter with its default."""
        return {name: read(value) for name, value in json.loads(self._case.rules().parameters("{}")).items()}

    def with_options(
        self,
        *,
        goal: str | None = None,
        strategy: str | None = None,
        state: Mapping[str, object] | None = None,
        at_choice: bool | None = None,
        enemy: str | None = None,
        reports: Mapping[str, str] | None = None,
        beside: Sequence[str] | None = None,
        estimate: bool | None = None,
        fights: int | None = None,
        exact: bool | None = None,
        precision: float | None = None,
        brief: bool | None = None,
        luck: Literal["best", "worst"] | None = None,
        seed: int | None = None,
        engine: Literal["auto", "classic", "search", "leap", "chance"] | None = None,
        threads: int | None = None,
        time_limit: float | None = None,
        memory_limit: int | None = None,
    ) -> "Fight":
        """The same fight with other options. Those that are not given stay as they are.

        Args:
            goal: Replaces the goal, as in "maximize hp within 10 turns".
            strategy: Plays by one of the fight's strategies.
            state: Starts these variables elsewhere.
            at_choice: Starts at the player's choice, without running `before`.
            enemy: "best", "random", or one of the fight's enemy strategies.
            reports: Numbers or conditions to read when the fight ends, as in {"close": "hp < 5"}.
            beside: Strategies that a sweep sets beside its answers.
            estimate: Gives a sweep or a brief answer an estimate where no proof comes in time.
            fights: How many a simulation plays; 100,000 by default.
            exact: Gives a `Fraction` where a float would do.
            precision: Takes a float as solved once its bounds differ by at most this part of it; 1e-9 by default.
            brief: Gives the value alone, with no policy, outlook or comparison.
            luck: Lets every draw go for, or against, the player.
            seed: Throws the dice of `replay`, `advise` and simulations.
            engine: Uses this engine and no other.
            threads: At most this many; by default one for each core.
            time_limit: In seconds, and for each fight of a sweep. It is 60 by default, and 0 is none.
            memory_limit: In bytes; 4 GiB by default.
        """
        if time_limit is not None and not time_limit >= 0:
            raise Error(f"time_limit must be a number of seconds, or 0 for none, not {time_limit}")
        if precision is not None and not 1e-11 <= precision <= 0.5:
            raise Error(f"precision must be from 1e-11 to 0.5, not {precision}")
        options: Json = {
            "goal": goal,
            "strategy": strategy,
            "state": None if state is None else _written(state),
            "at_choice": None if at_choice is None else bool(at_choice),
            "enemy": enemy,
            "reports": None if reports is None else _written(reports),
            "estimate": None if estimate is None else bool(estimate),
            "fights": _whole("fights", fights, 1, 10**15),
            "beside": [beside] if isinstance(beside, str) else None if beside is None else list(beside),
            "exact": None if exact is None else bool(exact),
            "precision": None if precision is None else float(precision),
            "brief": None if brief is None else bool(brief),
            "luck": _one_of("luck", luck, ("best", "worst")),
            "seed": _whole("seed", seed, 0, 2**64 - 1),
            "engine": _one_of("engine", engine, ("auto", "classic", "search", "leap", "chance")),
            "threads": _whole("threads", threads, 1, 1024),
            "time_limit": None if time_limit is None else 0 if math.isinf(time_limit) else float(time_limit),
            "memory_limit": _whole("memory_limit", memory_limit, LEAST_MEMORY, 2**63),
        }
        return Fight(self._case.asking(**{name: value for name, value in options.items() if value is not None}))

    def solve(self, /, **parameters: object) -> Answer:
        """Finds the best way to play. A limit gives the status `stopped`, and Ctrl-C raises `KeyboardInterrupt`."""
        case = self._case.asking(parameters=_written(parameters))
        solved = case.rules().solve(case.text())
        return _results.answer_of(_results.opened(solved.report()), case, solved)

    def replay(self, plan: Plan | str | Iterable[str] | None = None, /, **parameters: object) -> Replay:
        """Plays a plan by the rules. With none, the strategy or the best policy plays with the dice of the seed."""
        case = self._case.asking(parameters=_written(parameters))
        report = case.rules().replay(case.text(), None if plan is None else _plan_text(plan))
        return _results.replay_of(_results.opened(report), case)

    def advise(self, after: Plan | str | Iterable[str] = "", /, **parameters: object) -> Advice:
        """Says what each usable action leads to, from the start or after a plan."""
        case = self._case.asking(parameters=_written(parameters))
        return _results.advice_of(_results.opened(case.rules().advise(case.text(), _plan_text(after))), case)

    def simulate(self, /, **parameters: object) -> Simulation:
        """Plays seeded fights by the strategy, or else by the best play that is found."""
        return self.compare((), **parameters)[0]

    def compare(self, strategies: Sequence[str], /, **parameters: object) -> tuple[Simulation, ...]:
        """Simulates each of these strategies, all on the same dice."""
        names = [strategies] if isinstance(strategies, str) else list(strategies)
        case = self._case.asking(parameters=_written(parameters), beside=names)
        return tuple(map(simulation_of, _results.opened(case.rules().simulate(case.text()))["ways"]))

    def find(self, end: Literal["least", "greatest"], such_that: str, /, **parameters: object) -> Found:
        """Finds the least or greatest value for which a condition on `value`, `wins` and the parameters holds.

        Just one parameter has a range, as in `sweep`: `fight.find("least", "value >= 0.75", attack=range(1, 10**18))`.
        """
        is_least = _one_of("end", end, ("least", "greatest")) == "least"
        case, _ = _sweep.with_ranges(self._case.asking(brief=True), parameters, with_parts(self.parameters))
        return _results.found_of(_results.opened(case.rules().find(case.text(), is_least, such_that)), case)

    def sweep(self, roster: Iterable[Mapping[str, Any]] | None = None, /, **parameters: object) -> Iterator[Json]:
        """Solves many fights in parallel, and yields a dict for each, in order, as `pandas.DataFrame` takes them.

        A parameter varies over a `range`, any other collection, or a text such as "0..1:0.05". The last varies fastest.
        A roster has a mapping for each fight, or is a `DataFrame`. Its keys that name parameters set them, unless the
        value is None or NaN, and the others pass through.

        A row has those inputs, `status`, `value`, the mean of each report, and any `estimate` with its
        `standard_error`. A fight that fails has the status `error`, and a `reason`.

        `executor=` takes a Dask client or an executor of `concurrent.futures`, whose workers then solve the fights.
        The rows and their order are the same.
        """
        executor = parameters.get("executor")
        if isinstance(executor, _chunks.Executor):
            del parameters["executor"]
            return self._rows(roster, parameters, executor=executor)
        if "executor" in parameters and "executor" not in self.parameters and parameters.pop("executor") is not None:
            raise TypeError(f"executor must be a Dask client or an executor, not {type(executor).__name__}")
        return self._rows(roster, parameters)

    def breakpoints(self, /, **parameters: object) -> Iterator[Json]:
        """As `sweep`, for only the rows where the answer changes. With a proved direction the others are not solved."""
        return self._rows(None, parameters, only_breakpoints=True)

    def _rows(
        self,
        roster: Iterable[Mapping[str, Any]] | None,
        parameters: Mapping[str, object],
        only_breakpoints: bool = False,
        executor: _chunks.Executor | None = None,
    ) -> Iterator[Json]:
        defaults = with_parts(self.parameters)
        case, axes = _sweep.with_ranges(self._case, parameters, defaults)
        records = None if roster is None else [dict(row) for row in _records(roster)]
        if records is not None:
            case = _sweep.with_roster(case, records, defaults)
        if records == []:
            return iter(())
        if executor is None:
            batches = case.rules().sweep(case.text(), only_breakpoints)
            solved, warnings = _sweep.unbatched(batches), batches.warnings()
        else:
            total, warnings = case.rules().sweep_size(case.text())
            solved = _chunks.rows(executor, case, total)
        _results.warn(warnings, 2)
        return _sweep.rows(solved, axes, records, case)

    def __repr__(self) -> str:
        return f"<Fight {self.name!r}>"


def _records(roster: Any) -> Any:  # noqa: ANN401
    return roster.to_dict("records") if hasattr(roster, "columns") else roster


def _written(values: Mapping[str, object]) -> list[tuple[str, str]]:
    return [(name, written(name, value)) for name, value in values.items()]


def _plan_text(plan: Plan | str | Iterable[str]) -> str:
    return str(plan) if isinstance(plan, Plan | str) else " ".join(plan)


def _one_of(name: str, value: str | None, choices: Sequence[str]) -> str | None:
    if value is not None and value not in choices:
        raise Error(f"{name} must be one of {', '.join(choices)}, not {value!r}")
    return value


def _whole(name: str, value: int | None, least: int, greatest: int) -> int | None:
    if value is not None and not least <= operator.index(value) <= greatest:
        raise Error(f"{name} must be from {least:,} to {greatest:,}, not {value}")
    return None if value is None else operator.index(value)
