//! `inarow check`

use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::Result;
use clap::builder::PossibleValuesParser;
use serde_json::json;

use super::dialect::DialectArgs;
use super::output::despite_closed_pipe;
use inarow_arena::limit;
use inarow_arena::{Checkup, CheckupPlan, EngineSpec, Grade, OpeningRule, trial_names};
use inarow_core::game::Game;

/// Find out why a program would forfeit in a match
#[derive(clap::Args)]
#[command(after_help = "Example:\n  inarow check --engine inarow --game tictactoe")]
pub struct CheckArgs {
    /// The engine's command, split into words without a shell
    #[arg(long, value_name = "CMD")]
    engine: String,
    /// The game, such as renju [default: connect4; gomoku for Gomocup or swap2; for UCI, the first that it offers]
    #[arg(long, value_name = "SPEC")]
    game: Option<Game>,
    #[command(flatten)]
    dialect: DialectArgs,
    /// Check the commands of this opening too
    #[arg(long, value_name = "RULE", ignore_case = true)]
    opening_rule: Option<OpeningRule>,
    /// After the greeting, run only these checks
    #[arg(long, value_name = "CHECK", value_delimiter = ',', value_parser = PossibleValuesParser::new(trial_names()))]
    only: Vec<String>,
    /// How late a move may be [default: 0 on a clock, 1000 with a movetime]
    #[arg(long, value_name = "MS")]
    margin: Option<u32>,
    /// How long to wait for an answer that no clock bounds
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = limit::timeout)]
    timeout: Duration,
    /// Print only the results, as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: CheckArgs) -> Result<ExitCode> {
    let checkup = Checkup::start(CheckupPlan {
        spec: args.dialect.apply(EngineSpec::new(&args.engine, args.timeout)?),
        game: args.game,
        margin: args.margin.map(|margin| Duration::from_millis(margin.into())),
        opening_rule: args.opening_rule,
        only: args.only,
    })?;
    let print = |text: String| despite_closed_pipe(writeln!(io::stdout(), "{text}"));
    let tell = |text: String| if args.json { Ok(()) } else { print(text) };

    let name = checkup.name.clone();
    let (protocol, game) =
        checkup.subject().map(|(protocol, game)| (protocol.to_string(), game.to_string())).unzip();
    let subject = game.as_ref().zip(protocol.as_ref());
    let subject = subject.map(|(game, protocol)| format!(" at {game}, in the protocol {protocol}"));
    tell(format!("Checking {name}{}", subject.unwrap_or_default()))?;
    let results = checkup.run(|result| Ok(tell(result.to_string())?))?;

    let [passed, failed, warnings, skipped] = [Grade::Passed, Grade::Failed, Grade::Warning, Grade::Skipped]
        .map(|grade| results.iter().filter(|result| result.grade == grade).count());
    tell(format!("{passed} passed, {failed} failed, {warnings} with a warning, {skipped} skipped"))?;
    if args.json {
        let report = json!({
            "name": name, "protocol": protocol, "game": game, "checks": results,
            "passed": passed, "failed": failed, "warnings": warnings, "skipped": skipped,
        });
        print(report.to_string())?;
    }
    Ok(if failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
