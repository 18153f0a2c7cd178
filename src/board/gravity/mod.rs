//! The bitboard of every gravity game. A *threat* is an empty cell that would complete a line.

mod evaluation;
mod layout;
mod word;

use std::sync::Arc;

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

    fn promise(&self, spot: Spot) -> i16 {
        const NEW_THREAT: i16 = 16;
        const SPOILS_OWN_THREAT: i16 = 24;
        let (now, stone) = (&self.now, W::bit(spot.into()));
        let threats = self.layout.completions(now.mover | stone) & !now.occupied & !now.enemy_threats.up(1);
        NEW_THREAT * (threats & !now.threats).count() as i16 + self.line_counts[usize::from(spot)]
            - SPOILS_OWN_THREAT * i16::from((stone.up(1) & now.threats).any())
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
        Self { layout, line_counts: line_counts.into(), now, earlier: Vec::new() }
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
        self.now = State {
            mover: before.mover ^ before.occupied,
            occupied,
            threats: before.enemy_threats & !stone,
            enemy_threats: self.layout.completions(before.mover | stone) & !occupied,
            key: before.key ^ stone_key(before.side, spot),
            side: before.side ^ 1,
            empty_count: before.empty_count - 1,
            centrality: -before.centrality - i32::from(self.line_counts[usize::from(spot)]),
        };
    }

    fn undo(&mut self, _spot: Spot) {
        self.now = self.earlier.pop().expect("a move was played");
    }

    fn key(&self) -> u64 {
        self.now.key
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
        let spots = self.safe_moves().indices().map(|index| index as Spot);
        choices.extend(spots.map(|spot| Choice { spot, promise: self.promise(spot) }));
        Omitted::Lose { plies: 2 }
    }

    fn evaluate(&self) -> i32 {
        self.estimate()
    }

    fn wants_pruning(&self) -> bool {
        false
    }
}
