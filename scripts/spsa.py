#!/usr/bin/env python3
"""Tune the search's parameters by SPSA, through `inarow match`. Needs a build with the Cargo feature `tuning`.

Each step plays a few games between two settings, which lie either side of the present one in a random direction,
and moves towards the winner. Arguments after `--` go to `inarow match`. The same command resumes a stopped run.
"""

import argparse
import json
import random
import re
import shlex
import subprocess
import sys
from dataclasses import asdict, dataclass
from pathlib import Path

from matches import forfeits, play_match

# The two settings lie this share of each range from the present one, and at least a whole number.
SPREAD = 0.1
# The rate falls to this share of itself by the last step.
LAST_RATE = 0.3


@dataclass
class Parameter:
    name: str
    value: float
    least: int
    most: int

    def shifted(self, spreads: float) -> float:
        shift = spreads * max(1, SPREAD * (self.most - self.least))
        return min(max(self.value + shift, self.least), self.most)


def announced(engine: str, prefix: str) -> list[Parameter]:
    greeting = subprocess.run([engine], input="uci\n", capture_output=True, text=True, check=True).stdout
    spins = re.findall(r"option name (\w+\.\w+) type spin default (\d+) min (\d+) max (\d+)", greeting)
    return [Parameter(name, *map(int, numbers)) for name, *numbers in spins if name.startswith(prefix)]


def lead(args: argparse.Namespace, parameters: list[Parameter], signs: list[int], dice: random.Random) -> int:
    """The wins less the losses of the setting in the direction of `signs`."""
    command = [args.engine, "match", "--games", str(args.games), "--seed", str(dice.getrandbits(31))]
    for flag, name, way in (("--first", "ahead", 1), ("--second", "behind", -1)):
        command += ["--engine", shlex.quote(args.engine), flag, f"name={name}", "protocol=inarow"]
        # Rounding at random lets a fraction count.
        command += [
            f"option.{each.name}={int(each.shifted(way * sign) + dice.random())}"
            for each, sign in zip(parameters, signs, strict=True)
        ]
    games = play_match([*command, "--quiet", *args.match])
    if faults := forfeits(games):
        sys.exit(f"a game was forfeited: {faults[0]}")
    winners = [{"p1win": game["x"], "p2win": game["o"], "draw": None}[game["result"]] for game in games]
    return winners.count("ahead") - winners.count("behind")


def resumed(path: Path, fresh: list[Parameter]) -> tuple[int, list[Parameter]]:
    if not path.exists():
        return 0, fresh
    try:
        state = json.loads(path.read_bytes())
        done, parameters = int(state["steps"]), [Parameter(**each) for each in state["parameters"]]
    except (ValueError, KeyError, TypeError) as error:
        sys.exit(f"{path} is not the state of a run: {error}")
    if [each.name for each in parameters] != [each.name for each in fresh]:
        sys.exit(f"{path} is from a run with other parameters")
    return done, parameters


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--engine", default="inarow", help="the path to inarow")
    parser.add_argument("--state", type=Path, required=True, help="the file that keeps the run")
    parser.add_argument("--only", default="network.", help="tune the options whose names begin so")
    parser.add_argument("--steps", type=int, default=1000)
    parser.add_argument("--games", type=int, default=16, help="the games of a step")
    parser.add_argument("--rate", type=float, default=0.03, help="how far a win moves, in spreads")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("match", nargs="*", help="the game, the limit and the openings")
    args = parser.parse_args()

    fresh = announced(args.engine, args.only)
    if not fresh:
        sys.exit(
            f"{args.engine} has no option that begins with '{args.only}'; build it with --features tuning"
        )
    done, parameters = resumed(args.state, fresh)
    for step in range(done, args.steps):
        dice = random.Random(f"{args.seed} {step}")
        signs = [dice.choice((-1, 1)) for _ in parameters]
        move = lead(args, parameters, signs, dice) * args.rate * LAST_RATE ** (step / args.steps)
        for each, sign in zip(parameters, signs, strict=True):
            each.value = each.shifted(move * sign)
        partial = args.state.with_suffix(".partial")
        partial.write_text(json.dumps({"steps": step + 1, "parameters": list(map(asdict, parameters))}))
        partial.replace(args.state)
    for each in parameters:
        print(f"{each.name}={round(each.value)}")


if __name__ == "__main__":
    try:
        main()
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(str(error))
