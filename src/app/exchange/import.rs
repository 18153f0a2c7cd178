//! The games of a file that the page opens.

use anyhow::{Result, bail, ensure};

use crate::game::{Game, Outcome, Position, excerpt};
use crate::notation::{GameReader, Notation, RecordedGame};

const MOST_GAMES: usize = 20_000;

pub(crate) struct Titled {
    /// Who played and how it ended, if the source says.
    pub title: Option<String>,
    pub position: Position,
}

pub(crate) struct Imported {
    /// Never empty.
    pub games: Vec<Titled>,
    /// What was assumed or left out.
    pub warning: Option<String>,
}

/// `game` is for files that do not name their own. A `notation` is needed only where it cannot be seen.
pub(crate) fn read_games(bytes: &[u8], game: Game, notation: Option<Notation>) -> Result<Imported> {
    let (mut games, mut warnings, mut errors) = (Vec::new(), Vec::new(), Vec::new());
    for (read, number) in GameReader::new(bytes, Some(game), notation)?.zip(1..) {
        ensure!(number <= MOST_GAMES, "there are too many games; the limit is {MOST_GAMES}");
        match read {
            Ok(recorded) => {
                let position = recorded.main_line();
                if recorded.moves().len() > position.history().len() {
                    warnings.push("only the main line is shown, without its variations".into());
                }
                games.push(Titled { title: title(&recorded, number), position });
                warnings.extend(recorded.warnings);
            }
            Err(error) => errors.push((number, error)),
        }
    }
    match errors.first() {
        None if games.is_empty() => bail!("there is no game here, only blank lines and comments"),
        Some((_, error)) if games.is_empty() => bail!("{error}"),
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
        let imported =
            read_games(text.as_bytes(), Game::CONNECT4, None).map_err(|error| format!("{error:#}"));
        let describe = |Titled { position, .. }| format!("{}: {}", position.game(), position.fen());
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
            "7/7/7/7/3o3/3xx2",
            "position fen 7/7/7/7/7/3x3 o MOVES 3 4",
        ] {
            assert_eq!(read(text).unwrap(), ["connect4: 7/7/7/7/3o3/3xx2 o"], "{text}");
        }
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
            (r#"{"version": 2}"#, "version 2"),
            (r#"{"version": 1, "game": "connect4"}"#, "not a game of a match record"),
        ] {
            let message = read(text).unwrap_err();
            assert!(message.contains(cause), "{text}: {message}");
        }
    }
}
