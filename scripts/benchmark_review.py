#!/usr/bin/env python3
"""Time `inarow review` on a record of Connect Four games between two levels, and check that every move is judged."""

import argparse
import json
import resource
import subprocess
import tempfile
import time
from pathlib import Path


def processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--engine", default="inarow")
    parser.add_argument("--games", default="1000")
    parser.add_argument("--threads", default="2")
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        record = Path(folder) / "games.jsonl"
        players = ["--engine", args.engine] * 2 + ["--first", "option.Level=4", "--second", "option.Level=5"]
        play = [
            args.engine,
            "match",
            *players,
            "--depth",
            "8",
            "--seed",
            "1",
            "--games",
            args.games,
            "--out",
            record,
        ]
        subprocess.run(play, check=True, capture_output=True)
        moves = sum(len(json.loads(line)["moves"]) for line in record.read_text().splitlines())

        review = [args.engine, "review", record, "--threads", args.threads, "--output", "jsonl"]
        started, used = time.monotonic(), processor_seconds()
        output = subprocess.run(review, check=True, capture_output=True, text=True).stdout
        seconds, used = time.monotonic() - started, processor_seconds() - used

    rows = [json.loads(line) for line in output.splitlines()]
    if len(rows) != moves:
        raise SystemExit(f"{len(rows)} rows for {moves} moves")
    exact = sum(row["before"].endswith("exact") and row["after"].endswith("exact") for row in rows)
    print(
        f"{args.games} games, {moves} moves, {exact} judged exactly: {seconds:.1f} s, {used:.1f} s of processor"
    )


if __name__ == "__main__":
    main()
