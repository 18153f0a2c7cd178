//! Whether the defender, who has just moved, holds out until the deadline by only answering.
//!
//! He *claims* a cell by never playing under it, and taking it as soon as the attacker does. From a column's first claim up,
//! every second cell is his. The cells that this leaves free are *waits*: he answers one with another, on top if he can,
//! which stops all fours in columns. With a claim on each of his other lines, the attacker cannot win before the waits run
//! out. So the claims should be few and high, where `follow_up.rs` takes all that it can get.

use super::geometry::{Geometry, any_along, fours_along, two_along};
use super::node::{Children, Question};
use crate::bitboard::Bitboard;
use crate::platform::{Lanes, Mask, Vector};

/// Some of the lanes of `among` in which the attacker cannot win in time, if any are found. `question` is the defender's.
#[inline(always)]
pub(super) fn stalls<L: Lanes>(
    geometry: &Geometry,
    children: &Children<L>,
    among: Mask,
    attacker: L::Bitboard,
    question: Question,
) -> Mask {
    let Children { empty, playable, steps, .. } = *children;
    let (attacker, later) = (L::splat(attacker), empty & !playable);

    // Step 1. Lines of playable cells have none to claim. If those are two, one answers the other: Allis's baseinverse.
    let last_cells = geometry.sideways_completions(attacker | playable);
    let (pair, on_two) = (last_cells & playable, playable & attacker.up(1) & attacker.up(2));
    let mut hopeful = among & !(pair.without_first().without_first() | pair & on_two).any();
    if hopeful == 0 {
        return 0;
    }
    // A first claim must leave room for the answer to the pair, and for the block of three in a column.
    let claimable = later & !(pair.up(1) | on_two.up(2) | (pair & attacker.up(1)).up(3));
    // The attacker gets a threat's cell only by blocking it, and then the defender takes the next.
    let after_blocks = (steps.threats & !pair).up(1) & later;
    let (room, [falling, row, rising]) = (attacker | empty, geometry.steps());
    let lines = [
        fours_along(room, falling) & !two_along(pair, falling),
        fours_along(room, row) & !two_along(pair, row),
        fours_along(room, rising) & !two_along(pair, rising),
    ];

    // Step 2. Claim the cells that lines have no other choice of, and then one more in each round.
    let mut wanted = last_cells & claimable & !after_blocks;
    loop {
        let claims = Claims::new(geometry, wanted, steps.threats, question);
        hopeful &= claims.last_but(2, question);
        if hopeful == 0 {
            return 0;
        }
        let denied = claims.cells | claims.above_ceilings | after_blocks & !claims.cells.down(1);
        let open = [
            lines[0] & !any_along(denied, falling),
            lines[1] & !any_along(denied, row),
            lines[2] & !any_along(denied, rising),
        ];
        let closed = hopeful & !(open[0] | open[1] | open[2]).any();
        if closed != 0 {
            let mut proven = closed & claims.last_but(0, question);
            if proven == 0 {
                proven = closed & claims.last_by_giving_up(geometry, attacker, empty, question);
            }
            if proven != 0 {
                return proven;
            }
        }
        let unclaimed = claimable & !claims.reserved.up(1);
        let highest = first_met(open[0], unclaimed, |cells| cells.up(falling))
            | first_met(open[1].up(row).up(2 * row), unclaimed, |cells| cells.down(row))
            | first_met(open[2].up(rising).up(2 * rising), unclaimed, |cells| cells.down(rising));
        hopeful &= highest.any();
        if hopeful == 0 {
            return 0;
        }
        wanted = wanted | highest ^ highest.without_first();
    }
}

/// The first cell of `among` on each line of four, going from its end at `cells` by `next`.
#[inline(always)]
fn first_met<L: Lanes>(mut cells: L, among: L, next: impl Fn(L) -> L) -> L {
    let mut met = cells;
    for _ in 0..3 {
        cells = next(cells & !among);
        met = met | cells;
    }
    met & among
}

struct Claims<L: Lanes> {
    cells: L,
    /// The lowest in each column.
    firsts: L,
    /// The empty cells that are no waits.
    reserved: L,
    /// From the first claim up, the columns whose top cell is left to the attacker.
    odd_columns: L,
    /// A claim that is a threat too ends the game.
    above_ceilings: L,
    waits: L::Numbers,
    /// The fewest plies after which the defender has to move, and has no wait.
    plies: L::Numbers,
}

impl<L: Lanes> Claims<L> {
    /// Those that begin at the lowest of `wanted` in each column.
    #[inline(always)]
    fn new(geometry: &Geometry, wanted: L, threats: L, question: Question) -> Self {
        let (board, upper, number) =
            (L::splat(geometry.cells()), L::splat(geometry.upper_rows()), L::Numbers::splat);
        let up_to_firsts = geometry.up_to_first(wanted);
        let firsts = wanted & up_to_firsts;
        let from_firsts = firsts | board & !up_to_firsts;
        // Adding a bit to a full column clears it from there up.
        let odd_columns = board.plus(firsts & !upper) ^ board;
        let (cells, reserved) = (from_firsts & (upper ^ odd_columns), from_firsts | firsts.down(1));
        let above_ceilings = board & !geometry.up_to_first(cells & threats);
        let waits = number((question.empty - 1) as u64).minus(reserved.count());
        // With an even number the defender has the last wait, unless the attacker fills an odd column first. That takes three
        // plies if it has one claim, and else five or more.
        let under_tops = cells & L::splat(geometry.spare_row()).down(2) & !above_ceilings.down(1);
        let filling = number(5).where_any(under_tops.folded(), number(u128::BITS.into()));
        let filling = number(3).where_any((under_tops & firsts).folded(), filling);
        let plies = waits.plus(number(0).where_any(waits & number(1), filling));
        Self { cells, firsts, reserved, odd_columns, above_ceilings, waits, plies }
    }

    /// The lanes where the waits last for all but so many of the attacker's moves.
    #[inline(always)]
    fn last_but(&self, moves: i32, question: Question) -> Mask {
        L::Numbers::splat((question.depth() - 2 - 2 * moves).max(0) as u64).less(self.plies)
    }

    /// Out of waits, the defender gives up a column's claims from below. Of the lanes that are at most two moves short, these
    /// are the ones where some column's claims would not win for the attacker at once.
    #[inline(always)]
    fn last_by_giving_up(&self, geometry: &Geometry, attacker: L, empty: L, question: Question) -> Mask {
        let is_odd = self.waits & L::Numbers::splat(1);
        let filled = L::splat(L::Bitboard::EMPTY).where_any(is_odd, self.odd_columns & empty);
        let given = self.firsts & !filled;
        // One move short, he had no time for any cells but these. Two moves short, he had one to spare, under a first claim.
        let his = attacker | empty & !self.reserved | (filled | filled.down(1)) & !self.cells;
        let wins = geometry.sideways_completions(his | self.firsts.down(1)) & empty;
        self.last_but(1, question) & (given & !geometry.sideways_completions(his)).any()
            | (given & empty.down(1) & !wins & !wins.down(2)).any()
    }
}
