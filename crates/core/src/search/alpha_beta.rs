//! Alpha-beta, as a principal variation search (PVS), for every game.
//!
//! Pruning may make an estimate wrong, but never a win or a loss. A node that has pruned moves, and whose other moves
//! all lose, scores only [likely lost](LIKELY_WON). When the window asks for more than that, the node is searched with no
//! pruning, and with the moves far from any stone too. So every mate score is a proof.

use arrayvec::ArrayVec;

use super::history::{Approach, History};
use super::move_picker::MovePicker;
use super::network_cache::NetworkCache;
use super::parameters::{Depth, PLY, Parameters};
use super::raw_score::{self, INFINITE, LIKELY_WON, RawScore, WON};
use super::selectivity::{NodeInfo, NodeType};
use super::shortlist::Shortlist;
use crate::bitboard::{MAX_CELLS, Square};
use crate::board::{Board, Omitted, is_large};
use crate::eval::{Appraisal, EVAL_LIMIT, Margins, MoveList};
use crate::framework::{Bound, NodeCounter, Stopped, TableEntry, TranspositionTable};

/// ABDADA starts at this depth. Shallower nodes finish too soon to be worth sharing among threads.
const SHARED_DEPTH: Depth = 2 * PLY;

/// One thread's board and what it has learnt about move order.
#[derive(Clone)]
pub(super) struct AlphaBeta<'a, B> {
    pub board: B,
    pub table: &'a TranspositionTable,
    /// Whether the board is large enough for pruning and reductions.
    pub prunes: bool,
    pub parameters: Parameters,
    /// Whether other threads search the same root.
    is_shared: bool,
    history: History,
    /// Only for a board with a network.
    cache: Option<&'a NetworkCache>,
    /// By ply: the principal variation from there.
    pub lines: Vec<Vec<Square>>,
    /// By ply: the static evaluation.
    static_evals: Vec<RawScore>,
    /// By ply: how the node there was reached.
    approaches: Vec<Approach>,
    pub seldepth: u32,
}

/// The scores that matter: above `alpha` and below `beta`.
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub alpha: RawScore,
    pub beta: RawScore,
}

impl Window {
    fn flipped(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha }
    }

    fn null(self) -> Self {
        Self { beta: self.alpha + 1, ..self }
    }
}

/// How to search the position after a move.
#[derive(Clone, Copy)]
pub(super) struct Attempt {
    pub depth: Depth,
    /// The late move reduction. If the reduced search beats alpha, the move is searched again in full.
    pub reduction: Depth,
    pub is_first: bool,
}

/// The transposition table's move: searched first, or left out while testing whether it is singular.
#[derive(Clone, Copy)]
enum TableMove {
    None,
    First { square: Square, extension: Depth },
    LeftOut(Square),
}

impl<'a, B: Board> AlphaBeta<'a, B> {
    pub fn new(
        board: B,
        table: &'a TranspositionTable,
        cache: Option<&'a NetworkCache>,
        is_shared: bool,
    ) -> Self {
        let plies = (board.empty_count() as usize).min(MAX_CELLS) + 2;
        Self {
            prunes: is_large(board.game()),
            parameters: Parameters::of(board.has_network()),
            table,
            is_shared,
            history: History::new(),
            cache,
            lines: vec![Vec::new(); plies],
            static_evals: vec![board.evaluate(); plies],
            approaches: vec![Approach::ROOT; plies],
            seldepth: 0,
            board,
        }
    }

    /// Makes the board's position the root.
    pub fn start(&mut self) {
        self.static_evals[0] = self.board.evaluate();
    }

    /// The score of a root move and, if it is inside the window, its line.
    pub fn root_move(
        &mut self,
        square: Square,
        attempt: Attempt,
        window: Window,
        counter: &mut NodeCounter,
    ) -> Result<(RawScore, Vec<Square>), Stopped> {
        if self.board.wins(square) {
            counter.tick()?;
            self.seldepth = self.seldepth.max(1);
            return Ok((raw_score::win_at(1), vec![square]));
        }
        let score = self.try_move::<true>(square, 0, attempt, window, NodeType::Pv, counter)?;
        if score <= window.alpha || score >= window.beta {
            return Ok((score, vec![square]));
        }
        self.extend_line(0, square);
        Ok((score, self.lines[0].clone()))
    }

    /// Plays `square` and searches on. The first move of a PV node gets the full window. Any other gets a null window
    /// and perhaps less depth, and is searched again only if it beats alpha.
    #[inline(always)]
    fn try_move<const PV: bool>(
        &mut self,
        square: Square,
        ply: u32,
        Attempt { depth, reduction, is_first }: Attempt,
        window: Window,
        node_type: NodeType,
        counter: &mut NodeCounter,
    ) -> Result<RawScore, Stopped> {
        self.approaches[ply as usize + 1] = self.approach(ply).after(square);
        if !(PV && is_first)
            && let Some(score) = self.early_cutoff(square, ply + 1, depth - reduction, -window.alpha)
        {
            counter.tick()?;
            return Ok(-score);
        }
        self.board.play(square);
        let mut search = || {
            if !(PV && is_first) {
                let null = window.null().flipped();
                let usual = if node_type == NodeType::Cut { NodeType::All } else { NodeType::Cut };
                let at_first = if reduction > 0 { NodeType::Cut } else { usual };
                let mut score = -self.search::<false>(ply + 1, depth - reduction, null, at_first, counter)?;
                if score > window.alpha && reduction > 0 {
                    let depth = depth + self.parameters.extension_for_lead(score - window.alpha);
                    score = -self.search::<false>(ply + 1, depth, null, usual, counter)?;
                }
                if !PV || score <= window.alpha {
                    return Ok(score);
                }
            }
            Ok(-self.search::<true>(ply + 1, depth, window.flipped(), NodeType::Pv, counter)?)
        };
        let score = search();
        self.board.undo(square);
        score
    }

    /// The score of the node after `square`, if the table or reverse futility pruning settles it. About half of all
    /// nodes end so, and their moves are never played.
    #[inline(always)]
    fn early_cutoff(&mut self, square: Square, ply: u32, depth: Depth, beta: RawScore) -> Option<RawScore> {
        let cache =
            self.cache.filter(|_| self.board.can_appraise_after(square) && beta.abs() <= EVAL_LIMIT)?;
        let key = self.board.key_after(square);
        cache.prefetch_shortlist(key);
        let known = self.table.get(key);
        if let Some(score) =
            known.and_then(|entry| self.cutoff(entry, ply, depth, Window { alpha: beta - 1, beta }))
        {
            // Only a refutation settles it. A move that may be better needs its full depth, and its line.
            return Some(score).filter(|&score| score >= beta);
        }
        let appraisal = cache.appraisal(key, || self.board.appraise_after(square));
        let (static_eval, margins) = (self.corrected(appraisal, self.approach(ply)), appraisal.margins);
        let (improving, estimate) =
            (self.is_improving(ply, static_eval), self.refined_by_table(static_eval, known));
        let node = NodeInfo { depth, node_type: NodeType::Cut, improving, margins, shortfall: 0 };
        self.parameters.futility_score(node, estimate, beta)
    }

    fn appraise(&mut self) -> Appraisal {
        match self.cache {
            Some(cache) => cache.appraisal(self.board.key(), || self.board.appraise()),
            None => self.board.appraise(),
        }
    }

    /// The score in `entry`, if it settles a node with a null window.
    #[inline(always)]
    fn cutoff(&self, entry: TableEntry, ply: u32, depth: Depth, window: Window) -> Option<RawScore> {
        // A small board is searched exactly, so there the table's score needs its full depth.
        let slack =
            if self.prunes { self.parameters.table_slack(entry.score.into(), window.beta) } else { 0 };
        table_cutoff(entry, ply, depth - slack, window)
    }

    fn approach(&self, ply: u32) -> Approach {
        self.approaches[ply as usize]
    }

    fn corrected(&self, appraisal: Appraisal, approach: Approach) -> RawScore {
        let correction = self.history.correction(&self.parameters, approach);
        (self.parameters.stretched(appraisal) + correction).clamp(-EVAL_LIMIT, EVAL_LIMIT)
    }

    /// A shallower search knows better than the static evaluation, if its bound points the right way.
    fn refined_by_table(&self, static_eval: RawScore, known: Option<TableEntry>) -> RawScore {
        let known = known.filter(|_| self.parameters.table_estimate > 0);
        known
            .filter(|entry| corrects(entry.score.into(), entry.bound, static_eval))
            .map_or(static_eval, |entry| entry.score.into())
    }

    fn is_improving(&self, ply: u32, static_eval: RawScore) -> bool {
        ply < 2 || static_eval >= self.static_evals[ply as usize - 2]
    }

    /// Fail-soft: the result is an upper bound at or below alpha, and a lower bound at or above beta.
    fn search<const PV: bool>(
        &mut self,
        ply: u32,
        depth: Depth,
        window: Window,
        node_type: NodeType,
        counter: &mut NodeCounter,
    ) -> Result<RawScore, Stopped> {
        counter.tick()?;
        self.seldepth = self.seldepth.max(ply);
        if PV {
            self.lines[ply as usize].clear();
        }

        // Step 1. Results that the threats decide without search.
        if let Some(verdict) = self.board.verdict() {
            return Ok(raw_score::of_verdict(verdict, ply));
        }

        // Step 2. Mate distance pruning. With no verdict, we win in three plies at best and lose in two at worst.
        if raw_score::win_at(ply + 3) <= window.alpha {
            return Ok(raw_score::win_at(ply + 3));
        }
        if !PV && -raw_score::win_at(ply + 2) >= window.beta {
            return Ok(-raw_score::win_at(ply + 2));
        }

        // Step 3. Transposition table lookup. No cutoff at a PV node, as that would cut the reported line short.
        let known = self.table.get(self.board.key());
        if !PV && let Some(score) = known.and_then(|entry| self.cutoff(entry, ply, depth, window)) {
            return Ok(score);
        }
        // A PV that the table knows to be a win or loss is extended past the horizon, so that it reaches its end.
        let ends = |entry| table_cutoff(entry, ply, Depth::MAX, Window { alpha: -WON, beta: WON }).is_some();
        let depth = if PV && known.is_some_and(ends) { depth.max(PLY) } else { depth };

        // Step 4. Static evaluation. It means nothing while a four must be blocked, so the parent's stands in.
        let faces_four = self.board.faces_four();
        let approach = self.approach(ply);
        let (static_eval, margins) = if faces_four {
            (-self.static_evals[ply as usize - 1], Margins::UNKNOWN)
        } else {
            let appraisal = self.appraise();
            (self.corrected(appraisal, approach), appraisal.margins)
        };
        self.static_evals[ply as usize] = static_eval;
        let estimate = self.refined_by_table(static_eval, known);
        let may_prune = !PV && self.prunes && !faces_four && window.beta.abs() <= EVAL_LIMIT;
        let shortfall = if may_prune { window.alpha - estimate } else { 0 };
        let improving = self.is_improving(ply, static_eval);
        let mut node = NodeInfo { depth, node_type, improving, margins, shortfall };

        // Step 5. Quiescence search at the horizon, and razoring: with the evaluation far below alpha and little
        // depth left, only a win by continuous fours (VCF) can help, so nothing else is searched.
        if depth <= 0 && !faces_four || may_prune && self.parameters.is_razored(node) {
            let win = if PV || estimate < window.beta { self.vcf(ply, None, counter)? } else { None };
            return Ok(win.unwrap_or(estimate));
        }

        // Step 6. Reverse futility pruning: an evaluation far above beta is trusted to fail high.
        if may_prune && let Some(score) = self.parameters.futility_score(node, estimate, window.beta) {
            return Ok(score);
        }

        // Step 7. Singular extension: if a shallow search of the other moves falls well short of the table move's
        // score, that move is searched more deeply.
        let mut table_move = TableMove::None;
        if let Some(entry @ TableEntry { best: Some(square), .. }) = known {
            let score = RawScore::from(entry.score);
            let is_sure = entry.bound != Bound::Upper && score.abs() <= EVAL_LIMIT;
            let test = self
                .parameters
                .singular_test(node, entry.depth.into())
                .filter(|_| self.prunes && is_sure && !faces_four);
            table_move = TableMove::First { square, extension: 0 };
            if let Some((margin, extension)) = test {
                let bar = Window { alpha: score - margin - 1, beta: score - margin };
                let shallow = NodeInfo { depth: depth / 2, node_type: NodeType::All, ..node };
                if self.search_moves::<false>(ply, shallow, bar, TableMove::LeftOut(square), counter)?.0
                    < bar.beta
                {
                    table_move = TableMove::First { square, extension };
                } else if may_prune && bar.beta >= window.beta {
                    // Multi-cut: another move beats beta as well as the table's, so one of them will hold.
                    return Ok(bar.beta);
                }
            }
        } else if self.prunes && !faces_four {
            // Internal iterative reduction, for a node with no table move.
            node = self.parameters.with_internal_reduction(node);
        }

        // Step 8. Search the moves, and store the result in the transposition table.
        let (score, best) = self.search_moves::<PV>(ply, node, window, table_move, counter)?;
        let bound = match best {
            _ if score >= window.beta => Bound::Lower,
            Some(_) => Bound::Exact,
            None => Bound::Upper,
        };
        if !faces_four && corrects(score, bound, static_eval) {
            self.history.correct(approach, depth, score - static_eval);
        }
        let entry = TableEntry {
            score: raw_score::rebased(score, ply as i32) as i16,
            best: best.or(known.and_then(|entry| entry.best)),
            depth: node.depth.clamp(0, TableEntry::MAX_DEPTH.into()) as u16,
            bound,
        };
        self.table.put(self.board.key(), entry);
        Ok(score)
    }

    /// As [`Board::generate`]. A shallow node gets only its shortlist, which is returned if it left moves off.
    #[inline(always)]
    fn generate(
        &self,
        depth: Depth,
        table_move: TableMove,
        moves: &mut MoveList,
    ) -> (Omitted, Option<Shortlist>) {
        let first = match table_move {
            TableMove::None => None,
            TableMove::First { square, .. } | TableMove::LeftOut(square) => Some(square),
        };
        let cache =
            self.cache.filter(|_| depth < self.parameters.shortlist_depth && !self.board.faces_four());
        match cache.map(|cache| cache.shortlist(self.board.key(), || Shortlist::new(&self.board))) {
            Some(list) if list.has(first) => (list.generate(moves), (!list.is_whole()).then_some(list)),
            _ => (self.board.generate(moves), None),
        }
    }

    /// The move loop. Returns the best score, and its move if it is above alpha.
    fn search_moves<const PV: bool>(
        &mut self,
        ply: u32,
        node: NodeInfo,
        mut window: Window,
        table_move: TableMove,
        counter: &mut NodeCounter,
    ) -> Result<(RawScore, Option<Square>), Stopped> {
        let mut moves = MoveList::new();
        let (mut omitted, mut shortlist) = self.generate(node.depth, table_move, &mut moves);
        let is_only_move = omitted != Omitted::Unproven && moves.len() == 1 && self.board.faces_four();
        let is_under_threat = self.prunes && matches!(omitted, Omitted::Lose { plies: 4.. });
        let approach = self.approach(ply);
        let first = match table_move {
            TableMove::None => None,
            TableMove::First { square, .. } => Some(square),
            TableMove::LeftOut(square) => {
                moves.retain(|scored| scored.square != square);
                None
            }
        };
        let reach = if self.prunes { self.parameters.longest_lag(node) as i16 } else { i16::MAX };
        let mut picker = MovePicker::new(&mut moves, first, reach, |square| {
            let key = self.board.key_after(square);
            self.table.prefetch(key);
            self.cache.inspect(|cache| cache.prefetch_appraisal(key));
            self.history.bonus(&self.parameters, approach, square)
        });
        // Extensions and reductions of the whole node.
        let doubt = if self.prunes { picker.doubt() } else { 0 };
        let mut next_depth = node.depth - self.parameters.cost(node, is_only_move, is_under_threat, doubt);
        let abdada = (self.is_shared && node.depth >= SHARED_DEPTH).then_some(&self.table.abdada);

        let (mut best_score, mut best, mut failed) = (-INFINITE, None, ArrayVec::<Square, 16>::new());
        loop {
            let has_defence = best_score > -LIKELY_WON;
            let needs_proof = !has_defence && window.alpha < -LIKELY_WON;
            // The only defence may be off the shortlist.
            if !has_defence
                && picker.is_empty()
                && let Some(list) = shortlist.take()
            {
                picker.refill(|moves| list.generate_rest(&self.board, moves));
            }
            // Every move near the stones loses. That proves a loss only once the far ones lose too.
            if omitted == Omitted::Unproven && best_score <= -WON && picker.is_empty() {
                picker.refill(|moves| self.board.generate_rest(moves));
                omitted = Omitted::Lose { plies: 2 };
            }
            let is_busy = |square| abdada.is_some_and(|abdada| abdada.is_busy(self.board.key_after(square)));
            let Some((square, late)) = picker.next(self.prunes && has_defence, is_busy) else { break };

            // Late move pruning. It is off while the window asks for a proof, and caps a loss at "likely lost".
            let is_selective = self.prunes && late.tried > 0 && !needs_proof;
            if is_selective
                && if has_defence {
                    self.parameters.is_late_move_pruned(node, late)
                } else {
                    self.parameters.is_late_defence_pruned(node, late)
                }
            {
                best_score = best_score.max(-LIKELY_WON);
                picker.prune();
                shortlist = None;
                continue;
            }

            // Late move reductions (LMR), once some move is known not to lose.
            let _visit = abdada.map(|abdada| abdada.visit(self.board.key_after(square)));
            let attempt = Attempt {
                depth: match table_move {
                    TableMove::First { square: first, extension } if first == square => {
                        node.depth.min(next_depth + extension)
                    }
                    _ => next_depth,
                },
                reduction: if is_selective && has_defence {
                    self.parameters.late_move_reduction(node, late)
                } else {
                    0
                },
                is_first: late.tried == 0,
            };
            let score = self.try_move::<PV>(square, ply, attempt, window, node.node_type, counter)?;
            best_score = best_score.max(score);
            if score > window.alpha {
                (best, window.alpha) = (Some(square), score);
                if PV {
                    self.extend_line(ply, square);
                }
                if score >= window.beta {
                    self.history.learn(approach, node.depth, square, &failed);
                    break;
                }
                if self.prunes {
                    next_depth = self.parameters.depth_after_rise(next_depth, score);
                }
            }
            let _ = failed.try_push(square);
        }
        if let Omitted::Lose { plies } = omitted {
            best_score = best_score.max(-raw_score::win_at(ply + plies));
        }
        Ok((best_score, best))
    }

    pub fn extend_line(&mut self, ply: u32, square: Square) {
        let [line, rest, ..] = &mut self.lines[ply as usize..] else {
            unreachable!("there is a line for each ply")
        };
        line.clear();
        line.push(square);
        line.extend_from_slice(rest);
    }
}

/// Whether a search that ended with `score` shows that `static_eval` is off.
fn corrects(score: RawScore, bound: Bound, static_eval: RawScore) -> bool {
    score.abs() <= EVAL_LIMIT && bound != if score > static_eval { Bound::Upper } else { Bound::Lower }
}

/// The score in `entry`, if it is deep enough and outside the window. A win or loss is a proof, so it holds at any
/// depth.
fn table_cutoff(entry: TableEntry, ply: u32, depth: Depth, window: Window) -> Option<RawScore> {
    let score = raw_score::rebased(entry.score.into(), -(ply as i32));
    let is_deep = Depth::from(entry.depth) >= depth;
    let fails_high = score >= window.beta && entry.bound != Bound::Upper && (is_deep || score >= WON);
    let fails_low = score <= window.alpha && entry.bound != Bound::Lower && (is_deep || score <= -WON);
    (fails_high || fails_low).then_some(score)
}
