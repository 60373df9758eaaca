"""`duelist solve` against an enemy who chooses, beside OpenSpiel's value iteration."""

import json
from fractions import Fraction
from pathlib import Path

from harness import BENCH, Bench, BenchError, Command, capture, install, print_table

PACKAGES = ("open-spiel==2.0.2", "cvxpy==1.10.0", "ecos==2.0.14")
LEAST_RATIO = 100
# OpenSpiel proves no bound on its error.
SLACK = 1e-4
# About the largest that OpenSpiel finishes in a minute or so.
PIG_TARGET = 40
COINS = 15
# A fight, and the most seconds that it may take.
ALONE = [("pig", 1), ("versus --precision 1e-6", 60)]


def run(bench: Bench) -> None:
    python = install(*PACKAGES)
    header = ["Game", "OpenSpiel", "duelist", "Ratio", f"Target of {LEAST_RATIO}"]
    print_table("Games: best seconds", header, [pig(bench, python), oshi_zumo(bench, python)])
    print_table("At real size", ["Fight", "Value", "Seconds", "Target"], [alone(bench, *case) for case in ALONE])


def ours(bench: Bench, *arguments: str | Path) -> Command:
    return Command([bench.duelist, "solve", *arguments, "--brief", "--json"])


def value_of(output: str) -> float:
    answer = json.loads(output)
    if answer["status"] != "solved":
        raise BenchError(f"a game is {answer['status']}")
    return float(Fraction(answer["value"]))


def beside(bench: Bench, python: Path, own: Command, game: str, *moves: str) -> tuple[list[str], float, list[float]]:
    """The row, our value, and the peer's values."""
    [theirs] = bench.race([Command([python, BENCH / "peers/open_spiel_peer.py", game, *moves])], 1)
    values = [float(line) for line in theirs.output.read_text().split()]
    [timing] = bench.race([own], bench.rounds)
    ratio = theirs.best / timing.best
    verdict = "met" if ratio >= LEAST_RATIO else "missed"
    row = [f"`{game}`", f"{theirs.best:.1f}", f"{timing.best:.3f}", f"{ratio:,.0f}", verdict]
    return row, value_of(timing.output.read_text()), values


def pig(bench: Bench, python: Path) -> list[str]:
    own = ours(bench, "pig", f"target={PIG_TARGET}")
    row, chance, [lead] = beside(bench, python, own, f"pig(winscore={PIG_TARGET})")
    if abs(2 * chance - 1 - lead) > SLACK:
        raise BenchError("the answers to Pig differ")
    return row


def oshi_zumo(bench: Bench, python: Path) -> list[str]:
    fight: list[str | Path] = [BENCH / "inputs/oshi_zumo.fight", f"coins={COINS}"]
    row, opening, theirs = beside(bench, python, ours(bench, *fight), f"oshi_zumo(coins={COINS},min_bid=1)", "3,1")
    # The opening is worth 0 by symmetry, so a later state is compared too.
    state = [f"--state={it}" for it in (f"mine={COINS - 3}", f"theirs={COINS - 1}", "wrestler=1")]
    later = value_of(capture(ours(bench, *fight, *state).arguments))
    if any(abs(own - peer) > SLACK for own, peer in zip((opening, later), theirs, strict=True)):
        raise BenchError("the answers to Oshi-Zumo differ")
    return row


def alone(bench: Bench, case: str, most: int) -> list[str]:
    [timing] = bench.race([ours(bench, *case.split())], bench.rounds)
    verdict = f"{most} s: {'met' if timing.best <= most else 'missed'}"
    return [f"`{case}`", f"{value_of(timing.output.read_text()):.7f}", f"{timing.best:.2f}", verdict]
