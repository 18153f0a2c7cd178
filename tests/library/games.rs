//! The reader and the writers of whole games.

use inarow::{Game, GameReader, Notation, Outcome, Player, Position, RecordedGame};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

fn read_all(bytes: &[u8], hint: Option<&str>) -> Vec<Result<RecordedGame, String>> {
    let games = GameReader::new(bytes, hint.map(|game| game.parse().unwrap()), None).unwrap();
    games.map(|game| game.map_err(|error| error.to_string())).collect()
}

fn read(text: &str, hint: Option<&str>) -> Result<RecordedGame, String> {
    let mut games = read_all(text.as_bytes(), hint);
    assert_eq!(games.len(), 1, "{text}: {games:?}");
    games.remove(0)
}

/// The game, the main line, the names and the result.
fn gist(game: &RecordedGame) -> String {
    let (end, [x, o]) = (game.main_line(), game.names.each_ref().map(|name| name.as_deref().unwrap_or("-")));
    let result = game.outcome().map_or("-".into(), |outcome| outcome.to_string());
    format!("{}: {}; {x}, {o}, {result}", end.game(), Notation::Moves.write(&end).unwrap_or(end.fen()))
}

const SAMPLES: [(&str, &str); 8] = [
    (
        "Piskvorky 15x15, 11:11, 0\n8,8,0\n9,7,0\n1,1,30\nJosé.zip\nB.zip\n-1\n2,Standard1\n",
        "gomoku rule exact: h8 i9 a15; José.zip, B.zip, p2win",
    ),
    ("Piskvorky 20x20, 11:11, 1\n1,20,5\nA\nB\n-1\n2,Freestyle1\n", "gomoku 20x20: a1; B, A, p1win"),
    ("(;GM[1]FF[4]SZ[15]RU[RIF]PB[José]\nPW[ ]RE[W+R];;B[hh]\n;W[ig]\n;)", "renju: h8 i9; José, -, p2win"),
    (
        "(;GM[4]SZ[5]RU[Standard]AB[aa:ab][cc]\nAW[ee]PL[B]\n;B[ae])",
        "gomoku 5x5 rule exact: x4/x4/2x2/5/x3o o; -, -, -",
    ),
    (
        "<?xml version=\"1.0\"?>\n<database><rules><rule id=\"7\" name=\"Gomoku - Pro\"/></rules>\n<players><player id=\"1\" name=\"A &amp;\" \
         surname=\"José\"/></players>\n<games><game rule=\"7\" black=\"1\" white=\"2\" bresult=\"0.5\">\n<move>h8 h9\ni9</move></game></games></database>",
        "gomoku rule exact: h8 h9 i9; A & José, -, draw",
    ),
    (
        "{\n\"configuration\": {\"columns\": 5, \"rows\": 4, \"inarow\": 3},\n\"info\": {\"TeamNames\": [\"José\", \"B\"]}, \"steps\": [\n\
         [{\"action\": 0, \"status\": \"ACTIVE\"}, {\"action\": 0}],\n[{\"action\": 2}, {\"action\": 0}],\n[{\"action\": 0}, {\"action\": 4}],\n\
         [{\"action\": 9, \"status\": \"INVALID\", \"reward\": null}, {\"action\": 0, \"reward\": 0}]]\n}",
        "connect4 5x4 k 3: 2 4; José, B, p2win",
    ),
    ("newgame renju\n[Event \"club\"]\n1. h8 h9\n2. i9 g7 1-0\n", "renju: h8 h9 i9 g7; -, -, -"),
    ("newgame gomoku 20x20\n-7,-8, -6,-9, -3,-9\n", "gomoku 20x20: d3 e2 h2; -, -, -"),
];

#[test]
fn every_format_reads_the_same_however_it_is_saved() {
    for (text, expected) in SAMPLES {
        let utf16 = |text: String| text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let windows = format!("\u{feff}{}\r\n\r\n", text.replace('\n', "\r\n"));
        for bytes in
            [text.into(), format!("\n\n{text}").into_bytes(), windows.clone().into_bytes(), utf16(windows)]
        {
            let games = read_all(&bytes, None);
            assert_eq!(
                games.iter().map(|game| gist(game.as_ref().unwrap())).collect::<Vec<_>>(),
                [expected],
                "{text}"
            );
        }
    }
    let padded = SAMPLES[0].0.replace(',', ";").replace('\n', ";;\r\n;;\r\n");
    assert_eq!(gist(&read(&padded, None).unwrap()), SAMPLES[0].1);
}

#[test]
fn a_psq_file_is_played_under_its_leagues_rule_or_the_error_names_the_one_assumed() {
    for (league, game) in [
        ("1,Freestyle15_1", "gomoku"),
        ("2,Standard1", "gomoku rule exact"),
        ("0,Caro", "gomoku rule caro-exact"),
        ("1,Renju", "renju"),
    ] {
        let recorded =
            read(&format!("Piskvorky 15x15, 11:11, 0\n8,8,0\n1,1,9\n-1\n{league}"), Some("gomoku rule caro"))
                .unwrap();
        assert_eq!((recorded.start().game().to_string(), recorded.opening_plies), (game.into(), 1));
    }
    let six =
        Notation::Pos.read("gomoku rule exact".parse().unwrap(), "a1f2b1f3c1f4d1h2e2o15f1o13e1o11").unwrap();
    let written = RecordedGame::new(&six).to_psq().unwrap();
    assert_eq!(read(&written, None).unwrap().main_line(), six);
    let unnamed = written.replace("3,Standard\n", "");
    assert!(read(&unnamed, None).unwrap_err().contains("read under rule freestyle"));
    assert_eq!(read(&unnamed, Some("gomoku rule exact")).unwrap().main_line(), six);
}

#[test]
fn sgf_keeps_its_variations_and_decodes_what_ca_names() {
    let game =
        read("(;GM[4]SZ[15];B[hh];W[ig](;B[ii];W[gg])(;B[gi]C[a \\] b])(;B[hh];W[aa]))", Some("renju"))
            .unwrap();
    let moves: Vec<_> = game
        .moves()
        .iter()
        .map(|each| format!("{} {:?} {}", each.played, each.parent, each.comment))
        .collect();
    assert_eq!(moves, ["h8 None ", "i9 Some(0) ", "i7 Some(1) ", "g9 Some(2) ", "g7 Some(1) a ] b"]);
    assert!(game.warnings[0].contains("left out: 1; the first at move 3: cell h8 is occupied"));
    assert!(read("(;B[hh])", None).unwrap().warnings[0].contains("names no rule"));
    // The second bytes of these characters are a bracket and a backslash.
    for (label, bytes, text) in [
        ("GBK", &b"\xd6\xb1\x81\x5d"[..], "直乚"),
        ("Shift_JIS", b"\x95\x5c", "表"),
        ("ISO-8859-1", b"\xe9", "é"),
    ] {
        let file = [format!("(;CA[{label}];B[hh]C[").as_bytes(), bytes, b"];W[ig])"].concat();
        let game = read_all(&file, None).remove(0).unwrap();
        assert_eq!((game.moves().len(), &game.moves()[0].comment[..]), (2, text));
    }
}

#[test]
fn what_is_written_opens_again_as_the_same_game() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for game in [
        "connect4 9x5 k 5",
        "tictactoe",
        "gomoku",
        "renju 7x9",
        "gomoku 6x6 rule exact",
        "gomoku 6x6 rule caro",
        "gomoku 26x5 rule caro-exact",
    ] {
        let game: Game = game.parse().unwrap();
        for _ in 0..8 {
            let mut position = Position::new(game);
            while let Some(&played) =
                position.legal_moves().choose(&mut random).filter(|_| random.random_bool(0.97))
            {
                position.push(played).unwrap();
            }
            let mut recorded = RecordedGame::new(&position);
            (recorded.names, recorded.result) =
                ([Some("a]\\b".into()), Some("Bé".into())], position.outcome());
            recorded.opening_plies = position.history().len() / 2;
            assert_eq!(read(&recorded.to_sgf(), Some("renju")).as_ref(), Ok(&recorded));
            assert_eq!(recorded.to_psq().is_ok(), !game.has_gravity() && game.k() == 5);
            assert!(
                recorded.to_psq().iter().all(|psq| read(psq, Some("renju")).as_ref() == Ok(&recorded)),
                "{recorded:?}"
            );
        }
    }
    let mut tree =
        read("(;RU[renju]AW[aa][bb]C[top](;W[hh](;B[ig];W[gg])(;B[ii](;W[cc])(;W[dd]C[x])))(;W[oo]))", None)
            .unwrap();
    tree.result = Some(Outcome::Win(Player::O));
    assert_eq!((tree.moves().len(), read(&tree.to_sgf(), None).unwrap()), (7, tree));
}

#[test]
fn input_past_a_limit_is_refused_by_its_name() {
    for (text, limit) in [
        ("(;".repeat(3000), "2,000 nested"),
        (format!("(;{})", ";".repeat(2_000_001)), "2,000,000 nodes"),
        ("<a>".repeat(100), "64 levels"),
        (format!("<a>{}</a>", "x".repeat(2 << 20)), "1 MB"),
        (format!("Piskvorky 15x15\n{}", "1,1\n".repeat(2000)), "1000 lines"),
    ] {
        assert!(read(&text, None).unwrap_err().contains(limit), "{limit}");
    }
}

#[test]
fn no_damage_to_a_sample_makes_the_reader_panic() {
    let (mut random, mut refused) = (ChaCha8Rng::seed_from_u64(2), 0);
    for _ in 0..4000 {
        let mut bytes = SAMPLES.choose(&mut random).unwrap().0.as_bytes().to_vec();
        for _ in 0..random.random_range(1..4) {
            let (at, other) = (random.random_range(0..bytes.len()), *bytes.choose(&mut random).unwrap());
            bytes.splice(at..=at, [other, random.random()].into_iter().take(random.random_range(0..3)));
        }
        for game in read_all(&bytes, None) {
            refused += usize::from(game.is_err());
            assert!(
                game.iter().all(|game| read(&game.to_sgf(), None).unwrap().main_line() == game.main_line())
            );
        }
    }
    assert!(refused > 1000, "{refused}");
}
