//! A position in the solver, and all its children at once.
//!
//! A *threat* is an empty cell that would complete a four. A *safe* move is one after which the opponent
//! cannot win at once. The solver plays only safe moves, so below the root the mover never has a win in one
//! and no position needs testing for a finished game.

use super::geometry::Geometry;
use crate::bitboard::{Bitboard, NativeBitboard};
use crate::platform::{Lanes, Mask};

#[derive(Clone, Copy, Debug)]
pub(super) struct Node<W> {
    pub mover: W,
    pub occupied: W,
    pub threats: W,
    pub enemy_threats: W,
    /// The mover's safe moves. Not empty, except at the root.
    pub safe: W,
    /// The cell played last. Empty at the root.
    pub last: W,
}

impl<W: NativeBitboard> Node<W> {
    pub fn resized<To: NativeBitboard>(&self) -> Node<To> {
        let resized = |cells: W| To::from_u128(cells.to_u128());
        Node {
            mover: resized(self.mover),
            occupied: resized(self.occupied),
            threats: resized(self.threats),
            enemy_threats: resized(self.enemy_threats),
            safe: resized(self.safe),
            last: resized(self.last),
        }
    }

    #[inline(always)]
    pub fn opponent(&self) -> W {
        self.mover ^ self.occupied
    }

    /// Unique to the position.
    #[inline(always)]
    pub fn key(&self) -> W {
        self.mover.plus(self.occupied)
    }

    /// Unique to the position and its mirror image.
    #[inline(always)]
    pub fn symmetric_key(&self, geometry: &Geometry) -> W {
        self.key().min(geometry.mirrored(self.key()))
    }

    /// Calls `take` with the column of each safe move, and the symmetric key after it.
    #[inline(always)]
    pub fn for_each_child_key(&self, geometry: &Geometry, mut take: impl FnMut(usize, W)) {
        let base = self.opponent().plus(self.occupied);
        let image = geometry.mirrored(base);
        for cell in self.safe.indices() {
            let column = cell / geometry.stride;
            let opposite = cell + (geometry.width - 1) * geometry.stride - 2 * column * geometry.stride;
            take(column as usize, base.plus(W::bit(cell)).min(image.plus(W::bit(opposite))));
        }
    }

    /// The node after a safe move. It may have no safe move itself.
    #[inline(always)]
    pub fn after<L: Lanes<Bitboard = W>>(&self, geometry: &Geometry, played: W) -> Self {
        Children::new(geometry, self, L::Single::splat(played)).steps.child(self, 0)
    }
}

/// The positions after a batch of moves, one a lane. "Our" side is the one that made the move.
#[derive(Clone, Copy)]
pub(super) struct Children<L> {
    /// The lanes that have a move.
    pub present: Mask,
    pub ours: L,
    pub empty: L,
    pub playable: L,
    pub steps: Steps<L>,
}

/// All that it takes to get from a node to each of its [`Children`].
#[derive(Clone, Copy)]
pub(super) struct Steps<L> {
    pub moves: L,
    pub threats: L,
    /// The opponent's safe moves.
    pub replies: L,
}

impl<L: Lanes> Children<L> {
    #[inline(always)]
    pub fn new(geometry: &Geometry, node: &Node<L::Bitboard>, moves: L) -> Self {
        let (ours, occupied) = (L::splat(node.mover) | moves, L::splat(node.occupied) | moves);
        let empty = L::splat(geometry.cells()) & !occupied;
        let playable = geometry.playable(occupied);
        let threats = geometry.completions(ours) & empty;
        // One playable threat must be blocked, two cannot be, and a stone under a threat makes it playable.
        let urgent = playable & threats;
        let options = urgent.where_any(urgent.folded(), playable);
        let replies = L::splat(L::Bitboard::EMPTY)
            .where_any(urgent.without_first().folded(), options & !threats.down(1));
        Self { present: moves.any(), ours, empty, playable, steps: Steps { moves, threats, replies } }
    }

    /// The children of a batch that is taken out of `moves`.
    #[inline(always)]
    pub fn of_next_batch(geometry: &Geometry, node: &Node<L::Bitboard>, moves: &mut L::Bitboard) -> Self {
        Self::new(geometry, node, geometry.next_batch::<L>(moves).lanes)
    }

    /// The moves that win two plies later, whatever the reply. The board must not be full after them.
    #[inline(always)]
    pub fn unanswerable(&self) -> Mask {
        self.present & !self.steps.replies.any()
    }

    /// The move of the first of `lanes`.
    #[inline(always)]
    pub fn one_move_of(&self, lanes: Mask) -> L::Bitboard {
        self.steps.moves.lane(lanes.trailing_zeros() as usize)
    }
}

impl<L: Lanes> Steps<L> {
    #[inline(always)]
    pub fn child(&self, parent: &Node<L::Bitboard>, lane: usize) -> Node<L::Bitboard> {
        let played = self.moves.lane(lane);
        Node {
            mover: parent.opponent(),
            occupied: parent.occupied | played,
            threats: parent.enemy_threats & !played,
            enemy_threats: self.threats.lane(lane),
            safe: self.replies.lane(lane),
            last: played,
        }
    }
}

/// "Is the score at least `target`?", asked with `empty` cells left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Question {
    pub empty: i32,
    pub target: i32,
}

impl Question {
    /// The question whose "no" after a move means "yes" to this one.
    #[inline(always)]
    pub fn after_move(self) -> Self {
        Self { empty: self.empty - 1, target: 1 - self.target }
    }

    /// Whether the mover needs a win, and not only to hold out.
    #[inline(always)]
    pub fn is_attack(self) -> bool {
        self.target > 0
    }

    /// From 0 to 3, by whether the mover attacks and by who gets the last cell.
    #[inline(always)]
    pub fn role(self) -> usize {
        2 * usize::from(self.is_attack()) + (self.empty & 1) as usize
    }

    /// The plies within which the attacker must win: odd if that is the mover, else even.
    #[inline(always)]
    pub fn depth(self) -> i32 {
        if self.is_attack() {
            (self.empty + 1 - 2 * self.target) | 1
        } else {
            (self.empty + 2 * self.target) & !1
        }
    }
}
