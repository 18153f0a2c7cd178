"""Positions that fit, for data sets and problem sheets."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable
from typing import Literal, NamedTuple

from . import _native
from ._engine import Score
from ._games import RecordedGame
from ._position import Move, Position


class Problem(NamedTuple):
    """A position with what is proven about it, for its side to move."""

    position: Position
    score: Score | None
    """`None` if nothing was asked of it, and nothing could be proven."""
    pv: list[Move]
    """A best move. With `solutions`, a win goes on to its end."""
    moves: list[Move]
    """With `unique` or `solutions`, every move that keeps the result. Empty if they are not all known."""
    kind: Literal["vcf", "vct"] | None
    source: str
    """Such as `game 3`; empty for seeded play."""

    @property
    def value(self) -> int | None:
        """1 for a win, 0 for a draw and -1 for a loss."""
        return self.score.value if self.score else None


def positions(
    game: str = "connect4",
    count: int | None = None,
    *,
    games: Iterable[RecordedGame | Position] | None = None,
    seed: int = 0,
    plies: int | tuple[int, int] | None = None,
    result: Literal["win", "draw", "loss"] | None = None,
    mate: int | tuple[int, int] | None = None,
    unique: bool = False,
    balanced: bool = False,
    kind: Literal["vcf", "vct"] | None = None,
    solutions: bool = False,
    per_game: int | None = None,
    nodes: int | None = None,
    threads: int = min(os.cpu_count() or 1, 256),
) -> list[Problem]:
    """Finds `count` positions in seeded play of `game`, or mines `games`, as `inarow positions` does.

    No two are alike under symmetry. A range includes both its ends. With `balanced` the results take turns, so any
    slice is balanced too. It warns if seeded play gives fewer than `count`.
    """
    plies, mate = ((ends, ends) if isinstance(ends, int) else ends for ends in (plies, mate))
    if count is None and games is None:
        raise ValueError("expected a count, or games to mine")
    # The native part picks the arguments by their names.
    wanted = dict(locals())
    ends = (
        None if games is None else [each if isinstance(each, Position) else each.position for each in games]
    )
    found = _native.find_problems(wanted, ends)
    if games is None and len(found) != count:
        warnings.warn(f"found only {len(found)} of {count} positions", stacklevel=2)
    return found
