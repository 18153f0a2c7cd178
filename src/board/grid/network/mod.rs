//! The learnt estimate and move order of five in a row.
//!
//! The nine cells of a line around a point pick a row of 64 small numbers. A cell adds the rows of its four
//! lines and clips at zero, which lets it see threats that cross. The sum over all cells goes through two small
//! layers to give the estimate. They also give the weights by which a cell's own numbers rate a move there.

mod arithmetic;
#[cfg(target_arch = "x86_64")]
mod avx2;
mod head;
mod rows;
#[cfg(test)]
mod tests;
mod tracker;

use std::sync::LazyLock;

#[cfg(target_arch = "x86_64")]
use avx2::run;
use head::Head;
#[cfg(any(test, feature = "training"))]
pub(super) use rows::row_of;
pub(super) use rows::{REACH, Stretch};
pub(super) use tracker::Tracker;

use crate::game::{Game, Rule};

const CHANNELS: usize = 64;

/// Numbers from -32 to 31, so that any four add up within a byte.
type Row = [u8; CHANNELS];

pub(super) struct Network {
    rows: &'static [Row],
    /// By the side to move.
    heads: [Head; 2],
}

/// Puts each row in one cache line.
#[repr(C, align(64))]
struct Aligned<Bytes: ?Sized>(Bytes);

impl Network {
    /// The network that suits `game`, if any does.
    pub fn of(game: Game) -> Option<&'static Self> {
        // On a smaller board the edges matter more than in any position that was learnt from.
        const SHORTEST_SIDE: usize = 9;
        static GOMOKU_FILE: &Aligned<[u8]> = &Aligned(*include_bytes!("gomoku.net"));
        static RENJU_FILE: &Aligned<[u8]> = &Aligned(*include_bytes!("renju.net"));
        static GOMOKU: LazyLock<Network> = LazyLock::new(|| Network::read(&GOMOKU_FILE.0));
        static RENJU: LazyLock<Network> = LazyLock::new(|| Network::read(&RENJU_FILE.0));
        match game.rule() {
            _ if game.k() != 5 || game.width().min(game.height()) < SHORTEST_SIDE => None,
            Rule::Freestyle | Rule::Exact => Some(&GOMOKU),
            Rule::Renju => Some(&RENJU),
            Rule::Caro | Rule::CaroExact => None,
        }
    }

    /// From the rows and then the heads, as scripts/train_network.py writes them.
    fn read(file: &'static [u8]) -> Self {
        let (rows, heads) = file.split_at(rows::COUNT * CHANNELS);
        let mut numbers = heads.as_chunks().0.iter().map(|&bytes| i32::from_le_bytes(bytes));
        let heads = [(); 2].map(|()| Head::read(&mut numbers));
        assert!(numbers.next().is_none(), "the file is of another layout");
        Self { rows: rows.as_chunks().0, heads }
    }
}

#[cfg(not(target_arch = "x86_64"))]
fn run<J: arithmetic::Job>(_: crate::simd::Simd, job: J) -> J::Output {
    job.run(arithmetic::Plain)
}
