#!/usr/bin/env python3
"""Play each level against the one below, and level 1 against blocker.py. Prints a Markdown table."""

from __future__ import annotations

import argparse
import shlex
import sys
from collections import Counter
from pathlib import Path

from matches import forfeits, play_match

BLOCKER = shlex.join([sys.executable, str(Path(__file__).with_name("blocker.py"))])
FIRST_SLOW_LEVEL = {"connect4": 10, "gomoku": 7}


def play(args: argparse.Namespace, game: str, level: int) -> str:
    """The wins, draws and losses of `level`, and its score."""
    engine = shlex.quote(args.engine)
    games = args.slow_games if level >= FIRST_SLOW_LEVEL[game] else args.games
    command = [
        args.engine,
        "match",
        "--game",
        game,
        "--games",
        str(games),
        "--seed",
        str(args.seed),
    ]
    command += ["--movetime", str(args.movetime), "--quiet", "--engine", engine]
    command += [
        "--first",
        "name=upper",
        f"option.Level={level}",
        f"option.Seed={args.seed}",
        "option.Hash=8",
    ]
    if level == 1:
        command += ["--engine", BLOCKER, "--second", "name=lower"]
    else:
        command += [
            "--engine",
            engine,
            "--second",
            "name=lower",
            f"option.Level={level - 1}",
        ]
        command += [f"option.Seed={args.seed + 1}", "option.Hash=8"]
    played = play_match(command)
    if faults := forfeits(played):
        sys.exit(f"a game of {game} at level {level} was forfeited: {faults[0]}")
    winners = Counter(
        {"p1win": each["x"], "p2win": each["o"], "draw": None}[each["result"]] for each in played
    )
    score = (winners["upper"] + winners[None] / 2) / len(played)
    return f"+{winners['upper']} ={winners[None]} -{winners['lower']} ({score:.0%})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--engine", default="inarow", help="the path to inarow")
    parser.add_argument(
        "--game",
        nargs="+",
        default=["connect4", "gomoku"],
        choices=["connect4", "gomoku"],
    )
    parser.add_argument("--levels", nargs="+", type=int, default=range(1, 11), choices=range(1, 11))
    parser.add_argument("--games", type=int, default=200, help="games in a match")
    parser.add_argument("--slow-games", type=int, default=60, help="games in a match of the slow levels")
    parser.add_argument("--movetime", type=int, default=100, help="the most milliseconds for a move")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    print(f"| Level | Against | {' | '.join(args.game)} |\n|---|---|{'---|' * len(args.game)}")
    for level in args.levels:
        results = " | ".join(play(args, game, level) for game in args.game)
        print(f"| {level} | {level - 1 or 'blocker'} | {results} |", flush=True)


if __name__ == "__main__":
    main()
