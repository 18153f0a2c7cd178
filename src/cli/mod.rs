//! The command line: a file per subcommand.

mod analyse;
mod bench;
mod book;
mod check;
mod completions;
mod data;
mod dialect;
mod gui;
mod limits;
mod matches;
mod output;
mod play;
mod prove;
mod review;
mod serve;
mod solve;
mod status;
mod suite;
mod tree;
mod verify;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use review::{ReviewArgs, run_review};

use inarow_arena::OwnProgram;

/// An engine and exact solver for Connect Four, tic-tac-toe, Gomoku and Renju.
///
/// With no subcommand it is the engine: it reads commands on standard input. Send it `help`.
#[derive(Parser)]
#[command(
    name = "inarow",
    version,
    args_conflicts_with_subcommands = true,
    after_help = "Example:\n  printf 'newgame connect4\\nposition moves 3 3 4\\ngo depth 8\\n' | inarow"
)]
struct Cli {
    #[command(flatten)]
    serve: serve::ServeArgs,
    #[command(subcommand)]
    command: Option<CliCommand>,
}

#[derive(Subcommand)]
enum CliCommand {
    Solve(solve::SolveArgs),
    #[command(alias = "analyze")]
    Analyse(analyse::AnalyseArgs),
    Review(ReviewArgs),
    Prove(prove::ProveArgs),
    Verify(verify::VerifyArgs),
    Tree(tree::TreeArgs),
    Suite(suite::SuiteArgs),
    Match(Box<matches::MatchArgs>),
    Check(check::CheckArgs),
    Play(play::PlayArgs),
    Gui(gui::GuiArgs),
    Book(book::BookArgs),
    Bench(bench::BenchArgs),
    Completions(completions::CompletionsArgs),
}

/// Runs the `inarow` command. Not part of the library's interface.
pub fn run_command_line() -> ExitCode {
    run(Cli::parse())
}

/// Runs the `inarow` command inside a host such as Python. Not part of the library's interface.
///
/// `host` with `host_arguments` must start the command again, as matches and suites need to.
pub fn run_hosted_command_line(
    host: PathBuf,
    host_arguments: Vec<String>,
    arguments: Vec<OsString>,
) -> ExitCode {
    OwnProgram { path: host, arguments: host_arguments }.declare();
    let status = run(Cli::parse_from(std::iter::once("inarow".into()).chain(arguments)));
    // The host does not know of our buffer.
    let _ = io::stdout().flush();
    status
}

/// A subcommand returns status 1 itself for a failed test or a refused line; an error is a wrong call.
fn run(cli: Cli) -> ExitCode {
    const WRONG_CALL: u8 = 2;
    env_logger::Builder::from_env(env_logger::Env::default().default_filter_or("off")).init();

    let outcome = match cli.command {
        None => serve::run(cli.serve),
        Some(CliCommand::Solve(args)) => solve::run(args),
        Some(CliCommand::Analyse(args)) => analyse::run(args),
        Some(CliCommand::Review(args)) => run_review(args),
        Some(CliCommand::Prove(args)) => prove::run(args),
        Some(CliCommand::Verify(args)) => verify::run(args),
        Some(CliCommand::Tree(args)) => tree::run_tree(args),
        Some(CliCommand::Suite(args)) => suite::run(args),
        Some(CliCommand::Match(args)) => matches::run(*args),
        Some(CliCommand::Check(args)) => check::run(args),
        Some(CliCommand::Play(args)) => play::run(args),
        Some(CliCommand::Gui(args)) => gui::run(args),
        Some(CliCommand::Book(args)) => book::run(args),
        Some(CliCommand::Bench(args)) => bench::run(args),
        Some(CliCommand::Completions(args)) => completions::run(args),
    };
    match outcome {
        Ok(status) => status,
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            // With standard error closed as well, the status is all that is left to say.
            let _ = writeln!(io::stderr(), "error: {error:#}");
            ExitCode::from(WRONG_CALL)
        }
    }
}

/// A reader such as `head` that has seen enough is no failure.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
