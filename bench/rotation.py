"""`duelist solve` on two raid rotations: how good a plan and how close a bound it has in 20 seconds."""

import json
import subprocess
import time

from harness import BENCH, Bench, BenchError, print_table

SECONDS = 20
# The fight, the parameter for its length, and for each length the best value, where another program has proved it.
FIGHTS: list[tuple[str, str, dict[int, int | None]]] = [
    ("ffxiv_warrior", "gcds", {12: 9921, 20: 14421, 60: 38775, 150: 92846}),
    ("warlock", "casts", dict.fromkeys([12, 20, 60, 150])),
]


def run(bench: Bench) -> None:
    rows = [row(bench, name, knob, turns, best) for name, knob, bests in FIGHTS for turns, best in bests.items()]
    header = ["Fight", "Turns", "Plan", "Best", "Bound", "Gap", "Seconds"]
    print_table(f"Long rotations: one thread, at most {SECONDS} s", header, rows)


def row(bench: Bench, name: str, knob: str, turns: int, best: int | None) -> list[str]:
    command = [str(bench.duelist), "solve", str(BENCH / f"inputs/{name}.fight"), f"{knob}={turns}"]
    command += ["--json", "--threads", "1", "--time-limit", str(SECONDS)]
    start = time.perf_counter()
    # A stopped answer has an exit status of its own.
    result = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    seconds = time.perf_counter() - start
    answer = json.loads(result.stdout or "{}")
    is_solved = answer.get("status") == "solved"
    upper = answer.get("value" if is_solved else "upper")
    if answer.get("value") is None or upper is None:
        raise BenchError(f"{name} has no plan or no bound for {turns} turns")
    value, bound = int(answer["value"]), int(upper)
    if best is not None and not value <= best <= bound:
        raise BenchError(f"the answers to {name} differ for {turns} turns")
    gap = "proved" if is_solved else f"{bound / value - 1:.1%}"
    return [name, str(turns), f"{value:,}", f"{best:,}" if best else "", f"{bound:,}", gap, f"{seconds:.1f}"]
