//! What `INFO` lines have said, and the limits that follow from it.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::framework::{Clock, Limits};
use crate::game::{Result, Rule, excerpt};
use crate::notation::GOMOCUP_RULES;
use crate::protocol::words::{DEEPEST, integer, milliseconds};
use crate::solve::{DEFAULT_HASH_MB, MAX_HASH_MB, MAX_THREADS};

/// The `time_left` of a game with no clock.
const ENDLESS: i64 = i32::MAX as i64;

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
    /// Zero for a game with no clock.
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
    /// `INFO` is never answered, so a fault waits for the next request for a move. They are kept by key.
    pub complaints: BTreeMap<String, String>,
}

impl Info {
    /// Unknown keys are ignored, as the protocol asks.
    pub fn set(&mut self, key: &str, value: &str) {
        let Some(number) = integer(value) else {
            if Self::default().set_number(key, 0) {
                let complaint = format!("INFO {key} '{}' was ignored; expected a number", excerpt(value));
                self.complaints.insert(key.into(), complaint);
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
            "timeout_match" => self.match_time = Some(milliseconds(number)),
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

    pub fn limits(&self) -> Limits {
        let budget = match self.time_left {
            _ if self.match_time == Some(Duration::ZERO) => None,
            Some(time) => (time < ENDLESS).then(|| milliseconds(time)),
            None => self.match_time,
        };
        let clock = budget.map(|budget| Clock::new(budget.saturating_sub(self.spent), self.increment));
        let movetime = self.turn_time.map(|time| time.saturating_sub(self.spent_choosing));
        let Self { depth, nodes, .. } = *self;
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
    pub fn rule(&self, has_met_yixin: bool) -> Result<Option<Rule>> {
        let Some(number) = self.rule else { return Ok(None) };
        if number == 2 && (has_met_yixin || !self.has_met_piskvork) {
            return Ok(Some(Rule::Renju));
        }
        let known = GOMOCUP_RULES.into_iter().find(|&(known, _)| known == number & !2);
        Ok(Some(known.ok_or(format!("unsupported rule {number}; expected 0, 1, 4, 8 or 9"))?.1))
    }
}
