"""Searches within a limit."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import astuple, dataclass
from os import PathLike
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from . import _native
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


class Chances(NamedTuple):
    """How often a side wins, draws and loses, as shares that add up to 1. See `Position.chances`."""

    win: float
    draw: float
    loss: float

    @property
    def expected(self) -> float:
        """The share of a point that it can expect."""
        return self.win + self.draw / 2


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


@dataclass(eq=False)
class Engine:
    """A search that learns from move to move. `level` runs from 0 (at random) to 10, and `seed` picks among equal moves.

    `book_file` and `eval_file` name a book and a network to use in place of the built-in ones. The options are read
    once, as the engine is made.
    """

    game: str = "connect4"
    hash_mb: int = 64
    threads: int = 1
    book: bool = True
    level: int = FULL_STRENGTH
    seed: int = 0
    book_file: str | PathLike[str] | None = None
    eval_file: str | PathLike[str] | None = None

    def __post_init__(self) -> None:
        self.game, self._core = Position(self.game).game, _native.Engine(self)

    def search(
        self,
        position: Position | ArrayLike,
        *,
        depth: int | None = None,
        nodes: int | None = None,
        seconds: float | None = None,
        multipv: int = 1,
        may_pass: bool = False,
        progress: Callable[[Report], object] | None = None,
    ) -> Report:
        """Searches until the first limit is reached; with none, for a second. A finished game raises `ValueError`.

        `progress` gets the latest report from time to time. With `may_pass`, both sides of Renju may pass.
        """
        limits = _native.Limits(depth, nodes, seconds).with_passes(may_pass)
        return self._core.search(as_position(position, self.game), limits, multipv, progress)

    def take_step(
        self,
        opening: _native.Opening,
        *,
        depth: int | None = None,
        nodes: int | None = None,
        seconds: float | None = None,
    ) -> str:
        """The engine's step for whoever has the turn of `opening`, as `Opening.play` takes it."""
        return self._core.take_step(opening, _native.Limits(depth, nodes, seconds))

    def rank_offers(
        self,
        position: Position | ArrayLike,
        count: int = 10,
        *,
        depth: int | None = None,
        nodes: int | None = None,
        seconds: float | None = None,
    ) -> Report:
        """The best `count` moves that differ under every symmetry. An offer of n fifth moves is worth `lines[n - 1]`."""
        limits = _native.Limits(depth, nodes, seconds)
        return self._core.rank_offers(as_position(position, self.game), count, limits)

    def forced_win(
        self,
        position: Position | ArrayLike,
        kind: Literal["vcf", "vct"] = "vct",
        *,
        nodes: int | None = None,
        seconds: float | None = None,
    ) -> ForcedWin:
        """Seeks a win by continuous fours or threats, in Gomoku or Renju. With no limit, it runs until it knows."""
        limits = _native.Limits(None, nodes, seconds)
        return self._core.forced_win(as_position(position, self.game), kind, limits)

    def __reduce__(self) -> tuple[type[Engine], tuple[Any, ...]]:
        return type(self), astuple(self)
