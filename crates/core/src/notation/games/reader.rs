//! Telling the formats of games apart.

use std::io::{BufReader, Cursor, Read};

use encoding_rs::UTF_8;
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::blocks::{blocks, has_content};
use super::by_line::{LineGames, new_game};
use super::kaggle::episodes;
use super::pgn::{pgn_games, tag};
use super::psq::{is_psq_header, numbers, psq_games, read_rec, read_sav};
use super::recorded::RecordedGame;
use super::renlib::{self, read_lib};
use super::rif::{rif_games, xml_encoding};
use super::sgf_syntax::SgfParser;
use crate::game::{Game, Outcome, Result};
use crate::notation::move_list::list_words;
use crate::notation::position::Notation;
use crate::notation::setup::first_move_number;
use crate::notation::table::{TableReader, TableSpec};
use crate::notation::text::Lines;

/// The format shows within so many bytes.
const HEAD_BYTES: u64 = 16 << 10;

/// The formats that are not read as a table.
#[derive(Clone, Copy, PartialEq)]
enum Format {
    Rif,
    Episode,
    Sgf,
    Psq,
    Pgn,
    Rec,
    Sav,
}

impl Format {
    /// The format of a file that begins with `head`.
    fn of(head: &str) -> Option<Self> {
        let lines: Vec<&str> =
            head.split(['\n', '\r']).map(str::trim).filter(|line| has_content(line)).collect();
        let first = *lines.iter().find(|line| new_game(line).is_none())?;
        // A title may come first, and before SGF any text.
        let is_near_top = |is_mark: fn(&str) -> bool| lines.iter().take(5).any(|line| is_mark(line));
        let packed = lines.concat().replace(char::is_whitespace, "");
        let opens_node = |rest: &str| {
            rest.trim_start_matches(|c: char| c.is_ascii_alphabetic() || c == ';').starts_with('[')
        };
        let counts: Vec<Vec<i64>> = lines.iter().map(|line| numbers(line)).collect();
        let are_points = |lines: &[Vec<i64>], fields| {
            lines
                .iter()
                .all(|line| line.len() == fields && line[..2].iter().all(|place| (0..26).contains(place)))
        };
        match &counts[..] {
            _ if first.starts_with('<') => Some(Self::Rif),
            // Episodes that fit on a line each are read as lines, so that a broken one does not end the file.
            _ if first.starts_with('{') => {
                let has_key = ["\"specification\"", "\"episodeSteps\""].iter().any(|key| first.contains(key));
                (first == "{" || has_key && !first.ends_with('}')).then_some(Self::Episode)
            }
            _ if is_near_top(is_psq_header) => Some(Self::Psq),
            _ if packed.starts_with("(;") || packed.split("(;").skip(1).any(opens_node) => Some(Self::Sgf),
            _ if first_move_number(first).is_some() || is_near_top(|line| tag(line).is_some()) => {
                Some(Self::Pgn)
            }
            // Columns in a field each may look like points with their times, but are smaller.
            [x, o, moves @ .., _] if x.is_empty() && o.is_empty() && list_words(lines[1]).count() < 3 => {
                (are_points(moves, 3) && moves.iter().any(|point| point[2] > 25)).then_some(Self::Rec)
            }
            [height, width, count, moves @ ..] if !moves.is_empty() && are_points(moves, 2) => {
                matches!((&height[..], &width[..], &count[..]), ([10..=26], [10..=26], [_]))
                    .then_some(Self::Sav)
            }
            _ => None,
        }
    }
}

/// The format of a file of whole games that begins with `head`, in words. `None` if it may be a table of positions.
pub fn format_of_games(head: &[u8]) -> Option<&'static str> {
    if head.starts_with(renlib::MAGIC) {
        return Some("a .lib file");
    }
    let head = UTF_8.decode(head).0;
    let first = head.lines().find(|line| has_content(line))?.trim();
    let has_key = |key| first.starts_with('{') && first.contains(key);
    Some(match Format::of(&head) {
        _ if has_key("\"times_ms\"") => "a match record",
        _ if has_key("\"steps\"") => "a Kaggle episode",
        Some(Format::Episode) => "a Kaggle episode",
        Some(Format::Rif) => "a .rif file",
        Some(Format::Sgf) if first.starts_with('(') => "SGF",
        Some(Format::Psq) => "a .psq file",
        Some(Format::Pgn) if tag(first).is_some() => "PGN",
        Some(Format::Rec) => "a .rec file",
        Some(Format::Sav) => "a .sav file",
        _ => return None,
    })
}

type Games<'a> = Box<dyn Iterator<Item = Result<RecordedGame>> + Send + 'a>;

/// The games of a file, one at a time and in bounded memory. A broken game is an error in its place, and the others
/// go on.
///
/// It reads match records, SGF, PGN and numbered lists, Piskvork's `.psq` and `.rec`, Yixin-Board's `.sav`, RenjuNet's
/// `.rif`, RenLib's `.lib`, Kaggle's episodes, offsets from the centre, protocol commands, and tables with a game on
/// each row.
///
/// ```
/// let sgf = "(;GM[4]SZ[15]RU[Renju];B[hh];W[ig](;B[ii];W[gg])(;B[gi]))";
/// let game = inarow::GameReader::new(sgf.as_bytes(), None, None)?.next().unwrap()?;
/// assert_eq!((game.main_line().history().len(), game.moves().len()), (4, 5));
/// # Ok::<(), inarow::NotationError>(())
/// ```
pub struct GameReader<'a>(Games<'a>);

impl<'a> GameReader<'a> {
    /// `game` is for files that do not name theirs. A `notation` is needed only where it cannot be seen, as for digits.
    pub fn new(
        source: impl Read + Send + 'a,
        game: Option<Game>,
        notation: Option<Notation>,
    ) -> Result<Self> {
        Self::with_column(source, game, notation, None)
    }

    /// As `new`, with the column of a table that holds the games.
    pub fn with_column(
        mut source: impl Read + Send + 'a,
        game: Option<Game>,
        notation: Option<Notation>,
        column: Option<String>,
    ) -> Result<Self> {
        let mut head = Vec::new();
        source.by_ref().take(HEAD_BYTES).read_to_end(&mut head)?;
        if head.starts_with(renlib::MAGIC) {
            let tree = std::iter::once_with(move || read_lib(Cursor::new(head).chain(source), game));
            return Ok(Self(Box::new(tree)));
        }
        let text = UTF_8.decode(&head).0.into_owned();
        // Whoever names a notation or a column has a table, unless the file is plainly none.
        let is_table = notation.is_some() || column.is_some();
        let is_doubtful = |format| {
            matches!(format, Format::Rec | Format::Sav) || format == Format::Pgn && !text.contains('[')
        };
        let format = Format::of(&text).filter(|&format| !(is_table && is_doubtful(format)));
        // A byte order mark decides the encoding. Without one, SGF names its own for each game.
        let source = DecodeReaderBytesBuilder::new()
            .encoding((format == Some(Format::Rif)).then(|| xml_encoding(&text)))
            .bom_override(true)
            .strip_bom(true)
            .build(Cursor::new(head).chain(source));
        Ok(Self(match format {
            Some(Format::Rif) => Box::new(rif_games(source, game)),
            Some(Format::Episode) => Box::new(episodes(BufReader::new(source))),
            Some(Format::Sgf) => {
                Box::new(SgfParser::new(BufReader::new(source)).map(move |tree| tree?.into_game(game)))
            }
            Some(Format::Psq) => Box::new(psq_games(Lines::new(source), game)),
            Some(Format::Pgn) => Box::new(pgn_games(Lines::new(source), game)),
            Some(format @ (Format::Rec | Format::Sav)) => {
                let read = if format == Format::Rec { read_rec } else { read_sav };
                Box::new(blocks(Lines::new(source), |_| false).map(move |lines| read(&lines?, game)))
            }
            None => {
                let spec = TableSpec { game: game.unwrap_or_default(), notation, column };
                Box::new(LineGames::new(TableReader::new(Lines::new(source), spec)))
            }
        }))
    }
}

impl Iterator for GameReader<'_> {
    type Item = Result<RecordedGame>;

    fn next(&mut self) -> Option<Self::Item> {
        let words = |outcome| match outcome {
            Outcome::Win(winner) => format!("{winner} won"),
            Outcome::Draw => "it was drawn".into(),
        };
        Some(self.0.next()?.map(|mut game| {
            if let Some((stated, played)) = game.result.zip(game.outcome())
                && stated != played
            {
                let [stated, played] = [stated, played].map(words);
                game.warnings.push(format!("the file says that {stated}, but by the moves {played}"));
            }
            game
        }))
    }
}

impl std::fmt::Debug for GameReader<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("GameReader").finish_non_exhaustive()
    }
}
