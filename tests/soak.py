#!/usr/bin/env python3
"""Play many fast games through `inarow match`, over random games, sizes, options, limits, formats and thread counts.

A game of each match also goes to `review`, `tree` and `analyse`, and now and then the engine to `check`. Prints each
command that fails and each match in which an engine forfeited, and then the totals. Exits with 1 if there was any.
"""

import argparse
import json
import random
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

Record = dict[str, Any]
FAIR_ENDS = ("line", "no_moves", "only_forbidden", "max_plies", "adjudicated")
GAMES_IN_A_MATCH = 10
GAMES_IN_A_PAIRING = 4
PATIENCE_SECONDS = 300


def play_match(command: list[str]) -> list[Record]:
    """The records of the games that `command` plays."""
    with tempfile.TemporaryDirectory() as folder:
        record = Path(folder, "games.jsonl")
        subprocess.run([*command, "--out", str(record)], check=True, stdout=subprocess.DEVNULL)
        return [json.loads(line) for line in record.read_text().splitlines()]


def forfeits(games: list[Record]) -> list[str]:
    return [game["detail"] for game in games if game["reason"] not in FAIR_ENDS]


class Game(NamedTuple):
    name: str
    width: int
    height: int
    k: int
    rule: str = "freestyle"

    def __str__(self) -> str:
        return f"{self.name} {self.width}x{self.height} k {self.k} rule {self.rule}"

    @property
    def has_gravity(self) -> bool:
        return self.name == "connect4"


CONNECT4 = Game("connect4", 7, 6, 4)
USUAL_GAMES = [
    CONNECT4,
    Game("tictactoe", 3, 3, 3),
    *(Game("gomoku", 15, 15, 5, rule) for rule in ("freestyle", "exact", "renju")),
]


def random_game(dice: random.Random) -> Game:
    if dice.random() < 0.25:
        return dice.choice(USUAL_GAMES)
    longest = dice.choice([4, 6, 8, 10, 14, 26])
    width, height = dice.randint(1, longest), dice.randint(2, longest)
    if dice.random() < 0.5:
        width, height = height, width
    k = min(dice.choice([2, 3, 4, 4, 4, 5, 5, 5, 6, dice.randint(2, 26)]), max(width, height))
    rule = dice.choice(["freestyle", "exact", "caro", "caro-exact", "renju" if k == 5 else "freestyle"])
    return dice.choice([Game("connect4", width, height, k), Game("gomoku", width, height, k, rule)])


def random_player(dice: random.Random, game: Game) -> list[str]:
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
    if not game.has_gravity and game.k == 5 and dice.random() < 0.2:
        return [dice.choice(limits), "protocol=gomocup", f"option.thread_num={options['Threads']}"]
    return [dice.choice(limits), *(f"option.{name}={value}" for name, value in options.items())]


def random_match(dice: random.Random, engine: str, game: Game) -> list[str]:
    command = [engine, "match", "--game", str(game), "--quiet", "--seed", str(dice.randint(1, 10**6))]
    players = dice.choice([2, 2, 2, 3])
    command += ["--games", str(GAMES_IN_A_MATCH if players == 2 else GAMES_IN_A_PAIRING)]
    for _ in range(players):
        command += ["--engine", shlex.quote(engine), *random_player(dice, game)]
    if players > 2 and dice.random() < 0.5:
        command += ["--gauntlet"]
    if dice.random() < 0.2:
        command += ["--max-plies", str(dice.randint(1, 60))]
    if dice.random() < 0.2:
        command += ["--adjudicate", "--adjudicate-nodes", str(dice.choice([1, 30, 500]))]
    if game == CONNECT4 and dice.random() < 0.5:
        command += ["--drawn-openings"]
    if not game.has_gravity and game.k > 3 and game.width * game.height >= 9 and dice.random() < 0.4:
        command += ["--opening-rule", "swap2", "--opening-plies", dice.choice("0003")]
    return command


def random_commands(
    dice: random.Random, engine: str, game: Game, record: Record, folder: Path
) -> list[list[str]]:
    """Other commands, on a game that was played and on one of its unfinished positions."""
    position = " ".join(record["moves"][: dice.randrange(len(record["moves"]) or 1)]) or "-"
    (folder / "game.jsonl").write_text(json.dumps(record))
    (folder / "position.txt").write_text(position)
    algorithm = dice.choice(["minimax", "alphabeta"])
    depth = 2 if game.has_gravity or game.width * game.height <= 100 else 1
    output = dice.choice(["text", "dot", "json"])
    commands = [
        ["review", str(folder / "game.jsonl"), "--nodes", "30", "--hash", "1"],
        ["tree", position, "--algorithm", algorithm, "--depth", str(depth), "--output", output],
    ]
    if not game.has_gravity and not game.rule.startswith("caro"):
        commands += [
            ["analyse", str(folder / "position.txt"), dice.choice(["--vcf", "--vct"]), "--nodes", "500"]
        ]
    if dice.random() < 0.02:
        commands += [["check", "--engine", shlex.quote(engine)]]
    return [[engine, *command, "--game", str(game)] for command in commands]


def failure(command: list[str]) -> list[str]:
    ran = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE_SECONDS, check=False)
    return [f"status {ran.returncode}: {ran.stderr or ran.stdout}"] if ran.returncode else []


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--engine", default="inarow", help="the path to inarow")
    parser.add_argument("--games", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--margin", type=int, metavar="MS", help="how late a move may be, on a busy machine")
    args = parser.parse_args()

    dice, moves, failed = random.Random(args.seed), 0, False
    ends: Counter[str] = Counter()
    calls: Counter[str] = Counter()
    while ends.total() < args.games:
        game = random_game(dice)
        match = random_match(dice, args.engine, game)
        if args.margin is not None:
            match += ["--margin", str(args.margin)]
        records = play_match(match)
        ends.update(record["reason"] for record in records)
        moves += sum(len(record["moves"]) for record in records)
        with tempfile.TemporaryDirectory() as folder:
            # Games differ from run to run, so they must not steer the dice of the matches.
            own_dice = random.Random(dice.random())
            others = random_commands(own_dice, args.engine, game, records[0], Path(folder))
            results = [(match, forfeits(records)), *((command, failure(command)) for command in others)]
        for command, faults in results:
            calls[command[1]] += 1
            if faults:
                failed = True
                print(f"{shlex.join(command)}\n    {faults[0]}", flush=True)
    print(f"{ends.total()} games and {moves} moves; ended by {dict(ends)}; commands {dict(calls)}")
    sys.exit(int(failed))


if __name__ == "__main__":
    main()
