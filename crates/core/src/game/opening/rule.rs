//! The opening rules. Each is a name, a list of turns and the zones of its stones, and a new one needs only this file.

use std::fmt;
use std::str::FromStr;

use super::action::Choice;
use crate::game::cell::Cell;
use crate::game::error::{NotationError, Result, ensure, refuse};
use crate::game::rules::Game;
use crate::game::words::{decimal, excerpt};

/// How two players settle the first stones and the colours between them. Parses from and displays as its name, such
/// as `soosyrv-8`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum OpeningRule {
    /// One places three stones, and the other picks a colour.
    Swap,
    /// One places three stones. The other picks a colour, or adds two stones and hands the choice back.
    Swap2,
    /// Black begins at the centre, and plays the third stone outside the central 5x5.
    Pro,
    /// As `Pro`, outside the central 7x7.
    LongPro,
    /// One of the 26 openings, a swap, the fourth stone, and two offers for the fifth.
    Rif,
    /// As `Rif`, but the opener declares the number of offers.
    Yamaguchi,
    /// As `Rif`, but White declares up to so many offers with the fourth stone, and a second swap follows.
    Soosyrv(usize),
    /// A swap after each of five stones. In place of the last two swaps, Black may offer so many fifth moves.
    Taraguchi(usize),
}

/// What follows a choice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Then {
    /// Ordinary play.
    Play,
    /// The turn of this number.
    Turn(usize),
    /// The same turn for the opponent, who may not swap back.
    Again,
}

/// A turn of a rule: the stones on the board before it, and its choices.
pub(super) type Turn = (usize, Vec<(Choice, Then)>);

/// Where a stone may lie, by the side of a square around the centre.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Zone {
    Anywhere,
    Inside(usize),
    Outside(usize),
}

impl OpeningRule {
    /// The most fifth moves that may be offered. Even four symmetric stones on 9x9 leave so many that are distinct.
    pub const MOST_OFFERS: usize = 20;
    /// The rules that are in use.
    pub const USUAL: [Self; 8] = [
        Self::Swap,
        Self::Swap2,
        Self::Pro,
        Self::LongPro,
        Self::Rif,
        Self::Yamaguchi,
        Self::Soosyrv(8),
        Self::Taraguchi(10),
    ];

    pub(super) fn turns(self) -> Vec<Turn> {
        use Choice::{Choose, Declare, Offer, Place, Swap};
        use Then::{Again, Play, Turn};
        // In these tables `Offer(0)` stands for the number that was declared.
        let mut turns = match self {
            Self::Swap => vec![(0, vec![(Place(3), Turn(1))]), (3, vec![(Swap, Play), (Place(1), Play)])],
            Self::Swap2 => vec![
                (0, vec![(Place(3), Turn(1))]),
                (3, vec![(Swap, Play), (Place(1), Play), (Place(2), Turn(2))]),
                (5, vec![(Swap, Play), (Place(1), Play)]),
            ],
            Self::Pro | Self::LongPro => vec![
                (0, vec![(Place(1), Turn(1))]),
                (1, vec![(Place(1), Turn(2))]),
                (2, vec![(Place(1), Play)]),
            ],
            Self::Rif => vec![
                (0, vec![(Place(3), Turn(1))]),
                (3, vec![(Swap, Again), (Place(1), Turn(2))]),
                (4, vec![(Offer(2), Turn(3))]),
            ],
            Self::Yamaguchi => vec![
                (0, vec![(Declare { stones: 3, most: Self::MOST_OFFERS }, Turn(1))]),
                (3, vec![(Swap, Again), (Place(1), Turn(2))]),
                (4, vec![(Offer(0), Turn(3))]),
            ],
            Self::Soosyrv(most) => vec![
                (0, vec![(Place(3), Turn(1))]),
                (3, vec![(Swap, Again), (Declare { stones: 1, most }, Turn(2))]),
                (4, vec![(Swap, Again), (Offer(0), Turn(3))]),
            ],
            Self::Taraguchi(count) => vec![
                (0, vec![(Place(1), Turn(1))]),
                (1, vec![(Swap, Again), (Place(1), Turn(2))]),
                (2, vec![(Swap, Again), (Place(1), Turn(3))]),
                (3, vec![(Swap, Again), (Place(1), Turn(4))]),
                (4, vec![(Swap, Turn(5)), (Place(1), Turn(6)), (Offer(count), Turn(7))]),
                (4, vec![(Place(1), Turn(6))]),
                (5, vec![(Swap, Again), (Place(1), Play)]),
            ],
        };
        // After any offer, White keeps one of the moves and plays the sixth.
        if self.is_renju() {
            turns.extend([(4, vec![(Choose, Turn(turns.len() + 1))]), (5, vec![(Place(1), Play)])]);
        }
        turns
    }

    /// The zone of the stone that is placed when there are so many on the board. Offers have none.
    pub(super) fn zone(self, stones: usize) -> Zone {
        match (self, stones) {
            (Self::Pro | Self::LongPro, 0) => Zone::Inside(1),
            (Self::Pro, 2) => Zone::Outside(5),
            (Self::LongPro, 2) => Zone::Outside(7),
            (Self::Rif | Self::Yamaguchi | Self::Soosyrv(_), ..3) | (Self::Taraguchi(_), ..5) => {
                Zone::Inside(2 * stones + 1)
            }
            _ => Zone::Anywhere,
        }
    }

    /// Whether this is a rule of Renju's tournaments. They have offers of fifth moves, and allow a pass later on.
    pub fn is_renju(self) -> bool {
        matches!(self, Self::Rif | Self::Yamaguchi | Self::Soosyrv(_) | Self::Taraguchi(_))
    }

    /// Refuses a number of offers that is out of range, and a game in which the rule cannot be played.
    pub fn check(self, game: Game) -> Result<()> {
        self.check_count()?;
        let (suits, needs) = match self.zone(0) {
            Zone::Anywhere => (game.area() >= 9, "at least 9 cells"),
            _ => (game.width().min(game.height()) >= 9 && game.k() > 3, "at least 9x9 with k 4 or more"),
        };
        ensure!(
            suits && !game.has_gravity(),
            "{self} needs a board of {needs}, without gravity, such as gomoku or renju, not {game}"
        );
        Ok(())
    }

    fn check_count(self) -> Result<()> {
        let (Self::Soosyrv(count) | Self::Taraguchi(count)) = self else { return Ok(()) };
        let most = Self::MOST_OFFERS;
        ensure!((1..=most).contains(&count), "bad number of offers in '{self}'; expected 1 to {most}");
        Ok(())
    }
}

impl Zone {
    /// On a side of even length, the centre is the later of the two middle lines, as in Gomocup's openings.
    pub fn contains(self, game: Game, cell: Cell) -> bool {
        let distance = cell.column().abs_diff(game.width() / 2).max(cell.row().abs_diff(game.height() / 2));
        match self {
            Self::Anywhere => true,
            Self::Inside(side) => distance <= side / 2,
            Self::Outside(side) => distance > side / 2,
        }
    }

    /// Such as `within the central 3x3, g7 to i9`.
    pub fn describe(self, game: Game) -> String {
        let (Self::Inside(side) | Self::Outside(side)) = self else { return "anywhere".into() };
        let square: Vec<Cell> =
            game.cells().filter(|&cell| Self::Inside(side).contains(game, cell)).collect();
        let [first, last] =
            [square.iter().min(), square.iter().max()].map(|corner| corner.expect("a zone has cells"));
        match self {
            Self::Inside(1) => format!("at the centre, {first}"),
            Self::Inside(_) => format!("within the central {side}x{side}, {first} to {last}"),
            _ => format!("outside the central {side}x{side}, {first} to {last}"),
        }
    }
}

impl fmt::Display for OpeningRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::LongPro => f.write_str("long-pro"),
            Self::Soosyrv(most) => write!(f, "soosyrv-{most}"),
            Self::Taraguchi(count) => write!(f, "taraguchi-{count}"),
            _ => f.write_str(&format!("{self:?}").to_lowercase()),
        }
    }
}

impl FromStr for OpeningRule {
    type Err = NotationError;

    fn from_str(word: &str) -> Result<Self> {
        const KNOWN: &str =
            "swap, swap2, pro, long-pro, rif, yamaguchi, soosyrv-N or taraguchi-N, such as soosyrv-8";
        let name = word.to_lowercase();
        let rule = match name.split_once('-').and_then(|(family, count)| Some((family, decimal(count)?))) {
            Some(("soosyrv" | "soosorv" | "soosõrv", most)) => Some(Self::Soosyrv(most)),
            Some(("taraguchi", count)) => Some(Self::Taraguchi(count)),
            _ => Self::USUAL.into_iter().find(|rule| rule.to_string() == name),
        };
        let Some(rule) = rule else { refuse!("unknown opening rule '{}'; expected {KNOWN}", excerpt(word)) };
        rule.check_count().map(|()| rule)
    }
}
