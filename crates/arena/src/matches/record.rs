//! The record of a match: a JSON line a game, each of which stands alone.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use inarow_core::game::{Action, Outcome, Player, Position, spaced};
use inarow_core::notation::{MatchGame, check_version, is_cut_short, read_setup};
use serde::{Deserialize, Serialize};

use crate::files::{self, OutputFile};

/// A game of a match. `docs/matches.md` describes the fields.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GameRecord {
    pub(super) version: u32,
    #[serde(rename = "match")]
    pub(super) match_id: String,
    /// From 1. Games 1 and 2 are a pair, and the first engine begins as X in the odd one.
    pub(super) number: u64,
    #[serde(flatten)]
    pub(super) played: MatchGame,
    pub(super) detail: Option<String>,
    /// For each move after the opening, as are `scores`.
    pub(super) times_ms: Vec<u64>,
    pub(super) scores: Vec<Option<String>>,
    pub(super) engines: [EngineRecord; 2],
    pub(super) openings: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) max_plies: Option<u32>,
    /// The solver's nodes for each position.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) adjudicate: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) swap2: Option<Swap2Record>,
    /// Under any other opening rule.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) opening_steps: Option<Vec<StepRecord>>,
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
    pub action: String,
    pub moves: Vec<String>,
    pub time_ms: u64,
}

/// A step of the opening that an engine took.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct StepRecord {
    pub by: String,
    pub step: String,
    pub time_ms: u64,
}

/// An engine and the terms on which it played.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct EngineRecord {
    pub name: String,
    pub command: String,
    pub protocol: String,
    pub options: BTreeMap<String, String>,
    pub limit: String,
}

impl EngineRecord {
    /// All that bears on its play. The command is left out, as paths differ between machines.
    pub fn describe(&self) -> String {
        let options: String = self.options.iter().map(|(name, value)| format!(", {name}={value}")).collect();
        format!("{} [{}{options}]", self.name, self.limit)
    }
}

impl GameRecord {
    pub(super) fn winner(&self) -> Option<Player> {
        [Player::X, Player::O].into_iter().find(|&side| Outcome::Win(side).to_string() == self.played.result)
    }

    /// The side that the engine at this place of `engines` played.
    pub(super) fn side_of(&self, place: usize) -> Player {
        if self.played.x == self.engines[place].name { Player::X } else { Player::O }
    }

    pub(super) fn opening_rule(&self) -> Option<&str> {
        self.swap2.as_ref().map(|_| "swap2").or_else(|| self.played.opening.as_ref()?.split(' ').next())
    }

    /// The opening without the stones that the players placed under an opening rule.
    pub(super) fn dealt_opening(&self) -> Result<Position> {
        if let Some((steps, opening)) = self.opening_steps.as_ref().zip(self.played.opening()?) {
            let dealt = &opening.actions()[..opening.actions().len().saturating_sub(steps.len())];
            let stones = spaced(dealt.iter().flat_map(Action::stones));
            return Ok(read_setup(opening.position().game(), &stones)?);
        }
        let choices = self.swap2.iter().flat_map(|swap2| &swap2.choices);
        let placed: usize = choices.filter(|it| it.action != "take_o").map(|it| it.moves.len()).sum();
        let moves = self.played.moves.get(..self.played.opening_plies.saturating_sub(placed));
        let moves = moves.context("opening_plies is more than the moves")?.join(" ");
        Ok(read_setup(self.played.game.parse()?, &format!("fen {} moves {moves}", self.played.start))?)
    }

    /// What a resumed match must have in common with its record, in words.
    pub(super) fn terms(&self) -> [String; 7] {
        let engines = self.engines.each_ref().map(|it| format!("{} run as '{}'", it.describe(), it.command));
        let format =
            self.tournament.as_ref().map(|it| format!("{} of {}", it.format(), it.engines.join(", ")));
        [
            format!("the game {}", self.played.game),
            format!("the format {}", format.unwrap_or("match of two".into())),
            engines.join(" against "),
            format!("the opening rule {}", self.opening_rule().unwrap_or("none")),
            format!("the openings {}", self.openings),
            format!("--max-plies {}", or_none(self.max_plies)),
            format!("--adjudicate-nodes {}", or_none(self.adjudicate)),
        ]
    }

    fn parse(text: &str) -> Result<Self> {
        check_version(text)?;
        let record: Self = serde_json::from_str(text)?;
        ensure!(record.number > 0, "games are numbered from 1");
        ensure!(
            ["p1win", "p2win", "draw"].contains(&&*record.played.result),
            "the result is not p1win, p2win or draw"
        );
        let ([first, second], sides) =
            (record.engines.each_ref().map(|it| &it.name), [&record.played.x, &record.played.o]);
        ensure!(first != second, "both engines are called '{first}'");
        ensure!(
            sides == [first, second] || sides == [second, first],
            "x and o are not the names of its engines"
        );
        Ok(record)
    }
}

fn or_none(value: Option<impl ToString>) -> String {
    value.map_or("none".into(), |value| value.to_string())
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
            Err(_) if is_torn_record(text) => cut_short = Some(line.number),
            Err(error) => return Err(error.context("not a game of a match record").context(place())),
        }
    }
    Ok(cut_short)
}

fn is_torn_record(text: &str) -> bool {
    text.bytes().zip(*br#"{"version":"#).all(|(found, expected)| found == expected) && is_cut_short(text)
}

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct RecordPlan {
    /// Append each game to this record as a JSON line
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
    /// Play the games that the record lacks
    #[arg(long, requires = "out")]
    resume: bool,
    /// Discard the games that the record has
    #[arg(long, requires = "out", conflicts_with = "resume")]
    overwrite: bool,
}

/// A record open for appending, and locked against a second match.
pub(super) struct Recorder(File, OutputFile);

impl Recorder {
    /// Opens the record, if there is to be one. To resume it, first hands its games to `take`.
    pub fn open(
        plan: &RecordPlan,
        inputs: &[PathBuf],
        take: impl FnMut(GameRecord) -> Result<()>,
    ) -> Result<Option<Self>> {
        let Some(path) = &plan.out else { return Ok(None) };
        let is_record = |head: &str| head.contains("\"opening_plies\"") || is_torn_record(head.trim());
        let output = OutputFile::claim(path, "a match record", is_record, inputs)?;
        let has_games = fs::metadata(path).is_ok_and(|file| file.len() > 0);
        if has_games && plan.overwrite {
            output.write("")?;
        } else if has_games {
            ensure!(
                plan.resume,
                "{} already exists; add --resume to go on with it, or --overwrite",
                path.display()
            );
            // It is written anew, since lines could not follow a torn or unended one, or UTF-16.
            let (cut_short, lines) =
                (read(path, take)?, files::read_lines(path)?.collect::<Result<Vec<_>>>()?);
            let whole = lines.into_iter().filter(|line| Some(line.number) != cut_short);
            output.write(whole.map(|line| line.text + "\n").collect::<String>())?;
        }
        let file = File::options().append(true).create(true).open(path);
        Ok(Some(Self(file.with_context(|| format!("cannot write {}", path.display()))?, output)))
    }

    /// One unbuffered write, so that a game is in the file as soon as this returns.
    pub fn append(&mut self, record: &GameRecord) -> Result<()> {
        let (Self(file, output), line) = (self, serde_json::to_string(record)? + "\n");
        file.write_all(line.as_bytes())
            .map_err(|error| anyhow!("cannot write {}: {error}", output.path.display()))
    }
}
