"""An exact solver for turn-based fights.

>>> import duelist
>>> answer = duelist.load("dragon").solve(Hd=50, Hk=10**9)
>>> answer.status, answer.value
('solved', 224999999)
"""

from ._core import VERSION, Error
from ._fight import Fight, bundled, load, parse
from ._outlook import Estimate, Outlook, Report, Simulation
from ._plan import Plan
from ._results import Advice, Answer, FightWarning, Found, Mixes, Move, Replay

__version__ = VERSION

__all__ = [
    "Advice",
    "Answer",
    "Error",
    "Estimate",
    "Fight",
    "FightWarning",
    "Found",
    "Mixes",
    "Move",
    "Outlook",
    "Plan",
    "Replay",
    "Report",
    "Simulation",
    "bundled",
    "load",
    "parse",
]
