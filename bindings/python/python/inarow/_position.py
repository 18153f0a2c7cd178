"""Positions. NumPy is imported only where it is needed, so that the command starts without it."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from . import _native
from ._picture import picture

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

Move: TypeAlias = int | str
"""A column from 0 with gravity, else a cell such as `"h8"`."""


class Position:
    """A board of some game, with the moves that led to it. It never changes.

    `game` is spelt as in the protocol: `"connect4"`, `"connect4 8x7"`, `"tictactoe 4x4 k 3"`, `"gomoku"`, `"renju"`.
    Two positions are equal if they have the same game, stones and side to move, whatever the order of moves.
    """

    __slots__ = ("_core",)
    _core: _native.Position

    def __init__(self, game: str = "connect4", moves: Iterable[Move] = ()) -> None:
        if isinstance(moves, str):
            self._core = _native.Position.parse(game, "moves", moves.strip() or "-")
        else:
            self._core = _native.Position(game).play([_word(move) for move in moves])

    @staticmethod
    def _of(core: _native.Position) -> Position:
        position = object.__new__(Position)
        position._core = core
        return position

    @staticmethod
    def from_array(
        board: ArrayLike, game: str = "connect4", to_move: Literal["x", "o"] | None = None
    ) -> Position:
        """Reads a board of shape (height, width), or flat: the top row first, 0 for empty, 1 for X, 2 or -1 for O.

        Unless `to_move` says, X moves at equal counts, else the side with fewer stones. In Renju 1 must be Black.
        """
        import numpy as np

        cells, empty = np.asarray(board), _native.Position(game)
        return Position._of(empty.with_cells(cell_bytes(cells, cells.shape, empty.shape()), to_move))

    @staticmethod
    def parse(text: str, game: str = "connect4", notation: str = "moves") -> Position:
        """Reads a line as `inarow solve` does: in `moves`, `pons`, `digits`, `pos`, `fen`, `kaggle` or `uciml`."""
        return Position._of(_native.Position.parse(game, notation, text))

    def format(self, notation: str = "moves") -> str:
        """The position in one of the notations of `parse`."""
        return self._core.write(notation)

    def to_array(self) -> NDArray[np.int8]:
        """The board, with the top row first, 0 for empty, 1 for X and 2 for O."""
        import numpy as np

        return np.frombuffer(self._core.cells(), np.int8).reshape(self.shape).copy()

    def play(self, *moves: Move) -> Position:
        """The position after these moves. An illegal one raises `ValueError`."""
        return Position._of(self._core.play([_word(move) for move in moves]))

    def move_index(self, move: Move) -> int:
        """The place of a legal move in `Labels`: its column with gravity, else its cell, counted from the top left."""
        return self._core.move_index(_word(move))

    @property
    def game(self) -> str:
        """The game's full spelling."""
        return self._core.game()

    @property
    def shape(self) -> tuple[int, int]:
        """The height and width of the board."""
        return self._core.shape()

    @property
    def moves(self) -> tuple[Move, ...]:
        """The moves that were played. A position from an array or a FEN starts with none."""
        return tuple(self._core.moves())

    @property
    def legal_moves(self) -> list[Move]:
        """Empty once the game is over. Renju's forbidden points are left out."""
        return self._core.legal_moves()

    @property
    def to_move(self) -> Literal["x", "o"]:
        """X moves first."""
        return self._core.to_move()

    @property
    def outcome(self) -> Literal["x", "o", "draw"] | None:
        """The winner, or `None` while the game goes on."""
        return self._core.outcome()

    @property
    def fen(self) -> str:
        """The rows from the top, and the side to move."""
        return self._core.fen()

    def __eq__(self, other: object) -> bool:
        return self._identity() == other._identity() if isinstance(other, Position) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._identity())

    def _identity(self) -> tuple[str, str, str | None]:
        # A forbidden move ends a game of Renju in a way that the stones do not show.
        return self.game, self.fen, self.outcome

    def __reduce__(self) -> tuple[Callable[..., Position], tuple[Any, ...]]:
        return _replay, (self.game, self._core.start(), self.moves)

    def __repr__(self) -> str:
        if self._core.start() == _native.Position(self.game).fen():
            return f"Position({self.game!r}, {list(self.moves)!r})"
        return f"Position.parse({self.fen!r}, {self.game!r}, 'fen')"

    def __str__(self) -> str:
        return self._core.diagram()

    def _repr_svg_(self) -> str:
        return picture(self._core)


def as_position(board: Position | ArrayLike, game: str) -> Position:
    """Takes a position as it is, and reads an array as a board of `game`."""
    return board if isinstance(board, Position) else Position.from_array(board, game)


def cell_bytes(boards: NDArray[Any], board_shape: tuple[int, ...], shape: tuple[int, int]) -> bytes:
    """The cells of `boards` as floats, which hold any wrong number well enough to name it."""
    height, width = shape
    if boards.dtype.kind not in "biufO":
        raise ValueError(f"a board is of type {boards.dtype}; expected numbers (Position.parse reads text)")
    if board_shape not in (shape, (height * width,)):
        raise ValueError(
            f"the shape of a board is {board_shape}; expected {shape} with the top row first, or ({height * width},)"
        )
    try:
        return boards.astype("float64").tobytes()
    except (TypeError, OverflowError) as error:
        raise ValueError(f"a cell is not 0, 1, 2 or -1: {error}") from None


def _word(move: Move) -> str:
    return move if isinstance(move, str) else str(operator.index(move))


def _replay(game: str, fen: str, moves: tuple[Move, ...]) -> Position:
    """Stored pickles call this by name."""
    return Position.parse(fen, game, "fen").play(*moves)
