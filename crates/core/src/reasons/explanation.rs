//! What a move does, in a player's words.

use std::fmt;

use super::short_wins::{is_lost_in, open_fours, passed, win_in, winning_cells};
use crate::game::{Cell, Game, Move, Position};

/// One thing that a move does. A threat is a cell on which a side could win at once.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "kebab-case"))]
#[non_exhaustive]
pub enum Effect {
    /// It completes a line.
    Wins,
    /// It is forbidden in Renju, as this kind of foul.
    Forbidden(String),
    /// The mover could have won on this cell.
    MissesWin(Cell),
    /// The mover could have won in two moves, starting on this cell.
    MissesWinInTwo(Cell),
    /// It stops a threat.
    Blocks,
    /// It leaves the threat on this cell, though another move would have stopped every threat.
    MissesBlock(Cell),
    /// It leaves the threat on this cell, and no move would have stopped every threat.
    CannotBlock(Cell),
    /// With gravity, it lets the opponent win on this cell, just above.
    PlaysUnderThreat(Cell),
    /// It stops an open three of the opponent's.
    BlocksOpenThree,
    /// It stops any other win in two moves.
    StopsWinInTwo,
    /// It leaves the opponent an open three, which wins.
    IgnoresOpenThree,
    /// It lets the opponent win in two moves in another way, starting on this cell.
    AllowsWinInTwo(Cell),
    /// It makes a threat on this cell, which can be stopped: in five in a row, a four.
    Threatens(Cell),
    /// It makes four in a row that win at either end.
    MakesOpenFour,
    /// It makes two threats in another way, side by side or one above the other, so that it wins next move.
    MakesTwoThreats,
    /// It makes a four that Black may not block, as this cell is forbidden.
    ForcesForbiddenBlock(Cell),
    /// It makes so many threes that one more stone turns into an open four.
    MakesOpenThrees(usize),
    /// It threatens to win in two moves in another way, starting on this cell.
    ThreatensWinInTwo(Cell),
    /// With gravity, the mover will win on this cell once the opponent fills the one below.
    PreparesThreat(Cell),
}

/// What a move does. Displays as the rest of a sentence about it, `blocks a four and makes an open three`, and as
/// nothing for a quiet move.
///
/// ```
/// use inarow::{Explanation, Game, Notation};
///
/// let position = Notation::Moves.read(Game::CONNECT4, "0 0 1 1 2")?;
/// let explain = |column| Explanation::of(&position, position.drop_in(column).unwrap()).to_string();
/// assert_eq!(explain(3), "blocks a threat");
/// assert_eq!(explain(6), "misses the block in column 3");
/// # Ok::<(), inarow::NotationError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Explanation {
    game: Game,
    /// What it does about the opponent's threats, and then what it threatens itself.
    pub effects: Vec<Effect>,
}

impl Explanation {
    /// What `played` does in `position`. A pass, or a move that cannot be played, does nothing.
    pub fn of(position: &Position, played: Move) -> Self {
        let next = position.play(played).ok().filter(|_| !played.is_pass());
        let effects = next.map(|next| effects(position.clone(), played.cell(), next));
        Self { game: position.game(), effects: effects.unwrap_or_default() }
    }

    /// As it displays, but with the columns of a game with gravity counted from `first_column`.
    pub fn words(&self, first_column: usize) -> String {
        let at = |cell: &Cell| match self.game.has_gravity() {
            true => format!("in column {}", cell.column() + first_column),
            false => format!("at {cell}"),
        };
        let phrase = |effect: &Effect| match effect {
            Effect::Wins => "wins".into(),
            Effect::Forbidden(foul) => format!("makes a forbidden {foul}"),
            Effect::MissesWin(cell) => format!("misses the win {}", at(cell)),
            Effect::MissesWinInTwo(cell) => format!("misses a win in two {}", at(cell)),
            Effect::Blocks if has_fours(self.game) => "blocks a four".into(),
            Effect::Blocks => "blocks a threat".into(),
            Effect::MissesBlock(cell) => format!("misses the block {}", at(cell)),
            Effect::CannotBlock(cell) => format!("cannot stop the win {}", at(cell)),
            Effect::PlaysUnderThreat(_) => "plays under a threat".into(),
            Effect::BlocksOpenThree => "blocks an open three".into(),
            Effect::StopsWinInTwo => "stops a win in two".into(),
            Effect::IgnoresOpenThree => "leaves an open three unblocked".into(),
            Effect::AllowsWinInTwo(cell) => format!("allows a win in two {}", at(cell)),
            Effect::Threatens(_) if has_fours(self.game) => "makes a four".into(),
            Effect::Threatens(cell) => format!("threatens to win {}", at(cell)),
            Effect::MakesOpenFour => "makes an open four".into(),
            Effect::MakesTwoThreats => "makes two threats".into(),
            Effect::ForcesForbiddenBlock(cell) => format!("forces a block on the forbidden point {cell}"),
            Effect::MakesOpenThrees(1) => "makes an open three".into(),
            Effect::MakesOpenThrees(2) => "makes two open threes".into(),
            Effect::MakesOpenThrees(count) => format!("makes {count} open threes"),
            Effect::ThreatensWinInTwo(cell) => format!("threatens a win in two {}", at(cell)),
            Effect::PreparesThreat(cell) => format!("sets up a threat {}, row {}", at(cell), cell.row() + 1),
        };
        let mut phrases: Vec<String> = self.effects.iter().map(phrase).collect();
        if let [.., first, second] = &mut phrases[..]
            && first.starts_with("makes ")
        {
            *second = second.trim_start_matches("makes ").into();
        }
        let last = phrases.pop().unwrap_or_default();
        if phrases.is_empty() { last } else { format!("{} and {last}", phrases.join(", ")) }
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.words(0))
    }
}

/// Whether players speak of fours and open threes.
fn has_fours(game: Game) -> bool {
    game.k() == 5 && !game.has_gravity()
}

/// The effects of the stone on `cell`. The most urgent matter hides the lesser ones.
fn effects(mut before: Position, cell: Cell, mut after: Position) -> Vec<Effect> {
    let (mover, rival) = (before.to_move(), after.to_move());
    if before.wins_on(mover, cell) {
        return vec![Effect::Wins];
    } else if let Some(foul) = before.foul(cell) {
        return vec![Effect::Forbidden(foul.to_string())];
    } else if let Some(win) = win_in(&mut before, 1) {
        return vec![Effect::MissesWin(win)];
    }

    let (threats, left) = (winning_cells(&before, rival), winning_cells(&after, rival));
    let mut found = Vec::from_iter(threats.iter().any(|it| !left.contains(it)).then_some(Effect::Blocks));
    if let Some(&win) = left.first() {
        found.push(match threats.contains(&win) {
            true if super::defences(&before).is_empty() => Effect::CannotBlock(win),
            true => Effect::MissesBlock(win),
            false => Effect::PlaysUnderThreat(win),
        });
        return found;
    }
    if after.outcome().is_some() {
        return found;
    }

    let own_threats = winning_cells(&after, mover);
    if is_lost_in(&mut after, 1) {
        found.push(match own_threats[..] {
            [block] if after.foul(block).is_some() => Effect::ForcesForbiddenBlock(block),
            _ if has_fours(after.game()) && open_fours(&before).iter().any(|four| four.key == cell) => {
                Effect::MakesOpenFour
            }
            _ => Effect::MakesTwoThreats,
        });
        return found;
    }
    found.extend(win_in(&mut before, 2).map(Effect::MissesWinInTwo));
    let allowed = win_in(&mut after, 2);
    // After a threat of its own the move has only put off the opponent's win in two, and has not stopped it.
    let was_threatened = threats.is_empty() && win_in(&mut passed(&before), 2).is_some();
    let has_open_three = |board: &Position| has_fours(board.game()) && !open_fours(board).is_empty();
    found.extend(match allowed {
        Some(_) if own_threats.is_empty() && has_open_three(&after) => Some(Effect::IgnoresOpenThree),
        Some(key) => Some(Effect::AllowsWinInTwo(key)),
        None if !was_threatened || !own_threats.is_empty() => None,
        None if has_open_three(&passed(&before)) => Some(Effect::BlocksOpenThree),
        None => Some(Effect::StopsWinInTwo),
    });
    found.extend(own_threats.first().copied().map(Effect::Threatens));
    if allowed.is_none() {
        found.extend(slow_threat(&mut before, cell, &after));
    }
    found
}

/// What the stone on `cell` threatens beyond the next move.
fn slow_threat(before: &mut Position, cell: Cell, after: &Position) -> Option<Effect> {
    let (game, mover, mut again) = (before.game(), before.to_move(), passed(after));
    let fours = if has_fours(game) { open_fours(&again) } else { Vec::new() };
    let mut threes: Vec<_> =
        fours.iter().filter(|four| four.stones.contains(&cell)).map(|four| four.direction).collect();
    threes.sort_unstable();
    threes.dedup();
    if !threes.is_empty() {
        return Some(Effect::MakesOpenThrees(threes.len()));
    }
    let is_new = win_in(&mut again, 1).is_none() && win_in(before, 2).is_none();
    let is_prepared =
        |&it: &Cell| after.wins_on(mover, it) && !before.wins_on(mover, it) && after.place_on(it).is_err();
    // A forced block may only bring back an older threat, which then lies on none of the stone's lines.
    let is_in_line = |key: &Cell| {
        let (across, up) = (key.column().abs_diff(cell.column()), key.row().abs_diff(cell.row()));
        game.has_gravity() || (across == 0 || up == 0 || across == up) && across.max(up) < game.k()
    };
    let in_two =
        is_new.then(|| win_in(&mut again, 2)).flatten().filter(is_in_line).map(Effect::ThreatensWinInTwo);
    in_two.or_else(|| game.cells().filter(is_prepared).min_by_key(|it| it.row()).map(Effect::PreparesThreat))
}
