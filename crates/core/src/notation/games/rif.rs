//! RenjuNet's `.rif`: XML with tables of rules and players, and then the games.

use std::collections::HashMap;
use std::io::{BufReader, Read, Take};

use quick_xml::events::{BytesStart, Event as XmlEvent};
use quick_xml::{Reader, XmlVersion};

use super::recorded::{RecordedGame, player_name};
use crate::game::{Game, Outcome, Player, Position, Rule};
use crate::notation::error::{NotationError, refuse};
use crate::notation::move_list::play_words;

/// The longest tag or text, and the deepest nesting. Real files have a few hundred bytes, four deep.
const MOST_BYTES: u64 = 1 << 20;
const DEEPEST: usize = 64;
/// Under the opening rules of tournaments, the first five stones are placed with a swap of colours in mind.
const OPENING_PLIES: usize = 5;

pub(super) struct RifGames<R> {
    xml: Reader<Take<BufReader<R>>>,
    depth: usize,
    /// The names of rules and of players, by their ids.
    rules: HashMap<String, String>,
    players: HashMap<String, String>,
    has_ended: bool,
}

type XmlAttributes = HashMap<String, String>;

impl<R: Read> RifGames<R> {
    /// `source` gives UTF-8.
    pub fn new(source: R) -> Self {
        let mut xml = Reader::from_reader(BufReader::new(source).take(0));
        let config = xml.config_mut();
        (config.expand_empty_elements, config.allow_dangling_amp) = (true, true);
        Self { xml, depth: 0, rules: HashMap::new(), players: HashMap::new(), has_ended: false }
    }

    /// The attributes and the moves of the next game. An error here is in the XML, and ends the file.
    fn next_element(&mut self) -> Result<Option<(XmlAttributes, String)>, NotationError> {
        let (mut buffer, mut game, mut moves, mut is_in_move) =
            (Vec::new(), XmlAttributes::new(), String::new(), false);
        loop {
            buffer.clear();
            self.xml.get_mut().set_limit(MOST_BYTES);
            let event = self.xml.read_event_into(&mut buffer);
            if self.xml.get_ref().limit() == 0 || self.depth > DEEPEST || moves.len() as u64 > MOST_BYTES {
                refuse!(
                    "an element is past the limit of 1 MB or of {DEEPEST} levels, and the rest of the file is not read"
                );
            }
            match event.map_err(|error| {
                NotationError(format!("bad XML, so the rest of the file is not read: {error}"))
            })? {
                XmlEvent::Start(tag) => {
                    self.depth += 1;
                    is_in_move = tag.name().0 == "move";
                    match tag.name().0 {
                        "game" => (game, moves) = (attributes(&tag), String::new()),
                        "rule" => self.rules.extend(named(&attributes(&tag))),
                        "player" => self.players.extend(named(&attributes(&tag))),
                        _ => {}
                    }
                }
                XmlEvent::Text(text) if is_in_move => moves += &text,
                XmlEvent::CData(text) if is_in_move => moves += &text.xml10_content(),
                XmlEvent::End(tag) => {
                    (self.depth, is_in_move) = (self.depth.saturating_sub(1), false);
                    if tag.name().0 == "game" {
                        return Ok(Some((game, moves)));
                    }
                }
                XmlEvent::Eof if self.depth > 0 => refuse!("the file is cut short"),
                XmlEvent::Eof => return Ok(None),
                _ => {}
            }
        }
    }

    fn game(&self, attributes: &XmlAttributes, moves: &str) -> Result<RecordedGame, NotationError> {
        let rule = attributes.get("rule").and_then(|id| self.rules.get(id));
        // RenjuNet's Gomoku is played for exactly five.
        let is_gomoku = rule.is_some_and(|name| name.to_lowercase().starts_with("gomoku"));
        let game = if is_gomoku { Game::new(15, 15, 5, false, Rule::Exact)? } else { Game::RENJU };
        let position = play_words(Position::new(game), moves.split_whitespace())?;
        let mut recorded = RecordedGame::new(&position);
        recorded.names = ["black", "white"].map(|side| player_name(self.players.get(attributes.get(side)?)?));
        recorded.result = attributes.get("bresult").and_then(|points| match points.as_str() {
            "1" => Some(Outcome::Win(Player::X)),
            "0" => Some(Outcome::Win(Player::O)),
            "0.5" => Some(Outcome::Draw),
            _ => None,
        });
        recorded.opening_plies = OPENING_PLIES.min(position.stone_count());
        Ok(recorded)
    }
}

impl<R: Read> Iterator for RifGames<R> {
    type Item = Result<RecordedGame, NotationError>;

    fn next(&mut self) -> Option<Self::Item> {
        let element = (!self.has_ended).then(|| self.next_element())?.transpose()?;
        self.has_ended = element.is_err();
        Some(element.and_then(|(attributes, moves)| self.game(&attributes, &moves)))
    }
}

fn attributes(tag: &BytesStart) -> XmlAttributes {
    let mut attributes = tag.attributes();
    let pair = |attribute: quick_xml::events::attributes::Attribute| {
        let value = attribute.normalized_value(XmlVersion::Implicit1_0).unwrap_or(attribute.value.clone());
        (attribute.key.0.to_string(), value.into_owned())
    };
    attributes.with_checks(false).map_while(Result::ok).map(pair).collect()
}

/// The id and the whole name of a rule or a player.
fn named(attributes: &XmlAttributes) -> Option<(String, String)> {
    let parts = ["name", "surname"].map(|part| attributes.get(part).map_or("", |text| text));
    Some((attributes.get("id")?.clone(), parts.join(" ")))
}
