//! A position with what is proven about it.

use super::criteria::Verdict;
use crate::diagram::side_name;
use crate::framework::{Score, ThreatKind, Value};
use crate::game::{Move, Position};
use crate::reasons::Explanation;

/// A position with what is proven about it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    /// An unfinished position.
    pub position: Position,
    /// Its proven score, if any. Unless that is exact, a win or loss may come sooner.
    pub score: Option<Score>,
    /// A best move, if there is a score. With [`Detail::Solution`](super::Detail), a win goes on to its end.
    pub line: Vec<Move>,
    /// Every move that keeps the result, or with `threats` starts such a win. Empty if they are not all known.
    pub moves: Vec<Move>,
    /// The kind of its win, if one was asked for.
    pub threats: Option<ThreatKind>,
    /// Where it comes from; empty for seeded play.
    pub source: String,
}

impl Problem {
    pub(super) fn new(position: Position) -> Self {
        Self {
            position,
            score: None,
            line: Vec::new(),
            moves: Vec::new(),
            threats: None,
            source: String::new(),
        }
    }

    /// Its result, if that is proven.
    pub fn result(&self) -> Option<Verdict> {
        Verdict::of(self.score?.value)
    }

    /// What the solver of the problem is to do, such as `Black to play and win by fours in 4 moves`.
    pub fn task(&self) -> String {
        let side = side_name(self.position.game(), self.position.to_move());
        let means = match self.threats {
            Some(ThreatKind::Vcf) => " by fours",
            Some(ThreatKind::Vct) => " by threats",
            None => "",
        };
        match self.score.map(|score| (score.value, score.mate().unwrap_or(0))) {
            Some((_, 1)) => format!("{side} to play and win at once"),
            Some((Value::Win(_), moves)) => format!("{side} to play and win{means} in {moves} moves"),
            Some((Value::Draw, _)) => format!("{side} to play and draw"),
            Some((Value::Loss(_), _)) => format!("{side} to play, and lost: why?"),
            _ => format!("{side} to play"),
        }
    }

    /// Such as `games.sgf, game 3, move 21`; empty for seeded play.
    pub(super) fn origin(&self) -> String {
        if self.source.is_empty() {
            String::new()
        } else {
            format!("{}, move {}", self.source, self.position.history().len() + 1)
        }
    }

    /// Each move of the line with what it does, and last the position at its end.
    pub(super) fn explained_line(&self) -> (Vec<(Move, Explanation)>, Position) {
        let mut position = self.position.clone();
        let explain = |&played: &Move| {
            let explanation = Explanation::of(&position, played);
            position.push(played).ok().map(|()| (played, explanation))
        };
        (self.line.iter().map_while(explain).collect(), position)
    }
}
