//! The four named games, and what a person may change of each.

use inarow_core::game::{Game, OpeningRule, Rule};
use serde_json::{Value as Json, json};

pub(super) fn rules(game: Game) -> Json {
    // The named game whose board and stones suit this one.
    let family = match game.rule() {
        _ if game.has_gravity() => "connect4",
        Rule::Renju => "renju",
        _ if game.k() < Game::GOMOKU.k() => "tictactoe",
        _ => "gomoku",
    };
    let rule = game.rule().to_string();
    json!({ "family": family, "width": game.width(), "height": game.height(), "k": game.k(), "rule": rule })
}

pub(super) fn families() -> Json {
    [Game::CONNECT4, Game::TICTACTOE, Game::GOMOKU, Game::RENJU]
        .into_iter()
        .map(|game| (game.to_string(), choices(game)))
        .collect()
}

fn choices(usual: Game) -> Json {
    let is_renju = usual.rule() == Rule::Renju;
    let exists = |k, rule| Game::new(Game::MAX_SIDE, Game::MAX_SIDE, k, usual.has_gravity(), rule).is_ok();
    // Renju's rule, and the openings with offers, stay with the game of that name.
    let rule_names = [Rule::Freestyle, Rule::Exact, Rule::Caro, Rule::CaroExact, Rule::Renju]
        .into_iter()
        .filter(|&rule| exists(usual.k(), rule) && (rule == Rule::Renju) == is_renju);
    let openings = OpeningRule::USUAL
        .into_iter()
        .filter(|rule| rule.check(usual).is_ok() && (is_renju || !rule.is_renju()));
    let lengths = Vec::from_iter((1..=Game::MAX_SIDE).filter(|&k| exists(k, usual.rule())));
    json!({
        "usual": rules(usual),
        "longestSide": Game::MAX_SIDE,
        "lengths": [lengths.first(), lengths.last()],
        "rules": Vec::from_iter(rule_names),
        "openings": Vec::from_iter(openings.map(|rule| rule.to_string())),
    })
}
