//! The checks: what each asks, and the usual reason for failing it.

use std::time::Duration;

use super::diagnosis::{is_answer, is_remark};
use super::interview::{Interview, Objection};
use super::positions::{crowded, forbidden_points, last_cells, short_opening};
use super::result::Grade;
use crate::driver::{Failure, Protocol, Request, SideClock, StandardStream};
use crate::limit::Limit;
use inarow_core::game::{Game, Move, Position, Rule};

pub(super) const GREETING: &str = "greeting";
pub(super) const FIRST_MOVE: &str = "first-move";
pub(super) const FLUSHING: &str = "flushing";
pub(super) const SWAP2: &str = "swap2";
const GAME: &str = "game";
const LAST_CELL: &str = "last-cell";

type Tried = Result<(), Objection>;

pub(super) struct Trial {
    pub name: &'static str,
    /// Whether it means anything in this game and protocol.
    pub applies: fn(Game, Protocol) -> bool,
    /// If one of these has failed, this would only fail for the same reason.
    pub after: &'static [&'static str],
    /// An optional check only warns.
    pub is_optional: bool,
    /// A timed check that fails is tried again, since the machine may have been busy.
    pub is_timed: bool,
    pub run: fn(&mut Interview) -> Tried,
    pub cause: &'static str,
}

const fn required(name: &'static str, run: fn(&mut Interview) -> Tried, cause: &'static str) -> Trial {
    Trial {
        name,
        applies: |_, _| true,
        after: &[FIRST_MOVE],
        is_optional: false,
        is_timed: false,
        run,
        cause,
    }
}

const fn optional(name: &'static str, run: fn(&mut Interview) -> Tried, cause: &'static str) -> Trial {
    Trial { is_optional: true, ..required(name, run, cause) }
}

const IN_GOMOCUP: fn(Game, Protocol) -> bool = |_, protocol| protocol == Protocol::Gomocup;
const OUTSIDE_GOMOCUP: fn(Game, Protocol) -> bool = |_, protocol| protocol != Protocol::Gomocup;

/// All that follow the greeting, in order.
pub(super) const TRIALS: &[Trial] = &[
    required(
        FIRST_MOVE,
        |engine| engine.ask_each(&[Position::new(engine.game)], engine.unhurried()),
        "it does not know this command, plays another game (see --game), or spells moves another way (see --moves)",
    ),
    // The first move came while the input was open. Had it been held back, that check would have failed under this name.
    required(FLUSHING, |_| Ok(()), ""),
    required(
        GAME,
        game,
        "it loses track of the board: it misreads the moves that it is sent, or forgets its own",
    ),
    Trial {
        applies: |game, _| game.has_gravity(),
        ..required(
            "full-column",
            crowded_boards,
            "it does not leave out full columns, or it counts columns from 1 (see --moves)",
        )
    },
    Trial {
        applies: |game, _| !game.has_gravity(),
        ..required(
            "taken-cell",
            crowded_boards,
            "it does not leave out taken cells, or it mixes up rows and columns",
        )
    },
    required(
        LAST_CELL,
        |engine| engine.ask_each(&last_cells(engine.game), engine.unhurried()),
        "it finds no move, or a wrong one, when one cell is left: a search meets a full board, or a loop stops short of the edge",
    ),
    Trial {
        applies: |game, _| game.rule() == Rule::Renju,
        ..required(
            "forbidden-point",
            |engine| engine.ask_each(&forbidden_points(engine.game), engine.unhurried()),
            "it does not know that a double three, a double four and an overline lose for Black in Renju",
        )
    },
    Trial {
        is_timed: true,
        ..required(
            "movetime",
            movetime,
            "it ignores the time for the move, which is in milliseconds, or looks at its clock too seldom",
        )
    },
    Trial {
        is_timed: true,
        ..required(
            "clock",
            clock,
            "it ignores its clock, reads the opponent's, or keeps nothing in hand. Times are in milliseconds, and are for the rest of the game",
        )
    },
    Trial {
        applies: OUTSIDE_GOMOCUP,
        ..required(
            "stop",
            stop,
            "it does not read its input while it searches. After 'go infinite', 'stop' must bring a move; one sent sooner will do",
        )
    },
    Trial { applies: IN_GOMOCUP, ..optional("stop", stop, "it lacks YXSTOP. Only GUIs send that") },
    Trial {
        after: &[FIRST_MOVE, GAME, LAST_CELL],
        ..required(
            "second-game",
            second_game,
            "it keeps the board or other state of the game before, or ends after one game",
        )
    },
    required(
        SWAP2,
        swap2,
        "it lacks swap2: three stones for an empty board, and a swap or stones for a board of 3 or 5",
    ),
    Trial {
        applies: OUTSIDE_GOMOCUP,
        after: &[FIRST_MOVE, LAST_CELL],
        ..optional("fen", fen, "it lacks 'position fen'. A match sends that only for openings given as FENs")
    },
    optional(
        "depth-and-nodes",
        depth_and_nodes,
        "it lacks a limit of depth or nodes. A match sends those only with --depth or --nodes",
    ),
    Trial {
        after: &[],
        ..optional(
            "unknown-command",
            unknown_command,
            "it does not pass over a command that it lacks. In Gomocup the answer is UNKNOWN",
        )
    },
    Trial { applies: IN_GOMOCUP, after: &[], ..optional("about", about, "it does not answer ABOUT") },
    Trial { after: &[], ..optional("quit", quit, "it does not exit when told to, so it has to be killed") },
    Trial {
        after: &[],
        ..required(
            "end-of-input",
            end_of_input,
            "it takes the end of the input for an empty line and reads on, so it would outlive a runner that is killed",
        )
    },
];

/// The name of every check, in order.
pub fn trial_names() -> Vec<&'static str> {
    let mut names: Vec<_> = [GREETING].into_iter().chain(TRIALS.iter().map(|trial| trial.name)).collect();
    names.dedup();
    names
}

fn game(engine: &mut Interview) -> Tried {
    let mut stray = None;
    for start in [Position::new(engine.game), short_opening(engine.game, 3)] {
        engine.begin()?;
        play_on(engine, start, &[])?;
        let printed = engine.transcript.latest(StandardStream::Output);
        stray = printed.into_iter().find(|line| !is_remark(line) && !is_answer(line));
    }
    match stray.filter(|_| engine.protocol == Protocol::Gomocup) {
        Some(line) => Err(Objection::Remark(
            Grade::Warning,
            format!("it printed '{line}'"),
            "a line of its own lacks MESSAGE or DEBUG in front. We skip it, but Piskvork takes it for the move",
        )),
        None => Ok(()),
    }
}

/// Plays a few moves against the engine, on the cells of `earlier` where they are free. Returns the moves of the game.
fn play_on(engine: &mut Interview, mut position: Position, earlier: &[Move]) -> Result<Vec<Move>, Failure> {
    const TURNS: usize = 4;
    for turn in 0..2 * TURNS {
        let legal = position.legal_moves();
        if legal.is_empty() {
            break;
        }
        let played = if turn % 2 == 0 {
            engine.ask(&position, engine.unhurried())?
        } else {
            earlier.iter().copied().find(|played| legal.contains(played)).unwrap_or(legal[turn % legal.len()])
        };
        position.push(played).expect("both moves were checked");
    }
    Ok(position.history().into())
}

fn crowded_boards(engine: &mut Interview) -> Tried {
    engine.ask_each(&crowded(engine.game), engine.unhurried())
}

fn movetime(engine: &mut Interview) -> Tried {
    let request =
        Request { margin: engine.margin, ..Request::new(Limit::Movetime(Duration::from_millis(100))) };
    engine.ask_each(&[short_opening(engine.game, 2)], request)
}

/// As each side, with little time left against an opponent who has plenty.
fn clock(engine: &mut Interview) -> Tried {
    let (base, increment) = (Duration::from_secs(60), Duration::from_millis(100));
    for plies in [2, 3] {
        let position = short_opening(engine.game, plies);
        let mut clocks = [SideClock { remaining: base, increment }; 2];
        clocks[position.to_move() as usize].remaining = Duration::from_millis(500);
        let request = Request { limit: Limit::Clock { base, increment }, clocks, margin: engine.margin };
        engine.ask_each(&[position], request)?;
    }
    Ok(())
}

fn stop(engine: &mut Interview) -> Tried {
    engine.begin()?;
    let position = short_opening(engine.game, 2);
    engine.engine().search_and_stop(&position, Duration::from_millis(100))?;
    Ok(())
}

/// Full boards and empty ones take turns, so that any stone left over is in the way.
fn second_game(engine: &mut Interview) -> Tried {
    let (empty, last_cells) = (Position::new(engine.game), last_cells(engine.game));
    let mut earlier = Vec::new();
    engine.begin()?;
    for (index, start) in
        last_cells.first().into_iter().chain([&empty; 2]).chain(last_cells.last()).enumerate()
    {
        if index > 0 {
            engine.new_game().map_err(|failure| match engine.protocol {
                Protocol::Gomocup => Objection::Remark(
                    Grade::Warning,
                    failure.to_string(),
                    "it lacks RESTART, so each game needs a new process",
                ),
                _ => failure.into(),
            })?;
        }
        earlier = play_on(engine, start.clone(), &earlier)?;
    }
    Ok(())
}

fn swap2(engine: &mut Interview) -> Tried {
    for plies in [0, 3, 5] {
        engine.begin()?;
        let (mut position, request) = (short_opening(engine.game, plies), engine.unhurried());
        engine.position = Some(position.clone());
        let stones = engine.engine().swap2(&position, &request)?.stones;
        // The game goes on from there. After a choice of colour, the opponent moves first.
        let is_its_turn = stones.len() > 1;
        stones.into_iter().for_each(|stone| position.push(stone).expect("a driver checks the stones"));
        if !is_its_turn && let Some(&reply) = position.legal_moves().first() {
            position.push(reply).expect("the move is legal");
        }
        if position.outcome().is_none() {
            engine.ask(&position, request)?;
        }
    }
    Ok(())
}

fn fen(engine: &mut Interview) -> Tried {
    let set_up = |position: &Position| Position::from_fen(position.game(), &position.fen()).ok();
    engine.ask_each(&Vec::from_iter(last_cells(engine.game).iter().filter_map(set_up)), engine.unhurried())
}

fn depth_and_nodes(engine: &mut Interview) -> Tried {
    let position = [short_opening(engine.game, 2)];
    [Limit::Depth(1), Limit::Nodes(100)]
        .into_iter()
        .try_for_each(|limit| engine.ask_each(&position, Request::new(limit)))
}

fn unknown_command(engine: &mut Interview) -> Tried {
    engine.begin()?;
    let (command, answers) = match engine.protocol {
        Protocol::Gomocup => ("XYZZY", &["UNKNOWN", "ERROR"][..]),
        _ => ("xyzzy\nisready", &["readyok"][..]),
    };
    let patience = engine.spec.timeout;
    engine.process().send(command);
    Ok(engine.process().await_line(answers[0], patience, |line| {
        let first = line.split_whitespace().next().unwrap_or_default();
        Ok(answers.iter().any(|answer| answer.eq_ignore_ascii_case(first)).then_some(()))
    })?)
}

fn about(engine: &mut Interview) -> Tried {
    engine.spec.asks_about = true;
    engine.greet()?;
    engine.engine().name().map(drop).ok_or_else(|| {
        let cause = "it does not answer ABOUT with a line such as name=\"Mine\". With no answer at all, each start costs 10 s";
        Objection::Remark(Grade::Warning, "it gave no name".into(), cause)
    })
}

fn quit(engine: &mut Interview) -> Tried {
    engine.begin()?;
    let (farewell, patience) = (engine.protocol.farewell(), engine.spec.timeout);
    engine.process().send(farewell);
    engine.process().await_exit(patience)?;
    Ok(())
}

fn end_of_input(engine: &mut Interview) -> Tried {
    engine.begin()?;
    let patience = engine.spec.timeout;
    engine.process().close_input();
    match engine.process().await_exit(patience)? {
        status if status.success() => Ok(()),
        status => Err(Objection::Remark(
            Grade::Warning,
            format!("it ended with {status}"),
            "it takes the end of the input for an error, as Python's input() does. That loses no game",
        )),
    }
}
