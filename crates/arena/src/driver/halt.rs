//! One switch that ends every wait for an engine.

use std::convert::Infallible;
use std::sync::{Arc, Mutex, PoisonError};

use crossbeam_channel::{Receiver, Sender, TryRecvError};

use inarow_core::common::Signals;

/// A channel that carries nothing: closing it wakes all who wait on it.
#[derive(Clone)]
pub struct Halt {
    open: Arc<Mutex<Option<Sender<Infallible>>>>,
    pub(super) closed: Receiver<Infallible>,
    /// Stops our own solvers.
    pub signals: Signals,
}

impl Halt {
    pub fn new() -> Self {
        let (open, closed) = crossbeam_channel::bounded(0);
        Self { open: Arc::new(Mutex::new(Some(open))), closed, signals: Signals::default() }
    }

    pub fn raise(&self) {
        self.open.lock().unwrap_or_else(PoisonError::into_inner).take();
        self.signals.stop();
    }

    pub fn is_raised(&self) -> bool {
        self.closed.try_recv() == Err(TryRecvError::Disconnected)
    }
}
