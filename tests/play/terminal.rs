use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};

use inarow::{Engine, Game, Limits, Outcome, Position};

fn command(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_inarow"));
    command.args(shell_words::split(arguments).unwrap());
    command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

fn finish(mut child: Child, input: &[u8]) -> String {
    child.stdin.take().unwrap().write_all(input).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

/// `typed` has its lines split by `|`.
fn play(options: &str, typed: &str) -> String {
    finish(command(&format!("play {options}")).spawn().unwrap(), typed.replace('|', "\n").as_bytes())
}

fn position_line(output: &str) -> &str {
    output.lines().find(|line| line.starts_with("position ")).unwrap()
}

#[test]
fn with_no_arguments_the_person_starts_connect_four_and_the_engine_answers() {
    let output = play("", "4");
    assert!(output.contains("You are X. The engine is O, at level 5"), "{output}");
    assert!(output.contains("+---+\n    1   2   3   4   5   6   7\n"), "{output}");
    let answer: usize = output.split("O plays ").nth(1).unwrap()[..1].parse().unwrap();
    assert_eq!(position_line(&output), format!("position moves 3 {}", answer - 1));
}

#[test]
fn two_people_reach_each_result_and_the_printed_lines_reproduce_it() {
    for (game, typed, result, response) in [
        ("connect4", "1|2|1|2|1|2|1|7", "X wins", "p1win"),
        ("tictactoe", "a1|B2|1 2|1,3|3 c|a 3", "O wins", "p2win"),
        ("tictactoe", "b2|a1|a2|c2|c3|b1|c1|a3|b3", "Draw", "draw"),
        ("tictactoe 11x11 k 4", "k11|a1|10 10|a2|i9|a3|(8, 8)", "X wins", "p1win"),
    ] {
        let output = play(&format!("--game '{game}' --o human"), typed);
        assert_eq!(output.lines().last(), Some(result), "{output}");
        let lines = &output[output.find("newgame").unwrap()..output.rfind("\n\n").unwrap()];
        let answer = finish(command("").spawn().unwrap(), format!("{lines}\nquery result\n").as_bytes());
        assert_eq!(answer.trim(), format!("response {response}"));
    }
}

#[test]
fn the_grid_shows_a_row_and_a_column_where_its_labels_say() {
    let output = play("--game tictactoe --o human", "3 1|3 2");
    assert!(output.contains("  +---+---+---+\n3 | X | O |   |\n  +---+---+---+\n2 |"), "{output}");
}

#[test]
fn a_bad_move_gets_its_reason_and_another_try() {
    for (game, before, typed, reason) in [
        ("connect4", "1|1|1|1|1|1", "1", "Column 1 is full."),
        ("connect4", "", "0", "Column 0 is off the board. The columns are 1 to 7."),
        ("connect4", "", "-1", "Column -1 is off the board."),
        ("connect4", "", "99999999999999999999", "is off the board."),
        ("connect4", "", "4 4", "'4 4' is not a move. Type a column from 1 to 7"),
        ("connect4", "", "é\u{1b}[2J", "'é\\u{1b}[2J' is not a move."),
        ("tictactoe", "b2", "2 2", "Cell b2 is occupied."),
        ("tictactoe", "", "d1", "'d1' is off the board. The rows are 1 to 3, and the columns a to c."),
        ("tictactoe", "", "0 1", "'0 1' is off the board."),
        (
            "tictactoe",
            "",
            "5",
            "'5' is not a move. Type a cell such as b1, or its row and column, such as 1 2",
        ),
        ("renju", "g8|a1|h8|a3|f9|a5|f10|a7", "f8", "Cell f8 is forbidden to X: double three."),
    ] {
        let (options, good) =
            (format!("--game {game} --o human"), if game == "connect4" { "2" } else { "c3" });
        let output = play(&options, &format!("{before}|{typed}|{good}"));
        assert!(output.contains(reason), "{output}");
        assert_eq!(position_line(&output), position_line(&play(&options, &format!("{before}|{good}"))));
    }
}

#[test]
fn undo_goes_back_to_a_persons_turn() {
    assert_eq!(position_line(&play("--level 1", "4|undo")), "position startpos");
    assert_eq!(position_line(&play("--o human", "4|5|UNDO|quit|1")), "position moves 3");
    let output = play("--x engine --level 1", "undo");
    assert!(output.contains("You are O") && output.contains("There is no move to take back."), "{output}");
    assert_eq!(position_line(&output).split(' ').count(), 3);
}

#[test]
fn hint_and_verdict_are_at_full_strength_and_use_the_labels() {
    let output = play("--level 1 --position 'position moves 0 1 0 1 0 1'", "hint|verdict|help");
    for part in
        ["Hint: play 1. It wins.", "With best play X wins in 1. Best line: 1\n", "take back your last move"]
    {
        assert!(output.contains(part), "{output}");
    }
}

#[test]
fn input_is_read_however_it_was_saved() {
    let utf16: Vec<u8> =
        "\u{feff}4\r\n\r\n# mine\r\n 5 \r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let output = finish(command("play --o human").spawn().unwrap(), &utf16);
    assert_eq!(position_line(&output), "position moves 3 4");
}

#[test]
fn each_answer_comes_before_the_next_line_is_typed() {
    let mut child = command("play --level 1").spawn().unwrap();
    writeln!(child.stdin.as_mut().unwrap(), "4").unwrap();
    let mut lines = BufReader::new(child.stdout.as_mut().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().starts_with("O plays")));
    finish(child, b"quit\n");
}

#[test]
fn colour_is_off_in_a_pipe_and_no_color_overrules_all() {
    let is_coloured = |variables: &[&str]| {
        let child = command("play --o human").envs(variables.iter().map(|name| (name, "1"))).spawn();
        finish(child.unwrap(), b"4\n").contains('\u{1b}')
    };
    assert!(is_coloured(&["CLICOLOR_FORCE"]));
    assert!(!is_coloured(&[]) && !is_coloured(&["CLICOLOR_FORCE", "NO_COLOR"]));
}

#[test]
fn a_seed_repeats_a_game_and_without_one_games_vary() {
    let game = |options: &str| {
        let output = play(&format!("--x engine --o engine --level 3 --movetime 60000 {options}"), "");
        position_line(&output).to_owned()
    };
    assert_eq!(game("--seed 7"), game("--seed 7"));
    let first = game("");
    assert!((0..10).any(|_| game("") != first));
}

/// Every move of the person is tried, under seeds that make the engine choose differently.
#[test]
fn full_strength_never_loses_three_by_three() {
    fn games(engine: &mut Engine, position: &Position, is_engines_turn: bool) -> usize {
        match position.outcome() {
            Some(outcome) => {
                assert!(outcome == Outcome::Draw || !is_engines_turn, "the engine lost\n{position}");
                1
            }
            None if is_engines_turn => {
                engine.set_position(position.clone());
                let played = engine.search(Limits::default()).best_move().unwrap();
                games(engine, &position.play(played).unwrap(), false)
            }
            None => {
                let replies = position.legal_moves().into_iter();
                replies.map(|played| games(engine, &position.play(played).unwrap(), true)).sum()
            }
        }
    }
    let (mut engine, start) = (Engine::new(Game::TICTACTOE), Position::new(Game::TICTACTOE));
    for seed in 0..4 {
        engine.settings_mut().seed = seed;
        assert!(games(&mut engine, &start, true) > 50 && games(&mut engine, &start, false) > 300);
    }
}

#[test]
fn an_opening_of_renju_is_named_under_the_board() {
    assert!(play("--game renju --x human --o human", "h8|h9|i9").contains("Kagetsu (D4)"));
}
