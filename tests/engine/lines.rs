//! Set-up positions, whole lines, and what real clients rely on.

use inarow::{Game, Outcome, Position};

use crate::pipe::{Pipe, answer, best_moves, between, gist, run};

#[test]
fn a_mates_line_ends_in_that_mate() {
    for (game, fen, commands) in [
        ("connect4 6x4", "6/6/xoo2x/oxooxx x", "setoption name MultiPV value 7|go depth 11|go depth 7"),
        ("connect4", "xo5/oxx4/xoo4/oxx4/oox4/xxooxo1 x", "go mate 10"),
        (
            "renju",
            "o14/15/15/15/15/15/6xox6/7xx6/8x6/8oo5/15/15/15/15/o14 x",
            "setoption name MultiPV value 5|go nodes 300000",
        ),
        ("connect4", "7/7/7/7/3oo2/3xx2 x", "setoption name Level value 1|go mate 2"),
    ] {
        let start = Position::from_fen(game.parse::<Game>().unwrap(), fen).unwrap();
        let lines = run(&format!("newgame {game}|position fen {fen}|{commands}"));
        let mates: Vec<&String> = lines.iter().filter(|line| line.contains(" score mate ")).collect();
        assert!(!mates.is_empty(), "{lines:#?}");
        for line in mates {
            let mate: i32 = between(line, "mate", "nodes").trim_end_matches(" exact").parse().unwrap();
            let play = |from: Position, word| from.play(from.parse_move(word).unwrap()).unwrap();
            let end = line.split_once(" pv ").unwrap().1.split(' ').fold(start.clone(), play);
            let (plies, winner) =
                if mate > 0 { (2 * mate - 1, start.to_move()) } else { (-2 * mate, !start.to_move()) };
            assert_eq!(
                (end.history().len() as i32, end.outcome()),
                (plies, Some(Outcome::Win(winner))),
                "{line}"
            );
        }
    }
}

#[test]
fn a_fen_that_names_the_side_may_have_any_counts_without_gravity() {
    let fen = "15/15/15/15/15/15/7x7/5xx8/7x7/15/15/15/15/15/15";
    assert_eq!(run(&format!("newgame gomoku|position fen {fen} x|query fen")), [format!("response {fen} x")]);
    assert!(answer(&format!("newgame gomoku|position fen {fen} x|go depth 6")).score.starts_with("mate"));
    assert_eq!(gist(&run(&format!("newgame gomoku|position fen {fen}"))), ["error"]);
    assert_eq!(gist(&run("position fen 7/7/7/7/7/xx5 x")), ["error"]);
    assert_eq!(run("newgame tictactoe|position pos a1B2 moves c3|query fen"), ["response 2x/1o1/x2 o"]);
}

#[test]
fn depth_0_moves_at_once_and_a_new_game_mends_a_refused_position() {
    assert_eq!(best_moves(&run("position moves 0 1 0 1 0 1|go depth 0")), ["0"]);
    assert_eq!(
        gist(&run("position moves 3 3|position moves 9|ucinewgame|query fen")),
        ["error", "response 7/7/7/7/7/7 x"]
    );
    assert_eq!(gist(&run("newgame chess|ucinewgame|query fen")), ["error", "error", "response error"]);
}

#[test]
fn the_variant_that_is_announced_is_the_one_in_force() {
    let lines = run("uci|position moves 0 1 0 1 0 1|go depth 1");
    assert!(
        lines.iter().any(
            |line| line.starts_with("option name UCI_Variant type combo default none var none var cfour")
        )
    );
    assert_eq!(best_moves(&lines), ["0"]);
    let play =
        |variant| format!("setoption name UCI_Variant value {variant}|position moves 0 1 0 1 0 1|go depth 1");
    assert_eq!(best_moves(&run(&[play("cfour"), play("none")].join("|"))), ["P@a4", "0"]);
}

#[test]
fn under_gomocups_ceiling_a_forced_move_comes_at_once_and_a_cut_is_obeyed() {
    let is_move = |line: &str| line.starts_with(char::is_numeric);
    let mut engine = Pipe::new();
    engine.send("START 15|INFO timeout_turn 9000000|BOARD|7,7,2|7,6,1|7,8,2|8,8,1|7,9,2|6,8,1|7,10,2|DONE");
    assert_eq!(engine.read_until(is_move).pop().unwrap(), "7,11");
    for cut in ["timeout_turn 1", "time_left 0"] {
        let mut engine = Pipe::new();
        engine
            .send("INFO show_detail 1|START 15|INFO timeout_turn 9000000|TURN 7,7")
            .until("MESSAGE depth 2");
        assert!(is_move(engine.send(&format!("INFO {cut}")).read_until(is_move).last().unwrap()));
    }
}

#[test]
fn yixin_board_gets_short_lines_in_its_own_labels_on_a_board_that_is_not_square() {
    // 20 wide and 9 high, and the points are row and column.
    let lines = run(
        "yxshowinfo|START 20 9|INFO max_depth 1|board|6,16,1|0,0,2|6,17,1|0,2,2|6,18,1|0,4,2|6,19,1|0,6,2|done|yxblock|1,1|done",
    );
    assert!(
        lines[0].starts_with("MESSAGE INFO MAX_THREAD_NUM ")
            && lines[1].starts_with("MESSAGE INFO MAX_HASH_SIZE ")
    );
    assert_eq!(
        lines[2..],
        [
            "OK",
            "MESSAGE depth 1: +M1 P3",
            "MESSAGE REALTIME BEST 6,15",
            "MESSAGE REALTIME PV P3",
            "6,15",
            "UNKNOWN command 'yxblock'"
        ]
    );
}

#[test]
fn the_fork_of_yixin_board_is_known_by_its_first_lines() {
    let lines = run(
        "info show_detail 3|yxshowinfo|START 15|INFO max_depth 1|yxquerydatabaseallt|7,7|done|yxsavedatabase|\
         yxdbmerge|start.db|start 15|board|6,1,1|0,0,2|6,2,1|0,2,2|6,3,1|0,4,2|6,4,1|6,0,2|done",
    );
    assert_eq!(
        lines[2..],
        [
            "OK",
            "UNKNOWN command 'yxsavedatabase'",
            "UNKNOWN command 'yxdbmerge'",
            "OK",
            "MESSAGE depth 1: +M1 F9",
            "MESSAGE REALTIME BEST 6,5",
            "MESSAGE REALTIME PV F9",
            "6,5",
        ]
    );
}
