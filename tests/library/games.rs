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

const SAMPLES: [(&str, &str); 15] = [
    ("José\nB\n10,10,703\n9,0,31\n0,19,641\n1\n", "gomoku 20x20: k10 j20 a1; José, B, -"),
    ("10\n15\n2\n0 14\n9 1\n", "gomoku 15x10: o10 b1; -, -, -"),
    (
        "Our game (with notes):\n1\n2\n3\n4\n5\nHere: (;RU[4]PB[Jo\\\nsé];B[hh];W[resign])",
        "renju: h8; José, -, p1win",
    ),
    (
        "[White \"José\"]\n[Black \"B\"]\n[Result \"0-1\"]\n[Variant \"cfour\"]\n\n1. P@d1 {book} P@d2 {-0.20/9\n\
         1. 2s} 2. P@e1 {+0.31/12 0.1s}\nP@a1 {0.00/8 0.1s, White loses on time} 0-1\n",
        "connect4: 3 3 4 0; José, B, p2win",
    ),
    (
        "[Black \"José\"]\n[White \"B\"]\n[GameType \"61,15\"]\n\n1. h8 h9 2. a1 white 3. -- i9\n4. g7 1-0\n",
        "gomoku rule exact: h8 h9 a1 i9 g7; José, B, p1win",
    ),
    (
        "[Black \"José\"]\n[White \"B\"]\n[GameType \"61,13\"]\n\n1. h8 h9 2. a1 black 3. i9 g7 0-1\n",
        "gomoku 13x13 rule exact: h8 h9 a1 i9 g7; B, José, p1win",
    ),
    (
        "{\"name\": \"open_spiel_connect_four\", \"configuration\": {\"episodeSteps\": 9,\n\"openSpielGameParameters\": \
         {\"columns\": 8, \"x_in_row\": 5}}, \"info\": {\"actionHistory\": [\"7\", \"0\"]},\n\"steps\": [[{}, {}], \
         [{\"action\": {\"submission\": -1}, \"reward\": -1}, {\"reward\": 1}]]}",
        "connect4 8x6 k 5: 7 0; -, -, p2win",
    ),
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
    ("newgame renju\n[Event \"club\"]\n1. h8 h9\n2. i9 g7 1-0\n", "renju: h8 h9 i9 g7; -, -, p1win"),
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
    let (psq, expected) = SAMPLES.iter().find(|(text, _)| text.starts_with("Piskvorky")).unwrap();
    let padded = psq.replace(',', ";").replace('\n', ";;\r\n;;\r\n");
    assert_eq!(gist(&read(&padded, None).unwrap()), *expected);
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
    assert!(read(&unnamed, None).unwrap_err().contains("names no rule, so it is read as gomoku"));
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
fn gomocups_result_counts_from_whoever_moved_first_after_the_opening() {
    let (x, o) = (Some(Outcome::Win(Player::X)), Some(Outcome::Win(Player::O)));
    for (times, verdict, given, result) in [
        (&[0, 0, 0, 40, 7, 6][..], "1,Renju", 3, o),
        (&[0, 0, 0, 40, 7], "2,Renju", 3, x),
        (&[0, 0, 40, 7, 6], "1,Renju", 2, x),
        // A crash at the first move, a first move within a millisecond, and swap2.
        (&[0, 0, 0], "2,Renju", 3, x),
        (&[0, 0, 0, 0, 40, 0, 9], "2,Fastgame", 3, x),
        (&[0, 0, 0, 40, 7], "1,ExperimentalA", 3, x),
        // An older manager.
        (&[2, 0, 0, 1, 0, 75, 3], "", 5, None),
    ] {
        let moves: String = times.iter().zip(1..).map(|(time, x)| format!("{x},1,{time}\n")).collect();
        let game = read(&format!("Piskvorky 15x15, 11:11, 0\n{moves}A\nB\n-1\n{verdict}"), None).unwrap();
        assert_eq!((game.opening_plies, game.outcome()), (given, result), "{times:?}");
        assert_eq!(game.names, [Some("A".into()), Some("B".into())]);
    }
    let occupied = read("Piskvorky 15x15, 11:11, 0\n8,8,0\n9,9,5\n8,8,5\nA\nB\n-1\n1,Renju", None).unwrap();
    assert_eq!(occupied.ending(["X", "O"]), "O won after an illegal move");
}

/// A game of two moves under the rule of this name, in each format that has names for rules.
fn under_rule(name: &str) -> [String; 4] {
    [
        format!("(;GM[4]SZ[15]RU[{name}];B[hh];W[hg])"),
        format!("<a><rule id='40' name='{name}'/><game rule='40'><move>h8 h9</move></game></a>"),
        format!("Piskvorky 15x15, 11:11, 0\n8,8,1\n8,7,1\n-1\n0,{}", name.replace(' ', "_")),
        format!("[Rule \"{name}\"]\n1. h8 h9"),
    ]
}

#[test]
fn every_format_knows_the_same_rules_and_plays_no_unknown_one_as_another() {
    let katagomo = |rule, vcn| format!("basicrule{rule}vcnrule{vcn}firstpasswin0maxmoves0");
    let renju = "Standard Renju|Classic|Sakata|Jonsson|LianHuan-5|Super Sakata|Yamasyrv-5|Super Taraguchi-10|Swap-5 free|\
                 Swap gomoku + Taraguchi-10|Soosyrv-8 (with indulgence)|Rejection|RIF";
    for (names, game) in [
        (format!("{renju}|{}", katagomo("RENJU", "NOVC")), "renju"),
        (
            format!("Standard|Gomoku - Swap 2|Gomoku - Pro|{}", katagomo("STANDARD", "NOVC")),
            "gomoku rule exact",
        ),
        (format!("Gomoku freestyle|Free-style|Freestyle15_1|{}", katagomo("FREESTYLE", "NOVC")), "gomoku"),
    ] {
        for file in names.split('|').flat_map(under_rule) {
            assert_eq!(
                read(&file, Some("gomoku rule caro")).unwrap().start().game().to_string(),
                game,
                "{file}"
            );
        }
    }
    for file in
        ["Japanese", "Pente", "Anti-Renju", &katagomo("RENJU", "VCFB")].into_iter().flat_map(under_rule)
    {
        assert!(read(&file, None).unwrap_err().contains("is unknown; name the game"), "{file}");
        assert_eq!(read(&file, Some("renju")).unwrap().start().game(), Game::RENJU);
    }
    for (file, game) in [
        ("(;RU[1];B[hh])", "gomoku rule exact"),
        ("[Variant \"gomoku\"]\n1. P@h8", "gomoku rule exact"),
        ("<a><rule id='1' name='New' category='2'/><game rule='1'/></a>", "gomoku rule exact"),
        ("<a><rule id='7' name='Gomoku-like' category='1'/><game rule='7'/></a>", "renju"),
    ] {
        assert_eq!(read(file, None).unwrap().start().game().to_string(), game, "{file}");
    }
}

#[test]
fn a_game_that_goes_on_after_a_foul_is_kept_up_to_it() {
    let moves = "h8 h9 i8 i9 g7 e11 g6 j11 g8 f8 g9 g5";
    let points = "hh hg ih ig gi ee gj je gh fh gg gk".split(' ').zip(["B", "W"].iter().cycle());
    let nodes: String = points.map(|(point, side)| format!(";{side}[{point}]")).collect();
    for file in [
        format!("<a><game bresult='1'><move>{moves}</move></game></a>"),
        format!("(;RU[Renju]RE[B+R]{nodes})"),
        format!("[Rule \"Renju\"]\n1. {moves} 1-0"),
    ] {
        let game = read(&file, None).unwrap();
        assert_eq!((game.moves().len(), &*game.ending(["X", "O"])), (9, "O won after a forbidden move"));
        assert!(game.warnings[0].starts_with("move 9, g8, is forbidden"), "{:?}", game.warnings);
        assert_eq!(game.warnings[1], "the file says that X won, but by the moves O won");
    }
}

#[test]
fn no_charset_costs_a_move() {
    for (label, name, expected) in [
        ("CA[gbk]", "黑".as_bytes(), "黑"),
        ("CA[Shift_JIS]", "白い".as_bytes(), "白い"),
        ("CA[ISO-8859-1]", "Jürgen".as_bytes(), "Jürgen"),
        ("", b"J\xfcrgen", "Jürgen"),
        ("", b"Ren\xe9", "René"),
        // The second bytes are a backslash and a bracket, as they are and then escaped.
        ("CA[Big5]", b"\xb3\x5c\xa5\x5d\xa5\x5c", "許包功"),
        ("CA[Big5]", b"\xb3\x5c\x5c\xa5\x5c\x5d\xa5\x5c\x5c", "許包功"),
    ] {
        let file =
            [b"(;SZ[15]", label.as_bytes(), b"PB[", name, b"]PW[", name, b"];B[hh];W[ih];B[ii])"].concat();
        let game = read_all(&file, None).remove(0).unwrap();
        assert_eq!(gist(&game), format!("gomoku: h8 i8 i7; {expected}, {expected}, -"));
    }
    let rif = b"<?xml version='1.0' encoding = 'windows-1251'?><a><player id='1' name='\xdf'/><game black='1'/></a>";
    assert_eq!(read_all(rif, None)[0].as_ref().unwrap().names[0].as_deref(), Some("Я"));
}

#[test]
fn sgf_means_what_its_writers_do() {
    for (rest, expected, given) in [
        (";B[hh]C[opening move];W[hg]C[opening move];B[aa]C[9ms]", "h8 h9 a15; A, B, -", 2),
        ("C[startTurnIdx=1,initTurnNum=0];B[hh];W[hg]", "h8 h9; A, B, -", 1),
        (";B[hh];W[hg];B[resign]", "h8 h9; A, B, p2win", 0),
        (";B[hh];W[hg];B[aa];W[swap];W[bb]", "h8 h9 a15 b14; A, B, -", 3),
        // The letters stay with the players.
        (";B[hh];W[hg];B[aa];W[swap];B[bb];W[resign]", "h8 h9 a15 b14; B, A, p2win", 3),
        ("RE[0];B[hh];W[];B[tt]", "h8 pass pass; A, B, draw", 0),
        ("RE[B+R];B[hh];W[];B[aa];W[bb]", "h8 pass a15 b14; A, B, p1win", 0),
    ] {
        let game = read(&format!("(;RU[4]PB[A]PW[B]{rest})"), None).unwrap();
        assert_eq!((gist(&game), game.opening_plies), (format!("renju: {expected}"), given), "{rest}");
        assert!(game.warnings.is_empty(), "{rest}");
    }
    let without_passes = read("(;RU[0];B[hh];W[];B[aa])", None).unwrap();
    assert!(without_passes.moves().len() == 1 && without_passes.warnings[0].contains("pass"));
    for (root, cause) in
        [("GM[11]SZ[15]", "another game"), ("GM[2]SZ[8]", "another game"), ("GM[1]SZ[19]", "Go")]
    {
        assert!(read(&format!("(;{root};B[dd])"), None).unwrap_err().contains(cause), "{root}");
    }
}

#[test]
fn each_game_of_a_pgn_file_stands_alone() {
    let game = "[Variant \"tictactoe\"]\n[FEN \"3/1P1/3[PPPPpppp] b - - 0 1\"]\n\n1... P@a1 {book}\n2. P@c3 (2. P@a2) *\n";
    let games = read_all([game, &game.replace("c3", "a1"), game].concat().as_bytes(), None);
    assert_eq!(games[1].as_ref().unwrap_err(), "line 6: move 2: cell a1 is occupied");
    for game in [&games[0], &games[2]].map(|game| game.as_ref().unwrap()) {
        assert_eq!((&*game.main_line().fen(), game.opening_plies), ("2x/1x1/o2 o", 1));
    }
    assert_eq!(read_all(b"1. h8\n1... h9\n2. i9\n1. h8 i8\n", Some("renju")).len(), 2);
}

#[test]
fn a_renju_board_from_the_movers_view_is_refused() {
    let mut cells = [0.0; 225];
    cells[..3].copy_from_slice(&[-1.0, 1.0, -1.0]);
    for to_move in [None, Some(Player::O)] {
        let refusal = Position::from_numbers(Game::RENJU, &cells, to_move).unwrap_err();
        assert!(refusal.to_string().contains("1 must be Black"));
    }
    assert!(Position::from_numbers(Game::RENJU, &cells, Some(Player::X)).is_ok());
    assert!(Position::from_numbers(Game::GOMOKU, &cells, None).is_ok());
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
    let json = serde_json::to_string(&tree).unwrap();
    assert_eq!(serde_json::from_str::<RecordedGame>(&json).unwrap(), tree);
    assert!(serde_json::from_str::<RecordedGame>(&json.replace("i9", "h8")).is_err());
    tree.saved = Some(r#"{"é": ["\\]; (é\n"]}"#.into());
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

fn only_game(text: impl AsRef<[u8]>) -> RecordedGame {
    GameReader::new(text.as_ref(), Some(Game::RENJU), None).unwrap().next().unwrap().unwrap()
}

#[test]
fn sgf_keeps_its_words_for_the_rule_and_the_result_and_an_opening_rule_gives_five_moves() {
    let mut game = only_game("(;GM[4]SZ[15]RU[Soosyrv-8]RE[W+R];B[hh];W[hg];B[ig];W[gi];B[aa];W[jj])");
    assert_eq!(game.opening_plies, 5);
    assert!(game.to_sgf().contains("RU[Soosyrv-8]RE[W+R]"));
    assert_eq!(only_game(game.to_sgf()).to_sgf(), game.to_sgf());
    game.result = Some(Outcome::Draw);
    assert_eq!(game.to_sgf().matches("RE[").count(), 1);
    assert!(game.to_sgf().contains("RE[0]"));
}

#[test]
fn sgf_that_names_no_encoding_may_be_chinese() {
    // In GBK.
    let comment = b"\xba\xda\xb1\xd8\xca\xa4\xa3\xac\xd5\xe2\xca\xc7\xbb\xa8\xd4\xc2\xbf\xaa\xbe\xd6";
    assert_eq!(
        only_game([&b"(;GM[4]SZ[15]C["[..], comment, b"];B[hh])"].concat()).comment,
        "黑必胜，这是花月开局"
    );
}

#[test]
fn dashes_in_a_list_are_a_pass() {
    let game = only_game("1. h8 h9 2. i9 g7 3. -- g8");
    assert_eq!(game.main_line().history()[4].to_string(), "pass");
}

#[test]
fn a_line_may_spell_the_steps_of_an_opening() {
    let steps = "soosyrv-8 h8 h9 i9, swap, g7 declare 2, offer j8 i10, choose i10, i8 moves j7";
    for line in [steps.to_string(), format!("position opening {steps}")] {
        let game = only_game(line);
        assert_eq!((game.main_line().history().len(), game.opening_plies, game.offers.len()), (7, 5, 2));
    }
}

#[test]
fn a_table_of_games_gives_their_names_and_results() {
    let game = only_game("id,Black,White,moves,result\n1,Ann,Bob,h8 i9,0-1\n");
    assert_eq!(game.ending([0, 1].map(|side| game.names[side].as_deref().unwrap())), "Bob won");
}

#[test]
fn a_lib_file_that_is_cut_anywhere_is_not_taken_for_whole() {
    let whole = only_game("(;SZ[15];B[hh];W[hg](;B[ig];W[gi];B[aa])(;B[ii];W[jj]))").to_lib().unwrap();
    for length in 9..whole.len() {
        let read = GameReader::new(&whole[..length], None, None).unwrap().next().unwrap();
        assert!(read.is_err() || !read.unwrap().warnings.is_empty(), "{length}");
    }
}
