use std::cell::RefCell;

use inarow_core::framework::{Score, Value};
use inarow_core::game::OpeningRule;
use inarow_core::game::testing::random_games;

use super::*;
use crate::import::read_games;
use crate::words::score_phrase;

fn read(text: &str) -> Result<Vec<String>, String> {
    let (games, _) = read_games(text.as_bytes(), Game::CONNECT4, None).map_err(|error| error.to_string())?;
    Ok(games.iter().map(|game| format!("{}: {}", game.start().game(), game.main_line().fen())).collect())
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
        "d1d2e\n1",
        "7/7/7/7/3o3/3xx2",
        "position fen 7/7/7/7/7/3x3 o MOVES 3 4",
    ] {
        assert_eq!(read(text).unwrap(), ["connect4: 7/7/7/7/3o3/3xx2 o"], "{text}");
    }
}

#[test]
fn the_game_is_asked_for_unless_the_text_says() {
    let suggested = |text: &str| {
        let rules = import::games(format!("{{}}\n{text}").as_bytes()).unwrap()["suggested"].take();
        (!rules.is_null()).then(|| format!("{} {}", rules["family"].as_str().unwrap(), rules["width"]))
    };
    for (text, expected) in [
        ("h8i9", Some("gomoku 15")),
        ("3 3 4", Some("connect4 7")),
        ("9/9/9/9/4x4/9/9/9/9 o", Some("gomoku 9")),
        ("(;SZ[13];B[gg])", Some("gomoku 13")),
        ("(;SZ[13]RU[renju];B[gg])", None),
        ("newgame tictactoe\nposition moves b2", None),
    ] {
        assert_eq!(suggested(text).as_deref(), expected, "{text}");
    }
}

#[test]
fn lines_that_share_a_cell_are_games_of_their_own() {
    assert_eq!(read("d1d2\nd1e1").unwrap().len(), 2);
    assert_eq!(read("d1d2\n\ne1e2").unwrap().len(), 2);
}

#[test]
fn a_psq_file_counts_from_one_and_may_name_its_rule() {
    let file = "Piskvorky 6x5, 11:11, 0\r\n1,1,300\r\n6,2\r\npbrain-a.exe\r\npbrain-b.exe\r\n-1\r\n";
    assert_eq!(read(file).unwrap(), ["gomoku 6x5: x5/5o/6/6/6 x"]);
    assert_eq!(read(&format!("{file}1,Renju")).unwrap(), ["renju 6x5: x5/5o/6/6/6 x"]);
}

#[test]
fn refusals_give_the_line_and_the_cause() {
    for (text, cause) in [
        (" \n# nothing", "no game here"),
        ("445", "from 0 or from 1"),
        ("\n3 9", "line 2: move 2: '9'"),
        ("newgame chess", "line 1: unknown game"),
        ("Piskvorky 15x15, 0:0, 0\n8,8\n0,3", "line 3: '0,3' is off the board"),
        ("Piskvorky 15x15, 0:0, 0\n8,8\n8,8", "line 3: cell h8 is occupied"),
        ("Piskvorky 15x15, 0:0, 0\n8,8\n9,?\n7,7", "line 3: '9,?' is not a move"),
        ("Piskvorky 99x99, 0:0, 0", "bad size"),
    ] {
        let message = read(text).unwrap_err();
        assert!(message.contains(cause), "{text}: {message}");
    }
}

#[test]
fn a_bound_is_not_passed_off_as_a_distance() {
    for (value, exact, phrase) in [
        (Value::Win(9), true, "wins in 5"),
        (Value::Win(9), false, "wins within 5"),
        (Value::Loss(6), true, "loses in 3"),
        (Value::Estimate(20_000), false, "wins"),
        (Value::Draw, true, "draw"),
        (Value::Estimate(0), false, "+0.00"),
        (Value::Estimate(-135), false, "-1.35"),
    ] {
        assert_eq!(score_phrase(Score { value, exact }), phrase);
    }
}

#[test]
fn every_export_reads_back_under_its_own_rules() {
    for game in ["connect4 10x4", "connect4 5x4 k 3", "renju 7x7", "gomoku 8x6 rule exact", "gomoku 3x3 k 3"]
    {
        for position in random_games(game, 2) {
            for (notation, text) in export::notations(&RecordedGame::new(&position)) {
                let Some(text) = text else { continue };
                let stated = notation
                    .parse::<inarow_core::notation::Notation>()
                    .ok()
                    .filter(|known| known.is_digits());
                let suggested = import::suggestion(text.as_bytes(), stated, Game::GOMOKU);
                let (games, _) = read_games(text.as_bytes(), suggested, stated).unwrap();
                let read = games[0].main_line();
                assert_eq!(
                    (games.len(), read.game(), read.fen()),
                    (1, position.game(), position.fen()),
                    "{text}"
                );
                assert!(notation == "fen" || read.history() == position.history(), "{text}");
            }
        }
    }
}

/// The page's answer to a question.
fn ask(session: &mut Session, route: &str, question: &Json) -> Json {
    let (last, options) =
        (RefCell::default(), Options { movetime: Duration::from_secs(60), ..Options::default() });
    let keep = |line: &str| *last.borrow_mut() = serde_json::from_str(line).unwrap();
    answer(route, question.to_string().as_bytes(), &options, session, &Signals::default(), &keep);
    last.into_inner()
}

/// With `is_halting`, only the first click of each answer is made, so the engine has to finish turns that are begun.
#[test]
fn the_engine_clicks_through_every_opening_rule() {
    let mut session = Session::default();
    for (rule, is_halting) in OpeningRule::USUAL.into_iter().flat_map(|rule| [(rule, false), (rule, true)]) {
        let opening = json!({ "rule": rule.to_string(), "choices": [] });
        let mut game = json!({ "game": "renju", "moves": [], "opening": opening, "level": 1, "seed": 1 });
        let end = loop {
            let mut view = ask(&mut session, "view", &game);
            assert!(view["error"].is_null(), "{game}: {view}");
            if view["opening"]["turn"].is_null() {
                break view["opening"].take();
            }
            let Json::Array(clicks) = ask(&mut session, "move", &game) else { panic!("{game}") };
            for click in &clicks[..if is_halting { 1 } else { clicks.len() }] {
                match click.get("cell") {
                    Some(cell) => game["moves"].as_array_mut().unwrap().push(cell.clone()),
                    None => game["opening"]["choices"].as_array_mut().unwrap().push(click.clone()),
                }
            }
        };
        let given = end["given"].as_u64().unwrap();
        assert!(given == 5 || !rule.is_renju() && given == 3, "{game}: {end}");
    }
}

#[test]
fn the_editor_drops_discs_and_gives_turns_back() {
    let edited = |game: &str, changes: Json| {
        let mut set_up = json!({ "game": game, "stones": {}, "toMove": "x" });
        for change in changes.as_array().unwrap() {
            let edit = json!({ "from": set_up, "change": change });
            set_up = json!(serde_json::from_value::<editor::Edit>(edit).unwrap().apply().unwrap());
        }
        (set_up["stones"].take(), set_up["toMove"].take())
    };
    let click = |tool: &str, cell: &str| json!({ "click": [tool, cell] });
    let (turns, erase) = (click("turns", "b1"), click("erase", "b1"));
    for (game, changes, stones, to_move) in [
        ("connect4 4x2", json!([turns, turns, turns]), json!({ "b1": "x", "b2": "o" }), "x"),
        ("connect4", json!([erase, turns, turns, erase]), json!({ "b1": "x" }), "o"),
        ("tictactoe", json!([turns, turns]), json!({}), "x"),
        (
            "tictactoe",
            json!([turns, click("o", "b1"), click("x", "a1"), click("x", "a1")]),
            json!({ "b1": "o" }),
            "o",
        ),
        ("gomoku", json!([turns, click("o", "h8"), { "game": "tictactoe" }]), json!({ "b1": "x" }), "o"),
        ("gomoku", json!([turns, { "game": "connect4" }]), json!({}), "x"),
    ] {
        assert_eq!(edited(game, changes.clone()), (stones, json!(to_move)), "{game}: {changes}");
    }
}

#[test]
fn each_family_offers_only_the_rules_and_lengths_that_it_has() {
    let families = families::families();
    for (name, rules, lengths) in [
        ("connect4", json!(["freestyle"]), [2, 26]),
        ("gomoku", json!(["freestyle", "exact", "caro", "caro-exact"]), [2, 26]),
        ("renju", json!(["renju"]), [5, 5]),
    ] {
        assert_eq!((&families[name]["rules"], &families[name]["lengths"]), (&rules, &json!(lengths)));
    }
}
