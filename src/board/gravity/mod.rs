//! The bitboard of every gravity game. A *threat* is an empty cell that would complete a line.

mod evaluation;
mod layout;
#[cfg(any(test, feature = "training"))]
mod sample;
mod weights;
mod word;

use std::cell::OnceCell;
use std::sync::Arc;

use evaluation::Prospects;
pub(crate) use layout::Layout;
pub(crate) use word::{NativeWord, Wide, Word};

use super::{Board, Choice, Choices, Omitted, Spot, Spots, Verdict, lines_through, position_key, stone_key};
use crate::game::{Cell, Game, Position};

#[derive(Clone)]
pub(crate) struct GravityBoard<W> {
    layout: Layout<W>,
    /// The number of lines through each spot.
    line_counts: Arc<[i16]>,
    now: State<W>,
    /// Of the present position, once asked for.
    prospects: OnceCell<[Prospects<W>; 2]>,
    earlier: Vec<State<W>>,
}

#[derive(Clone, Copy)]
struct State<W> {
    mover: W,
    occupied: W,
    threats: W,
    enemy_threats: W,
    key: u64,
    side: usize,
    empty_count: u32,
    /// The line counts of the mover's stones, less the opponent's.
    centrality: i32,
}

impl<W: Word> GravityBoard<W> {
    fn playable(&self) -> W {
        self.layout.playable(self.now.occupied)
    }

    fn safe_moves(&self) -> W {
        self.layout.safe_moves(self.now.occupied, self.now.enemy_threats)
    }
}

impl<W: Word> Board for GravityBoard<W> {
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
        let now = State {
            mover,
            occupied: mover | opponent,
            threats: layout.completions(mover) & !(mover | opponent),
            enemy_threats: layout.completions(opponent) & !(mover | opponent),
            key: position_key(position, |cell| layout.index(cell) as Spot),
            side: position.to_move() as usize,
            empty_count: position.empty_count() as u32,
            centrality: lines(mover) - lines(opponent),
        };
        Self { layout, line_counts: line_counts.into(), now, prospects: OnceCell::new(), earlier: Vec::new() }
    }

    fn game(&self) -> Game {
        self.layout.game
    }

    fn spot(&self, cell: Cell) -> Spot {
        self.layout.index(cell) as Spot
    }

    fn cell(&self, spot: Spot) -> Cell {
        self.layout.cell(spot.into())
    }

    fn play(&mut self, spot: Spot) {
        let (before, stone) = (self.now, W::bit(spot.into()));
        let occupied = before.occupied | stone;
        self.earlier.push(before);
        self.prospects.take();
        self.now = State {
            mover: before.mover ^ before.occupied,
            occupied,
            threats: before.enemy_threats & !stone,
            enemy_threats: self.layout.completions(before.mover | stone) & !occupied,
            key: self.key_after(spot),
            side: before.side ^ 1,
            empty_count: before.empty_count - 1,
            centrality: -before.centrality - i32::from(self.line_counts[usize::from(spot)]),
        };
    }

    fn undo(&mut self, _spot: Spot) {
        self.prospects.take();
        self.now = self.earlier.pop().expect("a move was played");
    }

    fn key(&self) -> u64 {
        self.now.key
    }

    fn key_after(&self, spot: Spot) -> u64 {
        self.now.key ^ stone_key(self.now.side, spot)
    }

    fn empty_count(&self) -> u32 {
        self.now.empty_count
    }

    fn legal_moves(&self) -> Spots {
        self.playable().indices().map(|index| index as Spot).collect()
    }

    fn wins(&self, spot: Spot) -> bool {
        (self.now.threats & W::bit(spot.into())).any()
    }

    fn verdict(&self) -> Option<Verdict> {
        let winning = self.now.threats & self.playable();
        if winning.any() {
            Some(Verdict::Win { plies: 1, by: winning.first() as Spot })
        } else if self.now.empty_count <= 1 {
            Some(Verdict::Draw)
        } else {
            (!self.safe_moves().any()).then_some(Verdict::Loss { plies: 2 })
        }
    }

    fn in_check(&self) -> bool {
        (self.now.enemy_threats & self.playable()).any()
    }

    fn choices(&self, choices: &mut Choices) -> Omitted {
        let safe = self.safe_moves();
        let promise = |spot| if safe.without_first().any() { self.promise(spot) } else { 0 };
        choices.extend(
            safe.indices().map(|index| index as Spot).map(|spot| Choice { spot, promise: promise(spot) }),
        );
        Omitted::Lose { plies: 2 }
    }

    fn evaluate(&self) -> i32 {
        self.estimate()
    }
}
