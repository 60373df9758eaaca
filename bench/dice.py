"""`duelist solve` on real games' fights with dice, beside programs that were each written for one of them."""

import json
import re
from fractions import Fraction
from pathlib import Path

from harness import BENCH, Bench, BenchError, Command, Timing, print_table

MEBIBYTE = 2**20
# The most that our time may be, as a multiple of the peer's.
TARGET = 10
# The peers print twelve digits, and prove none.
SLACK = Fraction(1, 10**11)

BESIDE_PEERS = ["poke_1v1", "osrs_vorkath", "dnd_dragon n=2 dragon_hp=90"]
QUICK = [
    "dq1_reset",
    "retry H=1000",
    "pig_fixed",
    "attrition reds=8 blues=7",
    "unfair",
    "infantry attackers=60 defenders=40",
    "fe_duel",
]
# In pairs, the second with ten times the states.
SIZES = ["retry H=1000", "retry H=3163", "osrs_vorkath boss_hp=150", "osrs_vorkath boss_hp=1500"]


def run(bench: Bench) -> None:
    header = ["Fight", "Peer, s", "All threads, s (ratio)", "One thread, s", "MiB", f"At most {TARGET} times"]
    title = f"best of {bench.rounds} runs"
    print_table(f"Dice beside special programs: {title}", header, [beside_peer(bench, case) for case in BESIDE_PEERS])
    for subject, cases in (("Loops and pools", QUICK), ("Ten times the states", SIZES)):
        print_table(f"{subject}: {title}", ["Fight", "s", "MiB"], [alone(bench, case) for case in cases])


def ours(bench: Bench, case: str, *flags: str) -> Command:
    name, *values = case.split()
    return Command([bench.duelist, "solve", BENCH / f"inputs/{name}.fight", *values, "--brief", "--json", *flags])


def bounds(case: str, output: Path) -> tuple[Fraction, Fraction]:
    answer = json.loads(output.read_text())
    if answer["status"] != "solved":
        raise BenchError(f"{case} is {answer['status']}")
    return Fraction(answer["lower"]), Fraction(answer["upper"])


def require_agreement(case: str, theirs: Timing, own: Timing) -> None:
    printed = re.search(r"value[= ]([0-9.]+)", theirs.output.read_text())
    lower, upper = bounds(case, own.output)
    if not printed or not lower * (1 - SLACK) <= Fraction(printed[1]) <= upper * (1 + SLACK):
        raise BenchError(f"the answers to {case} differ")


def beside_peer(bench: Bench, case: str) -> list[str]:
    name, *values = case.split()
    peer = Command([bench.compile(BENCH / f"peers/{name}.cpp", ("-O3", "-march=native")), *values])
    theirs, shared, single = bench.race([peer, ours(bench, case), ours(bench, case, "--threads", "1")], bench.rounds)
    for own in (shared, single):
        require_agreement(case, theirs, own)
    ratio, memory = shared.best / theirs.best, bench.peak_memory(ours(bench, case)) / MEBIBYTE
    times = [f"{theirs.best:.2f}", f"{shared.best:.2f} ({ratio:.1f})", f"{single.best:.2f}"]
    return [case, *times, f"{memory:,.0f}", "met" if ratio <= TARGET else "MISSED"]


def alone(bench: Bench, case: str) -> list[str]:
    [timing] = bench.race([ours(bench, case)], bench.rounds)
    bounds(case, timing.output)
    return [case, f"{timing.best:.2f}", f"{bench.peak_memory(ours(bench, case)) / MEBIBYTE:,.0f}"]
