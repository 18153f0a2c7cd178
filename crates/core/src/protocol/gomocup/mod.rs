//! The Gomocup protocol of Piskvork and c-gomoku-cli, with Yixin-Board's extensions.

mod board;
mod info;
mod reader;
#[cfg(test)]
mod tests;
mod think;
mod yixin;

use board::BrainBoard;
use info::{Info, time_cap};
use reader::{GomocupReader, listed, point, stone, target};

use super::dialect::{AUTHOR, Answer, Begun, Command, Dialect, Input, NAME, Replies, Running, VERSION};
use super::words::integer;
use crate::board::prepare;
use crate::engine::{Engine, Search};
use crate::framework::{Event, Signals};
use crate::game::{Game, Position, Result, Rule, excerpt, refuse, split_word};
use crate::notation::TextLine;
use crate::platform::Instant;
use crate::solve::DEFAULT_HASH_MB;

/// A session as a Gomocup brain.
#[derive(Default)]
pub(super) struct Gomocup {
    reader: GomocupReader,
    engine: Engine,
    out: Replies,
    info: Info,
    /// Gives the length of a line, and the rule until `INFO rule` does.
    base: Game,
    /// Unknown before the first `START`, and after a refused one.
    size: Option<(usize, usize)>,
    /// Unknown also after a refused `BOARD`.
    board: Option<BrainBoard>,
    hash_mb: usize,
    /// The search for the request at hand, and when its clock started.
    thinking: Option<(Signals, Instant)>,
    answer: Answer<Self>,
    /// A search on the opponent's time, whose only use is to fill the table.
    pondering: Option<Search>,
}

impl Gomocup {
    pub fn new(game: Option<Game>) -> Self {
        let base = game.filter(|game| !game.has_gravity()).unwrap_or(Game::GOMOKU);
        Self { base, hash_mb: DEFAULT_HASH_MB, ..Self::default() }
    }

    /// Whether a session whose first line is this speaks Gomocup.
    pub fn opens_with(line: &str) -> bool {
        let word = split_word(line).0.to_ascii_lowercase();
        ["start", "rectstart", "about", "info"].contains(&word.as_str()) || word.starts_with("yx")
    }

    fn try_run(&mut self, name: &str, rest: &str, started: Instant) -> Begun {
        match name {
            "start" | "rectstart" => self.start(reader::size(name, rest)?)?,
            "restart" => self.start(self.size()?)?,
            "begin" if !self.board()?.is_empty() => refuse!("BEGIN needs an empty board"),
            "begin" => return self.think(1, started),
            "turn" => {
                self.board()?.play(point(rest)?)?;
                return self.think(1, started);
            }
            "play" => {
                self.board()?.play(point(rest)?)?;
                self.out.send(point(rest)?);
            }
            "takeback" => {
                self.board()?.take_back(point(rest)?)?;
                self.out.send("OK");
            }
            "board" => {
                self.board = Some(BrainBoard::of(self.size()?, &listed(rest, stone)?, true)?);
                return self.think(1, started);
            }
            "yxboard" => {
                self.board = Some(BrainBoard::of(self.size()?, &listed(rest, stone)?, false)?);
                if self.position().as_ref() != Ok(self.engine.position()) {
                    self.pondering = None;
                }
            }
            "swap2board" => {
                self.board = Some(BrainBoard::of_swap2(self.size()?, &listed(rest, point)?)?);
                return self.swap2(started);
            }
            "yxswap2step1" => {
                // The first step begins a game, with no `START` before it.
                self.board = Some(BrainBoard::new(self.size()?));
                self.info.start_game();
                return self.swap2_step(0, started);
            }
            "yxswap2step2" => return self.swap2_step(3, started),
            "yxswap2step3" => return self.swap2_step(5, started),
            "yxsoosorvstep1" | "yxsoosorvstep2" | "yxsoosorvstep3" | "yxsoosorvstep4" | "yxsoosorvstep5"
            | "yxsoosorvstep6" => {
                return self.soosorv_step(usize::from(name.as_bytes()[name.len() - 1] - b'0'), rest, started);
            }
            "yxbalanceone" => return self.balance(1, target(rest)?, started),
            "yxbalancetwo" => return self.balance(2, target(rest)?, started),
            "yxnbest" => match integer(rest) {
                Some(count @ 1..) => {
                    return self.think(count.min(Game::MAX_SIDE.pow(2) as i64) as usize, started);
                }
                _ => refuse!("bad count '{}'; expected a number of at least 1", excerpt(rest)),
            },
            "info" => self.set_info(rest),
            "about" => {
                self.out.send(format_args!(r#"name="{NAME}", version="{VERSION}", author="{AUTHOR}""#))
            }
            "yxhashclear" => self.engine.forget(),
            "yxshowinfo" => {
                self.info.shows_detail = true;
                yixin::send_ranges(&mut self.out);
            }
            "yxshowforbid" => {
                let cells = self.position()?.forbidden_cells();
                let list: String =
                    cells.iter().map(|cell| format!("{:02}{:02}", cell.column(), cell.row())).collect();
                self.out.send(format_args!("FORBID {list}."));
            }
            // It has ended the pondering.
            "yxstop" => {}
            _ => self.out.send(format_args!("UNKNOWN command '{}'", excerpt(name))),
        }
        Ok(None)
    }

    fn start(&mut self, (width, height): (usize, usize)) -> Result<()> {
        let game = Game::new(width, height, self.base.k(), false, Rule::Freestyle).map_err(|_| {
            format!("unsupported size {width}x{height}; expected {} to {}", self.base.k(), Game::MAX_SIDE)
        })?;
        // Yixin-Board starts anew before each position, and the analysis of the last one is still of use.
        if !self.reader.is_yixin_board {
            self.engine.new_game(game);
        }
        self.info.start_game();
        (self.size, self.board) = (Some((width, height)), Some(BrainBoard::new((width, height))));
        self.prepare();
        self.out.send("OK");
        Ok(())
    }

    /// The search's tables are not touched, as a limit on memory may still come.
    fn prepare(&mut self) {
        if let Ok(position) = self.position() {
            prepare(position.game());
        }
    }

    fn size(&self) -> Result<(usize, usize)> {
        self.size.ok_or_else(|| "there is no board; expected START first".into())
    }

    fn board(&mut self) -> Result<&mut BrainBoard> {
        self.size()?;
        self.board
            .as_mut()
            .ok_or_else(|| "the last board was refused; expected BOARD, RESTART or START".into())
    }

    /// Made afresh for each request, because `INFO rule` comes after `START`.
    fn position(&mut self) -> Result<Position> {
        let (width, height) = self.size()?;
        let rule = self.info.rule(self.reader.has_met_yixin)?.unwrap_or(self.base.rule());
        let game = Game::new(width, height, self.base.k(), false, rule)?;
        self.board()?.position(game)
    }

    fn set_info(&mut self, text: &str) {
        let (key, value) = split_word(text);
        self.info.set(&key.to_ascii_lowercase(), value);
        let wanted = self.info.hash_mb();
        if std::mem::replace(&mut self.hash_mb, wanted) != wanted {
            let in_use = self.engine.set_hash(wanted);
            if in_use < wanted {
                let complaint = format!("a table of {wanted} MB cannot be had; {in_use} MB is in use");
                self.info.complaints.insert("hash_size".into(), complaint);
            }
        }
        if key.eq_ignore_ascii_case("rule") {
            self.prepare();
        }
    }

    /// Yixin-Board follows each move with questions, for which it sets up the same board again.
    fn ends_pondering(&self, Command { name, rest }: &Command) -> bool {
        let key = split_word(rest.as_deref().unwrap_or_default()).0.to_ascii_lowercase();
        match name.as_str() {
            "start" | "rectstart" => !self.reader.is_yixin_board,
            "info" => key == "pondering" || key == "rule",
            // Those that search need not be listed, as any search ends the one before it.
            name => ["restart", "play", "takeback", "yxstop"].contains(&name),
        }
    }
}

impl Dialect for Gomocup {
    fn read(&mut self, line: TextLine) -> Vec<Input> {
        let input = self.reader.read(line);
        match (&input, &self.thinking) {
            (Some(Input::Stop), _) => {
                let ends_pondering = Command { name: "yxstop".into(), rest: Ok("".into()) };
                return vec![Input::Stop, Input::Command(ends_pondering)];
            }
            // A manager may cut the time while we think, and `INFO` itself waits for its turn.
            (Some(Input::Command(Command { name, rest: Ok(rest) })), Some((signals, started)))
                if name == "info" =>
            {
                let (key, value) = split_word(rest);
                if let Some(time) = time_cap(&key.to_ascii_lowercase(), value, started.elapsed()) {
                    signals.cap_time(time.saturating_sub(self.engine.settings().move_overhead));
                }
            }
            _ => {}
        }
        input.into_iter().collect()
    }

    fn run(&mut self, command: Command, started: Instant) -> Option<Running> {
        if self.ends_pondering(&command) {
            self.pondering = None;
        }
        // If one of these is refused, no board is left to play on.
        match command.name.as_str() {
            "start" | "rectstart" => (self.size, self.board) = (None, None),
            "board" | "yxboard" | "swap2board" => self.board = None,
            _ => {}
        }
        command
            .rest
            .map_err(Into::into)
            .and_then(|rest| self.try_run(&command.name, &rest, started))
            .unwrap_or_else(|error| {
                self.pondering = None;
                self.out.send(format_args!("ERROR {error}"));
                None
            })
    }

    fn report(&mut self, event: Option<Event>) {
        match event {
            Some(Event::Report(report)) if self.info.shows_detail => self.send_report(&report),
            Some(Event::Progress(effort)) if !self.reader.is_yixin_board => {
                let (nodes, time) = (effort.nodes, effort.elapsed.as_millis());
                self.out.send(format_args!("DEBUG nodes {nodes} time {time}"));
            }
            _ => {}
        }
    }

    fn finish(&mut self) {
        self.thinking = None;
        if let Some(answer) = self.answer.take() {
            answer(self);
        }
    }

    fn take_replies(&mut self) -> String {
        self.out.take()
    }
}
