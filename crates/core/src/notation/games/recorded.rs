//! A game as a file tells it.

use crate::game::{Move, NotationError, Outcome, Position, Result, ensure};

/// A move of a [`RecordedGame`], in its main line or in a variation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RecordedMove {
    /// The move.
    pub played: Move,
    /// The index of the move before it; `None` for a first move.
    pub parent: Option<usize>,
    /// What the file says of it; often empty.
    pub comment: String,
}

/// A game with its variations, all of whose moves are legal. Every reader gives one, and every writer takes one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RecordedGame {
    /// The position before the first move.
    pub(super) start: Position,
    pub(super) moves: Vec<RecordedMove>,
    /// The names of X and of O.
    pub names: [Option<String>; 2],
    /// The result that the file states, which may be by resignation or forfeit.
    pub result: Option<Outcome>,
    /// How it ended, in words, if that was a forfeit.
    pub forfeit: Option<String>,
    /// The date, as the file spells it.
    pub date: Option<String>,
    /// What the file says before the first move; often empty.
    pub comment: String,
    /// How many moves of the main line were given, and not chosen by the players.
    pub opening_plies: usize,
    /// What the study board keeps beside the game, in a form of its own. Only SGF holds it.
    pub saved: Option<String>,
    /// What the reader had to assume or leave out.
    pub warnings: Vec<String>,
}

impl RecordedGame {
    /// The game that led to `position`, with no variations.
    pub fn new(position: &Position) -> Self {
        let recorded = |(index, &played): (usize, &Move)| RecordedMove {
            played,
            parent: index.checked_sub(1),
            comment: String::new(),
        };
        let moves = position.history().iter().enumerate().map(recorded).collect();
        Self { start: position.start(), moves, ..Self::default() }
    }

    /// The game in which `read` makes a move of each of `moves`. It ends at a forbidden move, even if they go on.
    pub(super) fn from_moves<T>(
        mut position: Position,
        moves: impl IntoIterator<Item = T>,
        read: impl Fn(&Position, T) -> Result<Move>,
    ) -> Result<Self> {
        for each in moves {
            if let Some(warning) = unclaimed_foul(&position) {
                return Ok(Self { warnings: vec![warning], ..Self::new(&position) });
            }
            position.push(read(&position, each)?)?;
        }
        Ok(Self::new(&position))
    }

    /// A game from `start`. Each of its moves is a word, the index of its parent and a comment, depth first.
    pub fn with_variations(
        start: &Position,
        moves: impl IntoIterator<Item = (String, Option<usize>, String)>,
    ) -> Result<Self> {
        let (mut recorded, mut position) = (Self::new(start), start.clone());
        // The indices of the moves that lead to `position`.
        let mut path: Vec<usize> = Vec::new();
        for (word, parent, comment) in moves {
            while path.last().copied() != parent {
                ensure!(path.pop().is_some(), "the variations are out of order");
                position.undo();
            }
            let played = read_word(&position, &word)?;
            position.push(played)?;
            path.push(recorded.moves.len());
            recorded.moves.push(RecordedMove { played, parent, comment });
        }
        Ok(recorded)
    }

    /// The position before the first move.
    pub fn start(&self) -> &Position {
        &self.start
    }

    /// Every move, depth first: the main line, and then each variation.
    pub fn moves(&self) -> &[RecordedMove] {
        &self.moves
    }

    /// The position at the end of the main line, with that line as its history.
    pub fn main_line(&self) -> Position {
        let mut position = self.start.clone();
        let is_main = |(index, recorded): &(usize, &RecordedMove)| recorded.parent == index.checked_sub(1);
        for (_, recorded) in self.moves.iter().enumerate().take_while(is_main) {
            position.push(recorded.played).expect("the moves were checked as they were read");
        }
        position
    }

    /// The result on the board, or else the one that the file states.
    pub fn outcome(&self) -> Option<Outcome> {
        self.main_line().outcome().or(self.result)
    }

    /// How it ended, in words that call X and O by these `labels`: `O won after a crash`.
    pub fn ending(&self, labels: [&str; 2]) -> String {
        let foul = foul_at_end(&self.main_line()).map(|_| "a forbidden move");
        match (self.outcome(), foul.or(self.forfeit.as_deref())) {
            (None, _) => "unfinished, with no result in the file".into(),
            (Some(Outcome::Draw), _) => "drawn".into(),
            (Some(Outcome::Win(winner)), None) => format!("{} won", labels[winner as usize]),
            (Some(Outcome::Win(winner)), Some(fault)) => {
                format!("{} won after {fault}", labels[winner as usize])
            }
        }
    }

    /// For a file that gives names and the result by seat, when the second seat turns out to have had X.
    pub(super) fn swap_seats(&mut self) {
        self.names.reverse();
        if let Some(Outcome::Win(winner)) = &mut self.result {
            *winner = !*winner;
        }
    }
}

/// A player's name, unless the text stands for none.
pub(super) fn player_name(text: &str) -> Option<String> {
    let name = text.trim().replace(char::is_control, " ");
    (!name.is_empty() && name != "?").then_some(name)
}

/// The move that `word` spells as the protocol does. An error names its number.
pub(super) fn read_word(position: &Position, word: &str) -> Result<Move> {
    let number = position.history().len() + 1;
    position.parse_move(word).map_err(|error| NotationError(format!("move {number}: {error}")))
}

/// The forbidden move that ended the game, and its kind.
fn foul_at_end(position: &Position) -> Option<String> {
    let mut before = position.outcome().map(|_| position.clone())?;
    let last = before.undo()?;
    Some(format!("{last}, is forbidden ({})", before.foul(last.cell())?))
}

/// The warning for moves that follow a forbidden one. Among people a foul loses only if it is claimed.
pub(super) fn unclaimed_foul(position: &Position) -> Option<String> {
    let number = position.history().len();
    Some(format!("move {number}, {}, so the moves after it are left out", foul_at_end(position)?))
}
