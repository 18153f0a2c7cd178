//! What `INFO` lines have said, and the limits that follow from it.

use std::time::Duration;

use crate::common::{Clock, Limits};
use crate::game::{Rule, excerpt};
use crate::notation::gomocup_rule;
use crate::protocol::words::{DEEPEST, integer, milliseconds};
use crate::solve::{DEFAULT_HASH_MB, MAX_HASH_MB, MAX_THREADS};

/// The `time_left` of a game with no clock.
const ENDLESS: i64 = i32::MAX as i64;

/// No search of a large board gets this deep, or goes this fast on one thread.
const UNREACHABLE_DEPTH: usize = 99;
const MOST_NODES_PER_MS: u128 = 20_000;

/// How long a search that has run for `elapsed` may take in all, after this `INFO` line.
pub(super) fn time_cap(key: &str, value: &str, elapsed: Duration) -> Option<Duration> {
    let time = integer(value).filter(|&time| time < ENDLESS).map(milliseconds)?;
    match key {
        "timeout_turn" => Some(time),
        "time_left" => Some(elapsed + time / 3),
        _ => None,
    }
}

#[derive(Default)]
pub(super) struct Info {
    turn_time: Option<Duration>,
    match_time: Option<Duration>,
    time_left: Option<i64>,
    /// Since the game began or `time_left` was told, for managers that do not tell it before each move.
    spent: Duration,
    /// The part of this turn that went on choosing a colour.
    pub spent_choosing: Duration,
    increment: Duration,
    depth: Option<u32>,
    nodes: Option<u64>,
    threads: usize,
    memory_mb: Option<usize>,
    hash_mb: Option<usize>,
    rule: Option<i64>,
    has_met_piskvork: bool,
    pub seed: u64,
    pub ponders: bool,
    pub shows_detail: bool,
    /// `INFO` is never answered, so a fault waits for the next request for a move.
    pub complaint: Option<String>,
}

impl Info {
    /// Unknown keys are ignored, as the protocol asks.
    pub fn set(&mut self, key: &str, value: &str) {
        let Some(number) = integer(value) else {
            if Self::default().set_number(key, 0) {
                self.complaint =
                    Some(format!("INFO {key} '{}' was ignored; expected a number", excerpt(value)));
            }
            return;
        };
        self.set_number(key, number);
    }

    /// Returns whether the key is known.
    fn set_number(&mut self, key: &str, number: i64) -> bool {
        let positive = (number > 0).then_some(number);
        let megabytes =
            |shift: u32| positive.map(|size| usize::try_from(size >> shift).unwrap_or(usize::MAX));
        match key {
            "timeout_turn" => self.turn_time = Some(milliseconds(number)),
            "timeout_match" => self.match_time = positive.map(milliseconds),
            "time_left" => (self.time_left, self.spent) = (Some(number), Duration::ZERO),
            "time_increment" => self.increment = milliseconds(number),
            "max_depth" => self.depth = positive.map(|plies| plies.min(DEEPEST) as u32),
            "max_node" => self.nodes = positive.map(|nodes| nodes as u64),
            "thread_num" => self.threads = number.clamp(1, MAX_THREADS as i64) as usize,
            "max_memory" => self.memory_mb = megabytes(20),
            "hash_size" => self.hash_mb = megabytes(10),
            "rule" => self.rule = Some(number),
            "seed" => self.seed = number as u64,
            "game_type" => self.has_met_piskvork = true,
            "pondering" => self.ponders = number != 0,
            "show_detail" => self.shows_detail = number != 0,
            _ => return false,
        }
        true
    }

    pub fn start_game(&mut self) {
        // A `time_left` that nothing was spent from came just before `START`, and is for this game.
        if !std::mem::take(&mut self.spent).is_zero() {
            self.time_left = None;
        }
    }

    pub fn spend(&mut self, time: Duration) {
        self.spent_choosing = Duration::ZERO;
        self.spent = (self.spent + time).saturating_sub(self.increment).max(Duration::from_nanos(1));
    }

    pub fn limits(&self, empty_cells: usize) -> Limits {
        let budget = match self.time_left {
            Some(time) => (time < ENDLESS).then(|| milliseconds(time)),
            None => self.match_time,
        };
        let clock = budget.map(|budget| Clock::new(budget.saturating_sub(self.spent), self.increment));
        // A limit of depth or nodes turns the solvers off, so one that the time puts out of reach is dropped.
        let time = [self.turn_time, budget].into_iter().flatten().min();
        let depth = self
            .depth
            .filter(|&depth| time.is_none() || (depth as usize) < empty_cells.min(UNREACHABLE_DEPTH));
        let most_nodes =
            time.map_or(u128::MAX, |time| time.as_millis() * MOST_NODES_PER_MS * self.threads() as u128);
        let nodes = self.nodes.filter(|&nodes| u128::from(nodes) < most_nodes);
        let movetime = self.turn_time.map(|time| time.saturating_sub(self.spent_choosing));
        Limits { depth, nodes, movetime, clock, is_ceiling: true, ..Limits::default() }
    }

    pub fn threads(&self) -> usize {
        self.threads.max(1)
    }

    /// `max_memory` bounds the whole process, so the table takes it all but room for the rest.
    pub fn hash_mb(&self) -> usize {
        const ALL_BUT_THE_TABLE_MB: usize = 32;
        let room = self.memory_mb.map_or(usize::MAX, |total| total.saturating_sub(ALL_BUT_THE_TABLE_MB));
        /// More would only add page faults at the usual clocks.
        const AMPLE_MB: usize = 1024;
        let usual = if self.memory_mb.is_some() { AMPLE_MB } else { DEFAULT_HASH_MB };
        self.hash_mb.unwrap_or(usual).min(room).clamp(1, MAX_HASH_MB)
    }

    /// The rule, if one was named. Piskvork adds 2 for its continuous game, but to Yixin-Board 2 is Renju.
    pub fn rule(&self, has_met_yixin: bool) -> Result<Option<Rule>, String> {
        let rule = |number| match number {
            2 if has_met_yixin || !self.has_met_piskvork => Ok(Rule::Renju),
            _ => gomocup_rule(number & !2)
                .ok_or(format!("unsupported rule {number}; expected 0, 1, 4, 8 or 9")),
        };
        self.rule.map(rule).transpose()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn told(lines: &[(&str, &str)]) -> Info {
        let mut info = Info::default();
        lines.iter().for_each(|(key, value)| info.set(key, value));
        info
    }

    fn remaining(info: &Info) -> Option<u128> {
        info.limits(225).clock.map(|clock| clock.remaining.as_millis())
    }

    #[test]
    fn the_table_stays_within_max_memory() {
        assert_eq!(told(&[("max_memory", "0")]).hash_mb(), 64);
        assert_eq!(told(&[("max_memory", "73400320")]).hash_mb(), 38);
        assert_eq!(told(&[("max_memory", "367001600")]).hash_mb(), 318);
        assert_eq!(told(&[("max_memory", "1000")]).hash_mb(), 1);
        assert_eq!(told(&[("hash_size", "262144")]).hash_mb(), 256);
        assert_eq!(told(&[("hash_size", "1048576"), ("max_memory", "367001600")]).hash_mb(), 318);
    }

    #[test]
    fn the_clock_runs_down_between_tellings_and_restarts_with_the_game() {
        let mut info = told(&[("timeout_match", "5000")]);
        info.spend(Duration::from_millis(1200));
        assert_eq!(remaining(&info), Some(3800));
        info.set("time_left", "-7");
        assert_eq!(remaining(&info), Some(0));
        info.spend(Duration::ZERO);
        info.start_game();
        assert_eq!(remaining(&info), Some(5000));
        assert_eq!(remaining(&told(&[("timeout_match", "0"), ("time_left", "2147483647")])), None);
    }

    #[test]
    fn zero_means_at_once_for_a_turn_and_no_limit_elsewhere() {
        let keys = ["timeout_turn", "timeout_match", "max_depth", "max_node"];
        assert_eq!(
            told(&keys.map(|key| (key, "0"))).limits(225),
            Limits { is_ceiling: true, ..Limits::movetime(Duration::ZERO) }
        );
    }

    #[test]
    fn limits_that_the_time_puts_out_of_reach_change_nothing() {
        let limits = |depth, nodes| {
            told(&[("timeout_turn", "5000"), ("max_depth", depth), ("max_node", nodes)]).limits(220)
        };
        assert_eq!(limits("225", "1000000000"), limits("0", "-1"));
        assert_eq!((limits("20", "30000").depth, limits("20", "30000").nodes), (Some(20), Some(30_000)));
        assert_eq!(told(&[("max_depth", "225")]).limits(220).depth, Some(225));
    }
}
