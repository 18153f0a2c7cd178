//! The protocols of the UCI family: ours, UCI as Cute Chess speaks it, and UGI.

use std::thread;
use std::time::Duration;

use super::connection::Connection;
use super::failure::{Failure, printable};
use super::process::{Heard, Process};
use super::search::{Claim, EngineAnswer, Request, Stopwatch, Swap2Answer};
use super::spec::{EngineSpec, Protocol, Spelling};
use crate::limit::Limit;
use inarow_core::game::{Game, Player, Position};
use inarow_core::protocol::variant_name;

const VARIANT: &str = "UCI_Variant";

pub(super) struct UciConnection {
    process: Process,
    protocol: Protocol,
    spelling: Spelling,
    timeout: Duration,
    greeting: Greeting,
    /// The user's own `UCI_Variant`, for a game that has no name in Cute Chess.
    chosen_variant: Option<String>,
}

/// What an engine says of itself.
#[derive(Default)]
struct Greeting {
    name: Option<String>,
    options: Vec<String>,
    variants: Vec<String>,
}

impl Greeting {
    fn ask(process: &mut Process, protocol: Protocol, patience: Duration) -> Result<Self, Failure> {
        let (question, end) = match protocol {
            Protocol::Uci => ("uci", "uciok"),
            Protocol::Ugi => ("ugi", "ugiok"),
            // Our protocol needs no handshake, so an engine of it may ignore `uci`.
            _ => ("uci\nisready", "readyok"),
        };
        process.send(question);
        let mut greeting = Self::default();
        process.await_line(end, patience, |line| {
            greeting.note(line);
            Ok((line == end).then_some(()))
        })?;
        Ok(greeting)
    }

    fn note(&mut self, line: &str) {
        match &line.split_whitespace().collect::<Vec<_>>()[..] {
            ["id", "name", name @ ..] if !name.is_empty() => self.name = Some(printable(&name.join(" "))),
            ["option", "name", rest @ ..] => {
                let name = rest.split(|&word| word == "type").next().unwrap_or_default().join(" ");
                if name == VARIANT {
                    let values = rest.windows(2).filter(|pair| pair[0] == "var");
                    self.variants = values.map(|pair| pair[1].to_string()).collect();
                }
                self.options.push(name);
            }
            _ => {}
        }
    }
}

impl UciConnection {
    pub fn new(process: Process, spec: &EngineSpec, protocol: Protocol) -> Self {
        let usual = if protocol == Protocol::Uci { Spelling::Drops } else { Spelling::Inarow };
        let (spelling, greeting) = (spec.spelling.unwrap_or(usual), Greeting::default());
        Self { process, protocol, spelling, timeout: spec.timeout, greeting, chosen_variant: None }
    }

    /// Also drops whatever the engine printed since its last answer, such as a second `bestmove`.
    fn carry_out(&mut self, commands: String) -> Result<(), Failure> {
        self.process.send(commands + "\nisready");
        self.await_ready(self.timeout)
    }

    fn await_ready(&mut self, patience: Duration) -> Result<(), Failure> {
        self.process.await_line("readyok", patience, |line| {
            complaint(line)?;
            Ok((line == "readyok").then_some(()))
        })
    }

    fn variant(&mut self, game: Game) -> Result<String, Failure> {
        let Some(variant) = self.chosen_variant.clone().or(variant_name(game).map(String::from)) else {
            return Err(Failure::refused(format!(
                "UCI has no name for {game}; give the engine's {VARIANT} as an option"
            )));
        };
        if !self.greeting.variants.contains(&variant) {
            // An option may have loaded more variants since the greeting.
            self.greeting = Greeting::ask(&mut self.process, self.protocol, self.timeout)?;
        }
        if self.greeting.variants.contains(&variant) {
            return Ok(variant);
        }
        let has_path = self.greeting.options.iter().any(|name| name == "VariantPath");
        let hint = if has_path { "; set its option VariantPath to a variants.ini that has it" } else { "" };
        Err(Failure::refused(format!("its {VARIANT} does not offer '{variant}'{hint}")))
    }

    fn position_command(&self, position: &Position) -> String {
        let mut command =
            if position.stone_count() == position.history().len() && first_mover(position) == Player::X {
                "position startpos".to_string()
            } else if self.protocol == Protocol::Uci {
                format!("position fen {}", cute_chess_fen(&position.start()))
            } else {
                format!("position fen {}", position.start().fen())
            };
        for (index, &played) in position.history().iter().enumerate() {
            command += if index == 0 { " moves " } else { " " };
            command += &self.spelling.write(position, played);
        }
        command
    }

    fn limit_words(&self, request: &Request) -> String {
        let Limit::Clock { .. } = request.limit else { return request.limit.to_string() };
        let [first, second] = if self.protocol == Protocol::Ugi { ["p1", "p2"] } else { ["w", "b"] };
        // A time of 0 means "no clock" to many engines.
        let [x_time, o_time] = request.clocks.map(|clock| clock.remaining.as_millis().max(1));
        let [x_gain, o_gain] = request.clocks.map(|clock| clock.increment.as_millis());
        format!("{first}time {x_time} {second}time {o_time} {first}inc {x_gain} {second}inc {o_gain}")
    }

    fn go(&mut self, command: &str, position: &Position, request: &Request) -> Result<Stopwatch, Failure> {
        self.carry_out(self.position_command(position))?;
        let command = format!("{command} {}", self.limit_words(request));
        let stopwatch = Stopwatch::start(request, position.to_move(), self.timeout);
        self.process.send(command);
        Ok(stopwatch)
    }

    /// The `bestmove` line, and the last score before it.
    fn await_bestmove(&mut self, stopwatch: &Stopwatch) -> Result<(Heard, Option<Claim>), Failure> {
        let mut score = None;
        loop {
            let heard = stopwatch.hear(&mut self.process)?;
            complaint(heard.text.trim())?;
            let mut words = heard.text.split_whitespace();
            match words.next() {
                Some("info") => score = best_score(words).or(score),
                Some("bestmove") => return Ok((heard, score)),
                _ => {}
            }
        }
    }

    fn await_move(&mut self, position: &Position, stopwatch: &Stopwatch) -> Result<EngineAnswer, Failure> {
        let (heard, score) = self.await_bestmove(stopwatch)?;
        let word = heard.text.split_whitespace().nth(1).unwrap_or_default();
        Ok(EngineAnswer { score, ..stopwatch.stop(&heard, word, self.spelling.read(position, word))? })
    }
}

impl Connection for UciConnection {
    fn greet(&mut self, spec: &EngineSpec) -> Result<(), Failure> {
        self.greeting = Greeting::ask(&mut self.process, self.protocol, spec.start_timeout())?;
        for option in &spec.options {
            // A misspelt option would otherwise be ignored for a whole match. UGI engines need declare none.
            let declared = &self.greeting.options;
            if !declared.is_empty() && !declared.iter().any(|name| name.eq_ignore_ascii_case(&option.name)) {
                let known = declared.join(", ");
                return Err(Failure::refused(format!("it has no option '{}'; it has {known}", option.name)));
            }
            if self.protocol == Protocol::Uci && option.name.eq_ignore_ascii_case(VARIANT) {
                self.chosen_variant = Some(option.value.clone());
            } else if option.value.is_empty() {
                self.process.send(format!("setoption name {}", option.name));
            } else {
                self.process.send(format!("setoption name {} value {}", option.name, option.value));
            }
        }
        self.process.send("isready");
        self.await_ready(spec.start_timeout())
    }

    fn name(&self) -> Option<&str> {
        self.greeting.name.as_deref()
    }

    fn new_game(&mut self, game: Game) -> Result<(), Failure> {
        let commands = match self.protocol {
            Protocol::Uci => format!("setoption name {VARIANT} value {}\nucinewgame", self.variant(game)?),
            Protocol::Ugi => "uginewgame".to_string(),
            _ => format!("newgame {game}"),
        };
        self.carry_out(commands)
    }

    fn search(&mut self, position: &Position, request: &Request) -> Result<EngineAnswer, Failure> {
        let stopwatch = self.go("go", position, request)?;
        self.await_move(position, &stopwatch)
    }

    fn search_and_stop(&mut self, position: &Position, pause: Duration) -> Result<EngineAnswer, Failure> {
        self.carry_out(self.position_command(position))?;
        self.process.send("go infinite");
        thread::sleep(pause);
        self.process.send("stop");
        self.await_move(position, &Stopwatch::untimed(self.timeout))
    }

    fn swap2(&mut self, position: &Position, request: &Request) -> Result<Swap2Answer, Failure> {
        let stopwatch = self.go("go swap2", position, request)?;
        let (heard, score) = self.await_bestmove(&stopwatch)?;
        let words: Vec<&str> =
            heard.text.split_whitespace().skip(1).take_while(|&word| word != "ponder").collect();
        let read = |position: &Position, word: &str| self.spelling.read(position, word);
        Ok(Swap2Answer { score, ..stopwatch.stop_swap2(&heard, position, &words, read)? })
    }

    fn process(&mut self) -> &mut Process {
        &mut self.process
    }
}

fn complaint(line: &str) -> Result<(), Failure> {
    line.strip_prefix("info string error:").map_or(Ok(()), |cause| Err(Failure::refused(cause)))
}

/// The score on an `info` line, unless the line is about a lesser move.
fn best_score<'a>(words: impl Iterator<Item = &'a str>) -> Option<Claim> {
    let fields: Vec<&str> = words.take_while(|&word| word != "string" && word != "pv").collect();
    let after = |name: &str| fields.iter().position(|&word| word == name).map(|index| &fields[index + 1..]);
    let is_best = after("multipv").is_none_or(|rest| rest.first() == Some(&"1"));
    Claim::read(after("score").filter(|_| is_best)?.iter().copied())
}

fn first_mover(position: &Position) -> Player {
    if position.history().len().is_multiple_of(2) { position.to_move() } else { !position.to_move() }
}

fn cute_chess_fen(position: &Position) -> String {
    let fen = position.fen();
    let board = fen.split(' ').next().unwrap_or_default().replace('x', "P").replace('o', "p");
    let (more, fewer) = (position.empty_count().div_ceil(2), position.empty_count() / 2);
    let (side, x_left, o_left) =
        if position.to_move() == Player::X { ('w', more, fewer) } else { ('b', fewer, more) };
    let reserve = "P".repeat(x_left) + &"p".repeat(o_left);
    format!("{board}[{reserve}] {side} - - 0 {}", position.stone_count() / 2 + 1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use inarow_core::game::testing::position;

    #[test]
    fn the_fen_is_as_cute_chess_writes_it() {
        assert_eq!(cute_chess_fen(&position("tictactoe", "")), "3/3/3[PPPPPpppp] w - - 0 1");
        assert_eq!(cute_chess_fen(&position("tictactoe", "a3 c3 b2")), "P1p/1P1/3[PPPppp] b - - 0 2");
    }

    #[test]
    fn only_the_best_line_gives_the_score() {
        for (info, score) in [
            ("depth 3 multipv 1 score mate -2 exact nodes 9 pv 3", Some("mate -2 exact")),
            ("score cp 12 lowerbound", Some("cp 12")),
            ("score cp 12 multipv 2", None),
            ("string score cp 5", None),
            ("score", None),
        ] {
            assert_eq!(
                best_score(info.split(' ')).map(|claim| claim.to_string()).as_deref(),
                score,
                "{info}"
            );
        }
    }
}
