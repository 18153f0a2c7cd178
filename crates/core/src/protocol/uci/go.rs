//! `go`: its words, and the answer of the search that it begins.

use super::Uci;
use crate::engine::{Step, Task};
use crate::framework::{Clock, Limits, Report, ThreatKind, ThreatOutcome, dice};
use crate::game::{
    Action, Move, Opening, OpeningRule, Position, Result, choices, ensure, excerpt, refuse, split_word,
};
use crate::platform::Instant;
use crate::protocol::dialect::{Begun, Ending, Running};
use crate::protocol::words::{DEEPEST, integer, milliseconds};

const KEYS: &str = "depth nodes movetime wtime btime winc binc p1time p2time p1inc p2inc movestogo mate solve vcf vct \
                    infinite ponder searchmoves swap2 pass perft";

#[derive(Default)]
struct Go {
    limits: Limits,
    is_swap2: bool,
    /// The error of the first word that was skipped.
    skipped: Option<String>,
}

impl Go {
    /// Under an `opening`, the clock is that of whoever has its turn.
    fn parse(text: &str, position: &Position, opening: Option<&Opening>) -> Result<Self> {
        let Self { mut limits, mut is_swap2, mut skipped } = Self::default();
        let (mut times, mut increments, mut moves_to_go) = ([None; 2], [0; 2], None);
        let is_key = |word: &&str| KEYS.split(' ').any(|key| key.eq_ignore_ascii_case(word));
        let mut words = text.split_whitespace().peekable();
        while let Some(word) = words.next() {
            let mut at_least = |least: i64| number(word, words.next(), least);
            let mut skip = |error| _ = skipped.get_or_insert(error);
            match word.to_ascii_lowercase().as_str() {
                "depth" => match at_least(0)? {
                    // UGI allows it, and it can only mean "move at once".
                    0 => limits.nodes = Some(1),
                    plies => limits.depth = Some(plies.min(DEEPEST) as u32),
                },
                "nodes" => limits.nodes = Some(at_least(0)?.max(1) as u64),
                "mate" => limits.mate = Some(at_least(1)?.min(DEEPEST) as u32),
                "movetime" => limits.movetime = Some(milliseconds(at_least(i64::MIN)?)),
                "wtime" | "p1time" => times[0] = Some(at_least(i64::MIN)?),
                "btime" | "p2time" => times[1] = Some(at_least(i64::MIN)?),
                "winc" | "p1inc" => increments[0] = at_least(i64::MIN)?,
                "binc" | "p2inc" => increments[1] = at_least(i64::MIN)?,
                "movestogo" => {
                    moves_to_go = Some(at_least(0)?.min(DEEPEST) as u32).filter(|&moves| moves > 0)
                }
                "solve" => limits.solve = true,
                "infinite" => limits.infinite = true,
                "ponder" => limits.ponder = true,
                "swap2" => is_swap2 = true,
                "pass" => limits.may_pass = true,
                "perft" => refuse!("'perft' takes no other limit; expected 'go perft N'"),
                key @ ("vcf" | "vct") => {
                    let kind = if key == "vcf" { ThreatKind::Vcf } else { ThreatKind::Vct };
                    if limits.threats.replace(kind).is_some_and(|other| other != kind) {
                        refuse!("'vcf' and 'vct' are different searches; expected one of them");
                    }
                }
                "searchmoves" if words.peek().is_some_and(|word| word.eq_ignore_ascii_case("pass")) => {
                    skip("'searchmoves' cannot name a pass; 'go pass' lets the engine choose one".into());
                }
                "searchmoves" if words.peek().is_none_or(is_key) => {
                    skip("'searchmoves' names no move; expected 'searchmoves M...'".into());
                }
                "searchmoves" => {
                    while let Some(name) = words.next_if(|name| !is_key(name)) {
                        match legal_move(position, name) {
                            Ok(first) if !limits.search_moves.contains(&first) => {
                                limits.search_moves.push(first)
                            }
                            Err(error) if position.outcome().is_none() => {
                                skip(format!("searchmoves: {error}"))
                            }
                            _ => {}
                        }
                    }
                }
                _ => {
                    let known = choices(KEYS.split(' '));
                    skip(format!("unknown word '{}' in go; expected {known}", excerpt(word)))
                }
            }
        }
        let Limits { depth, nodes, movetime, .. } = limits;
        if (is_swap2 || opening.is_some())
            && limits != (Limits { depth, nodes, movetime, ..Limits::default() })
        {
            refuse!(
                "a step of an opening takes no other kind of search; expected only depth, nodes, movetime or clocks"
            );
        }
        let side = opening.map_or(position.to_move(), Opening::actor) as usize;
        let increment = milliseconds(increments[side]);
        limits.clock =
            times[side].map(|time| Clock { remaining: milliseconds(time), increment, moves_to_go });
        Ok(Self { limits, is_swap2, skipped })
    }
}

fn number(key: &str, word: Option<&str>, least: i64) -> Result<i64> {
    let expected = || match least {
        i64::MIN => "expected a whole number of milliseconds".to_string(),
        _ => format!("expected a whole number of at least {least}"),
    };
    let word = word.ok_or_else(|| format!("'{key}' needs a value; {}", expected()))?;
    let number = integer(word).filter(|&number| number >= least);
    Ok(number.ok_or_else(|| format!("bad {key} '{}'; {}", excerpt(word), expected()))?)
}

fn legal_move(position: &Position, word: &str) -> Result<Move> {
    let first = position.parse_move(word)?;
    ensure!(!first.is_pass(), "a pass cannot be searched by itself; expected 'go pass' to allow one");
    position.foul(first.cell()).map_or(Ok(first), |foul| refuse!("{first} is forbidden ({foul})"))
}

impl Uci {
    pub(super) fn go(&mut self, text: &str, started: Instant) -> Begun {
        let (position, (first, rest)) = (self.position(None)?.clone(), split_word(text));
        if first.eq_ignore_ascii_case("perft") && !rest.contains(char::is_whitespace) {
            return self.perft(number(first, rest.split_whitespace().next(), 0)?.min(DEEPEST) as u32);
        }
        let Go { mut limits, is_swap2, skipped } = Go::parse(text, &position, self.unfinished_opening())?;
        limits.may_pass |=
            self.opening.as_ref().is_some_and(|opening| opening.is_over() && opening.rule().is_renju());
        match skipped {
            // UCI asks for it to be skipped, but a person has made a slip.
            Some(error) if self.has_shaken_hands => self.complain(&error),
            Some(error) => return Err(error.into()),
            None => {}
        }
        if let Some(outcome) = position.outcome().filter(|_| !(limits.may_pass && position.can_pass())) {
            self.out.send(format_args!("info string result {outcome}\nbestmove (none)"));
            return Ok(None);
        }
        let swap2 = is_swap2.then(|| Opening::new(OpeningRule::Swap2, &position)).transpose()?;
        if let Some(opening) = swap2.or(self.unfinished_opening().cloned()) {
            return self.take_step(opening, limits, started);
        }
        let threats = limits.threats;
        threats.map_or(Ok(()), |kind| kind.check(position.game())).map_err(|error| error.to_string())?;
        let ending = match (limits.infinite, limits.ponder) {
            (true, _) => Ending::WhenStopped,
            (false, true) => Ending::AfterPonderHit,
            (false, false) => Ending::ByItself,
        };
        let task = self.engine.start_since(limits, started);
        self.follow(task, ending, move |uci, report| {
            match threats.zip(report.threats) {
                None | Some((_, ThreatOutcome::Win)) => {}
                Some((kind, ThreatOutcome::RuledOut)) => uci.note(format_args!("no {kind}")),
                Some((kind, _)) => uci.note(format_args!("{kind} undecided")),
            }
            uci.send_best_move(&position, &report);
        })
    }

    fn take_step(&mut self, opening: Opening, limits: Limits, started: Instant) -> Begun {
        let is_random = self.opens_at_random;
        let task = self.engine.start_opening_turn(limits, started, move |session, turn, on_event| {
            match is_random.then(|| opening.random_action(&mut dice(turn.position, turn.seed))).flatten() {
                Some(action) => Step { action, report: Report::default() },
                None => session.step(&opening, turn, on_event),
            }
        });
        self.follow(task, Ending::ByItself, |uci, Step { action, .. }| match action {
            Action::Place(stones) => uci.out.send(format_args!("bestmove {}", uci.spell(&stones))),
            action => uci.out.send(format_args!("bestmove {action}")),
        })
    }

    fn perft(&mut self, depth: u32) -> Begun {
        if self.engine.position().outcome().is_some() || depth == 0 {
            self.out.send(format_args!("nodes {}", u8::from(depth == 0)));
            return Ok(None);
        }
        let task = self.engine.start_perft(depth);
        self.counting_since = Some(Instant::now());
        self.follow(task, Ending::ByItself, |uci, counts| {
            let Some(counts) = counts else { return uci.note("perft was stopped before it had a count") };
            for &(first, count) in &counts {
                uci.out.send(format_args!("{}: {count}", uci.spell(&[first])));
            }
            uci.out.send(format_args!("nodes {}", counts.iter().map(|(_, count)| count).sum::<u64>()));
        })
    }

    fn follow<T: 'static>(
        &mut self,
        task: Task<T>,
        ending: Ending,
        answer: impl FnOnce(&mut Self, T) + 'static,
    ) -> Begun {
        let watch = task.watch.clone();
        self.answer = Some(Box::new(|uci| answer(uci, task.wait())));
        Ok(Some(Running { watch, ending }))
    }

    fn send_best_move(&mut self, position: &Position, report: &Report) {
        let mut text = report.best_move().map_or("(none)".into(), |best| self.spell(&[best]));
        // There is nothing to ponder after a reply that ends the game.
        if self.names_ponder_move
            && let Some(&[best, reply]) = report.lines.first().and_then(|line| line.moves.first_chunk())
            && position
                .play(best)
                .and_then(|next| next.play(reply))
                .is_ok_and(|next| next.outcome().is_none())
        {
            text += &format!(" ponder {}", self.spell(&[reply]));
        }
        self.out.send(format_args!("bestmove {text}"));
    }
}
