//! The engine under test, and the questions that checks put to it.

use std::time::Duration;

use inarow_core::framework::{Limits, Signals};
use inarow_core::game::{Game, Move, Position};
use inarow_core::notation::Reason;

use crate::driver::{Connection, EngineSpec, Failure, Process, Protocol, Request, connect};

/// Why a check did not pass.
pub(super) enum Objection {
    /// What would lose a game.
    Forfeit(Failure),
    /// What happened, and its likely cause.
    Warning(String, &'static str),
    /// There was nothing to ask.
    Skip(String),
}

impl From<Failure> for Objection {
    fn from(failure: Failure) -> Self {
        Self::Forfeit(failure)
    }
}

pub(super) struct Interview {
    pub spec: EngineSpec,
    pub protocol: Protocol,
    pub game: Game,
    /// How late a timed move may be.
    pub margin: Option<Duration>,
    /// The position that was last asked about.
    pub position: Option<Position>,
    pub connection: Option<Box<dyn Connection>>,
}

impl Interview {
    /// Starts a new process, so that no check suffers from another. Returns what the engine calls itself.
    pub fn greet(&mut self) -> Result<Option<String>, Failure> {
        (self.connection, self.position) = (None, None);
        self.connection.insert(connect(&self.spec, self.protocol, &Signals::default())?).greet(&self.spec)
    }

    /// A new process, at the start of a game.
    pub fn begin(&mut self) -> Result<(), Failure> {
        self.greet().and_then(|_| self.new_game())
    }

    pub fn new_game(&mut self) -> Result<(), Failure> {
        self.position = None;
        let game = self.game;
        self.engine().new_game(game)
    }

    fn engine(&mut self) -> &mut dyn Connection {
        self.connection.as_deref_mut().expect("each check begins by starting the engine")
    }

    pub fn process(&mut self) -> &mut Process {
        self.engine().process()
    }

    /// Asks for a quick move, but lets it be late: other checks see to the time.
    pub fn unhurried(&self) -> Request {
        Request::new(Limits::movetime(Duration::from_millis(50)), self.spec.timeout)
    }

    /// Asks for stones, which must be legal and not forbidden.
    pub fn ask(&mut self, position: &Position, request: &Request) -> Result<Vec<Move>, Failure> {
        self.position = Some(position.clone());
        let stones = self.engine().ask(position, request)?.action.stones().to_vec();
        let forbidden = stones.first().filter(|played| position.forbidden_cells().contains(&played.cell()));
        // A side whose every move loses at once may as well play a forbidden one.
        let holds = |reply: &Move| position.play(*reply).is_ok_and(|next| !can_win_at_once(&next));
        match forbidden.filter(|_| position.legal_moves().iter().any(holds)) {
            Some(played) => Err(Failure::Fault(Reason::Forbidden, played.to_string())),
            None => Ok(stones),
        }
    }

    /// Asks about each position in a process of its own.
    pub fn ask_each(&mut self, positions: &[Position], request: Request) -> Result<(), Objection> {
        if positions.is_empty() {
            return Err(Objection::Skip(format!("no such position was found in {}", self.game)));
        }
        for position in positions {
            self.begin()?;
            self.ask(position, &request)?;
        }
        Ok(())
    }
}

fn can_win_at_once(position: &Position) -> bool {
    position.legal_moves().iter().any(|played| position.wins_on(position.to_move(), played.cell()))
}
