"""Records, enums and imports, as Python sees them."""

import pickle
from fractions import Fraction
from pathlib import Path

import pytest

import duelist

RULES = """
enum Element { fire, water }
param chart = [[1, 0.5], [2, 1]]
param boss = {hp: 12, element: fire}
var foe = boss
action cast[e in Element] { foe.hp -= floor(2 * chart[e][foe.element]) }
win foe.hp <= 0
minimize turns
"""


def test_records_are_dicts_and_names_are_texts() -> None:
    fight = duelist.parse(RULES)
    assert fight.parameters == {"chart": [[1, Fraction(1, 2)], [2, 1]], "boss": {"hp": 12, "element": "fire"}}
    assert str(fight.solve().plan) == "cast[water]*3"
    assert fight.solve(boss={"hp": 12, "element": "water"}).value == 6
    assert fight.replay("cast[fire]").state == {"foe": {"hp": 10, "element": "fire"}}


def test_a_sweep_and_a_roster_set_parts() -> None:
    fight = duelist.parse(RULES)
    assert [row["value"] for row in fight.sweep(None, **{"boss.hp": range(4, 6)}, chart=[[1, 1], [1, 1]])] == [2, 3]
    assert [row["value"] for row in fight.sweep([{"boss.hp": 4}, {"boss.element": "water"}])] == [1, 6]


def test_a_text_reads_files_only_if_allowed_and_a_pickle_needs_none(tmp_path: Path) -> None:
    library, text = tmp_path / "troll.fight", 'import "troll.fight"\naction jab { troll -= 3 }\nminimize turns'
    library.write_text("var troll = 9\nwin troll <= 0")
    (tmp_path / "duel.fight").write_text(text)
    with pytest.raises(duelist.Error, match="reads no files"):
        duelist.parse(text, str(tmp_path / "duel.fight"))
    fights = [
        duelist.load(tmp_path / "duel.fight"),
        duelist.parse(text, folder=tmp_path),
        duelist.parse(text, imports={"troll.fight": library.read_text()}),
    ]
    library.unlink()
    assert [pickle.loads(pickle.dumps(fight)).solve().value for fight in fights] == [3, 3, 3]
