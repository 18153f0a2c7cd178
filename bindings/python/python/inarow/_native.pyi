from collections.abc import Callable, Iterable
from os import PathLike
from typing import Final, Literal, TypeAlias, final

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._engine import ForcedWin, Report
from ._games import MoveReview, RecordedGame
from ._position import Move
from ._solver import Solution

_Side: TypeAlias = Literal["x", "o"]
_Outcome: TypeAlias = Literal["x", "o", "draw"]

UNKNOWN: int
VERSION: str

@final
class Position:
    game: Final[str]
    shape: Final[tuple[int, int]]
    moves: Final[tuple[Move, ...]]
    legal_moves: Final[list[Move]]
    to_move: Final[_Side]
    outcome: Final[_Outcome | None]
    fen: Final[str]
    def __new__(cls, game: str = "connect4", moves: Iterable[Move] | None = None) -> Position: ...
    @staticmethod
    def from_array(board: ArrayLike, game: str = "connect4", to_move: _Side | None = None) -> Position: ...
    @staticmethod
    def parse(text: str, game: str = "connect4", notation: str = "moves") -> Position: ...
    def format(self, notation: str = "moves") -> str: ...
    def to_array(self) -> NDArray[np.int8]: ...
    def play(self, *moves: Move) -> Position: ...
    def move_index(self, move: Move) -> int: ...

@final
class Limits:
    def __new__(cls, depth: int | None, nodes: int | None, seconds: float | None) -> Limits: ...

@final
class Query:
    def __new__(cls, weak: bool, best_move: bool, all_moves: bool, limits: Limits) -> Query: ...

@final
class Batch:
    errors: dict[int, str]
    def __new__(cls, game: str, items: Iterable[Position | bytes | ValueError], is_strict: bool) -> Batch: ...

@final
class Solver:
    def __new__(cls, owner: object) -> Solver: ...
    def solve(self, position: Position, query: Query) -> Solution: ...
    def label(
        self, batch: Batch, query: Query, moves: int, progress: Callable[[int, int], object]
    ) -> bytearray: ...

@final
class Engine:
    def __new__(cls, owner: object) -> Engine: ...
    def search(
        self,
        position: Position,
        limits: Limits,
        multipv: int = 1,
        progress: Callable[[Report], object] | None = None,
        seed: int | None = None,
    ) -> Report: ...
    def forced_win(self, position: Position, kind: str, limits: Limits) -> ForcedWin: ...

@final
class GameReader:
    def __new__(cls, path: str | PathLike[str], game: str | None, notation: str | None) -> GameReader: ...
    def read(self, warnings: list[str]) -> RecordedGame | None: ...

@final
class Proof:
    position: Final[Position]
    result: Final[_Outcome]
    def __new__(cls, json: str) -> Proof: ...
    def to_json(self) -> str: ...
    def to_sgf(self) -> str: ...

def prove(
    position: Position,
    *,
    seconds: float | None = None,
    hash_mb: int = 64,
    threads: int = 1,
    positional: _Side | None = None,
) -> Proof: ...
def review(position: Position, given: int, limits: Limits) -> list[MoveReview]: ...
def run_command_line(python: str, script: str, arguments: list[str]) -> int: ...
