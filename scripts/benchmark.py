#!/usr/bin/env python3
"""Time the bookless Connect Four solver beside its rivals, check every score, and print the ratios.

A job is a file of `digits score` lines (columns from 0, Pons's score), `FILE:N` for its first N lines, or
`empty` for the empty 7x6 board. Each solver gets one thread and keeps its table through a job. Times are
processor time, less that of a run with no input. BitBully is a rival if it is installed and the board is 7x6.

    pip install bitbully
    scripts/benchmark.py midgame_L2.txt opening_L2.txt:200 --rival 'Other=./other-solver'
"""

import argparse
import importlib.util
import json
import resource
import shlex
import statistics
import subprocess
import sys
from pathlib import Path

BITBULLY = """
import sys, bitbully
solver = bitbully.BitBully(opening_book=None)
for line in sys.stdin:
    print(solver.mtdf(bitbully.Board(line.strip().strip("-"))))
"""
# Jobs that take less than this in all are run again, and the best time counts.
SHORTEST_SECONDS = 2.0
MOST_RUNS = 40

Cases = list[tuple[str, int]]


def read_job(job: str) -> tuple[str, Cases]:
    """A job's title, and its positions with their scores."""
    if job == "empty":
        return "empty board", [("-", 1)]
    name, _, count = job.rpartition(":")
    path, limit = (Path(name), int(count)) if name and count.isdigit() else (Path(job), None)
    rows = [line.split() for line in path.read_text(encoding="utf-8-sig").splitlines() if line.strip()]
    title = path.stem if limit is None else f"{path.stem}, first {limit}"
    return title, [(digits, int(score)) for digits, score in rows[:limit]]


def run_once(command: list[str], cases: Cases) -> float:
    """The processor seconds of a solver that reads a position a line and ends each answer with its score."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    positions = "".join(f"{digits}\n" for digits, _ in cases)
    output = subprocess.run(command, input=positions, stdout=subprocess.PIPE, text=True, check=True).stdout
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if [int(line.split()[-1]) for line in output.splitlines()] != [score for _, score in cases]:
        sys.exit(f"{command[0]} gave a wrong score")
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def best_seconds(command: list[str], cases: Cases) -> float:
    times: list[float] = []
    while sum(times) < SHORTEST_SECONDS and len(times) < MOST_RUNS:
        times.append(run_once(command, cases))
    return min(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("jobs", nargs="+")
    parser.add_argument("--engine", default="inarow", help="the command that runs inarow")
    parser.add_argument("--game", default="connect4")
    parser.add_argument("--rival", action="append", default=[], metavar="NAME=COMMAND")
    parser.add_argument("--no-bitbully", action="store_true")
    parser.add_argument("--json", type=Path, help="also write the times here, for chart.py")
    args = parser.parse_args()

    ours = ["solve", "--notation", "digits", "--no-book", "--game", args.game]
    solvers = {"inarow": shlex.split(args.engine) + ours}
    for name, _, command in (rival.partition("=") for rival in args.rival):
        solvers[name] = shlex.split(command)
    if args.game == "connect4" and not args.no_bitbully and importlib.util.find_spec("bitbully"):
        solvers["BitBully"] = [sys.executable, "-c", BITBULLY]
    start_up = {name: best_seconds(command, []) for name, command in solvers.items()}

    results: dict[str, dict[str, float]] = {}
    for title, cases in map(read_job, args.jobs):
        times = results[title] = {}
        for name, command in solvers.items():
            seconds = best_seconds(command, cases) - start_up[name]
            if seconds <= 0:
                sys.exit(f"{name} is too quick on {title} to tell from its start-up; give it more positions")
            times[name] = 1000 * seconds / len(cases)
            ratio = "" if name == "inarow" else f"{times[name] / times['inarow']:7.1f}x"
            print(f"{title:24} {name:24} {times[name]:12.4f} ms a position {ratio}", flush=True)
    for name in list(solvers)[1:]:
        mean = statistics.geometric_mean(times[name] / times["inarow"] for times in results.values())
        print(f"inarow is {mean:.1f} times as fast as {name}, by the geometric mean")
    if args.json:
        args.json.write_text(json.dumps(results, indent=1))


if __name__ == "__main__":
    main()
