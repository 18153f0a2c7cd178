"""Searches within a limit."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from . import _native
from ._checks import LARGEST, MOST_HASH_MB, MOST_THREADS, limits, within
from ._position import Move, Position, as_position

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

FULL_STRENGTH = 10


class Score(NamedTuple):
    """What a position is worth to its side to move. It prints as in the protocol."""

    text: str
    """Such as `cp -12`, `mate 3` or `mate 21 exact`."""
    value: int | None
    """1, 0 or -1 if the result is proven."""
    mate: int | None
    """The most moves that the winner needs, negative for a loss."""
    cp: int | None
    """An estimate in which more is better, unless there is a mate."""
    exact: bool
    """Whether this is the true value, distance included."""

    def __str__(self) -> str:
        return self.text


class Line(NamedTuple):
    """A move, and the play that is expected to follow."""

    score: Score
    pv: list[Move]


class Report(NamedTuple):
    """What a search has found."""

    best: Move
    score: Score
    pv: list[Move]
    lines: list[Line]
    """The best `multipv` moves, best first."""
    depth: int
    nodes: int
    seconds: float


class ForcedWin(NamedTuple):
    """The threat solver's answer. It is true only for a win."""

    found: bool | None
    """`False` if there is no such win of any length, and `None` if a limit came first."""
    pv: list[Move]
    """The win against the longest defence, up to the five."""

    def __bool__(self) -> bool:
        return self.found is True


class Engine:
    """A search that learns from move to move. `level` runs from 1 to 10, and `seed` picks among equal moves."""

    def __init__(
        self,
        game: str = "connect4",
        hash_mb: int = 64,
        threads: int = 1,
        book: bool = True,
        level: int = FULL_STRENGTH,
        seed: int = 0,
    ) -> None:
        self._options = (
            Position(game).game,
            within("hash_mb", hash_mb, 1, MOST_HASH_MB),
            within("threads", threads, 1, MOST_THREADS),
            bool(book),
            within("level", level, 1, FULL_STRENGTH),
            within("seed", seed, 0, LARGEST),
        )
        self._core = _native.Engine(*self._options[1:4])

    @property
    def game(self) -> str:
        """The game's full spelling."""
        return self._options[0]

    def search(
        self,
        position: Position | ArrayLike,
        *,
        depth: int | None = None,
        nodes: int | None = None,
        seconds: float | None = None,
        multipv: int = 1,
        progress: Callable[[Report], object] | None = None,
    ) -> Report:
        """Searches until the first limit is reached; with none, for a second. A finished game raises `ValueError`.

        `progress` gets the latest report from time to time.
        """
        style = (within("multipv", multipv, 1, 1000), *self._options[4:], False)
        found = self._core.search(
            self._unfinished(position),
            limits(depth, nodes, seconds),
            style,
            lambda latest: progress and progress(_report(latest)),
        )
        return _report(found)

    def forced_win(
        self,
        position: Position | ArrayLike,
        kind: Literal["vcf", "vct"] = "vct",
        *,
        nodes: int | None = None,
        seconds: float | None = None,
    ) -> ForcedWin:
        """Seeks a win by continuous fours or threats, in Gomoku or Renju. With no limit, it runs until it knows."""
        if kind not in ("vcf", "vct"):
            raise ValueError(f"kind is {kind!r}; expected 'vcf' or 'vct'")
        asked = limits(None, nodes, seconds)
        return ForcedWin(*self._core.forced_win(self._unfinished(position), kind == "vcf", asked))

    def _move_afresh(self, position: Position, asked: _native._Limits, seed: int) -> Move:
        """A move that does not depend on earlier searches."""
        style = (1, self._options[4], seed, True)
        return _report(self._core.search(self._unfinished(position), asked, style, id)).best

    def _unfinished(self, board: Position | ArrayLike) -> _native.Position:
        position = as_position(board, self.game)
        if position.game != self.game:
            raise ValueError(f"the position is of {position.game}, but the engine is for {self.game}")
        if not position.legal_moves:
            raise ValueError("the game is over, so there is no move to find")
        return position._core

    def __reduce__(self) -> tuple[type[Engine], tuple[Any, ...]]:
        return type(self), self._options

    def __repr__(self) -> str:
        return "Engine({!r}, hash_mb={}, threads={}, book={}, level={}, seed={})".format(*self._options)


def _report(found: _native._Report) -> Report:
    plain_lines, depth, nodes, seconds = found
    lines = [Line(Score(*score), moves) for score, moves in plain_lines]
    return Report(lines[0].pv[0], lines[0].score, lines[0].pv, lines, depth, nodes, seconds)
