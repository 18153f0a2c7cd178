//! The network as the engine has it, though in floats, and what games teach it.

use std::collections::BTreeMap;

use bytemuck::{Pod, Zeroable, cast};

use crate::board::{Board, Table};
use crate::head::{Head, MoveWeights, Pools};
use crate::rows::COUNT;
use crate::samples::{Game, Step, WIN};
use crate::shape::{CP_PER_LOGIT, CellVector, LineVector, Pool, Row};

/// A move whose logit is this far below the best has too small a slope to be worth taking back.
const NEGLIGIBLE: f32 = 6.5;
/// The share of searches that should end beyond each margin.
const TAIL: f32 = 0.1;
/// A proven result counts as a change of no more logits than this.
const WIDEST_MARGIN: f32 = 5.0;

/// All of one side's weights that are not in the rows.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Dense {
    /// For when this side is to move.
    pub head: Head,
    pub line_bias: LineVector,
}

/// Weights, or their slopes.
pub struct Network {
    pub rows: Vec<Row>,
    pub dense: Box<[Dense; 2]>,
}

/// How much these losses count beside the value's.
#[derive(Clone, Copy, Default)]
pub struct LossWeights {
    pub policy: f32,
    pub margins: f32,
    /// The share of a value's target that is a teacher's advice, where there is any.
    pub advice: f32,
}

/// Summed over positions: the value's Kullback-Leibler divergence, the margins' pinball loss and the policy's cross entropy.
#[derive(Default)]
pub struct Losses {
    pub value: f64,
    pub margins: f64,
    pub values: u64,
    pub policy: f64,
    pub policies: u64,
}

impl Network {
    pub fn zeroed() -> Self {
        Self { rows: vec![Row::zeroed(); COUNT], dense: bytemuck::zeroed_box() }
    }

    /// Adds the losses of `games`, and the slopes of their weighted sum.
    pub fn learn(&self, games: &[Game], loss_weights: LossWeights, slopes: &mut Self, losses: &mut Losses) {
        let table = Table { rows: &self.rows, slopes: &mut slopes.rows };
        let mut pass = Pass {
            dense: &self.dense,
            slopes: &mut slopes.dense,
            table,
            loss_weights,
            losses,
            odds: Vec::new(),
        };
        let mut empty_boards = BTreeMap::new();
        for &game in games {
            let (empty, pool_slope) =
                empty_boards.entry(game.size).or_insert_with(|| (self.empty_board(game.size), Pools::ZERO));
            *pool_slope -= pass.game(game, empty.clone());
        }
        for (mut empty, pool_slope) in empty_boards.into_values() {
            empty.learn_pool(empty.pool(), cast(sums_of(pool_slope)));
            pass.finish(empty);
        }
    }

    /// Its value of every step of `games`, as a teacher.
    pub fn advise(&self, games: &[Game]) -> Vec<u16> {
        let (mut unused, mut empty_boards, mut advice) = (Self::zeroed(), BTreeMap::new(), Vec::new());
        let mut table = Table { rows: &self.rows, slopes: &mut unused.rows };
        for game in games {
            let mut board =
                empty_boards.entry(game.size).or_insert_with(|| self.empty_board(game.size)).clone();
            let (empty, mut side) = (sums_of(cast(board.pool())), 0);
            for step in game.steps() {
                board.play(step.cell, side, &mut table);
                let pools = turned(cast::<_, Pools>(board.pool()) - empty, side ^ 1);
                advice.push((expectation(self.dense[side ^ 1].head.judge(pools).values[0]) * WIN) as u16);
                if step.is_aside {
                    board.undo(step.cell, &mut table);
                } else {
                    side ^= 1;
                }
            }
        }
        advice
    }

    fn empty_board(&self, size: [usize; 2]) -> Board {
        Board::new(size, &self.rows, self.dense.each_ref().map(|dense| dense.line_bias))
    }
}

struct Pass<'a> {
    dense: &'a [Dense; 2],
    slopes: &'a mut [Dense; 2],
    table: Table<'a>,
    loss_weights: LossWeights,
    losses: &'a mut Losses,
    odds: Vec<(usize, f32)>,
}

impl Pass<'_> {
    /// The heads see the sums less those of the empty board. Returns the total slope of what they saw.
    fn game(&mut self, game: Game, mut board: Board) -> Pools {
        let (empty, mut total_slope, mut side): (Pools, _, _) = (sums_of(cast(board.pool())), Pools::ZERO, 0);
        for step in game.steps() {
            board.play(step.cell, side, &mut self.table);
            if let Some(target) = step.target {
                let mover = side ^ 1;
                let head = &self.dense[mover].head;
                let pool = board.pool();
                let opinion = head.judge(turned(cast::<_, Pools>(pool) - empty, mover));
                let [logit, fall, rise] = opinion.values;
                let change = f32::from(step.score) / CP_PER_LOGIT - logit;
                let target = target + self.loss_weights.advice * (step.advice.unwrap_or(target) - target);
                let value_slope =
                    [self.value(logit, target), self.margin(fall, -change), self.margin(rise, change)];
                let policy_slope = self.policy(&mut board, &step, mover, cast(opinion.move_weights));
                let slope = turned(
                    head.learn(&opinion, value_slope, policy_slope, &mut self.slopes[mover].head),
                    mover,
                );
                board.learn_pool(pool, cast(slope));
                total_slope += slope;
            }
            if step.is_aside {
                board.undo(step.cell, &mut self.table);
            } else {
                side ^= 1;
            }
        }
        self.finish(board);
        total_slope
    }

    fn finish(&mut self, board: Board) {
        for (slopes, line_bias) in self.slopes.iter_mut().zip(board.finish(&mut self.table)) {
            slopes.line_bias += line_bias;
        }
    }

    /// The slope of the logit.
    fn value(&mut self, logit: f32, target: f32) -> f32 {
        let guess = expectation(logit);
        let surprise = |target: f32, guess: f32| target * ((target + 1e-7) / (guess + 1e-7)).ln();
        self.losses.value += f64::from(surprise(target, guess) + surprise(1.0 - target, 1.0 - guess));
        self.losses.values += 1;
        guess - target
    }

    /// The slope of a margin, by quantile regression. It does not move the logit that `change` is measured from.
    fn margin(&mut self, margin: f32, change: f32) -> f32 {
        let spare = margin - change.clamp(-WIDEST_MARGIN, WIDEST_MARGIN);
        let slope = if spare > 0.0 { TAIL } else { TAIL - 1.0 };
        self.losses.margins += f64::from(slope * spare);
        self.loss_weights.margins * slope
    }

    /// The slope of the move weights.
    fn policy(
        &mut self,
        board: &mut Board,
        step: &Step,
        mover: usize,
        weights: [CellVector; 2],
    ) -> MoveWeights {
        let mut weight_slopes = MoveWeights::ZERO;
        let Some(best) = step.best else { return weight_slopes };
        let mut top = f32::MIN;
        self.odds.clear();
        step.for_each_choice(|cell| {
            let logit = board.rate(cell, mover, &weights, self.table.rows);
            top = top.max(logit);
            self.odds.push((cell, logit));
        });
        self.odds.retain(|&(cell, logit)| logit > top - NEGLIGIBLE || cell == best);
        self.odds.iter_mut().for_each(|(_, logit)| *logit = (*logit - top).exp());
        let total: f32 = self.odds.iter().map(|&(_, odds)| odds).sum();
        for &(cell, odds) in &self.odds {
            if cell == best {
                self.losses.policy -= f64::from((odds / total).max(1e-9).ln());
                self.losses.policies += 1;
            }
            let slope = self.loss_weights.policy * (odds / total - f32::from(cell == best));
            weight_slopes
                .add_scaled(cast(board.learn_rating(cell, mover, &weights, slope, &mut self.table)), slope);
        }
        weight_slopes
    }
}

fn expectation(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

/// Without the peaks.
fn sums_of(pools: Pools) -> Pools {
    cast(cast::<_, [Pool; 2]>(pools).map(|pool| Pool { peaks: LineVector::ZERO, ..pool }))
}

/// From X's half first to the mover's, or back.
fn turned(pools: Pools, mover: usize) -> Pools {
    let halves: [Pool; 2] = cast(pools);
    cast([halves[mover], halves[mover ^ 1]])
}
