//! Our own protocol, which is UCI and UGI with more commands. Cute Chess's part is in `cute_chess`.

mod command;
mod cute_chess;
mod go;
mod options;
mod reply;

use std::time::Instant;

use command::{Command, Query, Reader, Start, Subject};
use cute_chess::Spelling;
use go::Go;
use reply::Reply;

pub(crate) use cute_chess::variant_name;

use super::{Dialect, Ending, Input, Replies, Running};
use crate::engine::{Engine, PerftCounts, Task};
use crate::game::{Cell, Game, Player, Position};
use crate::notation::{MoveListError, play_digits, play_words};
use crate::search::{Event, Report};
use crate::text::TextLine;

/// A session in our protocol.
pub(crate) struct Uci {
    reader: Reader,
    engine: Engine,
    spelling: Spelling,
    names_ponder_move: bool,
    doubt: Option<Doubt>,
    job: Option<Job>,
}

/// What was refused, so that the board is not the one that the caller means. A later one is harder to mend.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Doubt {
    Move,
    Position,
    Game,
}

impl Doubt {
    fn complaint(self) -> &'static str {
        match self {
            Self::Move => {
                "the last 'play' or 'undo' was refused; expected a good play, undo, position or newgame"
            }
            Self::Position => "the last 'position' was refused; expected a good position or newgame",
            Self::Game => "the last choice of game was refused; expected a good newgame",
        }
    }
}

enum Job {
    Search(Task<Report>),
    Perft(Task<Option<PerftCounts>>, Instant),
}

impl Uci {
    pub fn new(game: Game) -> Self {
        Self {
            reader: Reader::default(),
            engine: Engine::new(game),
            spelling: Spelling::Plain,
            names_ponder_move: false,
            doubt: None,
            job: None,
        }
    }

    fn send(&self, reply: Reply, out: &mut Replies) {
        out.send(reply.spelt(self.spelling));
    }

    /// Reports an error, and gives the closing line that the caller of such a command waits for.
    fn refuse(&mut self, subject: Subject, error: &str, out: &mut Replies) {
        self.send(Reply::Error(error), out);
        match subject {
            Subject::Board(doubt) => self.doubt = self.doubt.max(Some(doubt)),
            Subject::Go => self.send(Reply::BestMove(None, None), out),
            Subject::Query => self.send(Reply::Response("error".into()), out),
            Subject::Other => {}
        }
    }

    /// The position, unless there is a doubt about it beyond what the command at hand `mends`.
    fn position(&self, mends: Option<Doubt>) -> Result<&Position, String> {
        match self.doubt {
            Some(doubt) if self.doubt > mends => Err(doubt.complaint().into()),
            _ => Ok(self.engine.position()),
        }
    }

    fn new_game(&mut self, game: Game) {
        self.engine.new_game(game);
        self.doubt = None;
    }

    fn change_position(
        &mut self,
        mends: Doubt,
        change: impl FnOnce(&Position) -> Result<Position, String>,
    ) -> Result<(), String> {
        let position = change(self.position(Some(mends))?)?;
        self.engine.set_position(position);
        self.doubt = None;
        Ok(())
    }

    fn try_run(
        &mut self,
        command: Command,
        started: Instant,
        out: &mut Replies,
    ) -> Result<Option<Running>, String> {
        match command {
            Command::Refused(_, error) => return Err(error),
            Command::Go(go) => return self.go(*go, started, out),
            Command::Perft(depth) => return self.perft(depth, out),
            Command::Handshake(closing) => self.send(Reply::Identity(closing), out),
            Command::NewGame(game) => self.new_game(game),
            Command::SameGameAgain => self.engine.new_game(self.engine.position().game()),
            Command::SetOption { name, value } => options::set(self, &name, &value)?,
            Command::Position { start, moves } => {
                self.change_position(Doubt::Position, |old| set_up(old.game(), &start, &moves))?;
            }
            Command::Play(moves) => self.change_position(Doubt::Move, |old| {
                play_words(old.clone(), moves.split_whitespace()).map_err(|error| error.to_string())
            })?,
            Command::Undo(count) => self.change_position(Doubt::Move, |old| take_back(old.clone(), count))?,
            Command::Query(query) => self.send(Reply::Response(self.answer(query)?), out),
            Command::Show => {
                if self.doubt.is_some() {
                    self.send(Reply::Note("this is the board from before the refused command"), out);
                }
                self.send(Reply::Board(self.engine.position()), out);
            }
            Command::Eval => match self.position(None)?.outcome() {
                Some(outcome) => self.send(Reply::Result(outcome), out),
                None => self.send(Reply::Eval(self.engine.evaluate()), out),
            },
            Command::Bench => {
                let effort = self.engine.bench();
                self.send(Reply::Bench(effort), out);
            }
            Command::Help => self.send(Reply::Help, out),
        }
        Ok(None)
    }

    fn go(&mut self, go: Go, started: Instant, out: &mut Replies) -> Result<Option<Running>, String> {
        let position = self.position(None)?;
        if let Some(outcome) = position.outcome() {
            self.send(Reply::Result(outcome), out);
            self.send(Reply::BestMove(None, None), out);
            return Ok(None);
        }
        let (limits, skipped) = go.limits(position)?;
        if let Some(error) = skipped {
            self.send(Reply::Error(&error), out);
        }
        let ending = match (limits.infinite, limits.ponder) {
            (true, _) => Ending::WhenStopped,
            (false, true) => Ending::AfterPonderHit,
            (false, false) => Ending::ByItself,
        };
        let task = self.engine.start_since(limits, started);
        let running = Running { watch: task.watch.clone(), ending };
        self.job = Some(Job::Search(task));
        Ok(Some(running))
    }

    fn perft(&mut self, depth: u32, out: &mut Replies) -> Result<Option<Running>, String> {
        if self.position(None)?.outcome().is_some() || depth == 0 {
            self.send(Reply::PerftTotal((depth == 0).into()), out);
            return Ok(None);
        }
        let task = self.engine.start_perft(depth);
        let running = Running { watch: task.watch.clone(), ending: Ending::ByItself };
        self.job = Some(Job::Perft(task, Instant::now()));
        Ok(Some(running))
    }

    fn answer(&self, query: Query) -> Result<String, String> {
        let position = self.position(None)?;
        let cells = |cells: Vec<Cell>| cells.iter().map(Cell::to_string).collect::<Vec<_>>().join(" ");
        Ok(match query {
            Query::FirstPlayersTurn => (position.to_move() == Player::X).to_string(),
            Query::GameOver => position.outcome().is_some().to_string(),
            Query::Result => position.outcome().map_or("none".into(), |outcome| outcome.to_string()),
            Query::Moves => self.spelling.list(&position.legal_moves()),
            Query::Forbidden => cells(position.forbidden_cells()),
            Query::Fen => position.fen(),
            Query::Line => cells(position.winning_cells()),
        })
    }

    fn send_best_move(&self, report: &Report, out: &mut Replies) {
        // There is nothing to ponder after a reply that ends the game.
        let ponder_move = report.lines.first().filter(|_| self.names_ponder_move).and_then(|line| {
            let &[best, reply] = line.moves.first_chunk()?;
            let next = self.engine.position().play(best).ok()?.play(reply).ok()?;
            next.outcome().is_none().then_some(reply)
        });
        self.send(Reply::BestMove(report.best_move(), ponder_move), out);
    }
}

impl Dialect for Uci {
    type Command = Command;

    fn read(&mut self, line: TextLine) -> Vec<Input<Command>> {
        self.reader.read(line)
    }

    fn run(&mut self, command: Command, started: Instant, out: &mut Replies) -> Option<Running> {
        let subject = command.subject();
        self.try_run(command, started, out).unwrap_or_else(|error| {
            self.refuse(subject, &error, out);
            None
        })
    }

    fn pong(&mut self, is_searching: bool, out: &mut Replies) {
        if !is_searching {
            self.engine.warm_up();
        }
        self.send(Reply::Ready, out);
    }

    fn report(&mut self, event: Event, out: &mut Replies) {
        match &event {
            Event::Report(report) => {
                (0..report.lines.len()).for_each(|index| self.send(Reply::Line(report, index), out));
            }
            Event::Progress(effort) => self.send(Reply::Progress(*effort), out),
        }
    }

    fn tick(&mut self, out: &mut Replies) {
        if let Some(Job::Perft(_, started)) = &self.job {
            self.send(Reply::Time(started.elapsed()), out);
        }
    }

    fn finish(&mut self, out: &mut Replies) {
        match self.job.take() {
            Some(Job::Search(task)) => self.send_best_move(&task.wait(), out),
            Some(Job::Perft(task, _)) => match task.wait() {
                Some(counts) => {
                    counts.iter().for_each(|&(first, count)| self.send(Reply::PerftCount(first, count), out));
                    self.send(Reply::PerftTotal(counts.iter().map(|(_, count)| count).sum()), out);
                }
                None => self.send(Reply::Note("perft was stopped before it had a count"), out),
            },
            None => {}
        }
    }
}

fn set_up(game: Game, start: &Start, moves: &str) -> Result<Position, String> {
    let explain = |error: MoveListError| error.to_string();
    let position = match start {
        Start::Empty => Position::new(game),
        Start::Fen(fen) => Position::from_fen(game, fen).map_err(|error| error.to_string())?,
        Start::Pons(digits) => play_digits(Position::new(game), digits, 1).map_err(explain)?,
    };
    // cutegames adds `moves` to an opening that may already have the word.
    let words = moves.split_whitespace().filter(|word| !word.eq_ignore_ascii_case("moves"));
    play_words(position, words).map_err(explain)
}

fn take_back(mut position: Position, count: usize) -> Result<Position, String> {
    match position.history().len() {
        0 if count > 0 => return Err("there is no move to undo".into()),
        played if count > played => return Err(format!("too many moves to undo; expected at most {played}")),
        _ => {}
    }
    for _ in 0..count {
        position.undo();
    }
    Ok(position)
}
