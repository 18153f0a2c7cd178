//! The Gomocup protocol, with Yixin-Board's keys for depth, nodes and increment.

use std::time::{Duration, Instant};

use inarow_core::game::{Cell, Game, Move, Player, Position, Rule};
use inarow_core::notation::{GOMOCUP_RULES, Reason};

use super::failure::{Failure, printable};
use super::process::{Process, hang};
use super::protocol::{Protocol, Spelling, point};
use super::request::{Answer, Connection, Request};
use super::spec::EngineSpec;

/// A brain that takes longer is taken to ignore `RESTART`.
const RESTART_PATIENCE: Duration = Duration::from_secs(5);

pub(super) struct Brain {
    process: Process,
    /// The answer to `ABOUT`, which is optional.
    about: Option<String>,
    /// The user's `INFO` lines, each after a line end.
    options: String,
    /// The moves on the brain's own board, once it has played in this game.
    known: Option<Vec<Move>>,
    /// The size that `START` gave.
    size: Option<(usize, usize)>,
    swap2_needs_owners: bool,
}

impl Brain {
    pub fn new(mut process: Process, spec: &EngineSpec) -> Self {
        process.line_end = "\r\n";
        let options = spec.options.iter().map(|(name, value)| format!("\nINFO {name} {value}")).collect();
        Self { process, about: None, options, known: None, size: None, swap2_needs_owners: false }
    }

    /// Sends `ABOUT`, and returns the next line that is not a remark.
    fn ask_about(&mut self, patience: Duration) -> Result<Option<String>, Failure> {
        self.process.send("ABOUT");
        let is_remark = |line: &str| line.is_empty() || begins(line, "MESSAGE") || begins(line, "DEBUG");
        match self.process.await_line("", patience, |line| Ok((!is_remark(line)).then(|| line.into()))) {
            Err(Failure::Fault(Reason::Hang, _)) => Ok(None),
            heard => heard.map(Some),
        }
    }

    /// Waits, off the clock, until the brain listens. The protocol has no `isready`, and some brains drop what arrives
    /// just after their own move, so `ABOUT` is asked until it is answered.
    fn await_ready(&mut self) -> Result<(), Failure> {
        let (deadline, mut wait) = (Instant::now() + self.process.timeout, Duration::from_millis(10));
        while self.about.is_some() {
            let left = deadline.checked_duration_since(Instant::now());
            let left = left.ok_or_else(|| hang("answer to ABOUT", self.process.timeout))?;
            if let Some(line) = self.ask_about(wait.min(left))? {
                return complaint(&line, false);
            }
            wait *= 2;
        }
        Ok(())
    }

    fn limit_commands(&self, request: &Request, mover: Player) -> String {
        let (limits, left) = (&request.limits, request.clocks[mover as usize].remaining.as_millis());
        let turn = limits.movetime.or(limits.infinite.then_some(Duration::from_secs(3600)));
        let keys = [
            (
                "timeout_turn",
                limits.clock.map(|_| left).or(Some(turn.unwrap_or(self.process.timeout).as_millis())),
            ),
            ("timeout_match", Some(limits.clock.map_or(0, |clock| clock.remaining.as_millis()))),
            ("time_increment", limits.clock.map(|clock| clock.increment.as_millis())),
            ("time_left", Some(limits.clock.map_or(i32::MAX as u128, |_| left))),
            ("max_depth", limits.depth.map(u128::from)),
            ("max_node", limits.nodes.map(u128::from)),
        ];
        keys.into_iter().filter_map(|(key, value)| Some(format!("INFO {key} {}\n", value?))).collect()
    }

    fn board_command(&self, position: &Position, is_opening: bool) -> Result<String, Failure> {
        if position.history().contains(&Move::PASS) {
            return Err(Failure::refused("Gomocup cannot describe a game with passes"));
        }
        let last =
            position.history().split_last().filter(|(_, before)| self.known.as_deref() == Some(before));
        if let Some((last, _)) = last.filter(|_| !is_opening) {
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
        let owner = |cell| match position.stone(cell) == Some(position.to_move()) {
            _ if is_opening && !self.swap2_needs_owners => "",
            true => ",1",
            false => ",2",
        };
        let lines: String = stones.iter().map(|&cell| format!("{}{}\n", point(cell), owner(cell))).collect();
        Ok(match is_opening {
            true => format!("SWAP2BOARD\n{lines}DONE"),
            false if stones.is_empty() => "BEGIN".into(),
            false => format!("BOARD\n{lines}DONE"),
        })
    }

    fn ask_once(&mut self, position: &Position, request: &Request) -> Result<Answer, Failure> {
        let board = self.board_command(position, request.opening.is_some())?;
        let command = self.limit_commands(request, position.to_move()) + &board;
        self.await_ready()?;
        request.put(&mut self.process, &command, (position, Spelling::Points), |process, line| {
            complaint(line, request.opening.is_some() && Some(line) != self.about.as_deref())?;
            if let Some(suggestion) = line.to_ascii_uppercase().strip_prefix("SUGGEST ") {
                process.send(&format!("PLAY {suggestion}"));
            }
            let line = line.split(',').map(str::trim).collect::<Vec<_>>().join(",");
            let line = line.split_whitespace().collect::<Vec<_>>().join(" ");
            let is_number = |text: &str| text.parse::<i64>().is_ok();
            let is_point =
                |word: &str| word.split_once(',').is_some_and(|(x, y)| is_number(x) && is_number(y));
            Ok((line.split(' ').all(is_point) || line.eq_ignore_ascii_case("SWAP")).then_some(line))
        })
    }
}

impl Connection for Brain {
    fn greet(&mut self, spec: &EngineSpec) -> Result<Option<String>, Failure> {
        if !spec.skips_about {
            self.about = self.ask_about(spec.first_words)?.filter(|line| !begins(line, "ERROR"));
        }
        let name = self.about.as_deref().and_then(|line| line.split_once("name=\"")?.1.split('"').next());
        Ok(name.map(printable))
    }

    fn new_game(&mut self, game: Game) -> Result<(), Failure> {
        Protocol::Gomocup.check(game, None).map_err(|error| Failure::refused(error.to_string()))?;
        if self.known.take().is_some() {
            self.await_ready()?;
        }
        // Brains built on Piskvork's template clear their board only on `RESTART`.
        let (size, timeout) = ((game.width(), game.height()), self.process.timeout);
        let (command, patience) = match self.size.replace(size) {
            None if size.0 == size.1 => (format!("START {}", size.0), timeout),
            None => (format!("RECTSTART {},{}", size.0, size.1), timeout),
            Some(earlier) if earlier == size => ("RESTART".into(), timeout.min(RESTART_PATIENCE)),
            Some(_) => return Err(Failure::refused("a brain plays on one size of board")),
        };
        self.process.send(&command);
        self.process.await_line("OK", patience, |line| {
            complaint(line, Some(line) != self.about.as_deref())?;
            Ok(line.eq_ignore_ascii_case("OK").then_some(()))
        })?;
        let rule =
            GOMOCUP_RULES.into_iter().find(|&(_, rule)| rule == game.rule()).map_or(0, |(number, _)| number);
        self.process.send(&format!("INFO rule {rule}{}", self.options));
        self.await_ready()
    }

    fn ask(&mut self, position: &Position, request: &Request) -> Result<Answer, Failure> {
        let may_need_owners =
            request.opening.is_some() && position.stone_count() > 0 && !self.swap2_needs_owners;
        let answer = match (self.ask_once(position, request), self.about.clone()) {
            // Rapfi refuses the bare points of `SWAP2BOARD`, and wants them as in `BOARD`.
            (Err(Failure::Fault(Reason::Refused, cause)), Some(about))
                if may_need_owners && begins(&cause, "ERROR") =>
            {
                self.swap2_needs_owners = true;
                self.process.send("ABOUT");
                self.process.await_line("answer to ABOUT", self.process.timeout, |it| {
                    Ok((it == about).then_some(()))
                })?;
                self.ask_once(position, request)
            }
            (answer, _) => answer,
        }?;
        // After a turn of swap2 the brain's board is unknown, so play goes on with `BOARD`.
        let played = || [position.history(), answer.action.stones()].concat();
        self.known = Some(if request.opening.is_some() { Vec::new() } else { played() });
        Ok(answer)
    }

    fn process(&mut self) -> &mut Process {
        &mut self.process
    }
}

/// Replies are read in any letter case, as Piskvork reads them.
fn begins(line: &str, word: &str) -> bool {
    line.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word))
}

/// `ERROR` refuses the last command, and so does `UNKNOWN` if that command `is_needed`.
fn complaint(line: &str, is_needed: bool) -> Result<(), Failure> {
    let is_refusal = begins(line, "ERROR") || is_needed && begins(line, "UNKNOWN");
    if is_refusal { Err(Failure::refused(line)) } else { Ok(()) }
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
