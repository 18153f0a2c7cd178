//! `inarow match`

mod entrant;
mod progress;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use clap::value_parser;
use entrant::Setting;
use progress::Progress;

use super::status::INTERRUPTED_STATUS;
use crate::app::arena::limit;
use crate::app::arena::{
    EngineOption, EngineSpec, Entrant, Halt, IfPresent, Limit, Match, MatchPlan, Model, Openings, Sprt,
    Summary, Tally, keep_watch,
};
use crate::game::Game;

const USUAL_GAMES: u64 = 100;
const USUAL_LIMIT: Limit = Limit::Movetime(Duration::from_millis(100));

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Play two engines against each other
#[derive(clap::Args)]
#[command(
    group = clap::ArgGroup::new("limit").args(["tc", "movetime", "depth", "nodes"]),
    after_help = "Example:\n  inarow match --engine inarow --engine inarow --games 10 --first depth=6 --second depth=2"
)]
pub struct MatchArgs {
    /// An engine's command, split into words without a shell; give it twice
    #[arg(long, value_name = "CMD", required_unless_present_any = ["report", "watchdog"], help_heading = "Engines")]
    engine: Vec<String>,
    /// Set an option of both engines
    #[arg(long, value_name = "NAME=VALUE", value_parser = EngineOption::parse, help_heading = "Engines")]
    option: Vec<EngineOption>,
    /// For the first engine alone: name, option.NAME, tc, movetime, depth, nodes, dir,
    /// protocol (inarow, uci, ugi, gomocup) or moves (inarow, pons, cells, drops)
    #[arg(long, value_name = "KEY=VALUE", num_args = 1.., value_parser = Setting::parse, help_heading = "Engines")]
    first: Vec<Setting>,
    /// The same for the second engine
    #[arg(long, value_name = "KEY=VALUE", num_args = 1.., value_parser = Setting::parse, help_heading = "Engines")]
    second: Vec<Setting>,

    /// The game, such as 'connect4 9x6 k 5' or renju
    #[arg(long, value_name = "SPEC", default_value = "connect4", help_heading = "Games")]
    game: Game,
    /// How many games; each opening is played twice [default: 100, or until --sprt decides]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..), help_heading = "Games")]
    games: Option<u64>,
    /// How many games at once
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=1024), help_heading = "Games")]
    concurrency: u16,
    /// Openings, one a line: moves, a pos string, a FEN or offsets from the centre [default: generated]
    #[arg(long, value_name = "FILE", help_heading = "Games")]
    openings: Option<PathBuf>,
    /// The column of that file which holds the openings, by name or number [default: found by its name]
    #[arg(long, value_name = "NAME", requires = "openings", help_heading = "Games")]
    column: Option<String>,
    /// The length of generated openings; 0 is the empty board [default: to suit the board]
    #[arg(long, value_name = "N", conflicts_with = "openings", help_heading = "Games")]
    opening_plies: Option<u8>,
    /// Picks the generated openings, or shuffles those of the file
    #[arg(long, value_name = "N", help_heading = "Games")]
    seed: Option<u64>,

    /// A clock, in seconds for the game plus seconds a move, such as 10+0.1
    #[arg(long, value_name = "TIME+INC", value_parser = Limit::clock, help_heading = "Limits")]
    tc: Option<Limit>,
    /// Milliseconds a move [default: 100]
    #[arg(long, value_name = "MS", value_parser = Limit::movetime, help_heading = "Limits")]
    movetime: Option<Limit>,
    /// Plies of search a move
    #[arg(long, value_name = "N", value_parser = Limit::depth, help_heading = "Limits")]
    depth: Option<Limit>,
    /// Nodes a move
    #[arg(long, value_name = "N", value_parser = Limit::nodes, help_heading = "Limits")]
    nodes: Option<Limit>,
    /// How late a move may be [default: 0 with --tc, 1000 with --movetime]
    #[arg(long, value_name = "MS", help_heading = "Limits")]
    margin: Option<u32>,
    /// How long to wait for an answer that no clock bounds
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = limit::timeout, help_heading = "Limits")]
    timeout: Duration,

    /// Stop once the first engine's lead is shown to be ELO0 or ELO1
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true, value_parser = bounds, help_heading = "Test")]
    sprt: Option<[f64; 2]>,
    /// The kind of Elo in those bounds
    #[arg(
        long,
        value_name = "MODEL",
        default_value = "normalised",
        ignore_case = true,
        requires = "sprt",
        help_heading = "Test"
    )]
    sprt_model: Model,
    /// The risk of accepting ELO1 wrongly
    #[arg(long, value_name = "P", default_value_t = 0.05, requires = "sprt", help_heading = "Test")]
    alpha: f64,
    /// The risk of accepting ELO0 wrongly
    #[arg(long, value_name = "P", default_value_t = 0.05, requires = "sprt", help_heading = "Test")]
    beta: f64,

    /// Append each game to this record as a JSON line
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    out: Option<PathBuf>,
    /// Play the games that the record lacks
    #[arg(long, requires = "out", help_heading = "Output")]
    resume: bool,
    /// Discard the games that the record has
    #[arg(long, requires = "out", conflicts_with = "resume", help_heading = "Output")]
    overwrite: bool,
    /// Play nothing; sum these records into one report
    #[arg(
        long,
        value_name = "FILE",
        num_args = 1..,
        conflicts_with_all = ["engine", "option", "first", "second", "game", "games", "openings", "limit", "out"],
        help_heading = "Output"
    )]
    report: Vec<PathBuf>,
    /// Print no line for each game
    #[arg(long, help_heading = "Output")]
    quiet: bool,
    /// Print only the report, as JSON
    #[arg(long, help_heading = "Output")]
    json: bool,

    #[arg(long, hide = true, exclusive = true)]
    watchdog: bool,
}

pub fn run(args: MatchArgs) -> Result<ExitCode> {
    if args.watchdog {
        keep_watch();
        return Ok(ExitCode::SUCCESS);
    }
    let sprt =
        args.sprt.map(|bounds| Sprt::new(bounds, args.sprt_model, args.alpha, args.beta)).transpose()?;
    let tally = if args.report.is_empty() { play(&args, sprt)? } else { sum(&args.report)? };
    let summary = Summary::new(&tally, sprt);
    let report = if args.json { serde_json::to_string(&summary)? + "\n" } else { summary.to_string() };
    io::stdout().write_all(report.as_bytes())?;
    if !INTERRUPTED.load(Ordering::Relaxed) {
        return Ok(ExitCode::SUCCESS);
    }
    let advice = if args.out.is_some() { "; repeat the command with --resume to go on" } else { "" };
    writeln!(io::stderr(), "interrupted{advice}")?;
    Ok(ExitCode::from(INTERRUPTED_STATUS))
}

fn play(args: &MatchArgs, sprt: Option<Sprt>) -> Result<Tally> {
    let plan = args.plan(sprt)?;
    let games = plan.games;
    let halt = Halt::new();
    let signalled = halt.clone();
    // Without a handler the signal simply kills us, which loses only the report.
    let _ = ctrlc::try_set_handler(move || {
        INTERRUPTED.store(true, Ordering::Relaxed);
        signalled.raise();
    });
    let prepared = match Match::prepare(plan, &halt) {
        Err(_) if halt.is_raised() => return Ok(Tally::default()),
        prepared => prepared?,
    };
    let progress = Progress::new(games, prepared.tally(), sprt, !args.quiet && !args.json);
    prepared.play(|record, tally| Ok(progress.show(record, tally)?))
}

fn sum(records: &[PathBuf]) -> Result<Tally> {
    let mut tally = Tally::default();
    for path in records {
        for note in tally.add_file(path)? {
            writeln!(io::stderr(), "warning: {note}")?;
        }
    }
    ensure!(tally.games() > 0, "there is no game to report on");
    Ok(tally)
}

impl MatchArgs {
    fn plan(&self, sprt: Option<Sprt>) -> Result<MatchPlan> {
        let [first, second] = &self.engine[..] else {
            bail!("a match needs --engine exactly twice, and this call has {}", self.engine.len());
        };
        let openings = match &self.openings {
            Some(path) => Openings::from_file(path, self.game, self.seed, self.column.clone())?,
            None => {
                Openings::generated(self.game, self.seed.unwrap_or(0), self.opening_plies.map(usize::from))
            }
        };
        let if_present = match (self.resume, self.overwrite) {
            (true, _) => IfPresent::Resume,
            (_, true) => IfPresent::Overwrite,
            _ => IfPresent::Refuse,
        };
        Ok(MatchPlan {
            game: self.game,
            entrants: [self.entrant(first, &self.first)?, self.entrant(second, &self.second)?],
            openings,
            games: self.games.or(sprt.is_none().then_some(USUAL_GAMES)),
            concurrency: self.concurrency.into(),
            margin: self.margin.map(|margin| Duration::from_millis(margin.into())),
            sprt,
            record: self.out.clone().map(|path| (path, if_present)),
        })
    }

    fn entrant(&self, command: &str, settings: &[Setting]) -> Result<Entrant> {
        let mut spec = EngineSpec::new(command, self.timeout)?;
        self.option.iter().for_each(|option| spec.set(option.clone()));
        let limit = self.tc.or(self.movetime).or(self.depth).or(self.nodes).unwrap_or(USUAL_LIMIT);
        entrant::customise(Entrant { spec, name: None, limit }, settings)
    }
}

fn bounds(text: &str) -> Result<[f64; 2]> {
    let (low, high) = text.split_once(',').unwrap_or_default();
    let read = low.trim().parse().ok().zip(high.trim().parse().ok());
    read.map(Into::into).context("expected ELO0,ELO1, such as 0,10")
}
