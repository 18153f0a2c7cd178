import pickle
from xml.etree import ElementTree

import numpy as np
import pytest

from inarow import Position


def test_a_position_is_the_same_however_it_is_given():
    position = Position("connect4", [3, 3, 4])
    board = np.zeros((6, 7))
    board[5, 3:5], board[4, 3] = 1, -1
    others = [
        Position("connect4", np.array([3, 3, 4])),
        Position("connect4", "3 3 4"),
        Position.parse("445 -1\r\n", notation="pons"),
        Position.from_array(board),
        Position.from_array(board.astype(np.float16).ravel()),
        Position.from_array(np.asfortranarray(position.to_array().astype(">u4"))),
        Position.from_array(board.tolist()),
    ]
    assert {position, *others} == {position}
    assert position != Position("connect4", [3, 4, 3]) and position != Position("connect4 k 5", [3, 3, 4])
    assert (position.to_move, position.moves, position.format("pons")) == ("o", (3, 3, 4), "445")


def test_playing_leaves_the_position_as_it_was():
    start = Position("tictactoe")
    end = start.play("a1", "b1", "a2", "b2", "a3")
    assert (start.moves, start.outcome, end.outcome, end.legal_moves) == ((), None, "x", [])
    assert [start.move_index(cell) for cell in ("a3", "c3", "a1")] == [0, 2, 6]
    with pytest.raises(AttributeError):
        start.moves = ()


@pytest.mark.parametrize(
    "position",
    [
        Position("connect4 9x7", [8, 0, 8]),
        Position("renju", "g8 a1 i8 a3 h7 a5 h9 a7 h8"),
        Position.parse("xx1/3/x2 o", "tictactoe 3x3 k 3", "fen").play("c3"),
    ],
)
def test_a_position_pickles_with_its_moves_and_draws_itself(position):
    copy = pickle.loads(pickle.dumps(position))
    assert (copy, copy.moves) == (position, position.moves)
    assert eval(repr(position)) == position
    circles = ElementTree.fromstring(position._repr_svg_()).findall("{*}circle")
    stones = [circle for circle in circles if circle.get("fill") != "#fff" or "connect4" not in position.game]
    assert len(stones) == np.count_nonzero(position.to_array())


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Position("chess"), "chess"),
        (lambda: Position("connect4", [3, 7]), "move 2"),
        (lambda: Position("connect4", [-1]), "-1"),
        (lambda: Position("connect4", "334"), "spaces between"),
        (lambda: Position.from_array(np.zeros((7, 6))), r"\(7, 6\); expected \(6, 7\)"),
        (lambda: Position.from_array(np.full((6, 7), np.nan)), "NaN"),
        (lambda: Position.from_array(np.full((6, 7), "0")), "expected numbers"),
        (lambda: Position.from_array(np.eye(6, 7) * 257), "257"),
        (lambda: Position.from_array([1] + [0] * 41), "floating"),
        (lambda: Position.from_array([-1, 1, -1] + [0] * 222, "renju"), "1 must be Black"),
        (lambda: Position.parse("4", notation="chess"), "unknown notation"),
    ],
)
def test_a_refusal_names_the_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
