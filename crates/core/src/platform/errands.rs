//! A thread that owns some state and runs errands on it, one after another.

use crossbeam_channel::{Sender, unbounded};

use super::threads::search_thread;

type Errand<State> = Box<dyn FnOnce(&mut State) + Send>;

/// The thread ends once this is dropped and the last errand is done.
#[derive(Debug)]
pub(crate) struct ErrandThread<State>(Sender<Errand<State>>);

impl<State: Default + 'static> ErrandThread<State> {
    pub fn spawn() -> Self {
        let (errands, inbox) = unbounded::<Errand<State>>();
        let work = move || {
            let mut state = State::default();
            inbox.into_iter().for_each(|errand| errand(&mut state));
        };
        search_thread().spawn(work).expect("cannot start the search thread");
        Self(errands)
    }

    pub fn send(&self, errand: impl FnOnce(&mut State) + Send + 'static) {
        self.0.send(Box::new(errand)).expect("the search thread has panicked");
    }
}
