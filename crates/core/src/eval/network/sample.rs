//! What a network learns from.

use crate::game::Player;

/// A position, and what the network should say of it.
pub struct NetworkSample<'a> {
    /// By rows from the bottom: 1 for X, 2 for O, and [`Self::CHOICE`].
    pub cells: &'a [u8],
    pub mover: Player,
    /// How likely the mover is to get his way.
    pub target: f32,
    /// The cell that the policy should favour.
    pub best: Option<usize>,
}

impl NetworkSample<'_> {
    /// A cell that is worth a search.
    pub const CHOICE: u8 = 4;
}
