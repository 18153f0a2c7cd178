//! `inarow match`

mod gates;

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::ArgMatches;
use gates::Gates;
use inarow_arena::{EngineSpec, Match, MatchPlan, Report, Standings, keep_watch, limit};
use inarow_core::framework::Limits;
use indicatif::ProgressBar;

use super::interrupt::stopped_by_ctrl_c;
use super::limits::LimitArgs;
use super::output::{INTERRUPTED_STATUS, harmless, print, print_despite_closed_pipe, styled, tell};

/// Play a match between two engines, or a tournament between more
#[derive(clap::Args)]
#[command(
    group = clap::ArgGroup::new("limit").args(["tc", "movetime", "depth", "nodes"]),
    next_help_heading = "Engines",
    after_help = "Example:\n  inarow match --engine inarow --engine inarow --games 10 --first depth=6 --second depth=2"
)]
pub struct MatchArgs {
    /// An engine's command, split into words without a shell; give it twice or more. Then, for this engine alone: name,
    /// option.NAME, tc, movetime, depth, nodes, dir, protocol (inarow, uci, ugi, gomocup) or moves (inarow, pons, cells,
    /// drops)
    #[arg(long, value_names = ["CMD", "KEY=VALUE"], num_args = 1.., required_unless_present_any = ["report", "watchdog"])]
    engine: Vec<String>,
    /// Set an option of every engine
    #[arg(long, value_name = "NAME=VALUE")]
    option: Vec<String>,
    /// Settings of the first engine, as after its --engine
    #[arg(long, value_name = "KEY=VALUE", num_args = 1..)]
    first: Vec<String>,
    /// The same for the second engine
    #[arg(long, value_name = "KEY=VALUE", num_args = 1..)]
    second: Vec<String>,

    #[command(flatten, next_help_heading = "Limits")]
    limits: LimitArgs,
    /// A clock, in seconds for the game plus seconds a move, such as 10+0.1 [default: --movetime 100]
    #[arg(long, value_name = "TIME+INC", value_parser = limit::time_control)]
    tc: Option<Limits>,
    /// How long to wait for an answer that no clock bounds
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = limit::timeout)]
    timeout: Duration,

    #[command(flatten)]
    plan: MatchPlan,
    /// Play nothing; sum these records into one report
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = [
        "engine", "option", "first", "second", "game", "games", "openings", "limit", "out",
        "gauntlet", "drawn_openings", "opening_rule", "max_plies", "adjudicate",
    ])]
    report: Vec<PathBuf>,
    /// Rate the engines of those records in one table, whoever played whom
    #[arg(long, requires = "report", conflicts_with = "engine")]
    pool: bool,
    /// Print no line for each game
    #[arg(long)]
    quiet: bool,
    /// Print only the report, as JSON
    #[arg(long)]
    json: bool,
    #[arg(long, hide = true, exclusive = true)]
    watchdog: bool,

    #[command(flatten)]
    gates: Gates,
}

/// `parsed` still has the words of each `--engine` apart, which `args` has run together.
pub fn run(args: &MatchArgs, parsed: &ArgMatches) -> Result<ExitCode> {
    if args.watchdog {
        keep_watch();
        return Ok(ExitCode::SUCCESS);
    }
    let test = &args.plan.test;
    test.check()?;
    let (standings, was_stopped) =
        if args.report.is_empty() { args.play(parsed)? } else { (args.sum()?, false) };
    ensure!(
        !standings.is_tournament() || test.sprt.is_none(),
        "--sprt tests two engines, and these records have more"
    );
    let report = Report { standings: &standings, test };
    args.print(&if args.json { format!("{}\n", report.to_json()) } else { report.to_string() })?;
    if was_stopped {
        let advice =
            args.plan.record.out.as_ref().map_or("", |_| "; repeat the command with --resume to go on");
        tell(&format!("interrupted{advice}"));
        return Ok(INTERRUPTED_STATUS.into());
    }
    let failures = args.gates.failures(&report);
    failures.iter().for_each(|failure| tell(&format!("failed: {failure}")));
    Ok(if failures.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

impl MatchArgs {
    /// Also returns whether Ctrl-C ended it.
    fn play(&self, parsed: &ArgMatches) -> Result<(Standings, bool)> {
        let mut specs = Vec::new();
        for mut words in parsed.get_occurrences::<String>("engine").into_iter().flatten() {
            let mut spec = EngineSpec::new(words.next().map(String::as_str), self.timeout, &self.option)?;
            spec.limits =
                self.tc.clone().unwrap_or(self.limits.or(Limits::movetime(Duration::from_millis(100))));
            spec.customise(
                words.chain([&self.first, &self.second].into_iter().nth(specs.len()).into_iter().flatten()),
            )?;
            specs.push(spec);
        }
        let signals = stopped_by_ctrl_c();
        let mut prepared = match Match::prepare(&self.plan, specs, &signals) {
            Err(_) if signals.is_stopped() => return Ok((Standings::default(), true)),
            prepared => prepared?,
        };
        let bar = ProgressBar::no_length().with_position(prepared.standings.games());
        prepared.games.into_iter().for_each(|games| bar.set_length(games));
        let template =
            prepared.games.map_or("{pos} games in {elapsed}", |_| "{bar:20} {pos}/{len}, {eta} left");
        let bar = styled(bar, &format!("{template}  {{wide_msg}}"));
        let was_stopped = prepared.play(&signals, |record, standings| {
            let [game, standing] = Report { standings, test: &self.plan.test }.announcement(record);
            bar.set_message(harmless(&standing).into_owned());
            bar.set_position(standings.games());
            if !self.quiet && !self.json {
                bar.suspend(|| self.print(&format!("{game}  {standing}\n")))?;
            }
            Ok(())
        })?;
        Ok((prepared.standings, was_stopped))
    }

    fn sum(&self) -> Result<Standings> {
        let mut standings = Standings::default();
        standings.is_pool = self.pool;
        for path in &self.report {
            standings.add_file(path)?.iter().for_each(|note| tell(&format!("warning: {note}")));
        }
        ensure!(standings.games() > 0, "there is no game to report on");
        Ok(standings)
    }

    /// A closed pipe ends a match quietly, unless that would pass for a success.
    fn print(&self, text: &str) -> io::Result<()> {
        if self.gates == Gates::default() { print(text) } else { print_despite_closed_pipe(text) }
    }
}
