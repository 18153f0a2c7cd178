//! The flags that turn a result into an exit status, for CI.

use anyhow::{Result, ensure};

use inarow_arena::{Sprt, Standings, Summary};

#[derive(clap::Args)]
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
    pub fn are_set(&self) -> bool {
        self.fail_on_h0 || self.fail_under.is_some() || self.fail_on_forfeit
    }

    /// Why the match has failed, if it has.
    pub fn failures(&self, standings: &Standings, sprt: Option<Sprt>) -> Vec<String> {
        let mut failures = Vec::new();
        if self.fail_on_h0
            && standings.sole_match().is_some_and(|tally| Summary::new(tally, sprt).accepts_h0())
        {
            failures.push("the test accepted H0".into());
        }
        // A score of just the bound passes, whatever the rounding.
        if let Some(bound) = self.fail_under
            && let Some((name, score)) = standings.first_score()
            && score * 100.0 < bound - 1e-9
        {
            failures.push(format!("{name} scored {:.2}%, which is under {bound}%", score * 100.0));
        }
        if self.fail_on_forfeit && standings.forfeits() > 0 {
            failures.push(format!("{} of the games ended in a forfeit", standings.forfeits()));
        }
        failures
    }
}

fn percent(text: &str) -> Result<f64> {
    let number = text.strip_suffix('%').unwrap_or(text).trim().parse().unwrap_or(f64::NAN);
    ensure!((0.0..=100.0).contains(&number), "expected a percentage from 0 to 100, such as 45%");
    // Read as a percentage, a share such as 0.45 would let every match pass.
    ensure!(
        text.ends_with('%') || number == 0.0 || number > 1.0,
        "expected a percentage; write {:.0}% or {number}%, whichever is meant",
        number * 100.0
    );
    Ok(number)
}
