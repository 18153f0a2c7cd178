//! What an SGF tree means, and writing one. A point is its column and its row from `aa` at the top left.

use super::recorded::{RecordedGame, RecordedMove, assumed_game, player_name, under_assumed_rule};
use super::sgf_syntax::{SgfNode, SgfTree};
use crate::game::{Cell, Game, Move, Outcome, Player, Position, Rule, excerpt};
use crate::notation::error::{NotationError, refuse};

/// How `RU` may begin, when it is no game of ours. The opening rules of Renju name Renju.
const RULES: [(&str, Rule); 11] = [
    ("free", Rule::Freestyle),
    ("standard", Rule::Exact),
    ("exact", Rule::Exact),
    ("gomoku", Rule::Exact),
    ("caro", Rule::Caro),
    ("renju", Rule::Renju),
    ("rif", Rule::Renju),
    ("yamaguchi", Rule::Renju),
    ("soosyrv", Rule::Renju),
    ("taraguchi", Rule::Renju),
    ("tarannikov", Rule::Renju),
];

impl SgfNode {
    fn values(&self, names: &[&str]) -> impl Iterator<Item = &(&'static str, Vec<u8>)> {
        self.properties.iter().filter(|(name, _)| names.contains(name))
    }

    /// The side and the point of its move, if it has one.
    fn played(&self) -> Option<(Player, &[u8])> {
        let (name, point) = self.values(&["B", "W"]).next()?;
        Some((if *name == "B" { Player::X } else { Player::O }, point))
    }

    fn sets_up(&self) -> bool {
        self.values(&["AB", "AW", "AE"]).next().is_some()
    }
}

impl SgfTree {
    fn text(&self, node: &SgfNode, name: &str) -> Option<String> {
        node.values(&[name])
            .next()
            .map(|(_, value)| self.encoding.decode_without_bom_handling(value).0.replace("\r\n", "\n"))
    }

    /// A property of the whole game. Most files have them in the root, and some in the node after it.
    fn info(&self, name: &str) -> Option<String> {
        self.nodes.iter().take(2).find_map(|node| self.text(node, name)).map(|text| text.trim().into())
    }

    /// The game, and the warnings of an assumed rule if the tree names none.
    fn game(&self, hint: Option<Game>) -> Result<(Game, Option<Vec<String>>), NotationError> {
        let rules = self.info("RU").unwrap_or_default().to_lowercase();
        let rule = RULES
            .into_iter()
            .find(|(start, _)| rules.starts_with(start))
            .map(|(_, rule)| Game::new(15, 15, 5, false, rule));
        let named = rules.parse::<Game>().ok().or(rule.transpose()?);
        let usual = named.or(hint.filter(|hint| !hint.has_gravity())).unwrap_or(Game::GOMOKU);
        let size = self.info("SZ").unwrap_or(format!("{}:{}", usual.width(), usual.height()));
        let (width, height) = size.split_once(':').unwrap_or((&size, &size));
        let (Ok(width), Ok(height)) = (width.trim().parse(), height.trim().parse()) else {
            refuse!("bad size SZ[{}]; expected a number such as SZ[15]", excerpt(&size));
        };
        Ok(match named {
            Some(named) => (Game::new(width, height, named.k(), named.has_gravity(), named.rule())?, None),
            None => assumed_game(width, height, hint).map(|(game, warnings)| (game, Some(warnings)))?,
        })
    }

    /// The position before the first move, and the last node that sets it up.
    fn start(&self, game: Game) -> Result<(Position, usize), NotationError> {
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
        let start = match to_move {
            Some(side) => Position::with_side_to_move(game, stones, side)?,
            None => Position::from_stones(game, stones, None)
                .map_err(|error| NotationError(format!("{error}, unless PL names the side to move")))?,
        };
        Ok((start, last))
    }

    pub fn into_game(self, hint: Option<Game>) -> Result<RecordedGame, NotationError> {
        let (game, assumed) = self.game(hint)?;
        let (mut position, set_up) = self.start(game)?;
        let mut recorded = RecordedGame::new(&position);
        recorded.warnings = assumed.clone().unwrap_or_default();
        recorded.names = ["PB", "PW"].map(|name| player_name(&self.info(name)?));
        recorded.date = self.info("DT").filter(|date| !date.is_empty());
        recorded.opening_plies = self.info("XO").and_then(|count| count.parse().ok()).unwrap_or(0);
        recorded.result = self.info("RE").and_then(|result| match result.to_lowercase().as_bytes() {
            [b'b', b'+', ..] => Some(Outcome::Win(Player::X)),
            [b'w', b'+', ..] => Some(Outcome::Win(Player::O)),
            b"0" | b"draw" => Some(Outcome::Draw),
            _ => None,
        });

        // By node: the number of moves up to it and the last of them, or `None` if its variation is left out.
        let mut reached: Vec<Option<(usize, Option<usize>)>> = Vec::new();
        let (mut is_main, mut dropped) = (true, Vec::new());
        for (index, node) in self.nodes.iter().enumerate() {
            is_main &= node.parent == index.checked_sub(1);
            let Some((ply, mut last)) = node.parent.map_or(Some((0, None)), |parent| reached[parent]) else {
                reached.push(None);
                continue;
            };
            while position.history().len() > ply {
                position.undo();
            }
            let was_over = position.outcome().is_some();
            let is_set_up_anew = index > set_up && (node.sets_up() || node.parent < Some(set_up));
            match step(&mut position, node, is_set_up_anew)
                .map_err(|error| error.at(format_args!("move {}", ply + 1)))
            {
                Ok(played) => {
                    if let Some(played) = played {
                        recorded.moves.push(RecordedMove { played, parent: last, comment: String::new() });
                        last = Some(recorded.moves.len() - 1);
                    }
                    let comment =
                        last.map_or(&mut recorded.comment, |last| &mut recorded.moves[last].comment);
                    if let Some(text) = self.text(node, "C") {
                        comment.extend([if comment.is_empty() { "" } else { "\n" }, &text]);
                    }
                    reached.push(Some((position.history().len(), last)));
                }
                Err(error) if is_main => {
                    return Err(if was_over && assumed.is_some() {
                        under_assumed_rule(error, game)
                    } else {
                        error
                    });
                }
                Err(error) => {
                    dropped.push(error);
                    reached.push(None);
                }
            }
        }
        let count = dropped.len();
        recorded.warnings.extend(
            dropped.first().map(|first| format!("variations left out: {count}; the first at {first}")),
        );
        Ok(recorded)
    }
}

/// Plays the move of `node`, if it has one. A pass is no move, so only the end of a game may have one.
fn step(
    position: &mut Position,
    node: &SgfNode,
    is_set_up_anew: bool,
) -> Result<Option<Move>, NotationError> {
    let game = position.game();
    if is_set_up_anew {
        refuse!("stones are set up anew; expected set-up stones only before the first move");
    }
    if node.values(&["B", "W"]).count() > 1 {
        refuse!("the node has two moves; expected a ';' before each");
    }
    let is_pass = |point: &[u8]| point.is_empty() || point == b"tt" && game.width().max(game.height()) < 20;
    let Some((side, point)) = node.played().filter(|(_, point)| !is_pass(point)) else { return Ok(None) };
    if side != position.to_move() {
        refuse!(
            "{} moves twice in a row; passes are not supported",
            if side == Player::X { "Black" } else { "White" }
        );
    }
    let played = position.place_on(cell(game, point)?)?;
    position.push(played)?;
    Ok(Some(played))
}

fn cell(game: Game, point: &[u8]) -> Result<Cell, NotationError> {
    let index = |letter: u8| usize::from(letter.to_ascii_lowercase().wrapping_sub(b'a'));
    let cell = match point.trim_ascii() {
        &[x, y] => (game.height() - 1).checked_sub(index(y)).and_then(|row| game.cell(index(x), row)),
        _ => None,
    };
    let (point, width, height) = (excerpt(&String::from_utf8_lossy(point)), game.width(), game.height());
    cell.ok_or_else(|| NotationError(format!("[{point}] is not a point of a {width}x{height} board")))
}

/// The cells of `aa`, or of all from `aa:cc`.
fn rectangle(game: Game, points: &[u8]) -> Result<impl Iterator<Item = Cell>, NotationError> {
    let corners = points.split(|&byte| byte == b':').filter(|point| !point.is_empty());
    let corners = corners.take(2).map(|point| cell(game, point)).collect::<Result<Vec<_>, _>>()?;
    let span = |place: fn(Cell) -> usize| {
        let places = corners.iter().map(|&corner| place(corner));
        places.clone().min().unwrap_or(1)..=places.max().unwrap_or(0)
    };
    let rows = span(Cell::row);
    Ok(span(Cell::column).flat_map(move |column| rows.clone().filter_map(move |row| game.cell(column, row))))
}
