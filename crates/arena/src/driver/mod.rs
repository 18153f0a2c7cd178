//! An engine in another process, behind one interface whatever its protocol.

mod failure;
mod gomocup;
mod own_program;
mod process;
mod protocol;
mod request;
mod spec;
mod transcript;
mod uci;
mod watchdog;

use std::time::Duration;

use anyhow::Context;
pub(crate) use failure::Failure;
use inarow_core::framework::{Limits, Signals};
use inarow_core::game::{Game, Position};
pub use own_program::OwnProgram;
pub(crate) use process::Process;
pub use protocol::{Protocol, Spelling};
pub(crate) use request::{Answer, Connection, Request};
pub use spec::EngineSpec;
pub(crate) use transcript::{ERRORS, OUTPUT};
pub use watchdog::keep_watch;

/// An engine that is killed at any failure, and started again for its next game.
pub(crate) struct EngineProcess {
    pub spec: EngineSpec,
    pub protocol: Protocol,
    /// They end every wait for the engine.
    signals: Signals,
    running: Option<Box<dyn Connection>>,
}

impl EngineProcess {
    /// Starts the engine, so that a wrong command or option shows at once. Its spec then has a name.
    pub fn start(mut spec: EngineSpec, signals: &Signals) -> anyhow::Result<Self> {
        let failed = format!("the engine '{}' did not start", spec.command);
        let start = || -> Result<Self, Failure> {
            let detected = || Protocol::detect(&mut spec.spawn(signals)?, spec.first_words);
            let protocol = spec.protocol.map_or_else(detected, Ok)?;
            let mut running = connect(&spec, protocol, signals)?;
            let own_name = running.greet(&spec)?;
            spec.name = spec.name.take().or(own_name).or(Some(spec.program_name()));
            Ok(Self { spec, protocol, signals: signals.clone(), running: Some(running) })
        };
        start().context(failed)
    }

    /// Another engine like this one, which starts with its first game.
    pub fn twin(&self) -> Self {
        let (spec, signals) = (self.spec.clone(), self.signals.clone());
        Self { spec, protocol: self.protocol, signals, running: None }
    }

    pub fn new_game(&mut self, game: Game) -> Result<(), Failure> {
        let reused = self.running.take().map(|mut running| running.new_game(game).map(|()| running));
        // `RESTART` is optional. A brain that cannot do it gets a new process, and loses nothing.
        let reused = reused.filter(|reused| reused.is_ok() || self.protocol != Protocol::Gomocup);
        self.running = Some(reused.unwrap_or_else(|| {
            let mut running = connect(&self.spec, self.protocol, &self.signals)?;
            running.greet(&self.spec)?;
            running.new_game(game).map(|()| running)
        })?);
        Ok(())
    }

    /// Asks about an unfinished position of the game that was last begun.
    pub fn ask(&mut self, position: &Position, mut request: Request) -> Result<Answer, Failure> {
        // Only our protocol is sure to have `solve`, `mate`, `vcf` and `vct`.
        let Limits { solve, mate, threats, .. } = request.limits;
        if (solve || mate.is_some() || threats.is_some()) && self.protocol != Protocol::Inarow {
            request.limits = Limits::movetime(Duration::from_secs(1));
        }
        let mut running = self.running.take().expect("a question follows a new game or an answer");
        let answer = running.ask(position, &request)?;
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

/// Starts a process, which is yet to be greeted.
pub(crate) fn connect(
    spec: &EngineSpec,
    to: Protocol,
    signals: &Signals,
) -> Result<Box<dyn Connection>, Failure> {
    let process = spec.spawn(signals)?;
    Ok(match to {
        Protocol::Gomocup => Box::new(gomocup::Brain::new(process, spec)),
        _ => Box::new(uci::UciEngine::new(process, spec, to)),
    })
}
