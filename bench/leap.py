"""Time against size for leap, search and DIDP, and the official dragon cases from the rules alone."""

import dataclasses
import json
import statistics
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from harness import BENCH, ROOT, Bench, BenchError, Command, capture, install, print_table
from search import DIDP, FIGHTS, ROWS, STOPPED, Row

EXPONENTS = [2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 15, 18]
SECONDS = 10
SOLVERS = ["leap", "search", "DIDP"]
PLOT = ROOT / "target/leap.svg"

# Seconds by exponent, for each solver.
Curves = dict[str, dict[int, float]]


def run(bench: Bench) -> None:
    python = install(DIDP, "matplotlib")
    panels = {}
    for row in (ROWS[0], ROWS[2]):
        title = " ".join(f"{name}={value}" for name, value in row.parameters(10**6).items())
        curves = panels[row.fight] = climb(bench, python, row)
        cells = [[f"{curves[it][power]:.3f}" if power in curves[it] else "" for it in SOLVERS] for power in EXPONENTS]
        table = [[f"10^{power}", *times] for power, times in zip(EXPONENTS, cells, strict=True)]
        print_table(f"{row.fight} (at 10^6: {title}): seconds, one run", ["n", *SOLVERS], table)
    data = bench.scratch / "curves.json"
    data.write_text(json.dumps(panels))
    capture([python, BENCH / "plot_sizes.py", data, PLOT])
    print(f"\nThe plot is {PLOT.relative_to(ROOT)}")
    official(bench)


def timed(arguments: Sequence[str | Path], *, may_crash: bool = False) -> tuple[float, dict[str, Any]]:
    """The answer is empty if the program ran out of time, or was a peer and crashed."""
    start = time.perf_counter()
    try:
        result = subprocess.run(arguments, stdout=subprocess.PIPE, text=True, check=False, timeout=SECONDS + 2)
    except subprocess.TimeoutExpired:
        return SECONDS, {}
    if may_crash and result.returncode != 0:
        return SECONDS, {}
    if result.returncode not in (0, STOPPED):
        raise BenchError(f"`{Command(arguments)}` exited with {result.returncode}")
    return time.perf_counter() - start, json.loads(result.stdout)


def solve(bench: Bench, fight: str, parameters: dict[str, int], *flags: str) -> tuple[float, dict[str, Any]]:
    values = [f"{name}={value}" for name, value in parameters.items()]
    limit = ["--time-limit", str(SECONDS)]
    return timed([bench.duelist, "solve", FIGHTS / f"{fight}.fight", *values, "--json", *limit, *flags])


def climb(bench: Bench, python: Path, row: Row) -> Curves:
    """Each solver goes up until it first fails to prove an answer in time."""
    curves: Curves = {solver: {} for solver in SOLVERS}
    running = list(SOLVERS)
    for power in EXPONENTS:
        values = set()
        for solver in list(running):
            if solver != "DIDP":
                seconds, answer = solve(bench, row.fight, row.parameters(10**power), "--engine", solver)
                value = answer["value"] if answer.get("status") == "solved" else None
            else:
                peer = dataclasses.replace(row, size=10**power).theirs(python, row.setting)
                seconds, answer = timed(peer.arguments, may_crash=True)
                value = str(answer["answer"]) if answer.get("proved") else None
            if value is None or seconds > SECONDS:
                running.remove(solver)
            else:
                curves[solver][power] = seconds
                values.add(value)
        if len(values) > 1:
            raise BenchError(f"the answers to {row.name(10**power)} differ: {values}")
    return curves


def official(bench: Bench) -> None:
    if not bench.official:
        print("\nThe official large set is left out; give its folder with --official.")
        return
    times = []
    answers = bench.official.with_suffix(".ans").read_text().splitlines()
    for case, expected in zip(bench.official.read_text().splitlines()[1:], answers, strict=True):
        parameters = dict(zip(["Hd", "Ad", "Hk", "Ak", "B", "D"], map(int, case.split()), strict=True))
        seconds, answer = solve(bench, "dragon", parameters)
        proved = {"solved": answer.get("value"), "unwinnable": "IMPOSSIBLE"}.get(answer.get("status", ""))
        if proved != expected.split()[-1]:
            raise BenchError(f"{case} gives {answer.get('status')} {answer.get('value')}, not {expected}")
        times.append(seconds)
    table = [[str(len(times)), f"{statistics.median(times):.3f}", f"{max(times):.3f}"]]
    print_table(f"{bench.official.name} from dragon.fight", ["Cases proved", "Median, s", "Slowest, s"], table)
