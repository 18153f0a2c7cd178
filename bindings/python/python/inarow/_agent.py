"""A player for the environments of reinforcement learning."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any

from ._checks import LARGEST, limits, within
from ._engine import FULL_STRENGTH, Engine
from ._position import Move, Position, as_position


class Agent:
    """A function from an observation to a move, at a `level` from 1 to 10.

    With a `seed`, a position always gets the same move, unless a clock ends the search. With none, play varies.
    The limits are those of `Engine.search`.
    """

    def __init__(
        self,
        game: str = "connect4",
        level: int = FULL_STRENGTH,
        seed: int | None = None,
        *,
        depth: int | None = None,
        nodes: int | None = None,
        seconds: float | None = None,
    ) -> None:
        # The table is emptied for each move, and the lower levels search little.
        self._engine = Engine(game, hash_mb=16 if level == FULL_STRENGTH else 1, level=level)
        self._limits = limits(depth, nodes, seconds)
        self._level = level
        self._seed = None if seed is None else within("seed", seed, 0, LARGEST)

    def __call__(self, observation: Any, configuration: Mapping[str, Any] | None = None) -> Move:
        """The move for a `Position` or a board, or the action for an environment.

        It takes PettingZoo's observations, OpenSpiel's states, and Kaggle's observation and configuration.
        """
        game = self._engine.game
        if isinstance(observation, Mapping) and "board" in observation:
            position = _from_kaggle(observation, configuration, game)
        elif isinstance(observation, Mapping) and "observation" in observation:
            position = _from_pettingzoo(observation["observation"], game)
        elif isinstance(observation, Mapping):
            raise ValueError(f"the observation has {list(observation)}; expected 'observation' or 'board'")
        elif hasattr(observation, "observation_string"):
            position = _from_openspiel(observation, game)
        else:
            return self._move(as_position(observation, game))
        return position.move_index(self._move(position))

    def _move(self, position: Position) -> Move:
        # The system's randomness differs between forked processes, where a generator's would not.
        seed = int.from_bytes(os.urandom(8), "little") if self._seed is None else self._seed
        return self._engine._move_afresh(position, self._limits, seed)

    def __repr__(self) -> str:
        return f"Agent({self._engine.game!r}, level={self._level}, seed={self._seed})"


def _from_kaggle(
    observation: Mapping[str, Any], configuration: Mapping[str, Any] | None, game: str
) -> Position:
    import json

    sizes = {
        key: value for key, value in (configuration or {}).items() if key in ("columns", "rows", "inarow")
    }
    fields = {key: observation[key] for key in ("board", "mark") if key in observation}
    text = json.dumps({"observation": fields, "configuration": sizes}, default=lambda array: array.tolist())
    return Position.parse(text, game, "kaggle")


def _from_pettingzoo(observation: Any, game: str) -> Position:
    """The first plane has the mover's stones, and the second the opponent's."""
    import numpy as np

    planes = np.asarray(observation)
    if planes.ndim != 3 or planes.shape[2] != 2:
        raise ValueError(f"the shape of the observation is {planes.shape}; expected (height, width, 2)")
    own, other = planes[..., 0], planes[..., 1]
    if own.sum() < other.sum():
        return Position.from_array(other + 2 * own, game, "o")
    return Position.from_array(own + 2 * other, game, "x")


def _from_openspiel(state: Any, game: str) -> Position:
    """The state's text has the top row first, in every game of k in a row."""
    rows = state.observation_string(0).split()
    return Position.from_array([[".xo".find(cell) % 4 for cell in row] for row in rows], game)
