//! The games of a file that the page opens.

use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::error::RequestError;
use crate::tree::GameTree;
use crate::view::{Record, rules};
use inarow_core::game::{Game, Outcome, Rule, excerpt};
use inarow_core::notation::{GameReader, Notation, RecordedGame, split_cells};

const MOST_GAMES: usize = 20_000;
/// The page lists every move of a game.
const MOST_MOVES: usize = 20_000;

#[derive(Deserialize)]
pub(crate) struct ImportHead {
    /// For a file that does not name its own.
    game: Option<String>,
    /// The game to suggest first, if the person has to be asked.
    likely: Option<String>,
    notation: Option<String>,
}

pub(super) struct Titled {
    /// Who played and how it ended, if the source says.
    pub title: Option<String>,
    pub recorded: RecordedGame,
}

pub(super) struct Imported {
    /// Never empty.
    pub games: Vec<Titled>,
    /// What was assumed or left out.
    pub warning: Option<String>,
}

/// The games of a file. If neither it nor the request names their rules, the answer only suggests some.
pub(crate) fn import(head: ImportHead, file: &[u8]) -> Result<Json, RequestError> {
    let notation = head.notation.map(|name| name.parse::<Notation>()).transpose()?;
    let game = match head.game {
        Some(game) => game.parse()?,
        None if names_its_game(file, notation)? => Game::default(),
        None => {
            let likely = head.likely.and_then(|game| game.parse().ok()).unwrap_or_default();
            return Ok(json!({ "suggested": rules(suggestion(file, notation, likely)) }));
        }
    };
    let imported = read_games(file, game, notation)?;
    let describe = |Titled { title, recorded }: &Titled| json!({ "title": title, "record": Record::new(&recorded.main_line()), "tree": GameTree::new(recorded) });
    Ok(
        json!({ "games": imported.games.iter().map(describe).collect::<Vec<_>>(), "warning": imported.warning }),
    )
}

/// The rules of the first few games, or why they cannot be read, if a file that does not say is taken for `game`.
fn first_games(file: &[u8], notation: Option<Notation>, game: Game) -> Vec<Result<Game, String>> {
    let games = GameReader::new(file, Some(game), notation).into_iter().flatten().take(20);
    games
        .map(|read| read.map(|recorded| recorded.start().game()).map_err(|error| error.to_string()))
        .collect()
}

/// A file names its game if it reads alike whatever game it is taken for.
fn names_its_game(file: &[u8], notation: Option<Notation>) -> Result<bool, RequestError> {
    let unlike = Game::new(Game::MAX_SIDE, Game::MAX_SIDE, Game::GOMOKU.k(), false, Rule::CaroExact)?;
    Ok(first_games(file, notation, Game::CONNECT4) == first_games(file, notation, unlike))
}

/// The first of the likely games in which the file can be read.
fn suggestion(file: &[u8], notation: Option<Notation>, likely: Game) -> Game {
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

/// `game` is for files that do not name their own. A `notation` is needed only where it cannot be seen.
pub(super) fn read_games(
    file: &[u8],
    game: Game,
    notation: Option<Notation>,
) -> Result<Imported, RequestError> {
    if let Some(recorded) = unwrapped(file, game).filter(|_| notation.is_none()) {
        let warning = "the lines were read as one game; for several, put a blank line between them";
        return Ok(Imported { games: vec![Titled { title: None, recorded }], warning: Some(warning.into()) });
    }
    let (mut games, mut warnings, mut errors) = (Vec::new(), Vec::new(), Vec::new());
    for (read, number) in GameReader::new(file, Some(game), notation)?.zip(1..) {
        if number > MOST_GAMES {
            return Err(RequestError(format!("there are too many games; the limit is {MOST_GAMES}")));
        }
        match read {
            Ok(recorded) if recorded.moves().len() > MOST_MOVES => {
                errors.push((
                    number,
                    format!("a game with its variations may have at most {MOST_MOVES} moves"),
                ));
            }
            Ok(mut recorded) => {
                warnings.append(&mut recorded.warnings);
                games.push(Titled { title: title(&recorded, number), recorded });
            }
            Err(error) => errors.push((number, error.to_string())),
        }
    }
    match errors.first() {
        None if games.is_empty() => {
            return Err(RequestError("there is no game here, only blank lines and comments".into()));
        }
        Some((_, error)) if games.is_empty() => return Err(RequestError(error.clone())),
        Some((number, error)) if errors.len() == 1 => {
            warnings.insert(0, format!("game {number} was left out: {error}"))
        }
        Some((number, error)) => {
            warnings.insert(0, format!("{} games were left out; game {number}: {error}", errors.len()))
        }
        None => {}
    }
    let mut seen = std::collections::HashSet::new();
    let shown: Vec<String> =
        warnings.into_iter().filter(|warning| seen.insert(warning.clone())).take(3).collect();
    Ok(Imported { games, warning: (!shown.is_empty()).then(|| shown.join("; ")) })
}

fn title(recorded: &RecordedGame, number: usize) -> Option<String> {
    let [Some(x), Some(o)] = recorded.names.each_ref().map(|name| name.as_deref().map(excerpt)) else {
        return None;
    };
    let ending = match (recorded.outcome(), &recorded.forfeit) {
        (None, _) => "unfinished".into(),
        (Some(Outcome::Draw), _) => "drawn".into(),
        (Some(Outcome::Win(side)), None) => format!("{} won", [&x, &o][side as usize]),
        (Some(Outcome::Win(side)), Some(fault)) => format!("{} won after {fault}", [&x, &o][side as usize]),
    };
    Some(format!("Game {number}, {x} against {o}: {ending}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Vec<String>, String> {
        let imported = read_games(text.as_bytes(), Game::CONNECT4, None).map_err(|error| error.to_string());
        let describe =
            |Titled { recorded, .. }| format!("{}: {}", recorded.start().game(), recorded.main_line().fen());
        Ok(imported?.games.into_iter().map(describe).collect())
    }

    #[test]
    fn the_notation_is_seen_without_being_named() {
        for text in [
            "3 3 4",
            "\u{feff}# mine\r\n\r\n3,3,4\r\n",
            "POSITION startpos moves d d e",
            "newgame connect4\nposition moves 3 3 4",
            "```text\npons 445\n```",
            "d1d2e1",
            "d1d2e\n1",
            "7/7/7/7/3o3/3xx2",
            "position fen 7/7/7/7/7/3x3 o MOVES 3 4",
        ] {
            assert_eq!(read(text).unwrap(), ["connect4: 7/7/7/7/3o3/3xx2 o"], "{text}");
        }
    }

    #[test]
    fn the_game_is_asked_for_unless_the_text_says() {
        let suggested = |text: &str| {
            let head = ImportHead { game: None, likely: None, notation: None };
            let rules = import(head, text.as_bytes()).unwrap()["suggested"].take();
            (!rules.is_null()).then(|| format!("{} {}", rules["family"].as_str().unwrap(), rules["width"]))
        };
        for (text, expected) in [
            ("h8i9", Some("gomoku 15")),
            ("3 3 4", Some("connect4 7")),
            ("9/9/9/9/4x4/9/9/9/9 o", Some("gomoku 9")),
            ("(;SZ[13];B[gg])", Some("gomoku 13")),
            ("(;SZ[13]RU[renju];B[gg])", None),
            ("newgame tictactoe\nposition moves b2", None),
        ] {
            assert_eq!(suggested(text).as_deref(), expected, "{text}");
        }
    }

    #[test]
    fn lines_that_share_a_cell_are_games_of_their_own() {
        assert_eq!(read("d1d2\nd1e1").unwrap().len(), 2);
        assert_eq!(read("d1d2\n\ne1e2").unwrap().len(), 2);
    }

    #[test]
    fn a_psq_file_counts_from_one_and_may_name_its_rule() {
        let file = "Piskvorky 6x5, 11:11, 0\r\n1,1,300\r\n6,2\r\npbrain-a.exe\r\npbrain-b.exe\r\n-1\r\n";
        assert_eq!(read(file).unwrap(), ["gomoku 6x5: x5/5o/6/6/6 x"]);
        assert_eq!(read(&format!("{file}1,Renju")).unwrap(), ["renju 6x5: x5/5o/6/6/6 x"]);
    }

    #[test]
    fn refusals_give_the_line_and_the_cause() {
        for (text, cause) in [
            (" \n# nothing", "no game here"),
            ("445", "from 0 or from 1"),
            ("\n3 9", "line 2: move 2: '9'"),
            ("newgame chess", "line 1: unknown game"),
            ("Piskvorky 15x15, 0:0, 0\n8,8\n0,3", "line 3: '0,3' is off the board"),
            ("Piskvorky 15x15, 0:0, 0\n8,8\n8,8", "line 3: cell h8 is occupied"),
            ("Piskvorky 15x15, 0:0, 0\n8,8\n9,?\n7,7", "line 3: '9,?' is not a move"),
            ("Piskvorky 99x99, 0:0, 0", "bad size"),
            (r#"{"version": 3}"#, "version 3"),
            (r#"{"version": 1, "game": "connect4"}"#, "not a game of a match record"),
        ] {
            let message = read(text).unwrap_err();
            assert!(message.contains(cause), "{text}: {message}");
        }
    }
}
