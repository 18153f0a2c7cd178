//! What a player may do at a turn of an opening, and what the player does.

use std::fmt;

use crate::game::error::{Result, ensure, refuse};
use crate::game::moves::Move;
use crate::game::position::Position;
use crate::game::words::{decimal, excerpt, spaced};

/// One of the things that a player may do at a turn of the opening.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    /// Take the other colour. Any other choice keeps the colour.
    Swap,
    /// Play so many stones, of each colour in turn.
    Place(usize),
    /// Play stones, and say how many fifth moves Black will have to offer.
    Declare {
        /// The number of stones.
        stones: usize,
        /// The highest number that may be declared. The lowest is 1.
        most: usize,
    },
    /// Offer so many fifth moves, no two of them alike by symmetry.
    Offer(usize),
    /// Keep one of the offered moves.
    Choose,
}

/// What a player does at a turn of the opening. Displays as `swap`, `h8 h9 i9`, `g7 declare 2`, `offer g8 i8` or
/// `choose i8`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    /// Takes the other colour.
    Swap,
    /// Plays these stones.
    Place(Vec<Move>),
    /// Plays these stones, and declares the number of offers.
    Declare(Vec<Move>, usize),
    /// Offers these fifth moves.
    Offer(Vec<Move>),
    /// Keeps this offer as the fifth move.
    Choose(Move),
}

impl Action {
    /// Reads what it displays. Each of its cells must be empty in `position`.
    pub fn read(position: &Position, text: &str) -> Result<Self> {
        let text = text.to_ascii_lowercase();
        let cells =
            |words: &[&str]| words.iter().map(|word| position.parse_move(word)).collect::<Result<_, _>>();
        let words: Vec<&str> = text.split_whitespace().collect();
        ensure!(!words.is_empty(), "a step is empty");
        Ok(match words[..] {
            ["swap"] => Self::Swap,
            ["offer", ref offers @ ..] => Self::Offer(cells(offers)?),
            ["choose", offer] => Self::Choose(position.parse_move(offer)?),
            [ref stones @ .., "declare", count] => match decimal(count) {
                Some(count) => Self::Declare(cells(stones)?, count),
                None => refuse!("bad number '{}' after 'declare'", excerpt(count)),
            },
            _ => Self::Place(cells(&words)?),
        })
    }

    /// The stones that it puts on the board. An offer puts none.
    pub fn stones(&self) -> &[Move] {
        match self {
            Self::Swap | Self::Offer(_) => &[],
            Self::Place(stones) | Self::Declare(stones, _) => stones,
            Self::Choose(stone) => std::slice::from_ref(stone),
        }
    }

    /// Whether it is a way to make `choice`, whatever its cells.
    pub(super) fn makes(&self, choice: Choice) -> bool {
        match (self, choice) {
            (Self::Swap, Choice::Swap) | (Self::Choose(_), Choice::Choose) => true,
            (Self::Place(cells), Choice::Place(count)) | (Self::Offer(cells), Choice::Offer(count)) => {
                cells.len() == count
            }
            (Self::Declare(cells, count), Choice::Declare { stones, most }) => {
                cells.len() == stones && (1..=most).contains(count)
            }
            _ => false,
        }
    }
}

impl fmt::Display for Choice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Swap => f.write_str("a swap"),
            Self::Place(1) => f.write_str("a stone"),
            Self::Place(count) => write!(f, "{count} stones"),
            Self::Declare { stones, most } => {
                write!(f, "{} and 'declare N' with N from 1 to {most}", Self::Place(stones))
            }
            Self::Offer(1) => f.write_str("'offer' and a fifth move"),
            Self::Offer(count) => write!(f, "'offer' and {count} fifth moves"),
            Self::Choose => f.write_str("'choose' and one of the offers"),
        }
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Swap => f.write_str("swap"),
            Self::Place(stones) => f.write_str(&spaced(stones)),
            Self::Declare(stones, count) => write!(f, "{} declare {count}", spaced(stones)),
            Self::Offer(offers) => write!(f, "offer {}", spaced(offers)),
            Self::Choose(offer) => write!(f, "choose {offer}"),
        }
    }
}
