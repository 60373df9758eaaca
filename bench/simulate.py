"""`duelist simulate` beside a simulator that was written for one fight."""

import json
import math
import re

from harness import BENCH, Bench, BenchError, Command, print_table

FIGHTS = 2_000_000
LEAST_RATIO = 0.2
MOST_ERRORS = 4


def run(bench: Bench) -> None:
    simulator = bench.compile(BENCH / "peers/dnd_dragon_sim.cpp", ("-O3", "-march=native"))
    ours = [str(bench.duelist), "simulate", str(BENCH / "inputs/dnd_dragon.fight"), "--strategy=table", "--json"]
    commands = [Command([*ours, f"--fights={FIGHTS}", *flags]) for flags in (["--threads=1"], [])]
    theirs, single, shared = bench.race([Command([simulator, f"fights={FIGHTS}"]), *commands], bench.rounds)
    sample, printed = json.loads(single.output.read_text()), re.search(r"chance (\S+)", theirs.output.read_text())
    room = MOST_ERRORS * math.sqrt(2) * float(sample["standard_error"])
    if not printed or abs(float(printed[1]) - float(sample["value"])) > room:
        raise BenchError("the estimates differ")
    if sample != json.loads(shared.output.read_text()):
        raise BenchError("threads changed the estimate")
    speeds, ratio = [f"{FIGHTS / it.best:,.0f}" for it in (theirs, single, shared)], theirs.best / single.best
    header = ["Peer", "One thread", "All threads", "Ratio, one thread", f"Target of {LEAST_RATIO}"]
    print_table("Fights a second", header, [[*speeds, f"{ratio:.2f}", "met" if ratio >= LEAST_RATIO else "missed"]])
