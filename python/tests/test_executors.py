"""A sweep on an executor gives the rows that it gives alone."""

import itertools
import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest
from dask.distributed import Client

import duelist

RULES = "param n = 1\nparam m = 1\nvar x = 12 / n\naction a { x -= m }\nwin x <= 0\nminimize turns"


@pytest.fixture(scope="module")
def client():
    with Client(n_workers=2, threads_per_worker=1, processes=True, dashboard_address="127.0.0.1:0") as client:
        assert len(set(client.run(os.getpid).values()) - {os.getpid()}) == 2
        yield client


@pytest.fixture(params=["threads", "processes", "dask"])
def executor(request):
    if request.param == "dask":
        yield request.getfixturevalue("client")
        return
    spawning = multiprocessing.get_context("spawn")
    with ThreadPoolExecutor(2) if request.param == "threads" else ProcessPoolExecutor(2, spawning) as pool:
        yield pool


def test_the_rows_are_the_same_and_in_the_same_order(executor):
    dragon, own = duelist.load("dragon"), duelist.parse(RULES)
    for fight, roster, grid in [
        (dragon, None, {"Ad": "1..100", "Hk": range(1, 40), "Ak": [3, 5]}),
        (dragon, [{"name": f"boss {n}", "Hk": n} for n in range(1, 300)], {"Ad": "1..7"}),
        (dragon.with_options(beside=["reckless"]), None, {"Ad": [4, 8], "Ak": 5}),
        (own, [{"n": 1}, {"n": 0}, {"n": None}, {"n": 4}], {"m": "1..3"}),
        (own, None, {"n": 3}),
    ]:
        assert list(fight.sweep(roster, executor=executor, **grid)) == list(fight.sweep(roster, **grid))


def test_an_endless_sweep_yields_its_first_rows(executor):
    rows = duelist.load("silksong").sweep(H="1..1e18", executor=executor)
    assert [row["H"] for row in itertools.islice(rows, 500)] == list(range(1, 501))


def test_bad_input_is_refused_at_the_call():
    with ThreadPoolExecutor(1) as pool, pytest.raises(duelist.Error, match="Add"):
        duelist.load("dragon").sweep(Add="1..3", executor=pool)
    with pytest.raises(TypeError, match="executor"):
        duelist.load("dragon").sweep(Ad="1..3", executor=4)


def test_a_parameter_may_still_be_called_executor():
    fight = duelist.parse(RULES.replace("param m", "param executor").replace("-= m", "-= executor"))
    assert [row["value"] for row in fight.sweep(executor=[1, 2])] == [12, 6]


def test_a_fight_and_its_answer_travel(client):
    fight = duelist.load("knight")
    answer = fight.solve(attack=50)
    assert client.submit(fight.solve, attack=50).result() == answer
    assert client.submit(str, answer).result() == str(answer)
