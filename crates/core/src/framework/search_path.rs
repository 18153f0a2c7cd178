//! How much of its tree a depth-first search has settled, judged by where it is in the first plies.

use std::cell::Cell;

const PLIES: usize = 16;

#[derive(Debug, Default)]
pub struct SearchPath {
    /// For each ply from the root, how many moves are refuted, and of how many. The path ends at a ply with none.
    plies: [Cell<(u32, u32)>; PLIES],
    /// As [`Effort::moves_solved`](super::Effort::moves_solved).
    pub moves_solved: Cell<Option<(usize, usize)>>,
}

impl SearchPath {
    #[inline(always)]
    pub fn note(&self, ply: usize, refuted: u32, all: u32) {
        if ply < PLIES - 1 {
            self.plies[ply].set((refuted, all));
            self.plies[ply + 1].take();
        }
    }

    /// In thousandths, if all subtrees of a ply are equally large.
    ///
    /// One side needs a single move at each turn, and every move of the other must be refuted. Which is which is not
    /// known yet, so the side with more refuted moves is taken for the loser.
    pub fn settled(&self) -> Option<u32> {
        let path: Vec<_> = self.plies.iter().map(Cell::get).take_while(|&(_, all)| all > 0).collect();
        let share = |side: usize| {
            let turns = path.iter().skip(side).step_by(2).rev();
            turns.fold(0.0, |below, &(refuted, all)| (f64::from(refuted) + below) / f64::from(all))
        };
        (!path.is_empty()).then(|| (1000.0 * share(0).max(share(1))) as u32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_counts_for_its_share_of_the_move_above() {
        let path = SearchPath::default();
        assert_eq!(path.settled(), None);
        for (ply, refuted, all) in [(0, 0, 7), (1, 2, 4), (2, 0, 7), (3, 1, 2)] {
            path.note(ply, refuted, all);
        }
        assert_eq!(path.settled(), Some(625));
        path.note(1, 3, 4);
        assert_eq!(path.settled(), Some(750));
    }
}
