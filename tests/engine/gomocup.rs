//! The Gomocup dialect, beyond its transcripts.

use std::process::Command;

use crate::pipe::{BINARY, Pipe, gist, run};

/// The side with stones 1 wins at 4,0; the other at 4,5.
const TWO_FOURS: &str = "0,0,1|0,5,2|1,0,1|1,5,2|2,0,1|2,5,2|3,0,1|3,5,2";

/// Black, who moved first, has 7,7 as a double three.
const DOUBLE_THREE: &str = "5,7,1|0,0,2|6,7,1|0,2,2|7,5,1|0,4,2|7,6,1|0,6,2";

fn is_point(text: &str) -> bool {
    text.split_once(',').is_some_and(|(x, y)| x.parse::<u8>().is_ok() && y.parse::<u8>().is_ok())
}

/// The first word of each reply, with `x,y` for a point.
fn kinds(script: &str) -> String {
    let lines = run(&format!("INFO max_depth 2|{script}"));
    let kind =
        |line: &str| if is_point(line) { "x,y".into() } else { line.split(' ').next().unwrap().to_string() };
    gist(&lines).into_iter().map(kind).collect::<Vec<_>>().join(" ")
}

#[test]
fn the_first_command_picks_the_dialect() {
    assert_eq!(run("|  |start 20|isready"), ["OK", "UNKNOWN command 'isready'"]);
    assert_eq!(run("RECTSTART 20,15"), ["OK"]);
    assert_eq!(gist(&run("isready|START 15")), ["readyok", "error"]);
}

#[test]
#[cfg(unix)]
fn so_does_the_name_of_a_brain() {
    use std::os::unix::process::CommandExt;
    let mut engine = Pipe::of(Command::new(BINARY).arg0("/brains/pbrain-inarow"));
    assert_eq!(engine.send("BEGIN").close(), ["ERROR there is no board; expected START first"]);
}

#[test]
fn a_refusal_keeps_the_brain_running_and_never_plays_on_a_wrong_board() {
    for (script, replies) in [
        ("START 27|START 4|START x|START|START 26", "ERROR ERROR ERROR ERROR OK"),
        ("START 15|START 99|BEGIN|RESTART", "OK ERROR ERROR ERROR"),
        ("START 15|TURN 15,0|TURN -2,3|TURN 7|TURN 7,7|TURN 7,7", "OK ERROR ERROR ERROR x,y ERROR"),
        ("START 15|TAKEBACK 1,1|BEGIN|BEGIN", "OK ERROR x,y ERROR"),
        ("START 15|BOARD|1,1,1|1,1,2|DONE|TURN 2,2|RESTART|TURN 2,2", "OK ERROR ERROR OK x,y"),
        ("START 15|BOARD|1,1,3|DONE|BOARD|what|1,1,2|DONE|BOARD|DONE", "OK ERROR ERROR x,y"),
        ("START 15|INFO rule 12|BEGIN|INFO rule 9|BEGIN", "OK ERROR x,y"),
        ("START 15|INFO timeout_turn soon|INFO folder C:\\|INFO|BEGIN", "OK MESSAGE x,y"),
        ("START 15|SWAP2BOARD|1,1|DONE|DONE", "OK ERROR UNKNOWN"),
    ] {
        assert_eq!(kinds(script), replies, "{script}");
    }
    assert_eq!(kinds(&format!("START 15|BOARD|{TWO_FOURS}|4,5,2|DONE")), "OK ERROR");
}

#[test]
fn stones_are_own_or_the_opponents_whatever_their_order_and_number() {
    for extra in ["", "9,9,2|", "9,9,1|", "9,9,2|11,11,2|13,9,2|", "-1,-1,2|"] {
        assert_eq!(
            gist(&run(&format!("RECTSTART 20,12|BOARD|{extra}{TWO_FOURS}|DONE"))),
            ["OK", "4,0"],
            "{extra}"
        );
    }
}

#[test]
fn the_rule_decides_whether_six_win() {
    let six = "2,7,1|0,0,2|3,7,1|0,2,2|4,7,1|0,4,2|6,7,1|0,6,2|7,7,1|0,8,2";
    let shut_in = "2,7,1|1,7,2|3,7,1|7,7,2|4,7,1|0,4,2|6,7,1|0,6,2";
    for (rule, wins) in
        [(0, [true, true]), (1, [false, true]), (4, [false, true]), (8, [true, false]), (9, [false; 2])]
    {
        let finds_win = |stones| {
            let lines = run(&format!("START 15|INFO rule {rule}|INFO max_depth 2|BOARD|{stones}|DONE"));
            lines.concat().contains("score mate 1 ")
        };
        assert_eq!([six, shut_in].map(finds_win), wins, "rule {rule}");
    }
}

#[test]
fn rule_2_is_renju_except_to_piskvork() {
    let forbidden = |rule: &str, extra: &str| {
        run(&format!("START 15|{rule}|YXBOARD|{DOUBLE_THREE}|{extra}DONE|YXSHOWFORBID")).pop().unwrap()
    };
    assert_eq!(forbidden("INFO rule 2", ""), "FORBID 0707.");
    assert_eq!(forbidden("INFO rule 4", "14,14,1|"), "FORBID .");
    assert_eq!(forbidden("INFO rule 0", ""), "FORBID .");
    let six = "2,7,1|0,0,2|3,7,1|0,2,2|4,7,1|0,4,2|6,7,1|0,6,2|7,7,1|0,8,2";
    assert_eq!(gist(&run(&format!("START 15|INFO game_type 1|INFO rule 2|BOARD|{six}|DONE"))), ["OK", "5,7"]);
}

#[test]
fn yxnbest_lists_that_many_moves() {
    let lines = run("START 15|INFO max_depth 2|YXBOARD|7,7,2|DONE|YXNBEST 3");
    assert_eq!(lines.iter().filter(|line| line.starts_with("MESSAGE depth 2 ")).count(), 3);
    assert!(is_point(lines.last().unwrap()));
}

#[test]
fn yxstop_brings_the_move_and_end_brings_nothing() {
    let mut engine = Pipe::new();
    engine.send("YXSHOWINFO|START 15|INFO timeout_turn 9000000|TURN 7,7").until("MESSAGE depth 2");
    let lines = engine.send("INFO time_left 9000000000|YXSTOP").read_until(is_point);
    assert_eq!(gist(&lines).len(), 1);
    engine.send("RESTART|TURN 7,7").until("MESSAGE depth 2");
    assert!(gist(&engine.send("END").until_exit()).is_empty());
}

#[test]
fn end_closes_a_script_without_waiting_out_its_limits() {
    let lines =
        Pipe::new().send("START 15|INFO timeout_turn 9000000|TURN 7,7|RESTART|BEGIN|END").until_exit();
    assert_eq!(lines.iter().filter(|line| is_point(line)).count(), 2);
}

#[test]
fn pondering_is_silent_and_yields_to_the_next_command() {
    assert_eq!(
        kinds("START 15|INFO pondering 1|TURN 7,7|TURN 0,0|INFO hash_size 2048|TURN 14,14|END"),
        "OK x,y x,y x,y"
    );
}

#[test]
fn each_limit_bounds_the_search() {
    for limit in ["timeout_turn 0", "timeout_turn 30", "timeout_match 300", "time_left -5", "max_node 500"] {
        let lines = run(&format!(
            "START 20|INFO max_depth 200|INFO thread_num 2|INFO max_memory 1|INFO {limit}|TURN 9,9"
        ));
        assert!(is_point(lines.last().unwrap()), "{limit}");
    }
}
