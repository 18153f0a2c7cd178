//! Bad input gets one error, and never an answer for a board that the caller did not mean.

use crate::pipe::{Pipe, best_moves, gist, run};

const UNANSWERED: [&str; 4] = ["error", "bestmove (none)", "error", "response error"];

#[test]
fn an_error_names_the_word_at_fault() {
    for (command, fault, closing) in [
        ("frobnicate", "'frobnicate'", None),
        ("postion moves d d", "'postion'", None),
        ("newgame", "no game named", None),
        ("newgame chess", "'chess'", None),
        ("newgame connect4 99x6", "'99x6'", None),
        ("position 3 3", "'3'", None),
        ("position startpos 3", "'3'", None),
        ("position fen", "0 rows", None),
        ("position fen 7/7/7/7/3x3/7", "floating", None),
        ("position pons 408", "'0'", None),
        ("position pons 44 18", "'18'", None),
        ("position moves -1", "'-1'", None),
        ("position moves 0x3", "'0x3'", None),
        ("play", "needs a move", None),
        ("undo -1", "'-1'", None),
        ("eval now", "'now'", None),
        ("setoption", "setoption name NAME", None),
        ("setoption Hash 5", "'Hash'", None),
        ("setoption name Hsah value 5", "'Hsah'", None),
        ("setoption name Hash", "needs a value", None),
        ("setoption name Hash value -5", "'-5'", None),
        ("setoption name Hash value 99999999999999999999999", "'99999999999999999999999'", None),
        ("setoption name Threads value 0", "'0'", None),
        ("setoption name Level value 11", "0..10", None),
        ("setoption name OwnBook value maybe", "'maybe'", None),
        ("setoption name Algorithm value best", "tuned, minimax or alphabeta", None),
        ("query", "p1turn", Some("response error")),
        ("query winner", "'winner'", Some("response error")),
        ("go dpeth 8", "'dpeth'", Some("bestmove (none)")),
        ("go depth", "'depth' needs a value", Some("bestmove (none)")),
        ("go depth -3", "'-3'", Some("bestmove (none)")),
        ("go depth 0x10", "'0x10'", Some("bestmove (none)")),
        ("go movetime 1.5", "'1.5'", Some("bestmove (none)")),
        ("go nodes 99999999999999999999999z", "999z'", Some("bestmove (none)")),
        ("go depth 2 searchmoves 9", "'9'", Some("bestmove (none)")),
        ("go depth 2 searchmoves pass", "cannot name a pass", Some("bestmove (none)")),
        ("go perft 2 depth 3", "go perft N", Some("bestmove (none)")),
    ] {
        let lines = run(&format!("{command}|isready"));
        let expected: Vec<&str> = ["error"].into_iter().chain(closing).chain(["readyok"]).collect();
        assert!(gist(&lines) == expected && lines[0].contains(fault), "{command}: {lines:#?}");
    }
}

#[test]
fn each_refusal_is_mended_only_by_its_like() {
    let remedies = ["play 1", "undo", "position moves 1", "newgame connect4"];
    for (refused, first_remedy) in [
        ("play 9", 0),
        ("undo 5", 0),
        ("position moves 9", 2),
        ("position moves 9|play 9", 2),
        ("newgame chess", 3),
        ("newgame chess|position moves 9", 3),
        ("setoption name UCI_Variant value chess", 3),
    ] {
        for (index, remedy) in remedies.iter().enumerate() {
            let mut engine = Pipe::new();
            engine.send(&format!("play 3|{refused}|isready")).until("readyok");
            assert_eq!(
                gist(&engine.send("go depth 1|query gameover").until("response")),
                UNANSWERED,
                "{refused}"
            );
            engine.send(&format!("{remedy}|isready")).until("readyok");
            let is_mended = gist(&engine.send("query gameover").close()) == ["response false"];
            assert_eq!(is_mended, index >= first_remedy, "{refused}, then {remedy}");
        }
    }
}

#[test]
fn a_refused_play_applies_none_of_its_moves() {
    assert_eq!(gist(&run("play 3|play 2 9|play 4|query fen")), ["error", "response 7/7/7/7/7/3xo2 x"]);
}

#[test]
fn unknown_words_are_skipped_as_uci_asks() {
    assert_eq!(gist(&run("xyz isready")), ["error", "readyok"]);
    let mut engine = Pipe::new();
    engine.send("uci").until("uciok");
    let lines =
        engine.send("position moves 0 1 0 1 0 1|go hurry up depth 2|go depth 2 searchmoves 9 1").close();
    assert_eq!(gist(&lines), ["error", "bestmove 0", "error", "bestmove 1"]);
}

#[test]
fn huge_limits_are_no_limits() {
    let huge = "9".repeat(40);
    for key in ["depth", "nodes", "movetime", "mate", "wtime", "wtime 900 winc", "wtime 900 movestogo"] {
        let lines = run(&format!("newgame tictactoe|position moves a1 a2 b1 b2|go {key} {huge}"));
        assert_eq!(gist(&lines), ["bestmove c1"], "{key}");
    }
}

#[test]
fn text_from_windows_is_read_as_meant() {
    let script = "NewGame\tTicTacToe\r\n\r\n  POSITION  Moves B2 \r\nQuery FEN";
    let utf16: Vec<u8> = format!("\u{feff}{script}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in
        [format!("\u{feff}{script}").into_bytes(), script.replace("\nQ", "\n\0Q").into_bytes(), utf16]
    {
        assert_eq!(Pipe::new().send_bytes(&bytes).close(), ["response 3/1x1/3 o"]);
    }
}

#[test]
fn a_damaged_line_gets_one_error_and_counts_as_refused() {
    let long = vec![b' '; 3 << 20];
    for (damage, cause) in [(&b"\xff\xfe"[..], "UTF-8"), (b"\0", "NUL"), (&long, "1 MB")] {
        let session = |start: &str, end: &str| {
            let bytes = [b"isready\n", start.as_bytes(), damage, end.as_bytes(), b"\n"].concat();
            let lines = Pipe::new().send_bytes(&bytes).close();
            assert!(lines[1].contains(cause), "{lines:#?}");
            gist(&lines)[2..].join("|")
        };
        assert_eq!(session("", "\nquery p1turn"), "response true");
        assert_eq!(session("go depth 1", "0"), "bestmove (none)");
        assert_eq!(session("position moves 3", " 4\ngo depth 1\nquery fen"), UNANSWERED.join("|"));
    }
}

#[test]
fn an_error_stays_one_short_line() {
    let lines = run(&format!("play \u{1b}[2J\u{2028}{}|play 3|go depth 1", "x".repeat(500_000)));
    assert!(lines[0].len() < 200 && !lines[0].contains(char::is_control), "{}", lines[0]);
    assert_eq!(best_moves(&lines).len(), 1);
}
