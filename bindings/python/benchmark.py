"""Measures what the Python package costs, beside the `inarow` command and BitBully's own interface.

    python benchmark.py --command target/release/inarow --easy endgame_L1.txt --hard midgame_L2.txt

The files have a position as columns from 0 and its score on each line. BitBully comes from `pip install bitbully`.
Times are the processor's, and the least of `--rounds` alternating rounds.
"""

import argparse
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import bitbully
import numpy as np

import inarow

START = "import numpy, time; t = time.process_time(); import {}; {}; print(time.process_time() - t)"


def read(path: Path) -> tuple[list[str], list[int]]:
    rows = [line.split() for line in path.read_text().splitlines()]
    return [row[0] for row in rows], [int(row[1]) for row in rows]


def timed(work: Callable[[], list[int]], scores: list[int]) -> float:
    """The seconds of this process and its children. Every score is checked."""

    def now() -> float:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.process_time() + children.ru_utime + children.ru_stime

    started = now()
    found = work()
    seconds = now() - started
    if found != scores:
        sys.exit("a score is wrong")
    return seconds


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def start_up(module: str, first_call: str) -> float:
    return float(output_of(sys.executable, "-c", START.format(module, first_call)))


def one_by_one(lines: list[str], scores: list[int], best_move: bool) -> float:
    solver, positions = (
        inarow.Solver(book=False),
        [inarow.Position.parse(line, notation="digits") for line in lines],
    )
    return timed(lambda: [solver.solve(each, best_move=best_move).pons or 0 for each in positions], scores)


def in_a_batch(lines: list[str], scores: list[int]) -> float:
    boards = np.array([inarow.Position.parse(line, notation="digits").to_array() for line in lines])
    return timed(lambda: list(inarow.Solver(book=False).solve_batch(boards).pons), scores)


def by_command(command: Path, path: Path, scores: list[int]) -> float:
    solve = partial(output_of, command, "solve", path, "--notation", "digits", "--no-book", "--threads", "1")
    return timed(lambda: [int(line.split()[-1]) for line in solve().splitlines()], scores)


def by_bitbully(lines: list[str], scores: list[int]) -> float:
    solver = bitbully.BitBully(opening_book=None)
    boards = [bitbully.Board([int(digit) for digit in line]) for line in lines]
    return timed(lambda: [solver.mtdf(board) for board in boards], scores)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    for name in ("--command", "--easy", "--hard"):
        parser.add_argument(name, type=Path, required=True)
    parser.add_argument("--rounds", type=int, default=5)
    args = parser.parse_args()

    easy, hard = read(args.easy), read(args.hard)
    each = 1e6 / len(easy[0])
    measures: dict[str, tuple[Callable[[], float], float]] = {
        "easy, µs a call: inarow": (partial(one_by_one, *easy, best_move=False), each),
        "easy, µs a call: inarow with the best move": (partial(one_by_one, *easy, best_move=True), each),
        "easy, µs a call: BitBully": (partial(by_bitbully, *easy), each),
        "hard, ms: solve_batch": (partial(in_a_batch, *hard), 1e3),
        "hard, ms: inarow solve": (partial(by_command, args.command, args.hard, hard[1]), 1e3),
        "hard, ms: BitBully": (partial(by_bitbully, *hard), 1e3),
        "start, ms: inarow": (partial(start_up, "inarow", "inarow.Solver()"), 1e3),
        "start, ms: BitBully": (partial(start_up, "bitbully", "bitbully.BitBully()"), 1e3),
    }
    rounds = [[measure() * unit for measure, unit in measures.values()] for _ in range(args.rounds)]
    for name, least in zip(measures, np.min(rounds, axis=0), strict=True):
        print(f"{least:10.1f}  {name}")


if __name__ == "__main__":
    main()
