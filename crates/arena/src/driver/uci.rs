//! The protocols of the UCI family: ours, UCI as Cute Chess speaks it, and UGI.

use std::time::Duration;

use inarow_core::framework::Score;
use inarow_core::game::{Game, OpeningRule, Player, Position};
use inarow_core::notation::cute_chess_variants;

use super::failure::{Failure, printable};
use super::process::Process;
use super::protocol::{Protocol, Spelling};
use super::request::{Answer, Connection, Request};
use super::spec::EngineSpec;
use crate::limit;

const VARIANT: &str = "UCI_Variant";

pub(super) struct UciEngine {
    process: Process,
    protocol: Protocol,
    spelling: Spelling,
    /// The options and the variants that its greeting declares.
    options: Vec<String>,
    variants: Vec<String>,
    /// The user's own `UCI_Variant`, for a game that has no name in Cute Chess.
    chosen_variant: Option<String>,
}

impl UciEngine {
    pub fn new(process: Process, spec: &EngineSpec, protocol: Protocol) -> Self {
        let usual = if protocol == Protocol::Uci { Spelling::Drops } else { Spelling::Inarow };
        let spelling = spec.spelling.unwrap_or(usual);
        Self { process, protocol, spelling, options: Vec::new(), variants: Vec::new(), chosen_variant: None }
    }

    /// Learns its options and variants, and returns its name.
    fn handshake(&mut self, patience: Duration) -> Result<Option<String>, Failure> {
        let (question, end) = match self.protocol {
            Protocol::Uci => ("uci", "uciok"),
            Protocol::Ugi => ("ugi", "ugiok"),
            // Our protocol needs no handshake, so an engine of it may ignore `uci`.
            _ => ("uci\nisready", "readyok"),
        };
        self.process.send(question);
        let mut own_name = None;
        self.process.await_line(end, patience, |line| {
            match &line.split_whitespace().collect::<Vec<_>>()[..] {
                ["id", "name", name @ ..] if !name.is_empty() => own_name = Some(printable(&name.join(" "))),
                ["option", "name", rest @ ..] => {
                    self.options
                        .push(rest.split(|&word| word == "type").next().unwrap_or_default().join(" "));
                    let values = rest.windows(2).filter(|pair| rest[0] == VARIANT && pair[0] == "var");
                    self.variants.extend(values.map(|pair| pair[1].to_string()));
                }
                _ => {}
            }
            Ok((line == end).then(|| own_name.take()))
        })
    }

    /// Also drops whatever the engine printed since its last answer, such as a second `bestmove`.
    fn carry_out(&mut self, commands: &str, patience: Duration) -> Result<(), Failure> {
        self.process.send(&format!("{commands}isready"));
        self.process.await_line("readyok", patience, |line| {
            complaint(line).map(|()| (line == "readyok").then_some(()))
        })
    }

    fn variant(&mut self, game: Game) -> Result<String, Failure> {
        let usual = cute_chess_variants().into_iter().find(|&(_, known)| known == game);
        let unnamed = || {
            Failure::refused(format!("UCI has no name for {game}; give the engine's {VARIANT} as an option"))
        };
        let variant =
            self.chosen_variant.clone().or(usual.map(|(name, _)| name.into())).ok_or_else(unnamed)?;
        if !self.variants.contains(&variant) {
            // An option may have loaded more variants since the greeting.
            self.handshake(self.process.timeout)?;
        }
        if self.variants.contains(&variant) {
            return Ok(variant);
        }
        let has_path = self.options.iter().any(|name| name == "VariantPath");
        let hint = if has_path { "; set its option VariantPath to a variants.ini that has it" } else { "" };
        Err(Failure::refused(format!("its {VARIANT} does not offer '{variant}'{hint}")))
    }

    fn position_command(&self, position: &Position) -> String {
        let mut command = match self.protocol {
            _ if !position.is_set_up() => "position startpos".into(),
            Protocol::Uci => format!("position fen {}", cute_chess_fen(&position.start())),
            _ => format!("position fen {}", position.start().fen()),
        };
        for (index, &played) in position.history().iter().enumerate() {
            command += if index == 0 { " moves " } else { " " };
            command += &self.spelling.write(position, played);
        }
        command + "\n"
    }

    fn go_command(&self, request: &Request) -> String {
        let go = match &request.opening {
            Some(opening) if opening.rule() == OpeningRule::Swap2 => "go swap2",
            None if request.limits.may_pass => "go pass",
            _ => "go",
        };
        if request.limits.clock.is_none() {
            return format!("{go} {}", limit::spell(&request.limits));
        }
        let [x, o] = if self.protocol == Protocol::Ugi { ["p1", "p2"] } else { ["w", "b"] };
        // A time of 0 means "no clock" to many engines.
        let [x_time, o_time] = request.clocks.map(|clock| clock.remaining.as_millis().max(1));
        let [x_gain, o_gain] = request.clocks.map(|clock| clock.increment.as_millis());
        format!("{go} {x}time {x_time} {o}time {o_time} {x}inc {x_gain} {o}inc {o_gain}")
    }
}

impl Connection for UciEngine {
    fn greet(&mut self, spec: &EngineSpec) -> Result<Option<String>, Failure> {
        // Loading takes longer than answering, so a short time-out does not apply to it.
        let patience = spec.timeout.max(spec.first_words);
        let (own_name, mut commands) = (self.handshake(patience)?, String::new());
        for (name, value) in &spec.options {
            // A misspelt option would otherwise be ignored for a whole match. UGI engines need declare none.
            if !self.options.is_empty() && !self.options.iter().any(|known| known.eq_ignore_ascii_case(name))
            {
                let known = self.options.join(", ");
                return Err(Failure::refused(format!("it has no option '{name}'; it has {known}")));
            } else if self.protocol == Protocol::Uci && name.eq_ignore_ascii_case(VARIANT) {
                self.chosen_variant = Some(value.clone());
            } else {
                let keyword = if value.is_empty() { "" } else { " value " };
                commands += &format!("setoption name {name}{keyword}{value}\n");
            }
        }
        self.carry_out(&commands, patience).map(|()| own_name)
    }

    fn new_game(&mut self, game: Game) -> Result<(), Failure> {
        let commands = match self.protocol {
            Protocol::Uci => format!("setoption name {VARIANT} value {}\nucinewgame\n", self.variant(game)?),
            Protocol::Ugi => "uginewgame\n".into(),
            _ => format!("newgame {game}\n"),
        };
        self.carry_out(&commands, self.process.timeout)
    }

    fn ask(&mut self, position: &Position, request: &Request) -> Result<Answer, Failure> {
        // `go swap2` tells its turn by the stones alone, so an engine that knows no other rule can play it.
        let opening = request.opening.as_ref().filter(|opening| opening.rule() != OpeningRule::Swap2);
        let setup =
            opening.map_or_else(|| self.position_command(position), |it| format!("position opening {it}\n"));
        self.carry_out(&setup, self.process.timeout)?;
        let (command, mut score) = (self.go_command(request), None);
        let answer = request.put(&mut self.process, &command, (position, self.spelling), |_, line| {
            complaint(line)?;
            let words: Vec<&str> = line.split_whitespace().take_while(|&word| word != "ponder").collect();
            score = best_score(&words).or(score);
            Ok(match &words[..] {
                ["bestmove", played, ..] if request.opening.is_none() => Some(played.to_string()),
                ["bestmove", stones @ ..] => Some(stones.join(" ")),
                _ => None,
            })
        })?;
        Ok(Answer { score, ..answer })
    }

    fn process(&mut self) -> &mut Process {
        &mut self.process
    }
}

fn complaint(line: &str) -> Result<(), Failure> {
    line.strip_prefix("info string error:").map_or(Ok(()), |cause| Err(Failure::refused(cause)))
}

/// The score on an `info` line, unless the line is about a lesser move.
fn best_score(words: &[&str]) -> Option<Score> {
    let fields = words.strip_prefix(&["info"])?.split(|&word| word == "string" || word == "pv").next()?;
    let after = |name: &str| fields.iter().position(|&word| word == name).map(|index| &fields[index + 1..]);
    let score = after("score").filter(|_| after("multipv").is_none_or(|rest| rest.first() == Some(&"1")))?;
    score.get(..if score.get(2) == Some(&"exact") { 3 } else { 2 })?.join(" ").parse().ok()
}

fn cute_chess_fen(position: &Position) -> String {
    let board = position.fen().split(' ').next().unwrap_or_default().replace('x', "P").replace('o', "p");
    let (more, fewer) = (position.empty_count().div_ceil(2), position.empty_count() / 2);
    let (side, x_left, o_left) =
        if position.to_move() == Player::X { ('w', more, fewer) } else { ('b', fewer, more) };
    let reserve = "P".repeat(x_left) + &"p".repeat(o_left);
    format!("{board}[{reserve}] {side} - - 0 {}", position.stone_count() / 2 + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_best_line_gives_the_score() {
        for (info, score) in [
            ("info depth 3 multipv 1 score mate -2 exact nodes 9 pv 3", Some("mate -2 exact")),
            ("info score cp 12 lowerbound", Some("cp 12")),
            ("info score cp 12 multipv 2", None),
            ("info string score cp 5", None),
            ("info score", None),
        ] {
            let found = best_score(&info.split(' ').collect::<Vec<_>>());
            assert_eq!(found.map(|score| score.to_string()).as_deref(), score, "{info}");
        }
    }
}
