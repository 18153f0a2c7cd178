//! Searching: iterative deepening, exact solving, the clock, tables and threads. No I/O.

mod limits;
mod report;
mod score;
mod settings;
mod signals;

pub use limits::{Clock, Limits};
pub use report::{Effort, Event, Line, Report};
pub use score::{Score, Value};
pub use settings::{Algorithm, Settings};
pub use signals::Signals;
