//! The masks of a board size in the layout of [`crate::bitboard::Layout`], and lines of four across lanes.
//!
//! All of it is `const`, so that for the standard board every shift and mask is known when compiling.

use crate::bitboard::{Bitboard, NativeBitboard};
use crate::game::Game;
use crate::platform::{LANES, Lanes, Vector};

/// A node with more moves than lanes takes several passes.
pub(super) const MAX_BATCHES: usize = Game::MAX_SIDE.div_ceil(4);

/// Some moves, one a lane. A lane with no move is empty.
pub(super) struct Batch<L: Lanes> {
    pub lanes: L,
    /// The same outside the vector, which is slow to read from.
    pub words: [L::Bitboard; LANES],
}

pub(super) struct Geometry {
    pub width: u32,
    pub stride: u32,
    cells: u128,
    bottom: u128,
    /// The top row and every second row below it.
    upper_rows: u128,
    /// The middle column and those left of it.
    left_half: u128,
    /// The first columns, one a lane.
    columns: [u128; LANES],
    /// The spare bits of the columns whose right neighbour is nearer the middle, and of those where it is further.
    slopes: [u128; 2],
}

impl Geometry {
    pub const STANDARD: Self = Self::new(Game::CONNECT4);

    /// The game's layout must fit in 128 bits.
    pub const fn new(game: Game) -> Self {
        let (width, stride) = (game.width(), game.height() + 1);
        let column: u128 = (1 << game.height()) - 1;
        let mut geometry = Self {
            width: width as u32,
            stride: stride as u32,
            cells: 0,
            bottom: 0,
            upper_rows: 0,
            left_half: (1 << (width.div_ceil(2) * stride - 1)) - 1,
            columns: [0; LANES],
            slopes: [0; 2],
        };
        let mut index = 0;
        while index < width {
            let here = column << (index * stride);
            geometry.cells |= here;
            geometry.bottom |= 1 << (index * stride);
            geometry.upper_rows |= (0xaaaa_aaaa >> (32 - game.height())) << (index * stride);
            if index < LANES {
                geometry.columns[index] = here;
            }
            if 2 * index + 2 != width {
                geometry.slopes[(2 * index + 2 > width) as usize] |= 1 << ((index + 1) * stride - 1);
            }
            index += 1;
        }
        geometry
    }

    /// Takes the next batch out of `moves`, one a lane. Eight lanes are a column each, so the board must be no wider.
    /// Fewer are filled from the left.
    #[inline(always)]
    pub fn next_batch<L: Lanes>(&self, moves: &mut L::Bitboard) -> Batch<L> {
        if L::COUNT == LANES {
            let all = std::mem::replace(moves, L::Bitboard::EMPTY);
            let columns = self.columns.map(L::Bitboard::from_u128);
            return Batch {
                lanes: L::splat(all) & L::from_words(columns),
                words: columns.map(|column| all & column),
            };
        }
        let mut words = [L::Bitboard::EMPTY; LANES];
        for word in &mut words[..L::COUNT] {
            *word = *moves ^ moves.without_first();
            *moves = moves.without_first();
        }
        Batch { lanes: L::from_words(words), words }
    }

    /// How far each of a batch of moves is from the nearer edge, plus a constant.
    #[inline(always)]
    pub fn centrality<L: Lanes>(&self, moves: L) -> L::Numbers {
        let [rising, falling] = self.slopes.map(L::Bitboard::from_u128);
        let before = moves.plus(L::splat(!L::Bitboard::EMPTY));
        (before & L::splat(rising | falling) ^ L::splat(falling)).count()
    }

    #[inline(always)]
    pub fn cells<W: NativeBitboard>(&self) -> W {
        W::from_u128(self.cells)
    }

    #[inline(always)]
    pub fn bottom<W: NativeBitboard>(&self) -> W {
        W::from_u128(self.bottom)
    }

    #[inline(always)]
    pub fn upper_rows<W: NativeBitboard>(&self) -> W {
        W::from_u128(self.upper_rows)
    }

    #[inline(always)]
    pub fn left_half<W: NativeBitboard>(&self) -> W {
        W::from_u128(self.left_half)
    }

    /// The always empty bit above each column.
    #[inline(always)]
    pub fn spare_row<W: NativeBitboard>(&self) -> W {
        self.cells::<W>().plus(self.bottom())
    }

    #[inline(always)]
    pub fn mirrored<W: NativeBitboard>(&self, cells: W) -> W {
        let first_column = W::from_u128((1 << self.stride) - 1);
        let moved = |column| {
            (cells.down(column * self.stride) & first_column).up((self.width - 1 - column) * self.stride)
        };
        (0..self.width).fold(W::EMPTY, |image, column| image | moved(column))
    }

    #[inline(always)]
    pub fn playable<L: Lanes>(&self, occupied: L) -> L {
        occupied.plus(L::splat(self.bottom())) & L::splat(self.cells())
    }

    /// In each column, all up to and including its first of `marks`; or the whole column and its spare bit.
    #[inline(always)]
    pub fn up_to_first<L: Lanes>(&self, marks: L) -> L {
        let marks = marks | L::splat(self.spare_row());
        marks.minus(L::splat(self.bottom())) ^ marks
    }

    /// The shifts between neighbours on a falling diagonal, a row and a rising diagonal.
    #[inline(always)]
    pub fn steps(&self) -> [u32; 3] {
        [self.stride - 1, self.stride, self.stride + 1]
    }

    /// The union of `along` a row and both diagonals. It is given the shift between neighbours.
    #[inline(always)]
    pub fn sideways<L: Lanes>(&self, along: impl Fn(u32) -> L) -> L {
        let [falling, row, rising] = self.steps();
        stretch(&along, row) | stretch(&along, rising) | stretch(&along, falling)
    }

    /// The cells, empty or not, that would complete a four of `stones`.
    #[inline(always)]
    pub fn completions<L: Lanes>(&self, stones: L) -> L {
        let stacked = stones.up(1) & stones.up(2) & stones.up(3);
        stacked | self.sideways_completions(stones)
    }

    /// The same, in rows and diagonals only.
    #[inline(always)]
    pub fn sideways_completions<L: Lanes>(&self, stones: L) -> L {
        self.sideways(
            #[inline(always)]
            |step| {
                let (one_before, one_after) = (stones.up(step), stones.down(step));
                let two_before = one_before & stones.up(2 * step);
                let two_after = one_after & stones.down(2 * step);
                two_before & (one_after | one_before.up(2 * step))
                    | two_after & (one_before | one_after.down(2 * step))
            },
        )
    }

    /// The first cell of each four within `cells`.
    #[inline(always)]
    pub fn fours<L: Lanes>(&self, cells: L) -> L {
        fours_along(cells, 1)
            | self.sideways(
                #[inline(always)]
                |step| fours_along(cells, step),
            )
    }

    /// The cells of the rows and diagonals of four within `room`.
    #[inline(always)]
    pub fn on_lines<L: Lanes>(&self, room: L) -> L {
        self.sideways(
            #[inline(always)]
            |step| spread_along(fours_along(room, step), step),
        )
    }

    /// The same, of the lines that hold two of `stones`: one more there makes a threat.
    #[inline(always)]
    pub fn threat_makers<L: Lanes>(&self, room: L, stones: L) -> L {
        self.sideways(
            #[inline(always)]
            |step| spread_along(fours_along(room, step) & two_along(stones, step), step),
        )
    }
}

/// All four cells of the lines that start at `firsts`.
#[inline(always)]
fn spread_along<L: Lanes>(firsts: L, step: u32) -> L {
    let halves = firsts | firsts.up(step);
    halves | halves.up(2 * step)
}

/// The first cell of each line of four, `step` apart, that holds any of `cells`.
#[inline(always)]
pub(super) fn any_along<L: Lanes>(cells: L, step: u32) -> L {
    let either = cells | cells.down(step);
    either | either.down(2 * step)
}

/// The first cell of each line of four, `step` apart, that holds two or more of `cells`.
#[inline(always)]
pub(super) fn two_along<L: Lanes>(cells: L, step: u32) -> L {
    let (either, both) = (cells | cells.down(step), cells & cells.down(step));
    both | both.down(2 * step) | either & either.down(2 * step)
}

/// The first cell of each line of four, `step` apart, that lies within `cells`.
#[inline(always)]
pub(super) fn fours_along<L: Lanes>(cells: L, step: u32) -> L {
    let pairs = cells & cells.down(step);
    pairs & pairs.down(2 * step)
}

#[inline(always)]
fn stretch<L: Lanes>(along: &impl Fn(u32) -> L, step: u32) -> L {
    L::Numbers::stretch(
        #[inline(always)]
        || along(step),
    )
}

/// The bits that a key of `game` needs.
pub(super) fn key_bits(game: Game) -> u32 {
    (game.width() * (game.height() + 1)) as u32
}

/// Whether the solver knows the whole rules of `game`, and can hold its board.
pub(crate) fn is_connect4_solvable(game: Game) -> bool {
    game.has_gravity() && game.k() == 4 && game.has_plain_lines() && key_bits(game) <= 128
}
