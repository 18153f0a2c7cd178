//! Reading whatever holds games: a match record, a `.psq` file, protocol commands or a position a line.

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

use super::psq;
use crate::app::arena::{Reason, check_version};
use crate::game::{Game, Outcome, Player, Position, excerpt};
use crate::notation::{Lines, Notation, TextLine, play_words};

const MOST_GAMES: usize = 20_000;

pub(crate) struct Titled {
    /// Who played and how it ended, if the source says.
    pub title: Option<String>,
    pub position: Position,
}

pub(crate) struct Imported {
    /// Never empty.
    pub games: Vec<Titled>,
    /// What was left out.
    pub warning: Option<String>,
}

/// `game` is for lines that do not name their own. A `notation` is needed only where it cannot be seen.
pub(crate) fn read_games(bytes: &[u8], game: Game, notation: Option<Notation>) -> Result<Imported> {
    let mut lines = Vec::new();
    for line in Lines::new(bytes) {
        let line = line?;
        // Text copied from a chat or a forum comes between fences.
        if !notation.unwrap_or(Notation::Moves).skips(&line.text) && !line.text.starts_with("```") {
            ensure!(
                lines.len() < 2 * MOST_GAMES,
                "there are too many lines; the limit is {MOST_GAMES} games"
            );
            lines.push(line);
        }
    }
    match lines.split_first() {
        None => bail!("there is no game here, only blank lines and comments"),
        Some((header, rest)) if psq::is_header(&header.text) => {
            let position = psq::read(header, rest, game)?;
            Ok(Imported { games: vec![Titled { title: None, position }], warning: None })
        }
        Some(_) => read_lines(&lines, game, notation),
    }
}

fn read_lines(lines: &[TextLine], mut game: Game, notation: Option<Notation>) -> Result<Imported> {
    let (mut games, mut warning) = (Vec::new(), None);
    for (index, line) in lines.iter().enumerate() {
        let text = line.text.trim();
        let mut read = || -> Result<()> {
            if let Some(flaw) = line.flaw {
                bail!(flaw);
            }
            if let Some(spelling) = after_word(text, "newgame") {
                game = spelling.parse()?;
            } else if text.starts_with('{') && text.contains("\"version\"") {
                games.push(match_game(text)?);
            } else {
                let position = match notation {
                    Some(notation) => read_as(notation, game, text)?,
                    None => read_position(game, text)?,
                };
                games.push(Titled { title: None, position });
            }
            Ok(())
        };
        // A match that is running, or was killed, may have written half of its last game.
        let is_last_of_many = index > 0 && index + 1 == lines.len();
        match read() {
            Err(_) if is_last_of_many && text.starts_with('{') && is_cut_short(text) => {
                warning = Some(format!("line {} is cut short, and was left out", line.number));
            }
            Err(error) if lines.len() > 1 => return Err(error.context(format!("line {}", line.number))),
            outcome => outcome?,
        }
        ensure!(games.len() <= MOST_GAMES, "there are too many games; the limit is {MOST_GAMES}");
    }
    if games.is_empty() {
        games.push(Titled { title: None, position: Position::new(game) });
    }
    Ok(Imported { games, warning })
}

fn is_cut_short(json: &str) -> bool {
    serde_json::from_str::<serde::de::IgnoredAny>(json).is_err_and(|error| error.is_eof())
}

/// Reads a `position` command, moves, cells run together, or a FEN with or without moves.
pub(crate) fn read_position(game: Game, text: &str) -> Result<Position> {
    let text = after_word(text, "position").unwrap_or(text.trim());
    if let Some(digits) = after_word(text, "pons") {
        return read_as(Notation::Pons, game, digits);
    }
    let first_word = text.split_whitespace().next().unwrap_or_default();
    if first_word.eq_ignore_ascii_case("fen") || first_word.contains('/') {
        let text = after_word(text, "fen").unwrap_or(text).to_owned() + " ";
        let (fen, moves) = text.split_at(text.to_ascii_lowercase().find(" moves ").unwrap_or(text.len()));
        return Ok(play_words(read_as(Notation::Fen, game, fen)?, moves.split_whitespace().skip(1))?);
    }
    let is_digit_string =
        text.len() > 2 && first_word.bytes().take(3).filter(u8::is_ascii_digit).count() == 3;
    ensure!(
        !(is_digit_string && game.has_gravity()),
        "'{0}' may count its columns from 0 or from 1; choose the notation, or write 'pons {0}' for 1",
        excerpt(first_word)
    );
    let is_seam = |pair: &[u8]| pair[0].is_ascii_digit() && pair[1].is_ascii_alphabetic();
    let is_run_together = first_word.as_bytes().windows(2).any(is_seam);
    read_as(if is_run_together { Notation::Pos } else { Notation::Moves }, game, text)
}

fn read_as(notation: Notation, game: Game, text: &str) -> Result<Position> {
    Ok(notation.read(game, text)?)
}

/// The rest of `text`, if it starts with this word.
fn after_word<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    let (first, rest) = text.trim().split_once(char::is_whitespace).unwrap_or((text.trim(), ""));
    first.eq_ignore_ascii_case(word).then_some(rest.trim())
}

/// The fields of a match record that tell the story of a game.
#[derive(Deserialize)]
struct MatchGame {
    number: u64,
    game: String,
    start: String,
    moves: Vec<String>,
    x: String,
    o: String,
    result: String,
    reason: Reason,
}

fn match_game(json: &str) -> Result<Titled> {
    const NOT_A_RECORD: &str = "not a game of a match record";
    check_version(json).context(NOT_A_RECORD)?;
    let MatchGame { number, game, start, moves, x, o, result, reason } =
        serde_json::from_str(json).context(NOT_A_RECORD)?;
    let position = play_words(Position::from_fen(game.parse()?, &start)?, moves.iter().map(String::as_str))?;
    let (x, o) = (excerpt(&x), excerpt(&o));
    let winner = [(Player::X, &x), (Player::O, &o)]
        .into_iter()
        .find_map(|(side, name)| (Outcome::Win(side).to_string() == result).then_some(name));
    let ending = match winner {
        None => "drawn".into(),
        Some(name) if reason.is_forfeit() => format!("{name} won after {reason}"),
        Some(name) => format!("{name} won"),
    };
    Ok(Titled { title: Some(format!("Game {number}, {x} against {o}: {ending}")), position })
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
        assert_eq!(read(file).unwrap(), ["gomoku 6x5: 6/6/6/5o/x5 x"]);
        assert_eq!(read(&format!("{file}1,Renju")).unwrap(), ["renju 6x5: 6/6/6/5o/x5 x"]);
    }

    #[test]
    fn refusals_give_the_line_and_the_cause() {
        for (text, cause) in [
            (" \n# nothing", "no game here"),
            ("445", "from 0 or from 1"),
            ("3 3\n3 9", "line 2: move 2: '9'"),
            ("newgame chess\n3", "line 1: unknown game"),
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
