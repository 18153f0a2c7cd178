//! The board of every game with gravity. A *threat* is an empty cell that would complete a line.

use std::cell::OnceCell;
use std::sync::Arc;

use super::features::Features;
use super::traits::{Board, Omitted, Verdict};
use crate::bitboard::{Bitboard, GravityState, Layout, Square, Squares, position_key, stone_key};
use crate::eval::{GravityEval, MoveList, Prospects, ScoredMove, lines_through};
use crate::game::{Cell, Game, Position};

#[derive(Clone)]
pub struct GravityBoard<W> {
    layout: Layout<W>,
    /// The number of lines through each square.
    line_counts: Arc<[i16]>,
    now: GravityState<W>,
    /// A cache for the evaluation and the policy, emptied by each move.
    prospects: OnceCell<[Prospects<W>; 2]>,
    earlier: Vec<GravityState<W>>,
}

impl<W: Bitboard> GravityBoard<W> {
    #[inline(always)]
    fn evaluator(&self) -> GravityEval<'_, W> {
        GravityEval {
            layout: &self.layout,
            line_counts: &self.line_counts,
            now: &self.now,
            prospects: &self.prospects,
        }
    }

    fn playable(&self) -> W {
        self.layout.playable(self.now.occupied)
    }

    fn safe_moves(&self) -> W {
        self.layout.safe_moves(self.now.occupied, self.now.enemy_threats)
    }
}

impl<W: Bitboard> Board for GravityBoard<W> {
    fn new(position: &Position) -> Self {
        let game = position.game();
        let layout = Layout::<W>::new(game);
        let mut line_counts = vec![0; game.width() * layout.stride as usize];
        for cell in game.cells() {
            line_counts[layout.index(cell) as usize] = lines_through(game, cell) as i16;
        }
        let [mover, opponent] = layout.sides(position);
        let lines =
            |stones: W| stones.indices().map(|index| i32::from(line_counts[index as usize])).sum::<i32>();
        let now = GravityState {
            mover,
            occupied: mover | opponent,
            threats: layout.completions(mover) & !(mover | opponent),
            enemy_threats: layout.completions(opponent) & !(mover | opponent),
            key: position_key(position, |cell| layout.index(cell) as Square),
            side: position.to_move() as usize,
            empty_count: position.empty_count() as u32,
            centrality: lines(mover) - lines(opponent),
        };
        Self { layout, line_counts: line_counts.into(), now, prospects: OnceCell::new(), earlier: Vec::new() }
    }

    fn game(&self) -> Game {
        self.layout.game
    }

    fn square(&self, cell: Cell) -> Square {
        self.layout.index(cell) as Square
    }

    fn cell(&self, square: Square) -> Cell {
        self.layout.cell(square.into())
    }

    fn play(&mut self, square: Square) {
        let (before, stone) = (self.now, W::bit(square.into()));
        let occupied = before.occupied | stone;
        self.earlier.push(before);
        self.prospects.take();
        self.now = GravityState {
            mover: before.mover ^ before.occupied,
            occupied,
            threats: before.enemy_threats & !stone,
            enemy_threats: self.layout.completions(before.mover | stone) & !occupied,
            key: self.key_after(square),
            side: before.side ^ 1,
            empty_count: before.empty_count - 1,
            centrality: -before.centrality - i32::from(self.line_counts[usize::from(square)]),
        };
    }

    fn undo(&mut self, _spot: Square) {
        self.prospects.take();
        self.now = self.earlier.pop().expect("a move was played");
    }

    fn key(&self) -> u64 {
        self.now.key
    }

    fn key_after(&self, square: Square) -> u64 {
        self.now.key ^ stone_key(self.now.side, square)
    }

    fn empty_count(&self) -> u32 {
        self.now.empty_count
    }

    fn legal_moves(&self) -> Squares {
        self.playable().indices().map(|index| index as Square).collect()
    }

    fn wins(&self, square: Square) -> bool {
        (self.now.threats & W::bit(square.into())).any()
    }

    fn verdict(&self) -> Option<Verdict> {
        let winning = self.now.threats & self.playable();
        if winning.any() {
            Some(Verdict::Win { plies: 1, by: winning.first() as Square })
        } else if self.now.empty_count <= 1 {
            Some(Verdict::Draw)
        } else {
            (!self.safe_moves().any()).then_some(Verdict::Loss { plies: 2 })
        }
    }

    fn faces_four(&self) -> bool {
        (self.now.enemy_threats & self.playable()).any()
    }

    fn generate(&self, moves: &mut MoveList) -> Omitted {
        let safe = self.safe_moves();
        let policy = |square| if safe.without_first().any() { self.evaluator().policy(square) } else { 0 };
        moves.extend(
            safe.indices()
                .map(|index| index as Square)
                .map(|square| ScoredMove { square, policy: policy(square) }),
        );
        Omitted::Lose { plies: 2 }
    }

    fn evaluate(&self) -> i32 {
        self.evaluator().evaluate()
    }

    fn features(&self) -> Features {
        let evaluator = self.evaluator();
        let of_move = |square| (square, evaluator.move_features(square).into_iter().enumerate().collect());
        let moves = self.safe_moves().indices().map(|index| of_move(index as Square)).collect();
        Features { kind: evaluator.kind(), position: evaluator.position_features().to_vec(), moves }
    }
}
