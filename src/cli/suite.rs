//! `inarow suite`

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressFinish};

use super::dialect::DialectArgs;
use super::output::despite_closed_pipe;
use inarow_arena::limit;
use inarow_arena::{CaseVerdict, Checked, EngineSpec, Examiner, Limit, Suite, bless, write_junit};

/// Check an engine's moves against files of positions with known answers
#[derive(clap::Args)]
#[command(
    group = clap::ArgGroup::new("limit").args(["movetime", "depth", "nodes"]),
    after_help = "Example:\n  echo 'connect4; moves 3 3 4; bm 2 5; depth 8' > my.suite && inarow suite my.suite"
)]
pub struct SuiteArgs {
    /// A case a line: GAME; moves M... or fen FEN; bm M... or am M...; score S; a limit; id TEXT
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Another engine's command, split into words without a shell [default: this program]
    #[arg(long, value_name = "CMD")]
    engine: Option<String>,
    #[command(flatten)]
    dialect: DialectArgs,
    /// Milliseconds for each case that has no limit of its own [default: solve it]
    #[arg(long, value_name = "MS", value_parser = Limit::movetime)]
    movetime: Option<Limit>,
    /// Plies of search for each such case
    #[arg(long, value_name = "N", value_parser = Limit::depth)]
    depth: Option<Limit>,
    /// Nodes for each such case
    #[arg(long, value_name = "N", value_parser = Limit::nodes)]
    nodes: Option<Limit>,
    /// How long to wait for an answer that no movetime bounds
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = limit::timeout)]
    timeout: Duration,
    /// Rewrite the cases that fail, or expect nothing yet, to expect today's answers
    #[arg(long)]
    bless: bool,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
}

pub fn run(args: SuiteArgs) -> Result<ExitCode> {
    let suites = args.files.iter().map(|path| Suite::read(path)).collect::<Result<Vec<_>>>()?;
    let limit = args.movetime.or(args.depth).or(args.nodes).unwrap_or(Limit::Solve);
    let mut examiner = Examiner::start(args.engine()?, limit, args.bless)?;
    let junit = args.junit.as_deref().map(|path| create_report(path, &args.files)).transpose()?;

    let cases = suites.iter().map(|suite| suite.entries.len() as u64).sum();
    let bar = ProgressBar::new(cases).with_finish(ProgressFinish::AndClear);
    let mut results = Vec::new();
    for suite in &suites {
        let mut checked = Vec::new();
        for entry in &suite.entries {
            let result = examiner.check(entry)?;
            if let Some(text) = describe(&suite.path, &result) {
                bar.suspend(|| print(&text))?;
            }
            checked.push(result);
            bar.inc(1);
        }
        bless(&suite.path, &checked)?;
        results.push((suite, checked));
    }
    drop(bar);

    if let Some(file) = junit {
        write_junit(BufWriter::new(file), &results).context("cannot write the JUnit file")?;
    }
    conclude(results.iter().flat_map(|(_, checked)| checked))
}

impl SuiteArgs {
    fn engine(&self) -> Result<EngineSpec> {
        Ok(self.dialect.apply(match &self.engine {
            Some(command) => EngineSpec::new(command, self.timeout)?,
            None => EngineSpec::own(self.timeout)?,
        }))
    }
}

fn create_report(path: &Path, suites: &[PathBuf]) -> Result<File> {
    // `--junit *.suite` would otherwise destroy the first suite.
    let target = fs::canonicalize(path).ok();
    let is_suite = target.is_some()
        && (path.extension().is_some_and(|extension| extension == "suite")
            || suites.iter().any(|suite| fs::canonicalize(suite).ok() == target));
    ensure!(!is_suite, "--junit would overwrite the suite {}", path.display());
    File::create(path).with_context(|| format!("cannot write {}", path.display()))
}

/// `FILE:LINE:` comes first, as editors expect.
fn describe(path: &Path, Checked { entry, verdict, .. }: &Checked) -> Option<String> {
    let (label, text) = match verdict {
        CaseVerdict::Passed => return None,
        CaseVerdict::Failed { message, board } => ("FAILED", format!("{message}\n{board}\n")),
        CaseVerdict::Blessed(line) => ("blessed", line.clone()),
        CaseVerdict::Skipped(cause) => ("skipped", cause.clone()),
        CaseVerdict::Refused(cause) => ("error", cause.clone()),
    };
    let id = entry.id.as_ref().map(|id| format!(" ({id})")).unwrap_or_default();
    Some(format!("{}:{}: {label}{id}: {text}", path.display(), entry.line))
}

fn conclude<'a>(results: impl Iterator<Item = &'a Checked<'a>>) -> Result<ExitCode> {
    let [mut passed, mut failed, mut blessed, mut skipped, mut refused] = [0; 5];
    for result in results {
        *match result.verdict {
            CaseVerdict::Passed => &mut passed,
            CaseVerdict::Failed { .. } => &mut failed,
            CaseVerdict::Blessed(_) => &mut blessed,
            CaseVerdict::Skipped(_) => &mut skipped,
            CaseVerdict::Refused(_) => &mut refused,
        } += 1;
    }
    let others = [(blessed, "blessed"), (skipped, "skipped"), (refused, "refused")];
    let others: String = others
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, label)| format!(", {count} {label}"))
        .collect();
    print(&format!("{passed} passed, {failed} failed{others}"))?;
    // A run that could check nothing must not look like a pass.
    Ok(if failed + refused == 0 && passed + blessed > 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// A closed pipe does not end the run: `suite | head` must still bless, and fail if a case does.
fn print(text: &str) -> io::Result<()> {
    despite_closed_pipe(writeln!(io::stdout(), "{text}"))
}
