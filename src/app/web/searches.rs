//! The searches that the page asks for. Each is bounded in time, and stops when nobody listens.

use std::time::{Duration, Instant};

use crossbeam_channel::RecvTimeoutError;
use serde_json::json;

use super::reply::Outlet;
use super::view::{MoveView, ScoreView, VariationView};
use crate::common::{Event, Limits, Line, Report, Score, Value};
use crate::engine::{Engine, Settings};
use crate::game::{Move, Player, Position};
use crate::review::{Mark, MoveReview, standing, walk_back};

const LONGEST_ANALYSIS: Duration = Duration::from_secs(30);
const LONGEST_REVIEW: Duration = Duration::from_secs(20);
/// With more moves than this, only the best few are analysed.
const MOST_MOVES_IN_FULL: usize = 26;
const CANDIDATES: usize = 5;

/// Sends the line of the move chosen at `settings.level`.
pub(super) fn choose(
    engine: &mut Engine,
    outlet: &Outlet,
    position: &Position,
    settings: Settings,
    time: Duration,
) {
    if settings.level < Settings::FULL_STRENGTH {
        // What a hint or another tab left in the table would make it stronger, and unrepeatable.
        engine.forget();
    }
    *engine.settings_mut() = settings;
    if let Some(line) = search(engine, outlet, position, Limits::movetime(time), |_| ()) {
        outlet.send(&VariationView::new(position.game(), &line));
    }
}

/// Sends the best lines each time that they change.
pub(super) fn analyse(engine: &mut Engine, outlet: &Outlet, position: &Position) {
    let move_count = position.legal_moves().len();
    let multi_pv = if move_count <= MOST_MOVES_IN_FULL { move_count } else { CANDIDATES };
    *engine.settings_mut() = Settings { multi_pv, ..Settings::default() };
    search(engine, outlet, position, Limits::movetime(LONGEST_ANALYSIS), |report| {
        let shown = if multi_pv < move_count { without_filler(&report.lines) } else { &report.lines };
        let lines: Vec<_> = shown.iter().map(|line| VariationView::new(position.game(), line)).collect();
        outlet.send(&json!({ "depth": report.depth, "lines": lines }));
    });
}

/// With few defences, the list is filled up with arbitrary ones of the many moves that lose alike.
fn without_filler(lines: &[Line]) -> &[Line] {
    let worst = lines.last().map(|line| line.score.value).filter(|value| matches!(value, Value::Loss(_)));
    let filler = lines.iter().skip(1).filter(|line| Some(line.score.value) == worst).count();
    &lines[..lines.len() - filler]
}

/// Sends a finding for each position of the game, from the last to the first.
pub(super) fn review(engine: &mut Engine, outlet: &Outlet, game: Position, movetime: Duration) {
    let time = movetime.min(LONGEST_REVIEW / (game.history().len() as u32 + 1));
    *engine.settings_mut() = Settings::default();
    let send = |ply: usize, score: Score, fault: Option<(&str, Move)>| {
        let is_for_x = (game.to_move() == Player::X) == (game.history().len() - ply).is_multiple_of(2);
        outlet.send(&json!({
            "ply": ply,
            "score": ScoreView::new(score),
            "standing": standing(if is_for_x { score.value } else { -score.value }),
            "fault": fault.map(|(name, _)| name),
            "better": fault.map(|(_, better)| MoveView::new(game.game(), better)),
        }));
    };
    let last = game.history().len();
    Score::at_the_end(&game).inspect(|&score| send(last, score, None));
    let best_line = |position: &Position, search_moves| {
        let line =
            search(engine, outlet, position, Limits { search_moves, ..Limits::movetime(time) }, |_| ())?;
        if position.history().len() == last {
            send(last, line.score, None);
        }
        Some((line.score, line.moves[0]))
    };
    walk_back(game.clone(), 0, best_line, |MoveReview { ply, before, best, mark, .. }| {
        send(ply - 1, before, mark.and_then(fault_name).map(|name| (name, best)));
    });
}

/// What the page calls a mark.
fn fault_name(mark: Mark) -> Option<&'static str> {
    Some(match mark {
        Mark::Opening => return None,
        Mark::ThrewWin => "threw-win",
        Mark::ThrewDraw => "threw-draw",
        Mark::Forbidden => "forbidden",
        Mark::Loses => "allowed-win",
        Mark::MissedWin => "missed-win",
        Mark::Mistake => "doubtful",
        Mark::HastensLoss => "hastens-loss",
    })
}

/// The best line; `None` if the game is over or the page has gone.
fn search(
    engine: &mut Engine,
    outlet: &Outlet,
    position: &Position,
    limits: Limits,
    mut on_report: impl FnMut(&Report),
) -> Option<Line> {
    const GLANCE: Duration = Duration::from_millis(20);
    engine.set_position(position.clone());
    let task = engine.start_since(limits, Instant::now());
    while !outlet.is_abandoned() {
        match task.watch.events.recv_timeout(GLANCE) {
            Ok(Event::Report(report)) => on_report(&report),
            Err(RecvTimeoutError::Disconnected) => return task.wait().lines.into_iter().next(),
            Ok(Event::Progress(_)) | Err(RecvTimeoutError::Timeout) => {}
        }
    }
    None
}
