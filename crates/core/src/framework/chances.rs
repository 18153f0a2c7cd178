//! Winning chances: what a score means in wins, draws and losses.

use std::fmt;

use super::chance_weights::{CARO, EXACT, FREESTYLE, GRAVITY, RENJU};
use super::score::Value;
use crate::game::{Position, Rule};

/// How often the side to move wins, draws and loses, in thousandths that add up to 1000. Displays as `512 301 187`.
///
/// ```
/// use inarow::{Chances, Game, Position, Value};
///
/// let chances = Chances::of(Value::Estimate(300), &Position::new(Game::RENJU));
/// assert!(chances.win > chances.loss && chances.expected() > 0.5);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct Chances {
    /// The wins.
    pub win: u16,
    /// The draws.
    pub draw: u16,
    /// The losses.
    pub loss: u16,
}

impl Chances {
    /// The chances of a side that has `value` in `position`. Only a proof gives 1000.
    ///
    /// An estimate stands for the results of the engine's quick games against itself, by a multinomial logistic
    /// regression on the score and on how full the board is. Other boards borrow the fit of the usual one.
    pub fn of(value: Value, position: &Position) -> Self {
        const CP_PER_LOGIT: f64 = 200.0;
        const MOST_LOGITS: f64 = 10.0;
        let lead = match value {
            Value::Win(_) => return Self { win: 1000, draw: 0, loss: 0 },
            Value::Draw => return Self { win: 0, draw: 1000, loss: 0 },
            Value::Loss(_) => return Self { win: 0, draw: 0, loss: 1000 },
            Value::Estimate(cp) => (f64::from(cp) / CP_PER_LOGIT).clamp(-MOST_LOGITS, MOST_LOGITS),
        };
        let game = position.game();
        let weights = match game.rule() {
            _ if game.has_gravity() => GRAVITY,
            Rule::Freestyle => FREESTYLE,
            Rule::Exact => EXACT,
            Rule::Renju => RENJU,
            Rule::Caro | Rule::CaroExact => CARO,
        };
        let [early, late, near, base, slope, curve] = weights.map(|weight| f64::from(weight) / 1000.0);
        let stage = position.stone_count() as f64 / game.area() as f64;
        let edge = lead * (early * (1.0 - stage) + late * stage) + near * libm::tanh(lead);
        let decisiveness = base + slope * stage + curve * stage * stage;
        // A lead that is as good as won has no odds to weigh against a draw's.
        let decisiveness = if lead.abs() == MOST_LOGITS { decisiveness.max(0.0) } else { decisiveness };
        let [win, loss] = [edge, -edge].map(|edge| libm::exp(decisiveness + edge));
        let [win, loss] = [win, loss].map(|odds| (1.0 + 997.0 * odds / (1.0 + win + loss)) as u16);
        Self { win, draw: 1000 - win - loss, loss }
    }

    /// The share of a point that the side can expect, from 0 to 1. A draw counts half.
    pub fn expected(self) -> f64 {
        (f64::from(self.win) + f64::from(self.draw) / 2.0) / 1000.0
    }

    /// That share in whole per cent. Only a proof gives 0 or 100.
    pub fn percent(self) -> u32 {
        let percent = (100.0 * self.expected()).round() as u32;
        if self.win == 1000 || self.loss == 1000 { percent } else { percent.clamp(1, 99) }
    }
}

impl fmt::Display for Chances {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} {}", self.win, self.draw, self.loss)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::testing::random_games;

    #[test]
    fn a_higher_score_is_never_worse_and_the_sides_mirror_each_other() {
        for game in ["connect4", "renju 7x7", "gomoku 7x7", "gomoku 7x7 rule exact", "gomoku 7x7 rule caro"] {
            for position in random_games(game, 1) {
                let of = |cp| Chances::of(Value::Estimate(cp), &position);
                for pair in [0, 1, 30, 200, 900, 1999, 2000, 20_000].windows(2) {
                    let (lower, higher) = (of(pair[0]), of(pair[1]));
                    assert!(
                        lower.win <= higher.win && lower.expected() <= higher.expected() + 0.001,
                        "{position}"
                    );
                    assert_eq!((higher.win, higher.draw), (of(-pair[1]).loss, of(-pair[1]).draw));
                    assert!(higher.win < 1000 && higher.draw > 0);
                }
            }
        }
    }
}
