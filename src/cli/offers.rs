//! `inarow offers`

use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Result, ensure};
use inarow_core::engine::Session;
use inarow_core::framework::{Chances, Limits, Line};
use inarow_core::game::{Game, OpeningRule, Player, Position, spaced};
use inarow_core::notation::read_pasted;
use inarow_core::solve::{DEFAULT_HASH_MB, MAX_HASH_MB, MAX_THREADS};
use inarow_study::words::score_phrase;
use serde_json::json;

use super::data::{Output, one_to};
use super::interrupt::stopped_by_ctrl_c;
use super::limits::LimitArgs;
use super::output::{refuse, succeed, table_row};

const FIELDS: &str = "n,move,equal,score,win,draw,loss,level,pv";
/// A game is level while Black's chances are within so many per cent of one half.
const LEVEL: u32 = 5;
/// The text shows so many moves of a line.
const LINE_MOVES: usize = 8;

/// Rank the distinct fifth moves after four stones, and say for how many offers the game is level; by default, for 10 s
#[derive(clap::Args)]
#[command(after_help = "Example:\n  inarow offers 'h8 h9 i9 g7' --count 8 --nodes 50000")]
pub struct OffersArgs {
    /// The four stones, as moves, a pos string or a FEN
    #[arg(required = true, value_name = "POSITION")]
    position: Vec<String>,
    /// The game: NAME [WxH] [k K] [rule R]
    #[arg(long, value_name = "SPEC", default_value = "renju")]
    game: Game,
    /// How many of the best moves to list; a large number lists all, each less deeply
    #[arg(long, value_name = "N", default_value_t = OpeningRule::MOST_OFFERS, value_parser = one_to(1000))]
    count: usize,
    #[command(flatten)]
    limits: LimitArgs,
    /// The number of threads [default: all cores]
    #[arg(long, value_name = "N", value_parser = one_to(MAX_THREADS))]
    threads: Option<usize>,
    /// The size of the table
    #[arg(long, value_name = "MB", default_value_t = DEFAULT_HASH_MB, value_parser = one_to(MAX_HASH_MB))]
    hash: usize,
    /// A table with a verdict, or a row for each move
    #[arg(
        long,
        default_value = "text",
        ignore_case = true,
        hide_possible_values = true,
        value_name = "text|csv|jsonl"
    )]
    output: Output,
}

pub fn run(args: OffersArgs) -> Result<ExitCode> {
    OpeningRule::Rif
        .check(args.game)
        .map_err(|error| anyhow::anyhow!(error.0.replacen("rif", "an offer", 1)))?;
    let position = match four_stones(args.game, &args.position.join(" ")) {
        Ok(position) => position,
        Err(error) => return Ok(refuse(error)),
    };
    let mut session = Session::default();
    session.set_hash(args.hash);
    let cores = || std::thread::available_parallelism().map_or(1, usize::from);
    session.settings_mut().threads = args.threads.unwrap_or_else(cores);
    // Ctrl-C ends the search, and what it has found is printed.
    let limits = args.limits.or(Limits::movetime(Duration::from_secs(10)));
    let report = session.rank_offers(&position, args.count, &limits, &stopped_by_ctrl_c(), drop);

    let percent = |line: &Line| Chances::of(line.score.value, &position).percent();
    let imbalance = |line: &Line| percent(line).abs_diff(50);
    let mut text = match args.output {
        Output::Csv => format!("{FIELDS}\n"),
        Output::Jsonl => String::new(),
        Output::Text => {
            let name = position.opening_name().map(|name| format!("{name}: ")).unwrap_or_default();
            let (listed, all, depth) = (report.lines.len(), position.distinct_offers().len(), report.depth);
            format!(
                "{name}the best {listed} of {all} distinct fifth moves, at depth {depth}\n  n  move     Black  score            line\n"
            )
        }
    };
    for (line, n) in report.lines.iter().zip(1..) {
        let first = line.moves[0].cell();
        let mut equal = position.equal_offers(first);
        equal.retain(|&cell| cell != first);
        equal.sort();
        equal.dedup();
        text += &if args.output == Output::Text {
            let cells = spaced([first].iter().chain(&equal)).replace(' ', "=");
            let moves = spaced(line.moves.iter().skip(1).take(if line.score.mate().is_some() {
                usize::MAX
            } else {
                LINE_MOVES
            }));
            format!("{n:>3}  {cells:<9} {:>3}%  {:<16} {moves}", percent(line), score_phrase(line.score))
                .trim_end()
                .to_string()
                + "\n"
        } else {
            let Chances { win, draw, loss } = Chances::of(line.score.value, &position);
            let (score, is_level) = (line.score.to_string(), imbalance(line) <= LEVEL);
            let row = json!([n, first, spaced(equal), score, win, draw, loss, is_level, spaced(&line.moves)]);
            table_row(FIELDS, &row, args.output == Output::Csv)
        };
    }
    if args.output == Output::Text {
        let numbered = || report.lines.iter().zip(1..);
        let level: Vec<u32> =
            numbered().filter(|(line, _)| imbalance(line) <= LEVEL).map(|(_, n)| n).collect();
        text += &match (&level[..], numbered().min_by_key(|(line, _)| imbalance(line))) {
            ([n], _) => format!("Level for n = {n}.\n"),
            ([first, .., last], _) => format!("Level for n = {first} to {last}.\n"),
            (_, nearest) => nearest.map_or(String::new(), |(line, n)| {
                format!("Level for none of these n. The nearest is {n}, with {}% for Black.\n", percent(line))
            }),
        };
    }
    succeed(&text)
}

fn four_stones(game: Game, text: &str) -> Result<Position> {
    let position = read_pasted(game, text)?;
    let count = position.stone_count();
    ensure!(count == 4, "the position has {count} stones; expected the first 4");
    let blacks = game.cells().filter(|&cell| position.stone(cell) == Some(Player::X)).count();
    ensure!(
        blacks == 2 && position.to_move() == Player::X,
        "expected two stones of each side, and Black to move"
    );
    Ok(position)
}
