#!/usr/bin/env python3
"""Play many fast games through `inarow match`, over random games, sizes, options, limits and thread counts.

Prints the command of each match in which an engine forfeited, and then the totals. Exits with 1 if any did.
"""

import argparse
import random
import shlex
import sys
from collections import Counter

from matches import forfeits, play_match

GAMES_IN_A_MATCH = 10


def random_game(dice: random.Random) -> str:
    if dice.random() < 0.25:
        return dice.choice(["connect4", "tictactoe", "gomoku", "renju", "gomoku rule exact"])
    longest = dice.choice([4, 6, 8, 10, 14, 26])
    width, height = dice.randint(1, longest), dice.randint(2, longest)
    if dice.random() < 0.5:
        width, height = height, width
    k = min(dice.choice([2, 3, 4, 4, 4, 5, 5, 5, 6, dice.randint(2, 26)]), max(width, height))
    rule = dice.choice(["freestyle", "exact", "caro", "caro-exact", "renju" if k == 5 else "freestyle"])
    return dice.choice([f"connect4 {width}x{height} k {k}", f"gomoku {width}x{height} k {k} rule {rule}"])


def random_player(dice: random.Random) -> list[str]:
    algorithm = dice.choice(["tuned"] * 8 + ["minimax", "alphabeta"])
    options = {
        "Algorithm": algorithm,
        "Win Distance": dice.choice(["true", "false"]),
        "Threads": dice.choice([1, 1, 1, 2, 3, 8]),
        "Hash": dice.choice([1, 2, 7, 16, 64]),
        "MultiPV": dice.choice([1, 1, 1, 2, 5]),
        "Level": dice.choice([10, dice.randint(1, 10)]),
        "Seed": dice.choice([0, dice.randint(1, 10**6)]),
        "OwnBook": dice.choice(["true", "false"]),
    }
    limits = [
        f"nodes={dice.choice([1, 30, 500, 5000])}",
        f"depth={dice.randint(1, 4) if algorithm == 'tuned' else 1}",
        f"movetime={dice.choice([1, 4, 12])}",
        dice.choice(["tc=0.1+0.002", "tc=0.06+0.005"]),
    ]
    return [dice.choice(limits), *(f"option.{name}={value}" for name, value in options.items())]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--engine", default="inarow", help="the path to inarow")
    parser.add_argument("--games", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()

    dice, moves, failed = random.Random(args.seed), 0, False
    ends: Counter[str] = Counter()
    while ends.total() < args.games:
        command = [
            args.engine,
            "match",
            "--game",
            random_game(dice),
            "--games",
            str(GAMES_IN_A_MATCH),
            "--quiet",
        ]
        command += ["--seed", str(dice.randint(1, 10**6)), *["--engine", shlex.quote(args.engine)] * 2]
        command += ["--first", *random_player(dice), "--second", *random_player(dice)]
        games = play_match(command)
        ends.update(game["reason"] for game in games)
        moves += sum(len(game["moves"]) for game in games)
        if faults := forfeits(games):
            failed = True
            print(f"{shlex.join(command)}\n    {faults[0]}", flush=True)
    print(f"{ends.total()} games and {moves} moves; ended by {dict(ends)}")
    sys.exit(int(failed))


if __name__ == "__main__":
    main()
