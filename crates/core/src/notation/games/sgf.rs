//! What an SGF tree means. A point is its column and its row from `aa` at the top left.

use super::recorded::{Markup, RecordedGame, RecordedMove, player_name, unclaimed_foul};
use super::rule_names::read_under;
use super::sgf_syntax::{SgfNode, SgfTree};
use super::sgf_write::read_result;
use crate::game::{
    Cell, Game, Move, NotationError, Opening, Outcome, Player, Position, Result, ensure, excerpt, refuse,
};

/// The properties that fields of a [`RecordedGame`] hold, or that tell only of the file.
const INTERPRETED: [&str; 23] = [
    "B", "W", "AB", "AW", "AE", "PL", "C", "SZ", "RU", "PB", "PW", "RE", "DT", "GM", "FF", "AP", "LB", "HO",
    "XO", "XS", "XR", "XF", "CA",
];

impl SgfNode {
    fn values(&self, names: &[&str]) -> impl Iterator<Item = &(String, Vec<u8>)> {
        self.properties.iter().filter(|(name, _)| names.contains(&name.as_str()))
    }

    /// The side and the point of its move, if it has one.
    fn played(&self) -> Option<(Player, &[u8])> {
        let (name, point) = self.values(&["B", "W"]).next()?;
        Some((if name == "B" { Player::X } else { Player::O }, point))
    }

    fn sets_up(&self) -> bool {
        self.values(&["AB", "AW", "AE"]).next().is_some()
    }
}

/// Where a line of play stands after a node.
#[derive(Clone, Copy, Default)]
struct Reached {
    plies: usize,
    /// The index of its last move.
    last: Option<usize>,
    has_just_passed: bool,
    has_just_swapped: bool,
    /// Whether `B` now stands for White. Some writers keep a letter for each player, also after a swap.
    is_by_other_letter: bool,
}

impl SgfTree {
    fn text(&self, node: &SgfNode, name: &str) -> Option<String> {
        node.values(&[name]).next().map(|(_, value)| self.decode(value))
    }

    /// A property of the whole game. Most files have them in the root, and some in the node after it.
    fn info(&self, name: &str) -> Option<String> {
        let text = self.nodes.iter().take(2).find_map(|node| self.text(node, name))?;
        Some(text.trim().to_string()).filter(|text| !text.is_empty())
    }

    fn size(&self) -> Result<Option<(usize, usize)>> {
        let Some(size) = self.info("SZ") else { return Ok(None) };
        let (width, height) = size.split_once(':').unwrap_or((&size, &size));
        let (Ok(width), Ok(height)) = (width.trim().parse(), height.trim().parse()) else {
            refuse!("bad size SZ[{}]; expected a number such as SZ[15]", excerpt(&size));
        };
        Ok(Some((width, height)))
    }

    pub fn into_game(self, hint: Option<Game>) -> Result<RecordedGame> {
        let (rule, size) = (self.info("RU"), self.size()?);
        // Gomoku is 4. But it is also kept in editors of Go, which is 1, and ZJRenju writes 5.
        match (self.info("GM").as_deref(), size) {
            (None | Some("4"), _) | (Some("5"), Some((15, 15))) => {}
            (Some("1"), None | Some((9 | 13 | 19, _))) if rule.is_none() && hint.is_none() => {
                refuse!(
                    "GM[1] on this board is a game of Go; if it is not, name the game, as with --game gomoku"
                )
            }
            (Some("1"), _) => {}
            (Some(other), _) => refuse!("GM[{}] is another game; expected GM[4]", excerpt(other)),
        }
        read_under(rule.as_deref(), size, hint, |game| self.play(game))
    }

    /// The position before the first move, and the last node that sets it up.
    fn start(&self, game: Game) -> Result<(Position, usize)> {
        let (mut stones, mut to_move, mut last) = (std::collections::BTreeMap::new(), None, 0);
        let main_line =
            self.nodes.iter().enumerate().take_while(|(index, node)| node.parent == index.checked_sub(1));
        for (index, node) in main_line {
            for (name, points) in node.values(&["AB", "AW", "AE"]) {
                let side =
                    [("AB", Player::X), ("AW", Player::O)].into_iter().find(|(known, _)| known == name);
                stones.extend(rectangle(game, points)?.map(|cell| (cell, side.map(|(_, side)| side))));
                last = index;
            }
            let named = self
                .text(node, "PL")
                .map(|side| if side.trim().starts_with(['W', 'w', '2']) { Player::O } else { Player::X });
            to_move = node.played().map(|(side, _)| side).or(named).or(to_move);
            if node.played().is_some() {
                break;
            }
        }
        let stones: Vec<(Cell, Player)> =
            stones.into_iter().filter_map(|(cell, side)| Some((cell, side?))).collect();
        let advice = if to_move.is_none() { ", unless PL names the side to move" } else { "" };
        let start =
            Position::with_side_to_move(game, stones, to_move).map_err(|error| format!("{error}{advice}"))?;
        Ok((start, last))
    }

    fn play(&self, game: Game) -> Result<RecordedGame> {
        let (mut position, set_up) = self.start(game)?;
        let mut recorded = RecordedGame::new(&position);
        recorded.names = ["PB", "PW"].map(|name| player_name(&self.info(name)?));
        (recorded.date, recorded.saved) = (self.info("DT"), self.info("XS"));
        recorded.result = self.info("RE").and_then(|text| read_result(&text));

        // By node; `None` once its line is left out.
        let mut reached: Vec<Option<Reached>> = Vec::new();
        let (mut is_main, mut main_end, mut dropped) = (true, Reached::default(), Vec::new());
        for (index, node) in self.nodes.iter().enumerate() {
            is_main &= node.parent == index.checked_sub(1);
            reached.push(None);
            let Some(before) = node.parent.map_or(Some(Reached::default()), |parent| reached[parent]) else {
                continue;
            };
            while position.history().len() > before.plies {
                position.undo();
            }
            let stepped = if index > set_up && (node.sets_up() || node.parent < Some(set_up)) {
                Err(NotationError("stones are set up anew; expected them only before the first move".into()))
            } else {
                step(&mut recorded, &mut position, node, before, is_main)
            };
            match stepped.map_err(|error| error.at(format_args!("move {}", before.plies + 1))) {
                Ok(after) => {
                    let (comment, markup) = recorded.notes_mut(after.last);
                    self.add_markup(game, node, markup);
                    if let Some(text) = self.text(node, "C") {
                        comment.extend([if comment.is_empty() { "" } else { "\n" }, &text]);
                    }
                    reached[index] = Some(after);
                    main_end = if is_main { after } else { main_end };
                }
                Err(error) if !is_main => dropped.push(error),
                Err(_) if before.has_just_passed => recorded.warnings.push(format!(
                    "a pass follows move {}, so the moves after it are left out",
                    before.plies
                )),
                Err(error) => recorded.warnings.push(unclaimed_foul(&position).ok_or(error)?),
            }
        }
        if main_end.is_by_other_letter {
            recorded.swap_seats();
        }
        recorded.warn_of_dropped(&dropped);
        // The file's own words are kept where they say more than ours would, as `W+R` and `Soosyrv-8` do.
        let result = self.info("RE").filter(|text| Some(text) != recorded.result_text().as_ref());
        let rule = self.info("RU").filter(|name| name.parse::<Game>().is_err());
        for (name, text) in [("RE", result), ("RU", rule)] {
            recorded.markup.properties.extend(text.map(|text| (name.into(), text)));
        }
        recorded.opening_plies = self.given_moves(&recorded).max(recorded.opening_plies);
        // Our own properties: the steps of an opening rule, and the offers. Another editor may have changed the moves since.
        if let Some(Err(error)) =
            self.info("XR").map(|steps| recorded.set_opening(Opening::read(game, &steps)?))
        {
            recorded.warnings.push(format!("the opening rule is left out: {error}"));
        }
        recorded.set_offers(self.nodes[0].values(&["XF"]).filter_map(|(_, point)| cell(game, point).ok()));
        Ok(recorded)
    }

    fn add_markup(&self, game: Game, node: &SgfNode, markup: &mut Markup) {
        for (name, value) in &node.properties {
            match name.as_str() {
                "HO" => markup.is_marked = true,
                "LB" => {
                    let text = self.decode(value);
                    let label = text
                        .split_once(':')
                        .and_then(|(point, text)| Some((cell(game, point.as_bytes()).ok()?, text.into())));
                    markup.labels.extend(label);
                }
                name if INTERPRETED.contains(&name) => {}
                name => markup.properties.push((name.into(), self.decode(value))),
            }
        }
    }

    /// We count the given moves in `XO`, and KataGomo in the first comment. c-gomoku-cli marks each.
    fn given_moves(&self, recorded: &RecordedGame) -> usize {
        let katagomo =
            || Some(recorded.comment.strip_prefix("startTurnIdx=")?.split(',').next()?.to_string());
        let counted = self.info("XO").or_else(katagomo).and_then(|count| count.parse().ok());
        counted.unwrap_or(recorded.moves.iter().take_while(|each| each.comment == "opening move").count())
    }
}

/// Carries out the move of `node`, if it has one. A swap and a resignation are no moves.
fn step(
    recorded: &mut RecordedGame,
    position: &mut Position,
    node: &SgfNode,
    mut line: Reached,
    is_main: bool,
) -> Result<Reached> {
    let game = position.game();
    ensure!(node.values(&["B", "W"]).count() <= 1, "the node has two moves; expected a ';' before each");
    let Some((letter, point)) = node.played() else { return Ok(line) };
    let word = point.trim_ascii().to_ascii_lowercase();
    let is_pass = matches!(&word[..], b"" | b"pass") || word == b"tt" && game.width().max(game.height()) < 20;
    match &word[..] {
        // Other games have no passes, but some of their files end with one.
        _ if is_pass && !position.can_pass() => line.has_just_passed = true,
        b"resign" if is_main => recorded.result = recorded.result.or(Some(Outcome::Win(!letter))),
        b"resign" => {}
        b"swap" | b"swap-sides" => {
            line.has_just_swapped = true;
            recorded.opening_plies = if is_main { line.plies } else { recorded.opening_plies };
        }
        _ => {
            let is_by_other_letter = letter != position.to_move();
            if is_by_other_letter != line.is_by_other_letter && !line.has_just_swapped {
                refuse!("{} moves twice in a row", if letter == Player::X { "Black" } else { "White" });
            }
            let played = if is_pass { Move::PASS } else { position.place_on(cell(game, point)?)? };
            position.push(played)?;
            recorded.moves.push(RecordedMove::new(played, line.last));
            let last = Some(recorded.moves.len() - 1);
            line = Reached { plies: line.plies + 1, last, is_by_other_letter, ..Reached::default() };
        }
    }
    Ok(line)
}

fn cell(game: Game, point: &[u8]) -> Result<Cell> {
    let index = |letter: u8| usize::from(letter.to_ascii_lowercase().wrapping_sub(b'a'));
    let cell = match point.trim_ascii() {
        &[x, y] => (game.height() - 1).checked_sub(index(y)).and_then(|row| game.cell(index(x), row)),
        _ => None,
    };
    let (point, width, height) = (excerpt(&String::from_utf8_lossy(point)), game.width(), game.height());
    cell.ok_or_else(|| NotationError(format!("[{point}] is not a point of a {width}x{height} board")))
}

/// The cells of `aa`, or of all from `aa:cc`.
fn rectangle(game: Game, points: &[u8]) -> Result<impl Iterator<Item = Cell>> {
    let corners = points.split(|&byte| byte == b':').filter(|point| !point.is_empty());
    let corners = corners.take(2).map(|point| cell(game, point)).collect::<Result<Vec<_>, _>>()?;
    let span = |place: fn(Cell) -> usize| {
        let places = corners.iter().map(|&corner| place(corner));
        places.clone().min().unwrap_or(1)..=places.max().unwrap_or(0)
    };
    let rows = span(Cell::row);
    Ok(span(Cell::column).flat_map(move |column| rows.clone().filter_map(move |row| game.cell(column, row))))
}
