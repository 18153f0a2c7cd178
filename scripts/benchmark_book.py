#!/usr/bin/env python3
"""Measure play with the built-in Connect Four book. BitBully, with its own book, is the rival and the judge.

pip install bitbully
scripts/benchmark_book.py columns --count 1200    # score every column of positions of 1 to 12 plies
scripts/benchmark_book.py moves --count 1000      # moves that give value away, at 100 ms a move
"""

import argparse
import random
import subprocess
import sys
import time
from typing import Any

import bitbully
from client import Engine

FULL_COLUMN = -1000


def column_scores(judge: Any, digits: str) -> dict[int, int]:
    return dict(judge.score_all_moves(bitbully.Board(digits)))


def is_over(digits: str) -> bool:
    return bool(bitbully.Board(digits).is_game_over())


def random_position(chance: random.Random, plies: int, careful: bool) -> str:
    """An unfinished position. If `careful`, no move of it allows a win in one."""
    while True:
        digits = ""
        while len(digits) < plies and not is_over(digits):
            moves = bitbully.Board(digits).legal_moves(non_losing=careful)
            if not moves:
                break
            digits += str(chance.choice(moves))
        if len(digits) == plies and not is_over(digits):
            return digits


def columns(engine: str, judge: Any, chance: random.Random, count: int) -> bool:
    positions = [random_position(chance, 1 + index % 12, careful=False) for index in range(count)]
    command = [engine, "solve", "--notation", "digits", "--all-moves", "--threads", "1"]
    started = time.perf_counter()
    output = subprocess.run(command, input="\n".join(positions), capture_output=True, text=True, check=True)
    ours = time.perf_counter() - started
    started = time.perf_counter()
    expected = [column_scores(judge, digits) for digits in positions]
    theirs = time.perf_counter() - started
    print(f"inarow {1000 * ours / count:.2f} ms, BitBully {1000 * theirs / count:.2f} ms a position")
    print(f"inarow is {theirs / ours:.1f} times as fast")
    rows = [[int(score) for score in line.split()[1:]] for line in output.stdout.splitlines()]
    return rows == [[scores.get(column, FULL_COLUMN) for column in range(7)] for scores in expected]


def moves(path: str, judge: Any, chance: random.Random, count: int) -> bool:
    worse = unproven = 0
    with Engine(path) as engine:
        for index in range(count):
            digits = random_position(chance, index % 36, careful=True)
            engine.tell(f"position moves {' '.join(digits)}")
            answer, scores = engine.go("movetime 100"), column_scores(judge, digits)
            unproven += not answer.score.endswith("exact")
            if scores[int(answer.move)] < max(scores.values()):
                worse += 1
                print(f"after {digits} it played {answer.move} ({answer.score}); the scores are {scores}")
    print(f"{count} moves: {worse} gave value away, {unproven} were played without an exact score")
    return worse == 0


def main() -> None:
    checks = {"columns": columns, "moves": moves}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("check", choices=checks)
    parser.add_argument("--engine", default="inarow", help="the path of inarow")
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    if not checks[args.check](args.engine, bitbully.BitBully(), random.Random(args.seed), args.count):
        sys.exit("failed")


if __name__ == "__main__":
    main()
