//! A review as text: each game's deciding move, and then each player's faults in sum.

use std::collections::BTreeMap;

use super::reviewed::{GamePlace, ReviewedGame};
use inarow_core::framework::{Chances, Line, Score, Value};
use inarow_core::game::{Player, excerpt};
use inarow_core::review::{Mark, MoveReview, deciding_move};
use inarow_study::words::score_phrase;

pub(super) fn story_of(place: &GamePlace, game: &ReviewedGame) -> String {
    let ReviewedGame { recorded, moves, .. } = game;
    let named =
        |side: Player| game.name(side).map_or(side.to_string(), |name| format!("{} ({side})", excerpt(name)));
    let (rules, x, o, ending) =
        (recorded.start().game(), named(Player::X), named(Player::O), recorded.ending(["X", "O"]));
    let mut text = format!("{place}: {rules}, {x} against {o}, {} moves, {ending}\n", moves.len());

    text += &opening_of(game);
    let deciding = deciding_move(moves, recorded.outcome());
    let first_free = moves.get(recorded.opening_plies).filter(|review| review.before.mate().is_some());
    text += &match (deciding, first_free) {
        (Some(review), _) => format!("  decided by {}\n", sentence(review)),
        (None, Some(MoveReview { ply, player, before, .. })) => {
            format!("  decided before move {ply}, where {player} {}\n", score_phrase(*before))
        }
        (None, None) => "  no deciding move was found\n".into(),
    };
    let brief = |MoveReview { ply, player, played, mark, .. }: &MoveReview| {
        mark.filter(|&mark| mark != Mark::Opening).map(|mark| format!("{ply}. {player} {played} {mark}"))
    };
    let others: Vec<String> =
        moves.iter().filter(|review| Some(*review) != deciding).filter_map(brief).collect();
    if !others.is_empty() {
        text += &format!("  also {}\n", others.join(", "));
    }
    text
}

/// The opening's name and steps, and how the offers compare.
fn opening_of(ReviewedGame { recorded, offers, .. }: &ReviewedGame) -> String {
    let mut position = recorded.main_line();
    let names = [
        position.opening_name().map(|name| name.to_string()),
        recorded.opening.as_ref().map(ToString::to_string),
    ];
    let title = names.into_iter().flatten().reduce(|name, steps| format!("{name}, {steps}"));
    let mut text = title.map(|title| format!("  opening {title}\n")).unwrap_or_default();
    let kept = position.history().get(4).copied();
    (4..position.history().len()).for_each(|_| _ = position.undo());
    let offer = |Line { score, moves }: &Line| {
        let note = if Some(moves[0]) == kept { " (kept)" } else { "" };
        format!("{} {}%{note}", moves[0], Chances::of(score.value, &position).percent())
    };
    if !offers.is_empty() {
        text += &format!(
            "  offers, with Black's chances: {}\n",
            offers.iter().map(offer).collect::<Vec<_>>().join(", ")
        );
    }
    text
}

fn sentence(review: &MoveReview) -> String {
    let MoveReview { ply, player, played, best, before, after, mark, reason, best_reason, .. } = review;
    let what = match mark {
        Some(Mark::ThrewWin) => "threw the win away (proven)",
        Some(Mark::ThrewDraw) => "threw the draw away (proven)",
        Some(Mark::Forbidden) => "is forbidden",
        Some(Mark::Loses) => "loses by force; the game may have been lost already",
        Some(Mark::MissedWin) => "missed a forced win; another may remain",
        _ => "looks like a mistake (an estimate)",
    };
    let phrase = |score: &Score, chances: Chances| match score.value {
        Value::Estimate(_) => format!("{}, {}%", score_phrase(*score), chances.percent()),
        _ => score_phrase(*score),
    };
    let (before, after) = (phrase(before, review.chances_before), phrase(after, review.chances_after));
    let reasons =
        [(played, reason), (best, best_reason)].into_iter().filter(|(_, why)| !why.effects.is_empty());
    let why: String = reasons.map(|(each, why)| format!("\n    {each} {why}")).collect();
    format!("move {ply}: {player} played {played} ({after}), which {what}. Best was {best} ({before}){why}")
}

/// What is counted for each player: games, moves that were not given, and moves with each mark.
const COLUMNS: &str =
    "games  moves  threw_win  threw_draw  forbidden  loses  missed_win  mistake  hastens_loss";

/// By player and column.
#[derive(Default)]
pub(super) struct PlayerTotals(BTreeMap<String, BTreeMap<String, usize>>);

impl PlayerTotals {
    pub fn add(&mut self, game: &ReviewedGame) {
        let mut count = |side: Player, column: &str| {
            let player = game.name(side).map_or(side.to_string(), String::from);
            *self.0.entry(player).or_default().entry(column.into()).or_default() += 1;
        };
        count(Player::X, "games");
        count(Player::O, "games");
        for review in game.moves.iter().filter(|review| review.mark != Some(Mark::Opening)) {
            count(review.player, "moves");
            review.mark.inspect(|mark| count(review.player, &mark.to_string()));
        }
    }

    pub fn table(&self) -> String {
        let widths = self.0.keys().map(|name| excerpt(name).chars().count().max("player".len()));
        let Some(width) = widths.max() else { return String::new() };
        let mut text = format!("\n{:width$}  {COLUMNS}\n", "player");
        for (name, counts) in &self.0 {
            let cell = |title: &str| format!("  {:>1$}", counts.get(title).unwrap_or(&0), title.len());
            text +=
                &format!("{:width$}{}\n", excerpt(name), COLUMNS.split("  ").map(cell).collect::<String>());
        }
        text + "threw_win and threw_draw are proofs; loses, missed_win and mistake rest on an estimate.\n"
    }
}
