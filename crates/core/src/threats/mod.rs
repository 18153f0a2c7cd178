//! The threat solver: forced wins by continuous fours (VCF) and by continuous threats (VCT).
//!
//! Ask for one through [`Limits::threats`](crate::framework::Limits::threats()), of a [`Session`](crate::engine::Session) or an
//! [`Engine`](crate::engine::Engine).
//!
//! ```
//! use inarow::threats::{ThreatKind, ThreatOutcome};
//! use inarow::{Game, Limits, Notation, Session};
//!
//! let position = Notation::Moves.read(Game::GOMOKU, "h8 a1 h9 a4 i10 a7 j10 o1")?;
//! let mut session = Session::default();
//! let by_fours = session.search(&position, &Limits::threats(ThreatKind::Vcf));
//! assert_eq!(by_fours.threats, Some(ThreatOutcome::RuledOut));
//!
//! let by_threats = session.search(&position, &Limits::threats(ThreatKind::Vct));
//! assert_eq!(by_threats.threats, Some(ThreatOutcome::Win));
//! assert_eq!(by_threats.lines[0].score.mate(), Some(3));
//! # Ok::<(), inarow::NotationError>(())
//! ```

mod defences;
mod dfpn;
mod expand;
mod guide;
mod main_line;
mod samples;
mod search;
mod table;
#[cfg(test)]
mod tests;
mod vcf;
mod win_tree;

pub use crate::framework::{ThreatKind, ThreatOutcome, UnservedGame};
#[doc(hidden)]
pub use samples::ThreatSampler;
pub(crate) use search::ThreatSearch;
pub(crate) use table::ThreatTable;
pub(crate) use win_tree::{TreeError, WinStep, WinTree};
