#!/usr/bin/env python3
"""Solve a file of problems, a FEN a line, in each of which the side to move wins.

It counts the wins that a `go` finds, and times them. With --verify each is also proven and the proof checked.
"""

import argparse
import re
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path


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
    args = parser.parse_args()
    fens = [line.strip() for line in args.problems.read_text("utf-8-sig").splitlines() if line.strip()]

    go = f"{args.go} movetime {args.movetime}".strip()
    wins = solve(args.binary, args.game, go, fens, stop=args.first)
    first, last = sum(win.first_seconds for win in wins), sum(win.last_seconds for win in wins)
    print(f"go {go}: {len(wins)} of {len(fens)}; {first:.2f} s to the first wins, {last:.2f} s to the moves")
    print(f"the wins take {sum(win.moves for win in wins)} moves in all", flush=True)
    if args.verify:
        failures = [win.fen for win in wins if not is_verified(args.binary, args.game, win.fen)]
        print(f"verified: {len(wins) - len(failures)} of {len(wins)}")
        if failures:
            raise SystemExit("not verified:\n" + "\n".join(failures))


if __name__ == "__main__":
    main()
