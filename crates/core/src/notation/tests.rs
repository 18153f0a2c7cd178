//! Positions, in each notation and as people type them.

use super::Notation::*;
use super::*;
use crate::game::testing::random_games;
use crate::game::{Game, Position};

const SMALL: &str = "connect4 4x2 k 3";

fn read(notation: Notation, game: &str, line: &str) -> Result<String, String> {
    notation
        .read_line(game.parse().unwrap(), line)
        .position
        .map(|position| position.fen())
        .map_err(|error| error.0)
}

#[test]
fn every_spelling_gives_the_same_board() {
    for (notation, lines) in [
        (Moves, &["1 1 2", "b B2 P@c1", "1,1,2,,", "[1, 1, 2]", "\"1 1 2\";;", "1\t1\t2 # note"][..]),
        (Moves, &["position startpos moves 1 1 2", r#"{"position": "1 1 2"}"#]),
        (Moves, &["1 1 2,win", "\"1 1 2\",3", "1 1 2\tdraw\t7", "\"1 1 2\";\"loss\""]),
        (Pons, &["223", " 223 -4 more", "223,18", "\"223\",\"18\"", "223\t1", "223;1", "'223"]),
        (Digits, &["112", "112 0"]),
        (Pos, &["b1b2c1", "B1B2C1", "b1 b2 c1", "b1b2c1 d1 13", "b1b2c1,win"]),
        (Fen, &["1o2/1xx1", "1O2/1XX1,o", "\"1o2/1xx1 o\","]),
        (Uciml, &["b,b,x,o,x,b,b,b,win", "B;B;X;O;X;B;B;B", r#""b","b","x","o","x","b","b","b","loss""#]),
        (Kaggle, &["[0,2,0,0,0,1,1,0]", "0,2,0,0,0,1,1,0", "{'board': [0,2,0,0,0,1,1,0], 'mark': 2}"]),
        (Kaggle, &[r#"{"board": [0,2.0,0,0,0,"1",1,0], "mark": 2.0, "rows": 2.0}"#]),
        (
            Kaggle,
            &[
                "[[0,2,0,0],[0,1,1,0]]",
                "[[0. -1. 0. 0.] [0. 1. 1. 0.]]",
                r#"{"board": [[0,-1.0,0,0],[0,1,1,0]]}"#,
            ],
        ),
        (Uciml, &["b,b,x,o,x,b,b,b,won,17"]),
        (Kaggle, &[r#""{""board"": [0,2,0,0,0,1,1,0]}""#]),
        (Kaggle, &[r#"{"observation": {"board": [0,2,0,0,0,1,1,0]}, "configuration": {"inarow": 3}}"#]),
    ] {
        for line in lines {
            assert_eq!(read(notation, SMALL, line).as_deref(), Ok("1o2/1xx1 o"), "{line}");
        }
    }
}

#[test]
fn a_dash_is_the_empty_board() {
    for notation in [Moves, Pons, Digits, Pos] {
        assert_eq!(read(notation, SMALL, "-").as_deref(), Ok("4/4 x"));
    }
}

#[test]
fn refusals_give_the_cause() {
    for (notation, line, cause) in [
        (Moves, "1 1 2,3", "unclear"),
        (Moves, "1 1 2\t3", "--column 1"),
        (Pons, "4 455;18", "saved as text"),
        (Pons, "2\u{a0}233;18", "saved as text"),
        (Pons, "2\u{202f}233", "saved as text"),
        (Kaggle, "[[0,0],[0,0],[0,0],[0,1]]", "2 rows of 4"),
        (Kaggle, "[0,0,0,0,1,2,-1,1]", "both 2 and -1"),
        (Kaggle, "[0,0,0,0,0,0,0,0.5]", "'0.5'"),
        (Moves, "112", "spaces between"),
        (Moves, r#"{"board": []}"#, "--notation kaggle"),
        (Pons, "220", "move 3: '0' is not a column; expected a digit in 1..4"),
        (Pons, "222", "move 3: column 2 is full"),
        (Pons, "2.2E+02", "'.'"),
        (Pons, "#N/A,18", "'#'"),
        (Moves, "#REF!", "'#REF!'"),
        (Pons, "\"2,233\",18", "saved as text"),
        (Pons, ",18", "first field is empty"),
        (Digits, "0é", "move 2: 'é'"),
        (Digits, "001122", "move 6: '2' comes after the end"),
        (Pos, "b1b2 c1", "unclear whether 'c1'"),
        (Pos, "b1z9", "move 2: 'z9'"),
        (Uciml, "b,b,x,o", "4 cells; expected 8"),
        (Uciml, "b,b,x,o,x,b,b,b,b", "9 cells; expected 8"),
        (Uciml, "b,b,x,o,q,b,b,b", "'q'"),
        (Uciml, "b,x,b,b,b,b,b,b", "floating"),
        (Kaggle, "[0,0,0,0,0,0,0,3]", "'3'"),
        (Kaggle, r#"{"board": [0,0,0,0,0,0,0,1], "mark": 1}"#, "cannot be the side to move"),
        (Kaggle, r#"{"board": [0,0,0,0,0,0,0,0], "mark": 0}"#, "mark '0'"),
        (Kaggle, r#"{"board": [0,0,0,0,0,0,0,0], "columns": 2, "rows": 4}"#, "'connect4 2x4 k 3'"),
        (Kaggle, r#"{"mark": 1}"#, "\"board\""),
        (Kaggle, r#"{"board": [0"#, "bad JSON"),
    ] {
        let message = read(notation, SMALL, line).unwrap_err();
        assert!(message.contains(cause), "{line}: {message}");
    }
}

#[test]
fn every_typed_spelling_gives_the_same_board() {
    for text in [
        "3 3 4",
        "3,3,\t4",
        "\"3 3 4\";",
        "MOVES 3 3 4",
        "position startpos moves P@d1 P@d2 e",
        "fen startpos moves 3 3 4",
        "pons 445",
        "d1D2e1",
        "pos d1d2e1",
        "7/7/7/7/3o3/3xx2",
        "fen 7/7/7/7/7/3x3 o moves 3 4",
        "7/7/7/7/3p3/3PP2[PPPPPPPPPPPPPPPPPPPpppppppppppppppppppp] b - - 0 2",
    ] {
        assert_eq!(read_setup(Game::CONNECT4, text).unwrap().fen(), "7/7/7/7/3o3/3xx2 o", "{text}");
    }
}

#[test]
fn offsets_and_numbered_lists_are_read() {
    assert!(read_pasted(Game::CONNECT4, "0,0, -7,1").unwrap_err().to_string().contains("name the game"));
    let moves = |game: &str, text| {
        read_opening(game.parse().unwrap(), text).and_then(|position| Notation::Moves.write(&position))
    };
    assert_eq!(moves("gomoku 20x20", "-7,-8, -6,-9, -3,-9").unwrap(), "d3 e2 h2");
    assert!(moves("gomoku", "0,0, -7,-8").unwrap_err().to_string().contains("move 2: the offset -7,-8"));
    for text in [
        "1. h8 h9 2. i9 g7",
        "1.h8 2.h9 3.i9 4.g7 1-0",
        "1) H8, 2) H9, 3) I9, 4) G7",
        "1. h8 1... h9 2. i9 g7 *",
    ] {
        assert_eq!(moves("renju", text).unwrap(), "h8 h9 i9 g7", "{text}");
    }
}

#[test]
fn the_base_of_a_number_is_never_guessed() {
    for (text, cause) in [("445", "move 1"), ("3 7", "move 2"), ("pons 405", "'0'"), ("pons 4é", "'é'")] {
        let message = read_setup(Game::CONNECT4, text).unwrap_err().to_string();
        assert!(message.contains(cause), "{text}: {message}");
    }
}

#[test]
fn what_is_written_reads_back() {
    for (game, usable) in [("connect4", 7), ("connect4 10x4", 6), ("connect4 12x3", 5), ("renju 7x7", 5)] {
        for position in random_games(game, 2) {
            let written: Vec<_> = Notation::ALL
                .iter()
                .filter_map(|notation| Some((notation, notation.write(&position).ok()?)))
                .collect();
            assert_eq!(written.len(), usable, "{game}");
            for (notation, text) in written {
                assert_eq!(notation.read(position.game(), &text).unwrap().fen(), position.fen(), "{text}");
                assert_eq!(notation.to_string().parse(), Ok(*notation));
            }
        }
    }
}

#[test]
fn a_set_up_position_is_no_list_of_moves() {
    let position = Position::from_fen(crate::game::Game::TICTACTOE, "3/1x1/o2 o").unwrap();
    for notation in [Notation::Moves, Notation::Pos, Notation::Uciml] {
        assert!(notation.write(&position).unwrap_err().to_string().contains("fen can"));
    }
}
