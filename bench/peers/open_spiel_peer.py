"""Solves a game by OpenSpiel's value iteration, and prints the first player's value after the given moves.

Usage: open_spiel_peer.py GAME [MOVE ...], where a move of a simultaneous game is two actions, as in 3,1.
"""

import sys

import pyspiel
from open_spiel.python.algorithms.value_iteration import value_iteration

THRESHOLD = 1e-7


def main() -> None:
    game = pyspiel.load_game(sys.argv[1])
    values = value_iteration(game, -1, THRESHOLD, cyclic_game=True)
    state = game.new_initial_state()
    print(values[str(state)])
    for move in sys.argv[2:]:
        state.apply_actions([int(action) for action in move.split(",")])
        print(values[str(state)])


if __name__ == "__main__":
    main()
