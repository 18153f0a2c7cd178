//! The page's requests. They are not an interface for other programs.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::error::RequestError;
use super::exchange::import;
use super::options::Options;
use super::searches::{PageGoal, PageSearch};
use super::tree::GameTree;
use super::view::{self, KnownScore, Record, read_side};
use super::words::MIDDLING_LEVEL;
use inarow_core::engine::{Settings, check_swap2};
use inarow_core::game::{Game, Position};
use inarow_core::threats::ThreatKind;

/// What the page can ask for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    /// How to start.
    Options,
    /// All that the page draws of a position.
    View,
    /// The threats of a position.
    Threats,
    /// The FEN of some stones.
    Setup,
    /// The games of a file.
    Import,
    /// Games with their variations, as SGF.
    Export,
    /// The engine's move.
    Move,
    /// The best lines.
    Analysis,
    /// A judgement of each move.
    Review,
    /// Whether the last move keeps a known value.
    Attempt,
    /// A forced win by threats.
    Win,
    /// The engine's turn in the swap2 opening.
    Swap2,
}

impl Route {
    /// The route of this name.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "options" => Self::Options,
            "view" => Self::View,
            "threats" => Self::Threats,
            "setup" => Self::Setup,
            "import" => Self::Import,
            "export" => Self::Export,
            "move" => Self::Move,
            "analysis" => Self::Analysis,
            "review" => Self::Review,
            "attempt" => Self::Attempt,
            "win" => Self::Win,
            "swap2" => Self::Swap2,
            _ => return None,
        })
    }

    /// Whether its requests hold whole files, which are large and take a while to read.
    pub fn takes_files(self) -> bool {
        matches!(self, Self::Import | Self::Export)
    }
}

/// A request that has been read and checked.
#[derive(Debug)]
pub enum PageRequest {
    /// It needed no search, and this is its answer.
    Answered(Json),
    /// It waits for an engine.
    Search(Box<PageSearch>),
}

#[derive(Deserialize)]
struct GameRequest {
    record: Record,
    /// How many of the moves are on the board; by default all.
    ply: Option<usize>,
    level: Option<u8>,
    #[serde(default)]
    seed: u64,
    /// How many of the moves were given, and are not judged.
    #[serde(default)]
    opening: usize,
    /// The value of the position before the last move.
    before: Option<KnownScore>,
}

impl PageRequest {
    /// Reads the `body` of a request, and answers it unless that takes a search.
    pub fn read(route: Route, body: &[u8], options: &Options) -> Result<Self, RequestError> {
        Ok(Self::Answered(match route {
            Route::Options => json!({
                "game": options.game.map(|game| game.to_string()),
                "level": options.level,
                "middlingLevel": MIDDLING_LEVEL,
                "isAddressTemporary": options.is_address_temporary,
            }),
            Route::View => {
                let request: GameRequest = parse(body)?;
                view::of_game(&request.record.position()?, request.ply.unwrap_or(usize::MAX))
            }
            Route::Threats => json!(super::overlay::threats(&parse::<GameRequest>(body)?.record.position()?)),
            Route::Setup => set_up(body)?,
            Route::Import => {
                // A line of JSON, and then the file byte for byte, as only we should guess its encoding.
                let end = body.iter().position(|&byte| byte == b'\n').map_or(0, |end| end + 1);
                import(parse(&body[..end])?, &body[end..])?
            }
            Route::Export => {
                let games =
                    parse::<Vec<GameTree>>(body)?.into_iter().map(|tree| Ok(tree.recorded()?.to_sgf()));
                json!({ "sgf": games.collect::<Result<String, RequestError>>()? })
            }
            Route::Move | Route::Analysis | Route::Review | Route::Attempt | Route::Win | Route::Swap2 => {
                return Ok(Self::Search(Box::new(search(route, parse(body)?, options)?)));
            }
        }))
    }
}

fn parse<'a, T: Deserialize<'a>>(body: &'a [u8]) -> Result<T, RequestError> {
    serde_json::from_slice(body).map_err(|error| RequestError(format!("bad request: {error}")))
}

fn search(route: Route, request: GameRequest, options: &Options) -> Result<PageSearch, RequestError> {
    let position = request.record.position()?;
    let goal = match (route, request.level.unwrap_or(Settings::FULL_STRENGTH)) {
        (Route::Review, _) => PageGoal::Review { opening_plies: request.opening },
        (Route::Attempt, _) => match request.before {
            Some(before) if !position.history().is_empty() => PageGoal::Attempt { before: before.into() },
            _ => return Err(RequestError("bad request: expected a move, and the value before it".into())),
        },
        _ if position.outcome().is_some() => return Err(RequestError("the game is already over".into())),
        (Route::Win, _) => ThreatKind::Vct.check(position.game()).map(|()| PageGoal::Win)?,
        (Route::Analysis, _) => PageGoal::Analysis,
        (_, level @ 1..=Settings::FULL_STRENGTH) => {
            let seed = options.seed.unwrap_or(request.seed);
            match route {
                Route::Swap2 => PageGoal::Swap2 { level, seed, missing: missing_stones(&position)? },
                _ => PageGoal::Move { level, seed },
            }
        }
        (_, level) => return Err(RequestError(format!("bad level {level}; expected 1 to 10"))),
    };
    Ok(PageSearch { position, goal, movetime: options.movetime })
}

/// The stones that are missing from a turn of swap2 which a person has begun.
fn missing_stones(position: &Position) -> Result<usize, RequestError> {
    check_swap2(&Position::new(position.game()))?;
    Ok(match position.stone_count() {
        1 => 2,
        2 | 4 => 1,
        _ => check_swap2(position).map(|()| 0)?,
    })
}

fn set_up(body: &[u8]) -> Result<Json, RequestError> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct SetupRequest {
        game: String,
        stones: BTreeMap<String, String>,
        to_move: String,
    }
    let SetupRequest { game, stones, to_move } = parse(body)?;
    let game: Game = game.parse()?;
    let cells: BTreeMap<_, _> = game.cells().map(|cell| (cell.to_string(), cell)).collect();
    let stones = stones.iter().map(|(name, side)| match cells.get(name) {
        Some(&cell) => Ok((cell, read_side(side)?)),
        None => Err(RequestError(format!("a stone lies off the board of {game}"))),
    });
    let position =
        Position::with_side_to_move(game, stones.collect::<Result<Vec<_>, _>>()?, read_side(&to_move)?)?;
    Ok(json!(Record::new(&position)))
}
