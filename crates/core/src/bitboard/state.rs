//! A position with gravity. A *threat* is an empty cell that would complete a line.

/// Small enough to copy, so a move is undone by going back to the copy.
#[derive(Clone, Copy)]
pub(crate) struct GravityState<W> {
    pub mover: W,
    pub occupied: W,
    pub threats: W,
    pub enemy_threats: W,
    pub key: u64,
    pub side: usize,
    pub empty_count: u32,
    /// The line counts of the mover's stones, less the opponent's.
    pub centrality: i32,
}
