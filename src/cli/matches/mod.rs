//! `inarow match`

mod entrant;
mod gates;
mod progress;
mod roster;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::value_parser;
use entrant::Setting;
use gates::Gates;
use progress::Progress;
use roster::Roster;
use serde::Serialize;

use super::output::despite_closed_pipe;
use super::status::INTERRUPTED_STATUS;
use inarow_arena::limit;
use inarow_arena::{
    CrossTable, EngineOption, EngineSpec, Entrant, Halt, HouseRules, IfPresent, Limit, Match, MatchPlan,
    Model, OpeningRule, OpeningSelection, Openings, Pairings, Sprt, Standings, Summary, Tally, keep_watch,
};
use inarow_core::game::Game;

const USUAL_GAMES: u64 = 100;
const USUAL_LIMIT: Limit = Limit::Movetime(Duration::from_millis(100));

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Play a match between two engines, or a tournament between more
#[derive(clap::Args)]
#[command(
    group = clap::ArgGroup::new("limit").args(["tc", "movetime", "depth", "nodes"]),
    after_help = "Example:\n  inarow match --engine inarow --engine inarow --games 10 --first depth=6 --second depth=2"
)]
pub struct MatchArgs {
    #[command(flatten)]
    roster: Roster,
    /// Set an option of every engine
    #[arg(long, value_name = "NAME=VALUE", value_parser = EngineOption::parse, help_heading = "Engines")]
    option: Vec<EngineOption>,
    /// Settings of the first engine, as after its --engine
    #[arg(long, value_name = "KEY=VALUE", num_args = 1.., value_parser = Setting::parse, help_heading = "Engines")]
    first: Vec<Setting>,
    /// The same for the second engine
    #[arg(long, value_name = "KEY=VALUE", num_args = 1.., value_parser = Setting::parse, help_heading = "Engines")]
    second: Vec<Setting>,

    /// The game, such as 'connect4 9x6 k 5' or renju
    #[arg(long, value_name = "SPEC", default_value = "connect4", help_heading = "Games")]
    game: Game,
    /// Pair the first engine with each of the others [default: a round robin]
    #[arg(long, help_heading = "Games")]
    gauntlet: bool,
    /// How many games for each pairing; each opening is played twice [default: 100, or until --sprt decides]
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
    /// Use only openings that our solver proves to be draws
    #[arg(long, help_heading = "Games")]
    drawn_openings: bool,
    /// Let the engines settle the opening and the colours
    #[arg(
        long,
        value_name = "RULE",
        ignore_case = true,
        conflicts_with = "drawn_openings",
        help_heading = "Games"
    )]
    opening_rule: Option<OpeningRule>,
    /// Draw a game that is not over after this many plies, the opening included
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..), help_heading = "Games")]
    max_plies: Option<u32>,
    /// End a game once our own solver has proved its result
    #[arg(long, help_heading = "Games")]
    adjudicate: bool,
    /// The solver's nodes for each position; more end games sooner
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = value_parser!(u64).range(1..), requires = "adjudicate", help_heading = "Games")]
    adjudicate_nodes: u64,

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
        conflicts_with_all = [
            "engine", "option", "first", "second", "game", "games", "openings", "limit", "out",
            "gauntlet", "drawn_openings", "opening_rule", "max_plies", "adjudicate",
        ],
        help_heading = "Output"
    )]
    report: Vec<PathBuf>,
    /// Rate the engines of those records in one table, whoever played whom
    #[arg(long, requires = "report", conflicts_with = "engine", help_heading = "Output")]
    pool: bool,
    /// Print no line for each game
    #[arg(long, help_heading = "Output")]
    quiet: bool,
    /// Print only the report, as JSON
    #[arg(long, help_heading = "Output")]
    json: bool,

    #[arg(long, hide = true, exclusive = true)]
    watchdog: bool,

    #[command(flatten)]
    gates: Gates,
}

pub fn run(args: MatchArgs) -> Result<ExitCode> {
    if args.watchdog {
        keep_watch();
        return Ok(ExitCode::SUCCESS);
    }
    let sprt =
        args.sprt.map(|bounds| Sprt::new(bounds, args.sprt_model, args.alpha, args.beta)).transpose()?;
    let standings = if args.report.is_empty() { play(&args, sprt)? } else { sum(&args.report, args.pool)? };
    let report = if standings.is_tournament() {
        ensure!(sprt.is_none(), "--sprt tests two engines, and these records have more");
        args.spell(&CrossTable::new(&standings))?
    } else {
        args.spell(&Summary::new(standings.sole_match().unwrap_or(&Tally::default()), sprt))?
    };
    args.after_writing(io::stdout().write_all(report.as_bytes()))?;
    if INTERRUPTED.load(Ordering::Relaxed) {
        let advice = if args.out.is_some() { "; repeat the command with --resume to go on" } else { "" };
        writeln!(io::stderr(), "interrupted{advice}")?;
        return Ok(ExitCode::from(INTERRUPTED_STATUS));
    }
    let failures = args.gates.failures(&standings, sprt);
    for failure in &failures {
        args.after_writing(writeln!(io::stderr(), "failed: {failure}"))?;
    }
    Ok(if failures.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn play(args: &MatchArgs, sprt: Option<Sprt>) -> Result<Standings> {
    let plan = args.plan(sprt)?;
    let games = plan.games.map(|games| games.saturating_mul(plan.pairings.count()));
    let halt = Halt::new();
    let signalled = halt.clone();
    // Without a handler the signal simply kills us, which loses only the report.
    let _ = ctrlc::try_set_handler(move || {
        INTERRUPTED.store(true, Ordering::Relaxed);
        signalled.raise();
    });
    let prepared = match Match::prepare(plan, &halt) {
        Err(_) if halt.is_raised() => return Ok(Standings::default()),
        prepared => prepared?,
    };
    let progress = Progress::new(games, prepared.standings().games(), sprt, !args.quiet && !args.json);
    prepared.play(|record, standings| Ok(args.after_writing(progress.show(record, standings))?))
}

fn sum(records: &[PathBuf], is_pool: bool) -> Result<Standings> {
    let mut standings = if is_pool { Standings::pool() } else { Standings::default() };
    for path in records {
        for note in standings.add_file(path)? {
            despite_closed_pipe(writeln!(io::stderr(), "warning: {note}"))?;
        }
    }
    ensure!(standings.games() > 0, "there is no game to report on");
    Ok(standings)
}

impl MatchArgs {
    fn plan(&self, sprt: Option<Sprt>) -> Result<MatchPlan> {
        let engines = self.roster.0.len();
        ensure!(engines >= 2, "a match needs --engine twice or more, and this call has {engines}");
        ensure!(engines == 2 || sprt.is_none(), "--sprt tests two engines, and this call has {engines}");
        self.opening_rule.map_or(Ok(()), |rule| rule.check(self.game))?;
        let if_present = match (self.resume, self.overwrite) {
            (true, _) => IfPresent::Resume,
            (_, true) => IfPresent::Overwrite,
            _ => IfPresent::Refuse,
        };
        Ok(MatchPlan {
            game: self.game,
            entrants: (0..engines).map(|place| self.entrant(place)).collect::<Result<_>>()?,
            pairings: Pairings::new(engines, self.gauntlet),
            openings: self.openings()?,
            games: self.games.or(sprt.is_none().then_some(USUAL_GAMES)),
            concurrency: self.concurrency.into(),
            rules: HouseRules {
                margin: self.margin.map(|margin| Duration::from_millis(margin.into())),
                max_plies: self.max_plies.map(|plies| plies as usize),
                adjudicate: self.adjudicate.then_some(self.adjudicate_nodes),
                opening_rule: self.opening_rule,
            },
            sprt,
            record: self.out.clone().map(|path| (path, if_present)),
        })
    }

    fn openings(&self) -> Result<Openings> {
        let are_offers = self.opening_rule.is_some();
        if let Some(path) = &self.openings {
            let (seed, column, only_draws) = (self.seed, self.column.clone(), self.drawn_openings);
            return Openings::from_file(
                path,
                self.game,
                OpeningSelection { seed, column, only_draws, are_offers },
            );
        }
        let (seed, plies) =
            (self.seed.unwrap_or(0), self.opening_plies.map(usize::from).or(are_offers.then_some(0)));
        ensure!(
            !are_offers || matches!(plies, Some(0 | 3)),
            "under swap2 an opening stands for the offer, so --opening-plies must be 3 or 0"
        );
        if self.drawn_openings {
            return Openings::generated_draws(self.game, seed, plies);
        }
        Ok(Openings::generated(self.game, seed, plies))
    }

    fn entrant(&self, place: usize) -> Result<Entrant> {
        let (command, own) = &self.roster.0[place];
        let by_place = [&self.first[..], &self.second[..]].get(place).copied().unwrap_or_default();
        let mut spec = EngineSpec::new(command, self.timeout)?;
        self.option.iter().for_each(|option| spec.set(option.clone()));
        let limit = self.tc.or(self.movetime).or(self.depth).or(self.nodes).unwrap_or(USUAL_LIMIT);
        entrant::customise(Entrant { spec, name: None, limit }, &[own, by_place].concat())
    }

    fn spell(&self, report: &(impl Serialize + ToString)) -> Result<String> {
        Ok(if self.json { serde_json::to_string(report)? + "\n" } else { report.to_string() })
    }

    /// A closed pipe ends a match quietly, unless that would pass for a success.
    fn after_writing(&self, written: io::Result<()>) -> io::Result<()> {
        if self.gates.are_set() { despite_closed_pipe(written) } else { written }
    }
}

fn bounds(text: &str) -> Result<[f64; 2]> {
    let (low, high) = text.split_once(',').unwrap_or_default();
    let read = low.trim().parse().ok().zip(high.trim().parse().ok());
    read.map(Into::into).context("expected ELO0,ELO1, such as 0,10")
}
