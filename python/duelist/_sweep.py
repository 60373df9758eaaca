"""The ranges and rosters of a sweep, and its rows."""

import json
import math
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

from ._case import Case
from ._core import Error, Rows
from ._values import Json, depth, exact, figure, is_collection, written


def with_ranges(case: Case, given: Mapping[str, object], defaults: Mapping[str, object]) -> tuple[Case, list[Json]]:
    """Tells ranges from single values. Also gives, for each range, the caller's own value for each text."""
    single: list[tuple[str, str]] = []
    varied: list[tuple[str, str | list[str]]] = []
    originals: list[Json] = []
    for name, value in given.items():
        entries = (
            list(value)
            if isinstance(value, Iterable) and is_collection(value) and not isinstance(value, range)
            else None
        )
        is_one_list = entries is not None and depth(entries) <= depth(defaults.get(name))
        if isinstance(value, range):
            if not value:
                raise Error(f"the range of `{name}` is empty")
            varied.append((name, f"{value[0]}..{value[-1]}:{value.step}"))
        elif isinstance(value, str) and ".." in value:
            varied.append((name, value))
        elif entries is not None and not is_one_list:
            varied.append((name, [written(name, entry) for entry in entries]))
        else:
            single.append((name, written(name, value if entries is None else entries)))
            continue
        originals.append({"name": name, "values": entries})
    return case.asking(parameters=single, varied=varied), originals


def with_roster(case: Case, roster: list[Json], names: Iterable[str]) -> Case:
    known = sorted(names)
    setters = parameters_by_column(dict.fromkeys(column for row in roster for column in row), known)
    if roster and not setters:
        raise Error(f"no column of the roster is named after a parameter; they are {', '.join(known)}")
    cases = [
        [(name, written(name, it)) for column, it in row.items() if (name := setters.get(column)) and not is_empty(it)]
        for row in roster
    ]
    return case.asking(cases=cases)


def parameters_by_column(columns: Collection[object], names: list[str]) -> dict[object, str]:
    """Matches `boss_health` with itself, or else with `Boss Health`, or else with `Boss Health (HP)`."""

    def bare(text: str) -> str:
        return re.sub(r"[\s_.:*()\[\]-]", "", text).lower()

    def without_unit(text: str) -> str:
        return bare(re.split(r"[(\[%]", text)[0])

    setters: dict[object, str] = {}
    for form in (str, bare, without_unit):
        unset = [name for name in names if name not in setters.values()]
        for column in (it for it in columns if isinstance(it, str) and it not in setters):
            meant = [name for name in unset if form(name) == form(column)]
            if len(meant) > 1 or meant and meant[0] in setters.values():
                raise Error(f"it is not clear whether the column `{column}` sets `{meant[0]}`; rename it")
            setters.update((column, name) for name in meant)
    return setters


def is_empty(cell: object) -> bool:
    return cell is None or isinstance(cell, float) and math.isnan(cell) or type(cell).__name__ == "NAType"


def unbatched(batches: Rows) -> Iterator[list[Any]]:
    while (batch := batches.next_batch()) is not None:
        yield from json.loads(batch)


def rows(solved: Iterable[list[Any]], axes: list[Json], roster: list[Json] | None, case: Case) -> Iterator[Json]:
    prefixes = ["", *(f"{name}_" for name in case.request.get("beside", ()))]
    taken = {prefix + name for prefix in prefixes for name in ("status", "value", "reason")}
    counts = [len(axis["values"] or ()) for axis in axes]
    for position, texts, places, worths in solved:
        inputs = dict(roster[position]) if roster else {}
        for axis, count, text, place in zip(axes, counts, texts, places, strict=True):
            inputs[axis["name"]] = axis["values"][place] if count else stepped(text)
        row = {f"{name} (input)" if name in taken else name: value for name, value in inputs.items()}
        for prefix, worth in zip(prefixes, worths, strict=True):
            row[f"{prefix}status"], row[f"{prefix}value"] = worth["status"], figure(worth, "value")
            more = {name: it for name, it in worth.get("estimate", {}).items() if name != "fights"}
            row |= {prefix + name.replace("value", "estimate"): float(it) for name, it in more.items()}
            for name, mean in worth.get("reports", {}).items():
                row[f"{prefix}{name} (report)" if prefix + name in row else prefix + name] = float(mean)
            if "reason" in worth:
                row[f"{prefix}reason"] = worth["reason"].removeprefix("error: ")
        yield row


def stepped(text: str) -> object:
    return float(text) if "." in text or "e" in text else exact(text)
