//! Runs the checks in order, and explains each that fails.

use std::time::Duration;

use anyhow::{Result, bail};
use clap::builder::PossibleValuesParser;
use inarow_core::framework::Signals;
use inarow_core::game::{Game, OpeningRule, Position};
use inarow_core::notation::Reason;
use inarow_core::notation::cute_chess_variants;

use super::diagnosis::{UNFLUSHED, late_answer, likely_cause, withholds_answer};
use super::interview::{Interview, Objection};
use super::result::{Grade, TrialResult};
use super::trials::{FIRST_MOVE, FLUSHING, GREETING, SWAP2, TRIALS, Trial};
use crate::driver::{EngineSpec, Failure, Process, Protocol};
use crate::matches::check_opening;

/// A check as the user asked for it.
#[derive(clap::Args)]
pub struct CheckupPlan {
    /// The game, such as renju [default: connect4; gomoku for Gomocup or swap2; for UCI, the first that it offers]
    #[arg(long, value_name = "SPEC")]
    game: Option<Game>,
    /// Check the commands of this opening too: swap2
    #[arg(long, value_name = "RULE")]
    opening_rule: Option<OpeningRule>,
    /// After the greeting, run only these checks
    #[arg(long, value_name = "CHECK", value_delimiter = ',')]
    #[arg(value_parser = PossibleValuesParser::new([GREETING].into_iter().chain(TRIALS.iter().map(|it| it.name))))]
    only: Vec<String>,
    /// How late a move may be [default: 0 on a clock, 100 with a movetime]
    #[arg(long, value_name = "MS")]
    margin: Option<u32>,
}

/// An engine that has been greeted, with success or without.
pub struct Checkup {
    /// What the engine calls itself, or else its command.
    pub name: String,
    greeting: TrialResult,
    /// Absent if the protocol could not be told.
    interview: Option<Interview>,
    trials: Vec<&'static Trial>,
}

impl Checkup {
    /// An error is a wrong call: the program cannot be run, or it lacks the game or an option.
    pub fn start(plan: &CheckupPlan, mut spec: EngineSpec) -> Result<Self> {
        let (name, has_opening_rule) = (spec.command.clone(), plan.opening_rule.is_some());
        spec.first_words = spec.first_words.min(spec.timeout);
        if spec.protocol.is_none() {
            let mut spare = spec.spawn(&Signals::default())?;
            match Protocol::detect(&mut spare, spec.first_words) {
                Ok(protocol) => spec.protocol = Some(protocol),
                Err(failure) => {
                    let greeting = unanswered(failure, &mut spare, None)?;
                    return Ok(Self { name, greeting, interview: None, trials: Vec::new() });
                }
            }
        }
        let protocol = spec.protocol.expect("it is stated or detected");
        let games = match (plan.game, protocol) {
            (Some(game), _) => vec![game],
            (None, Protocol::Uci) => cute_chess_variants().map(|(_, game)| game).into(),
            _ if protocol == Protocol::Gomocup || has_opening_rule => vec![Game::GOMOKU],
            _ => vec![Game::CONNECT4],
        };
        anyhow::ensure!(
            plan.opening_rule.is_none_or(|rule| rule == OpeningRule::Swap2),
            "check knows only the opening rule swap2; try another in a short match"
        );
        protocol.check(games[0], plan.opening_rule)?;
        check_opening(plan.opening_rule, &Position::new(games[0]))?;
        let margin = plan.margin.map(|margin| Duration::from_millis(margin.into()));
        let mut engine =
            Interview { spec, protocol, game: games[0], margin, position: None, connection: None };
        let (own_name, greeting) = greet(&mut engine, &games)?;
        // A brain that ignores `ABOUT` would make every check wait.
        engine.spec.skips_about = own_name.is_none();

        let is_named =
            |name: &str| plan.only.iter().any(|it| it == name || it == FLUSHING && name == FIRST_MOVE);
        let trials = TRIALS.iter().filter(|trial| plan.only.is_empty() || is_named(trial.name));
        let (mut trials, others): (Vec<_>, _) =
            trials.partition(|it| it.applies(engine.game, protocol, has_opening_rule));
        if let Some(Trial { name, .. }) = others.first().filter(|_| !plan.only.is_empty()) {
            let needed = if *name == SWAP2 { "--opening-rule swap2" } else { "another --game or protocol" };
            bail!("the check {name} needs {needed}; this is {} in the protocol {protocol}", engine.game);
        }
        trials.retain(|_| greeting.grade == Grade::Passed);
        Ok(Self { name: own_name.unwrap_or(name), greeting, interview: Some(engine), trials })
    }

    /// The protocol and the game of the checks, if it came to that.
    pub fn subject(&self) -> Option<(String, String)> {
        self.interview.as_ref().map(|engine| (engine.protocol.to_string(), engine.game.to_string()))
    }

    /// Hands each result to `announce` as soon as it is known.
    pub fn run(self, mut announce: impl FnMut(&TrialResult) -> Result<()>) -> Result<Vec<TrialResult>> {
        announce(&self.greeting)?;
        let (mut results, mut failed) = (vec![self.greeting], Vec::new());
        let Some(mut engine) = self.interview else { return Ok(results) };
        for trial in self.trials {
            let result = match trial.needs().iter().find(|name| failed.contains(*name)) {
                _ if results.iter().any(|result| result.name == trial.name) => continue,
                Some(name) => {
                    TrialResult::new(trial.name, Grade::Skipped, Some(format!("{name} must pass first")))
                }
                None => attempt(&mut engine, trial)?,
            };
            failed.extend((result.grade == Grade::Failed).then_some(trial.name));
            announce(&result)?;
            results.push(result);
        }
        Ok(results)
    }
}

/// Greets the engine, and begins the first of `games` that it offers. Also returns what the engine calls itself.
fn greet(engine: &mut Interview, games: &[Game]) -> Result<(Option<String>, TrialResult)> {
    let (command, protocol) = (engine.spec.command.clone(), engine.protocol);
    let (own_name, mut begun) = match engine.greet() {
        Ok(own_name) => (own_name, engine.new_game()),
        Err(Failure::Fault(Reason::Refused, cause)) => bail!("the engine '{command}' did not start: {cause}"),
        Err(failure @ Failure::Unstartable(..)) => return Err(failure.into()),
        Err(failure) => (None, Err(failure)),
    };
    let mut others = games[1..].iter();
    while let (Err(Failure::Fault(Reason::Refused, cause)), Protocol::Uci) = (&begun, protocol) {
        let Some(&game) = others.next() else {
            bail!("the engine '{command}' cannot play {}: {cause}", engine.game)
        };
        engine.game = game;
        begun = engine.new_game();
    }
    match begun {
        Ok(()) => Ok((own_name, TrialResult::new(GREETING, Grade::Passed, None))),
        Err(failure) => Ok((own_name, unanswered(failure, engine.process(), Some(protocol))?)),
    }
}

/// Explains a greeting that has failed.
fn unanswered(failure: Failure, process: &mut Process, protocol: Option<Protocol>) -> Result<TrialResult> {
    let usual = match protocol {
        _ if matches!(failure, Failure::Fault(Reason::Refused, _)) => {
            "it does not play this game; see --game"
        }
        None => {
            "it answers neither 'isready' nor Gomocup's ABOUT. If it does not expect both, give its --protocol"
        }
        Some(Protocol::Inarow) => {
            "it does not answer each 'isready' with 'readyok', or trips on 'uci' or 'newgame'"
        }
        Some(Protocol::Uci) => "it does not answer 'uci' with 'uciok', and each 'isready' with 'readyok'",
        Some(Protocol::Ugi) => "it does not answer 'ugi' with 'ugiok', and each 'isready' with 'readyok'",
        Some(Protocol::Gomocup) => {
            "it does not answer START with OK, or it answers INFO, which takes no answer"
        }
    };
    explain(GREETING, usual, failure, process)
}

fn attempt(engine: &mut Interview, trial: &Trial) -> Result<TrialResult> {
    let (timeout, skips_about) = (engine.spec.timeout, engine.spec.skips_about);
    let is_optional = trial.is_optional(engine.protocol);
    // Many bots lack what is optional, so it is not waited for as long.
    if is_optional {
        engine.spec.timeout = Duration::from_millis(timeout.as_millis().div_ceil(3) as u64);
    }
    let is_late = |tried: &_| {
        trial.is_timed() && matches!(tried, Err(Objection::Forfeit(Failure::Fault(Reason::Time, _))))
    };
    let tried =
        Some((trial.run)(engine)).filter(|tried| !is_late(tried)).unwrap_or_else(|| (trial.run)(engine));
    (engine.spec.timeout, engine.spec.skips_about) = (timeout, skips_about);
    let came_after = is_late(&tried).then(|| late_answer(engine.process(), timeout)).flatten();
    let mut result = match tried {
        Ok(()) => TrialResult::new(trial.name, Grade::Passed, None),
        Err(Objection::Skip(why)) => TrialResult::new(trial.name, Grade::Skipped, Some(why)),
        Err(Objection::Warning(detail, cause)) => {
            let (cause, lines) = (Some(cause.into()), engine.process().transcript.lines());
            TrialResult { cause, lines, ..TrialResult::new(trial.name, Grade::Warning, Some(detail)) }
        }
        Err(Objection::Forfeit(failure @ Failure::Fault(reason, _))) => {
            let is_about_the_board = matches!(reason, Reason::Illegal | Reason::Forbidden | Reason::Crash);
            let position = engine.position.take().filter(|it| is_about_the_board && it.stone_count() > 0);
            TrialResult {
                grade: if is_optional { Grade::Warning } else { Grade::Failed },
                fen: position.as_ref().map(|position| position.fen()),
                board: position.map(|position| format!("{position}\n{} to move", position.to_move())),
                ..explain(trial.name, trial.cause, failure, engine.process())?
            }
        }
        Err(Objection::Forfeit(failure)) => return Err(failure.into()),
    };
    if let Some((detail, time)) = result.detail.as_mut().zip(came_after) {
        *detail += &format!("; it came after {} ms", time.as_millis());
    }
    Ok(result)
}

/// A first answer that comes only when the input ends is the fault of flushing, and not of the check `name`.
fn explain(name: &'static str, usual: &str, failure: Failure, process: &mut Process) -> Result<TrialResult> {
    let Failure::Fault(reason, _) = failure else { return Err(failure.into()) };
    let mut result = TrialResult::new(name, Grade::Failed, Some(failure.to_string()));
    (result.lines, result.cause) = (process.transcript.lines(), Some(likely_cause(reason, process, usual)));
    if matches!((name, reason), (GREETING | FIRST_MOVE, Reason::Time | Reason::Hang))
        && withholds_answer(process)
    {
        (result.name, result.lines, result.cause) =
            (FLUSHING, process.transcript.lines(), Some(UNFLUSHED.into()));
    }
    Ok(result)
}
