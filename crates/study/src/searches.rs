//! The searches that the page asks for. Each is bounded in time, and stops when nobody listens.

use std::time::Duration;

use serde_json::{Value as Json, json};

use super::view::{MoveView, ScoreView, VariationView};
use inarow_core::common::{Event, Limits, Line, Report, Score, Signals, Value};
use inarow_core::engine::{OpeningTurn, Session, Settings};
use inarow_core::game::{Move, Player, Position};
use inarow_core::platform::Instant;
use inarow_core::review::{Mark, MoveReview, one_ply_earlier, standing, walk_back};
use inarow_core::threats::{ThreatKind, ThreatOutcome};

const LONGEST_ANALYSIS: Duration = Duration::from_secs(30);
const LONGEST_REVIEW: Duration = Duration::from_secs(20);
/// With more moves than this, only the best few are analysed.
const MOST_MOVES_IN_FULL: usize = 26;
const CANDIDATES: usize = 5;
/// Below full strength, a turn of swap2 takes this many nodes for each level, so that it is quick and repeatable.
const OPENING_NODES: u64 = 10_000;

#[derive(Clone, Copy, Debug)]
pub(super) enum PageGoal {
    Move { level: u8, seed: u64 },
    Swap2 { level: u8, seed: u64, missing: usize },
    Analysis,
    Win,
    Review { opening_plies: usize },
    Attempt { before: Value },
}

/// A search that the page has asked for.
#[derive(Debug)]
pub struct PageSearch {
    pub(super) position: Position,
    pub(super) goal: PageGoal,
    pub(super) movetime: Duration,
}

impl PageSearch {
    /// As [`PageSearch::run`], where no other thread can signal: `is_stopped` is asked every few milliseconds.
    #[cfg(wasm_host)]
    pub fn run_until(&self, session: &mut Session, is_stopped: fn() -> bool, send: &dyn Fn(Json)) {
        let signals = Signals::default();
        let remote = signals.clone();
        let watch = move || {
            if is_stopped() {
                remote.stop();
            }
        };
        inarow_core::platform::with_chore(watch, || self.run(session, &signals, send));
    }

    /// Searches on the caller's thread, and sends each answer as it is found.
    pub fn run(&self, session: &mut Session, signals: &Signals, send: &dyn Fn(Json)) {
        *session.settings_mut() = Settings::default();
        let mut searcher = PageSearcher { session, signals, send };
        let Self { position, goal, movetime } = self;
        match *goal {
            PageGoal::Move { level, seed } => searcher.choose(position, level, seed, *movetime),
            PageGoal::Swap2 { level, seed, missing } => {
                searcher.swap2(position, level, seed, missing, *movetime)
            }
            PageGoal::Win => searcher.find_win(position),
            PageGoal::Analysis => searcher.analyse(position),
            PageGoal::Review { opening_plies } => searcher.review(position, opening_plies, *movetime),
            PageGoal::Attempt { before } => searcher.judge(position, before, *movetime),
        };
    }
}

/// Its methods give `None` when they end early, as they do once the page has stopped listening.
struct PageSearcher<'a> {
    session: &'a mut Session,
    signals: &'a Signals,
    send: &'a dyn Fn(Json),
}

impl PageSearcher<'_> {
    /// Sends the line of the move chosen at `level`.
    fn choose(&mut self, position: &Position, level: u8, seed: u64, time: Duration) -> Option<()> {
        self.play_at(level, seed);
        let line = self.search(position, &Limits::movetime(time), |_| ())?;
        (self.send)(json!(VariationView::new(position.game(), &line)));
        Some(())
    }

    /// Sends the stones of a turn of swap2, or the `missing` ones of a turn that a person has begun.
    fn swap2(
        &mut self,
        position: &Position,
        level: u8,
        seed: u64,
        missing: usize,
        time: Duration,
    ) -> Option<()> {
        self.play_at(level, seed);
        let nodes = (level < Settings::FULL_STRENGTH).then(|| OPENING_NODES * u64::from(level));
        let limits = &Limits { nodes, ..Limits::movetime(time) };
        let turn = OpeningTurn { position, limits, seed, signals: self.signals, started: Instant::now() };
        let placement = match missing {
            0 => self.session.swap2(turn, &mut drop),
            _ => self.session.balance(turn, missing, 0, &mut drop),
        };
        let moves: Vec<_> =
            placement.stones.iter().map(|&stone| MoveView::new(position.game(), stone)).collect();
        (!self.signals.is_stopped()).then(|| (self.send)(json!({ "moves": moves })))
    }

    fn play_at(&mut self, level: u8, seed: u64) {
        let is_full_strength = level == Settings::FULL_STRENGTH;
        if !is_full_strength {
            // What a hint or another tab left in the table would make it stronger, and unrepeatable.
            self.session.clear();
        }
        *self.session.settings_mut() =
            Settings { level, seed, own_book: is_full_strength, ..Settings::default() };
    }

    /// Sends the best lines each time that they change.
    fn analyse(&mut self, position: &Position) -> Option<()> {
        let (move_count, send) = (position.legal_moves().len(), self.send);
        let multi_pv = if move_count <= MOST_MOVES_IN_FULL { move_count } else { CANDIDATES };
        self.session.settings_mut().multi_pv = multi_pv;
        let send_lines = |report: &Report| {
            let shown = if multi_pv < move_count { without_filler(&report.lines) } else { &report.lines };
            let lines: Vec<_> = shown.iter().map(|line| VariationView::new(position.game(), line)).collect();
            send(json!({ "depth": report.depth, "lines": lines }));
        };
        self.search(position, &Limits::movetime(LONGEST_ANALYSIS), send_lines).map(drop)
    }

    /// Sends a win by fours or else by threats, and each shorter one; or that there is none.
    fn find_win(&mut self, position: &Position) -> Option<()> {
        let (mut outcome, send) = (None, self.send);
        for kind in [ThreatKind::Vcf, ThreatKind::Vct] {
            let mut shortest = usize::MAX;
            let limits = Limits::threats(kind).with_movetime(LONGEST_ANALYSIS);
            let report = self.session.search_with(position, &limits, self.signals, |event| {
                if let Event::Report(Report { lines, .. }) = event
                    && let Some(line) = lines.first()
                    && matches!(line.score.value, Value::Win(_))
                    && line.moves.len() < shortest
                {
                    shortest = line.moves.len();
                    send(
                        json!({ "by": kind.to_string(), "line": VariationView::new(position.game(), line) }),
                    );
                }
            });
            if shortest < usize::MAX || self.signals.is_stopped() {
                return None;
            }
            outcome = report.threats;
        }
        send(json!({ "isRuledOut": outcome == Some(ThreatOutcome::RuledOut) }));
        Some(())
    }

    /// Sends a finding for each position of the game, from the last to the first.
    fn review(&mut self, game: &Position, opening_plies: usize, movetime: Duration) -> Option<()> {
        let (last, send) = (game.history().len(), self.send);
        let time = movetime.min(LONGEST_REVIEW / (last as u32 + 1));
        let send = |ply: usize, score: Score, fault: Option<(&str, Move)>| {
            let is_for_x = (game.to_move() == Player::X) == (last - ply).is_multiple_of(2);
            send(json!({
                "ply": ply,
                "score": ScoreView::new(score),
                "standing": standing(if is_for_x { score.value } else { -score.value }),
                "fault": fault.map(|(name, _)| name),
                "better": fault.map(|(_, better)| MoveView::new(game.game(), better)),
            }));
        };
        Score::at_the_end(game).inspect(|&score| send(last, score, None));
        let best_line = |position: &Position, search_moves| {
            let line = self.search(position, &Limits { search_moves, ..Limits::movetime(time) }, |_| ())?;
            if position.history().len() == last {
                send(last, line.score, None);
            }
            Some((line.score, line.moves[0]))
        };
        walk_back(game.clone(), opening_plies, best_line, |MoveReview { ply, before, best, mark, .. }| {
            send(ply - 1, before, mark.and_then(fault_name).map(|name| (name, best)));
        })
    }

    /// Sends what the last move cost, if anything, in a position whose value was `before`.
    fn judge(&mut self, position: &Position, before: Value, time: Duration) -> Option<()> {
        let reply = match Score::at_the_end(position) {
            Some(score) => score,
            None => self.search(position, &Limits::movetime(time), |_| ())?.score,
        };
        let achieved = Score { value: one_ply_earlier(-reply.value), ..reply };
        let mark = Mark::of(Score { value: before, exact: true }, achieved.value);
        (self.send)(json!({ "score": ScoreView::new(achieved), "fault": mark.and_then(fault_name) }));
        Some(())
    }

    fn search(
        &mut self,
        position: &Position,
        limits: &Limits,
        mut on_report: impl FnMut(&Report),
    ) -> Option<Line> {
        let report = self.session.search_with(position, limits, self.signals, |event| {
            if let Event::Report(report) = event {
                on_report(&report);
            }
        });
        report.lines.into_iter().next().filter(|_| !self.signals.is_stopped())
    }
}

/// With few defences, the list is filled up with arbitrary ones of the many moves that lose alike.
fn without_filler(lines: &[Line]) -> &[Line] {
    let worst = lines.last().map(|line| line.score.value).filter(|value| matches!(value, Value::Loss(_)));
    let filler = lines.iter().skip(1).filter(|line| Some(line.score.value) == worst).count();
    &lines[..lines.len() - filler]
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
