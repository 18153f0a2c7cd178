//! What a match shows while it runs.

use std::io::{self, Write};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use inarow_arena::{GameRecord, Sprt, Standings, Summary};
use inarow_core::game::Player;

/// A line a game on standard output, and a bar on standard error if that is a terminal.
pub struct Progress {
    bar: ProgressBar,
    sprt: Option<Sprt>,
    lists_games: bool,
}

impl Progress {
    pub fn new(games: Option<u64>, resumed: u64, sprt: Option<Sprt>, lists_games: bool) -> Self {
        let (bar, template) = match games {
            Some(games) => (ProgressBar::new(games), "{bar:20} {pos}/{len}, {eta} left  {wide_msg}"),
            None => (ProgressBar::no_length(), "{pos} games in {elapsed}  {wide_msg}"),
        };
        let style = ProgressStyle::with_template(template).expect("the template is well formed");
        let bar = bar.with_style(style).with_position(resumed).with_finish(ProgressFinish::AndClear);
        bar.reset_eta();
        bar.tick();
        Self { bar, sprt, lists_games }
    }

    pub fn show(&self, record: &GameRecord, standings: &Standings) -> io::Result<()> {
        let tally = standings.tally_of(record).expect("the game has been counted");
        let whose = if standings.is_tournament() { format!("{} ", tally.name()) } else { String::new() };
        let standing = format!("{whose}{}, {}", tally.score(), Summary::new(tally, self.sprt).headline());
        if self.lists_games {
            let GameRecord { number, x, o, reason, .. } = record;
            let result = match record.result.winner() {
                Some(Player::X) => "1-0",
                Some(Player::O) => "0-1",
                None => "1/2",
            };
            let detail = record.detail.as_ref().map(|detail| format!(": {detail}")).unwrap_or_default();
            let line = format!("Game {number}: {x} - {o} {result} ({reason}{detail})  {standing}\n");
            self.bar.suspend(|| io::stdout().write_all(line.as_bytes()))?;
        }
        self.bar.set_message(standing);
        self.bar.set_position(standings.games());
        Ok(())
    }
}
