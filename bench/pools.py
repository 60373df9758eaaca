"""`duelist solve --exact` on large pools of dice, beside icepool."""

import json
from fractions import Fraction

from harness import BENCH, Bench, BenchError, Command, install, print_table

ICEPOOL = "icepool==2.1.3"
LEAST_RATIO = 10
# Keep, kept, thrown, sides, the explosions that icepool needs for an exact answer, and the total to reach.
QUESTIONS = [("kh", 50, 100, 20, 0, 780), ("kl", 15, 30, 100, 0, 390), ("kh", 10, 20, 10, 9, 100)]


def run(bench: Bench) -> None:
    python, fight, rows = install(ICEPOOL), bench.scratch / "pool.fight", []
    for question in QUESTIONS:
        keep, kept, thrown, sides, explosions, total = question
        test = f"{thrown}d{sides}{'!' if explosions else ''}{keep}{kept} >= {total}"
        fight.write_text(f"var hit = false; action throw {{ hit = {test} }}; win hit; maximize chance within 1 turn")
        ours = Command([bench.duelist, "solve", fight, "--exact", "--brief", "--json"])
        theirs = Command([python, BENCH / "peers/icepool_peer.py", *map(str, question)])
        own, peer = bench.race([ours, theirs], min(bench.rounds, 3))
        if Fraction(json.loads(own.output.read_text())["value"]) != Fraction(peer.output.read_text().strip()):
            raise BenchError(f"the answers to {test} differ")
        ratio = peer.best / own.best
        verdict = "met" if ratio >= LEAST_RATIO else "missed"
        rows.append([f"`{test}`", f"{peer.best:.2f}", f"{own.best:.3f}", f"{ratio:.0f}", verdict])
    print_table("Pools: best seconds", ["Question", "icepool", "duelist", "Ratio", "Target of 10"], rows)
