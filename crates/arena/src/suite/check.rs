//! Puts a case to an engine.

use std::time::{Duration, Instant};

use anyhow::Result;
use inarow_core::framework::{Limits, Signals};
use inarow_core::game::Move;
use inarow_core::notation::Reason;
use inarow_core::solve::{Query, Solver};

use super::bless::blessed_line;
use super::case::Case;
use super::file::SuiteEntry;
use crate::driver::{Answer, EngineProcess, EngineSpec, Failure, Protocol, Request};

/// How late a move may be. A suite is about the move, not the time.
const MARGIN: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CaseVerdict {
    Passed,
    Failed,
    Blessed,
    /// This engine cannot be asked.
    Skipped,
    /// The line is at fault.
    Refused,
}

/// An entry with its verdict.
pub struct Checked<'a> {
    pub entry: &'a SuiteEntry,
    pub verdict: CaseVerdict,
    /// The cause of the verdict; for a blessed case, its new line.
    pub text: String,
    pub time: Duration,
}

/// An engine under test. The limits of its spec are for cases that have none.
pub struct Examiner {
    engine: EngineProcess,
    /// Whether a wrong answer becomes the expected one.
    blessing: bool,
}

impl Examiner {
    pub fn start(spec: EngineSpec, blessing: bool) -> Result<Self> {
        Ok(Self { engine: EngineProcess::start(spec, &Signals::default())?, blessing })
    }

    pub fn check<'a>(&mut self, entry: &'a SuiteEntry) -> Result<Checked<'a>> {
        let started = Instant::now();
        let (verdict, text) = match &entry.case {
            Ok(case) => self.examine(case.clone(), &entry.text)?,
            Err(cause) => (CaseVerdict::Refused, cause.clone()),
        };
        Ok(Checked { entry, verdict, text, time: started.elapsed() })
    }

    fn examine(&mut self, mut case: Case, line: &str) -> Result<(CaseVerdict, String)> {
        let (expects_nothing, protocol) =
            (!case.expects_move() && !case.expects_score(), self.engine.protocol);
        if expects_nothing && !self.blessing {
            return Ok((
                CaseVerdict::Refused,
                "the case expects nothing; add bm, am, score or result, or --bless".into(),
            ));
        }
        // Only our protocol can call a score exact.
        case.score.iter_mut().for_each(|score| score.exact &= protocol == Protocol::Inarow);
        if protocol == Protocol::Gomocup {
            if case.expects_score() && !case.expects_move() {
                return Ok((CaseVerdict::Skipped, "Gomocup has no scores".into()));
            }
            (case.score, case.result) = (None, None);
            // Nothing else is sure to clear the engine's table and the limits of the last case.
            self.engine.quit();
        }
        let (position, limits) =
            (&case.position, case.limits.clone().unwrap_or(self.engine.spec.limits.clone()));
        let answer = match self.engine.new_game(position.game()) {
            // Our own protocol has every game, so there a refusal is a failure.
            Err(Failure::Fault(Reason::Refused, cause)) if protocol != Protocol::Inarow => {
                return Ok((CaseVerdict::Skipped, cause));
            }
            begun => begun.and_then(|()| self.engine.ask(position, Request::new(limits.clone(), MARGIN))),
        };
        let happened = match answer {
            Ok(answer)
                if !expects_nothing
                    && case.accepts_move(answer.action.stones()[0])
                    && case.accepts_score(answer.score) =>
            {
                return Ok((CaseVerdict::Passed, String::new()));
            }
            Ok(answer) if self.blessing && case.can_bless(answer.score) => {
                let equals = self.best_moves(&case, &limits, &answer);
                return Ok((
                    CaseVerdict::Blessed,
                    blessed_line(line, &case, answer.action.stones()[0], answer.score, equals),
                ));
            }
            Ok(Answer { action, score, .. }) => {
                let score = score.map_or("no score".into(), |score| format!("score {score}"));
                format!("{} with {score}", case.field("played", action.stones()))
            }
            Err(fault @ Failure::Fault(..)) => format!("got {fault}"),
            Err(failure) => return Err(failure.into()),
        };
        let expected = if expects_nothing { "a move".into() } else { case.expectation() };
        let board = format!("{position}\n{} to move in {}", position.to_move(), position.game());
        Ok((CaseVerdict::Failed, format!("expected {expected}, but {happened}\n{board}\n")))
    }

    /// Every best move of a solved case, so that an equally good engine passes. None if it is not solved.
    fn best_moves(&self, Case { position, .. }: &Case, limits: &Limits, answer: &Answer) -> Vec<Move> {
        let query = Query::exact().with_movetime(self.engine.spec.timeout);
        let solve = || Solver::new(position.game()).best_moves(position, &query, &Signals::default());
        let is_solved = limits.solve || answer.score.is_some_and(|score| score.exact);
        if is_solved { solve().unwrap_or_default() } else { Vec::new() }
    }
}
