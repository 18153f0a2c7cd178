//! `inarow check`

use std::process::ExitCode;
use std::time::Duration;

use anyhow::Result;
use inarow_arena::{Checkup, CheckupPlan, Grade, limit};
use serde_json::json;

use super::input::DialectArgs;
use super::output::print_despite_closed_pipe as print;

/// Find out why a program would forfeit in a match
#[derive(clap::Args)]
#[command(after_help = "Example:\n  inarow check --engine inarow --game tictactoe")]
pub struct CheckArgs {
    /// The engine's command, split into words without a shell
    #[arg(long, value_name = "CMD")]
    engine: String,
    #[command(flatten)]
    dialect: DialectArgs,
    #[command(flatten)]
    plan: CheckupPlan,
    /// How long to wait for an answer that no clock bounds
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = limit::timeout)]
    timeout: Duration,
    /// Print only the results, as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: CheckArgs) -> Result<ExitCode> {
    let checkup = Checkup::start(&args.plan, args.dialect.engine(Some(&args.engine), args.timeout)?)?;
    let say = |line: String| if args.json { Ok(()) } else { print(&(line + "\n")) };
    let (name, subject) = (checkup.name.clone(), checkup.subject());
    let terms = subject.as_ref().map(|(protocol, game)| format!(" at {game}, in the protocol {protocol}"));
    say(format!("Checking {name}{}", terms.unwrap_or_default()))?;
    let results = checkup.run(|result| Ok(say(result.to_string())?))?;

    let [passed, failed, warnings, skipped] = [Grade::Passed, Grade::Failed, Grade::Warning, Grade::Skipped]
        .map(|grade| results.iter().filter(|result| result.grade == grade).count());
    say(format!("{passed} passed, {failed} failed, {warnings} with a warning, {skipped} skipped"))?;
    if args.json {
        let (protocol, game) = subject.unzip();
        let report = json!({
            "name": name, "protocol": protocol, "game": game, "checks": results,
            "passed": passed, "failed": failed, "warnings": warnings, "skipped": skipped,
        });
        print(&format!("{report}\n"))?;
    }
    Ok(if failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
