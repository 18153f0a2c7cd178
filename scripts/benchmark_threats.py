#!/usr/bin/env python3
"""Solve a file of problems, a FEN a line, in each of which the side to move wins.

It counts the wins that a `go` finds, and times them. With --verify each is also proven and the proof checked. With
--rival another solver is timed on the same problems.
"""

from __future__ import annotations

import argparse
import re
import shlex
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

UNITS = {"ns": 1e-9, "µs": 1e-6, "ms": 1e-3, "s": 1.0}


@dataclass(frozen=True)
class Win:
    fen: str
    first_seconds: float
    last_seconds: float
    moves: int


def solve(binary: str, game: str, go: str, fens: list[str], *, stop: bool) -> list[Win]:
    """Each problem starts from cleared tables. The clock runs from the `go` to the reading of the reply."""
    wins = []
    with subprocess.Popen([binary], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as engine:
        assert engine.stdin and engine.stdout
        for fen in fens:
            print(f"newgame {game}\nposition fen {fen}\nisready", file=engine.stdin, flush=True)
            if (reply := engine.stdout.readline().strip()) != "readyok":
                raise SystemExit(f"{fen}: {reply}")
            started, first, moves = time.perf_counter(), None, 0
            print(f"go {go}", file=engine.stdin, flush=True)
            while not (line := engine.stdout.readline()).startswith("bestmove"):
                if not line:
                    raise SystemExit(f"{fen}: the engine has exited")
                if mate := re.search(r" score mate (\d+)", line):
                    first, moves = first or time.perf_counter() - started, int(mate[1])
                    if stop:
                        print("stop", file=engine.stdin, flush=True)
            if first:
                wins.append(Win(fen, first, time.perf_counter() - started, moves))
    return wins


def is_verified(binary: str, game: str, fen: str) -> bool:
    prove = [binary, "prove", fen, "--game", game, "--notation", "fen", "--movetime", "60000"]
    proof = subprocess.run(prove, capture_output=True, check=False).stdout
    verdict = subprocess.run([binary, "verify", "-"], input=proof, capture_output=True, check=False).stdout
    return verdict.decode().startswith(f"verified: {fen[-1].upper()} wins")


def stones(fen: str, side: str) -> str:
    rows = [re.sub(r"\d+", lambda gap: "." * int(gap[0]), row) for row in fen.split()[0].split("/")]
    cells = (
        (column, len(rows) - index, stone)
        for index, row in enumerate(rows)
        for column, stone in enumerate(row)
    )
    return ",".join(f"{chr(ord('A') + column)}{rank}" for column, rank, stone in cells if stone == side)


def rival_seconds(command: str, fen: str, limit: float) -> float | None:
    """The time that the rival gives for its search, if it prints a line of moves within the limit."""
    side = "o" if fen.endswith("x") else "x"
    words = shlex.split(command.format(side=side, blacks=stones(fen, "x"), whites=stones(fen, "o")))
    try:
        output = subprocess.run(words, capture_output=True, text=True, timeout=limit, check=False).stdout
    except subprocess.TimeoutExpired:
        return None
    elapsed = re.search(r"Elapsed: ([\d.]+)(\w+)", output)
    return float(elapsed[1]) * UNITS[elapsed[2]] if elapsed and "Moves:" in output else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("problems", type=Path)
    parser.add_argument("--binary", default="target/release/inarow")
    parser.add_argument("--game", default="renju")
    parser.add_argument(
        "--go", default="", help="vcf or vct, and any other words; a plain search if left out"
    )
    parser.add_argument("--movetime", type=int, default=1000, metavar="MS")
    parser.add_argument("--first", action="store_true", help="stop at the first win, without shortening it")
    parser.add_argument("--verify", action="store_true", help="prove and verify each win")
    parser.add_argument(
        "--rival",
        metavar="COMMAND",
        help="a solver that prints as quintet does, whose o is Black: 'solve vcf 255 3 {side} {blacks}/{whites}'",
    )
    args = parser.parse_args()
    fens = [line.strip() for line in args.problems.read_text("utf-8-sig").splitlines() if line.strip()]

    go = f"{args.go} movetime {args.movetime}".strip()
    wins = solve(args.binary, args.game, go, fens, stop=args.first)
    first, last = sum(win.first_seconds for win in wins), sum(win.last_seconds for win in wins)
    print(f"go {go}: {len(wins)} of {len(fens)}; {first:.2f} s to the first wins, {last:.2f} s to the moves")
    print(f"the wins take {sum(win.moves for win in wins)} moves in all", flush=True)
    if args.rival:
        times = [rival_seconds(args.rival, fen, args.movetime / 1000) for fen in fens]
        solved = [seconds for seconds in times if seconds is not None]
        print(f"rival: {len(solved)} of {len(fens)}; {sum(solved):.2f} s by its own clock", flush=True)
    if args.verify:
        failures = [win.fen for win in wins if not is_verified(args.binary, args.game, win.fen)]
        print(f"verified: {len(wins) - len(failures)} of {len(wins)}")
        if failures:
            raise SystemExit("not verified:\n" + "\n".join(failures))


if __name__ == "__main__":
    main()
