"""`duelist judge`: Dragon beside a plain C++ solution, and the throughput of Mushmom and Silksong."""

import random
from collections.abc import Callable
from pathlib import Path

from harness import BENCH, ROOT, Bench, BenchError, Command, Timing, print_table, require_same

OFFICIAL_LARGE = ROOT.parent / "shared/official/dragon-large.in"
TARGET_RATIO = 4
LIMIT = 10**18
# A Dragon input takes milliseconds, so it needs many more runs than a million cases do.
DRAGON_ROUNDS_FACTOR = 10

Case = tuple[int, int, int, int]


def run(bench: Bench) -> None:
    dragon(bench)
    throughput(bench)


def judge_commands(bench: Bench, fight: str, cases: Path) -> list[Command]:
    """With all threads, and with one."""
    return [Command([bench.duelist, "judge", fight, *threads], cases) for threads in ([], ["--threads", "1"])]


def milliseconds(timing: Timing) -> str:
    return f"{timing.best * 1e3:.2f} ({timing.median * 1e3:.2f})"


def dragon(bench: Bench) -> None:
    inputs = [BENCH / "inputs/dragon-worst.in"]
    if OFFICIAL_LARGE.exists():
        inputs.insert(0, OFFICIAL_LARGE)
    else:
        print(f"\nSkipping the official large set: {OFFICIAL_LARGE} is not there.")
    peer = bench.compile(BENCH / "peers/dragon_baseline.cpp")
    rounds = bench.rounds * DRAGON_ROUNDS_FACTOR
    rows = []
    for cases in inputs:
        timings = bench.race([Command([peer], cases), *judge_commands(bench, "dragon", cases)], rounds)
        require_same(cases.name, [cases.with_suffix(".ans"), *(timing.output for timing in timings)])
        theirs, *ours = timings
        ratios = [f"{theirs.best / timing.best:.1f} ({theirs.median / timing.median:.1f})" for timing in ours]
        verdict = "met" if theirs.best >= TARGET_RATIO * ours[0].best else "MISSED"
        rows.append([cases.name, *map(milliseconds, timings), *ratios, verdict])
    header = ["Input", "Peer, ms", "All threads, ms", "One thread, ms", "Ratio, all", "Ratio, one"]
    print_table(f"Dragon: best (median) of {rounds} runs", [*header, f"{TARGET_RATIO} times"], rows)


def any_size(chance: random.Random) -> int:
    """Every number of digits is equally likely. Uniform values would make nearly every fight last a turn or two."""
    return chance.randint(1, 10 ** chance.randint(1, 18))


def mushmom_case(chance: random.Random) -> Case:
    return any_size(chance), any_size(chance), any_size(chance), any_size(chance)


def silksong_case(chance: random.Random) -> Case:
    """Always A < H < A + B, the range that needs the Euclid-like recursion."""
    health = chance.randint(2, LIMIT)
    first = chance.randint(1, health - 1)
    return health, first, chance.randint(health - first + 1, LIMIT), chance.randint(0, LIMIT)


def write_cases(path: Path, count: int, make_case: Callable[[random.Random], Case]) -> None:
    chance = random.Random(1)
    with path.open("w") as file:
        file.write(f"{count}\n")
        file.writelines("{} {} {} {}\n".format(*make_case(chance)) for _ in range(count))


def throughput(bench: Bench) -> None:
    cases = bench.scratch / "cases.in"
    rows = []
    for fight, make_case in (("mushmom", mushmom_case), ("silksong", silksong_case)):
        for count in (100_000, 1_000_000):
            write_cases(cases, count, make_case)
            commands = judge_commands(bench, fight, cases)
            timings = bench.race(commands, bench.rounds)
            require_same(f"{count} {fight} cases", [timing.output for timing in timings])
            if timings[0].output.read_bytes().count(b"\n") != count:
                raise BenchError(f"{fight} did not give {count} answers")
            rates = [f"{round(count / timing.best, -3):,.0f}" for timing in timings]
            rows.append([fight, f"{count:,}", *rates, f"{bench.peak_memory(commands[0]) / 2**20:.1f}"])
    header = ["Fight", "Cases", "Cases/s, all threads", "Cases/s, one thread", "Peak memory, MiB"]
    print_table(f"Mushmom and Silksong: best of {bench.rounds} runs", header, rows)
