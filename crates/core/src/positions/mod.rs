//! Finding positions that fit some [`Criteria`], in seeded play or in recorded games, and writing them as problems.
//!
//! ```
//! use inarow::positions::{Criteria, Detail, Finder, random_play};
//! use inarow::{Game, Signals};
//!
//! let criteria = Criteria { mate: Some(3..=3), unique: true, detail: Detail::Solution, ..Criteria::default() };
//! let finder = Finder { criteria, count: Some(2), ..Finder::default() };
//! let source = random_play(Game::CONNECT4, &finder.criteria, finder.seed);
//! let problems = finder.find(source, &Signals::default(), |_| ())?.problems;
//! assert!(problems.len() == 2 && problems.iter().all(|it| it.moves.len() == 1 && it.line.len() == 5));
//! # Ok::<(), std::io::Error>(())
//! ```

mod criteria;
mod examiner;
mod export;
mod finder;
mod problem;
mod sheet;
mod sources;

pub use criteria::{Criteria, Detail, Verdict};
pub use export::{SGF_CREDIT, SUITE_HEADING, suite_case, to_sgf, to_suite};
pub use finder::{Finder, Found};
pub use problem::Problem;
pub use sheet::to_html;
pub use sources::{Candidate, positions_of, random_play};
