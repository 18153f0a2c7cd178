#!/usr/bin/env python3
"""Time the bookless Connect Four solver beside its rivals, check every score, and print the ratios.

A job is a file of `digits score` lines (columns from 0, Pons's score), `FILE:N` for its first N lines, or
`empty` for the empty 7x6 board; on another, write a file with `-` and its score. Each solver gets one thread and keeps its table through a job. Times are
processor time, less that of a run with no input. BitBully is a rival if it is installed and the board is 7x6.

A job that is over sooner than a solver starts needs `--wall`, a quiet machine, and rivals that flush each line.

    pip install bitbully
    scripts/benchmark.py midgame_L2.txt opening_L2.txt:200 --rival 'Other=./other-solver'
"""

import argparse
import importlib.util
import resource
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

BITBULLY = """
import sys, bitbully
solver = bitbully.BitBully(opening_book=None)
for line in sys.stdin:
    print(solver.mtdf(bitbully.Board(line.strip().strip("-"))))
"""
# Jobs that take less than this in all are run again, and the best time counts.
SHORTEST_SECONDS = 2.0
MOST_RUNS = 7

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


def answer_times(command: list[str], cases: Cases) -> list[float]:
    """When each answer came, from a solver that reads a position a line and ends each answer with its score."""
    with tempfile.TemporaryFile("w+") as positions:
        positions.writelines(f"{digits}\n" for digits, _ in cases)
        positions.seek(0)
        with subprocess.Popen(command, stdin=positions, stdout=subprocess.PIPE, text=True) as solver:
            answers = [(time.perf_counter(), line) for line in solver.stdout or []]
    if solver.returncode or [int(line.split()[-1]) for _, line in answers] != [score for _, score in cases]:
        sys.exit(f"{command[0]} failed or gave a wrong score")
    return [at for at, _ in answers]


def processor_seconds(command: list[str], cases: Cases) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    answer_times(command, cases)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def wall_seconds(command: list[str], cases: Cases) -> float:
    """From the first answer to the last, scaled up for the position that this leaves out."""
    times = answer_times(command, cases)
    return (times[-1] - times[0]) * len(times) / (len(times) - 1) if len(times) > 1 else 0.0


def best_seconds(measure: Callable[[list[str], Cases], float], command: list[str], cases: Cases) -> float:
    times: list[float] = []
    while sum(times) < SHORTEST_SECONDS and len(times) < MOST_RUNS:
        times.append(measure(command, cases))
    return min(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("jobs", nargs="+")
    parser.add_argument("--engine", default="inarow", help="the command that runs inarow")
    parser.add_argument("--game", default="connect4")
    parser.add_argument("--hash", type=int, default=64, help="our megabytes; give rivals the same")
    parser.add_argument("--rival", action="append", default=[], metavar="NAME=COMMAND")
    parser.add_argument("--no-bitbully", action="store_true")
    parser.add_argument("--wall", action="store_true", help="time from the first answer to the last")
    args = parser.parse_args()

    ours = ["solve", "--notation", "digits", "--no-book", "--game", args.game, "--hash", str(args.hash)]
    ours += ["--threads", "1"]
    solvers = {"inarow": shlex.split(args.engine) + ours}
    for name, _, command in (rival.partition("=") for rival in args.rival):
        solvers[name] = shlex.split(command)
    if args.game == "connect4" and not args.no_bitbully and importlib.util.find_spec("bitbully"):
        solvers["BitBully"] = [sys.executable, "-uc", BITBULLY]
    measure = wall_seconds if args.wall else processor_seconds
    start_up = {name: best_seconds(measure, command, []) for name, command in solvers.items()}

    results: dict[str, dict[str, float]] = {}
    for title, cases in map(read_job, args.jobs):
        times = results[title] = {}
        for name, command in solvers.items():
            seconds = best_seconds(measure, command, cases) - start_up[name]
            if seconds <= 0:
                sys.exit(f"{name} is too quick on {title} to time; give it more positions, or try --wall")
            times[name] = 1000 * seconds / len(cases)
            ratio = "" if name == "inarow" else f"{times[name] / times['inarow']:7.1f}x"
            print(f"{title:24} {name:24} {times[name]:12.4f} ms a position {ratio}", flush=True)
    for name in list(solvers)[1:]:
        mean = statistics.geometric_mean(times[name] / times["inarow"] for times in results.values())
        print(f"inarow is {mean:.1f} times as fast as {name}, by the geometric mean")


if __name__ == "__main__":
    main()
