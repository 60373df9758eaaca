"""Known answers, through the package. The library's tests run them all, so one of each kind will do here."""

import json
from fractions import Fraction
from pathlib import Path

import pytest

import duelist

CRATE = Path(__file__).resolve().parents[2] / "crates/duelist"
CORPUS = CRATE / "tests/corpus"


def one_of_each_kind():
    cases = {}
    for path in sorted(CORPUS.glob("*.jsonl")):
        for number, line in enumerate(path.read_text().splitlines(), 1):
            case = json.loads(line)
            kind = (case["fight"], case["status"], case.get("goal"), case.get("strategy"), "/" in case.get("value", ""))
            cases.setdefault(kind, pytest.param(case, id=f"{path.stem}-{number}"))
    return list(cases.values())


CASES = one_of_each_kind()


def test_the_corpus_is_there():
    assert len(CASES) > 40


@pytest.mark.filterwarnings("ignore::duelist.FightWarning")
@pytest.mark.parametrize("case", CASES)
def test_known_answer(case):
    name = case["fight"]
    folder = CORPUS if "/" in name else CRATE / "fights"
    fight = duelist.load(folder / name if name.endswith(".fight") else name)
    fight = fight.with_options(goal=case.get("goal"), strategy=case.get("strategy"), brief=True, time_limit=300)
    answer = fight.solve(**case["params"])
    assert answer.status == case["status"]
    expected = Fraction(case["value"]) if "value" in case else None
    if isinstance(answer.value, float):
        slack = Fraction(1, 10**12) if "." in case["value"] else 0
        assert case["chance"] and answer.lower - slack <= expected <= answer.upper + slack
    else:
        assert answer.value == expected
    if answer.plan:
        assert fight.replay(answer.plan, **case["params"]).value == expected
