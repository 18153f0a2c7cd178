//! A program written against release 0.1, which uses each of its public items. Never change it to suit the library.

use std::collections::HashSet;
use std::error::Error;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::time::Duration;

use inarow::{
    Algorithm, Cell, Clock, Effort, Engine, Event, FenError, Game, GameError, Limits, Line, Move, MoveError,
    Outcome, Player, Position, Report, Rule, Score, Search, Settings, Signals, Value,
};

fn is_shareable<T: Debug + Send + Sync + Unpin + 'static>() {}
fn is_data<T: Clone + Debug + Eq + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static>() {}
fn is_small<T: Copy + Hash + Debug + Eq + Send + Sync>() {}
fn is_shown<T: Display>() {}
fn is_error<T: Error + Clone + Eq + Send + Sync + 'static>() {}

#[used]
static TRAITS: &[fn()] = &[
    is_shareable::<Engine>,
    is_shareable::<Search>,
    is_shareable::<Signals>,
    is_data::<Position>,
    is_data::<Limits>,
    is_data::<Clock>,
    is_data::<Line>,
    is_data::<Effort>,
    is_data::<Report>,
    is_data::<Event>,
    is_data::<Settings>,
    is_data::<Algorithm>,
    is_small::<Cell>,
    is_small::<Game>,
    is_small::<Rule>,
    is_small::<Move>,
    is_small::<Player>,
    is_small::<Outcome>,
    is_small::<Score>,
    is_small::<Value>,
    is_shown::<Cell>,
    is_shown::<Game>,
    is_shown::<Rule>,
    is_shown::<Move>,
    is_shown::<Player>,
    is_shown::<Outcome>,
    is_shown::<Score>,
    is_shown::<Position>,
    is_error::<FenError>,
    is_error::<GameError>,
    is_error::<MoveError>,
];

const SHAPE: (usize, usize, usize, usize, bool, Rule, Option<Cell>) = {
    let game = Game::RENJU;
    (game.width(), game.height(), game.k(), game.area(), game.has_gravity(), game.rule(), game.cell(1, 2))
};
const CORNER: (usize, usize) = match Cell::new(Game::MAX_SIDE - 1, 0) {
    Some(cell) => (cell.column(), cell.row()),
    None => panic!(),
};
const fn _landing(played: Move) -> Cell {
    played.cell()
}

fn cell(column: usize, row: usize) -> Cell {
    Cell::new(column, row).unwrap()
}

#[test]
fn games() {
    assert_eq!((SHAPE, CORNER), ((15, 15, 5, 225, false, Rule::Renju, Some(cell(1, 2))), (25, 0)));
    assert_eq!((Game::default(), Game::TICTACTOE.cells().min()), (Game::CONNECT4, Some(cell(0, 0))));
    assert_eq!(Game::new(15, 15, 5, false, Rule::Freestyle), Ok(Game::GOMOKU));
    for rule in [Rule::Freestyle, Rule::Exact, Rule::Renju, Rule::Caro, Rule::CaroExact] {
        assert_eq!(rule.to_string().parse(), Ok(rule));
    }
    let word = String::from;
    for (text, error) in [
        ("", GameError::MissingName),
        ("go", GameError::UnknownName(word("go"))),
        ("gomoku rule go", GameError::UnknownRule(word("go"))),
        ("gomoku go", GameError::Unexpected(word("go"))),
        ("gomoku k", GameError::MissingValue(word("k"))),
        ("gomoku 0x1", GameError::Size(word("0x1"))),
        ("gomoku k 1", GameError::Length(word("1"), 15, 15)),
        ("renju k 4", GameError::Renju),
        ("connect4 rule exact", GameError::Gravity(Rule::Exact)),
    ] {
        assert_eq!(text.parse::<Game>(), Err(error));
    }
}

#[test]
fn positions() {
    let mut position = Position::from_fen(Game::TICTACTOE, "3/oo1/xx1 x").unwrap();
    let stones =
        [(cell(0, 0), Player::X), (cell(1, 0), Player::X), (cell(0, 1), Player::O), (cell(1, 1), Player::O)];
    let same = Position::from_stones(position.game(), stones, Some(Player::X)).unwrap();
    assert_eq!(HashSet::from([position.clone(), same]).len(), 1);
    assert_eq!((position.stone(cell(0, 1)), position.stone_count()), (Some(!position.to_move()), 4));
    assert_eq!((position.legal_moves().len(), position.forbidden_cells()), (5, Vec::<Cell>::new()));

    let winning: Move = position.parse_move("c1").unwrap();
    assert_eq!(position.place_on(winning.cell()), Ok(winning));
    assert_eq!(position.play(winning).unwrap().fen(), "3/oo1/xxx o");
    assert_eq!(position.push(winning), Ok(()));
    let won_by_x = match position.outcome().unwrap() {
        Outcome::Win(Player::X) => true,
        Outcome::Win(Player::O) | Outcome::Draw => false,
    };
    assert!(won_by_x && position.winning_cells().len() == 3 && position.history() == [winning]);
    assert_eq!(position.parse_move("a3"), Err(MoveError::GameOver));
    assert_eq!(position.undo(), Some(winning));
    assert_eq!(position.parse_move("a1"), Err(MoveError::Occupied(cell(0, 0))));
    assert_eq!(position.parse_move("d1"), Err(MoveError::NoSuchCell("d1".into(), cell(2, 2))));

    let full = Position::from_fen("connect4 4x2".parse().unwrap(), "o3/x3").unwrap();
    assert_eq!(full.drop_in(0), Err(MoveError::FullColumn(0)));
    assert_eq!(full.drop_in(4), Err(MoveError::NoSuchColumn("4".into(), 3)));
    assert_eq!(full.place_on(cell(1, 1)), Err(MoveError::Floating(cell(1, 1))));
    for (fen, error) in [
        ("4", FenError::Rows(1, 2)),
        ("4/3", FenError::RowLength("3".into(), 4)),
        ("4/3?", FenError::Symbol("?".into())),
        ("4/4 ?", FenError::Field("?".into())),
        ("x3/4", FenError::Floating(cell(0, 1))),
        ("4/xx2", FenError::Counts(2, 0)),
        ("4/x3 x", FenError::Turn(Player::X)),
        ("oooo/xxxx", FenError::TwoWinners),
    ] {
        assert_eq!(Position::from_fen(full.game(), fen), Err(error));
    }
    let outside = Position::from_stones(full.game(), [(cell(9, 9), Player::X)], None);
    assert_eq!(outside, Err(FenError::Misplaced(cell(9, 9))));
}

#[test]
fn searches() {
    let mut engine = Engine::default();
    engine.new_game(Game::TICTACTOE);
    engine.set_position(Position::from_fen(engine.position().game(), "3/oo1/xx1 x").unwrap());
    assert_eq!((engine.set_hash(1), engine.settings()), (1, &Settings::default()));
    let settings: &mut Settings = engine.settings_mut();
    (settings.threads, settings.multi_pv, settings.own_book) = (1_usize, 2_usize, false);
    (settings.move_overhead, settings.seed, settings.level) =
        (Duration::ZERO, 0_u64, Settings::FULL_STRENGTH);

    let minute = Duration::from_secs(60);
    let mut clock = Clock::new(minute, Duration::ZERO);
    assert_eq!((clock.remaining, clock.increment), (minute, Clock::default().increment));
    clock.moves_to_go = Some(2_u32);
    let mut every = Limits::default();
    (every.depth, every.nodes, every.movetime, every.mate) =
        (Some(5_u32), Some(9999_u64), Some(minute), Some(1_u32));
    (every.clock, every.solve, every.search_moves) = (Some(clock), false, engine.position().legal_moves());
    for algorithm in [Algorithm::default(), Algorithm::Tuned, Algorithm::Minimax, Algorithm::AlphaBeta] {
        engine.settings_mut().algorithm = algorithm;
        for limits in
            [Limits::depth(3), Limits::nodes(9999), Limits::movetime(minute), Limits::solve(), every.clone()]
        {
            let report: Report = engine.search(limits);
            let Line { score, moves, .. } = &report.lines[0];
            let Score { value, exact, .. } = *score;
            assert_eq!(
                (-value, exact, score.mate(), score.pons(5)),
                (Value::Loss(1), true, Some(1), Some(3))
            );
            assert_eq!(report.best_move(), Some(moves[0]));
            let Effort { nodes, elapsed, hashfull, .. } = report.effort;
            let _: (u64, Duration, u32, u32, u32) = (nodes, elapsed, hashfull, report.depth, report.seldepth);
            match value {
                Value::Win(plies) => assert_eq!(plies, 1_u32),
                Value::Estimate(i32::MIN..) | Value::Loss(_) | Value::Draw => panic!("{score}"),
            }
        }
    }
    assert_eq!(Report::default().effort, Effort::default());
}

#[test]
fn a_search_in_the_background() {
    let mut limits = Limits::default();
    (limits.infinite, limits.ponder) = (true, true);
    let mut search: Search = Engine::new(Game::GOMOKU).start(limits);
    assert!(matches!(search.next(), Some(Event::Report(Report { .. }) | Event::Progress(Effort { .. }))));
    let signals: Signals = search.signals().clone();
    signals.ponder_hit();
    signals.stop();
    assert!(signals.is_stopped() && !Signals::default().is_stopped() && search.wait().best_move().is_some());
}
