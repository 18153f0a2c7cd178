//! The opening rules of tournaments in each dialect, passes and winning chances.

use inarow::{Game, Opening};

use crate::pipe::{best_moves, between, gist, run};

/// White's fourth stone is in a corner, so Black has many good fifth moves.
const BLACK_IS_BETTER: &str = "h8 h9 i9, a1 declare 1";

fn step(opening: &str, limit: &str) -> String {
    let lines = run(&format!("newgame renju|position opening {opening}|go {limit}"));
    let step = best_moves(&lines)[0].to_string();
    Opening::read(Game::RENJU, opening)
        .unwrap()
        .play(&step)
        .unwrap_or_else(|error| panic!("{lines:?}: {error}"));
    step
}

#[test]
fn the_engine_takes_the_better_colour_and_keeps_the_worst_offer() {
    assert!(step(&format!("soosyrv-8 {BLACK_IS_BETTER}"), "nodes 2000").starts_with("offer"));
    assert_eq!(step("soosyrv-20 h8 h9 j6, i9 declare 20", "nodes 5000"), "swap");
    assert_eq!(step("taraguchi-10 h8, h9, i9, e5, j10", "nodes 2000"), "swap");
    assert_eq!(step("rif h8 h9 i9, g7, offer j8 o1", "nodes 2000"), "choose o1");
}

#[test]
fn each_kind_of_step_is_legal_at_the_smallest_limits() {
    for opening in [
        "rif",
        "yamaguchi",
        "rif h8 h9 i9",
        "soosyrv-8 h8 h9 i9, swap",
        "taraguchi-20 h8, h9, i9, g7",
        "long-pro h8, h9",
    ] {
        for limit in ["nodes 1", "movetime 0", "wtime 1 btime 1"] {
            step(opening, limit);
        }
    }
}

#[test]
fn steps_are_played_taken_back_and_refused_as_moves_are() {
    let lines = run(
        "newgame renju|position opening rif h8 h9 i9|play g7, offer g8 i8|play g8|undo 0|query step|play choose g8, a1|play a2|undo 3|\
         query opening|position opening rif h8 h9 i9 moves a1|position moves h8|query opening",
    );
    let expected = [
        "error",
        "response 'choose' and one of the offers (g8 i8)",
        "response rif h8 h9 i9, g7, offer g8 i8",
        "error",
        "response none",
    ];
    assert_eq!(gist(&lines), expected);
}

#[test]
fn yixin_board_gets_each_step_of_soosorv_in_its_own_words() {
    let step = |command: &str| -> Vec<String> {
        let lines = run(&format!("START 15 15|INFO rule 2|INFO max_node 2000|yxsoosorvstep{command}"));
        let replies = lines
            .iter()
            .filter_map(|line| line.strip_prefix("MESSAGE SOOSORV ").or(line.strip_prefix("ERROR ")));
        replies.map(String::from).collect()
    };
    let three = "7,7|7,8|8,8";
    assert!(step("1").iter().map(|line| &line[..5]).eq(["MOVE1", "MOVE2", "MOVE3"]));
    assert_eq!(step(&format!("2|{three}|done")), ["SWAP1 YES"]);
    assert_eq!(step(&format!("3|{three}|done"))[0].split(' ').count(), 4);
    assert_eq!(step(&format!("4 1|{three}|0,0|done")), ["SWAP2 NO"]);
    let offers = step(&format!("5 3|{three}|0,0|done"));
    assert_eq!((offers.len(), &*offers[0], &*offers[4]), (5, "MOVE5 REFRESH", "MOVE5 DONE"));
    assert_eq!(step(&format!("6|{three}|6,6|9,7|14,0|done")), ["MOVE5C 14 0"]);
    assert_eq!(step("3|7,7|done"), ["step 3 has 1 stones; expected 3"]);
}

#[test]
fn the_engine_passes_only_where_it_may_and_gains_by_it() {
    let reply = |setup: &str, go: &str| best_moves(&run(&format!("{setup}|go {go}")))[0].to_string();
    let stuck = "newgame renju 7x2|position fen xxx1xxo/oooxooo x";
    assert_eq!([reply(stuck, ""), reply(stuck, "pass")], ["(none)", "pass"]);
    // Black's open four wins, unless White takes the draw that his pass has offered.
    let careless = "newgame renju|position moves h8 a1 h9 a3 h10 a5 h11 o1 pass";
    assert_eq!(reply(careless, "depth 2 pass"), "pass");
    assert_ne!(reply(careless, "depth 2"), "pass");
    assert_eq!(reply(careless, "pass depth 2 searchmoves h7"), "h7");
    assert_eq!(
        gist(&run(&format!("{careless} pass|query result|newgame gomoku|play pass"))),
        ["response draw", "error"]
    );
}

#[test]
fn the_last_cells_are_solved_with_passes_for_every_line() {
    let lines = run("newgame renju 7x2|position fen xx3xo/oo1oo1x x|setoption name MultiPV value 9|go pass");
    let summary =
        |line: &String| format!("{} {}", between(line, "score", "nodes"), line.split(" pv ").nth(1).unwrap());
    let lines: Vec<_> = lines.iter().filter(|line| line.contains(" pv ")).map(summary).collect();
    assert_eq!(lines.len(), 6, "{lines:?}");
    assert!(lines[0].starts_with("cp 0 exact c1 "), "{lines:?}");
    assert_eq!(lines[5], "mate -1 exact pass c1");
}

#[test]
fn chances_are_shown_on_request_and_add_up() {
    let last_info = |option: &str| {
        let lines = run(&format!("newgame renju|{option}position moves h8 a1 i9|go depth 2"));
        lines.into_iter().rfind(|line| line.contains(" pv ")).unwrap()
    };
    assert!(!last_info("").contains("wdl"));
    let info = last_info("setoption name UCI_ShowWDL value true|");
    let shares: Vec<u32> =
        between(&info, "wdl", "nodes").split(' ').map(|word| word.parse().unwrap()).collect();
    assert!(shares.iter().sum::<u32>() == 1000 && shares[2] > shares[0], "{info}");
}
