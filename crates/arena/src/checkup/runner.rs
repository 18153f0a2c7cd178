//! Runs the checks in order, and explains each that fails.

use std::time::Duration;

use anyhow::{Result, bail, ensure};

use super::diagnosis::{UNFLUSHED, late_answer, likely_cause, withholds_answer};
use super::interview::{Interview, Objection};
use super::result::{Grade, TrialResult};
use super::trials::{FIRST_MOVE, FLUSHING, GREETING, SWAP2, TRIALS, Trial};
use crate::driver::{EngineSpec, Failure, Halt, Process, Protocol, Transcript, detect};
use crate::matches::OpeningRule;
use inarow_core::game::Game;
use inarow_core::notation::Reason;
use inarow_core::protocol::variant_games;

/// A check as the user asked for it.
pub struct CheckupPlan {
    pub spec: EngineSpec,
    /// By default, the usual game of the engine's protocol.
    pub game: Option<Game>,
    pub margin: Option<Duration>,
    pub opening_rule: Option<OpeningRule>,
    /// The checks to run after the greeting; none means all.
    pub only: Vec<String>,
}

/// An engine that has been greeted, with success or without.
pub struct Checkup {
    /// What the engine calls itself, or else its command.
    pub name: String,
    greeting: Vec<TrialResult>,
    /// Absent if the protocol could not be told.
    interview: Option<Interview>,
    trials: Vec<&'static Trial>,
}

impl Checkup {
    /// An error is a wrong call: the program cannot be run, or it lacks the game or an option.
    pub fn start(plan: CheckupPlan) -> Result<Self> {
        let CheckupPlan { mut spec, game, margin, opening_rule, only } = plan;
        let (name, transcript) = (spec.command.clone(), Transcript::default());
        spec.first_words = spec.first_words.min(spec.timeout);
        spec.transcript = Some(transcript.clone());
        let mut spare = None;
        let protocol = match spec.stated_protocol() {
            Some(protocol) => Ok(protocol),
            None => detect(spare.insert(spec.spawn(&Halt::new())?), spec.first_words),
        };
        let protocol = match protocol {
            Ok(protocol) => protocol,
            Err(failure) => {
                let greeting = unanswered(failure, spare.as_mut(), &transcript, None)?;
                return Ok(Self { name, greeting, interview: None, trials: Vec::new() });
            }
        };
        drop(spare);

        let games = match (game, protocol) {
            (Some(game), _) => vec![game],
            (None, Protocol::Gomocup) => vec![Game::GOMOKU],
            (None, Protocol::Uci) => variant_games(),
            (None, _) if opening_rule.is_some() => vec![Game::GOMOKU],
            (None, _) => vec![Game::CONNECT4],
        };
        protocol.check(games[0])?;
        if let Some(rule) = opening_rule {
            ensure!(protocol.has_swap2(), "the protocol {protocol} has no command for swap2");
            rule.check(games[0])?;
        }
        let mut engine = Interview {
            spec,
            protocol,
            game: games[0],
            margin,
            transcript,
            position: None,
            connection: None,
        };
        let greeting = greet(&mut engine, &games)?;
        let own_name = engine.engine().name().map(String::from);
        // A brain that ignores `ABOUT` would make every check wait.
        engine.spec.asks_about = own_name.is_some();

        let is_wanted = |trial: &&Trial| {
            (trial.applies)(engine.game, protocol)
                && (trial.name != SWAP2 || opening_rule.is_some())
                && (only.is_empty()
                    || only
                        .iter()
                        .any(|name| name == trial.name || name == FLUSHING && trial.name == FIRST_MOVE))
        };
        let mut trials: Vec<_> = TRIALS.iter().filter(is_wanted).collect();
        if let Some(name) =
            only.iter().find(|&name| name != GREETING && trials.iter().all(|trial| trial.name != name))
        {
            let needed = if name == SWAP2 { "--opening-rule swap2" } else { "another --game or protocol" };
            bail!("the check {name} needs {needed}; this is {} in the protocol {protocol}", engine.game);
        }
        trials.retain(|_| greeting.iter().all(|result| result.grade == Grade::Passed));
        Ok(Self { name: own_name.unwrap_or(name), greeting, interview: Some(engine), trials })
    }

    /// The protocol and the game of the checks, if it came to that.
    pub fn subject(&self) -> Option<(Protocol, Game)> {
        self.interview.as_ref().map(|engine| (engine.protocol, engine.game))
    }

    /// Hands each result to `announce` as soon as it is known.
    pub fn run(self, mut announce: impl FnMut(&TrialResult) -> Result<()>) -> Result<Vec<TrialResult>> {
        let mut results = self.greeting;
        results.iter().try_for_each(&mut announce)?;
        let Some(mut engine) = self.interview else { return Ok(results) };
        let mut failed: Vec<&str> = Vec::new();
        for trial in self.trials {
            if results.iter().any(|result| result.name == trial.name) {
                continue;
            }
            let result = match trial.after.iter().find(|name| failed.contains(name)) {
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

/// Greets the engine, and begins the first of `games` that it offers.
fn greet(engine: &mut Interview, games: &[Game]) -> Result<Vec<TrialResult>> {
    let command = engine.spec.command.clone();
    let greeted = match engine.greet() {
        Err(Failure::Fault(Reason::Refused, cause)) => bail!("the engine '{command}' did not start: {cause}"),
        greeted => greeted.and_then(|()| engine.new_game()),
    };
    match greeted {
        Ok(()) => Ok(vec![TrialResult::new(GREETING, Grade::Passed, None)]),
        Err(Failure::Fault(Reason::Refused, cause)) if engine.protocol == Protocol::Uci => {
            for &game in &games[1..] {
                engine.game = game;
                if engine.new_game().is_ok() {
                    return Ok(vec![TrialResult::new(GREETING, Grade::Passed, None)]);
                }
            }
            bail!("the engine '{command}' cannot play {}: {cause}", games[0])
        }
        Err(failure) => {
            let process = engine.connection.as_mut().map(|connection| connection.process());
            unanswered(failure, process, &engine.transcript, Some(engine.protocol))
        }
    }
}

/// Explains a greeting that has failed.
fn unanswered(
    failure: Failure,
    process: Option<&mut Process>,
    transcript: &Transcript,
    protocol: Option<Protocol>,
) -> Result<Vec<TrialResult>> {
    let Failure::Fault(reason, _) = failure else { return Err(failure.into()) };
    let usual = match (reason, protocol) {
        (Reason::Refused, _) => "it does not play this game; name its game with --game",
        (_, None) => {
            "it does not answer 'isready' with 'readyok', nor Gomocup's ABOUT or an unknown command. If it does not expect them all, give its --protocol"
        }
        (_, Some(Protocol::Inarow)) => {
            "it does not answer each 'isready' with 'readyok', or does not expect 'uci' or 'newgame'"
        }
        (_, Some(Protocol::Uci)) => {
            "it does not answer 'uci' with 'uciok', and each 'isready' with 'readyok'"
        }
        (_, Some(Protocol::Ugi)) => {
            "it does not answer 'ugi' with 'ugiok', and each 'isready' with 'readyok'"
        }
        (_, Some(Protocol::Gomocup)) => {
            "it does not answer START with OK, or it answers INFO, which takes no answer"
        }
    };
    let mut result = TrialResult::new(GREETING, Grade::Failed, Some(failure.to_string()));
    (result.lines, result.cause) = (transcript.lines(), Some(likely_cause(reason, transcript, usual)));
    if reason == Reason::Hang && process.is_some_and(withholds_answer) {
        blame_flushing(&mut result, transcript);
    }
    Ok(vec![result])
}

fn blame_flushing(result: &mut TrialResult, transcript: &Transcript) {
    (result.name, result.lines, result.cause) = (FLUSHING, transcript.lines(), Some(UNFLUSHED.into()));
}

fn attempt(engine: &mut Interview, trial: &Trial) -> Result<TrialResult> {
    let (timeout, asks_about) = (engine.spec.timeout, engine.spec.asks_about);
    // Many bots lack what is optional, so it is not waited for as long.
    if trial.is_optional {
        engine.spec.timeout = Duration::from_millis(timeout.as_millis().div_ceil(3) as u64);
    }
    let mut tried = (trial.run)(engine);
    if trial.is_timed && matches!(tried, Err(Objection::Forfeit(Failure::Fault(Reason::Time, _)))) {
        tried = (trial.run)(engine);
    }
    (engine.spec.timeout, engine.spec.asks_about) = (timeout, asks_about);
    match tried {
        Ok(()) => Ok(TrialResult::new(trial.name, Grade::Passed, None)),
        Err(Objection::Skip(why)) => Ok(TrialResult::new(trial.name, Grade::Skipped, Some(why))),
        Err(Objection::Remark(grade, detail, cause)) => Ok(TrialResult {
            cause: Some(cause.into()),
            lines: engine.transcript.lines(),
            ..TrialResult::new(trial.name, grade, Some(detail))
        }),
        Err(Objection::Forfeit(failure)) => explain(engine, trial, failure),
    }
}

fn explain(engine: &mut Interview, trial: &Trial, failure: Failure) -> Result<TrialResult> {
    let Failure::Fault(reason, _) = failure else { return Err(failure.into()) };
    let mut detail = failure.to_string();
    let patience = engine.spec.timeout;
    if trial.is_timed
        && reason == Reason::Time
        && let Some(time) = late_answer(engine.process(), patience)
    {
        detail += &format!("; it came after {} ms", time.as_millis());
    }
    let is_about_the_board = matches!(reason, Reason::Illegal | Reason::Forbidden | Reason::Crash);
    let position = engine.position.take().filter(|position| is_about_the_board && position.stone_count() > 0);
    let mut result = TrialResult {
        cause: Some(likely_cause(reason, &engine.transcript, trial.cause)),
        lines: engine.transcript.lines(),
        fen: position.as_ref().map(|position| position.fen()),
        board: position.map(|position| format!("{position}\n{} to move", position.to_move())),
        ..TrialResult::new(
            trial.name,
            if trial.is_optional { Grade::Warning } else { Grade::Failed },
            Some(detail),
        )
    };
    if trial.name == FIRST_MOVE
        && matches!(reason, Reason::Time | Reason::Hang)
        && withholds_answer(engine.process())
    {
        blame_flushing(&mut result, &engine.transcript);
    }
    Ok(result)
}
