"""Running `inarow match` from a script."""

import json
import subprocess
import tempfile
from pathlib import Path
from typing import Any

Record = dict[str, Any]
FAIR_ENDS = ("line", "no_moves", "only_forbidden", "max_plies", "adjudicated")


def play_match(command: list[str]) -> list[Record]:
    """The records of the games that `command` plays."""
    with tempfile.TemporaryDirectory() as folder:
        record = Path(folder, "games.jsonl")
        subprocess.run([*command, "--out", str(record)], check=True, stdout=subprocess.DEVNULL)
        return [json.loads(line) for line in record.read_text().splitlines()]


def forfeits(games: list[Record]) -> list[str]:
    return [game["detail"] for game in games if game["reason"] not in FAIR_ENDS]
