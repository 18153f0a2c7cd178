"""Tuning the search's parameters by SPSA, through `inarow match`.

Each step plays a few games between two settings, which lie either side of the present one in a random
direction, and moves towards the winner.
"""

import json
import random
import re
import shlex
import subprocess
import tempfile
from pathlib import Path
from typing import Annotated, Any

import typer

# The rate falls to this share of itself by the last step.
LAST_RATE = 0.3
FAIR_ENDS = ("line", "no_moves", "only_forbidden", "max_plies", "adjudicated")


def lead(command: list[str]) -> int:
    """The wins less the losses of the engine that is named `ahead`."""
    with tempfile.TemporaryDirectory() as folder:
        record = Path(folder, "games.jsonl")
        subprocess.run([*command, "--quiet", "--out", record], check=True, stdout=subprocess.DEVNULL)
        games = [json.loads(line) for line in record.read_text().splitlines()]
    if faults := [game["detail"] for game in games if game["reason"] not in FAIR_ENDS]:
        raise SystemExit(f"a game was forfeited: {faults[0]}")
    winners = [{"p1win": game["x"], "p2win": game["o"], "draw": None}[game["result"]] for game in games]
    return winners.count("ahead") - winners.count("behind")


def tune(
    engine: str,
    state: Path,
    match: list[str],
    only: Annotated[str, typer.Option(help="A regular expression that the names begin with.")] = "network.",
    spread: Annotated[float, typer.Option(help="The share of its range that a number varies by.")] = 0.1,
    steps: int = 1000,
    games: int = 16,
    rate: float = 0.03,
) -> None:
    """Tune the search of a build with the Cargo feature `tuning`. The flags after -- go to its `match`."""
    greeting = subprocess.run([engine], input="uci\n", capture_output=True, text=True, check=True).stdout
    spins = re.findall(r"name (\S+) type spin default (\d+) min (\d+) max (\d+)", greeting)
    spins = [spin for spin in spins if re.match(only, spin[0])]
    ranges = {name: (int(least), int(most)) for name, _, least, most in spins}
    fresh: dict[str, Any] = {"steps": 0, "values": {name: int(default) for name, default, *_ in spins}}
    run = json.loads(state.read_bytes()) if state.exists() else fresh
    if not ranges or run["values"].keys() != ranges.keys():
        raise SystemExit(f"{engine} has no options that begin with '{only}', or not those of {state}")

    def shifted(name: str, spreads: float) -> float:
        least, most = ranges[name]
        return float(min(max(run["values"][name] + spreads * max(1, spread * (most - least)), least), most))

    for step in range(run["steps"], steps):
        dice = random.Random(step)
        signs = {name: dice.choice((-1, 1)) for name in ranges}
        command = [engine, "match", "--games", str(games), "--seed", str(dice.getrandbits(31)), *match]
        for flag, name, way in (("--first", "ahead", 1), ("--second", "behind", -1)):
            command += ["--engine", shlex.quote(engine), flag, f"name={name}", "protocol=inarow"]
            # Rounding at random lets a fraction count.
            command += [
                f"option.{key}={int(shifted(key, way * signs[key]) + dice.random())}" for key in signs
            ]
        move = lead(command) * rate * LAST_RATE ** (step / steps)
        run = {"steps": step + 1, "values": {name: shifted(name, move * signs[name]) for name in signs}}
        state.with_suffix(".partial").write_text(json.dumps(run))
        state.with_suffix(".partial").replace(state)
    print(*(f"{name}={round(value)}" for name, value in run["values"].items()), sep="\n")
