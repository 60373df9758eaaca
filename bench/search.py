"""`duelist solve --engine search` beside DIDP, a general solver that is given dominance and bounds by hand."""

import itertools
import json
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness import BENCH, ROOT, Bench, BenchError, Command, install, print_table

DIDP = "didppy==0.11.1"
TARGET_RATIO = 20
SECONDS = 20
STOPPED = 3  # duelist's exit status at a limit
FIGHTS = ROOT / "crates/duelist/fights"

Setting = tuple[str, str]
SETTINGS: list[Setting] = list(itertools.product(["caasdy", "cabs"], ["all", "some", "none"]))


@dataclass(frozen=True)
class Row:
    fight: str
    size: int
    # The parameters at a size, in the order that the peer takes them.
    parameters: Callable[[int], dict[str, int]]
    # The peer's fastest --solver and --dominance, as `bench/run didp-settings` found them.
    setting: Setting

    def name(self, size: int) -> str:
        return " ".join([self.fight, *map(str, self.parameters(size).values())])

    def ours(self, bench: Bench, size: int, *flags: str) -> Command:
        values = [f"{name}={value}" for name, value in self.parameters(size).items()]
        fight = FIGHTS / f"{self.fight}.fight"
        return Command([bench.duelist, "solve", fight, *values, "--engine", "search", "--json", *flags])

    def theirs(self, python: Path, setting: Setting) -> Command:
        flags = ["--solver", setting[0], "--dominance", setting[1]]
        return Command([python, BENCH / "peers/didp_peer.py", *self.name(self.size).split(), *flags])


def dragon(buff: int) -> Callable[[int], dict[str, int]]:
    return lambda n: {"Hd": n, "Ad": 1, "Hk": n, "Ak": n * 2 // 5, "B": buff, "D": max(1, buff * n // 1000)}


def mushmom(size: int) -> dict[str, int]:
    return {"A": 10, "B": 4, "X": size, "Y": 1}


def wizard(scale: int) -> dict[str, int]:
    return {"health": 50 * scale, "boss_health": 58 * scale, "boss_damage": 9, "bleed": 1}


WIZARD = Row("wizard", 8, wizard, ("caasdy", "some"))
ROWS = [
    Row("dragon", 10_000, dragon(buff=1), ("cabs", "some")),
    Row("dragon", 1_000, dragon(buff=0), ("cabs", "some")),
    Row("mushmom", 100_000, mushmom, ("cabs", "all")),
    WIZARD,
]


def run(bench: Bench) -> None:
    beside_didp(bench)
    growth(bench)
    largest_wizard(bench)


def read(output: Path) -> Any:  # noqa: ANN401
    return json.loads(output.read_text())


def mebibytes(size: int) -> str:
    return f"{size / 2**20:,.1f}"


def beside_didp(bench: Bench) -> None:
    python = install(DIDP)
    table = []
    for row in ROWS:
        commands = [row.theirs(python, row.setting), row.ours(bench, row.size)]
        theirs, ours, single = bench.race([*commands, row.ours(bench, row.size, "--threads", "1")], bench.rounds)
        peer, answer = read(theirs.output), read(ours.output)
        if answer["status"] != "solved" or read(single.output)["value"] != answer["value"]:
            raise BenchError(f"{row.name(row.size)} was not solved alike on all threads and on one")
        if not peer["proved"]:
            raise BenchError(f"DIDP did not finish {row.name(row.size)} within its time limit; is the machine busy?")
        if str(peer["answer"]) != answer["value"]:
            raise BenchError(f"the answers to {row.name(row.size)} differ: {peer['answer']} and {answer['value']}")
        their_memory, our_memory = map(bench.peak_memory, commands)
        is_met = theirs.best >= TARGET_RATIO * ours.best and our_memory < their_memory
        times = [f"{timing.best * 1e3:,.1f}" for timing in (theirs, ours)]
        ratios = [f"{theirs.best / timing.best:,.1f}" for timing in (ours, single)]
        memories = [mebibytes(their_memory), mebibytes(our_memory)]
        table.append([row.name(row.size), answer["value"], *times, *ratios, *memories, "met" if is_met else "MISSED"])
    header = ["Fight", "Answer", "DIDP, ms", "Ours, ms", "Ratio", "Ratio, one thread", "DIDP, MiB", "Ours, MiB"]
    print_table(f"Search beside DIDP: best of {bench.rounds} runs", [*header, f"{TARGET_RATIO} times"], table)


def is_solved(command: Command) -> bool:
    """False if it stops at a limit."""
    result = subprocess.run(command.arguments, stdout=subprocess.PIPE, text=True, check=False)
    if result.returncode == STOPPED:
        return False
    if result.returncode != 0 or json.loads(result.stdout)["status"] != "solved":
        raise BenchError(f"`{command}` neither solved the fight nor stopped")
    return True


def measure(bench: Bench, row: Row, size: int, rounds: int) -> list[str]:
    command = row.ours(bench, size)
    [timing] = bench.race([command], rounds)
    value = read(timing.output)["value"]
    return [row.name(size), value, f"{timing.best * 1e3:,.1f}", mebibytes(bench.peak_memory(command))]


def growth(bench: Bench) -> None:
    table = []
    for row in ROWS:
        for size in (row.size, 10 * row.size):
            finishes = is_solved(row.ours(bench, size))
            table.append(measure(bench, row, size, bench.rounds) if finishes else [row.name(size), "stopped", "", ""])
    print_table(f"Ten times the size: best of {bench.rounds} runs", ["Fight", "Answer", "ms", "MiB"], table)


def largest_wizard(bench: Bench) -> None:
    """Doubles the scale until a run stops, and then halves the gap down to a tenth."""
    solved, stopped = 0, None
    while stopped is None or stopped - solved > max(1, solved // 10):
        scale = max(1, 2 * solved) if stopped is None else (solved + stopped) // 2
        if is_solved(WIZARD.ours(bench, scale, "--time-limit", str(SECONDS))):
            solved = scale
        else:
            stopped = scale
    table = [[f"{solved:,}", *measure(bench, WIZARD, solved, 1)]] if solved else []
    print_table(f"The largest wizard in {SECONDS} s", ["Scale", "Fight", "Answer", "ms", "MiB"], table)


def didp_settings(bench: Bench) -> None:
    """Runs DIDP once at each of its settings."""
    python = install(DIDP)
    table = []
    for row in ROWS:
        timings = bench.race([row.theirs(python, setting) for setting in SETTINGS], 1)
        cells = [f"{timing.best:.1f}" if read(timing.output)["proved"] else "stopped" for timing in timings]
        table.append([row.name(row.size), *cells, " ".join(row.setting)])
    print_table("DIDP at each setting: seconds", ["Fight", *map(" ".join, SETTINGS), "In use"], table)
