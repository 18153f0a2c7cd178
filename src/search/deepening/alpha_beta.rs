//! Principal-variation search, for every game.
//!
//! Estimates may rest on skipped moves; wins and losses never do. A node that has found only losing moves
//! prunes nothing, and goes on to the moves that its board thought pointless.

use super::selectivity::{self, Depth, PLY};
use crate::board::{Board, Choices, MAX_CELLS, Omitted, SPOTS, Spot};
use crate::search::meter::{Meter, Stopped};
use crate::search::picker::take_best;
use crate::search::points::{self, INFINITE, Points, WON};
use crate::search::table::{Bound, Entry, Table};

/// One thread's board and what it has learnt about move order.
#[derive(Clone)]
pub(super) struct AlphaBeta<'a, B> {
    pub board: B,
    table: &'a Table,
    prunes: bool,
    /// How often each spot has caused a cutoff, for each side.
    history: Box<[[i16; SPOTS]; 2]>,
    /// By ply: the best line from there, and the estimate there.
    lines: Vec<Vec<Spot>>,
    estimates: Vec<Points>,
    pub seldepth: u32,
}

/// The scores that matter: above `alpha` and below `beta`.
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub alpha: Points,
    pub beta: Points,
}

impl Window {
    fn flipped(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha }
    }

    fn null(self) -> Self {
        Self { beta: self.alpha + 1, ..self }
    }
}

impl<'a, B: Board> AlphaBeta<'a, B> {
    pub fn new(board: B, table: &'a Table) -> Self {
        let plies = (board.empty_count() as usize).min(MAX_CELLS) + 2;
        Self {
            prunes: board.wants_pruning(),
            board,
            table,
            history: Box::new([[0; SPOTS]; 2]),
            lines: vec![Vec::new(); plies],
            estimates: vec![0; plies],
            seldepth: 0,
        }
    }

    /// The score of a root move that follows `tried` others and, if it is above alpha, its line.
    pub fn root_move(
        &mut self,
        spot: Spot,
        plies: u32,
        window: Window,
        tried: usize,
        meter: &mut Meter,
    ) -> Result<(Points, Vec<Spot>), Stopped> {
        if self.board.wins(spot) {
            meter.tick()?;
            self.seldepth = self.seldepth.max(1);
            return Ok((points::win_at(1), vec![spot]));
        }
        self.estimates[0] = self.board.evaluate();
        let depth = plies as Depth * PLY;
        let reduction = if self.prunes { selectivity::reduction(depth, tried) } else { 0 };
        let points = self.try_move::<true>(spot, 0, (depth - PLY, reduction), window, tried == 0, meter)?;
        if points <= window.alpha {
            return Ok((points, vec![spot]));
        }
        self.extend_line(0, spot);
        Ok((points, self.lines[0].clone()))
    }

    /// Plays `spot` and searches on: in full for a first move, else cheaply at first to see if it can matter.
    #[inline(always)]
    fn try_move<const PV: bool>(
        &mut self,
        spot: Spot,
        ply: u32,
        (depth, reduction): (Depth, Depth),
        window: Window,
        is_first: bool,
        meter: &mut Meter,
    ) -> Result<Points, Stopped> {
        self.board.play(spot);
        self.table.prefetch(self.board.key());
        let mut search = || {
            if !(PV && is_first) {
                let null = window.null().flipped();
                let mut points = -self.search::<false>(ply + 1, depth - reduction, null, meter)?;
                if points > window.alpha && reduction > 0 {
                    points = -self.search::<false>(ply + 1, depth, null, meter)?;
                }
                if !PV || points <= window.alpha {
                    return Ok(points);
                }
            }
            Ok(-self.search::<true>(ply + 1, depth, window.flipped(), meter)?)
        };
        let points = search();
        self.board.undo(spot);
        points
    }

    /// Fail-soft: the result is an upper bound at or below alpha, and a lower bound at or above beta.
    fn search<const PV: bool>(
        &mut self,
        ply: u32,
        depth: Depth,
        window: Window,
        meter: &mut Meter,
    ) -> Result<Points, Stopped> {
        meter.tick()?;
        self.seldepth = self.seldepth.max(ply);
        if PV {
            self.lines[ply as usize].clear();
        }

        // 1. Results that need no search. Without a verdict, no win is nearer than three plies.
        if let Some(verdict) = self.board.verdict() {
            return Ok(points::of_verdict(verdict, ply));
        }
        if points::win_at(ply + 3) <= window.alpha {
            return Ok(points::win_at(ply + 3));
        }
        if !PV && -points::win_at(ply + 2) >= window.beta {
            return Ok(-points::win_at(ply + 2));
        }

        // 2. The horizon. A check is always answered first.
        let in_check = self.board.in_check();
        let estimate = if in_check { -self.estimates[ply as usize - 1] } else { self.board.evaluate() };
        self.estimates[ply as usize] = estimate;
        if depth <= 0 && !in_check {
            let win = if PV || estimate < window.beta { self.win_by_checks(ply, None, meter)? } else { None };
            return Ok(win.unwrap_or(estimate));
        }

        // 3. The table. It never ends a principal variation, which would cut the line short.
        let known = self.table.get(self.board.key());
        if !PV && let Some(points) = known.and_then(|entry| settles(entry, ply, depth, window)) {
            return Ok(points);
        }

        // 4. So far ahead that no reply is likely to matter.
        let is_futile = estimate - selectivity::futility_margin(depth) >= window.beta;
        if !PV && self.prunes && !in_check && is_futile && !points::is_decisive(window.beta) {
            return Ok(estimate);
        }

        // 5. The moves, and then what they showed.
        let hint = known.and_then(|entry| entry.best);
        let (points, best) = self.search_moves::<PV>(ply, depth, window, hint, meter)?;
        let bound = match best {
            _ if points >= window.beta => Bound::Lower,
            Some(_) => Bound::Exact,
            None => Bound::Upper,
        };
        let depth = depth.clamp(0, Entry::MAX_DEPTH.into()) as u16;
        let entry =
            Entry { points: points::rebased(points, ply as i32) as i16, best: best.or(hint), depth, bound };
        self.table.put(self.board.key(), entry);
        Ok(points)
    }

    /// The best score, and its move if it is above alpha.
    #[inline(always)]
    fn search_moves<const PV: bool>(
        &mut self,
        ply: u32,
        depth: Depth,
        mut window: Window,
        hint: Option<Spot>,
        meter: &mut Meter,
    ) -> Result<(Points, Option<Spot>), Stopped> {
        let mut choices = Choices::new();
        let mut omitted = self.board.choices(&mut choices);
        self.rate(&mut choices, ply, hint);
        let is_forced = omitted != Omitted::Unproven && choices.len() == 1 && self.board.in_check();
        let next_depth = if is_forced { depth } else { depth - PLY };
        let improving = ply < 2 || self.estimates[ply as usize] >= self.estimates[ply as usize - 2];
        let move_limit =
            if self.prunes { selectivity::move_limit(depth.max(0), PV || improving) } else { usize::MAX };

        let (mut best_points, mut best) = (-INFINITE, None);
        for tried in 0.. {
            let has_defence = best_points > -WON;
            if has_defence && omitted == Omitted::Unproven && tried >= move_limit {
                break;
            }
            if choices.is_empty() && !has_defence && omitted == Omitted::Unproven {
                self.board.other_choices(&mut choices);
                omitted = Omitted::Lose { plies: 2 };
            }
            let Some(spot) = take_best(&mut choices) else { break };
            let reduction = if self.prunes && has_defence { selectivity::reduction(depth, tried) } else { 0 };
            let points =
                self.try_move::<PV>(spot, ply, (next_depth, reduction), window, tried == 0, meter)?;
            best_points = best_points.max(points);
            if points > window.alpha {
                (best, window.alpha) = (Some(spot), points);
                if PV {
                    self.extend_line(ply, spot);
                }
                if points >= window.beta {
                    self.reward(ply, spot, depth);
                    break;
                }
            }
        }
        if let Omitted::Lose { plies } = omitted {
            best_points = best_points.max(-points::win_at(ply + plies));
        }
        Ok((best_points, best))
    }

    /// A win in which every move of ours is a check (a victory by continuous fours). Leaves its line behind.
    fn win_by_checks(
        &mut self,
        ply: u32,
        previous: Option<Spot>,
        meter: &mut Meter,
    ) -> Result<Option<Points>, Stopped> {
        let mut checks = Choices::new();
        if self.board.in_check() {
            self.board.choices(&mut checks);
        } else {
            self.board.checks(previous, &mut checks);
        }
        while let Some(check) = take_best(&mut checks) {
            meter.tick()?;
            self.board.play(check);
            let loss = self.loss_to_checks(ply + 1, check, meter);
            self.board.undo(check);
            if let Some(loss) = loss? {
                self.extend_line(ply, check);
                return Ok(Some(-loss));
            }
        }
        Ok(None)
    }

    fn loss_to_checks(
        &mut self,
        ply: u32,
        check: Spot,
        meter: &mut Meter,
    ) -> Result<Option<Points>, Stopped> {
        self.seldepth = self.seldepth.max(ply);
        self.lines[ply as usize].clear();
        if let Some(verdict) = self.board.verdict() {
            return Ok(Some(points::of_verdict(verdict, ply)).filter(|&points| points < 0));
        }
        if !self.board.in_check() {
            return Ok(None);
        }
        let mut blocks = Choices::new();
        self.board.choices(&mut blocks);
        let mut longest = -points::win_at(ply + 2);
        for block in blocks.iter().map(|block| block.spot) {
            self.board.play(block);
            self.lines[ply as usize + 1].clear();
            let win = match self.board.verdict() {
                Some(verdict) => Ok(Some(points::of_verdict(verdict, ply + 1)).filter(|&points| points > 0)),
                None => self.win_by_checks(ply + 1, Some(check), meter),
            };
            self.board.undo(block);
            let Some(win) = win? else { return Ok(None) };
            if -win > longest {
                longest = -win;
                self.extend_line(ply, block);
            }
        }
        Ok(Some(longest))
    }

    fn extend_line(&mut self, ply: u32, spot: Spot) {
        let [line, rest, ..] = &mut self.lines[ply as usize..] else {
            unreachable!("there is a line for each ply")
        };
        line.clear();
        line.push(spot);
        line.extend_from_slice(rest);
    }

    fn rate(&self, choices: &mut Choices, ply: u32, hint: Option<Spot>) {
        const HISTORY_PER_PROMISE: i16 = 512;
        let history = &self.history[ply as usize % 2];
        for choice in choices {
            let learnt = history[usize::from(choice.spot) % SPOTS] / HISTORY_PER_PROMISE;
            choice.promise = if Some(choice.spot) == hint { i16::MAX } else { choice.promise + learnt };
        }
    }

    fn reward(&mut self, ply: u32, spot: Spot, depth: Depth) {
        const CEILING: i32 = 4096;
        let history = &mut self.history[ply as usize % 2][usize::from(spot) % SPOTS];
        let bonus = (depth.max(0) * depth.max(0) / PLY).min(CEILING / 4);
        *history += (bonus - i32::from(*history) * bonus / CEILING) as i16;
    }
}

/// The score in `entry`, if it answers the question. A proven result holds at any depth.
fn settles(entry: Entry, ply: u32, depth: Depth, window: Window) -> Option<Points> {
    let points = points::rebased(entry.points.into(), -(ply as i32));
    let is_deep = Depth::from(entry.depth) >= depth;
    let fails_high = points >= window.beta && entry.bound != Bound::Upper && (is_deep || points >= WON);
    let fails_low = points <= window.alpha && entry.bound != Bound::Lower && (is_deep || points <= -WON);
    (fails_high || fails_low).then_some(points)
}
