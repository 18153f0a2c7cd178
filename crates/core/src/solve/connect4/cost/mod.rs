//! A proof cost network: it says of each move how likely it is to reach the target, and how dear that is to find out.
//! The search looks ahead with it where a wrong choice would cost most. It only orders moves, so it cannot make a score wrong.

mod cache;
mod descent;
mod guess;
mod inputs;
mod judgement;
mod lookahead;
mod network;
mod outlook;
mod practice;
#[cfg(test)]
mod tests;

pub(super) use cache::{CostCache, MOST_CACHE_LINES};
pub use descent::train_cost_network;
pub(super) use guess::guessed_target;
pub(super) use lookahead::{Lookahead, suits_network};
pub(super) use network::Trace;
pub(super) use outlook::{Outlook, Outlooks, power};
