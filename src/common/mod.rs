//! What playing and proving share: limits, scores, reports, the node budget and the general transposition table.

mod abdada;
mod budget;
mod limits;
mod report;
mod root;
mod score;
mod signals;
mod threat_kind;
mod transposition;

pub(crate) use abdada::{AbdadaTable, Visit};
pub(crate) use budget::{Budget, NodeCounter, Stopped, TimeLimits};
pub use limits::{Clock, Limits};
pub use report::{Effort, Event, Line, Report};
pub(crate) use root::{Root, dice};
pub use score::{Score, Value, ValueRange};
pub use signals::Signals;
pub use threat_kind::{ThreatKind, ThreatOutcome, UnservedGame};
pub(crate) use transposition::{Bound, TableEntry, TranspositionTable};
