//! Serde for the types that must be checked as they are read. They are stored in the protocol's spellings.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::cell::Cell;
use super::moves::Move;
use super::position::Position;
use super::rules::Game;
use super::words::excerpt;

impl Serialize for Game {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Game {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(D::Error::custom)
    }
}

impl Serialize for Cell {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Cell {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        let cell =
            Self::split_name(&name).and_then(|(column, rank)| Self::new(column, rank?.checked_sub(1)?));
        cell.or((name == "pass").then_some(Self::NOWHERE)).ok_or_else(|| {
            D::Error::custom(format!("'{}' is not a cell; expected a1 to z26", excerpt(&name)))
        })
    }
}

#[derive(Serialize, Deserialize)]
struct StoredPosition {
    game: Game,
    /// The FEN before the moves.
    start: String,
    moves: Vec<Cell>,
}

impl Serialize for Position {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let moves = self.history().iter().map(|played| played.cell()).collect();
        StoredPosition { game: self.game(), start: self.start().fen(), moves }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Position {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let StoredPosition { game, start, moves } = StoredPosition::deserialize(deserializer)?;
        let mut position = Self::from_fen(game, &start).map_err(D::Error::custom)?;
        for cell in moves {
            position.push(Move::new(game, cell)).map_err(D::Error::custom)?;
        }
        Ok(position)
    }
}
