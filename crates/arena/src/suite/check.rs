//! Puts a case to an engine.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::amend::blessed_line;
use super::case::Case;
use super::file::SuiteEntry;
use crate::driver::{EngineAnswer, EngineProcess, EngineSpec, Failure, Halt, Protocol, Request};
use crate::limit::Limit;
use inarow_core::common::Signals;
use inarow_core::game::Move;
use inarow_core::notation::Reason;
use inarow_core::solve::{Query, Solver};

/// How a case went.
pub enum CaseVerdict {
    Passed,
    /// What was expected and what happened, in one line; and the board.
    Failed {
        message: String,
        board: String,
    },
    /// The line's new text.
    Blessed(String),
    /// Why this engine cannot be asked.
    Skipped(String),
    /// What is wrong with the line.
    Refused(String),
}

/// An entry with its verdict.
pub struct Checked<'a> {
    pub entry: &'a SuiteEntry,
    pub verdict: CaseVerdict,
    pub time: Duration,
}

/// An engine under test.
pub struct Examiner {
    driver: EngineProcess,
    /// For cases that have none of their own.
    limit: Limit,
    /// Whether a wrong answer becomes the expected one.
    blessing: bool,
}

impl Examiner {
    pub fn start(spec: EngineSpec, limit: Limit, blessing: bool) -> Result<Self> {
        Ok(Self { driver: EngineProcess::start(spec, &Halt::new())?, limit, blessing })
    }

    pub fn check<'a>(&mut self, entry: &'a SuiteEntry) -> Result<Checked<'a>> {
        let started = Instant::now();
        let verdict = match &entry.case {
            Ok(case) => self.judge(case, &entry.text)?,
            Err(cause) => CaseVerdict::Refused(cause.clone()),
        };
        Ok(Checked { entry, verdict, time: started.elapsed() })
    }

    /// Every best move of a solved case, so that an equally good engine passes. None if it is not solved.
    fn best_moves(&self, case: &Case, answer: &EngineAnswer) -> Vec<Move> {
        if case.limit.unwrap_or(self.limit) != Limit::Solve && !answer.score.is_some_and(|claim| claim.exact)
        {
            return Vec::new();
        }
        let query = Query::exact().with_movetime(self.driver.spec().timeout);
        Solver::new(case.position.game())
            .best_moves(&case.position, &query, &Signals::default())
            .unwrap_or_default()
    }

    fn judge(&mut self, case: &Case, line: &str) -> Result<CaseVerdict> {
        let expects_nothing = !case.expects_move() && case.score.is_none();
        if expects_nothing && !self.blessing {
            return Ok(CaseVerdict::Refused(
                "the case expects nothing; add bm, am or score, or run with --bless".into(),
            ));
        }
        let mut case = case.clone();
        if let Some(expected) = &mut case.score {
            // Only our protocol has the word.
            expected.exact &= self.driver.protocol() == Protocol::Inarow;
        }
        if self.driver.protocol() == Protocol::Gomocup {
            if case.score.take().is_some() && !case.expects_move() {
                return Ok(CaseVerdict::Skipped("Gomocup has no scores".into()));
            }
            // Nothing else is sure to clear the engine's table and the limits of the last case.
            self.driver.quit();
        }
        let answer = match self.driver.new_game(case.position.game()) {
            // Our own protocol has every game, so there a refusal is a failure.
            Err(Failure::Fault(Reason::Refused, cause)) if self.driver.protocol() != Protocol::Inarow => {
                return Ok(CaseVerdict::Skipped(cause));
            }
            Err(failure) => Err(failure),
            Ok(()) => self.driver.search(&case.position, Request::new(case.limit.unwrap_or(self.limit))),
        };
        let happened = match answer {
            Ok(answer)
                if !expects_nothing && case.accepts_move(answer.played) && case.accepts_score(&answer) =>
            {
                return Ok(CaseVerdict::Passed);
            }
            Ok(answer) if self.blessing && (case.score.is_none() || answer.score.is_some()) => {
                let equals = self.best_moves(&case, &answer);
                return Ok(CaseVerdict::Blessed(blessed_line(line, &case, &answer, &equals)));
            }
            Ok(EngineAnswer { played, score: Some(claim), .. }) => {
                format!("played {played} with score {claim}")
            }
            Ok(EngineAnswer { played, .. }) => format!("played {played} with no score"),
            Err(fault @ Failure::Fault(..)) => format!("got {fault}"),
            Err(failure) => return Err(failure.into()),
        };
        let expected = if expects_nothing { "a move".into() } else { case.expectation() };
        let position = &case.position;
        Ok(CaseVerdict::Failed {
            message: format!("expected {expected}, but {happened}"),
            board: format!("{position}\n{} to move in {}", position.to_move(), position.game()),
        })
    }
}
