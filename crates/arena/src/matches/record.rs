//! The record of a match: a JSON line a game, each of which stands alone.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::{Deserialize, Serialize};

use crate::files::{self, WriteLock, replace_file};
use inarow_core::game::{Outcome, Player, Position};
use inarow_core::notation::{RECORD_VERSION, Reason, check_version, is_cut_short, read_setup};

/// A finished game. `docs/matches.md` describes the fields.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GameRecord {
    pub(super) version: u32,
    #[serde(rename = "match")]
    pub(super) match_id: String,
    /// From 1. Games 1 and 2 are a pair, and the first engine begins as X in the odd one.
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
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) max_plies: Option<usize>,
    /// The solver's nodes for each position.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) adjudicate: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) swap2: Option<Swap2Record>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) tournament: Option<TournamentRecord>,
}

/// The tournament that a game belongs to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct TournamentRecord {
    /// The names of all, in the order of the call.
    pub engines: Vec<String>,
    pub gauntlet: bool,
}

impl TournamentRecord {
    pub fn format(&self) -> &'static str {
        if self.gauntlet { "gauntlet" } else { "round robin" }
    }
}

/// How the colours were settled under swap2.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Swap2Record {
    pub opener: String,
    pub choices: Vec<ChoiceRecord>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct ChoiceRecord {
    pub by: String,
    pub action: Swap2Action,
    pub moves: Vec<String>,
    pub time_ms: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Swap2Action {
    Offer,
    Add,
    TakeX,
    TakeO,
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
pub enum GameResult {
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

/// The side on which the first engine begins the game with this number.
pub(super) fn first_engine_side(number: u64) -> Player {
    if number % 2 == 1 { Player::X } else { Player::O }
}

impl GameRecord {
    /// The side that the engine at this place of `engines` played.
    pub(super) fn side_of(&self, place: usize) -> Player {
        let first = match self.swap2 {
            Some(_) if self.x == self.engines[0].name => Player::X,
            Some(_) => Player::O,
            None => first_engine_side(self.number),
        };
        if place == 0 { first } else { !first }
    }

    /// A game is written in the oldest format that can hold it, so that more programs can read it.
    pub(super) fn oldest_version(&self) -> u32 {
        let is_plain = self.max_plies.is_none()
            && self.adjudicate.is_none()
            && self.swap2.is_none()
            && self.tournament.is_none()
            && self.reason != Reason::OnlyForbidden;
        if is_plain { 1 } else { RECORD_VERSION }
    }

    /// The opening without the stones that the players placed under swap2.
    pub(super) fn dealt_opening(&self) -> Result<Position> {
        let choices = self.swap2.iter().flat_map(|swap2| &swap2.choices);
        let placed: usize = choices
            .filter(|choice| choice.action != Swap2Action::TakeO)
            .map(|choice| choice.moves.len())
            .sum();
        let dealt = self.opening_plies.saturating_sub(placed);
        let moves = self.moves.get(..dealt).context("opening_plies is more than the moves")?;
        let opening =
            read_setup(self.game.parse()?, &format!("fen {} moves {}", self.start, moves.join(" ")))?;
        ensure!(opening.outcome().is_none(), "the game is over after its opening");
        Ok(opening)
    }

    fn parse(text: &str) -> Result<Self> {
        check_version(text)?;
        let record: Self = serde_json::from_str(text)?;
        ensure!(record.number > 0, "games are numbered from 1");
        let [first, second] = record.engines.each_ref().map(|engine| &engine.name);
        ensure!(first != second, "both engines are called '{first}'");
        let sides = [&record.x, &record.o];
        ensure!(
            record.swap2.is_none() || sides == [first, second] || sides == [second, first],
            "x and o are not the names of its engines"
        );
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
pub enum IfPresent {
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
