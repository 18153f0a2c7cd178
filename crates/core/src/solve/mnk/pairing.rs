//! Pairing strategies. If every line holds both cells of a pair, and no cell is in two pairs, a blocker who always
//! takes the other cell of the pair stops them all.

use arrayvec::ArrayVec;

use super::open_lines::{Cells, MAX_AREA, OpenLines, union};

/// Sound but not complete: it tries only one way of letting lines share pairs.
pub(super) fn has_pairing<W: Cells>(lines: &OpenLines<W>) -> bool {
    // Neighbours along a row, column or diagonal share a pair for as long as they have two gaps in common.
    let mut needs = ArrayVec::<W, { MAX_AREA / 2 }>::new();
    for &gaps in &lines.0 {
        match needs.last_mut() {
            Some(common) if (*common & gaps).without_first().any() => *common &= gaps,
            _ => {
                if needs.try_push(gaps).is_err() {
                    return false;
                }
            }
        }
    }
    let free = union(needs.iter().copied());
    let mut matching = Matching { needs: &needs, owners: [0; MAX_AREA], free, unvisited: W::EMPTY };
    2 * needs.len() <= free.count() as usize
        && (0..2 * needs.len()).all(|half| {
            matching.unvisited = !W::EMPTY;
            matching.serve(half / 2)
        })
}

/// Gives out cells, two to each need, by augmenting paths.
struct Matching<'a, W> {
    needs: &'a [W],
    owners: [u8; MAX_AREA],
    free: W,
    unvisited: W,
}

impl<W: Cells> Matching<'_, W> {
    /// Finds one more cell for `need`, if others can make do with different ones.
    fn serve(&mut self, need: usize) -> bool {
        let (spare, taken) = (self.needs[need] & self.free, self.needs[need] & self.unvisited);
        self.unvisited &= !taken;
        let cell = if spare.any() {
            Some(spare.first())
        } else {
            taken.indices().find(|&cell| {
                let owner = usize::from(self.owners[cell as usize]);
                owner != need && self.serve(owner)
            })
        };
        cell.inspect(|&cell| {
            self.free &= !W::bit(cell);
            self.owners[cell as usize] = need as u8;
        })
        .is_some()
    }
}
