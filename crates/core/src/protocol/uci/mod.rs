//! Our own protocol, which is UCI and UGI with more commands.

mod board;
mod go;
mod options;

use super::dialect::{
    AUTHOR, Answer, Begun, Command, Dialect, Input, NAME, Replies, Running, VERSION, bench_line,
    nodes_per_second,
};
use super::words::clean;
use crate::engine::Engine;
use crate::framework::{Chances, Effort, Event, Report};
use crate::game::{Game, Move, Opening, excerpt, refuse, spaced, split_word};
use crate::notation::TextLine;
use crate::platform::Instant;

const COMMANDS: &str = "uci ugi isready stop ponderhit quit debug ucinewgame uginewgame setoption newgame position \
                        play undo go query show eval bench help";

/// What was refused, so that the board may not be the one that the caller means. A later one is harder to mend.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Doubt {
    Move,
    Position,
    Game,
}

/// A session in our protocol.
#[derive(Default)]
pub(super) struct Uci {
    engine: Engine,
    out: Replies,
    /// A handshake changes the meaning of `quit` as soon as it is read, and that of `go` once it has run.
    has_read_handshake: bool,
    has_shaken_hands: bool,
    /// Whether moves are written as Cute Chess's `P@d1`. Both spellings are always read.
    writes_drops: bool,
    names_ponder_move: bool,
    shows_chances: bool,
    doubt: Option<Doubt>,
    /// The opening of the position, if that was given under a rule.
    opening: Option<Opening>,
    /// Whether the steps of an opening are drawn by lot.
    opens_at_random: bool,
    answer: Answer<Self>,
    /// When the running `go perft` began.
    counting_since: Option<Instant>,
}

impl Uci {
    pub fn new(game: Game) -> Self {
        let mut uci = Self::default();
        uci.new_game(game);
        uci
    }

    fn note(&mut self, note: impl std::fmt::Display) {
        self.out.send(format_args!("info string {note}"));
    }

    fn complain(&mut self, error: impl std::fmt::Display) {
        self.note(format_args!("error: {error}"));
    }

    fn spell(&self, moves: &[Move]) -> String {
        let word = |played: &Move| {
            if self.writes_drops && !played.is_pass() {
                format!("P@{}", played.cell())
            } else {
                played.to_string()
            }
        };
        spaced(moves.iter().map(word))
    }

    fn try_run(&mut self, name: &str, rest: &str, started: Instant) -> Begun {
        match name {
            "go" => return self.go(rest, started),
            "uci" | "ugi" => {
                self.has_shaken_hands = true;
                self.out.send(format_args!("id name {NAME} {VERSION}\nid author {AUTHOR}"));
                self.announce_options();
                self.out.send(format_args!("{name}ok"));
            }
            "newgame" => self.new_game(rest.parse()?),
            "ucinewgame" | "uginewgame" => self.restart(),
            "setoption" => self.set_option(rest)?,
            "position" => self.set_position(rest)?,
            "play" => self.play(rest)?,
            "undo" => self.undo(rest)?,
            "query" => self.out.send(format!("response {}", self.query(rest)?).trim_end()),
            "help" => self.out.send(include_str!("help.txt").trim_end()),
            _ if !rest.is_empty() => {
                refuse!("unexpected '{}'; expected nothing after the command", excerpt(rest));
            }
            "eval" => match self.position(None)?.outcome() {
                Some(outcome) => self.note(format_args!("result {outcome}")),
                None => self.out.send(format_args!("eval score {}", self.engine.evaluate())),
            },
            "bench" => self.out.send(bench_line(self.engine.bench())),
            _ => self.show(),
        }
        Ok(None)
    }
}

impl Dialect for Uci {
    fn read(&mut self, line: TextLine) -> Vec<Input> {
        let command = |name: &str, rest| Input::Command(Command { name: name.into(), rest });
        let known = |word: &str| COMMANDS.split(' ').find(|name| name.eq_ignore_ascii_case(word));
        let (text, flaw) = clean(line);
        if text.starts_with('#') {
            return Vec::new();
        }
        let (first, mut rest) = split_word(&text);
        // `d` is also a move, so it is a command only as the first word.
        let mut name = known(if first.eq_ignore_ascii_case("d") { "show" } else { first });
        let mut inputs = Vec::new();
        if name.is_none() && flaw.is_none() && !first.is_empty() {
            let error = format!("unknown command '{}'; expected one that 'help' lists", excerpt(first));
            inputs.push(command("", Err(error)));
        }
        // UCI asks for unknown words to be skipped.
        while name.is_none() && !rest.is_empty() {
            let (word, after) = split_word(rest);
            (name, rest) = (known(word), after);
        }
        match (name.unwrap_or_default(), flaw) {
            (name, Some(flaw)) => inputs.push(command(name, Err(flaw))),
            ("" | "debug", _) => {}
            ("isready", _) => inputs.push(Input::Ping),
            ("stop", _) => inputs.push(Input::Stop),
            ("ponderhit", _) => inputs.push(Input::PonderHit),
            // A GUI wants the engine gone at once; a script wants its answers first.
            ("quit", _) if self.has_read_handshake => inputs.extend([Input::Stop, Input::End]),
            ("quit", _) => inputs.push(Input::End),
            (name, _) => {
                self.has_read_handshake |= matches!(name, "uci" | "ugi");
                inputs.push(command(name, Ok(rest.into())));
            }
        }
        inputs
    }

    fn run(&mut self, Command { name, rest }: Command, started: Instant) -> Option<Running> {
        rest.map_err(Into::into).and_then(|rest| self.try_run(&name, &rest, started)).unwrap_or_else(
            |error| {
                self.complain(&error);
                match name.as_str() {
                    "play" | "undo" => self.doubt = self.doubt.max(Some(Doubt::Move)),
                    "position" => self.doubt = self.doubt.max(Some(Doubt::Position)),
                    "newgame" => self.doubt = Some(Doubt::Game),
                    // The caller of these two waits for a closing line.
                    "go" => self.out.send("bestmove (none)"),
                    "query" => self.out.send("response error"),
                    _ => {}
                }
                None
            },
        )
    }

    fn pong(&mut self, is_searching: bool) {
        if !is_searching {
            self.engine.warm_up();
        }
        self.out.send("readyok");
    }

    fn report(&mut self, event: Option<Event>) {
        let work = |effort @ Effort { nodes, elapsed, .. }: Effort| {
            format!("nodes {nodes} nps {} time {}", nodes_per_second(effort), elapsed.as_millis())
        };
        match (event, self.counting_since) {
            (Some(Event::Report(Report { depth, seldepth, effort, lines, .. })), _) => {
                for (line, rank) in lines.iter().zip(1..) {
                    let (score, work, moves) = (line.score, work(effort), self.spell(&line.moves));
                    let chances =
                        self.shows_chances.then(|| Chances::of(score.value, self.engine.position()));
                    let wdl = chances.map(|chances| format!(" wdl {chances}")).unwrap_or_default();
                    self.out.send(format_args!(
                        "info depth {depth} seldepth {seldepth} multipv {rank} score {score}{wdl} {work} pv {moves}"
                    ));
                }
            }
            (Some(Event::Progress(effort)), _) => {
                self.out.send(format_args!("info {} hashfull {}", work(effort), effort.hashfull));
                effort.bounds.inspect(|bounds| self.note(format_args!("bounds {bounds}")));
            }
            (None, Some(since)) => self.out.send(format_args!("info time {}", since.elapsed().as_millis())),
            (None, None) => {}
        }
    }

    fn finish(&mut self) {
        self.counting_since = None;
        if let Some(answer) = self.answer.take() {
            answer(self);
        }
    }

    fn take_replies(&mut self) -> String {
        self.out.take()
    }
}
