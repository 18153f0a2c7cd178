//! The checks: what each asks, and the usual reason for failing it.

use std::time::Duration;

use inarow_core::framework::{Clock, Limits};
use inarow_core::game::{Game, Move, Opening, OpeningRule, Position, Rule};

use super::diagnosis::is_stray;
use super::interview::{Interview, Objection};
use super::positions::{crowded, forbidden_points, last_cells, short_opening};
use crate::driver::{Failure, OUTPUT, Protocol, Request};

pub(super) const GREETING: &str = "greeting";
pub(super) const FIRST_MOVE: &str = "first-move";
pub(super) const FLUSHING: &str = "flushing";
pub(super) const SWAP2: &str = "swap2";
const GAME: &str = "game";
const LAST_CELL: &str = "last-cell";

type Tried = Result<(), Objection>;

pub(super) struct Trial {
    pub name: &'static str,
    pub run: fn(&mut Interview) -> Tried,
    pub cause: &'static str,
}

/// All that follow the greeting, in order.
pub(super) const TRIALS: &[Trial] = &[
    Trial {
        name: FIRST_MOVE,
        run: |engine| engine.ask_each(&[Position::new(engine.game)], engine.unhurried()),
        cause: "it does not know this command, plays another game (see --game), or spells moves another way (see --moves)",
    },
    // The first move came while the input was open. Had it been held back, that check would have failed under this name.
    Trial { name: FLUSHING, run: |_| Ok(()), cause: "" },
    Trial {
        name: GAME,
        run: game,
        cause: "it loses track of the board: it misreads the moves that it is sent, or forgets its own",
    },
    Trial {
        name: "full-column",
        run: |engine| engine.ask_each(&crowded(engine.game), engine.unhurried()),
        cause: "it does not leave out full columns, or it counts columns from 1 (see --moves)",
    },
    Trial {
        name: "taken-cell",
        run: |engine| engine.ask_each(&crowded(engine.game), engine.unhurried()),
        cause: "it does not leave out taken cells, or it mixes up rows and columns",
    },
    Trial {
        name: LAST_CELL,
        run: |engine| engine.ask_each(&last_cells(engine.game), engine.unhurried()),
        cause: "it finds no move, or a wrong one, when one cell is left: a search meets a full board, or a loop stops short of the edge",
    },
    Trial {
        name: "forbidden-point",
        run: |engine| engine.ask_each(&forbidden_points(engine.game), engine.unhurried()),
        cause: "it does not know that a double three, a double four and an overline lose for Black in Renju",
    },
    Trial {
        name: "movetime",
        run: movetime,
        cause: "it ignores the time for the move, which is in milliseconds, or looks at its clock too seldom",
    },
    Trial {
        name: "clock",
        run: clock,
        cause: "it ignores its clock, reads the opponent's, or keeps nothing in hand. Times are in milliseconds, and are for the rest of the game",
    },
    Trial {
        name: "stop",
        run: |engine| ask_early(engine, Limits::default().with_infinite(true), Duration::ZERO),
        cause: "it does not read its input while it searches. After 'go infinite', 'stop' must bring a move; one sent sooner will do. Only GUIs send Gomocup's YXSTOP",
    },
    Trial {
        name: "second-game",
        run: second_game,
        cause: "it keeps the board or other state of the game before, or ends after one game",
    },
    Trial {
        name: SWAP2,
        run: swap2,
        cause: "it lacks swap2: three stones for an empty board, and a swap or stones for a board of 3 or 5",
    },
    Trial {
        name: "fen",
        run: fen,
        cause: "it lacks 'position fen'. A match sends that only for openings given as FENs",
    },
    Trial {
        name: "depth-and-nodes",
        run: depth_and_nodes,
        cause: "it lacks a limit of depth or nodes. A match sends those only with --depth or --nodes",
    },
    Trial {
        name: "unknown-command",
        run: unknown_command,
        cause: "it does not pass over a command that it lacks. In Gomocup the answer is UNKNOWN",
    },
    Trial { name: "about", run: about, cause: "it does not answer ABOUT" },
    Trial { name: "quit", run: quit, cause: "it does not exit when told to, so it has to be killed" },
    Trial {
        name: "end-of-input",
        run: end_of_input,
        cause: "it takes the end of the input for an empty line and reads on, so it would outlive a runner that is killed",
    },
];

impl Trial {
    /// Whether it means anything in this game and protocol.
    pub fn applies(&self, game: Game, protocol: Protocol, has_opening_rule: bool) -> bool {
        match self.name {
            "full-column" => game.has_gravity(),
            "taken-cell" => !game.has_gravity(),
            "forbidden-point" => game.rule() == Rule::Renju,
            "fen" => protocol != Protocol::Gomocup,
            "about" => protocol == Protocol::Gomocup,
            name => name != SWAP2 || has_opening_rule,
        }
    }

    /// An optional check only warns.
    pub fn is_optional(&self, protocol: Protocol) -> bool {
        ["fen", "depth-and-nodes", "unknown-command", "about", "quit"].contains(&self.name)
            || self.name == "stop" && protocol == Protocol::Gomocup
    }

    /// A timed check that fails is tried again, since the machine may have been busy.
    pub fn is_timed(&self) -> bool {
        matches!(self.name, "movetime" | "clock")
    }

    /// If one of these has failed, this would only fail for the same reason.
    pub fn needs(&self) -> &[&str] {
        match self.name {
            "second-game" => &[FIRST_MOVE, GAME, LAST_CELL],
            "fen" => &[FIRST_MOVE, LAST_CELL],
            "unknown-command" | "about" | "quit" | "end-of-input" => &[],
            _ => &[FIRST_MOVE],
        }
    }
}

fn game(engine: &mut Interview) -> Tried {
    let mut stray = None;
    for start in [Position::new(engine.game), short_opening(engine.game, 3)] {
        engine.begin()?;
        play_on(engine, start, &[])?;
        stray = engine.process().transcript.latest(OUTPUT).into_iter().find(|line| is_stray(line));
    }
    let Some(line) = stray.filter(|_| engine.protocol == Protocol::Gomocup) else { return Ok(()) };
    let cause =
        "a line of its own lacks MESSAGE or DEBUG in front. We skip it, but Piskvork takes it for the move";
    Err(Objection::Warning(format!("it printed '{line}'"), cause))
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
            engine.ask(&position, &engine.unhurried())?[0]
        } else {
            earlier.iter().copied().find(|played| legal.contains(played)).unwrap_or(legal[turn % legal.len()])
        };
        position.push(played).expect("both moves were checked");
    }
    Ok(position.history().into())
}

/// The margin is small, since in a match the overruns of all moves add up.
fn movetime(engine: &mut Interview) -> Tried {
    let time = Duration::from_millis(100);
    ask_early(engine, Limits::movetime(time), engine.margin.unwrap_or(time))
}

/// As each side, with little time left against an opponent who has plenty.
fn clock(engine: &mut Interview) -> Tried {
    let plenty = Clock::new(Duration::from_secs(60), Duration::from_millis(100));
    [2, 3].into_iter().try_for_each(|plies| {
        let position = short_opening(engine.game, plies);
        let mut request =
            Request::new(Limits::default().with_clock(plenty), engine.margin.unwrap_or_default());
        request.clocks = [plenty; 2];
        request.clocks[position.to_move() as usize].remaining = Duration::from_millis(500);
        engine.ask_each(&[position], request)
    })
}

/// Asks for the third move of a game.
fn ask_early(engine: &mut Interview, limits: Limits, margin: Duration) -> Tried {
    engine.ask_each(&[short_opening(engine.game, 2)], Request::new(limits, margin))
}

/// Full boards and empty ones take turns, so that any stone left over is in the way.
fn second_game(engine: &mut Interview) -> Tried {
    let (empty, last_cells) = (Position::new(engine.game), last_cells(engine.game));
    let mut earlier = Vec::new();
    engine.begin()?;
    let starts = last_cells.first().into_iter().chain([&empty; 2]).chain(last_cells.last());
    for (index, start) in starts.enumerate() {
        match (index > 0).then(|| engine.new_game()) {
            Some(Err(failure)) if engine.protocol == Protocol::Gomocup => {
                let cause = "it lacks RESTART, so each game needs a new process";
                return Err(Objection::Warning(failure.to_string(), cause));
            }
            begun => begun.transpose()?,
        };
        earlier = play_on(engine, start.clone(), &earlier)?;
    }
    Ok(())
}

fn swap2(engine: &mut Interview) -> Tried {
    let game = engine.game;
    for opening in
        (0..8).filter_map(|plies| Opening::new(OpeningRule::Swap2, &short_opening(game, plies)).ok())
    {
        engine.begin()?;
        let (mut position, request) = (opening.position().clone(), engine.unhurried());
        let stones = engine.ask(&position, &Request { opening: Some(opening), ..request.clone() })?;
        // The game goes on from there. After a choice of colour, the opponent moves first.
        let is_its_turn = stones.len() > 1;
        stones.into_iter().for_each(|stone| position.push(stone).expect("a driver checks the stones"));
        if !is_its_turn && let Some(&reply) = position.legal_moves().first() {
            position.push(reply).expect("the move is legal");
        }
        if position.outcome().is_none() {
            engine.ask(&position, &request)?;
        }
    }
    Ok(())
}

fn fen(engine: &mut Interview) -> Tried {
    let set_up = |position: &Position| Position::from_fen(position.game(), &position.fen()).ok();
    engine.ask_each(&Vec::from_iter(last_cells(engine.game).iter().filter_map(set_up)), engine.unhurried())
}

fn depth_and_nodes(engine: &mut Interview) -> Tried {
    ask_early(engine, Limits::depth(1), Duration::ZERO)?;
    ask_early(engine, Limits::nodes(100), Duration::ZERO)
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
    engine.spec.skips_about = false;
    let cause = "it does not answer ABOUT with a line such as name=\"Mine\". With no answer at all, each start costs 10 s";
    engine.greet()?.map(drop).ok_or(Objection::Warning("it gave no name".into(), cause))
}

fn quit(engine: &mut Interview) -> Tried {
    engine.begin()?;
    let (farewell, patience) = (engine.protocol.farewell(), engine.spec.timeout);
    engine.process().send(farewell);
    Ok(engine.process().await_exit(patience).map(drop)?)
}

fn end_of_input(engine: &mut Interview) -> Tried {
    engine.begin()?;
    let patience = engine.spec.timeout;
    engine.process().close_input();
    let (status, _) = engine.process().await_exit(patience)?;
    let cause = "it takes the end of the input for an error, as Python's input() does. That loses no game";
    if status.success() { Ok(()) } else { Err(Objection::Warning(format!("it ended with {status}"), cause)) }
}
