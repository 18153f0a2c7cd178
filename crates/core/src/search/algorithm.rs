//! The choice between the engine's own search and the textbook's.

/// Which search answers a `go`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum), value(rename_all = "lower"))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "lowercase"))]
pub enum Algorithm {
    /// Everything the engine has.
    #[default]
    Tuned,
    /// The textbook search of every line, with no table and no extension.
    Minimax,
    /// The values and moves of `Minimax`, in fewer nodes.
    AlphaBeta,
}
