//! The command line: a file per subcommand.

mod analyse;
mod book;
mod check;
mod checkpoint;
mod data;
mod diagram;
mod gui;
mod input;
mod interrupt;
mod limits;
mod matches;
mod offers;
mod output;
mod positions;
mod prove;
mod review;
mod solve;
mod suite;
mod tree;
mod verify;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use review::{ReviewArgs, run_review};

use inarow_arena::OwnProgram;
use inarow_core::game::Game;
use inarow_core::protocol::{bench_line, serve_as};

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
    /// The game to start in: NAME [WxH] [k K] [rule R] [default: connect4]
    #[arg(long, value_name = "SPEC")]
    game: Option<Game>,
    #[command(subcommand)]
    command: Option<CliCommand>,
}

#[derive(Subcommand)]
enum CliCommand {
    Solve(solve::SolveArgs),
    #[command(alias = "analyze")]
    Analyse(analyse::AnalyseArgs),
    Review(ReviewArgs),
    Offers(offers::OffersArgs),
    Positions(positions::PositionsArgs),
    Diagram(diagram::DiagramArgs),
    Prove(prove::ProveArgs),
    Verify(verify::VerifyArgs),
    Tree(tree::TreeArgs),
    Suite(suite::SuiteArgs),
    Match(Box<matches::MatchArgs>),
    Check(check::CheckArgs),
    Play(crate::terminal::PlayArgs),
    Gui(gui::GuiArgs),
    Book(book::BookArgs),
    /// Search fixed positions and print the node count, which changes only when the search does
    #[command(after_help = "Example:\n  inarow bench")]
    Bench,
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  inarow completions bash > inarow.bash && source inarow.bash")]
    Completions {
        /// The shell that will read the script
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
}

/// Runs the `inarow` command. Not part of the library's interface.
pub fn run_command_line() -> ExitCode {
    run(std::env::args_os())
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
    let status = run(std::iter::once("inarow".into()).chain(arguments));
    // The host does not know of our buffer.
    let _ = io::stdout().flush();
    status
}

/// A subcommand returns status 1 itself for a failed test or a refused line; an error is a wrong call.
fn run(arguments: impl Iterator<Item = OsString>) -> ExitCode {
    const WRONG_CALL: u8 = 2;
    let parsed = Cli::command().get_matches_from(arguments);
    let cli = Cli::from_arg_matches(&parsed).unwrap_or_else(|error| error.exit());
    env_logger::Builder::from_env(env_logger::Env::default().default_filter_or("off")).init();

    let outcome = match cli.command {
        None => serve(cli.game),
        Some(CliCommand::Solve(args)) => solve::run(args),
        Some(CliCommand::Analyse(args)) => analyse::run(args),
        Some(CliCommand::Review(args)) => run_review(args),
        Some(CliCommand::Offers(args)) => offers::run(args),
        Some(CliCommand::Positions(args)) => positions::run(args),
        Some(CliCommand::Diagram(args)) => diagram::run(args),
        Some(CliCommand::Prove(args)) => prove::run(args),
        Some(CliCommand::Verify(args)) => verify::run(args),
        Some(CliCommand::Tree(args)) => tree::run(args),
        Some(CliCommand::Suite(args)) => suite::run(args),
        Some(CliCommand::Match(args)) => matches::run(&args, parsed.subcommand().expect("it was parsed").1),
        Some(CliCommand::Check(args)) => check::run(args),
        Some(CliCommand::Play(args)) => crate::terminal::run(args),
        Some(CliCommand::Gui(args)) => gui::run(args),
        Some(CliCommand::Book(args)) => book::run(args),
        Some(CliCommand::Bench) => output::succeed(&(bench_line(inarow_core::engine::bench()) + "\n")),
        Some(CliCommand::Completions { shell }) => print_completions(shell),
    };
    match outcome {
        Ok(status) => status,
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            output::tell(&format!("error: {error:#}"));
            ExitCode::from(WRONG_CALL)
        }
    }
}

fn serve(game: Option<Game>) -> anyhow::Result<ExitCode> {
    // Piskvork talks through pipes only to a program whose name says that it can.
    let path = std::env::args_os().next().unwrap_or_default();
    let name = Path::new(&path).file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    serve_as(io::stdin(), io::stdout().lock(), game, name.starts_with("pbrain-"))?;
    Ok(ExitCode::SUCCESS)
}

fn print_completions(shell: clap_complete::Shell) -> anyhow::Result<ExitCode> {
    // The generator panics on a failed write, so it gets a buffer instead of the pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "inarow", &mut script);
    output::succeed(&String::from_utf8(script)?)
}

/// A reader such as `head` that has seen enough is no failure.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
