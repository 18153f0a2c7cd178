//! A game as a file tells it.

use crate::game::{Game, Move, Outcome, Position, Rule};
use crate::notation::error::NotationError;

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

/// A game with its variations, all of whose moves are legal.
#[derive(Clone, Debug, PartialEq, Eq)]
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
        Self {
            start: position.start(),
            moves: position.history().iter().enumerate().map(recorded).collect(),
            names: [None, None],
            result: None,
            forfeit: None,
            date: None,
            comment: String::new(),
            opening_plies: 0,
            warnings: Vec::new(),
        }
    }

    /// A game from `start`. Each of its moves is a word, the index of its parent and a comment, depth first.
    pub fn with_variations(
        start: &Position,
        moves: impl IntoIterator<Item = (String, Option<usize>, String)>,
    ) -> Result<Self, NotationError> {
        let (mut recorded, mut position) = (Self::new(start), start.clone());
        // The indices of the moves that lead to `position`.
        let mut path: Vec<usize> = Vec::new();
        for (word, parent, comment) in moves {
            while path.last().copied() != parent {
                if path.pop().is_none() {
                    return Err(NotationError("the variations are out of order".into()));
                }
                position.undo();
            }
            let place = format!("move {}", path.len() + 1);
            let played = position.parse_move(&word).map_err(|error| NotationError::from(error).at(place))?;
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
        for (_, recorded) in self
            .moves
            .iter()
            .enumerate()
            .take_while(|(index, recorded)| recorded.parent == index.checked_sub(1))
        {
            position.push(recorded.played).expect("the moves were checked as they were read");
        }
        position
    }

    /// The result on the board, or else the one that the file states.
    pub fn outcome(&self) -> Option<Outcome> {
        self.main_line().outcome().or(self.result)
    }
}

/// A player's name, unless the text stands for none.
pub(super) fn player_name(text: &str) -> Option<String> {
    let name = text.trim().replace(char::is_control, " ");
    (!name.is_empty() && name != "?").then_some(name)
}

/// The game of a file that gives the board's size but not the rule: that of `hint` where it can be, else freestyle.
/// Also a warning, if there was no hint to go by.
pub(super) fn assumed_game(
    width: usize,
    height: usize,
    hint: Option<Game>,
) -> Result<(Game, Vec<String>), NotationError> {
    let suits = |hint: &Game| {
        (hint.width(), hint.height()) == (width, height)
            || !hint.has_gravity() && hint.k() == Game::GOMOKU.k()
    };
    if let Some(hint) = hint.filter(suits) {
        return Ok((Game::new(width, height, hint.k(), hint.has_gravity(), hint.rule())?, Vec::new()));
    }
    let game = Game::new(width, height, Game::GOMOKU.k(), false, Rule::Freestyle)?;
    Ok((
        game,
        vec![format!("the file names no rule, so it is read as {game}; name the game if it is another")],
    ))
}

/// `error`, with the advice that goes with an assumed rule.
pub(super) fn under_assumed_rule(error: NotationError, game: Game) -> NotationError {
    NotationError(format!(
        "{error}. The file names no rule, and was read under rule {}; name the game if it is another",
        game.rule()
    ))
}
