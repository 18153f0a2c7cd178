//! An engine in another process, behind one interface whatever its protocol.

mod connection;
mod detect;
mod failure;
mod gomocup;
mod halt;
mod own_program;
mod process;
mod search;
mod spec;
mod transcript;
mod uci;
mod watchdog;

pub(crate) use connection::Connection;
pub(crate) use detect::detect;
pub use failure::Failure;
pub use halt::Halt;
pub use own_program::OwnProgram;
pub use process::Process;
pub(crate) use search::{Claim, EngineAnswer, Request, SideClock, Swap2Answer};
pub use spec::{EngineOption, EngineSpec, Protocol, Spelling};
pub use transcript::{StandardStream, Transcript};
pub use watchdog::keep_watch;

use std::time::Duration;

use anyhow::Context;
use gomocup::GomocupConnection;
use uci::UciConnection;

use super::limit::Limit;
use inarow_core::game::{Game, Position};

/// What `solve` means to an engine whose protocol has no such limit.
const IN_PLACE_OF_SOLVE: Limit = Limit::Movetime(Duration::from_secs(1));

/// An engine that is killed at any failure, and started again for its next game.
pub(crate) struct EngineProcess {
    spec: EngineSpec,
    protocol: Protocol,
    name: String,
    halt: Halt,
    running: Option<Box<dyn Connection>>,
}

impl EngineProcess {
    /// Starts the engine, so that a wrong command or option shows at once.
    pub fn start(spec: EngineSpec, halt: &Halt) -> anyhow::Result<Self> {
        let command = spec.command.clone();
        let started = || -> Result<Self, Failure> {
            let detected = || detect(&mut spec.spawn(halt)?, spec.first_words);
            let protocol = spec.stated_protocol().map_or_else(detected, Ok)?;
            let running = launch(&spec, protocol, halt)?;
            let name = running.name().map_or_else(|| spec.program_name(), String::from);
            Ok(Self { spec, protocol, name, halt: halt.clone(), running: Some(running) })
        };
        match started() {
            Err(failure @ Failure::Unstartable(..)) => Err(failure.into()),
            other => other.with_context(|| format!("the engine '{command}' did not start")),
        }
    }

    /// Another engine like this one, which starts with its first game.
    pub fn twin(&self) -> Self {
        let (spec, name, halt) = (self.spec.clone(), self.name.clone(), self.halt.clone());
        Self { spec, protocol: self.protocol, name, halt, running: None }
    }

    /// What the engine calls itself, or else the name of its program.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn spec(&self) -> &EngineSpec {
        &self.spec
    }

    pub fn protocol(&self) -> Protocol {
        self.protocol
    }

    pub fn new_game(&mut self, game: Game) -> Result<(), Failure> {
        let reused = self.running.take().map(|mut running| running.new_game(game).map(|()| running));
        let running = match reused {
            // `RESTART` is optional. A brain that cannot do it gets a new process, and loses nothing.
            Some(Err(Failure::Fault(..))) if self.protocol == Protocol::Gomocup => self.launch_for(game)?,
            Some(reused) => reused?,
            None => self.launch_for(game)?,
        };
        self.running = Some(running);
        Ok(())
    }

    fn launch_for(&self, game: Game) -> Result<Box<dyn Connection>, Failure> {
        let mut running = launch(&self.spec, self.protocol, &self.halt)?;
        running.new_game(game)?;
        Ok(running)
    }

    /// Asks for a move in an unfinished position of the game that was last begun.
    pub fn search(&mut self, position: &Position, mut request: Request) -> Result<EngineAnswer, Failure> {
        if request.limit == Limit::Solve && self.protocol != Protocol::Inarow {
            request.limit = IN_PLACE_OF_SOLVE;
        }
        self.ask(|running| running.search(position, &request))
    }

    /// Asks for a turn of swap2, on a board of 0, 3 or 5 stones.
    pub fn swap2(&mut self, position: &Position, request: Request) -> Result<Swap2Answer, Failure> {
        self.ask(|running| running.swap2(position, &request))
    }

    fn ask<T>(
        &mut self,
        question: impl FnOnce(&mut dyn Connection) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let mut running =
            self.running.take().expect("a search follows a new game or a search that succeeded");
        let answer = question(&mut *running)?;
        self.running = Some(running);
        Ok(answer)
    }

    /// Ends the process politely; the next game gets a new one.
    pub fn quit(&mut self) {
        if let Some(mut running) = self.running.take() {
            running.process().close(self.protocol.farewell());
        }
    }
}

impl Drop for EngineProcess {
    fn drop(&mut self) {
        self.quit();
    }
}

fn launch(spec: &EngineSpec, protocol: Protocol, halt: &Halt) -> Result<Box<dyn Connection>, Failure> {
    let mut running = connect(spec, protocol, halt)?;
    running.greet(spec)?;
    Ok(running)
}

/// Starts a process, which is yet to be greeted.
pub(crate) fn connect(
    spec: &EngineSpec,
    protocol: Protocol,
    halt: &Halt,
) -> Result<Box<dyn Connection>, Failure> {
    let process = spec.spawn(halt)?;
    Ok(match protocol {
        Protocol::Gomocup => Box::new(GomocupConnection::new(process, spec)),
        _ => Box::new(UciConnection::new(process, spec, protocol)),
    })
}
