//! Opening rules, as one state machine: whose turn it is, and which choices that player has.
//!
//! Whoever has the turn holds the colour that is to move. So to play on is to keep that colour, and to swap is to hand
//! it to the opponent.

use std::fmt;
use std::str::FromStr;

use super::error::{NotationError, Result, ensure, refuse};
use super::moves::Move;
use super::player::Player;
use super::position::Position;
use super::words::{choices, excerpt};

/// How two players settle the first stones and the colours between them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum OpeningRule {
    /// One places three stones. The other picks a colour, or adds two stones and hands the choice back.
    Swap2,
}

/// One of the things that a player may do at a turn of the opening.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    /// Take the other colour.
    Swap,
    /// Play so many stones, of each colour in turn.
    Place(usize),
}

/// What a player does at a turn of the opening.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    /// Takes the other colour.
    Swap,
    /// Plays these stones.
    Place(Vec<Move>),
}

/// What follows a choice.
#[derive(Clone, Copy)]
enum Then {
    /// The opening is over.
    Play,
    /// The opponent has the turn of this number.
    Opponent(usize),
}

/// A turn of a rule: the stones on the board before it, and its choices.
type Turn = (usize, &'static [(Choice, Then)]);

const SWAP2: [Turn; 3] = {
    use Choice::{Place, Swap};
    use Then::{Opponent, Play};
    [
        (0, &[(Place(3), Opponent(1))]),
        (3, &[(Swap, Play), (Place(1), Play), (Place(2), Opponent(2))]),
        (5, &[(Swap, Play), (Place(1), Play)]),
    ]
};

impl OpeningRule {
    fn turns(self) -> &'static [Turn] {
        match self {
            Self::Swap2 => &SWAP2,
        }
    }
}

/// A game's opening under a rule, from its first turn to the start of ordinary play.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Opening {
    rule: OpeningRule,
    position: Position,
    /// The number of the turn, until the opening is over.
    turn: Option<usize>,
    opener: Player,
}

impl Opening {
    /// The opening at the first turn that `position` can be at, which on the empty board is the opener's.
    pub fn new(rule: OpeningRule, position: &Position) -> Result<Self> {
        const FEWEST_CELLS: usize = 9;
        let (game, stones) = (position.game(), position.stone_count());
        ensure!(
            !game.has_gravity() && game.area() >= FEWEST_CELLS,
            "{rule} needs a board of at least 9 cells, without gravity, such as gomoku, not {game}"
        );
        let whites = game.cells().filter(|&cell| position.stone(cell) == Some(Player::O)).count();
        let is_regular = whites == stones / 2 && position.to_move() as usize == stones % 2;
        let turn = rule.turns().iter().position(|&(before, _)| before == stones);
        match turn.filter(|_| is_regular && position.outcome().is_none()) {
            // The players take turns, and whoever has one holds the colour to move.
            Some(number) => {
                let opener = if number % 2 == 0 { position.to_move() } else { !position.to_move() };
                Ok(Self { rule, position: position.clone(), turn, opener })
            }
            None => refuse!(
                "{rule} has no turn here; expected an unfinished game of 0, 3 or 5 stones, begun by Black"
            ),
        }
    }

    /// The rule.
    pub fn rule(&self) -> OpeningRule {
        self.rule
    }

    /// The board so far. The holder of its side to move has the turn.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The colour that is held, for now, by the player who began.
    pub fn opener(&self) -> Player {
        self.opener
    }

    /// What may be done at this turn; nothing once the opening is over.
    pub fn choices(&self) -> Vec<Choice> {
        self.options().iter().map(|&(choice, _)| choice).collect()
    }

    /// Whether ordinary play has begun.
    pub fn is_over(&self) -> bool {
        self.turn.is_none()
    }

    /// Takes the turn. A refused action changes nothing.
    pub fn act(&mut self, action: &Action) -> Result<()> {
        let (choice, stones) = match action {
            Action::Swap => (Choice::Swap, &[][..]),
            Action::Place(stones) => (Choice::Place(stones.len()), &stones[..]),
        };
        let Some(&(_, then)) = self.options().iter().find(|&&(allowed, _)| allowed == choice) else {
            let expected = if self.is_over() { "a move".into() } else { choices(self.choices()) };
            refuse!("{} does not allow that here; expected {expected}", self.rule);
        };
        let mut position = self.position.clone();
        stones.iter().try_for_each(|&stone| position.push(stone))?;
        // After an even number of stones the same colour is to move, so the opponent must take it over.
        let changes_colour = match then {
            Then::Play => choice == Choice::Swap,
            Then::Opponent(_) => stones.len().is_multiple_of(2),
        };
        self.opener = if changes_colour { !self.opener } else { self.opener };
        self.turn = match then {
            Then::Opponent(turn) if position.outcome().is_none() => Some(turn),
            _ => None,
        };
        self.position = position;
        Ok(())
    }

    fn options(&self) -> &'static [(Choice, Then)] {
        self.turn.map_or(&[], |turn| self.rule.turns()[turn].1)
    }
}

impl fmt::Display for Choice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Swap => f.write_str("a swap"),
            Self::Place(1) => f.write_str("a stone"),
            Self::Place(count) => write!(f, "{count} stones"),
        }
    }
}

impl fmt::Display for OpeningRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Swap2 => "swap2",
        })
    }
}

impl FromStr for OpeningRule {
    type Err = NotationError;

    fn from_str(word: &str) -> Result<Self> {
        let known = [Self::Swap2].into_iter().find(|rule| rule.to_string().eq_ignore_ascii_case(word));
        known.ok_or_else(|| format!("unknown opening rule '{}'; expected swap2", excerpt(word)).into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::testing::position;

    fn place(moves: &str) -> Action {
        Action::Place(position("gomoku", moves).history().to_vec())
    }

    #[test]
    fn each_way_through_swap2_ends_with_the_right_colours() {
        let (three, two, one) = (|| place("h8 i9 j7"), || place("a1 b2"), || place("c3"));
        for (actions, opener) in [
            (vec![three(), Action::Swap], Player::O),
            (vec![three(), one()], Player::X),
            (vec![three(), two(), Action::Swap], Player::X),
            (vec![three(), two(), one()], Player::O),
        ] {
            let mut opening = Opening::new(OpeningRule::Swap2, &position("gomoku", "")).unwrap();
            for action in &actions {
                assert_eq!(Opening::new(OpeningRule::Swap2, opening.position()).as_ref(), Ok(&opening));
                opening.act(action).unwrap();
            }
            assert_eq!((opening.is_over(), opening.opener()), (true, opener), "{actions:?}");
        }
    }

    #[test]
    fn a_refusal_says_what_is_allowed_and_changes_nothing() {
        let mut opening = Opening::new(OpeningRule::Swap2, &position("gomoku", "h8 i9 j7")).unwrap();
        let before = opening.clone();
        let refusal = opening.act(&place("a1 a2 a3")).unwrap_err().to_string();
        assert!(refusal.ends_with("expected a swap, a stone or 2 stones"), "{refusal}");
        assert!(opening.act(&place("a1 h8")).is_err() && opening == before);
        let refusal = Opening::new(OpeningRule::Swap2, &position("gomoku", "h8")).unwrap_err().to_string();
        assert!(refusal.contains("0, 3 or 5 stones"), "{refusal}");
    }
}
