"""A player for the environments of reinforcement learning."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any

from . import _native
from ._engine import FULL_STRENGTH, Engine
from ._position import Move, Position, as_position


class Agent:
    """A function from an observation to a move, at a `level` from 0 (at random) to 10.

    With a `seed`, a position always gets the same move, unless a clock ends the search. With none, play varies.
    The limits are those of `Engine.search`, and the files those of `Engine`.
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
        book_file: str | os.PathLike[str] | None = None,
        eval_file: str | os.PathLike[str] | None = None,
    ) -> None:
        # The table is emptied for each move, and the lower levels search little.
        hash_mb = 16 if level == FULL_STRENGTH else 1
        self._engine = Engine(game, hash_mb, 1, True, level, seed or 0, book_file, eval_file)
        self._limits, self._seed = (depth, nodes, seconds), seed
        # A bad limit raises here, and not at the first move.
        _native.Limits(*self._limits)

    def __call__(self, observation: Any, configuration: Mapping[str, Any] | None = None) -> Any:
        """The move for a `Position` or a board, or the action for an environment.

        It takes PettingZoo's observations, OpenSpiel's states, and Kaggle's observation and configuration.

        A batch gets an array of indices, as in `Labels`. It holds positions, boards, or planes: the mover's stones and
        the opponent's, of shape (height, width, 2) or (2, height, width). Planes by themselves must have the first
        shape, and get one index.
        """
        game = self._engine.game
        if isinstance(observation, Mapping) and "board" in observation:
            position = _from_kaggle(observation, configuration, game)
        elif isinstance(observation, Mapping) and "observation" in observation:
            position = _from_planes(observation["observation"], game)
        elif isinstance(observation, Mapping):
            raise ValueError(f"the observation has {list(observation)}; expected 'observation' or 'board'")
        elif hasattr(observation, "observation_string"):
            position = _from_openspiel(observation, game)
        elif isinstance(observation, Position):
            return self._move(observation)
        else:
            return self._answer_array(observation)
        return position.move_index(self._move(position))

    def _answer_array(self, boards: Any) -> Any:
        import numpy as np

        game = self._engine.game
        boards, shape = np.asarray(boards), Position(game).shape
        if boards.shape == (*shape, 2):
            return self({"observation": boards})
        forms = (shape, (shape[0] * shape[1],), (*shape, 2), (2, *shape))
        has_positions = boards.ndim == 1 and all(isinstance(board, Position) for board in boards)
        if not has_positions and (boards.shape[1:] not in forms or boards.shape == shape):
            return self._move(as_position(boards, game))
        indices = np.empty(len(boards), np.int64)
        for row, board in enumerate(boards):
            try:
                position = _from_planes(board, game) if np.ndim(board) == 3 else as_position(board, game)
                indices[row] = position.move_index(self._move(position))
            except ValueError as error:
                raise ValueError(f"board {row}: {error}") from None
        return indices

    def _move(self, position: Position) -> Move:
        # The system's randomness differs between forked processes, where a generator's would not.
        seed = int.from_bytes(os.urandom(8), "little") if self._seed is None else self._seed
        return self._engine._core.search(position, _native.Limits(*self._limits), seed=seed).best

    def __repr__(self) -> str:
        return f"Agent({self._engine.game!r}, level={self._engine.level}, seed={self._seed})"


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


def _from_planes(observation: Any, game: str) -> Position:
    """The first plane has the mover's stones, and the second the opponent's."""
    import numpy as np

    planes = np.asarray(observation)
    if planes.shape == (2, *Position(game).shape) and planes.shape[:2] != Position(game).shape:
        planes = np.moveaxis(planes, 0, 2)
    if planes.ndim != 3 or planes.shape[2] != 2:
        raise ValueError(f"the shape of the observation is {planes.shape}; expected (height, width, 2)")
    own, other = planes[..., 0], planes[..., 1]
    if own.sum() < other.sum():
        return Position.from_array(other + 2 * own, game, "o")
    return Position.from_array(own + 2 * other, game, "x")


def _from_openspiel(state: Any, game: str) -> Position:
    """The state's text has the top row first. In `gomoku` the side to move is above it, and the stones are b and w."""
    rows = [row for row in state.observation_string(0).split() if row not in ("B", "W")]
    stones = {".": 0, "x": 1, "b": 1, "o": 2, "w": 2}
    return Position.from_array([[stones.get(cell, 3) for cell in row] for row in rows], game)
