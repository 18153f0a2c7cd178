#!/usr/bin/env python3
"""Print random 15x15 openings that our own search finds level, for `inarow match --openings`."""

import argparse
import json
import random
import subprocess

SIDE = 15
PATCH = 6
FEWEST_STONES, MOST_STONES = 3, 6
# Each search has its nodes and the largest score that passes. The short ones only save time.
SIEVES = (2_000, 70), (20_000, 50), (200_000, 40)
BATCH = 500

Stones = list[tuple[int, int]]


def random_stones(dice: random.Random) -> Stones:
    left, bottom = (dice.randrange(SIDE - PATCH + 1) for _ in range(2))
    patch = [(left + x, bottom + y) for x in range(PATCH) for y in range(PATCH)]
    return dice.sample(patch, dice.randint(FEWEST_STONES, MOST_STONES))


def spelt(stones: Stones) -> str:
    return " ".join(f"{chr(ord('a') + x)}{y + 1}" for x, y in stones)


def identity(stones: Stones) -> str:
    """The same for all turns and reflections of a position."""
    images = []
    for _ in range(4):
        stones = [(SIDE - 1 - y, x) for x, y in stones]
        images += [stones, [(y, x) for x, y in stones]]
    return min(spelt(sorted(image[::2]) + sorted(image[1::2])) for image in images)


def level(engine: str, game: str, openings: list[str]) -> list[str]:
    for nodes, limit in SIEVES:
        command = [engine, "analyse", "--game", game, "--nodes", str(nodes), "--output", "jsonl"]
        rows = map(
            json.loads, subprocess.check_output(command, input="\n".join(openings), text=True).splitlines()
        )
        openings = [row["input"] for row in rows if row["cp"] is not None and abs(row["cp"]) <= limit]
    return openings


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", help="such as gomoku, renju or 'gomoku rule exact'")
    parser.add_argument("--engine", default="inarow", help="the path to inarow")
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()

    dice, seen = random.Random(args.seed), set[str]()
    found: list[str] = []
    while len(found) < args.count:
        drawn = {identity(stones): spelt(stones) for stones in (random_stones(dice) for _ in range(BATCH))}
        found += level(args.engine, args.game, [moves for key, moves in drawn.items() if key not in seen])
        seen.update(drawn)
    print(f"# Level openings for {args.game} on {SIDE}x{SIDE}, from scripts/make_openings.py.")
    print(*found[: args.count], sep="\n")


if __name__ == "__main__":
    main()
