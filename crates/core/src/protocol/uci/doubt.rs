//! After a refused command, the board may not be the one that the caller means.

/// What was refused. A later one is harder to mend.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Doubt {
    Move,
    Position,
    Game,
}

impl Doubt {
    pub fn after_refusing(command: &str) -> Option<Self> {
        match command {
            "play" | "undo" => Some(Self::Move),
            "position" => Some(Self::Position),
            "newgame" => Some(Self::Game),
            _ => None,
        }
    }
}
