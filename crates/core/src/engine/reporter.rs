//! Passing on a search's events, and filling long silences with progress.

use std::cell::{Cell, RefCell};
use std::time::Duration;

use crate::framework::{Budget, Effort, Event, ValueRange};
use crate::solve::HashTables;

pub(super) struct Reporter<'a> {
    pub budget: &'a Budget<'a>,
    pub tables: &'a HashTables,
    pub bounds: Cell<Option<ValueRange>>,
    on_event: RefCell<&'a mut dyn FnMut(Event)>,
    last_event: Cell<Duration>,
}

impl<'a> Reporter<'a> {
    pub fn new(budget: &'a Budget<'a>, tables: &'a HashTables, on_event: &'a mut dyn FnMut(Event)) -> Self {
        Self {
            budget,
            tables,
            bounds: Cell::default(),
            on_event: RefCell::new(on_event),
            last_event: Cell::default(),
        }
    }

    pub fn effort(&self) -> Effort {
        Effort {
            nodes: self.budget.nodes(),
            elapsed: self.budget.elapsed(),
            hashfull: self.tables.hashfull(),
            ..Effort::default()
        }
    }

    pub fn send(&self, event: Event) {
        self.last_event.set(self.budget.elapsed());
        (self.on_event.borrow_mut())(event);
    }

    pub fn beat(&self) {
        if self.budget.elapsed().saturating_sub(self.last_event.get()) >= Duration::from_secs(1) {
            self.send(Event::Progress(Effort { bounds: self.bounds.get(), ..self.effort() }));
        }
    }
}
