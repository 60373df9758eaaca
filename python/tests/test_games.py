from fractions import Fraction

import pytest

import duelist

PENNIES = """
simultaneous
param prize = 3
var gold = 0
action heads { if chose(up) { gold = prize } }; action tails { if chose(down) { gold = 1 } }
enemy action up { }; enemy action down { }
enemy strategy high { up }
strategy bold { heads }; strategy meek { tails }
maximize gold within 1 turn
"""


def test_picks_made_at_once_are_mixed():
    game = duelist.parse(PENNIES).with_options(exact=True)
    answer = game.solve()
    assert (answer.value, answer.mixes.player) == (Fraction(3, 4), {"heads": 0.25, "tails": 0.75})
    assert game.advise().payoffs["heads", "up"] == 3
    assert game.with_options(enemy="high").solve(prize=7).value == 7


def test_reports_reach_answers_and_sweeps():
    game = duelist.parse(PENNIES).with_options(reports={"rich": "gold > 1"})
    assert game.solve().reports["rich"].mean == pytest.approx(1 / 16)
    assert [row["rich"] for row in game.sweep(prize=[1, 3])] == pytest.approx([0, 1 / 16])


def test_ranked_goals_give_every_value():
    rules = "var hp = 9; var foe = 4; action wild { hp -= 3; foe -= 2 }; action neat { hp -= 1; foe -= 2 }"
    assert duelist.parse(f"{rules}; win foe <= 0; minimize turns then maximize hp").solve().values == (2, 7)


def test_a_start_at_the_choice_skips_before():
    fight = duelist.parse("var card = 0; before { card = 1d6 }; action keep { }; maximize card within 1 turn")
    assert fight.with_options(state={"card": 5}, at_choice=True, exact=True).solve().value == 5


def test_a_simulation_is_near_the_truth_and_compares_strategies():
    game = duelist.parse(PENNIES).with_options(enemy="random", fights=20_000, seed=3)
    best = game.simulate()
    assert best.fights == 20_000
    assert abs(best.value - 1.5) < 4 * best.standard_error
    bold, meek = game.compare(["bold", "meek"])
    assert meek.difference.value == pytest.approx(meek.value - bold.value)
