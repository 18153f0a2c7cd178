//! Telling the formats of games apart.

use std::io::{BufReader, Cursor, Read};

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::by_line::LineGames;
use super::kaggle::Episode;
use super::psq::{is_psq_header, psq_games};
use super::recorded::RecordedGame;
use super::rif::RifGames;
use super::sgf_syntax::SgfParser;
use crate::game::Game;
use crate::notation::error::NotationError;
use crate::notation::position::Notation;
use crate::notation::table::{TableReader, TableSpec};
use crate::notation::text::{Lines, TextSource, decode_utf16_if_seen};

/// The format shows within so many bytes.
const HEAD_BYTES: u64 = 16 << 10;
const LONGEST_EPISODE: u64 = 16 << 20;

type Games<'a> = Box<dyn Iterator<Item = Result<RecordedGame, NotationError>> + Send + 'a>;

/// The games of a file, one at a time and in bounded memory. A broken game is an error in its place, and the others
/// go on.
///
/// It reads match records, `.psq`, SGF, RenjuNet's `.rif`, Kaggle's ConnectX episodes, numbered move lists, offsets
/// from the centre, protocol commands, and tables with a game on each row.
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
    ) -> Result<Self, NotationError> {
        Self::with_column(source, game, notation, None)
    }

    /// As `new`, with the column of a table that holds the games.
    pub fn with_column(
        source: impl Read + Send + 'a,
        game: Option<Game>,
        notation: Option<Notation>,
        column: Option<String>,
    ) -> Result<Self, NotationError> {
        let mut source: TextSource = BufReader::new(Box::new(source));
        let was_utf16 = decode_utf16_if_seen(&mut source)?;
        let mut head = Vec::new();
        source.by_ref().take(HEAD_BYTES).read_to_end(&mut head)?;
        let has_bom = head.starts_with("\u{feff}".as_bytes());
        head.drain(..if has_bom { 3 } else { 0 });
        let text = String::from_utf8_lossy(&head).into_owned();
        let (source, is_unicode) = (Cursor::new(head).chain(source), was_utf16 || has_bom);

        let lines = || {
            text.split(['\n', '\r'])
                .map(str::trim)
                .filter(|line| !line.is_empty() && !line.starts_with(['#', '`']))
        };
        let first = lines().next().unwrap_or_default();
        let opens_tree = |line: &str| {
            line == "(" || line.strip_prefix('(').is_some_and(|rest| rest.trim_start().starts_with(';'))
        };
        Ok(Self(if first.starts_with('<') {
            let declared = first.split_once("encoding=").and_then(|(_, rest)| rest.split(['"', '\'']).nth(1));
            let encoding =
                declared.filter(|_| !is_unicode).and_then(|label| Encoding::for_label(label.as_bytes()));
            let encoding = encoding.filter(|encoding| encoding.is_ascii_compatible()).unwrap_or(UTF_8);
            Box::new(RifGames::new(DecodeReaderBytesBuilder::new().encoding(Some(encoding)).build(source)))
        } else if first == "{"
            || first.starts_with('{') && !first.ends_with('}') && text.contains("\"specification\"")
        {
            let episode = serde_json::from_reader::<_, Episode>(source.take(LONGEST_EPISODE));
            let episode =
                episode.map_err(|error| NotationError::from(error).at("not a Kaggle episode of up to 16 MB"));
            Box::new(std::iter::once(episode.and_then(Episode::into_game)))
        } else if !first.starts_with('{') && lines().take(5).any(opens_tree) {
            Box::new(SgfParser::new(source, is_unicode).map(move |tree| tree?.into_game(game)))
        } else if lines().take(5).any(is_psq_header) {
            Box::new(psq_games(Lines::new(source), game))
        } else {
            let spec = TableSpec { game: game.unwrap_or_default(), notation, column };
            Box::new(LineGames::new(TableReader::new(Lines::new(source), spec)))
        }))
    }
}

impl Iterator for GameReader<'_> {
    type Item = Result<RecordedGame, NotationError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.0.next()
    }
}

impl std::fmt::Debug for GameReader<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("GameReader").finish_non_exhaustive()
    }
}
