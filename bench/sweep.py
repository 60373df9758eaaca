"""`duelist sweep` on one thread and on two, and its memory at ten times the rows."""

from dataclasses import dataclass

from harness import ROOT, Bench, BenchError, Command, print_table, require_same

TARGET = 1.7
# Memory is flat if ten times the rows take at most this much more.
FLAT = 1.5
# Runs its arguments twice at once.
TWICE = ["/bin/sh", "-c", '"$@" >/dev/null & "$@" && wait $!', "sh"]


@dataclass(frozen=True)
class Row:
    fight: str
    ranges: str
    # The same kind of fights, with a tenth of the rows or ten times as many.
    smaller: str
    larger: str
    rounds_factor: int

    def command(self, bench: Bench, ranges: str, threads: int) -> Command:
        fight = ROOT / "crates/duelist/fights" / self.fight if self.fight.endswith(".fight") else self.fight
        return Command([bench.duelist, "sweep", fight, *ranges.split(), "--format", "csv", "--threads", str(threads)])


DRAGON = "Hd=1000 Ad=10 B=1 D=1 Ak=1..1000"
KNIGHT = "attack=21..120"
ROWS = [
    Row("dragon", f"{DRAGON} Hk=1..1000", f"{DRAGON} Hk=1..1000", f"{DRAGON} Hk=1..10000", 10),
    Row(
        "knight.fight",
        f"{KNIGHT} boss_health=301..400",
        f"{KNIGHT} boss_health=310..400:10",
        f"{KNIGHT} boss_health=301..400",
        1,
    ),
]


def run(bench: Bench) -> None:
    speeds = ["Runs", "1 thread, cells/s", "2 threads, cells/s", "Ratio", "Ratio, 2 processes"]
    header = ["Sweep", "Cells", *speeds, "MiB", "10x rows, MiB", "Targets"]
    print_table("Sweeps: medians", header, [cells(bench, row) for row in ROWS])


def cells(bench: Bench, row: Row) -> list[str]:
    commands = [row.command(bench, row.ranges, threads) for threads in (1, 2)]
    rounds = bench.rounds * row.rounds_factor
    # Two processes share nothing, so their gain is all that the machine's second core has to give.
    one, two, apart = bench.race([*commands, Command([*TWICE, *commands[0].arguments])], rounds)
    require_same(row.fight, [one.output, two.output])
    lines = one.output.read_text().splitlines()[1:]
    if not all(",solved," in line or ",unwinnable," in line for line in lines):
        raise BenchError(f"a cell of {row.fight} is not proved")
    small, large = (bench.peak_memory(row.command(bench, ranges, 2)) for ranges in (row.smaller, row.larger))
    ratio = one.median / two.median
    speeds = [f"{len(lines) / timing.median:,.0f}" for timing in (one, two)]
    ratios = [f"{ratio:.2f}", f"{2 * one.median / apart.median:.2f}"]
    sizes = [f"{memory / 2**20:.1f}" for memory in (small, large)]
    verdict = "met" if ratio >= TARGET and large <= FLAT * small else "MISSED"
    return [row.fight, f"{len(lines):,}", str(rounds), *speeds, *ratios, *sizes, verdict]
