//! `inarow suite`

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::Result;
use inarow_arena::CaseVerdict::{Blessed, Failed, Passed, Refused, Skipped};
use inarow_arena::{Examiner, OutputFile, Suite, bless, junit_xml, limit};
use inarow_core::framework::Limits;
use indicatif::ProgressBar;

use super::input::DialectArgs;
use super::limits::LimitArgs;
use super::output::{print_despite_closed_pipe as print, tell};

/// Check an engine's moves against files of positions with known answers
///
/// A case with no limit of its own gets that of the command, or else is solved.
#[derive(clap::Args)]
#[command(
    group = clap::ArgGroup::new("limit").args(["movetime", "depth", "nodes"]),
    after_help = "Example:\n  echo 'connect4; moves 3 3 4; bm 2 5; depth 8' > my.suite && inarow suite my.suite"
)]
pub struct SuiteArgs {
    /// A case a line: GAME; moves M... or fen FEN; bm M... or am M...; score S or result R; a limit; id TEXT
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Another engine's command, split into words without a shell [default: this program]
    #[arg(long, value_name = "CMD")]
    engine: Option<String>,
    #[command(flatten)]
    dialect: DialectArgs,
    #[command(flatten)]
    limits: LimitArgs,
    /// How long to wait for an answer that no movetime bounds
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = limit::timeout)]
    timeout: Duration,
    /// Leave out the cases of a higher grade than this
    #[arg(long, value_name = "N")]
    grade: Option<u32>,
    /// Rewrite the cases that fail, or expect nothing yet, to expect today's answers
    #[arg(long)]
    bless: bool,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
}

pub fn run(args: SuiteArgs) -> Result<ExitCode> {
    let mut suites = args.files.iter().map(|path| Suite::read(path)).collect::<Result<Vec<_>>>()?;
    suites
        .iter_mut()
        .for_each(|suite| suite.entries.retain(|entry| entry.grade() <= args.grade.or(entry.grade())));
    let claim =
        |path| OutputFile::claim(path, "a JUnit report", |head| head.contains("<testsuite"), &args.files);
    let junit = args.junit.as_deref().map(claim).transpose()?;
    let mut spec = args.dialect.engine(args.engine.as_deref(), args.timeout)?;
    spec.limits = args.limits.or(Limits::solve());
    let mut examiner = Examiner::start(spec, args.bless)?;

    let bar = ProgressBar::new(suites.iter().map(|suite| suite.entries.len() as u64).sum());
    let (mut results, mut counts) = (Vec::new(), [0; 5]);
    for suite in &suites {
        let (path, mut checked) = (suite.path.display(), Vec::new());
        if let Some(line) = suite.line_of_mixed_counts() {
            let warning = "'pons' counts columns from 1, but 'bm 3' from 0; 'bm pons 4' is the same move";
            bar.suspend(|| tell(&format!("{path}:{line}: warning: {warning}")));
        }
        for entry in &suite.entries {
            let result = examiner.check(entry)?;
            counts[result.verdict as usize] += 1;
            if result.verdict != Passed {
                let label = ["", "FAILED", "blessed", "skipped", "error"][result.verdict as usize];
                let id = entry.id.as_ref().map(|id| format!(" ({id})")).unwrap_or_default();
                // `FILE:LINE:` comes first, as editors expect.
                bar.suspend(|| print(&format!("{path}:{}: {label}{id}: {}\n", entry.line, result.text)))?;
            }
            checked.push(result);
            bar.inc(1);
        }
        bless(&suite.path, &checked)?;
        results.push((suite, checked));
    }
    bar.finish_and_clear();
    junit.map_or(Ok(()), |junit| junit.write(junit_xml(&results)))?;

    let mut grades = BTreeMap::<u32, Vec<bool>>::new();
    for result in results.iter().flat_map(|(_, checked)| checked).filter(|result| result.verdict != Skipped) {
        result
            .entry
            .grade()
            .inspect(|&grade| grades.entry(grade).or_default().push(result.verdict == Passed));
    }
    for (grade, passes) in grades {
        print(&format!(
            "grade {grade}: {} of {}\n",
            passes.iter().filter(|&&passed| passed).count(),
            passes.len()
        ))?;
    }
    let [passed, failed, blessed, skipped, refused] =
        [Passed, Failed, Blessed, Skipped, Refused].map(|it| counts[it as usize]);
    let others = [(blessed, "blessed"), (skipped, "skipped"), (refused, "refused")].into_iter();
    let others: String =
        others.filter(|&(count, _)| count > 0).map(|(count, label)| format!(", {count} {label}")).collect();
    print(&format!("{passed} passed, {failed} failed{others}\n"))?;
    // A run that could check nothing must not look like a pass.
    Ok(if failed + refused == 0 && passed + blessed > 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
