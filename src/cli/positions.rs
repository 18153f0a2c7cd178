//! `inarow positions`

use std::cell::Cell;
use std::collections::HashSet;
use std::num::NonZero;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use inarow_arena::OutputFile;
use inarow_core::framework::ThreatKind;
use inarow_core::game::{Game, Move, Position};
use inarow_core::notation::{GameReader, Notation, RecordedGame};
use inarow_core::positions::{self, Candidate, Criteria, Detail, Finder, Found, Problem, Verdict};
use inarow_core::solve::MAX_THREADS;
use indicatif::ProgressBar;
use serde_json::json;

use super::data::one_to;
use super::input::{check_files, open_input};
use super::interrupt::stopped_by_ctrl_c;
use super::output::{INTERRUPTED_STATUS, check_extension, print, table_row, tell};

const FIELDS: &str = "position,game,fen,ply,to_move,result,mate,pons,exact,best,moves,source";
const USUAL_COUNT: usize = 12;

/// Find positions that fit, in seeded play or in files of games
///
/// All that is asked of a position is proven, and no two are alike under symmetry.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  inarow positions --count 30 --balanced --plies 12..30 --output csv\n  \
                        inarow positions --game renju --vcf --unique --mate 3..5 --count 6 --output html --out sheet.html")]
pub struct PositionsArgs {
    /// Files of games, as `review` reads them; `-` is standard input [default: seeded play]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The game to play, or that of files that do not name theirs: NAME [WxH] [k K] [rule R]
    #[arg(long, value_name = "SPEC")]
    game: Option<Game>,
    /// How many to find [default: 12; from files, all]
    #[arg(long, value_name = "N", value_parser = one_to(10_000_000))]
    count: Option<usize>,
    /// The same seed gives the same positions
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// The number of stones: 12, 8..20, 8.. or ..20, with both ends included
    #[arg(long, value_name = "A..B", value_parser = range)]
    plies: Option<RangeInclusive<u32>>,
    /// The result for the side to move
    #[arg(long, ignore_case = true)]
    result: Option<Verdict>,
    /// The length of the shortest win, in the winner's moves
    #[arg(long, value_name = "A..B", value_parser = range)]
    mate: Option<RangeInclusive<u32>>,
    /// Exactly one move keeps the result; with --vcf or --vct, starts such a win
    #[arg(long)]
    unique: bool,
    /// As many wins as draws and losses, in turns; no draws on a large board without gravity
    #[arg(long)]
    balanced: bool,
    /// The side to move wins by continuous fours
    #[arg(long, conflicts_with = "vct")]
    vcf: bool,
    /// The side to move wins by continuous threats
    #[arg(long)]
    vct: bool,
    /// Keep only the first N of each recorded game
    #[arg(long, value_name = "N", requires = "files", value_parser = one_to(1000))]
    per_game: Option<usize>,
    /// Give up a proof after this many nodes [default: none for connect4, 100000 on a large board]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// The form of the positions
    #[arg(long, default_value = "text", ignore_case = true)]
    output: Output,
    /// How a position is spelt, in a file of lines and in the output [default: moves]
    #[arg(long, ignore_case = true)]
    notation: Option<Notation>,
    /// Where to write them; standard output if left out or `-`
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// The number of threads [default: all cores]
    #[arg(long, value_name = "N", value_parser = one_to(MAX_THREADS))]
    threads: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Output {
    /// A position a line, as `solve` reads it
    Text,
    /// A row for each, with its value and a best move
    Csv,
    /// The same as a JSON object a line
    Jsonl,
    /// Cases for `inarow suite`
    Suite,
    /// A game for each, with the solution as its main line
    Sgf,
    /// A sheet to print, with the solutions on a page of their own
    Html,
}

fn range(text: &str) -> Result<RangeInclusive<u32>, &'static str> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    let end = |word: &str, open| if word.is_empty() { Some(open) } else { word.trim().parse().ok() };
    let ends = end(first, 0).zip(end(last.trim_start_matches('='), u32::MAX));
    let ends = ends.filter(|(first, last)| first <= last && !text.is_empty());
    ends.map(|(first, last)| first..=last).ok_or("expected N, A..B, A.. or ..B, with A at most B")
}

pub fn run(args: PositionsArgs) -> Result<ExitCode> {
    let finder = args.finder();
    finder.check().map_err(anyhow::Error::msg)?;
    check_files(&args.files)?;
    let game = args.game.unwrap_or_default();
    if args.files.is_empty() {
        args.check_game(&Position::new(game))?;
        ensure!(
            args.plies.as_ref().is_none_or(|plies| (*plies.start() as usize) < game.area()),
            "{game} is over by then; lower --plies"
        );
    }
    let path = args.out.as_deref().filter(|path| path.as_os_str() != "-");
    if let Some((path, form)) = path.zip(clap::ValueEnum::to_possible_value(&args.output)) {
        check_extension(path, form.get_name()).context("name the form with --output")?;
    }
    let is_own = |head: &str| args.is_own(head);
    let out = path
        .map(|path| OutputFile::claim(path, "plainly an earlier output of this kind", is_own, &args.files))
        .transpose()?;

    let (signals, bar, has_failed) = (stopped_by_ctrl_c(), ProgressBar::new_spinner(), Cell::new(false));
    let complain = |kind: &str, text: String| {
        has_failed.set(has_failed.get() || kind == "error");
        bar.suspend(|| tell(&format!("{kind}: {text}")));
    };
    let source: Box<dyn Iterator<Item = Candidate>> = match args.files.is_empty() {
        true => Box::new(positions::random_play(game, &finder.criteria, finder.seed)),
        false => Box::new(args.files.iter().flat_map(|path| args.positions_in(path, &complain))),
    };
    let show = |found: &Found| {
        bar.set_message(format!("{} kept of {} positions", found.problems.len(), found.examined))
    };
    let Found { problems, examined, results: [wins, draws, losses] } = finder.find(source, &signals, show)?;
    bar.finish_and_clear();

    let games: HashSet<_> = problems.iter().map(|problem| problem.position.game()).collect();
    if games.len() > 1 && args.output == Output::Text {
        complain("warning", "the positions are of several games, which --output csv would name".into());
    }
    if problems.len() < finder.count.filter(|_| args.files.is_empty()).unwrap_or(1) {
        let results = format!(" ({wins} wins, {draws} draws and {losses} losses)");
        let results = if args.balanced { &results } else { "" };
        complain(
            "error",
            format!("found only {} among {examined} different positions{results}", problems.len()),
        );
    }
    if !problems.is_empty() {
        let text = args.write(&problems);
        out.map_or_else(|| Ok(print(&text)?), |out| out.write(&text))?;
    }
    Ok(if signals.is_stopped() { INTERRUPTED_STATUS } else { has_failed.get().into() }.into())
}

impl PositionsArgs {
    fn finder(&self) -> Finder {
        let criteria = Criteria {
            plies: self.plies.as_ref().map(|plies| *plies.start() as usize..=*plies.end() as usize),
            result: self.result,
            mate: self.mate.clone(),
            threats: self.threats(),
            unique: self.unique,
            nodes: self.nodes,
            detail: match self.output {
                Output::Text => Detail::Position,
                Output::Csv | Output::Jsonl => Detail::Score,
                Output::Suite | Output::Sgf | Output::Html => Detail::Solution,
            },
        };
        Finder {
            criteria,
            count: self.count.or(self.files.is_empty().then_some(USUAL_COUNT)),
            balanced: self.balanced,
            per_game: self.per_game,
            seed: self.seed,
            threads: self
                .threads
                .unwrap_or_else(|| std::thread::available_parallelism().map_or(1, NonZero::get)),
        }
    }

    fn threats(&self) -> Option<ThreatKind> {
        self.vcf.then_some(ThreatKind::Vcf).or(self.vct.then_some(ThreatKind::Vct))
    }

    fn spell(&self, position: &Position) -> Result<String> {
        Ok(self.notation.unwrap_or(Notation::Moves).write(position)?)
    }

    /// Says why no position of a game that begins at `start` can be examined, or written.
    fn check_game(&self, start: &Position) -> Result<()> {
        self.threats().map_or(Ok(()), |kind| kind.check(start.game()))?;
        if self.output == Output::Text { self.spell(start).map(drop) } else { Ok(()) }
    }

    /// The positions of each game in a file. A game that is of no use is passed over with a complaint.
    fn positions_in<'a>(
        &'a self,
        path: &'a Path,
        complain: &'a impl Fn(&str, String),
    ) -> impl Iterator<Item = Candidate> + 'a {
        let games =
            open_input(path).and_then(|(file, _)| Ok(GameReader::new(file, self.game, self.notation)?));
        let games = games.map_err(|error| complain("error", format!("{}: {error:#}", path.display())));
        let mut told = HashSet::new();
        let read = move |(game, number): (Result<RecordedGame, _>, u64)| {
            let place = format!("{}, game {number}", path.display());
            let game = game.map_err(|error| complain("error", format!("{place}: {error}"))).ok()?;
            let refusal = self.check_game(game.start()).err().map(|error| format!("left out, as {error}"));
            for warning in game.warnings.iter().chain(&refusal).filter(|&it| told.insert(it.clone())) {
                complain("warning", format!("{place}: {warning}"));
            }
            // A sheet that is handed out should not show the folders of its maker.
            let name =
                path.file_name().filter(|_| self.output != Output::Csv && self.output != Output::Jsonl);
            let source = name.map_or(place, |name| format!("{}, game {number}", name.display()));
            refusal.is_none().then(|| positions::positions_of(game.main_line(), source))
        };
        games.into_iter().flatten().zip(1..).filter_map(read).flatten()
    }

    fn write(&self, problems: &[Problem]) -> String {
        let row = |problem: &Problem| {
            let Problem { position, score, line, moves, source, .. } = problem;
            let pons = score
                .and_then(|score| score.pons(position.empty_count()))
                .filter(|_| position.game().has_gravity());
            let moves =
                (!moves.is_empty()).then(|| moves.iter().map(Move::to_string).collect::<Vec<_>>().join(" "));
            let values = json!([
                self.spell(position).ok(),
                position.game().to_string(),
                position.fen(),
                position.stone_count(),
                position.to_move().letter(),
                problem.result().map(Verdict::name),
                score.and_then(|score| score.mate()),
                pons,
                score.is_some_and(|score| score.exact),
                line.first().map(Move::to_string),
                moves,
                (!source.is_empty()).then_some(source),
            ]);
            table_row(FIELDS, &values, self.output == Output::Csv)
        };
        match self.output {
            Output::Text => {
                problems.iter().filter_map(|it| Some(self.spell(&it.position).ok()? + "\n")).collect()
            }
            Output::Csv => format!("{FIELDS}\n{}", problems.iter().map(row).collect::<String>()),
            Output::Jsonl => problems.iter().map(row).collect(),
            Output::Suite => positions::to_suite(problems),
            Output::Sgf => positions::to_sgf(problems),
            Output::Html => positions::to_html(problems),
        }
    }

    /// Whether a file that begins with `head` may be replaced. Bare lines of text could be anybody's, so they may not.
    fn is_own(&self, head: &str) -> bool {
        match self.output {
            Output::Text => false,
            Output::Csv => head.starts_with(FIELDS),
            Output::Jsonl => head.starts_with("{\"position\":") && head.contains(",\"source\":"),
            Output::Suite => head.starts_with(positions::SUITE_HEADING),
            // What the study board saves has more in its root node.
            Output::Sgf => head.starts_with("(;") && head.contains(&format!("{}]\n", positions::SGF_CREDIT)),
            Output::Html => head.contains("content=\"inarow positions\""),
        }
    }
}
