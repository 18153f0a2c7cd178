//! Trees of variations in RenLib's `.lib` and in SGF, and the reviews that are written into them.

use inarow::{GameReader, Limits, Mark, RecordedGame, Reviewer, Signals};

const HEADER: &[u8] = b"\xffRenLib\xff\x03\x04\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff";
/// The root; h8 with a comment of two lines; i9, marked and labelled, then a pass; h9, then g7; a label on a1.
const NODES: &[u8] =
    b"\0\0\x78\x08Top\x08more\0\0\x69\x91\0\x01A\0\0\x40\x68\x80\x87\x40\xe1\x43\0\x01zz\0\0";

fn read(bytes: &[u8]) -> Result<RecordedGame, String> {
    GameReader::new(bytes, None, None).unwrap().next().unwrap().map_err(|error| error.to_string())
}

fn lib(nodes: &[u8]) -> Result<RecordedGame, String> {
    read(&[HEADER, nodes].concat())
}

#[test]
fn a_lib_is_written_as_it_was_read_also_by_way_of_sgf() {
    let tree = lib(NODES).unwrap();
    let sgf = tree.to_sgf();
    assert!(
        sgf.ends_with(";B[hh]C[Top\nmore]LB[ig:A][ao:zz]\n(;W[ig]HO[1];B[])\n(;W[hg];B[gi]))\n"),
        "{sgf}"
    );
    assert_eq!(read(sgf.as_bytes()).unwrap().to_lib().unwrap(), [HEADER, NODES].concat());
    let other = read(b"(;RU[gomoku]SZ[19];B[aa])").unwrap();
    assert!(other.to_lib().unwrap_err().0.contains("15x15"));
}

#[test]
fn comments_are_read_in_the_code_page_of_their_writer() {
    for (bytes, text) in [
        (
            &b"\xba\xda\xc6\xe5\xb1\xd8\xca\xa4\xa3\xac\xb0\xd7\xc6\xe5\xce\xde\xb7\xa8\xb7\xc0\xca\xd8"[..],
            "黑棋必胜，白棋无法防守",
        ),
        (b"\xf7\xe5\xf0\xed\xfb\xe5 \xe2\xfb\xe8\xe3\xf0\xfb\xe2\xe0\xfe\xf2.", "черные выигрывают."),
        ("花月".as_bytes(), "花月"),
    ] {
        assert_eq!(lib(&[b"\x78\x48", bytes, b"\0\0"].concat()).unwrap().moves()[0].comment, text);
    }
}

#[test]
fn a_damaged_lib_is_refused_or_has_a_warning() {
    // Up to i9, which announces a sibling, any whole number of nodes is a tree.
    for length in 15..NODES.len() {
        let told = lib(&NODES[..length]).map_or_else(|error| error, |tree| tree.warnings.concat());
        assert!(told.contains("cut short"), "{length}: {told}");
    }
    assert!(read(&HEADER[..12]).unwrap_err().contains("cut short"));
    assert!(lib(b"\x78\0\xf3\x40").unwrap_err().contains("node 2 is off the board"));
    let occupied = lib(b"\x78\0\x78\x80\x11\x40\x68\x40").unwrap();
    assert!(occupied.moves().len() == 2 && occupied.warnings[0].contains("h8 is occupied"));
}

#[test]
fn a_review_adds_to_a_game_and_a_second_replaces_only_the_first() {
    let sgf = "(;RU[tictactoe]EV[Club];B[bb]C[mine]TR[aa][cc](;W[bc](;B[ba];W[ac];B[ab];W[cc])(;B[aa]C[deep]))(;W[ab]C[other]))";
    let annotate = |game: &RecordedGame| {
        let mut reviewer = Reviewer::new(Limits::depth(9));
        let moves = reviewer.review(&game.main_line(), 0);
        assert_eq!(moves[1].mark, Some(Mark::ThrewDraw));
        reviewer.annotate(game, &moves, &Signals::default()).to_sgf()
    };
    let game = read(sgf.as_bytes()).unwrap();
    let once = annotate(&game);
    for part in [
        "EV[Club]",
        "decided by move 5",
        "C[mine\ninarow: cp 0 exact, 50% for Black]TR[aa][cc]",
        "BM[2]",
        "C[deep",
        "C[other]",
        "better: ",
    ] {
        assert!(once.contains(part), "{part}: {once}");
    }
    let again = read(once.as_bytes()).unwrap();
    assert_eq!((again.main_line(), &again.warnings), (game.main_line(), &Vec::new()));
    assert_eq!(annotate(&again), once);
}

#[test]
fn a_rif_game_has_its_offers() {
    let game =
        read(br#"<database><game rule="1" alt="g8, i8 h8"><move>h8 h9 i9 g7 j8 a1</move></game></database>"#)
            .unwrap();
    assert_eq!(game.offers.iter().map(ToString::to_string).collect::<Vec<_>>(), ["j8", "g8", "i8"]);
    assert_eq!(read(game.to_sgf().as_bytes()).unwrap().offers, game.offers);
}
