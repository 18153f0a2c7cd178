//! The searches that the page asks for. Each is bounded in time, and stops when nobody listens.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use inarow_core::engine::{Session, Settings};
use inarow_core::framework::{Chances, Event, Limits, Line, Report, Score, Signals, Value};
use inarow_core::game::{Player, Position};
use inarow_core::reasons::Explanation;
use inarow_core::review::{Mark, MoveReview, deciding_move, walk_back};
use inarow_core::threats::{ThreatKind, ThreatOutcome};
use serde_json::{Value as Json, json};

use crate::Options;
use crate::opening::{Click, Progress, clicks};
use crate::view::{self, Question, ScoreView};
use crate::words::advice;

const LONGEST_ANALYSIS: Duration = Duration::from_secs(30);
const LONGEST_REVIEW: Duration = Duration::from_secs(20);
/// With more moves than this, only the best few are analysed.
const MOST_MOVES_IN_FULL: usize = 26;
const CANDIDATES: usize = 5;
/// A few more than Taraguchi's rule has on offer.
const FIFTH_MOVES: usize = 12;
/// Below full strength, a turn of the opening takes this many nodes for each level, so that it is quick and repeatable.
const OPENING_NODES: u64 = 10_000;

pub(super) struct Searcher<'a> {
    pub options: &'a Options,
    pub session: &'a mut Session,
    pub signals: &'a Signals,
    pub send: &'a dyn Fn(Json),
}

impl Searcher<'_> {
    /// Sends the engine's move, or the clicks of its turn of the opening.
    pub fn choose(&mut self, question: &Question) -> Result<()> {
        let (position, level) = (question.position()?, question.level.unwrap_or(Settings::FULL_STRENGTH));
        ensure!((1..=Settings::FULL_STRENGTH).contains(&level), "bad level {level}; expected 1 to 10");
        let (seed, is_full) = (self.options.seed.unwrap_or(question.seed), level == Settings::FULL_STRENGTH);
        if !is_full {
            // What a hint or another tab left in the table would make it stronger, and unrepeatable.
            self.session.clear();
        }
        *self.session.settings_mut() = Settings { level, seed, own_book: is_full, ..Settings::default() };
        let mut limits = Limits::movetime(self.options.movetime);
        let progress = question.opening(&position)?;
        limits.may_pass = progress.as_ref().is_some_and(Progress::has_passes);
        let clicks = match progress {
            Some(Progress { turn: Some(_), is_begun: false, opening, .. }) => {
                limits.nodes = (!is_full).then(|| OPENING_NODES * u64::from(level));
                clicks(&opening, &self.session.take_step(&opening, &limits, self.signals, drop)?.action)
            }
            // A turn that a person began is finished click by click.
            Some(Progress { turn: Some(turn), .. }) if turn.cells.is_empty() => {
                vec![Click::Choice(turn.choices[0].clone())]
            }
            Some(Progress { turn: Some(turn), .. }) => {
                let search_moves = turn.cells.iter().flat_map(|&cell| position.place_on(cell)).collect();
                let limits = Limits { search_moves, may_pass: false, ..limits };
                vec![turn.click(self.search(&position, &limits, |_| ())?.moves[0].cell())]
            }
            _ => vec![Click::Cell(self.search(&position, &limits, |_| ())?.moves[0].cell())],
        };
        (self.send)(json!(clicks));
        Ok(())
    }

    /// Sends the best move, and why it is.
    pub fn hint(&mut self, question: &Question) -> Result<()> {
        let position = question.position()?;
        let Line { score, moves, .. } =
            self.search(&position, &Limits::movetime(self.options.movetime), |_| ())?;
        let why = advice(&Explanation::of(&position, moves[0]).words(1), score);
        (self.send)(json!({ "cell": moves[0].cell(), "why": why }));
        Ok(())
    }

    /// Sends the best lines each time that they change. After four stones of Renju they are the fifth moves that differ
    /// as offers.
    pub fn analyse(&mut self, question: &Question) -> Result<()> {
        let (position, send) = (question.position()?, self.send);
        let (limits, are_offers) = (Limits::movetime(LONGEST_ANALYSIS), view::awaits_fifth_move(&position));
        let move_count = position.legal_moves().len();
        let multi_pv = if move_count <= MOST_MOVES_IN_FULL { move_count } else { CANDIDATES };
        let send_lines = |report: &Report| {
            let is_padded = multi_pv < move_count && !are_offers;
            let shown = if is_padded { without_filler(&report.lines) } else { &report.lines };
            let lines = Json::from_iter(shown.iter().map(|line| view::line(line, &position)));
            send(json!({ "depth": report.depth, "lines": lines, "areOffers": are_offers }));
        };
        if are_offers {
            self.session.rank_offers(&position, FIFTH_MOVES, &limits, self.signals, reports(send_lines));
            return Ok(());
        }
        self.session.settings_mut().multi_pv = multi_pv;
        self.search(&position, &limits, send_lines).map(drop)
    }

    /// Sends a win by fours or else by threats, and each shorter one; or that there is none.
    pub fn find_win(&mut self, question: &Question) -> Result<()> {
        let (position, send) = (question.position()?, self.send);
        let (mut shortest, mut outcome) = (usize::MAX, None);
        for kind in [ThreatKind::Vcf, ThreatKind::Vct] {
            kind.check(position.game())?;
            let limits = Limits::threats(kind).with_movetime(LONGEST_ANALYSIS);
            let report = self.session.search_with(&position, &limits, self.signals, |event| {
                if let Event::Report(Report { lines, .. }) = event
                    && let Some(line) = lines.first()
                    && matches!(line.score.value, Value::Win(_))
                    && line.moves.len() < shortest
                {
                    shortest = line.moves.len();
                    send(json!({ "by": kind.to_string(), "line": view::line(line, &position) }));
                }
            });
            if shortest < usize::MAX {
                return Ok(());
            }
            outcome = report.threats;
        }
        send(json!({ "isRuledOut": outcome == Some(ThreatOutcome::RuledOut) }));
        Ok(())
    }

    /// Sends a finding for each position of the game, from the last to the first, and then the deciding move.
    pub fn review(&mut self, question: &Question) -> Result<()> {
        let (game, send) = (question.position()?, self.send);
        let last = game.history().len();
        let time = self.options.movetime.min(LONGEST_REVIEW / (last as u32 + 1));
        let send = |ply: usize, score: Score, review: Option<&MoveReview>| {
            let mut position = game.clone();
            (ply..last).for_each(|_| _ = position.undo());
            let for_x = if position.to_move() == Player::X { score.value } else { -score.value };
            send(json!({
                "ply": ply,
                "score": ScoreView::new(score, &position),
                "standing": f64::from(Chances::of(for_x, &position).percent()) / 50.0 - 1.0,
                "fault": review.and_then(|review| fault(review, &position)),
            }));
        };
        Score::at_the_end(&game).inspect(|&score| send(last, score, None));
        let best_line = |position: &Position, search_moves| {
            let line =
                self.search(position, &Limits { search_moves, ..Limits::movetime(time) }, |_| ()).ok()?;
            if position.history().len() == last {
                send(last, line.score, None);
            }
            Some((line.score, line.moves[0]))
        };
        let mut reviews = Vec::new();
        let report = |review: MoveReview| {
            send(review.ply - 1, review.before, Some(&review));
            reviews.insert(0, review);
        };
        walk_back(game.clone(), question.given, best_line, report).context("the review was stopped")?;
        if let Some(deciding) = deciding_move(&reviews, question.outcome(&game)) {
            (self.send)(json!({ "deciding": deciding.ply }));
        }
        Ok(())
    }

    /// Sends what the last move cost, if anything.
    pub fn judge(&mut self, question: &Question) -> Result<()> {
        let before = question.before.as_ref().context("expected the value before the move")?.value();
        let mut position = question.position()?;
        let reply = match Score::at_the_end(&position) {
            Some(score) => score,
            None => self.search(&position, &Limits::movetime(self.options.movetime), |_| ())?.score,
        };
        let achieved = Score { value: (-reply.value).later(1), ..reply };
        position.undo();
        let mark = Mark::in_position(&position, Score { value: before, exact: true }, achieved.value);
        (self.send)(json!({ "score": ScoreView::new(achieved, &position), "fault": mark }));
        Ok(())
    }

    fn search(&mut self, position: &Position, limits: &Limits, on_report: impl Fn(&Report)) -> Result<Line> {
        ensure!(!self.signals.is_stopped(), "the search was stopped");
        let report = self.session.search_with(position, limits, self.signals, reports(on_report));
        report.lines.into_iter().next().context("the game is already over")
    }
}

/// A listener that hears only the reports of a search.
fn reports(on_report: impl Fn(&Report)) -> impl FnMut(Event) {
    move |event| {
        if let Event::Report(report) = event {
            on_report(&report);
        }
    }
}

fn fault(review: &MoveReview, position: &Position) -> Option<Json> {
    Some(json!({
        "name": review.mark.filter(|&mark| mark != Mark::Opening)?,
        "better": review.best.cell(),
        "score": ScoreView::new(review.before, position),
        "why": review.reason.words(1),
        "whyBetter": review.best_reason.words(1),
    }))
}

/// With few defences, the list is filled up with arbitrary ones of the many moves that lose alike.
fn without_filler(lines: &[Line]) -> &[Line] {
    let worst = lines.last().map(|line| line.score.value).filter(|value| matches!(value, Value::Loss(_)));
    let filler = lines.iter().skip(1).filter(|line| Some(line.score.value) == worst).count();
    &lines[..lines.len() - filler]
}
