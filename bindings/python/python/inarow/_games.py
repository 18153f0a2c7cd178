"""Files of games, and their review."""

from __future__ import annotations

import itertools
import os
import warnings
from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple, TypeVar

from . import _native
from ._engine import Chances, Score
from ._position import Move, Position

Game = TypeVar("Game")


class RecordedGame(NamedTuple):
    """A game from a file."""

    position: Position
    """The end of the main line, with its moves."""
    x: str | None
    """The first player's name."""
    o: str | None
    result: Literal["x", "o", "draw"] | None
    date: str | None
    opening_plies: int
    """How many of the first moves were given to the players."""


class MoveReview(NamedTuple):
    """The verdict on one move. The fields are those of `inarow review`."""

    ply: int
    player: Literal["x", "o"]
    move: Move
    best: Move
    before: Score
    after: Score
    mark: str | None
    reason: str = ""
    """What the move does, as `Position.explain` says it."""
    best_reason: str = ""
    chances_before: Chances | None = None
    chances_after: Chances | None = None


def read_games(
    path: str | os.PathLike[str],
    game: str | None = None,
    notation: str | None = None,
    errors: Literal["raise", "warn"] = "raise",
) -> Iterator[RecordedGame]:
    """The games of any file that `inarow review` reads, one at a time. `game` is for files that do not name theirs.

    A broken game raises `ValueError`; with `errors="warn"` it is skipped with a warning.
    """
    return read_each(_native.GameReader.read, path, game, notation, errors)


def read_each(
    read: Callable[[_native.GameReader, list[str]], Game | None],
    path: str | os.PathLike[str],
    game: str | None,
    notation: str | None,
    errors: str,
) -> Iterator[Game]:
    if errors not in ("raise", "warn"):
        raise ValueError(f"errors is {errors!r}; expected 'raise' or 'warn'")
    reader = _native.GameReader(path, game, notation)
    for number in itertools.count(1):
        doubts: list[str] = []
        try:
            if (found := read(reader, doubts)) is None:
                return
        except ValueError as error:
            if errors == "raise":
                raise ValueError(f"{path}, game {number}: {error}") from None
            found, doubts = None, [str(error)]
        for doubt in doubts:
            warnings.warn(f"{path}, game {number}: {doubt}", stacklevel=2)
        if found:
            yield found


def review(
    game: Position | RecordedGame,
    *,
    depth: int | None = None,
    nodes: int | None = None,
    seconds: float | None = None,
) -> list[MoveReview]:
    """Judges each move of a game. The limits apply to each position; with none, it gets 250 ms."""
    position, given = (game, 0) if isinstance(game, Position) else (game.position, game.opening_plies)
    return _native.review(position, given, _native.Limits(depth, nodes, seconds))
