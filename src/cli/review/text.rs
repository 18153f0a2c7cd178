//! A review as text: each game's deciding move, and then each player's faults in sum.

use std::collections::BTreeMap;
use std::fmt;

use super::reviewed::{GamePlace, ReviewedGame};
use inarow_core::game::{Player, excerpt};
use inarow_core::review::{Mark, MoveReview, deciding_move};
use inarow_study::words::score_phrase;

pub(super) fn story_of(place: &GamePlace, game: &ReviewedGame) -> String {
    let (outcome, [x, o]) =
        (game.recorded.outcome(), [Player::X, Player::O].map(|side| excerpt(&game.label(side))));
    let ending = game.recorded.ending(["X", "O"]);
    let named = |side, label| if game.name(side).is_some() { format!("{label} ({side})") } else { label };
    let (x, o, count) = (named(Player::X, x), named(Player::O, o), game.moves.len());
    let mut text =
        format!("{place}: {}, {x} against {o}, {count} moves, {ending}\n", game.recorded.start().game());

    let deciding = deciding_move(&game.moves, outcome);
    let first_free =
        game.moves.get(game.recorded.opening_plies).filter(|review| review.before.mate().is_some());
    text += &match (deciding, first_free) {
        (Some(review), _) => format!("  decided by {}\n", sentence(review)),
        (None, Some(review)) => format!(
            "  decided before move {}, where {} {}\n",
            review.ply,
            review.player,
            score_phrase(review.before)
        ),
        (None, None) => "  no deciding move was found\n".into(),
    };
    let others = game.moves.iter().filter(|review| Some(*review) != deciding);
    let brief = |review: &MoveReview| {
        Some(format!(
            "{}. {} {} {}",
            review.ply,
            review.player,
            review.played,
            review.mark.filter(|&mark| mark != Mark::Opening)?
        ))
    };
    let others: Vec<String> = others.filter_map(brief).collect();
    if !others.is_empty() {
        text += &format!("  also {}\n", others.join(", "));
    }
    text
}

fn sentence(review: &MoveReview) -> String {
    let MoveReview { ply, player, played, best, before, after, mark } = review;
    let what = match mark {
        Some(Mark::ThrewWin) => "threw the win away (proven)",
        Some(Mark::ThrewDraw) => "threw the draw away (proven)",
        Some(Mark::Forbidden) => "is forbidden",
        Some(Mark::Loses) => "loses by force; the game may have been lost already",
        Some(Mark::MissedWin) => "missed a forced win; another may remain",
        _ => "looks like a mistake (an estimate)",
    };
    format!(
        "move {ply}: {player} played {played} ({}), which {what}. Best was {best} ({})",
        score_phrase(*after),
        score_phrase(*before)
    )
}

const COLUMNS: [Mark; 7] = [
    Mark::ThrewWin,
    Mark::ThrewDraw,
    Mark::Forbidden,
    Mark::Loses,
    Mark::MissedWin,
    Mark::Mistake,
    Mark::HastensLoss,
];

/// By player: his games, the moves that he chose, and how many had each mark of [`COLUMNS`].
#[derive(Default)]
pub(super) struct PlayerTotals(BTreeMap<String, [usize; 2 + COLUMNS.len()]>);

impl PlayerTotals {
    pub fn add(&mut self, game: &ReviewedGame) {
        for side in [Player::X, Player::O] {
            let [games, moves, marks @ ..] = self.0.entry(game.label(side)).or_default();
            *games += 1;
            for review in
                game.moves.iter().filter(|review| review.player == side && review.mark != Some(Mark::Opening))
            {
                *moves += 1;
                COLUMNS
                    .iter()
                    .zip(&mut *marks)
                    .for_each(|(&mark, count)| *count += usize::from(review.mark == Some(mark)));
            }
        }
    }
}

impl fmt::Display for PlayerTotals {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(width) = self.0.keys().map(|name| excerpt(name).chars().count().max("player".len())).max()
        else {
            return Ok(());
        };
        let titles =
            [vec!["games".into(), "moves".into()], COLUMNS.map(|mark| mark.to_string()).into()].concat();
        writeln!(f, "\n{:width$}  {}", "player", titles.join("  "))?;
        for (name, counts) in &self.0 {
            write!(f, "{:width$}", excerpt(name))?;
            counts
                .iter()
                .zip(&titles)
                .try_for_each(|(count, title)| write!(f, "  {count:>0$}", title.len()))?;
            writeln!(f)?;
        }
        writeln!(f, "threw_win and threw_draw are proofs; loses, missed_win and mistake rest on an estimate.")
    }
}
