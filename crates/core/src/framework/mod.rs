//! What playing and proving share: limits, scores, reports, the node budget and the general transposition table.

mod abdada;
mod budget;
mod chance_weights;
mod chances;
pub(crate) mod checkpoint;
mod limits;
mod report;
mod root;
mod score;
mod search_path;
mod setters;
mod signals;
mod threat_kind;
mod transposition;

pub use budget::{Budget, NodeCounter, Stopped, TimeLimits};
pub use chances::Chances;
pub use limits::{Clock, Limits};
pub use report::{Effort, Event, Line, Report};
pub use root::Root;
pub(crate) use root::dice;
pub use score::{Score, Value, ValueRange};
pub use search_path::SearchPath;
pub(crate) use setters::setters;
pub use signals::Signals;
pub use threat_kind::{ThreatKind, ThreatOutcome, UnservedGame};
pub use transposition::{Bound, TableEntry, TranspositionTable};
