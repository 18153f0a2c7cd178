#!/usr/bin/env python3
"""Play each level against the one below, and level 1 against blocker.py. Prints a Markdown table."""

import argparse
import json
import shlex
import subprocess
import sys
from pathlib import Path

BLOCKER = shlex.join([sys.executable, str(Path(__file__).with_name("blocker.py"))])
FIRST_SLOW_LEVEL = {"connect4": 10, "gomoku": 7}


def player(engine: str, level: int, seed: int) -> list[str]:
    options = [f"option.Level={level}", f"option.Seed={seed}", "option.Hash=8"]
    return ["--engine", shlex.quote(engine), *options] if level else ["--engine", BLOCKER]


def play(args: argparse.Namespace, game: str, level: int) -> str:
    """The wins, draws and losses of `level`, and its score."""
    games = args.slow_games if level >= FIRST_SLOW_LEVEL[game] else args.games
    flags = f"--game {game} --games {games} --seed {args.seed} --movetime {args.movetime}"
    players = player(args.engine, level, args.seed) + player(args.engine, level - 1, args.seed + 1)
    command = [args.engine, "match", *flags.split(), "--json", "--quiet", "--fail-on-forfeit", *players]
    return "+{wins} ={draws} -{losses} ({score:.0%})".format(**json.loads(subprocess.check_output(command)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--engine", default="inarow", help="the path to inarow")
    parser.add_argument("--game", nargs="+", default=FIRST_SLOW_LEVEL, choices=FIRST_SLOW_LEVEL)
