//! `inarow diagram`

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use inarow_arena::OutputFile;
use inarow_core::diagram::Diagram;
use inarow_core::notation::Notation;

use super::input::NotationArgs;
use super::output::{check_extension, refuse, succeed};

/// Draw a position as SVG, with its moves numbered
#[derive(clap::Args)]
#[command(after_help = "Example:\n  inarow diagram 'h8 i9 h9' --game renju --mark h10=A --out board.svg")]
pub struct DiagramArgs {
    /// The position, as a line of `solve`; `-` is the empty board
    position: String,
    #[command(flatten)]
    spelling: NotationArgs,
    /// Number only the last N moves [default: all]
    #[arg(long, value_name = "N")]
    numbers: Option<usize>,
    /// Put a ring on a cell, or a short label: h8, h8=A. With gravity, a column means its next free cell
    #[arg(long, value_name = "CELL[=LABEL]")]
    mark: Vec<String>,
    /// Where to write it; standard output if left out or `-`
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

pub fn run(args: DiagramArgs) -> Result<ExitCode> {
    let NotationArgs { game, notation } = args.spelling;
    let mut diagram = match notation.read(game, &args.position) {
        Ok(position) => Diagram::new(position),
        Err(error) => return Ok(refuse(error)),
    };
    diagram.numbered = args.numbers.unwrap_or(usize::MAX);
    diagram.first_column = usize::from(notation == Notation::Pons);
    for mark in &args.mark {
        let (place, label) = mark.split_once('=').unwrap_or((mark, ""));
        diagram.mark(place, label)?;
    }
    let svg = format!("{diagram}\n");
    let Some(path) = args.out.filter(|path| path.as_os_str() != "-") else { return succeed(&svg) };
    check_extension(&path, "svg")?;
    OutputFile::claim(&path, "a diagram", Diagram::is_own, &[])?.write(svg)?;
    Ok(ExitCode::SUCCESS)
}
