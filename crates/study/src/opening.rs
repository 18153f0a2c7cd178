//! Where a game stands in its opening. The core's [`Opening`] takes whole turns, and the page goes stone by stone.

use anyhow::{Context, Result};
use inarow_core::game::{Action, Choice, Opening, Player, Position};
use serde::{Deserialize, Serialize};

/// The rule, and what was chosen at each turn so far that had a choice.
#[derive(Deserialize)]
pub(super) struct OpeningRecord {
    rule: String,
    choices: Vec<Chosen>,
}

#[derive(Deserialize)]
struct Chosen {
    choice: String,
}

/// One of `choices` is due if there are any, and otherwise stones until the board has `goal`.
#[derive(Serialize)]
pub(super) struct Turn {
    /// Where the player sits. The opener sits at X until a colour is taken.
    side: Player,
    pub choices: Vec<String>,
    pub goal: usize,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Progress {
    pub turn: Option<Turn>,
    /// Whether the opener now sits at O.
    is_swapped: bool,
}

/// The colour that `choice` takes, where `mover` is to move. To add stones takes none.
fn colour(choice: Choice, mover: Player) -> Option<Player> {
    match choice {
        Choice::Swap => Some(!mover),
        Choice::Place(count) => (count == 1).then_some(mover),
        _ => None,
    }
}

/// What the page calls a choice: `x`, `o` or `add`.
pub(super) fn choice_name(choice: Choice, mover: Player) -> String {
    colour(choice, mover).map_or("add".into(), |side| side.letter().into())
}

impl OpeningRecord {
    /// Replays the opening as far as the choices and the history of `position` go.
    pub fn progress(&self, position: &Position) -> Result<Progress> {
        let mut opening = Opening::new(self.rule.parse()?, &position.start())?;
        let (mut chosen, mut moves) = (self.choices.iter(), position.history());
        let mut progress = Progress::default();
        while !opening.is_over() {
            let (choices, mover) = (opening.choices(), opening.position().to_move());
            let is_opener = opening.opener() == mover;
            let side = if is_opener == progress.is_swapped { Player::O } else { Player::X };
            let mut choice = choices[0];
            if choices.len() > 1 {
                let names: Vec<String> = choices.iter().map(|&each| choice_name(each, mover)).collect();
                let Some(Chosen { choice: name }) = chosen.next() else {
                    progress.turn = Some(Turn { side, choices: names, goal: 0 });
                    break;
                };
                choice = choices[names.iter().position(|each| each == name).context("no such choice")?];
                if let Some(taken) = colour(choice, mover) {
                    progress.is_swapped = is_opener == (taken == Player::O);
                }
            }
            let Choice::Place(count) = choice else {
                opening.act(&Action::Swap)?;
                continue;
            };
            let Some((stones, later)) = moves.split_at_checked(count) else {
                // A single stone is its player's own move, and is played as any other.
                let goal = opening.position().stone_count() + count;
                progress.turn = (count > 1).then(|| Turn { side, choices: Vec::new(), goal });
                break;
            };
            opening.act(&Action::Place(stones.to_vec()))?;
            moves = later;
        }
        progress.turn.take_if(|_| position.outcome().is_some());
        Ok(progress)
    }
}
