import functools
import multiprocessing
import pickle
import random
import signal
import subprocess
import sys
import threading

import numpy as np
import pytest

from inarow import UNKNOWN, Agent, Engine, Position, Solver


@functools.cache
def minimax(position):
    if position.outcome:
        return 0 if position.outcome == "draw" else -1
    return max(-minimax(position.play(move)) for move in position.legal_moves)


def random_positions(game, count, least):
    rng = random.Random(5)
    for _ in range(count):
        position = Position(game)
        for _ in range(least + rng.randrange(5)):
            position = position if position.outcome else position.play(rng.choice(position.legal_moves))
        yield position


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("game", ["tictactoe 4x3 k 3", "connect4 4x3 k 3"])
def test_labels_agree_with_plain_minimax_and_with_single_calls(game, threads):
    positions, solver = list(random_positions(game, 60, 4)), Solver(game, threads=threads)
    labels = solver.solve_batch(np.array([each.to_array() for each in positions]), all_moves=True)
    assert labels.solved.all() and any(position.outcome for position in positions)
    for row, position in enumerate(positions):
        values = {position.move_index(move): -minimax(position.play(move)) for move in position.legal_moves}
        assert labels.value[row] == minimax(position)
        assert list(labels.move_value[row]) == [values.get(i, UNKNOWN) for i in range(labels.legal.shape[1])]
        assert set(np.flatnonzero(labels.optimal[row])) == {
            i for i in values if values[i] == minimax(position)
        }

        one = solver.solve(position, all_moves=True)
        assert (one.value, one.pons) == (labels.value[row], labels.pons[row])
        assert labels.mate[row] == (UNKNOWN if one.mate is None else one.mate)
        assert labels.best[row] == (UNKNOWN if position.outcome else position.move_index(one.best))
        assert all(
            each.pons == labels.move_pons[row, position.move_index(move)] for move, each in one.moves.items()
        )


def test_a_weak_answer_claims_no_distance():
    position = Position("connect4", [3, 3, 4, 4])
    assert Solver().solve(position)[:4] == (1, 2, 18, 2)
    assert Solver(book=False).solve(position.play(0, 0, 0, 0), weak=True)[:3] == (1, None, None)
    labels = Solver(book=False).solve_batch([position], weak=True)
    assert (labels.value[0], labels.mate[0], labels.pons[0]) == (1, UNKNOWN, UNKNOWN)
    with pytest.raises(AttributeError, match="all_moves=True"):
        _ = labels.optimal


@pytest.mark.parametrize("container", [np.array, list, iter])
def test_a_bad_board_is_named_or_marked(container):
    boards = np.tile(Position("connect4", [3, 3, 4, 4]).to_array(), (5000, 1, 1))
    boards[4500, 5, 0], boards[4999, 0, 0] = 3, 1
    with pytest.raises(ValueError, match="board 4500: cell 36 is '3'"):
        Solver().solve_batch(container(boards))
    labels = Solver().solve_batch(container(boards), errors="mark")
    assert list(labels.errors) == list(np.flatnonzero(~labels.solved)) == [4500, 4999]
    assert set(labels.pons[labels.solved]) == {18} and set(labels.value[~labels.solved]) == {UNKNOWN}


def test_odd_batches_are_answered_or_refused():
    solver = Solver()
    assert solver.solve_batch([], all_moves=True).optimal.shape == (0, 7)
    assert len(solver.solve_batch(np.zeros((0, 6, 7)))) == 0
    for boards, cause in [
        (np.zeros((6, 7)), "shape"),
        (np.zeros((2, 7, 6)), "shape"),
        (np.zeros((2, 0)), "board 0: the shape"),
        ([[0] * 42, [0] * 41], "board 1: the shape"),
        ([Position(), Position("gomoku")], "board 1: the position is of gomoku"),
        (["4455"], "board 0: .*Position.parse"),
    ]:
        with pytest.raises(ValueError, match=cause):
            solver.solve_batch(boards)
    with pytest.raises(TypeError, match="many boards"):
        solver.solve_batch(Position())


def test_a_position_past_its_limit_has_no_value():
    solver, easy = Solver(book=False), Position("connect4", [3, 3, 4, 4, 2, 0])
    assert solver.solve(Position(), nodes=100_000) == (None,) * 5
    assert not solver.solve(Position(), seconds=0.01).solved
    labels = solver.solve_batch([Position(), easy], nodes=1000)
    assert (list(labels.solved), list(labels.value), labels.errors) == ([False, True], [UNKNOWN, 1], {})


def test_progress_ends_at_the_whole_and_an_exception_in_it_stops_the_work():
    seen = []
    Solver().solve_batch([Position()] * 3, progress=lambda *counts: seen.append(counts))
    assert seen[-1] == (3, 3)
    with pytest.raises(ZeroDivisionError):
        Solver("gomoku", threads=2).solve_batch([Position("gomoku")], progress=lambda done, _: 1 / done)


def test_other_threads_run_during_a_long_call():
    started, answered = threading.Event(), threading.Event()
    threading.Thread(target=lambda: started.wait() and answered.set()).start()

    def progress(*_):
        if answered.is_set():
            raise InterruptedError
        started.set()

    with pytest.raises(InterruptedError):
        Solver("gomoku").solve_batch([Position("gomoku")], progress=progress)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows sends Ctrl-C only through a console")
@pytest.mark.parametrize(
    "call",
    [
        "Solver('gomoku').solve(p)",
        "Solver('gomoku', threads=2).solve_batch([p, p])",
        "Engine('gomoku').search(p, depth=99)",
    ],
)
def test_ctrl_c_stops_a_call_that_would_never_end(call):
    # The signal is sent once the call has used processor time, so it cannot come too early.
    code = f"""
import signal
from inarow import *
p = Position('gomoku', ['h8', 'h9'])
signal.signal({signal.SIGPROF}, signal.default_int_handler)
signal.setitimer(signal.ITIMER_PROF, 0.3)
{call}"""
    ended = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, timeout=120, check=False
    )
    assert "KeyboardInterrupt" in ended.stderr and "_core." in ended.stderr


SHARED = Solver(threads=2, book=False)


def use_all(things):
    solver, agent, engine, position = things
    return solver.solve(position), SHARED.solve_batch([position]).pons[0], agent(position), engine.game


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_everything_works_in_other_processes(method):
    position = Position.parse("444443332255", notation="pons")
    things = (SHARED, Agent(level=3, seed=7), Engine(), position)
    here = use_all(things)
    assert repr(pickle.loads(pickle.dumps(things))) == repr(things)
    with multiprocessing.get_context(method).Pool(1) as pool:
        assert pool.apply(use_all, (things,)) == here
