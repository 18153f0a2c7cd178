//! How threads share one question. Each searches the whole tree, but puts off a move that another is busy
//! with (Weill's ABDADA), and leaves a subtree as soon as the table settles a node above it.

use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use super::facts::Place;
use super::lanes::Vector;
use crate::board::{NativeWord, mix};

/// Shallower nodes finish too soon to be worth sharing.
pub(super) const SHARED_DEPTH: i32 = 16;

/// How many threads are in each node, by a hash. A collision only changes the order of moves.
pub(super) struct Crowd(Box<[AtomicU8]>);

impl Crowd {
    pub fn new() -> Self {
        Self(std::iter::repeat_with(AtomicU8::default).take(1 << 16).collect())
    }

    pub fn visitors<W: NativeWord>(&self, key: W) -> &AtomicU8 {
        let key = key.to_u128();
        &self.0[mix(key as u64 ^ mix((key >> 64) as u64)) as usize % self.0.len()]
    }
}

/// The shared nodes that one thread is in, from the root down.
#[derive(Default)]
pub(super) struct Path<'a> {
    steps: Vec<Step<'a>>,
    /// Set while unwinding: the length of the path above a node that another thread settled, and its answer.
    settled: Option<(usize, bool)>,
}

struct Step<'a> {
    place: Place<'a>,
    target: i32,
    visitors: &'a AtomicU8,
}

impl<'a> Path<'a> {
    pub fn enter(&mut self, place: Place<'a>, target: i32, visitors: &'a AtomicU8) {
        visitors.fetch_add(1, Relaxed);
        self.steps.push(Step { place, target, visitors });
    }

    /// Leaves the last node. Returns its answer if that is what the thread is unwinding to.
    pub fn leave(&mut self) -> Option<bool> {
        self.steps.pop()?.visitors.fetch_sub(1, Relaxed);
        self.settled.take_if(|(length, _)| *length == self.steps.len()).map(|(_, answer)| answer)
    }

    /// Whether the thread should unwind, as another has settled a node on the path.
    #[inline(always)]
    pub fn is_overtaken<V: Vector>(&mut self) -> bool {
        for (length, step) in self.steps.iter().enumerate() {
            if let Some(answer) = step.place.answer::<V>(step.target) {
                self.settled = Some((length, answer));
                return true;
            }
        }
        false
    }
}
