#!/usr/bin/env python3
"""Drive inarow over pipes: it plays tic-tac-toe against itself, perfectly.

Usage: client.py [PATH_TO_INAROW]
"""

from __future__ import annotations

import subprocess
import sys
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from typing import Self


class EngineError(Exception):
    """The engine refused a command, or has gone."""


@dataclass(frozen=True)
class Answer:
    """A search's move, and its score for the side to move, such as `mate 3 exact`."""

    move: str
    score: str


class Engine:
    """An inarow process. Use it in a `with` block, which ends the process."""

    def __init__(self, path: str = "inarow") -> None:
        self._process = subprocess.Popen(
            [path], stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._process.communicate("stop\nquit\n")

    def tell(self, command: str) -> None:
        """Send a command that has no reply, such as `play b2`."""
        # `isready` brings out the error, if there is one.
        self._exchange(f"{command}\nisready", "readyok")

    def query(self, what: str) -> str:
        """Ask for `result`, `moves`, `fen` and so on."""
        line = self._exchange(f"query {what}", "response")[-1]
        return line.removeprefix("response").strip()

    def go(self, limits: str) -> Answer:
        """Search, with limits such as `depth 8`, `movetime 100` or `solve`."""
        *infos, last = self._exchange(f"go {limits}", "bestmove")
        best = [info for info in infos if " multipv 1 " in info]
        if not best:
            raise EngineError("the game is over")
        score = best[-1].split(" score ")[1].split(" nodes ")[0]
        return Answer(move=last.split()[1], score=score)

    def _exchange(self, command: str, closing: str) -> list[str]:
        """Read to the closing line even after an error, so that no reply is left over."""
        assert self._process.stdin and self._process.stdout
        print(command, file=self._process.stdin, flush=True)
        lines = []
        for line in self._process.stdout:
            lines.append(line.rstrip())
            if line.startswith(closing):
                break
        else:
            raise EngineError("the engine has exited")
        for line in lines:
            if line.startswith("info string error: "):
                raise EngineError(line.removeprefix("info string error: "))
        return lines


def main() -> None:
    with Engine(*sys.argv[1:2]) as engine:
        engine.tell("newgame tictactoe")
        while (result := engine.query("result")) == "none":
            answer = engine.go("solve")
            print(answer.move, answer.score)
            engine.tell(f"play {answer.move}")
        print("result:", result)


if __name__ == "__main__":
    main()
