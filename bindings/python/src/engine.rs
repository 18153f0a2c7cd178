//! The playing search.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use inarow::threats::{ThreatKind, ThreatOutcome};
use inarow::{Event, Report, Session, Settings, Signals};
use pyo3::prelude::*;

use crate::interrupt::interruptibly;
use crate::position::Position;
use crate::values::{PlainLimits, PlainMove, PlainScore, limits, plain_score, refusal};

/// The lines, depth, nodes and seconds.
type PlainReport = (Vec<(PlainScore, Vec<PlainMove>)>, u32, u64, f64);

/// The number of lines, the level, the seed, and whether to forget earlier searches.
type Style = (usize, u8, u64, bool);

#[pyclass(frozen, module = "inarow._native")]
pub struct Engine(Mutex<Session>);

#[pymethods]
impl Engine {
    #[new]
    fn new(hash_mb: usize, threads: usize, book: bool) -> Self {
        let mut session = Session::default();
        session.set_hash(hash_mb);
        let settings = session.settings_mut();
        (settings.threads, settings.own_book, settings.move_overhead) = (threads, book, Duration::ZERO);
        Self(Mutex::new(session))
    }

    /// Whether there is a win by threats, if that is known, and its line.
    fn forced_win(
        &self,
        py: Python<'_>,
        position: &Position,
        fours_only: bool,
        asked: PlainLimits,
    ) -> PyResult<(Option<bool>, Vec<PlainMove>)> {
        let (position, kind) = (&position.0, if fours_only { ThreatKind::Vcf } else { ThreatKind::Vct });
        kind.check(position.game()).map_err(refusal)?;
        let limits = limits(asked)?.with_threats(kind);
        let work = |signals: &Signals| {
            let mut session = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            (session.settings_mut().multi_pv, session.settings_mut().level) = (1, Settings::FULL_STRENGTH);
            session.search_with(position, &limits, signals, drop)
        };
        let report = interruptibly(py, work, || Ok(()))?;
        let plain = |&played: &_| PlainMove::new(position.game(), played);
        Ok(match report.threats {
            Some(ThreatOutcome::Win) => (Some(true), report.lines[0].moves.iter().map(plain).collect()),
            Some(ThreatOutcome::RuledOut) => (Some(false), Vec::new()),
            _ => (None, Vec::new()),
        })
    }

    /// `on_progress` gets the latest report from time to time.
    fn search(
        &self,
        py: Python<'_>,
        position: &Position,
        asked: PlainLimits,
        style: Style,
        on_progress: &Bound<'_, PyAny>,
    ) -> PyResult<PlainReport> {
        let (multi_pv, level, seed, afresh) = style;
        let (position, limits) = (&position.0, limits(asked)?);
        let plain = |report: Report| {
            let moves = |moves: Vec<_>| {
                moves.into_iter().map(|played| PlainMove::new(position.game(), played)).collect()
            };
            let lines =
                report.lines.into_iter().map(|line| (plain_score(line.score), moves(line.moves))).collect();
            (lines, report.depth, report.effort.nodes, report.effort.elapsed.as_secs_f64())
        };
        let (reports, latest) = std::sync::mpsc::channel();
        let work = |signals: &Signals| {
            let mut session = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            if afresh {
                session.clear();
            }
            let settings = session.settings_mut();
            (settings.multi_pv, settings.level, settings.seed) = (multi_pv, level, seed);
            session.search_with(position, &limits, signals, |event| {
                if let Event::Report(report) = event {
                    let _ = reports.send(report);
                }
            })
        };
        let show = || {
            latest.try_iter().last().map_or(Ok(()), |report| on_progress.call1((plain(report),)).map(drop))
        };
        interruptibly(py, work, show).map(plain)
    }
}
