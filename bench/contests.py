"""Published contest problems, solved from their rules on seeded inputs, beside a solution that knows each one."""

import json
import os
import random
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from harness import BENCH, Bench, BenchError, print_table
from peers import contest_peers

SECONDS = 10
STOPPED = 3

Parameters = dict[str, Any]


@dataclass(frozen=True)
class Problem:
    """`name` is a bundled fight or a file in `inputs/contest`, and a function of `contest_peers`."""

    name: str
    # Of its lists, the largest last.
    sizes: list[int]
    draw: Callable[[random.Random, int], Parameters]


def numbers(dice: random.Random, count: int, most: int, least: int = 1) -> list[int]:
    return [dice.randint(least, most) for _ in range(count)]


def katana(dice: random.Random, size: int) -> Parameters:
    swung = numbers(dice, size, 5_000)
    return {"health": 10**9, "swung": swung, "thrown": [dice.randint(it, 3 * it) for it in swung]}


def volley(dice: random.Random, size: int) -> Parameters:
    health = numbers(dice, size, 10**8, 5 * 10**7)
    health[0] -= sum(health) % 9 * dice.choice([0, 1, 1])
    return {"health": health}


def finalboss(dice: random.Random, size: int) -> Parameters:
    parameters: Parameters = {"boss_health": 1000 * size, "blows": numbers(dice, size, 200)}
    parameters |= {name: 1000 for name in ("max_hp", "max_mana", "max_rage")}
    parameters |= {name: dice.randint(150, 800) for name in ("hp_gain", "mana_gain", "rage_gain", "plain_damage")}
    for kind in ("spell", "skill"):
        costs = parameters[f"{kind}_cost"] = numbers(dice, 10, 1000, 100)
        parameters[f"{kind}_damage"] = [cost * dice.randint(5, 10) for cost in costs]
    return parameters


def lasthit(dice: random.Random, size: int) -> Parameters:
    shot, tower = numbers(dice, 2, 60, 20)
    return {"shot": shot, "tower": tower, "health": numbers(dice, size, 200), "bounty": numbers(dice, size, 10**6)}


def chant(dice: random.Random, size: int) -> Parameters:
    arrival = sorted(dice.sample(range(1, 10**9), size))
    return {"arrival": arrival, "health": [dice.randint(1, min(it, 2 * 10**7)) for it in arrival]}


def lists(fixed: Parameters, **most: int) -> Callable[[random.Random, int], Parameters]:
    return lambda dice, size: fixed | {name: numbers(dice, size, limit) for name, limit in most.items()}


PROBLEMS = [
    Problem("alternate", [100, 1_000], lists({"health": 10**9}, damage=1_000)),
    Problem("katana", [10_000, 100_000], katana),
    Problem("cooldowns", [2, 10_000, 100_000], lists({"health": 200_000}, damage=2, period=200_000)),
    Problem("fireballs", [10], lists({"direct": 2, "splash": 1}, health=15)),
    Problem("volley", [3], volley),
    Problem("widespread", [3, 30], lists({"direct": 700, "splash": 2}, health=10**9)),
    Problem(
        "outfit", [3], lambda dice, size: lists({"hero": numbers(dice, 3, 20)}, monster=100, price=100)(dice, size)
    ),
    Problem("tower", [10_000, 100_000], lambda dice, size: {"hard": numbers(dice, size, 1, 0)}),
    Problem("bonus", [10_000, 100_000], lists({}, strength=10**9)),
    Problem("battles", [300, 3_000], lists({"health": 3_000, "magic": 3_000}, wound=6, drain=6)),
    Problem("lasthit", [10, 100], lasthit),
    Problem("finalboss", [100, 1_000], finalboss),
    Problem("spellbook", [100, 1_000], lists({"health": 10_000}, damage=10_000, cost=10_000)),
    Problem("hydra", [100], lists({"start": 10**9}, cut=1_000, regrown=1_000)),
    Problem(
        "escape", [1], lambda dice, _: {"start_mana": dice.randint(0, 1000), "distance": 5 * 10**6, "seconds": 300_000}
    ),
    Problem("chant", [100], chant),
]


def run(bench: Bench) -> None:
    rows = []
    for problem in PROBLEMS:
        for size in problem.sizes:
            cases = [problem.draw(random.Random(seed), size) for seed in range(bench.rounds)]
            proved, seconds, memory = zip(*(solve(bench, problem.name, case) for case in cases), strict=True)
            figures = [f"{sum(proved)} of {len(cases)}", f"{max(seconds):.2f}", f"{max(memory) / 2**20:.0f}"]
            rows.append([f"`{problem.name}`", f"{size:,}", *figures])
    print_table("Contest problems, on one thread", ["Fight", "Size", "Proved", "Slowest, s", "Memory, MiB"], rows)


def solve(bench: Bench, name: str, parameters: Parameters) -> tuple[bool, float, int]:
    """Whether the answer was proved, the seconds, and the peak memory in bytes."""
    file, words = BENCH / f"inputs/contest/{name}.fight", []
    for key, value in parameters.items():
        if isinstance(value, list):
            (bench.scratch / key).write_text(" ".join(map(str, value)))
        words.append(f"{key}=@{bench.scratch / key}" if isinstance(value, list) else f"{key}={value}")
    report, limits = bench.scratch / "peak-memory", ["--threads", "1", "--time-limit", str(SECONDS)]
    command = [bench.duelist, "solve", file if file.exists() else name, *words, "--json", *limits]
    probe, start = bench.compile(BENCH / "peak_memory.cpp"), time.perf_counter()
    result = subprocess.run([probe, report, *command], stdout=subprocess.PIPE, text=True, check=False)
    seconds = time.perf_counter() - start
    if result.returncode not in (0, STOPPED):
        raise BenchError(f"{name} exited with {result.returncode}")
    answer, expected = json.loads(result.stdout), getattr(contest_peers, name)(**parameters)
    if result.returncode == 0 and answer.get("value") != (None if expected is None else str(expected)):
        raise BenchError(f"{name} gives {answer['status']} {answer.get('value')}, not {expected}")
    return result.returncode == 0, seconds, int(report.read_text()) * (1 if os.uname().sysname == "Darwin" else 1024)
