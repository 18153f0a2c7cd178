"""The lines that the network's rows stand for, and what like lines have in common.

A row is trained as a sum of vectors, one for each trait of its line, so that rare lines learn from common ones.
"""

from collections.abc import Hashable
from itertools import product

import numpy as np
from numpy.typing import NDArray

EMPTY, OWN, ENEMY, WALL = range(4)
REACH = 4
K = 5

Line = tuple[int, ...]


def code(line: Line) -> int:
    """As in src/eval/network/rows.rs, with X as the owner."""
    return sum((cell & 1) << place | (cell >> 1) << (len(line) + place) for place, cell in enumerate(line))


def all_lines() -> list[Line]:
    """In the order of their rows, from row 1."""
    lines = [
        (WALL,) * before + cells + (WALL,) * after
        for before, after in product(range(REACH + 1), repeat=2)
        for cells in product((EMPTY, OWN, ENEMY), repeat=2 * REACH + 1 - before - after)
    ]
    return sorted((line for line in lines if code(line) <= code(line[::-1])), key=code)


def either_way(line: Line) -> Line:
    return min(line, line[::-1])


def room(line: Line, side: int) -> Line:
    """The line with walls on all the cells that can be in no five of `side` through the middle."""
    usable = {place for start in window_starts(line, side) for place in range(start, start + K)}
    return either_way(tuple(cell if place in usable else WALL for place, cell in enumerate(line)))


def window_starts(line: Line, side: int) -> list[int]:
    return [start for start in range(K) if {EMPTY, side}.issuperset(line[start : start + K])]


def progress(line: Line, side: int) -> Line:
    """The most stones that `side` has in a possible five, and the number of such fives."""
    stones = [line[start : start + K].count(side) for start in window_starts(line, side)]
    return (line[REACH], max(stones), stones.count(max(stones))) if stones else (line[REACH],)


def traits(line: Line) -> list[Hashable]:
    own, enemy = progress(line, OWN), progress(line, ENEMY)
    return [
        own,
        enemy,
        (own, enemy),
        room(line, OWN),
        room(line, ENEMY),
        either_way(line[2:-2]),
        either_way(line),
    ]


def trait_numbers() -> NDArray[np.int64]:
    """By row from 1, by owner (X, then O), and by kind of trait. The last kind, the whole line, has the top numbers."""
    swapped = (EMPTY, ENEMY, OWN, WALL)
    views = [traits(view) for line in all_lines() for view in (line, tuple(swapped[cell] for cell in line))]
    numbers: dict[tuple[int, Hashable], int] = {}
    by_kind = [
        [numbers.setdefault((kind, trait), len(numbers)) for trait in column]
        for kind, column in enumerate(zip(*views, strict=True))
    ]
    return np.array(by_kind, dtype=np.int64).T.reshape(-1, 2, len(by_kind))
