//! The record of a match: a JSON line a game, each of which stands alone.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::{Deserialize, Serialize};

use crate::app::arena::files::{self, WriteLock, replace_file};
use crate::game::{Outcome, Player, Position};
use crate::notation::{Reason, check_version, is_cut_short, read_setup};

/// A finished game. `docs/matches.md` describes the fields.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct GameRecord {
    pub(super) version: u32,
    #[serde(rename = "match")]
    pub(super) match_id: String,
    /// From 1. Games 1 and 2 are a pair, and the first engine is X in the odd one.
    pub number: u64,
    pub(super) game: String,
    pub x: String,
    pub o: String,
    pub result: GameResult,
    pub reason: Reason,
    pub detail: Option<String>,
    pub(super) start: String,
    pub(super) moves: Vec<String>,
    pub(super) opening_plies: usize,
    /// For each move after the opening, as are `scores`.
    pub(super) times_ms: Vec<u64>,
    pub(super) scores: Vec<Option<String>>,
    pub(super) engines: [EngineRecord; 2],
    pub(super) openings: String,
}

/// An engine and the terms on which it played.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct EngineRecord {
    pub name: String,
    pub command: String,
    pub protocol: String,
    pub options: BTreeMap<String, String>,
    pub limit: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum GameResult {
    P1win,
    P2win,
    Draw,
}

impl GameResult {
    pub fn winner(self) -> Option<Player> {
        match self {
            Self::P1win => Some(Player::X),
            Self::P2win => Some(Player::O),
            Self::Draw => None,
        }
    }
}

impl From<Outcome> for GameResult {
    fn from(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Win(Player::X) => Self::P1win,
            Outcome::Win(Player::O) => Self::P2win,
            Outcome::Draw => Self::Draw,
        }
    }
}

impl EngineRecord {
    /// The command is left out, as paths differ between machines.
    pub fn plays_like(&self, other: &Self) -> bool {
        (&self.name, &self.options, &self.limit) == (&other.name, &other.options, &other.limit)
    }

    /// The name with all that `plays_like` compares.
    pub fn describe(&self) -> String {
        let options: String = self.options.iter().map(|(name, value)| format!(", {name}={value}")).collect();
        format!("{} [{}{options}]", self.name, self.limit)
    }
}

/// The side of the first engine in the game with this number.
pub(super) fn first_engine_side(number: u64) -> Player {
    if number % 2 == 1 { Player::X } else { Player::O }
}

/// The pair, from 0, of the game with this number.
pub(super) fn pair_of(number: u64) -> u64 {
    (number - 1) / 2
}

impl GameRecord {
    pub(super) fn opening(&self) -> Result<Position> {
        let moves = self.moves.get(..self.opening_plies).context("opening_plies is more than the moves")?;
        let opening =
            read_setup(self.game.parse()?, &format!("fen {} moves {}", self.start, moves.join(" ")))?;
        ensure!(opening.outcome().is_none(), "the game is over after its opening");
        Ok(opening)
    }

    fn parse(text: &str) -> Result<Self> {
        check_version(text)?;
        let record: Self = serde_json::from_str(text)?;
        ensure!(record.number > 0, "games are numbered from 1");
        Ok(record)
    }
}

/// Hands each game of a record to `take`. Returns the number of the last line if a crash cut it short.
pub(super) fn read(path: &Path, mut take: impl FnMut(GameRecord) -> Result<()>) -> Result<Option<u64>> {
    let mut cut_short = None;
    for line in files::read_lines(path)? {
        let line = line?;
        let text = line.text.trim();
        if text.is_empty() || text.starts_with('#') {
            continue;
        }
        if let Some(number) = cut_short {
            bail!("{}:{number}: the line is cut short; mend or delete it", path.display());
        }
        let place = || format!("{}:{}", path.display(), line.number);
        match GameRecord::parse(text) {
            Ok(record) => take(record).with_context(place)?,
            Err(_) if is_start_of_record(text) => cut_short = Some(line.number),
            Err(error) => return Err(error.context("not a game of a match record").context(place())),
        }
    }
    Ok(cut_short)
}

fn is_start_of_record(text: &str) -> bool {
    text.bytes().zip(*br#"{"version":"#).all(|(found, expected)| found == expected) && is_cut_short(text)
}

/// What to do with a record that is already there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum IfPresent {
    Refuse,
    Resume,
    Overwrite,
}

/// A record open for appending, and locked against a second match.
pub(super) struct Recorder {
    file: File,
    path: PathBuf,
    _lock: Option<WriteLock>,
}

impl Recorder {
    /// Opens a record; to resume it, first hands its games to `take`.
    pub fn open(
        path: &Path,
        if_present: IfPresent,
        take: impl FnMut(GameRecord) -> Result<()>,
    ) -> Result<Self> {
        let recorder = Self::lock(path)?;
        if recorder.file.metadata()?.len() == 0 {
            return Ok(recorder);
        }
        match if_present {
            IfPresent::Refuse => {
                bail!("{} already exists; add --resume to go on with it, or --overwrite", path.display())
            }
            IfPresent::Overwrite => File::create(path).map(|_| recorder).map_err(Into::into),
            IfPresent::Resume => {
                let cut_short = read(path, take)?;
                let bytes = fs::read(path)?;
                if cut_short.is_none() && bytes.ends_with(b"\n") && !bytes.contains(&0) {
                    return Ok(recorder);
                }
                // New lines could not follow a broken or unended line, or UTF-16.
                let mut mended = String::new();
                for line in files::read_lines(path)? {
                    let line = line?;
                    if Some(line.number) != cut_short {
                        mended.extend([&line.text, "\n"]);
                    }
                }
                drop(recorder);
                replace_file(path, mended.as_bytes())?;
                Self::lock(path)
            }
        }
    }

    fn lock(path: &Path) -> Result<Self> {
        let file = File::options().read(cfg!(windows)).append(true).create(true).open(path);
        let file = file.with_context(|| format!("cannot write {}", path.display()))?;
        let taken = || anyhow!("another match is writing {}", path.display());
        let mut lock = None;
        if file.metadata()?.is_file() {
            // On Windows a lock on the record itself would keep its readers out too.
            if cfg!(windows) {
                lock = Some(WriteLock::take(path)?.ok_or_else(taken)?);
            } else if matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
                return Err(taken());
            }
        }
        Ok(Self { file, path: path.into(), _lock: lock })
    }

    /// One unbuffered write, so that a game is in the file as soon as this returns.
    pub fn append(&mut self, record: &GameRecord) -> Result<()> {
        let line = serde_json::to_string(record)? + "\n";
        self.file
            .write_all(line.as_bytes())
            .map_err(|error| anyhow!("cannot write {}: {error}", self.path.display()))
    }
}
