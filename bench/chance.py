"""`duelist solve` on the potions fight, beside Storm and beside a program written for that fight alone."""

import json
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

from harness import BENCH, ROOT, Bench, BenchError, Command, Timing, install, print_table

STORM = "stormpy==2.0.0"
FIGHT = ROOT / "crates/duelist/fights/potions.fight"
GIBIBYTE = 2**30
# The value alone is what the peers compute. The full report adds the policy and the fight's length.
WAYS = {"Brief": ["--brief"], "One thread": ["--brief", "--threads", "1"], "Full report": []}

Size = tuple[int, int, int]


@dataclass(frozen=True)
class Row:
    size: Size
    flags: list[str]
    # The least ratio of the peer's time to ours.
    target: Fraction
    # How far the peer's answer may lie outside our bounds.
    tolerance: Fraction

    def name(self) -> str:
        return " ".join([*map(str, self.size), *self.flags])

    def ours(self, bench: Bench) -> list[Command]:
        values = [f"{name}={value}" for name, value in zip("HKP", self.size, strict=True)]
        return [Command([bench.duelist, "solve", FIGHT, *values, "--json", *self.flags, *way]) for way in WAYS.values()]


DECIMAL = Row((200, 330, 3), [], Fraction(100), Fraction(2, 10**6))
EXACT = Row((100, 150, 2), ["--exact"], Fraction(10), Fraction(0))
LARGE = Row((2000, 3300, 20), [], Fraction(1, 3), Fraction(1, 10**11))


def run(bench: Bench) -> None:
    python = install(STORM)
    table = [beside_storm(bench, python, DECIMAL, "default"), beside_storm(bench, python, EXACT, "exact")]
    table.append(beside_baseline(bench, LARGE))
    header = ["Potions", "Peer", "Peer, ms", *(f"{way}, ms (ratio)" for way in WAYS), "Brief, MiB", "Full, MiB"]
    print_table(f"Chance beside peers: best of {bench.rounds} runs, Storm once each way", [*header, "Target"], table)


def last_object(output: Path) -> Any:  # noqa: ANN401
    return json.loads(output.read_text().splitlines()[-1])


def beside_storm(bench: Bench, python: Path, row: Row, mode: str) -> list[str]:
    """Storm takes seconds, so each of its two models runs once."""
    script: list[str | Path] = [python, BENCH / "peers/storm_peer.py", *map(str, row.size), "--mode", mode]
    timings = bench.race([Command(script), Command([*script, "--fused"])], 1)
    answers = [Fraction(last_object(timing.output)["answer"]) for timing in timings]
    seconds, peer = min(zip((timing.best for timing in timings), ("Storm", "Storm, fused"), strict=True))
    return cells(bench, row, peer, seconds, answers, bench.race(row.ours(bench), bench.rounds))


def beside_baseline(bench: Bench, row: Row) -> list[str]:
    baseline = bench.compile(BENCH / "peers/potions_baseline.cpp", ("-O3", "-march=native"))
    theirs, *ours = bench.race([Command([baseline, *map(str, row.size)]), *row.ours(bench)], bench.rounds)
    return cells(bench, row, "Baseline", theirs.best, [Fraction(last_object(theirs.output)["answer"])], ours)


def require_agreement(row: Row, theirs: list[Fraction], output: Path) -> None:
    ours = json.loads(output.read_text())
    if ours["status"] != "solved":
        raise BenchError(f"potions {row.name()} is {ours['status']}")
    lower, upper = (Fraction(ours.get(side, ours["value"])) for side in ("lower", "upper"))
    if upper - lower > (0 if row.tolerance == 0 else lower / 10**9):
        raise BenchError(f"the bounds on potions {row.name()} are too far apart")
    for answer in theirs:
        if not lower - row.tolerance <= answer <= upper + row.tolerance:
            raise BenchError(f"the answers to potions {row.name()} differ: {float(answer)} and {float(lower)}")


def cells(bench: Bench, row: Row, peer: str, seconds: float, answers: list[Fraction], ours: list[Timing]) -> list[str]:
    for timing in ours:
        require_agreement(row, answers, timing.output)
    brief, _, full = row.ours(bench)
    memories = [bench.peak_memory(brief), bench.peak_memory(full)]
    is_met = seconds / ours[0].best >= row.target and memories[0] < GIBIBYTE
    times = [f"{timing.best * 1e3:,.1f} ({seconds / timing.best:,.2f})" for timing in ours]
    sizes = [f"{memory / 2**20:,.1f}" for memory in memories]
    return [row.name(), peer, f"{seconds * 1e3:,.0f}", *times, *sizes, f"{row.target}: {'met' if is_met else 'MISSED'}"]
