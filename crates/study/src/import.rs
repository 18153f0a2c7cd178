//! The games of a file that the page opens.

use anyhow::{Result, bail, ensure};
use inarow_core::game::{Game, Rule};
use inarow_core::notation::{GameReader, Notation, RecordedGame, split_cells};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::families::rules;
use crate::view::tree;

const MOST_GAMES: usize = 20_000;
/// The page lists every move of a game.
const MOST_MOVES: usize = 20_000;
const MOST_WARNINGS: usize = 3;

#[derive(Deserialize)]
struct Head {
    /// For a file that does not name its own.
    game: Option<Game>,
    /// The game to suggest first, if the person has to be asked.
    likely: Option<Game>,
    notation: Option<String>,
}

/// The games of a file. If neither it nor the question names their rules, the answer only suggests some.
///
/// The question is a line of JSON, and then the file byte for byte, as the reader finds its encoding.
pub(super) fn games(question: &[u8]) -> Result<Json> {
    let (head, file) =
        question.split_at(question.iter().position(|&byte| byte == b'\n').map_or(0, |end| end + 1));
    let head: Head = serde_json::from_slice(head)?;
    let notation = head.notation.map(|name| name.parse::<Notation>()).transpose()?;
    let game = match head.game {
        Some(game) => game,
        None if names_its_game(file, notation)? => Game::default(),
        None => {
            return Ok(
                json!({ "suggested": rules(suggestion(file, notation, head.likely.unwrap_or_default())) }),
            );
        }
    };
    let (games, warning) = read_games(file, game, notation)?;
    Ok(json!({ "trees": games.iter().map(tree).collect::<Vec<_>>(), "warning": warning }))
}

/// The rules of the first few games, or why they cannot be read, if a file that does not say is taken for `game`.
fn first_games(file: &[u8], notation: Option<Notation>, game: Game) -> Vec<Result<Game, String>> {
    let games = GameReader::new(file, Some(game), notation).into_iter().flatten().take(20);
    games
        .map(|read| read.map(|recorded| recorded.start().game()).map_err(|error| error.to_string()))
        .collect()
}

/// A file names its game if it reads alike whatever game it is taken for.
fn names_its_game(file: &[u8], notation: Option<Notation>) -> Result<bool> {
    let unlike = Game::new(Game::MAX_SIDE, Game::MAX_SIDE, Game::GOMOKU.k(), false, Rule::CaroExact)?;
    Ok(first_games(file, notation, Game::CONNECT4) == first_games(file, notation, unlike))
}

/// The first of the likely games in which the file can be read.
pub(super) fn suggestion(file: &[u8], notation: Option<Notation>, likely: Game) -> Game {
    let rows =
        file.split(|&byte| byte == b'\n').next().unwrap_or_default().split(|&byte| byte == b'/').count();
    let square = Game::new(rows, rows, Game::GOMOKU.k().min(rows), false, Rule::Freestyle).ok();
    let candidates = [likely, Game::CONNECT4, Game::TICTACTOE, Game::GOMOKU].into_iter().chain(square);
    // The larger board of Gomocup.
    let candidates = candidates.chain("gomoku 20x20".parse());
    let mut readable =
        candidates.filter_map(|game| first_games(file, notation, game).into_iter().next()?.ok());
    readable.next().unwrap_or(likely)
}

/// A `pos` string that a mail or a chat has wrapped: lines of cells that make one game. Lines that are games of their
/// own nearly always share a cell.
fn unwrapped(file: &[u8], game: Game) -> Option<RecordedGame> {
    let text = str::from_utf8(file).ok()?.trim_start_matches('\u{feff}').trim();
    let is_cells = |line: &str| !line.is_empty() && line.bytes().all(|byte| byte.is_ascii_alphanumeric());
    let lines: Vec<&str> = text.lines().map(str::trim).collect();
    if lines.len() < 2 || !lines.iter().all(|line| is_cells(line)) || split_cells(lines[0]).count() < 2 {
        return None;
    }
    Notation::Pos.read(game, &lines.concat()).ok().map(|position| RecordedGame::new(&position))
}

/// At least one game, and a warning of what was assumed or left out. `game` is for files that do not name their own.
pub(super) fn read_games(
    file: &[u8],
    game: Game,
    notation: Option<Notation>,
) -> Result<(Vec<RecordedGame>, String)> {
    if let Some(recorded) = unwrapped(file, game).filter(|_| notation.is_none()) {
        let warning = "the lines were read as one game; for several, put a blank line between them";
        return Ok((vec![recorded], warning.into()));
    }
    let (mut games, mut errors) = (Vec::new(), Vec::new());
    for (read, number) in GameReader::new(file, Some(game), notation)?.zip(1..) {
        ensure!(number <= MOST_GAMES, "there are too many games; the limit is {MOST_GAMES}");
        match read {
            Ok(recorded) if recorded.moves().len() <= MOST_MOVES => games.push(recorded),
            Ok(_) => errors.push((number, format!("it has over {MOST_MOVES} moves with its variations"))),
            Err(error) => errors.push((number, error.to_string())),
        }
    }
    let mut warnings = match &errors[..] {
        [] if games.is_empty() => bail!("there is no game here, only blank lines and comments"),
        [(_, error), ..] if games.is_empty() => bail!("{error}"),
        [] => Vec::new(),
        [(number, error)] => vec![format!("game {number} was left out: {error}")],
        [(number, error), ..] => {
            vec![format!("{} games were left out; game {number}: {error}", errors.len())]
        }
    };
    for warning in games.iter().flat_map(|recorded| &recorded.warnings) {
        if warnings.len() < MOST_WARNINGS && !warnings.contains(warning) {
            warnings.push(warning.clone());
        }
    }
    Ok((games, warnings.join("; ")))
}
