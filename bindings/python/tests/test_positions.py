import pickle
from xml.etree import ElementTree

import numpy as np
import pytest

import inarow
from inarow import Agent, Position, Solver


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
    assert sum(circle.get("class") == "o" for circle in circles) == (position.to_array() == 2).sum()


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


def test_images_are_those_of_numpy_and_share_a_key():
    position = Position("gomoku", "a1 b3 h8")
    assert (position.mirror().to_array() == np.fliplr(position.to_array())).all()
    assert (position.rotate().to_array() == np.rot90(position.to_array(), -1)).all()
    assert len({image.key for image in position.symmetries()}) == 8
    assert {image.canonical_key for image in position.symmetries()} == {position.canonical_key}
    with pytest.raises(ValueError, match="does not turn"):
        Position("connect4").rotate()


def test_a_position_says_why_and_takes_marks():
    position = Position("connect4", "0 0 1 1 2")
    assert ("x", "d1", "win") in position.threats()
    assert position.explain(6) == "misses the block in column 3"
    assert inarow.review(position.play(6), depth=2)[-1].reason == position.explain(6)
    assert ">A</text>" in position.to_svg(marks={"d1": "A"})


def test_an_index_from_labels_can_be_played():
    position = Position("tictactoe", "a1 b1 a2 b2")
    best = Solver("tictactoe").solve_batch([position], best_move=True).best[0]
    assert (position.move_at(best), position.play(best).outcome) == ("a3", "x")


def test_found_positions_are_balanced_and_true():
    found = inarow.positions("connect4 5x4", 60, balanced=True, plies=(4, 12))
    assert [each.value for each in found] == [1, 0, -1] * 20
    assert (
        list(Solver("connect4 5x4").solve_batch([each.position for each in found]).value) == [1, 0, -1] * 20
    )
    assert len({each.position.canonical_key for each in found}) == 60
    assert pickle.loads(pickle.dumps(found)) == found
    with pytest.warns(UserWarning, match="only 3 of 4"):
        inarow.positions("tictactoe", 4, plies=1)
    with pytest.raises(ValueError, match="nothing to balance"):
        inarow.positions(count=3, balanced=True, result="win")


def test_mined_problems_make_a_sheet():
    found = inarow.positions(games=[Position("connect4", [3, 3, 4, 4])], mate=2, solutions=True)
    assert [(each.pv[0], len(each.pv), each.source) for each in found] == [(2, 3, "game 1")]
    assert "makes two threats" in inarow.format_problems(found, "html")


def test_an_agent_takes_a_batch_in_every_form():
    positions = [Position("tictactoe", moves) for moves in ("a1 b1 a2 b2", "a1 c1 b1 c2 b3", "b3 a1 c3 b1")]
    boards = np.array([each.to_array() for each in positions])
    movers = np.array([1, 2, 1])[:, None, None]
    planes = np.stack([boards == movers, boards == 3 - movers], axis=1)
    agent = Agent("tictactoe", seed=1)
    for batch in (positions, boards, boards.reshape(3, 9), planes, np.moveaxis(planes, 1, 3)):
        assert list(agent(batch)) == [0, 2, 0]
    assert (agent(boards[0]), agent(np.moveaxis(planes[1], 0, 2))) == ("a3", 2)
    with pytest.raises(ValueError, match="board 1: the game is over"):
        agent([positions[0], positions[0].play("a3")])
