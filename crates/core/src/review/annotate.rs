//! Writing a review into its game, as comments, marks and variations.

use super::mark::Mark;
use super::reviewer::Reviewer;
use super::walk::{MoveReview, deciding_move};
use crate::framework::{Chances, Score, Signals};
use crate::game::{Player, Position};
use crate::notation::RecordedGame;

/// Begins each line that a review adds to a comment. A later review replaces those lines, and no others.
pub const REMARK: &str = "inarow: ";
const BEST_WAS: &str = "Best was";
const BETTER: &str = "better: ";
/// A better line is shown up to so many moves, unless it is a proof.
const LINE_MOVES: usize = 10;

impl Reviewer {
    /// `game` with the review of its `moves`: each has its score and chances, and each fault has SGF's mark and the
    /// better line as a variation. So have the offers that were not kept. All that the game held before stays.
    pub fn annotate(&mut self, game: &RecordedGame, moves: &[MoveReview], signals: &Signals) -> RecordedGame {
        let (mut annotated, mut position) = (game.clone(), game.start().clone());
        let better = format!("{REMARK}{BETTER}");
        annotated
            .remove_variations(|first| first.comment.starts_with(&better) && !first.comment.contains('\n'));
        let deciding = deciding_move(moves, game.outcome());
        let verdict =
            deciding.map_or("no deciding move was found".into(), |it| format!("decided by move {}", it.ply));
        remark(&mut annotated, None, &verdict);
        for (index, review) in moves.iter().enumerate() {
            let fault = review.mark.filter(|&mark| mark != Mark::Opening);
            let (before, mut text) = (worth(review.before, &position), worth(review.after, &position));
            let (comment, markup) = annotated.notes_mut(Some(index));
            if comment.lines().any(|line| line.starts_with(REMARK) && line.contains(BEST_WAS)) {
                markup.properties.retain(|(name, _)| name != "BM" && name != "DO");
            }
            if let Some(mark) = fault {
                // SGF allows a move one judgement, and a person's comes first.
                let is_judged =
                    markup.properties.iter().any(|(name, _)| ["BM", "DO", "IT", "TE"].contains(&&**name));
                markup.properties.extend((!is_judged).then(|| sgf_judgement(mark)));
                text += &format!(". Marked {mark}. {BEST_WAS} {} ({before})", review.best);
                let mut line = self
                    .lines(&position, vec![review.best], signals)
                    .pop()
                    .map_or(vec![review.best], |it| it.moves);
                line.truncate(if review.before.mate().is_some() { usize::MAX } else { LINE_MOVES });
                if let Some(first) = annotated.add_variation(index, &line).filter(|&first| first != index) {
                    remark(&mut annotated, Some(first), &format!("{BETTER}{before}"));
                }
            }
            remark(&mut annotated, Some(index), &text);
            for offer in if index == 4 { self.judge_offers(game, signals) } else { Vec::new() } {
                if let Some(first) =
                    annotated.add_variation(index, &offer.moves[..1]).filter(|&first| first != index)
                {
                    remark(
                        &mut annotated,
                        Some(first),
                        &format!("offered: {}", worth(offer.score, &position)),
                    );
                }
            }
            position.push(review.played).expect("the move was played in the game");
        }
        annotated
    }
}

/// Such as `cp 56, 58% for Black`. The score is that of the side to move in `position`.
fn worth(score: Score, position: &Position) -> String {
    let side = if position.to_move() == Player::X { "Black" } else { "White" };
    format!("{score}, {}% for {side}", Chances::of(score.value, position).percent())
}

/// The property of a very bad, a bad or a doubtful move.
fn sgf_judgement(mark: Mark) -> (String, String) {
    let (name, value) = match mark {
        Mark::ThrewWin | Mark::ThrewDraw | Mark::Forbidden => ("BM", "2"),
        Mark::Loses | Mark::MissedWin => ("BM", "1"),
        _ => ("DO", ""),
    };
    (name.into(), value.into())
}

fn remark(game: &mut RecordedGame, index: Option<usize>, text: &str) {
    let (comment, _) = game.notes_mut(index);
    let kept = comment.lines().filter(|line| !line.starts_with(REMARK));
    *comment = kept.map(|line| format!("{line}\n")).collect::<String>() + REMARK + text;
}
