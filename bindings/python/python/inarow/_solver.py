"""Exact values."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from . import _native
from ._checks import LARGEST, MOST_HASH_MB, MOST_THREADS, within
from ._labels import Labels, add_all, labels_of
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


class Solver:
    """An exact solver for one game. It keeps what it has proven, in a table of `hash_mb` megabytes.

    Threads may share it. It pickles as its options, so each process gets a table of its own.
    """

    def __init__(
        self, game: str = "connect4", hash_mb: int = 64, threads: int = 1, book: bool = True
    ) -> None:
        self._empty = Position(game)
        self._options = (
            self._empty.game,
            within("hash_mb", hash_mb, 1, MOST_HASH_MB),
            within("threads", threads, 1, MOST_THREADS),
            bool(book),
        )
        self._core = _native.Solver(*self._options)

    @property
    def game(self) -> str:
        """The game's full spelling."""
        return self._options[0]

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
        nodes = None if nodes is None else within("nodes", nodes, 1, LARGEST)
        core = as_position(position, self.game)._core
        answer = self._core.solve(core, (weak, best_move, all_moves, nodes, seconds))
        if answer is None:
            return Solution(None, None, None)
        worth, best, moves = answer
        return Solution(*worth, best, {move: Solution(*each) for move, each in moves} if all_moves else None)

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
        nodes = None if nodes is None else within("nodes", nodes, 1, LARGEST)
        batch, count = _native.Batch(self.game), 0
        faults: dict[int, str] = {}
        for read, new_faults in add_all(batch, boards, self._empty):
            if new_faults and errors == "raise":
                raise ValueError("board {}: {}".format(*min(new_faults.items())))
            count = read
            faults.update(new_faults)

        def show(done: int) -> None:
            if callable(progress):
                progress(done + len(faults), count)
            elif progress:
                print(f"\r{done + len(faults):,} of {count:,} boards", end="", file=sys.stderr, flush=True)

        try:
            table = self._core.label(batch, (weak, best_move, all_moves, nodes, seconds), show)
            show(count - len(faults))
        finally:
            if progress is True:
                print(file=sys.stderr)
        height, width = self._empty.shape
        moves = width if self._empty._core.has_gravity() else height * width
        return labels_of(table, count, faults, moves if all_moves else 0)

    def __reduce__(self) -> tuple[type[Solver], tuple[Any, ...]]:
        return type(self), self._options

    def __repr__(self) -> str:
        return "Solver({!r}, hash_mb={}, threads={}, book={})".format(*self._options)
