//! The words of `go`.

use crate::common::{Clock, Limits, ThreatKind};
use crate::game::{Move, Player, Position, excerpt};
use crate::protocol::words::{DEEPEST, choices, integer, look_up, milliseconds};

#[derive(Clone, Copy)]
enum Key {
    Depth,
    Nodes,
    MoveTime,
    Time(Player),
    Increment(Player),
    MovesToGo,
    Mate,
    Solve,
    Threats(ThreatKind),
    Infinite,
    Ponder,
    SearchMoves,
    Swap2,
    Perft,
}

const KEYS: [(&str, Key); 21] = [
    ("depth", Key::Depth),
    ("nodes", Key::Nodes),
    ("movetime", Key::MoveTime),
    ("wtime", Key::Time(Player::X)),
    ("btime", Key::Time(Player::O)),
    ("winc", Key::Increment(Player::X)),
    ("binc", Key::Increment(Player::O)),
    ("p1time", Key::Time(Player::X)),
    ("p2time", Key::Time(Player::O)),
    ("p1inc", Key::Increment(Player::X)),
    ("p2inc", Key::Increment(Player::O)),
    ("movestogo", Key::MovesToGo),
    ("mate", Key::Mate),
    ("solve", Key::Solve),
    ("vcf", Key::Threats(ThreatKind::Vcf)),
    ("vct", Key::Threats(ThreatKind::Vct)),
    ("infinite", Key::Infinite),
    ("ponder", Key::Ponder),
    ("searchmoves", Key::SearchMoves),
    ("swap2", Key::Swap2),
    ("perft", Key::Perft),
];

/// A `go` as far as it can be read without the board.
#[derive(Default)]
pub(crate) struct Go {
    limits: Limits,
    times: [Option<i64>; 2],
    increments: [i64; 2],
    moves_to_go: Option<u32>,
    search_moves: String,
    pub(super) is_swap2: bool,
    /// Whether an unknown word is skipped instead of refused.
    is_lenient: bool,
    /// The error of the first word that was skipped.
    skipped: Option<String>,
}

pub(crate) enum GoCommand {
    Search(Box<Go>),
    Perft(u32),
}

pub(super) fn parse(text: &str, is_lenient: bool) -> Result<GoCommand, String> {
    let mut go = Go { is_lenient, ..Go::default() };
    let mut words = text.split_whitespace().peekable();
    while let Some(word) = words.next() {
        let Some(key) = look_up(&KEYS, word) else {
            go.skip(|| {
                format!("unknown word '{}' in go; expected {}", excerpt(word), choices(KEYS.map(|key| key.0)))
            })?;
            continue;
        };
        let mut at_least = |least: i64| number(word, words.next(), least);
        match key {
            Key::Depth => match at_least(0)? {
                // UGI allows it, and it can only mean "move at once".
                0 => go.limits.nodes = Some(1),
                plies => go.limits.depth = Some(plies.min(DEEPEST) as u32),
            },
            Key::Nodes => go.limits.nodes = Some(at_least(0)?.max(1) as u64),
            Key::Mate => go.limits.mate = Some(at_least(1)?.min(DEEPEST) as u32),
            Key::MoveTime => go.limits.movetime = Some(milliseconds(at_least(i64::MIN)?)),
            Key::Time(side) => go.times[side as usize] = Some(at_least(i64::MIN)?),
            Key::Increment(side) => go.increments[side as usize] = at_least(i64::MIN)?,
            Key::MovesToGo => {
                go.moves_to_go = Some(at_least(0)?.min(DEEPEST) as u32).filter(|&moves| moves > 0)
            }
            Key::Solve => go.limits.solve = true,
            Key::Threats(kind) if go.limits.threats.is_some_and(|other| other != kind) => {
                return Err("'vcf' and 'vct' are different searches; expected one of them".into());
            }
            Key::Threats(kind) => go.limits.threats = Some(kind),
            Key::Infinite => go.limits.infinite = true,
            Key::Ponder => go.limits.ponder = true,
            Key::SearchMoves => {
                while let Some(name) = words.next_if(|name| look_up(&KEYS, name).is_none()) {
                    go.search_moves.extend([name, " "]);
                }
                if go.search_moves.is_empty() {
                    go.skip(|| "'searchmoves' names no move; expected 'searchmoves M...'".into())?;
                }
            }
            Key::Swap2 => go.is_swap2 = true,
            Key::Perft => {
                let depth = at_least(0)?.min(DEEPEST) as u32;
                return match text.split_whitespace().count() {
                    2 => Ok(GoCommand::Perft(depth)),
                    _ => Err("'perft' takes no other limit; expected 'go perft N'".into()),
                };
            }
        }
    }
    let Limits { depth, nodes, movetime, .. } = go.limits;
    let is_plain =
        go.limits == Limits { depth, nodes, movetime, ..Limits::default() } && go.search_moves.is_empty();
    if go.is_swap2 && !is_plain {
        return Err(
            "'swap2' takes no other kind of search; expected only depth, nodes, movetime or clocks".into()
        );
    }
    Ok(GoCommand::Search(Box::new(go)))
}

fn number(key: &str, word: Option<&str>, least: i64) -> Result<i64, String> {
    let expected = || match least {
        i64::MIN => "expected a whole number of milliseconds".to_string(),
        _ => format!("expected a whole number of at least {least}"),
    };
    let word = word.ok_or_else(|| format!("'{key}' needs a value; {}", expected()))?;
    let number = integer(word).filter(|&number| number >= least);
    number.ok_or_else(|| format!("bad {key} '{}'; {}", excerpt(word), expected()))
}

impl Go {
    /// The limits for this position, and the error of a word that was skipped.
    pub(super) fn limits(mut self, position: &Position) -> Result<(Limits, Option<String>), String> {
        if let Some(kind) = self.limits.threats {
            kind.check(position.game()).map_err(|error| error.to_string())?;
        }
        let side = position.to_move() as usize;
        self.limits.clock = self.times[side].map(|time| Clock {
            remaining: milliseconds(time),
            increment: milliseconds(self.increments[side]),
            moves_to_go: self.moves_to_go,
        });
        for word in std::mem::take(&mut self.search_moves).split_whitespace() {
            match legal_move(position, word) {
                Ok(first) if self.limits.search_moves.contains(&first) => {}
                Ok(first) => self.limits.search_moves.push(first),
                Err(error) => self.skip(|| format!("searchmoves: {error}"))?,
            }
        }
        Ok((self.limits, self.skipped))
    }

    fn skip(&mut self, error: impl FnOnce() -> String) -> Result<(), String> {
        if !self.is_lenient {
            return Err(error());
        }
        self.skipped.get_or_insert_with(error);
        Ok(())
    }
}

fn legal_move(position: &Position, word: &str) -> Result<Move, String> {
    let first = position.parse_move(word).map_err(|error| error.to_string())?;
    match position.foul(first.cell()) {
        Some(foul) => Err(format!("{first} is forbidden ({foul})")),
        None => Ok(first),
    }
}
