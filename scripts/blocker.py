#!/usr/bin/env python3
"""A yardstick for `inarow match`: it takes a win, else blocks one, else moves at random.

It plays `connect4` and `gomoku` at their usual sizes, from openings given as moves.
"""

from __future__ import annotations

import random
import sys
from dataclasses import dataclass
from itertools import count, takewhile

Cell = tuple[int, int]


@dataclass(frozen=True)
class Game:
    width: int
    height: int
    k: int
    gravity: bool

    def moves(self, stones: dict[Cell, int]) -> dict[str, Cell]:
        """The cell of each legal move, by its spelling."""
        empty = [(x, y) for x in range(self.width) for y in range(self.height) if (x, y) not in stones]
        if self.gravity:
            return {str(x): (x, y) for x, y in reversed(empty)}
        return {f"{chr(ord('a') + x)}{y + 1}": (x, y) for x, y in empty}

    def wins(self, stones: dict[Cell, int], side: int, cell: Cell) -> bool:
        def reach(dx: int, dy: int) -> int:
            ray = (stones.get((cell[0] + step * dx, cell[1] + step * dy)) for step in count(1))
            return len(list(takewhile(lambda stone: stone == side, ray)))

        return any(
            reach(dx, dy) + 1 + reach(-dx, -dy) >= self.k for dx, dy in [(1, 0), (0, 1), (1, 1), (1, -1)]
        )


GAMES = {
    "connect4": Game(7, 6, 4, gravity=True),
    "gomoku": Game(15, 15, 5, gravity=False),
}


def choose(game: Game, history: list[str]) -> str:
    stones: dict[Cell, int] = {}
    for ply, move in enumerate(history):
        stones[game.moves(stones)[move]] = ply % 2
    moves, mover = game.moves(stones), len(history) % 2
    urgent = [
        move for side in (mover, 1 - mover) for move, cell in moves.items() if game.wins(stones, side, cell)
    ]
    return urgent[0] if urgent else random.Random(" ".join(history)).choice(list(moves))


def main() -> None:
    game = GAMES["connect4"]
    history: list[str] = []
    for line in sys.stdin:
        match line.split():
            case ["isready"]:
                print("readyok", flush=True)
            case ["newgame", *spelling]:
                game = GAMES[" ".join(spelling)]
            case ["position", *words]:
                history = [word for word in words if word not in ("startpos", "moves")]
            case ["go", *_]:
                print("bestmove", choose(game, history), flush=True)
            case ["quit"]:
                return


if __name__ == "__main__":
    main()
