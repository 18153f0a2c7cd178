//! Our own protocol, which is UCI and UGI with more commands. Cute Chess's part is in `cute_chess`.

mod command;
mod cute_chess;
mod go;
mod options;
mod reply;
mod state;

pub use cute_chess::{variant_games, variant_name};

use command::{Start, Subject, UciCommand, UciReader, UgiQuery};
use cute_chess::MoveStyle;
use go::{Go, GoCommand};
use reply::UciReply;
use state::{Doubt, UciState};

use super::dialect::{Dialect, Ending, Input, Replies, Running};
use crate::common::{Event, Report, ThreatKind, ThreatOutcome};
use crate::engine::{Engine, PerftCounts, Placement, Task, check_swap2};
use crate::game::{Cell, Game, Player, Position};
use crate::notation::{MoveListError, TextLine, play_digits, play_words, split_cells};
use crate::platform::Instant;

/// A session in our protocol.
pub(crate) struct Uci {
    reader: UciReader,
    state: UciState,
    pending: Option<Pending>,
}

enum Pending {
    Search(Task<Report>, Option<ThreatKind>),
    Swap2(Task<Placement>),
    Perft(Task<Option<PerftCounts>>, Instant),
}

impl Uci {
    pub fn new(game: Game) -> Self {
        Self {
            reader: UciReader::default(),
            state: UciState {
                engine: Engine::new(game),
                spelling: MoveStyle::Plain,
                names_ponder_move: false,
                doubt: None,
            },
            pending: None,
        }
    }

    fn send(&self, reply: UciReply, out: &mut Replies) {
        out.send(reply.spelt(self.state.spelling));
    }

    /// Reports an error, and gives the closing line that the caller of such a command waits for.
    fn refuse(&mut self, subject: Subject, error: &str, out: &mut Replies) {
        self.send(UciReply::Error(error), out);
        match subject {
            Subject::Board(doubt) => self.state.doubt = self.state.doubt.max(Some(doubt)),
            Subject::Go => self.send(UciReply::BestMove(None, None), out),
            Subject::Query => self.send(UciReply::Response("error".into()), out),
            Subject::Other => {}
        }
    }

    /// The position, unless there is a doubt about it beyond what the command at hand `mends`.
    fn position(&self, mends: Option<Doubt>) -> Result<&Position, String> {
        match self.state.doubt {
            Some(doubt) if self.state.doubt > mends => Err(doubt.complaint().into()),
            _ => Ok(self.state.engine.position()),
        }
    }

    fn change_position(
        &mut self,
        mends: Doubt,
        change: impl FnOnce(&Position) -> Result<Position, String>,
    ) -> Result<(), String> {
        let position = change(self.position(Some(mends))?)?;
        self.state.engine.set_position(position);
        self.state.doubt = None;
        Ok(())
    }

    fn try_run(
        &mut self,
        command: UciCommand,
        started: Instant,
        out: &mut Replies,
    ) -> Result<Option<Running>, String> {
        match command {
            UciCommand::Refused(_, error) => return Err(error),
            UciCommand::Go(GoCommand::Search(go)) => return self.go(*go, started, out),
            UciCommand::Go(GoCommand::Perft(depth)) => return self.perft(depth, out),
            UciCommand::Handshake(closing) => self.send(UciReply::Identity(closing), out),
            UciCommand::NewGame(game) => self.state.new_game(game),
            UciCommand::SameGameAgain => {
                self.state.engine.new_game(self.state.engine.position().game());
                // It names no game, so it cannot mend the refusal of one.
                self.state.doubt.take_if(|doubt| *doubt != Doubt::Game);
            }
            UciCommand::SetOption { name, value } => options::set(&mut self.state, &name, &value)?,
            UciCommand::Position { start, moves } => {
                self.change_position(Doubt::Position, |old| set_up(old.game(), &start, &moves))?;
            }
            UciCommand::Play(moves) => self.change_position(Doubt::Move, |old| {
                play_words(old.clone(), moves.split_whitespace()).map_err(|error| error.to_string())
            })?,
            UciCommand::Undo(count) => {
                self.change_position(Doubt::Move, |old| take_back(old.clone(), count))?
            }
            UciCommand::Query(query) => self.send(UciReply::Response(self.answer(query)?), out),
            UciCommand::Show => {
                if self.state.doubt.is_some() {
                    self.send(UciReply::Note("this is the board from before the refused command"), out);
                }
                self.send(UciReply::Board(self.state.engine.position()), out);
            }
            UciCommand::Eval => match self.position(None)?.outcome() {
                Some(outcome) => self.send(UciReply::Result(outcome), out),
                None => self.send(UciReply::Eval(self.state.engine.evaluate()), out),
            },
            UciCommand::Bench => {
                let effort = self.state.engine.bench();
                self.send(UciReply::Bench(effort), out);
            }
            UciCommand::Help => self.send(UciReply::Help, out),
        }
        Ok(None)
    }

    fn go(&mut self, go: Go, started: Instant, out: &mut Replies) -> Result<Option<Running>, String> {
        let position = self.position(None)?;
        if let Some(outcome) = position.outcome() {
            self.send(UciReply::Result(outcome), out);
            self.send(UciReply::BestMove(None, None), out);
            return Ok(None);
        }
        let is_swap2 = go.is_swap2;
        if is_swap2 {
            check_swap2(position).map_err(|error| error.to_string())?;
        }
        let (limits, skipped) = go.limits(position)?;
        if let Some(error) = skipped {
            self.send(UciReply::Error(&error), out);
        }
        let ending = match (limits.infinite, limits.ponder) {
            (true, _) => Ending::WhenStopped,
            (false, true) => Ending::AfterPonderHit,
            (false, false) => Ending::ByItself,
        };
        if is_swap2 {
            let task = self.state.engine.start_swap2(limits, started);
            let running = Running { watch: task.watch.clone(), ending };
            self.pending = Some(Pending::Swap2(task));
            return Ok(Some(running));
        }
        let threats = limits.threats;
        let task = self.state.engine.start_since(limits, started);
        let running = Running { watch: task.watch.clone(), ending };
        self.pending = Some(Pending::Search(task, threats));
        Ok(Some(running))
    }

    fn perft(&mut self, depth: u32, out: &mut Replies) -> Result<Option<Running>, String> {
        if self.position(None)?.outcome().is_some() || depth == 0 {
            self.send(UciReply::PerftTotal((depth == 0).into()), out);
            return Ok(None);
        }
        let task = self.state.engine.start_perft(depth);
        let running = Running { watch: task.watch.clone(), ending: Ending::ByItself };
        self.pending = Some(Pending::Perft(task, Instant::now()));
        Ok(Some(running))
    }

    fn answer(&self, query: UgiQuery) -> Result<String, String> {
        let position = self.position(None)?;
        let cells = |cells: Vec<Cell>| cells.iter().map(Cell::to_string).collect::<Vec<_>>().join(" ");
        Ok(match query {
            UgiQuery::FirstPlayersTurn => (position.to_move() == Player::X).to_string(),
            UgiQuery::GameOver => position.outcome().is_some().to_string(),
            UgiQuery::Result => position.outcome().map_or("none".into(), |outcome| outcome.to_string()),
            UgiQuery::Moves => self.state.spelling.list(&position.legal_moves()),
            UgiQuery::Forbidden => cells(position.forbidden_cells()),
            UgiQuery::Fen => position.fen(),
            UgiQuery::Line => cells(position.winning_cells()),
        })
    }

    fn send_best_move(&self, report: &Report, out: &mut Replies) {
        // There is nothing to ponder after a reply that ends the game.
        let ponder_move = report.lines.first().filter(|_| self.state.names_ponder_move).and_then(|line| {
            let &[best, reply] = line.moves.first_chunk()?;
            let next = self.state.engine.position().play(best).ok()?.play(reply).ok()?;
            next.outcome().is_none().then_some(reply)
        });
        self.send(UciReply::BestMove(report.best_move(), ponder_move), out);
    }
}

impl Dialect for Uci {
    type Command = UciCommand;

    fn read(&mut self, line: TextLine) -> Vec<Input<UciCommand>> {
        self.reader.read(line)
    }

    fn run(&mut self, command: UciCommand, started: Instant, out: &mut Replies) -> Option<Running> {
        let subject = command.subject();
        self.try_run(command, started, out).unwrap_or_else(|error| {
            self.refuse(subject, &error, out);
            None
        })
    }

    fn pong(&mut self, is_searching: bool, out: &mut Replies) {
        if !is_searching {
            self.state.engine.warm_up();
        }
        self.send(UciReply::Ready, out);
    }

    fn report(&mut self, event: Event, out: &mut Replies) {
        match &event {
            Event::Report(report) => {
                (0..report.lines.len()).for_each(|index| self.send(UciReply::Line(report, index), out));
            }
            Event::Progress(effort) => {
                self.send(UciReply::Progress(*effort), out);
                if let Some(bounds) = effort.bounds {
                    self.send(UciReply::Note(&format!("bounds {bounds}")), out);
                }
            }
        }
    }

    fn tick(&mut self, out: &mut Replies) {
        if let Some(Pending::Perft(_, started)) = &self.pending {
            self.send(UciReply::Time(started.elapsed()), out);
        }
    }

    fn finish(&mut self, out: &mut Replies) {
        match self.pending.take() {
            Some(Pending::Search(task, threats)) => {
                let report = task.wait();
                match threats.zip(report.threats) {
                    None | Some((_, ThreatOutcome::Win)) => {}
                    Some((kind, ThreatOutcome::RuledOut)) => {
                        self.send(UciReply::Note(&format!("no {kind}")), out)
                    }
                    Some((kind, _)) => self.send(UciReply::Note(&format!("{kind} undecided")), out),
                }
                self.send_best_move(&report, out);
            }
            Some(Pending::Swap2(task)) => self.send(UciReply::Swap2(&task.wait().stones), out),
            Some(Pending::Perft(task, _)) => match task.wait() {
                Some(counts) => {
                    counts
                        .iter()
                        .for_each(|&(first, count)| self.send(UciReply::PerftCount(first, count), out));
                    self.send(UciReply::PerftTotal(counts.iter().map(|(_, count)| count).sum()), out);
                }
                None => self.send(UciReply::Note("perft was stopped before it had a count"), out),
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
        Start::Pos(cells) => play_words(Position::new(game), cells.split_whitespace().flat_map(split_cells))
            .map_err(explain)?,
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
