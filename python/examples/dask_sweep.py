"""A sweep too large for one machine: Dask solves a chunk of the grid in each task."""

from collections.abc import Sequence
from typing import Any

import pandas
from dask.distributed import Client

import duelist


def solve_chunk(chunk: Sequence[int], fight: duelist.Fight, name: str, others: dict[str, Any]) -> pandas.DataFrame:
    return pandas.DataFrame(fight.sweep(**{name: chunk}, **others))


def sweep_on(client: Client, fight: duelist.Fight, chunk_size: int, /, **grid: Any) -> pandas.DataFrame:  # noqa: ANN401
    """The rows of `fight.sweep(**grid)`, with the first parameter's values cut into chunks."""
    name, values = next(iter(grid.items()))
    others = {other: grid[other] for other in grid if other != name}
    chunks = [values[start : start + chunk_size] for start in range(0, len(values), chunk_size)]
    # Dask already runs a task on each core.
    futures = client.map(solve_chunk, chunks, fight=fight.with_options(threads=1), name=name, others=others)
    frames: list[pandas.DataFrame] = client.gather(futures)
    return pandas.concat(frames, ignore_index=True)


if __name__ == "__main__":
    with Client(n_workers=2, threads_per_worker=1) as cluster:
        print(sweep_on(cluster, duelist.load("knight"), 5, attack=range(40, 60), boss_attack=range(10, 30)))
