//! A thread that owns some state and runs tasks on it, one after another.

use crossbeam_channel::{Sender, unbounded};

use super::threads::search_thread;

type Task<State> = Box<dyn FnOnce(&mut State) + Send>;

/// The thread ends once this is dropped and the last task is done.
#[derive(Debug)]
pub(crate) struct TaskThread<State>(Sender<Task<State>>);

impl<State: Default + 'static> TaskThread<State> {
    pub fn spawn() -> Self {
        let (tasks, inbox) = unbounded::<Task<State>>();
        let work = move || {
            let mut state = State::default();
            inbox.into_iter().for_each(|task| task(&mut state));
        };
        search_thread().spawn(work).expect("cannot start the search thread");
        Self(tasks)
    }

    pub fn send(&self, task: impl FnOnce(&mut State) + Send + 'static) {
        self.0.send(Box::new(task)).expect("the search thread has panicked");
    }
}
