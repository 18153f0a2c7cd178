//! Training data: games of self-play, and their positions as each set of weights sees them.

mod record;
mod samples;
mod self_play;
#[cfg(test)]
mod tests;

#[cfg(any(test, feature = "training"))]
pub(crate) use samples::{write_gravity_samples, write_network_samples, write_pattern_samples};
#[cfg(any(test, feature = "training"))]
pub(crate) use self_play::{SelfPlay, play_games};
