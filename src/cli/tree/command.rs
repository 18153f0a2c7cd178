//! The arguments, and the search that they ask for.

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use anyhow::{Context, Result};

use super::drawing::Drawing;
use super::json::write_json;
use crate::cli::data::one_to;
use crate::cli::status::refuse;
use inarow_core::game::Game;
use inarow_core::notation::Notation;
use inarow_core::platform::search_thread;
use inarow_core::search::{SearchTree, TreeRequest};

/// Draw the tree of minimax or alpha-beta, with its values, windows and cut-offs
#[derive(clap::Args)]
#[command(after_help = "Example:\n  inarow tree 'b2 a1 c3 a3' --game tictactoe --depth 2")]
pub struct TreeArgs {
    /// The position, as a line of `solve`; `-` is the empty board
    position: String,
    /// The game: NAME [WxH] [k K] [rule R]
    #[arg(long, value_name = "SPEC", default_value = "connect4")]
    game: Game,
    /// How the position is spelt
    #[arg(long, default_value = "moves", ignore_case = true)]
    notation: Notation,
    /// The search
    #[arg(long, default_value = "alphabeta", ignore_case = true)]
    algorithm: TreeAlgorithm,
    /// Search this many plies deep
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = clap::value_parser!(u32).range(1..=1000))]
    depth: u32,
    /// Score all wins alike, however quick, as most textbooks do
    #[arg(long)]
    no_win_distance: bool,
    /// The form of the tree
    #[arg(long, default_value = "text", ignore_case = true)]
    output: TreeForm,
    /// Refuse a tree of more nodes than this
    #[arg(long, value_name = "NODES", default_value_t = 100_000, value_parser = one_to(2_000_000))]
    max_size: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum TreeAlgorithm {
    Minimax,
    Alphabeta,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum TreeForm {
    /// Indented, a node a line
    Text,
    /// For Graphviz
    Dot,
    /// Nested objects
    Json,
}

pub fn run_tree(args: TreeArgs) -> Result<ExitCode> {
    // A line of the longest game needs more stack than some systems give the main thread.
    let thread = search_thread().spawn(move || search_and_write(&args)).context("cannot start the search")?;
    thread.join().expect("the search does not panic")
}

fn search_and_write(args: &TreeArgs) -> Result<ExitCode> {
    let position = match args.notation.read(args.game, &args.position) {
        Ok(position) => position,
        Err(error) => return Ok(refuse(&error.to_string())),
    };
    let request = TreeRequest {
        prunes: args.algorithm == TreeAlgorithm::Alphabeta,
        win_distance: !args.no_win_distance,
        depth: args.depth,
        max_size: args.max_size as u64,
    };
    let tree = match SearchTree::search(&position, request) {
        Ok(tree) => tree,
        Err(error) => return Ok(refuse(&error.to_string())),
    };
    let mut out = BufWriter::new(io::stdout().lock());
    let drawing = Drawing { tree: &tree, position: &position, request };
    match args.output {
        TreeForm::Text => drawing.write_text(&mut out)?,
        TreeForm::Dot => drawing.write_dot(&mut out)?,
        TreeForm::Json => write_json(&tree, &position, request, &mut out)?,
    }
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}
