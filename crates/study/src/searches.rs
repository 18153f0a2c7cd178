//! The searches that the page asks for. Each is bounded in time, and stops when nobody listens.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use inarow_core::engine::{OpeningTurn, Session, Settings};
use inarow_core::framework::{Event, Limits, Line, Report, Score, Signals, Value};
use inarow_core::game::{Choice, Move, Player, Position};
use inarow_core::platform::Instant;
use inarow_core::review::{Mark, MoveReview, one_ply_earlier, standing, walk_back};
use inarow_core::threats::{ThreatKind, ThreatOutcome};
use serde_json::{Value as Json, json};

use crate::Options;
use crate::opening::{Turn, choice_name};
use crate::view::{self, Question, ScoreView};

const LONGEST_ANALYSIS: Duration = Duration::from_secs(30);
const LONGEST_REVIEW: Duration = Duration::from_secs(20);
/// With more moves than this, only the best few are analysed.
const MOST_MOVES_IN_FULL: usize = 26;
const CANDIDATES: usize = 5;
/// Below full strength, a turn of the opening takes this many nodes for each level, so that it is quick and repeatable.
const OPENING_NODES: u64 = 10_000;

pub(super) struct Searcher<'a> {
    pub options: &'a Options,
    pub session: &'a mut Session,
    pub signals: &'a Signals,
    pub send: &'a dyn Fn(Json),
}

impl Searcher<'_> {
    /// Sends the engine's move, or its turn of the opening.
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
        let Some(turn) = question.opening(&position)?.and_then(|progress| progress.turn) else {
            let line = self.search(&position, &limits, |_| ())?;
            (self.send)(json!({ "moves": view::cells(&line.moves[..1]) }));
            return Ok(());
        };
        limits.nodes = (!is_full).then(|| OPENING_NODES * u64::from(level));
        let (position, signals) = (&position, self.signals);
        self.open(&turn, OpeningTurn { position, limits: &limits, seed, signals, started: Instant::now() })
    }

    fn open(&mut self, turn: &Turn, task: OpeningTurn) -> Result<()> {
        if turn.choices.is_empty() {
            let stones =
                self.session.balance(task, turn.goal - task.position.stone_count(), 0, &mut drop).stones;
            ensure!(!stones.is_empty(), "every stone here would end the game");
            (self.send)(json!({ "moves": view::cells(&stones) }));
        } else {
            let opening = inarow_core::game::Opening::new("swap2".parse()?, task.position)?;
            let stones =
                self.session.take_step(&opening, task.limits, task.signals, drop)?.action.stones().to_vec();
            let choice = if stones.is_empty() { Choice::Swap } else { Choice::Place(stones.len()) };
            let choice = choice_name(choice, task.position.to_move());
            (self.send)(json!({ "choice": choice, "moves": view::cells(&stones) }));
        }
        Ok(())
    }

    /// Sends the best lines each time that they change.
    pub fn analyse(&mut self, question: &Question) -> Result<()> {
        let (position, send) = (question.position()?, self.send);
        let move_count = position.legal_moves().len();
        let multi_pv = if move_count <= MOST_MOVES_IN_FULL { move_count } else { CANDIDATES };
        self.session.settings_mut().multi_pv = multi_pv;
        let send_lines = |report: &Report| {
            let shown = if multi_pv < move_count { without_filler(&report.lines) } else { &report.lines };
            send(json!({ "depth": report.depth, "lines": shown.iter().map(view::line).collect::<Vec<_>>() }));
        };
        self.search(&position, &Limits::movetime(LONGEST_ANALYSIS), send_lines).map(drop)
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
                    send(json!({ "by": kind.to_string(), "line": view::line(line) }));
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

    /// Sends a finding for each position of the game, from the last to the first.
    pub fn review(&mut self, question: &Question) -> Result<()> {
        let (game, send) = (question.position()?, self.send);
        let last = game.history().len();
        let time = self.options.movetime.min(LONGEST_REVIEW / (last as u32 + 1));
        let send = |ply: usize, score: Score, fault: Option<(Mark, Move)>| {
            let is_for_x = (game.to_move() == Player::X) == (last - ply).is_multiple_of(2);
            send(json!({
                "ply": ply,
                "score": ScoreView::new(score),
                "standing": standing(if is_for_x { score.value } else { -score.value }),
                "fault": fault.map(|(mark, _)| mark),
                "better": fault.map(|(_, better)| better.cell()),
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
        let report = |MoveReview { ply, before, best, mark, .. }| {
            send(ply - 1, before, mark.filter(|&mark| mark != Mark::Opening).map(|mark| (mark, best)));
        };
        walk_back(game.clone(), question.given, best_line, report).context("the review was stopped")
    }

    /// Sends what the last move cost, if anything.
    pub fn judge(&mut self, question: &Question) -> Result<()> {
        let before = question.before.as_ref().context("expected the value before the move")?.value();
        let position = question.position()?;
        let reply = match Score::at_the_end(&position) {
            Some(score) => score,
            None => self.search(&position, &Limits::movetime(self.options.movetime), |_| ())?.score,
        };
        let achieved = Score { value: one_ply_earlier(-reply.value), ..reply };
        let mark = Mark::of(Score { value: before, exact: true }, achieved.value);
        (self.send)(json!({ "score": ScoreView::new(achieved), "fault": mark }));
        Ok(())
    }

    fn search(&mut self, position: &Position, limits: &Limits, on_report: impl Fn(&Report)) -> Result<Line> {
        ensure!(!self.signals.is_stopped(), "the search was stopped");
        let report = self.session.search_with(position, limits, self.signals, |event| {
            if let Event::Report(report) = event {
                on_report(&report);
            }
        });
        report.lines.into_iter().next().context("the game is already over")
    }
}

/// With few defences, the list is filled up with arbitrary ones of the many moves that lose alike.
fn without_filler(lines: &[Line]) -> &[Line] {
    let worst = lines.last().map(|line| line.score.value).filter(|value| matches!(value, Value::Loss(_)));
    let filler = lines.iter().skip(1).filter(|line| Some(line.score.value) == worst).count();
    &lines[..lines.len() - filler]
}
