//! `inarow tree`

mod drawing;

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use anyhow::Result;
use drawing::Drawing;
use inarow_core::platform::search_thread;
use inarow_core::search::{SearchTree, TreeRequest};

use super::data::one_to;
use super::input::NotationArgs;
use super::output::refuse;

/// Draw the tree of minimax or alpha-beta, with its values, windows and cut-offs
#[derive(clap::Args)]
#[command(after_help = "Example:\n  inarow tree 'b2 a1 c3 a3' --game tictactoe --depth 2")]
pub struct TreeArgs {
    /// The position, as a line of `solve`; `-` is the empty board
    position: String,
    #[command(flatten)]
    spelling: NotationArgs,
    /// The search
    #[arg(long, default_value = "alphabeta", ignore_case = true, value_parser = ["minimax", "alphabeta"])]
    algorithm: String,
    /// Search this many plies deep
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = clap::value_parser!(u32).range(1..=1000))]
    depth: u32,
    /// Score all wins alike, however quick, as most textbooks do
    #[arg(long)]
    no_win_distance: bool,
    /// The form of the tree: indented, for Graphviz, or as nested objects
    #[arg(long, default_value = "text", ignore_case = true, value_parser = ["text", "dot", "json"])]
    output: String,
    /// Refuse a tree of more nodes than this
    #[arg(long, value_name = "NODES", default_value_t = 100_000, value_parser = one_to(2_000_000))]
    max_size: usize,
}

pub fn run(args: TreeArgs) -> Result<ExitCode> {
    // A line of the longest game needs more stack than some systems give the main thread.
    search_thread().spawn(move || search_and_write(&args))?.join().expect("the search does not panic")
}

fn search_and_write(args: &TreeArgs) -> Result<ExitCode> {
    let request = TreeRequest {
        prunes: args.algorithm.eq_ignore_ascii_case("alphabeta"),
        win_distance: !args.no_win_distance,
        depth: args.depth,
        max_size: args.max_size as u64,
    };
    let search = || -> Result<_> {
        let position = args.spelling.notation.read(args.spelling.game, &args.position)?;
        Ok(Drawing { tree: SearchTree::search(&position, request)?, position, request })
    };
    let mut out = BufWriter::new(io::stdout().lock());
    match (search(), &*args.output.to_ascii_lowercase()) {
        (Err(error), _) => return Ok(refuse(error)),
        (Ok(drawing), "dot") => drawing.write_dot(&mut out)?,
        (Ok(drawing), "json") => drawing.write_json(&mut out)?,
        (Ok(drawing), _) => drawing.write_text(&mut out)?,
    }
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}
