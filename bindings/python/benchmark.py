"""Times the Python package beside BitBully's own interface, which comes from `pip install bitbully`.

Each file that is named has a position, as columns from 0, and its score on each line. Times are the processor's,
and the least of three rounds.
"""

import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import bitbully

import inarow

Work = Callable[[], list[int | None]]


def ours(lines: list[str], in_a_batch: bool) -> Work:
    solver = inarow.Solver(book=False)
    positions = [inarow.Position.parse(line, notation="digits") for line in lines]
    if in_a_batch:
        return lambda: list(solver.solve_batch(positions).pons)
    return lambda: [solver.solve(each, best_move=False).pons for each in positions]


def rival(lines: list[str]) -> Work:
    solver = bitbully.BitBully(opening_book=None)
    boards = [bitbully.Board([int(digit) for digit in line]) for line in lines]
    return lambda: [solver.mtdf(board) for board in boards]


def seconds(work: Work, scores: list[str]) -> float:
    started, found, ended = time.process_time(), work(), time.process_time()
    if found != list(map(int, scores)):
        sys.exit("a score is wrong")
    return ended - started


for path in map(Path, sys.argv[1:]):
    lines, scores = map(list, zip(*map(str.split, path.read_text().splitlines()), strict=True))
    ways = {"solve": partial(ours, lines, False), "solve_batch": partial(ours, lines, True)}
    for name, prepare in (ways | {"BitBully": partial(rival, lines)}).items():
        least = min(seconds(prepare(), scores) for _ in range(3))
        print(f"{path.stem:16} {name:12} {1e6 * least / len(lines):10.1f} µs a position")
