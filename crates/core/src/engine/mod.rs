//! The engine: a [`Session`] plays and proves on the caller's thread, and an [`Engine`] gives one a thread of its own.

mod balance;
mod bench;
mod driver;
mod evaluate;
mod opening_steps;
mod passing;
mod placements;
mod plan;
mod reporter;
mod session;
mod settings;
mod task;
#[cfg(test)]
mod tests;
mod threaded;
mod threat_driver;
mod threat_turns;
mod whole_line;
mod worker;

pub use balance::OpeningTurn;
pub use bench::bench;
pub use evaluate::evaluate;
pub use opening_steps::Step;
pub use placements::Placement;
pub(crate) use plan::Plan;
pub use session::Session;
pub use settings::Settings;
pub use task::Search;
pub(crate) use task::{Task, Watch};
pub use threaded::Engine;
