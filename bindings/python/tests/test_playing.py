import json
import pickle
import re
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

import inarow
from inarow import Agent, Engine, Position

PROJECT = Path(__file__).parents[3]
COMMAND = Path(sysconfig.get_path("scripts")) / "inarow"


def test_a_search_gives_its_lines():
    position = Position("gomoku", "h8 a1 h9 a3 h10 a5")
    report = Engine("gomoku").search(position, depth=4, multipv=3)
    assert (report.score.mate, report.score.value, len(report.lines)) == (2, 1, 3)
    assert report.best == report.pv[0] and position.play(*report.pv).outcome == "x"
    assert Engine().search(Position(), depth=2).score.value is None


def test_a_search_refuses_what_it_cannot_answer():
    for call, cause in [
        (lambda: Engine("gomoku").search(Position()), "is of connect4"),
        (lambda: Engine().search(Position("connect4", [0, 1] * 3 + [0])), "the game is over"),
        (lambda: Engine().search(Position(), seconds=-1), "seconds is -1"),
        (lambda: Engine().search(Position(), depth=0), "depth is 0"),
        (lambda: Agent(level=11), "level is 11"),
        (lambda: Agent()({"board": [0] * 56, "mark": 1}, {"columns": 8, "rows": 7}), "connect4 8x7"),
    ]:
        with pytest.raises(ValueError, match=cause):
            call()


def test_a_book_and_a_network_come_from_files(tmp_path):
    book, network = tmp_path / "small.book", PROJECT / "tests/samples/network-v1.net"
    assert (
        run(
            "book", "--game", "connect4 5x4", "--plies", "2", "--min-nodes", "0", "--hash", "4", "--out", book
        ).returncode
        == 0
    )
    empty = Position("connect4 5x4")
    assert not inarow.Solver(empty.game).solve(empty, nodes=20).solved
    assert (
        pickle.loads(pickle.dumps(inarow.Solver(empty.game, book_file=book))).solve(empty, nodes=20).value
        == 0
    )
    position = Position("gomoku", "h8 h9 i9 g7")
    scores = [Engine("gomoku", eval_file=path).search(position, depth=3).score for path in (None, network)]
    assert scores[0] != scores[1]
    for call, cause in [
        (lambda: inarow.Solver(book_file=book), "connect4 5x4"),
        (lambda: Engine(book_file=tmp_path / "absent"), "book_file .*absent"),
        (lambda: Agent("gomoku", eval_file=book), "eval_file .*small.book"),
    ]:
        with pytest.raises(ValueError, match=cause):
            call()


def test_a_forced_win_is_found_ruled_out_or_left_open():
    engine, position = Engine("gomoku"), Position("gomoku", "h8 a1 h9 a4 i10 a7 j10 o1")
    win = engine.forced_win(position)
    assert win and position.play(*win.pv).outcome == "x"
    assert engine.forced_win(position, "vcf") == (False, []) and not engine.forced_win(position, "vcf")
    assert engine.forced_win(Position("gomoku", "h8 h9 i9 a1"), nodes=1).found is None
    with pytest.raises(ValueError, match="gravity"):
        Engine().forced_win(Position())


def test_a_proof_is_checked_as_it_is_read():
    position = Position("tictactoe", "b2 a2")
    text = inarow.prove(position).to_json()
    assert (inarow.Proof(text).result, inarow.Proof(text).position) == ("x", position)
    with pytest.raises(ValueError):
        inarow.Proof(text.replace("tictactoe", "tictactoe 3x3 k 2"))
    with pytest.raises(TimeoutError):
        inarow.prove(Position("connect4 9x7"), seconds=0.01)


def test_a_positional_proof_needs_no_threat():
    position = Position("gomoku 11x11", "f6 a1 g6 k1")
    with pytest.raises(ValueError, match="continuous threats"):
        inarow.prove(position)
    assert inarow.prove(position, positional="x").result == "x"


def test_a_seed_fixes_an_agents_move_and_none_varies_it():
    board = Position("connect4", [3]).to_array()
    assert len({Agent(level=2, seed=7)(board) for _ in range(10)}) == 1
    agent = Agent(level=1)
    assert len({agent(board) for _ in range(200)}) > 1


def test_games_are_read_and_reviewed(tmp_path):
    path = tmp_path / "some games.txt"
    path.write_text("b2 a2 a1 c3 c1 b1 a3\nb2 b2\nb2\n")
    with pytest.raises(ValueError, match="game 2"):
        list(inarow.read_games(path, "tictactoe"))
    with pytest.warns(UserWarning, match="game 2"):
        first, _ = inarow.read_games(path, "tictactoe", errors="warn")
    assert inarow.review(first)[1][:3] == (2, "o", "a2") and inarow.review(first)[1].mark == "threw_draw"
    with pytest.raises(FileNotFoundError, match="absent"):
        next(inarow.read_games(tmp_path / "absent"))


def run(*arguments, text="", **options):
    return subprocess.run(
        [COMMAND, *arguments], input=text, capture_output=True, text=True, check=False, **options
    )


def test_the_command_speaks_and_keeps_its_exit_status():
    assert "bestmove 2" in run(text="position moves 3 3 4 4\ngo solve\n").stdout
    assert run("--version").stdout.split() == ["inarow", inarow.__version__]
    assert [run("solve", text=text).returncode for text in ("3\n", "9\n")] == [0, 1]
    assert run("--no-such-flag").returncode == 2


def test_the_command_starts_itself_for_suites_and_matches(tmp_path):
    (tmp_path / "cases").write_text("tictactoe; moves a1; bm b2\n")
    (tmp_path / "inarow.py").write_text("raise SystemExit('a script of this name must not be run')")
    assert run("suite", "cases", cwd=tmp_path).stdout.startswith("1 passed")
    engines = ["--engine", COMMAND] * 2
    ended = run(
        "match", "--game", "tictactoe", "--games", "2", "--depth", "2", "--json", *engines, cwd=tmp_path
    )
    assert json.loads(ended.stdout)["games"] == 2, ended.stderr


@pytest.mark.parametrize(
    "page", ["README.md", "docs/python.md", "docs/renju.md", "bindings/python/README.md"]
)
def test_the_examples_of_the_manual_run(page, tmp_path):
    blocks = re.findall(r"```python\n(.*?)```", (PROJECT / page).read_text(encoding="utf-8"), re.DOTALL)
    code = "\n".join(blocks)
    assert code
    (tmp_path / "positions.txt").write_text("3344 18\n33442 -18\n")
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)
