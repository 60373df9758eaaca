"""The package as its users meet it."""

import base64
import doctest
import itertools
import pickle
import signal
import subprocess
import sys
import threading
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import numpy
import pandas
import pytest

import duelist

ROOT = Path(__file__).resolve().parents[2]
DRAGON = duelist.load("dragon")
ECHO = duelist.parse(
    """
    param self = 1
    param time_limit = 1
    param costs = [1, 2]
    param doubled = false
    action go { }
    maximize (self * time_limit + sum(costs)) * (if doubled then 2 else 1) within 1 turns
    """
)


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        (0.1, Fraction(1, 10)),
        (1e18, 10**18),
        (1e-7, Fraction(1, 10**7)),
        (-3, -3),
        (Fraction(-1, 3), Fraction(-1, 3)),
        (Decimal("2.50"), Fraction(5, 2)),
        ("1e3 / 7", Fraction(1000, 7)),
        (numpy.int64(7), 7),
        (numpy.float64(0.3), Fraction(3, 10)),
        (numpy.float32(0.1), Fraction(1, 10)),
        (numpy.array(4), 4),
    ],
)
def test_a_number_means_what_it_prints(given, meant):
    value = ECHO.solve(self=given, costs=[0]).value
    assert (value, type(value)) == (meant, type(meant))


def test_a_parameter_may_have_any_name_and_kind():
    assert (
        ECHO.with_options(time_limit=5).solve(self=2, time_limit=3, costs=numpy.arange(4), doubled=numpy.True_).value
        == 24
    )
    assert ECHO.parameters == {"self": 1, "time_limit": 1, "costs": [1, 2], "doubled": False}


def test_a_rounded_value_is_a_float_between_true_bounds():
    vampires = duelist.load("vampires")
    rounded = vampires.solve()
    assert isinstance(rounded.value, float) and rounded.lower <= Fraction(8, 13) <= rounded.upper
    assert rounded.outlook.mean_turns == pytest.approx(40)
    assert vampires.with_options(exact=True).solve().value == Fraction(8, 13)
    assert vampires.with_options(precision=1e-3).solve().value == pytest.approx(8 / 13, rel=1e-3)
    with pytest.raises(duelist.Error, match="precision must be from"):
        vampires.with_options(precision=0)


def test_a_fraction_may_have_any_length():
    rules = "var x = 0\naction a { if chance(1e-18) { x += 1 } }\nwin x == 1\nmaximize chance within 300 turns"
    assert (
        duelist.parse(rules).with_options(exact=True, brief=True).solve().value == 1 - (1 - Fraction(1, 10**18)) ** 300
    )


def test_a_plan_iterates_lazily():
    answer = duelist.load("silksong").solve(H=10**18, A=1, B=10**18 - 1, S=10**18)
    assert answer.value > 10**35 and list(itertools.islice(answer.plan, 2)) == ["endure", "endure"]
    assert list(DRAGON.solve().plan) == ["attack", "attack", "cure", "attack", "attack"]


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: duelist.load("dargon"), "the nearest bundled fight is `dragon`"),
        (lambda: duelist.parse("var hp = 90%", "mine"), "mine:1:"),
        (lambda: DRAGON.solve(Hkk=1), "the nearest is `Hk`"),
        (lambda: DRAGON.solve(Hk=float("nan")), "finite"),
        (lambda: DRAGON.solve(Hk=10**5000), "<parameter Hk>"),
        (lambda: DRAGON.solve(Hk=range(10**18)), "one value"),
        (lambda: DRAGON.replay("atack"), "`attack`"),
        (lambda: DRAGON.sweep(Hkk=range(3)), "the nearest is `Hk`"),
        (lambda: DRAGON.sweep(Hk=range(0)), "empty"),
        (lambda: DRAGON.sweep([{"health": 1}]), "no column"),
        (lambda: DRAGON.find("least", "wins"), "one parameter with a range"),
        (lambda: DRAGON.with_options(engine="fast"), "one of auto"),
        (lambda: DRAGON.with_options(time_limit=-1), "seconds"),
        (lambda: DRAGON.with_options(threads=0), "from 1"),
    ],
)
def test_an_error_names_its_cause(call, words):
    with pytest.raises(duelist.Error) as caught:
        call()
    assert words in str(caught.value) and str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


def test_a_warning_points_at_the_caller():
    with pytest.warns(duelist.FightWarning, match="unused") as caught:
        duelist.parse("param unused = 1\naction a { }\nmaximize turns within 1 turns").solve()
    assert caught[0].filename == __file__


def test_replay_advise_and_find():
    replay = DRAGON.replay(["attack"] * 3)
    assert (replay.ending, replay.turns, replay.state["hp"]) == ("lost", 3, -4)
    best, *others = DRAGON.advise("attack*2").moves
    assert (best.action, best.value, best.gives_up, best.is_best) == ("cure", 5, 0, True)
    assert [move.status for move in others] == ["unwinnable"] * 3
    found = DRAGON.find("least", "not wins", Ak=range(1, 10**12), Hd=101, Hk=10**9)
    assert (found.found, found.answer.status, found.beside, found.is_bisected) == (51, "unwinnable", 50, True)
    assert DRAGON.find("greatest", "value < 0", Ak=[1, 2]).found is None
    potions = duelist.load("potions").with_options(seed=7)
    assert potions.replay(potions.replay().plan) == potions.replay()


def test_a_sweep_makes_a_data_frame():
    frame = pandas.DataFrame(
        DRAGON.with_options(beside=["reckless"]).sweep(Ad=numpy.array([5, 16]), Hd=11, Ak=range(5, 7))
    )
    assert list(frame.columns) == ["Ad", "Ak", "status", "value", "reckless_status", "reckless_value"]
    assert frame[["Ad", "Ak"]].values.tolist() == [[5, 5], [5, 6], [16, 5], [16, 6]]
    assert frame["value"].fillna(0).tolist() == [5, 0, 1, 1]
    rows = ECHO.sweep(self="0.5..1:0.5", costs=[[1], [2, 3]])
    assert [(row["self"], row["costs"], row["value"]) for row in rows] == [
        (0.5, [1], 1.5),
        (0.5, [2, 3], 5.5),
        (1, [1], 2),
        (1, [2, 3], 6),
    ]


def test_a_roster_passes_its_other_columns_through():
    roster = pandas.DataFrame({"name": ["imp", "ogre", "ghost"], "Hk": [None, 20, 0], "value": [1, 2, 3]})
    rows = list(DRAGON.sweep(roster))
    assert [(row["name"], row["value (input)"], row["status"], row["value"]) for row in rows] == [
        ("imp", 1, "solved", 5),
        ("ogre", 2, "solved", 5),
        ("ghost", 3, "error", None),
    ]
    assert "out of range" in rows[2]["reason"]


def test_endless_sweeps_are_lazy():
    assert next(itertools.islice(duelist.load("silksong").sweep(H=range(1, 10**18)), 9999, None))["H"] == 10_000
    assert [row["Ad"] for row in DRAGON.breakpoints(Hd=100, Ad=range(1, 10**12))] == [1, 2, 3, 4, 6, 8, 16]


def test_fights_and_results_pickle(tmp_path):
    path = tmp_path / "mine.fight"
    path.write_text(DRAGON.source, encoding="utf-16")
    fights = [DRAGON, duelist.load(path).with_options(strategy="reckless")]
    stored = pickle.dumps(fights)
    path.unlink()
    for fight, copy, engine in zip(fights, pickle.loads(stored), ["classic", "search"], strict=True):
        answer = pickle.loads(pickle.dumps(copy.solve()))
        assert (copy, answer, answer.engine) == (fight, fight.solve(), engine)
        assert list(answer.plan) == list(fight.solve().plan) and answer.svg() == fight.solve().svg()
    for result in (DRAGON.advise(), DRAGON.replay("attack"), DRAGON.find("least", "wins", Ad=range(1, 9))):
        assert pickle.loads(pickle.dumps(result)) == result


def test_a_notebook_shows_the_chart_and_names_stay_text():
    for answer in (duelist.parse(DRAGON.source, "<script>").solve(), duelist.load("potions").solve(H=20, K=30)):
        page = answer._repr_html_()
        chart = base64.b64decode(page.split("base64,")[1].split('"')[0]).decode()
        assert chart.startswith("<svg") and "<script>" not in page + chart
    assert "<img" not in DRAGON.solve(Ak=11)._repr_html_()


def test_other_threads_run_while_it_solves():
    slow = duelist.load("potions").with_options(time_limit=1, threads=1)
    solver = threading.Thread(target=lambda: slow.solve(H=10**9, K=10**9))
    solver.start()
    naps = 0
    while solver.is_alive():
        solver.join(0.001)
        naps += 1
    assert naps > 20


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a POSIX signal")
@pytest.mark.parametrize("call", ["solve(H=10**9, K=10**9)", "sweep(H=[10**9], K=10**9).__next__()"])
def test_ctrl_c_interrupts(call):
    script = f"""
import duelist, os, signal, threading
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Timer(0.3, os.kill, (os.getpid(), {int(signal.SIGINT)})).start()
try:
    duelist.load("potions").with_options(time_limit=0).{call}
except KeyboardInterrupt:
    print(duelist.load("dragon").solve().value)
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=120).stdout == "5\n"


def test_the_examples_in_the_docs_run():
    for results in (doctest.testmod(duelist), doctest.testfile(str(ROOT / "docs/python.md"), module_relative=False)):
        assert results.attempted > 0 and results.failed == 0


def test_a_column_names_its_parameter_as_people_write_it():
    knight = duelist.load("knight")
    [row] = knight.sweep([{"attack": 200, "Boss Health (HP)": 100, "attack (old)": 1, 7: "x"}])
    assert (row["value"], row["attack (old)"]) == (knight.solve(attack=200, boss_health=100).value, 1)
    with pytest.raises(duelist.Error, match=r"attack \(max\)"):
        knight.sweep([{"attack (min)": 1, "attack (max)": 2}])
