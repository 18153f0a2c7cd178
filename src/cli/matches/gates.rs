//! The flags that turn a result into an exit status, for CI.

use anyhow::{Result, ensure};
use inarow_arena::Report;

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Exit with status 1")]
pub struct Gates {
    /// If the test accepts ELO0
    #[arg(long, requires = "sprt")]
    fail_on_h0: bool,
    /// If the first engine scores less than this, such as 45%
    #[arg(long, value_name = "PERCENT", value_parser = percent)]
    fail_under: Option<f64>,
    /// If any engine forfeits a game
    #[arg(long)]
    fail_on_forfeit: bool,
}

impl Gates {
    /// Why the match has failed, if it has.
    pub fn failures(&self, report: &Report) -> Vec<String> {
        // A score of just the bound passes, whatever the rounding.
        let under = self
            .fail_under
            .zip(report.first_score())
            .filter(|(bound, (_, score))| score * 100.0 < bound - 1e-9);
        let failures = [
            (self.fail_on_h0 && report.accepts_h0()).then(|| "the test accepted H0".into()),
            under
                .map(|(bound, (name, score))| format!("{name} scored {:.2}%, under {bound}%", score * 100.0)),
            (self.fail_on_forfeit && report.forfeits() > 0)
                .then(|| format!("{} forfeits", report.forfeits())),
        ];
        failures.into_iter().flatten().collect()
    }
}

fn percent(text: &str) -> Result<f64> {
    let number = text.strip_suffix('%').unwrap_or(text).trim().parse().unwrap_or(f64::NAN);
    ensure!((0.0..=100.0).contains(&number), "expected a percentage from 0 to 100, such as 45%");
    // Read as a percentage, a share such as 0.45 would let every match pass.
    let is_clear = text.ends_with('%') || number == 0.0 || number > 1.0;
    ensure!(is_clear, "expected a percentage; write {:.0}% or {number}%, whichever is meant", number * 100.0);
    Ok(number)
}
