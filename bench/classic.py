"""`duelist judge`: Dragon beside a plain C++ solution, and the throughput of all three fights."""

import random
from collections.abc import Callable
from pathlib import Path

from harness import BENCH, Bench, BenchError, Command, Timing, print_table, require_same

TARGET_RATIO = 4
LIMIT = 10**18
# A Dragon input takes milliseconds, so it needs many more runs than a million cases do.
DRAGON_ROUNDS_FACTOR = 10

Case = tuple[int, ...]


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
    if bench.official:
        inputs.insert(0, bench.official)
    else:
        print("\nThe official large set is left out; give its folder with --official.")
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


def dragon_case(chance: random.Random) -> Case:
    """A long fight near the limits, with weak debuffs: solving outweighs reading, so threads show."""
    health, knight_health = chance.randint(9 * 10**11, 10**12), chance.randint(9 * 10**11, 10**12)
    return health, 1, knight_health, chance.randint(10**10, 4 * 10**11), 0, 1


def mushmom_case(chance: random.Random) -> Case:
    return any_size(chance), any_size(chance), any_size(chance), any_size(chance)


def silksong_case(chance: random.Random) -> Case:
    """H is just under A + B, where the Euclid-like recursion is deepest. Uniform values would end it at once."""
    damage, healing = chance.randint(LIMIT // 10, LIMIT // 2), chance.randint(LIMIT // 10, LIMIT // 2)
    return damage + healing - chance.randint(1, 1000), damage, healing, chance.randint(0, LIMIT)


def write_cases(path: Path, count: int, make_case: Callable[[random.Random], Case]) -> None:
    chance = random.Random(1)
    with path.open("w") as file:
        file.write(f"{count}\n")
        file.writelines(" ".join(map(str, make_case(chance))) + "\n" for _ in range(count))


def throughput(bench: Bench) -> None:
    cases = bench.scratch / "cases.in"
    rows = []
    for fight, make_case, counts in (
        ("dragon", dragon_case, [5_000]),
        ("mushmom", mushmom_case, [100_000, 1_000_000]),
        ("silksong", silksong_case, [100_000, 1_000_000]),
    ):
        for count in counts:
            write_cases(cases, count, make_case)
            commands = judge_commands(bench, fight, cases)
            timings = bench.race(commands, bench.rounds)
            require_same(f"{count} {fight} cases", [timing.output for timing in timings])
            if timings[0].output.read_bytes().count(b"\n") != count:
                raise BenchError(f"{fight} did not give {count} answers")
            rates = [f"{round(count / timing.best, -2):,.0f}" for timing in timings]
            rows.append([fight, f"{count:,}", *rates, f"{bench.peak_memory(commands[0]) / 2**20:.1f}"])
    header = ["Fight", "Cases", "Cases/s, all threads", "Cases/s, one thread", "Peak memory, MiB"]
    print_table(f"Random cases: best of {bench.rounds} runs", header, rows)
