"""The arrays that go into `Solver.solve_batch`, and those that come out."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from . import _native
from ._position import Position, as_position, cell_bytes

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

UNKNOWN = _native.UNKNOWN
"""Stands in `Labels` where there is no value. It is below every real one, so `argmax` passes over it."""

BOARDS_AT_ONCE = 4096
"""Boards are converted in slices, which bounds the copy and lets Ctrl-C through."""

FIELDS = 4


@dataclass(frozen=True, eq=False)
class Labels:
    """Exact values of N boards, each for its side to move.

    Where a board is bad or unsolved, a move is illegal, or a field does not apply, the number is `UNKNOWN`.
    A move's index is its column with gravity, else its cell, row by row from the top left.
    """

    value: NDArray[np.int16]
    """(N,): 1 for a win, 0 for a draw and -1 for a loss."""
    mate: NDArray[np.int16]
    """(N,): the winner's moves to the end, negative for a loss. `UNKNOWN` for a draw, and with `weak`."""
    pons: NDArray[np.int16]
    """(N,): Pascal Pons's score. `UNKNOWN` for a win or loss with `weak`."""
    best: NDArray[np.int16]
    """(N,): the index of a best move, with `best_move` or `all_moves`."""
    solved: NDArray[np.bool_]
    """(N,): whether the board has a value."""
    errors: dict[int, str]
    """The fault of each bad board, by index."""
    _by_move: NDArray[np.int16] | None

    def __len__(self) -> int:
        return len(self.value)

    @property
    def move_value(self) -> NDArray[np.int16]:
        """(N, moves): what each move is worth to the side that plays it, as `value`."""
        return self._of_moves()[:, 0]

    @property
    def move_pons(self) -> NDArray[np.int16]:
        """(N, moves): the same as Pons's score."""
        return self._of_moves()[:, 1]

    @property
    def legal(self) -> NDArray[np.bool_]:
        """(N, moves): the legal moves of the solved boards."""
        legal: NDArray[np.bool_] = self.move_value != UNKNOWN
        return legal

    @property
    def optimal(self) -> NDArray[np.bool_]:
        """(N, moves): the moves that keep `value`, though a win may come later."""
        optimal: NDArray[np.bool_] = self.legal & (self.move_value == self.value[:, None])
        return optimal

    def _of_moves(self) -> NDArray[np.int16]:
        if self._by_move is None:
            raise AttributeError("the values of moves need solve_batch(..., all_moves=True)")
        return self._by_move


def batch_items(boards: Any, game: str) -> Iterator[Position | bytes | ValueError]:
    """The boards as `_native.Batch` takes them."""
    import numpy as np

    if isinstance(boards, (str, Position)):
        raise TypeError("expected many boards; for one, call solve or put it in a list")
    items = np.asarray(boards) if hasattr(boards, "__array__") else boards
    if isinstance(items, np.ndarray) and items.dtype != object and items.size:
        for start in range(0, len(items), BOARDS_AT_ONCE):
            yield cell_bytes(items[start : start + BOARDS_AT_ONCE], Position(game).shape)
        return
    for board in items:
        try:
            yield as_position(board, game)
        except ValueError as error:
            yield error


def labels_of(table: bytearray, errors: dict[int, str], moves: int) -> Labels:
    """Splits the rows into their fields. `moves` is 0 unless each move was asked for."""
    import numpy as np

    rows = np.frombuffer(table, np.int16).reshape(-1, FIELDS + 2 * moves)
    value, mate, pons, best = rows[:, :FIELDS].T.copy()
    by_move = rows[:, FIELDS:].reshape(len(rows), 2, moves) if moves else None
    return Labels(value, mate, pons, best, value != UNKNOWN, errors, by_move)
