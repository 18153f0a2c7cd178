//! The playing search.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use inarow::threats::ThreatOutcome;
use inarow::{Event, Game, Limits, Line, Network, Report, Session, Settings, Signals};
use pyo3::prelude::*;

use crate::interrupt::interruptibly;
use crate::opening::Opening;
use crate::position::Position;
use crate::values::{
    CheckedLimits, Object, instance, plain_move, plain_moves, python_score, read_file, refusal,
    shared_options, threat_kind, within,
};

#[pyclass(frozen, module = "inarow._native")]
pub struct Engine {
    game: Game,
    settings: Settings,
    session: Mutex<Session>,
}

#[pymethods]
impl Engine {
    /// The options are the attributes of `owner`.
    #[new]
    fn new(owner: &Bound<'_, PyAny>) -> PyResult<Self> {
        let (game, options) = shared_options(owner)?;
        let path: Option<PathBuf> = owner.getattr("eval_file")?.extract()?;
        let eval_file = read_file("eval_file", path.as_deref(), |path| Network::read(path))?;
        eval_file.as_ref().map_or(Ok(()), |network| network.check(game)).map_err(refusal)?;
        let settings = Settings {
            threads: options.threads,
            own_book: options.book,
            book_file: options.book_file,
            eval_file,
            move_overhead: Duration::ZERO,
            level: within("level", owner.getattr("level")?.extract()?, 0..=Settings::FULL_STRENGTH)?,
            seed: within("seed", owner.getattr("seed")?.extract()?, 0..=u64::MAX)?,
            ..Settings::default()
        };
        let mut session = Session::default();
        session.set_hash(options.hash_mb);
        Ok(Self { game, settings, session: Mutex::new(session) })
    }

    /// With a `seed`, the search does not depend on earlier ones.
    #[pyo3(signature = (position, limits, multipv=1, progress=None, seed=None))]
    fn search(
        &self,
        py: Python<'_>,
        position: &Position,
        limits: &CheckedLimits,
        multipv: i128,
        progress: Option<&Bound<'_, PyAny>>,
        seed: Option<u64>,
    ) -> Object {
        let multi_pv = within("multipv", multipv, 1..=1000)?;
        let prepare = |session: &mut Session| {
            session.settings_mut().multi_pv = multi_pv;
            if let Some(seed) = seed {
                session.clear();
                session.settings_mut().seed = seed;
            }
        };
        python_report(py, &self.run(py, position, &limits.0, progress, prepare)?)
    }

    fn take_step(&self, py: Python<'_>, opening: &Opening, limits: &CheckedLimits) -> PyResult<String> {
        self.check(opening.0.position())?;
        let work = |signals: &Signals| self.session().take_step(&opening.0, &limits.0, signals, drop);
        Ok(interruptibly(py, work, || Ok(()))?.map_err(refusal)?.action.to_string())
    }

    fn rank_offers(
        &self,
        py: Python<'_>,
        position: &Position,
        count: i128,
        limits: &CheckedLimits,
    ) -> Object {
        let count = within("count", count, 1..=1000)?;
        self.check(&position.0)?;
        let work =
            |signals: &Signals| self.session().rank_offers(&position.0, count, &limits.0, signals, drop);
        python_report(py, &interruptibly(py, work, || Ok(()))?)
    }

    fn forced_win(&self, py: Python<'_>, position: &Position, kind: &str, limits: &CheckedLimits) -> Object {
        let kind = threat_kind(kind)?;
        kind.check(self.game).map_err(refusal)?;
        let report = self.run(py, position, &limits.0.clone().with_threats(kind), None, |_| ())?;
        let (found, line) = match report.threats {
            Some(ThreatOutcome::Win) => (Some(true), &report.lines[0].moves[..]),
            outcome => ((outcome == Some(ThreatOutcome::RuledOut)).then_some(false), &[][..]),
        };
        instance!(py => ForcedWin { found: found, pv: plain_moves(line) })
    }
}

impl Engine {
    fn check(&self, position: &inarow::Position) -> PyResult<()> {
        if position.game() != self.game {
            let (theirs, ours) = (position.game(), self.game);
            return Err(refusal(format!("the position is of {theirs}, but the engine is for {ours}")));
        }
        if position.outcome().is_some() {
            return Err(refusal("the game is over, so there is no move to find"));
        }
        Ok(())
    }

    /// The session, with the engine's own settings.
    fn session(&self) -> MutexGuard<'_, Session> {
        let mut session = self.session.lock().unwrap_or_else(PoisonError::into_inner);
        *session.settings_mut() = self.settings.clone();
        session
    }

    /// `prepare` may change the settings for this search alone. `progress` gets the latest report from time to time.
    fn run(
        &self,
        py: Python<'_>,
        Position(position): &Position,
        limits: &Limits,
        progress: Option<&Bound<'_, PyAny>>,
        prepare: impl FnOnce(&mut Session) + Send,
    ) -> PyResult<Report> {
        if !(limits.may_pass && position.can_pass() && position.game() == self.game) {
            self.check(position)?;
        }
        let latest = Mutex::new(None);
        let latest = || latest.lock().unwrap_or_else(PoisonError::into_inner);
        let work = |signals: &Signals| {
            let mut session = self.session();
            prepare(&mut session);
            session.search_with(position, limits, signals, |event| {
                if let Event::Report(report) = event {
                    *latest() = Some(report);
                }
            })
        };
        interruptibly(py, work, || {
            let news = progress.zip(latest().take());
            news.map_or(Ok(()), |(progress, report)| progress.call1((python_report(py, &report)?,)).map(drop))
        })
    }
}

fn python_report(py: Python<'_>, Report { depth, effort, lines, .. }: &Report) -> Object {
    let python_line = |line: &Line| instance!(py => Line { score: python_score(py, line.score)?, pv: plain_moves(&line.moves) });
    instance!(py => Report {
        best: plain_move(lines[0].moves[0]),
        score: python_score(py, lines[0].score)?,
        pv: plain_moves(&lines[0].moves),
        lines: lines.iter().map(python_line).collect::<PyResult<Vec<_>>>()?,
        depth: depth,
        nodes: effort.nodes,
        seconds: effort.elapsed.as_secs_f64(),
    })
}
