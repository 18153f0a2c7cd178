"""Moves, threats, and positions from arrays. NumPy is imported only where it is needed, so that the command starts without it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias

from ._native import Position

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

__all__ = ["Move", "Position", "Threat", "as_position", "cell_bytes"]

Move: TypeAlias = int | str
"""A column from 0 with gravity, else a cell such as `"h8"`."""


class Threat(NamedTuple):
    """A stone that `side` could play, were it to move."""

    side: Literal["x", "o"]
    cell: str
    tactic: str
    """What it would do, in the words of `query threats`: `win`, `two_ways`, `four`, `three` and others."""


def as_position(board: Position | ArrayLike, game: str) -> Position:
    """Takes a position as it is, and reads an array as a board of `game`."""
    return board if isinstance(board, Position) else Position.from_array(board, game)


def cell_bytes(boards: Any, shape: tuple[int, int]) -> bytes:
    """The cells of `boards` as floats, which hold any wrong number well enough to name it."""
    import numpy as np

    cells, flat = np.asarray(boards), (shape[0] * shape[1],)
    if cells.dtype.kind not in "biufO":
        raise ValueError(f"a board is of type {cells.dtype}; expected numbers (Position.parse reads text)")
    if cells.shape[1:] not in (shape, flat):
        raise ValueError(
            f"the shape of a board is {cells.shape[1:]}; expected {shape} with the top row first, or {flat}"
        )
    try:
        return cells.astype("float64").tobytes()
    except (TypeError, OverflowError) as error:
        raise ValueError(f"a cell is not 0, 1, 2 or -1: {error}") from None


def _replay(game: str, fen: str, moves: tuple[Move, ...]) -> Position:
    """Stored pickles call this by name."""
    return Position.parse(fen, game, "fen").play(*moves)
