//! What a brain keeps between commands.

use std::time::Duration;

use super::*;
use crate::framework::Limits;
use crate::notation::Lines;

/// Runs lines, which `|` separates, and returns the replies.
fn tell(brain: &mut Gomocup, script: &str) -> String {
    for line in Lines::new(script.replace('|', "\n").as_bytes()) {
        for input in brain.read(line.unwrap()) {
            let Input::Command(command) = input else { continue };
            if let Some(running) = brain.run(command, Instant::now()) {
                running.watch.events.iter().for_each(|event| brain.report(Some(event)));
                brain.finish();
            }
        }
    }
    brain.take_replies()
}

#[test]
fn pondering_outlasts_yixin_boards_questions_but_not_an_undo_or_a_stop() {
    let stones = "7,7,2|7,6,1|7,8,2|0,0,1|7,9,2|0,2,1|7,10,2";
    for ending in ["start 15 15|yxboard|7,7,2|done", "yxstop"] {
        let mut brain = Gomocup::new(None);
        let replies =
            tell(&mut brain, &format!("START 15 15|INFO pondering 1|INFO max_depth 2|board|{stones}|done"));
        assert!(replies.ends_with("7,11\n"), "{replies}");
        let signals = brain.pondering.as_ref().unwrap().signals();
        let questions =
            format!("start 15 15|yxboard|{stones}|7,11,1|done|yxshowforbid|yxquerydatabaseall|7,7|7,6|done");
        assert_eq!(tell(&mut brain, &questions), "OK\nFORBID .\n");
        assert!(!signals.is_stopped());
        tell(&mut brain, ending);
        assert!(signals.is_stopped());
    }
}

#[test]
fn the_table_outlasts_start_only_in_yixin_board() {
    for (start, clears) in [("start 15 15", false), ("START 15", true), ("yxhashclear|start 15 15", true)] {
        let mut brain = Gomocup::new(None);
        let mut nodes = || {
            tell(&mut brain, &format!("{start}|yxboard|7,7,1|8,8,2|done"));
            let position = brain.position().unwrap();
            brain.engine.set_position(position);
            brain.engine.search(Limits::depth(8)).effort.nodes
        };
        assert_eq!(nodes() == nodes(), clears, "{start}");
    }
}

fn told(lines: &[(&str, &str)]) -> Info {
    let mut info = Info::default();
    lines.iter().for_each(|(key, value)| info.set(key, value));
    info
}

fn remaining(info: &Info) -> Option<u128> {
    info.limits().clock.map(|clock| clock.remaining.as_millis())
}

#[test]
fn the_table_stays_within_max_memory() {
    assert_eq!(told(&[("max_memory", "0")]).hash_mb(), 64);
    assert_eq!(told(&[("max_memory", "73400320")]).hash_mb(), 38);
    assert_eq!(told(&[("max_memory", "367001600")]).hash_mb(), 318);
    assert_eq!(told(&[("max_memory", "1000")]).hash_mb(), 1);
    assert_eq!(told(&[("hash_size", "262144")]).hash_mb(), 256);
    assert_eq!(told(&[("hash_size", "1048576"), ("max_memory", "367001600")]).hash_mb(), 318);
}

#[test]
fn the_clock_runs_down_between_tellings_and_restarts_with_the_game() {
    let mut info = told(&[("timeout_match", "5000")]);
    info.spend(Duration::from_millis(1200));
    assert_eq!(remaining(&info), Some(3800));
    info.set("time_left", "-7");
    assert_eq!(remaining(&info), Some(0));
    info.spend(Duration::ZERO);
    info.start_game();
    assert_eq!(remaining(&info), Some(5000));
    for (whole, left) in [("0", "0"), ("0", "2147483647"), ("5000", "2147483647")] {
        assert_eq!(remaining(&told(&[("timeout_match", whole), ("time_left", left)])), None);
    }
}

#[test]
fn each_key_with_a_bad_value_is_named_once() {
    let info = told(&[("timeout_turn", "1e2"), ("max_depth", "x"), ("max_depth", "y"), ("folder", "here")]);
    assert!(info.complaints.keys().eq(["max_depth", "timeout_turn"]));
}

#[test]
fn zero_means_at_once_for_a_turn_and_no_limit_elsewhere() {
    let keys = ["timeout_turn", "timeout_match", "max_depth", "max_node"];
    assert_eq!(
        told(&keys.map(|key| (key, "0"))).limits(),
        Limits { is_ceiling: true, ..Limits::movetime(Duration::ZERO) }
    );
}
