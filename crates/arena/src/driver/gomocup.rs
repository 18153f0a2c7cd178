//! The Gomocup protocol, with Yixin-Board's keys for depth, nodes and increment.

use std::thread;
use std::time::{Duration, Instant};

use super::connection::Connection;
use super::failure::{Failure, printable};
use super::process::{Process, hang};
use super::search::{EngineAnswer, Request, Stopwatch, Swap2Answer};
use super::spec::{EngineSpec, Protocol};
use crate::limit::Limit;
use inarow_core::game::{Cell, Game, Move, MoveError, Player, Position, Rule};
use inarow_core::notation::Reason;

const NO_LIMIT: u128 = i32::MAX as u128;
/// A brain that takes longer is taken to ignore `RESTART`.
const RESTART_PATIENCE: Duration = Duration::from_secs(5);

pub(super) struct GomocupConnection {
    process: Process,
    timeout: Duration,
    /// The answer to `ABOUT`, which is optional.
    about: Option<String>,
    name: Option<String>,
    /// The user's `INFO` lines.
    options: Vec<String>,
    /// The moves on the engine's own board, once it has played in this game.
    known: Option<Vec<Move>>,
    /// The size that `START` gave.
    size: Option<(usize, usize)>,
    swap2_needs_owners: bool,
}

impl GomocupConnection {
    pub fn new(process: Process, spec: &EngineSpec) -> Self {
        let options =
            spec.options.iter().map(|option| format!("INFO {} {}", option.name, option.value)).collect();
        let (about, name, known, size) = Default::default();
        Self { process, timeout: spec.timeout, about, name, options, known, size, swap2_needs_owners: false }
    }

    /// Waits, off the clock, until the engine listens. The protocol has no `isready`, and some engines drop
    /// what arrives just after their own move, so `ABOUT` is asked until it is answered.
    fn await_ready(&mut self) -> Result<(), Failure> {
        if self.about.is_none() {
            return Ok(());
        }
        let deadline = Instant::now() + self.timeout;
        let mut wait = Duration::from_millis(10);
        while Instant::now() < deadline {
            self.process.send("ABOUT");
            if let Some(line) = reply(&mut self.process, deadline.min(Instant::now() + wait))? {
                return complaint(&line);
            }
            wait *= 2;
        }
        Err(hang("answer to ABOUT", self.timeout))
    }

    fn limit_commands(&self, request: &Request, mover: Player) -> Vec<String> {
        let clock = request.clocks[mover as usize];
        let (turn, extra) = match request.limit {
            Limit::Clock { base, increment } => {
                let left = clock.remaining.as_millis();
                let keys = [
                    ("timeout_turn", left),
                    ("timeout_match", base.as_millis()),
                    ("time_increment", increment.as_millis()),
                    ("time_left", left),
                ];
                return keys.map(info).into();
            }
            Limit::Movetime(time) => (time, None),
            Limit::Depth(plies) => (self.timeout, Some(("max_depth", plies.into()))),
            Limit::Nodes(nodes) => (self.timeout, Some(("max_node", nodes.into()))),
            Limit::Solve => (self.timeout, None),
        };
        let keys = [("timeout_turn", turn.as_millis()), ("timeout_match", 0), ("time_left", NO_LIMIT)];
        keys.into_iter().chain(extra).map(info).collect()
    }

    fn move_command(&self, position: &Position) -> Result<String, Failure> {
        let history = position.history();
        if let Some((last, _)) =
            history.split_last().filter(|(_, before)| self.known.as_deref() == Some(before))
        {
            return Ok(format!("TURN {}", point(last.cell())));
        }
        let stones = playing_order(position);
        let x_count = stones.iter().filter(|&&cell| position.stone(cell) == Some(Player::X)).count();
        if position.game().rule() == Rule::Renju && 2 * x_count != stones.len() + position.to_move() as usize
        {
            return Err(Failure::refused(
                "Gomocup cannot describe a game of Renju that O began, or with passes",
            ));
        }
        Ok(if stones.is_empty() {
            "BEGIN".into()
        } else {
            format!("BOARD\n{}DONE", owned(position, &stones))
        })
    }

    /// Sends the limits and `command`.
    fn ask(&mut self, command: String, position: &Position, request: &Request) -> Result<Stopwatch, Failure> {
        self.await_ready()?;
        let mut commands = self.limit_commands(request, position.to_move());
        commands.push(command);
        let stopwatch = Stopwatch::start(request, position.to_move(), self.timeout);
        self.process.send(commands.join("\n"));
        Ok(stopwatch)
    }

    fn await_move(&mut self, position: &Position, stopwatch: &Stopwatch) -> Result<EngineAnswer, Failure> {
        loop {
            let heard = stopwatch.hear(&mut self.process)?;
            let line = heard.text.trim();
            complaint(line)?;
            if let Some(suggestion) = line.to_ascii_uppercase().strip_prefix("SUGGEST ") {
                self.process.send(format!("PLAY {suggestion}"));
            } else if let Some(played) = read_move(position, line) {
                let answer = stopwatch.stop(&heard, line, played)?;
                self.known = Some([position.history(), &[answer.played]].concat());
                return Ok(answer);
            }
        }
    }

    fn ask_swap2(&mut self, position: &Position, request: &Request) -> Result<Swap2Answer, Failure> {
        let stones = playing_order(position);
        let plain = || stones.iter().map(|&cell| point(cell) + "\n").collect();
        let lines = if self.swap2_needs_owners { owned(position, &stones) } else { plain() };
        let stopwatch = self.ask(format!("SWAP2BOARD\n{lines}DONE"), position, request)?;
        loop {
            let heard = stopwatch.hear(&mut self.process)?;
            let line = heard.text.split(',').map(str::trim).collect::<Vec<_>>().join(",");
            complaint(heard.text.trim())?;
            if begins(&line, "UNKNOWN") && Some(heard.text.trim()) != self.about.as_deref() {
                return Err(Failure::refused(&heard.text));
            }
            let words: Vec<&str> = line.split_whitespace().collect();
            let is_points = !words.is_empty() && words.iter().all(|word| read_move(position, word).is_some());
            if is_points || line.eq_ignore_ascii_case("SWAP") {
                let read = |position: &Position, word: &str| {
                    read_move(position, word).unwrap_or_else(|| position.parse_move(word))
                };
                return stopwatch.stop_swap2(&heard, position, &words, read);
            }
        }
    }
}

impl Connection for GomocupConnection {
    fn greet(&mut self, spec: &EngineSpec) -> Result<(), Failure> {
        if spec.asks_about {
            self.process.send("ABOUT");
            let about = reply(&mut self.process, Instant::now() + spec.first_words)?;
            self.about = about.filter(|line| !begins(line, "ERROR"));
        }
        let name = self.about.as_deref().and_then(|line| line.split_once("name=\"")?.1.split('"').next());
        self.name = name.map(printable);
        Ok(())
    }

    fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    fn new_game(&mut self, game: Game) -> Result<(), Failure> {
        Protocol::Gomocup.check(game).map_err(|error| Failure::refused(error.to_string()))?;
        if self.known.take().is_some() {
            self.await_ready()?;
        }
        // Brains built on Piskvork's template clear their board only on `RESTART`.
        let size = (game.width(), game.height());
        let (command, patience) = match self.size.replace(size) {
            None if size.0 == size.1 => (format!("START {}", size.0), self.timeout),
            None => (format!("RECTSTART {},{}", size.0, size.1), self.timeout),
            Some(earlier) if earlier == size => ("RESTART".into(), self.timeout.min(RESTART_PATIENCE)),
            Some(_) => return Err(Failure::refused("a brain plays on one size of board")),
        };
        self.process.send(command);
        let about = self.about.as_deref();
        self.process.await_line("OK", patience, |line| {
            if begins(line, "UNKNOWN") && Some(line) != about {
                return Err(Failure::refused(line));
            }
            complaint(line)?;
            Ok(line.eq_ignore_ascii_case("OK").then_some(()))
        })?;
        let rule = match game.rule() {
            Rule::Freestyle => 0,
            Rule::Exact => 1,
            Rule::Renju => 4,
            Rule::Caro => 8,
            Rule::CaroExact => 9,
        };
        self.process.send([&[info(("rule", rule))], &self.options[..]].concat().join("\n"));
        self.await_ready()
    }

    fn search(&mut self, position: &Position, request: &Request) -> Result<EngineAnswer, Failure> {
        let stopwatch = self.ask(self.move_command(position)?, position, request)?;
        self.await_move(position, &stopwatch)
    }

    fn search_and_stop(&mut self, position: &Position, pause: Duration) -> Result<EngineAnswer, Failure> {
        let request = Request::new(Limit::Movetime(Duration::from_secs(3600)));
        self.ask(self.move_command(position)?, position, &request)?;
        thread::sleep(pause);
        self.process.send("YXSTOP");
        self.await_move(position, &Stopwatch::untimed(self.timeout))
    }

    fn swap2(&mut self, position: &Position, request: &Request) -> Result<Swap2Answer, Failure> {
        // Play goes on with `BOARD`: no game has a first move to follow on from this.
        self.known = Some(Vec::new());
        match (self.ask_swap2(position, request), self.about.clone()) {
            // Rapfi refuses the protocol's bare points, and wants them as in `BOARD`.
            (Err(Failure::Fault(Reason::Refused, cause)), Some(about))
                if begins(&cause, "ERROR") && position.stone_count() > 0 && !self.swap2_needs_owners =>
            {
                self.swap2_needs_owners = true;
                self.process.send("ABOUT");
                self.process
                    .await_line("answer to ABOUT", self.timeout, |line| Ok((line == about).then_some(())))?;
                self.ask_swap2(position, request)
            }
            (answer, _) => answer,
        }
    }

    fn process(&mut self) -> &mut Process {
        &mut self.process
    }
}

/// The lines of `BOARD`, in which 1 marks a stone of the side to move.
fn owned(position: &Position, stones: &[Cell]) -> String {
    let owner = |cell| if position.stone(cell) == Some(position.to_move()) { 1 } else { 2 };
    stones.iter().map(|&cell| format!("{},{}\n", point(cell), owner(cell))).collect()
}

/// The next line that is not a remark.
fn reply(process: &mut Process, deadline: Instant) -> Result<Option<String>, Failure> {
    while let Some(heard) = process.hear(deadline)? {
        if !matches!(
            heard.text.to_ascii_uppercase().split_whitespace().next(),
            None | Some("MESSAGE" | "DEBUG")
        ) {
            return Ok(Some(heard.text.trim().into()));
        }
    }
    Ok(None)
}

/// Replies are read in any letter case, as Piskvork reads them.
fn begins(line: &str, word: &str) -> bool {
    line.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word))
}

fn complaint(line: &str) -> Result<(), Failure> {
    if begins(line, "ERROR") { Err(Failure::refused(line)) } else { Ok(()) }
}

fn info((key, value): (&str, u128)) -> String {
    format!("INFO {key} {value}")
}

fn point(cell: Cell) -> String {
    format!("{},{}", cell.column(), cell.row())
}

/// `None` unless the line is `x,y`.
fn read_move(position: &Position, line: &str) -> Option<Result<Move, MoveError>> {
    let (column, row) = line.split_once(',')?;
    let (column, row): (i64, i64) = (column.trim().parse().ok()?, row.trim().parse().ok()?);
    Some(
        match column.try_into().ok().zip(row.try_into().ok()).and_then(|(column, row)| Cell::new(column, row))
        {
            Some(cell) => position.place_on(cell),
            // No cell is spelt like this, so the error is the usual one for a move off the board.
            None => position.parse_move(line),
        },
    )
}

/// Every stone, with the colours alternating up to the last move, as engines infer their colour from that.
fn playing_order(position: &Position) -> Vec<Cell> {
    let start = position.start();
    let mut unplaced = [Player::X, Player::O].map(|player| {
        start.game().cells().filter(|&cell| start.stone(cell) == Some(player)).collect::<Vec<_>>()
    });
    let mut owner = start.to_move();
    let mut stones: Vec<Cell> = std::iter::from_fn(|| {
        owner = !owner;
        unplaced[owner as usize].pop()
    })
    .collect();
    // A set-up position may have more of one colour.
    stones.extend(unplaced.concat());
    stones.reverse();
    stones.extend(position.history().iter().map(|played| played.cell()));
    stones
}

#[cfg(test)]
mod tests {
    use super::*;
    use inarow_core::notation::read_setup;

    #[test]
    fn the_stones_of_a_fen_alternate_before_the_moves() {
        let position = read_setup(Game::TICTACTOE, "xx1/3/o2 moves c3 b2").unwrap();
        let order: Vec<String> = playing_order(&position).iter().map(Cell::to_string).collect();
        assert_eq!(order, ["a3", "a1", "b3", "c3", "b2"]);
        assert_eq!(playing_order(&read_setup(Game::TICTACTOE, "xx1/3/x2 x").unwrap()).len(), 3);
    }
}
