//! The page's requests. Each is a POST of JSON; they are not an interface for other programs.

use anyhow::{Context, Result, ensure};
use hyper::body::Bytes;
use serde::Deserialize;
use serde_json::json;

use super::engines::Pool;
use super::options::Options;
use super::reply::{self, Refusal, Reply};
use super::searches;
use super::view::{self, Record};
use crate::app::exchange::read_games;
use crate::app::words::MIDDLING_LEVEL;
use crate::engine::Settings;
use crate::game::Position;
use crate::notation::Notation;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Route {
    Options,
    View,
    Import,
    Move,
    Analysis,
    Review,
}

impl Route {
    pub fn at(path: &str) -> Option<Self> {
        Some(match path.strip_prefix("/api/")? {
            "options" => Self::Options,
            "view" => Self::View,
            "import" => Self::Import,
            "move" => Self::Move,
            "analysis" => Self::Analysis,
            "review" => Self::Review,
            _ => return None,
        })
    }

    pub fn body_limit(self) -> usize {
        if self == Self::Import { 16 << 20 } else { 64 << 10 }
    }
}

#[derive(Deserialize)]
struct GameRequest {
    record: Record,
    /// How many of the moves are on the board; by default all.
    ply: Option<usize>,
    level: Option<u8>,
    #[serde(default)]
    seed: u64,
}

impl GameRequest {
    fn read(body: &[u8]) -> Result<(Self, Position)> {
        let question: Self = serde_json::from_slice(body).context("bad request")?;
        let position = question.record.position()?;
        Ok((question, position))
    }
}

pub(super) struct Api {
    options: Options,
    /// Two pools, so that a move never waits for someone's long analysis.
    players: Pool,
    analysts: Pool,
}

impl Api {
    pub fn new(options: Options) -> Self {
        Self { options, players: Pool::new(), analysts: Pool::new() }
    }

    pub async fn answer(&self, route: Route, body: Bytes) -> Result<Reply, Refusal> {
        let Options { game, level, seed, movetime } = self.options;
        Ok(match route {
            Route::Options => {
                let game = game.map(|game| game.to_string());
                reply::json(&json!({ "game": game, "level": level, "middlingLevel": MIDDLING_LEVEL }))
            }
            Route::Import => {
                tokio::task::spawn_blocking(move || import(&body)).await.context("the import failed")??
            }
            Route::View => {
                let (question, whole) = GameRequest::read(&body)?;
                reply::json(&view::of_game(&whole, question.ply.unwrap_or(usize::MAX)))
            }
            Route::Move => {
                let (question, position) = GameRequest::read(&body)?;
                let settings = settings(&question, seed)?;
                let position = unfinished(position)?;
                self.players
                    .lend(move |engine, outlet| {
                        searches::choose(engine, outlet, &position, settings, movetime)
                    })
                    .await
            }
            Route::Analysis => {
                let position = unfinished(GameRequest::read(&body)?.1)?;
                self.analysts.lend(move |engine, outlet| searches::analyse(engine, outlet, &position)).await
            }
            Route::Review => {
                let (_, whole) = GameRequest::read(&body)?;
                self.analysts
                    .lend(move |engine, outlet| searches::review(engine, outlet, whole, movetime))
                    .await
            }
        })
    }
}

fn settings(question: &GameRequest, fixed_seed: Option<u64>) -> Result<Settings> {
    let level = question.level.unwrap_or(Settings::FULL_STRENGTH);
    ensure!((1..=Settings::FULL_STRENGTH).contains(&level), "bad level {level}; expected 1 to 10");
    Ok(Settings { level, seed: fixed_seed.unwrap_or(question.seed), ..Settings::default() })
}

fn unfinished(position: Position) -> Result<Position> {
    ensure!(position.outcome().is_none(), "the game is already over");
    Ok(position)
}

/// The body is a line of JSON and then the file, byte for byte, as only we should guess its encoding.
fn import(body: &[u8]) -> Result<Reply> {
    #[derive(Deserialize)]
    struct ImportHead {
        game: String,
        notation: Option<String>,
    }
    let (head, file) = body.split_at(body.iter().position(|&byte| byte == b'\n').map_or(0, |end| end + 1));
    let ImportHead { game, notation } = serde_json::from_slice(head).context("bad request")?;
    let notation = notation.map(|name| name.parse::<Notation>());
    let imported = read_games(file, game.parse()?, notation.transpose()?)?;
    let games: Vec<_> = (imported.games.iter())
        .map(|game| json!({ "title": game.title, "record": Record::new(&game.position) }))
        .collect();
    Ok(reply::json(&json!({ "games": games, "warning": imported.warning })))
}
