//! RenjuNet's `.rif`: XML with tables of rules and players, and then the games.

use std::collections::HashMap;
use std::io::{BufReader, Read, Take};

use encoding_rs::{Encoding, UTF_8};
use quick_xml::events::{BytesStart, Event as XmlEvent};
use quick_xml::{Reader, XmlVersion};

use super::blocks::until_fatal;
use super::recorded::{RecordedGame, player_name, read_word};
use super::rule_names::{OPENING_PLIES, read_under};
use crate::game::{Game, Move, Outcome, Player, Position, Result, refuse};
use crate::notation::move_list::{list_words, split_cells};

/// The longest tag or text, and the deepest nesting. Real files have a few hundred bytes, four deep.
const MOST_BYTES: u64 = 1 << 20;
const DEEPEST: usize = 64;

struct RifGames<R> {
    xml: Reader<Take<BufReader<R>>>,
    depth: usize,
    /// The rules and the players, by their tag and id.
    tables: HashMap<(String, String), XmlAttributes>,
    hint: Option<Game>,
}

type XmlAttributes = HashMap<String, String>;

/// The games of `source`, which gives UTF-8.
pub(super) fn rif_games(source: impl Read, hint: Option<Game>) -> impl Iterator<Item = Result<RecordedGame>> {
    let mut xml = Reader::from_reader(BufReader::new(source).take(0));
    let config = xml.config_mut();
    (config.expand_empty_elements, config.allow_dangling_amp) = (true, true);
    let mut file = RifGames { xml, depth: 0, tables: HashMap::new(), hint };
    until_fatal(move || Ok(file.next_element()?.map(|(attributes, moves)| file.game(&attributes, &moves))))
}

impl<R: Read> RifGames<R> {
    /// The attributes and the moves of the next game. An error here is in the XML, and ends the file.
    fn next_element(&mut self) -> Result<Option<(XmlAttributes, String)>> {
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
            match event.map_err(|error| format!("bad XML, so the rest of the file is not read: {error}"))? {
                XmlEvent::Start(tag) => {
                    self.depth += 1;
                    is_in_move = tag.name().0 == "move";
                    match tag.name().0 {
                        "game" => (game, moves) = (attributes(&tag), String::new()),
                        kind @ ("rule" | "player") => {
                            let row = attributes(&tag);
                            self.tables.extend(row.get("id").cloned().map(|id| ((kind.into(), id), row)));
                        }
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

    fn field(&self, tag: &str, id: &str, key: &str) -> Option<&str> {
        self.tables.get(&(tag.into(), id.into()))?.get(key).map(String::as_str)
    }

    /// What names the rule with this id: its category, or else its name, or else RenjuNet's own numbers.
    fn rule(&self, id: &str) -> String {
        let category = self.field("rule", id, "category").map(str::to_lowercase);
        match (category.as_deref(), self.field("rule", id, "name"), id.parse()) {
            (Some("1" | "renju"), ..) => "renju".into(),
            // RenjuNet's Gomoku is played for exactly five.
            (Some("2" | "gomoku"), ..) | (_, None, Ok(7 | 11 | 15 | 28)) => "exact".into(),
            (_, Some(name), _) if name.eq_ignore_ascii_case("gomoku") => "exact".into(),
            (_, Some(name), _) => name.into(),
            (_, None, Ok(1..=29)) => "renju".into(),
            _ => format!("number {id}"),
        }
    }

    fn game(&self, attributes: &XmlAttributes, moves: &str) -> Result<RecordedGame> {
        let rule = attributes.get("rule").map_or("renju".into(), |id| self.rule(id));
        let mut recorded = read_under(Some(&rule), Some((15, 15)), self.hint, |game| {
            RecordedGame::from_moves(Position::new(game), moves.split_whitespace(), read_word)
        })?;
        recorded.names = ["black", "white"].map(|side| {
            let id = attributes.get(side)?;
            player_name(&["name", "surname"].map(|key| self.field("player", id, key).unwrap_or("")).join(" "))
        });
        recorded.result = attributes.get("bresult").and_then(|points| match points.as_str() {
            "1" => Some(Outcome::Win(Player::X)),
            "0" => Some(Outcome::Win(Player::O)),
            "0.5" => Some(Outcome::Draw),
            _ => None,
        });
        recorded.opening_plies = OPENING_PLIES.min(recorded.moves.len());
        // `alt` has the fifth moves that were offered and not kept.
        let (empty, fifth) =
            (Position::new(recorded.start.game()), recorded.moves.get(4).map(|each| each.played));
        let others = attributes.get("alt").into_iter().flat_map(|alt| list_words(alt).flat_map(split_cells));
        let others: Vec<_> = others.filter_map(|word| empty.parse_move(word).ok()).collect();
        if !others.is_empty() {
            recorded.set_offers(fifth.into_iter().chain(others).map(Move::cell));
        }
        Ok(recorded)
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

/// The encoding that the declaration in `head` names.
pub(super) fn xml_encoding(head: &str) -> &'static Encoding {
    let Ok(XmlEvent::Decl(declaration)) = Reader::from_str(head.trim_start()).read_event() else {
        return UTF_8;
    };
    let label = declaration.encoding().and_then(Result::ok).unwrap_or_default();
    Encoding::for_label(label.as_bytes()).map_or(UTF_8, Encoding::output_encoding)
}
