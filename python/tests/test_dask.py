"""The documented example, on a real cluster of two worker processes."""

import os
import runpy
from pathlib import Path

import pandas
from dask.distributed import Client

import duelist

EXAMPLE = Path(__file__).resolve().parents[1] / "examples/dask_sweep.py"


def test_chunks_on_two_processes_give_the_whole_sweep():
    sweep_on = runpy.run_path(str(EXAMPLE))["sweep_on"]
    fight, grid = duelist.load("knight"), {"attack": range(45, 62), "boss_attack": [10, 19, 60]}
    with Client(n_workers=2, threads_per_worker=1, processes=True, dashboard_address="127.0.0.1:0") as client:
        assert len(set(client.run(os.getpid).values()) - {os.getpid()}) == 2
        pandas.testing.assert_frame_equal(sweep_on(client, fight, 4, **grid), pandas.DataFrame(fight.sweep(**grid)))
        answer = fight.solve(attack=50)
        assert client.submit(fight.solve, attack=50).result() == answer
        assert client.submit(str, answer).result() == str(answer)
