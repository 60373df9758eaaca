"""Prints the exact chance that a pool reaches a total. Arguments: keep, kept, thrown, sides, explosions, total."""

import sys

import icepool

kept, thrown, sides, explosions, total = map(int, sys.argv[2:])
die = icepool.d(sides).explode(depth=explosions) if explosions else icepool.d(sides)
pool = die.highest(thrown, kept) if sys.argv[1] == "kh" else die.lowest(thrown, kept)
print(pool.probability(">=", total))
