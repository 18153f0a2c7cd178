//! Writing a game as SGF.

use super::recorded::{Markup, RecordedGame};
use super::rule_names::game_named;
use crate::game::{Cell, Game, Move, Outcome, Player};

impl RecordedGame {
    /// The game with its variations and comments as SGF, in UTF-8. `RU` holds the game's spelling, or the
    /// name that its own file gave the rule.
    pub fn to_sgf(&self) -> String {
        let mut text = self.root_node();
        // By move, with the start first: how many continue from it, and the side that plays them.
        let mut forks = vec![(0, self.start.to_move()); self.moves.len() + 1];
        let before = |index: usize| self.moves[index].parent.map_or(0, |parent| parent + 1);
        for index in 0..self.moves.len() {
            forks[before(index)].0 += 1;
            forks[index + 1].1 = !forks[before(index)].1;
        }
        // The first moves of the variations that are still open.
        let mut open: Vec<usize> = Vec::new();
        for (index, recorded) in self.moves.iter().enumerate() {
            while open.pop_if(|first| Some(*first) > recorded.parent).is_some() {
                text.push(')');
            }
            let (count, side) = forks[before(index)];
            if count > 1 {
                open.push(index);
                text += "\n(";
            }
            text += &format!(";{}[{}]", colour(side), point(self.start.game(), recorded.played.cell()));
            text +=
                &(property("C", Some(&recorded.comment)) + &properties(self.start.game(), &recorded.markup));
        }
        text + &")".repeat(open.len() + 1) + "\n"
    }

    pub(super) fn result_text(&self) -> Option<String> {
        self.outcome().map(|outcome| match outcome {
            Outcome::Win(winner) => format!("{}+", colour(winner)),
            Outcome::Draw => "0".into(),
        })
    }

    fn root_node(&self) -> String {
        let game = self.start.game();
        let (width, height) = (game.width(), game.height());
        let size = if width == height { width.to_string() } else { format!("{width}:{height}") };
        let mut markup = self.markup.clone();
        let mut own_words = |wanted: &str| {
            markup.properties.extract_if(.., |(name, _)| name == wanted).last().map(|(_, text)| text)
        };
        let is_right =
            |named: Game| (named.rule(), named.k(), false) == (game.rule(), game.k(), game.has_gravity());
        let rule = own_words("RU").filter(|name| game_named(name).is_some_and(is_right));
        let result = own_words("RE").filter(|text| read_result(text) == self.result.or(self.outcome()));
        let result = result.or(self.result_text());
        let mut text =
            format!("(;GM[4]FF[4]CA[UTF-8]SZ[{size}]RU{}", bracketed(&rule.unwrap_or(game.to_string())));
        let opening = (self.opening_plies > 0).then(|| self.opening_plies.to_string());
        for (name, value) in [
            ("PB", &self.names[0]),
            ("PW", &self.names[1]),
            ("RE", &result),
            ("DT", &self.date),
            ("XO", &opening),
            ("XR", &self.opening.as_ref().map(ToString::to_string)),
        ] {
            text += &property(name, value.as_ref());
        }
        for side in [Player::X, Player::O].into_iter().filter(|_| self.start.is_set_up()) {
            let stones = game.cells().filter(|&cell| self.start.stone(cell) == Some(side));
            let points: String = stones.map(|cell| format!("[{}]", point(game, cell))).collect();
            if !points.is_empty() {
                text += &format!("A{}{points}", colour(side));
            }
            if side == self.start.to_move() {
                text += &format!("PL[{}]", colour(side));
            }
        }
        let name = self
            .main_line()
            .opening_name()
            .filter(|_| markup.properties.iter().all(|(name, _)| name != "ON"));
        markup.properties.extend(name.map(|name| ("ON".into(), name.to_string())));
        markup.properties.extend(self.offers.iter().map(|offer| ("XF".into(), point(game, offer.cell()))));
        text + &properties(game, &markup)
            + &property("C", Some(&self.comment))
            + &property("XS", self.saved.as_ref())
            + "\n"
    }
}

pub(super) fn read_result(text: &str) -> Option<Outcome> {
    match text.to_lowercase().as_bytes() {
        [b'b', b'+', ..] => Some(Outcome::Win(Player::X)),
        [b'w', b'+', ..] => Some(Outcome::Win(Player::O)),
        b"0" | b"draw" => Some(Outcome::Draw),
        _ => None,
    }
}

fn colour(side: Player) -> char {
    if side == Player::X { 'B' } else { 'W' }
}

fn point(game: Game, cell: Cell) -> String {
    if cell == Move::PASS.cell() {
        return String::new();
    }
    [cell.column(), game.height() - 1 - cell.row()].map(Cell::file_letter).iter().collect()
}

/// A name may stand only once in a node, so the values of one name follow each other.
fn properties(game: Game, markup: &Markup) -> String {
    let labels = markup.labels.iter().map(|(cell, text)| ("LB", format!("{}:{text}", point(game, *cell))));
    let others = markup.properties.iter().map(|(name, value)| (name.as_str(), value.clone()));
    let is_name = |name: &str| !name.is_empty() && name.bytes().all(|letter| letter.is_ascii_uppercase());
    let mut all: Vec<_> = labels
        .chain(others.filter(|(name, _)| is_name(name)))
        .chain(markup.is_marked.then(|| ("HO", "1".into())))
        .collect();
    all.sort_by_key(|&(name, _)| name);
    let group = |alike: &[(&str, String)]| {
        alike.iter().fold(alike[0].0.to_string(), |text, (_, value)| text + &bracketed(value))
    };
    all.chunk_by(|one, other| one.0 == other.0).map(group).collect()
}

fn property(name: &str, value: Option<&String>) -> String {
    value
        .filter(|value| !value.is_empty())
        .map(|value| name.to_string() + &bracketed(value))
        .unwrap_or_default()
}

fn bracketed(value: &str) -> String {
    format!("[{}]", value.replace('\\', "\\\\").replace(']', "\\]"))
}
