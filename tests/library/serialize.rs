//! The feature `serde`. The JSON here is what users have stored, so it must keep opening.

use inarow::{Cell, Game, Limits, Notation, Position, Query, Report, Session, Settings, Solution, Solver};
use serde_json::{from_str, to_string};

#[test]
fn plain_types_read_back() {
    let position = Notation::Moves.read(Game::CONNECT4, "3 3 4").unwrap();
    let stored = r#"{"game":"connect4","start":"7/7/7/7/7/7 x","moves":["d1","d2","e1"]}"#;
    assert_eq!(
        (to_string(&position).unwrap().as_str(), &from_str::<Position>(stored).unwrap()),
        (stored, &position)
    );
    assert_eq!(from_str::<Limits>(r#"{"depth": 4}"#).unwrap(), Limits::depth(4));
    assert_eq!(from_str::<Settings>(r#"{"algorithm": "tuned"}"#).unwrap(), Settings::default());

    let report = Session::default().search(&position, &Limits::depth(4));
    assert_eq!(from_str::<Report>(&to_string(&report).unwrap()).unwrap(), report);
    let solution = Solver::new(Game::CONNECT4).solve(&position, &Query::exact().with_all_moves()).unwrap();
    assert_eq!(from_str::<Solution>(&to_string(&solution).unwrap()).unwrap(), solution);
}

#[test]
fn what_breaks_the_rules_is_refused() {
    assert!(from_str::<Game>(r#""connect4 99x6""#).is_err() && from_str::<Cell>(r#""a27""#).is_err());
    let floating = from_str::<Position>(r#"{"game":"connect4","start":"7/7/7/7/7/7 x","moves":["d2"]}"#);
    assert!(floating.unwrap_err().to_string().contains("cannot rest on d2"));
}
