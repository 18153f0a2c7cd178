//! A game as a file tells it.

use serde::{Deserialize, Serialize};

use crate::game::{Cell, Move, NotationError, Opening, Outcome, Position, Result, ensure};

/// What a file says of a move or of the start, besides a comment.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Markup {
    /// Whether the move is marked for attention, as by RenLib's mark or SGF's `HO`.
    #[serde(rename = "marked", skip_serializing_if = "std::ops::Not::not")]
    pub is_marked: bool,
    /// Texts to show on the board after the move.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub labels: Vec<(Cell, String)>,
    /// The SGF properties that have no field, by name and value. They are written back to SGF as they are.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub properties: Vec<(String, String)>,
}

/// A move of a [`RecordedGame`], in its main line or in a variation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RecordedMove {
    /// The move.
    pub played: Move,
    /// The index of the move before it; `None` for a first move.
    pub parent: Option<usize>,
    /// What the file says of it; often empty.
    pub comment: String,
    /// Its mark and labels.
    pub markup: Markup,
}

impl RecordedMove {
    pub(super) fn new(played: Move, parent: Option<usize>) -> Self {
        Self { played, parent, comment: String::new(), markup: Markup::default() }
    }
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
    /// The labels of the first position.
    pub markup: Markup,
    /// The rule and the steps by which the main line began, if the file tells them all.
    pub opening: Option<Opening>,
    /// The fifth moves that Black offered, the one that was kept among them.
    pub offers: Vec<Move>,
    /// What the study board keeps beside the game, in a form of its own. Only SGF holds it.
    pub saved: Option<String>,
    /// What the reader had to assume or leave out.
    pub warnings: Vec<String>,
}

impl RecordedGame {
    /// The game that led to `position`, with no variations.
    pub fn new(position: &Position) -> Self {
        let recorded = |(index, &played): (usize, &Move)| RecordedMove::new(played, index.checked_sub(1));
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
            recorded.moves.push(RecordedMove { comment, ..RecordedMove::new(played, parent) });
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

    /// The comment and the markup of the move at `index`, or with `None` of the start.
    pub fn notes_mut(&mut self, index: Option<usize>) -> (&mut String, &mut Markup) {
        match index.map(|index| &mut self.moves[index]) {
            Some(each) => (&mut each.comment, &mut each.markup),
            None => (&mut self.comment, &mut self.markup),
        }
    }

    /// Adds `line` as the last variation after so many `plies` of the main line, as far as it is legal. Returns the
    /// index of its first move. If a variation begins with that move already, it is left as it is, and is the one meant.
    pub fn add_variation(&mut self, plies: usize, line: &[Move]) -> Option<usize> {
        let (mut position, parent) = (self.main_line(), plies.checked_sub(1));
        (0..position.history().len().checked_sub(plies)?).for_each(|_| _ = position.undo());
        let line: Vec<Move> =
            line.iter().copied().take_while(|&played| position.push(played).is_ok()).collect();
        let first = *line.first()?;
        if let Some(known) = self.moves.iter().position(|each| (each.parent, each.played) == (parent, first))
        {
            return Some(known);
        }
        // Depth first, the moves below a move of the main line end where one with an earlier parent comes.
        let end = plies + self.moves[plies..].iter().take_while(|each| each.parent >= parent).count();
        for later in self.moves[end..].iter_mut().filter_map(|each| each.parent.as_mut()) {
            *later += if *later >= end { line.len() } else { 0 };
        }
        let parents = [parent].into_iter().chain((end..).map(Some));
        self.moves.splice(
            end..end,
            line.iter().zip(parents).map(|(&played, parent)| RecordedMove::new(played, parent)),
        );
        Some(end)
    }

    /// Removes each variation whose first move `is_stale`, unless a note or a branch has been added to it.
    pub(crate) fn remove_variations(&mut self, is_stale: impl Fn(&RecordedMove) -> bool) {
        let (plies, moves) = (self.main_line().history().len(), &mut self.moves);
        let mut is_kept = vec![true; moves.len()];
        for first in (plies..moves.len()).filter(|&first| is_stale(&moves[first])) {
            let end =
                first + 1 + moves[first + 1..].iter().take_while(|each| each.parent >= Some(first)).count();
            let is_bare =
                |index: usize| moves[index] == RecordedMove::new(moves[index].played, Some(index - 1));
            if moves[first].markup == Markup::default() && (first + 1..end).all(is_bare) {
                is_kept[first..end].fill(false);
            }
        }
        let mut indices = Vec::new();
        for (each, is_kept) in std::mem::take(moves).into_iter().zip(is_kept) {
            indices.push(moves.len());
            moves.extend(
                is_kept.then(|| RecordedMove { parent: each.parent.map(|old| indices[old]), ..each }),
            );
        }
    }

    /// Takes the opening's offers and given moves. It must be how the main line begins.
    pub fn set_opening(&mut self, opening: Opening) -> Result<()> {
        let is_start =
            !self.start.is_set_up() && self.main_line().history().starts_with(opening.position().history());
        ensure!(
            is_start && opening.position().game() == self.start.game(),
            "the game does not begin as its opening does"
        );
        (self.offers, self.opening_plies) = (opening.offers().to_vec(), opening.given_plies());
        self.opening = Some(opening);
        Ok(())
    }

    /// Takes those of `offers` that Black could have played as the fifth move.
    pub(super) fn set_offers(&mut self, offers: impl IntoIterator<Item = Cell>) {
        let mut four = self.main_line();
        (4..four.history().len()).for_each(|_| _ = four.undo());
        for offer in offers.into_iter().filter_map(|cell| four.place_on(cell).ok()) {
            let is_new = four.history().len() == 4 && !offer.is_pass() && !self.offers.contains(&offer);
            self.offers.extend(is_new.then_some(offer));
        }
    }

    pub(super) fn warn_of_dropped(&mut self, causes: &[impl std::fmt::Display]) {
        let warning = causes
            .first()
            .map(|first| format!("variations left out: {}; the first at {first}", causes.len()));
        self.warnings.extend(warning);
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
