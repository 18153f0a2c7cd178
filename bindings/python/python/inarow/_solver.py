"""Exact values."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable
from dataclasses import astuple, dataclass
from os import PathLike
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from . import _native
from ._labels import Labels, batch_items, labels_of
from ._position import Move, Position, as_position

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


class Solution(NamedTuple):
    """The exact value of a position for its side to move. If a limit was reached, every field is `None`."""

    value: int | None
    """1 for a win, 0 for a draw and -1 for a loss."""
    mate: int | None
    """The winner's moves to the end, negative for a loss. `None` for a draw, and with `weak`."""
    pons: int | None
    """Pascal Pons's score. `None` for a win or loss with `weak`."""
    best: Move | None = None
    """The most central of the best moves. `None` once the game is over."""
    moves: dict[Move, Solution] | None = None
    """With `all_moves`, what each legal move is worth to the side that plays it."""

    @property
    def solved(self) -> bool:
        """Whether the position was solved within its limits."""
        return self.value is not None


@dataclass(eq=False)
class Solver:
    """An exact solver for one game. It keeps what it has proven, in a table of `hash_mb` megabytes.

    `book_file` names a book to use in place of the built-in one. The options are read once, as the solver is made.
    Threads may share it. It pickles as its options, so each process gets a table of its own.
    """

    game: str = "connect4"
    hash_mb: int = 64
    threads: int = 1
    book: bool = True
    book_file: str | PathLike[str] | None = None

    def __post_init__(self) -> None:
        self.game, self._core = Position(self.game).game, _native.Solver(self)

    def solve(
        self,
        position: Position | ArrayLike,
        *,
        weak: bool = False,
        best_move: bool = True,
        all_moves: bool = False,
        nodes: int | None = None,
        seconds: float | None = None,
    ) -> Solution:
        """Solves a position or a board. `weak` asks only who wins, which is faster.

        Past `nodes` or `seconds` it gives up, and the solution has no value.
        """
        query = _native.Query(weak, best_move, all_moves, _native.Limits(None, nodes, seconds))
        return self._core.solve(as_position(position, self.game), query)

    def solve_batch(
        self,
        boards: ArrayLike | Iterable[Position | ArrayLike],
        *,
        weak: bool = False,
        best_move: bool = False,
        all_moves: bool = False,
        nodes: int | None = None,
        seconds: float | None = None,
        errors: Literal["raise", "mark"] = "raise",
        progress: bool | Callable[[int, int], object] = False,
    ) -> Labels:
        """Solves an array of shape (N, height, width) or (N, cells), or any positions and boards, on all threads.

        The limits apply to each board. A bad board raises `ValueError` before any is solved; with `errors="mark"`
        it is left unsolved and named in `Labels.errors`. `progress` counts on standard error, or is a function
        that gets the number of boards done and the number in all.
        """
        if errors not in ("raise", "mark"):
            raise ValueError(f"errors is {errors!r}; expected 'raise' or 'mark'")
        query = _native.Query(weak, best_move, all_moves, _native.Limits(None, nodes, seconds))
        batch = _native.Batch(self.game, batch_items(boards, self.game), errors == "raise")
        moves = len(Position(self.game).legal_moves) if all_moves else 0

        def show(done: int, count: int) -> None:
            if progress:
                print(f"\r{done:,} of {count:,} boards", end="", file=sys.stderr, flush=True)

        try:
            table = self._core.label(batch, query, moves, progress if callable(progress) else show)
        finally:
            if progress is True:
                print(file=sys.stderr)
        return labels_of(table, batch.errors, moves)

    def __reduce__(self) -> tuple[type[Solver], tuple[Any, ...]]:
        return type(self), astuple(self)
