//! What the study board asks of the engine, whether through the server or WebAssembly. Questions and answers are JSON,
//! whose shapes `web/page/types.d.ts` describes. They are not an interface for other programs.

mod editor;
pub mod export;
mod families;
mod import;
mod opening;
mod searches;
#[cfg(test)]
mod tests;
mod view;
pub mod words;

use std::time::Duration;

use anyhow::{Result, bail};
use inarow_core::engine::{Session, Settings};
use inarow_core::framework::Signals;
use inarow_core::game::Game;
use inarow_core::notation::RecordedGame;
use searches::Searcher;
use serde_json::{Value as Json, from_slice, json};

/// How the page starts and how its engine plays.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// The game of a new tab.
    pub game: Option<Game>,
    /// The level of a new tab.
    pub level: Option<u8>,
    /// Overrules the seed that the page draws for each game.
    pub seed: Option<u64>,
    /// The longest thought about a move.
    pub movetime: Duration,
    /// Whether the next start will have another address, and so will not see the games that the browser keeps.
    pub is_address_temporary: bool,
}

/// Answers a question on the caller's thread, with a line of JSON for each result as it is found. A refusal is the line
/// `{"error": CAUSE}`. The `signals` stop a search that nobody listens to any more.
pub fn answer(
    route: &str,
    question: &[u8],
    options: &Options,
    session: &mut Session,
    signals: &Signals,
    send: &dyn Fn(&str),
) {
    // A search that was stopped has not found what it reports.
    let send = |answer: Json| _ = (!signals.is_stopped()).then(|| send(&answer.to_string()));
    *session.settings_mut() = Settings::default();
    if let Err(error) = dispatch(route, question, Searcher { options, session, signals, send: &send }) {
        send(json!({ "error": error.to_string() }));
    }
}

fn dispatch(route: &str, question: &[u8], mut searcher: Searcher) -> Result<()> {
    let options = searcher.options;
    (searcher.send)(match route {
        "options" => json!({
            "game": options.game,
            "level": options.level,
            "defaultLevel": words::DEFAULT_LEVEL,
            "isAddressTemporary": options.is_address_temporary,
            "families": families::families(),
        }),
        "view" => view::position(&from_slice(question)?)?,
        "threats" => view::threats(&from_slice(question)?)?,
        "tree" => view::tree(&from_slice(question)?),
        "edit" => json!(from_slice::<editor::Edit>(question)?.apply()?),
        "setup" => from_slice::<editor::SetUp>(question)?.into_tree()?,
        "import" => import::games(question)?,
        "export" => {
            from_slice::<Vec<_>>(question)?.into_iter().map(export::sgf).collect::<Result<String>>()?.into()
        }
        "lib" => from_slice::<RecordedGame>(question)?.to_lib().ok().into(),
        "notations" => json!(export::notations(&from_slice(question)?)),
        "move" => return searcher.choose(&from_slice(question)?),
        "hint" => return searcher.hint(&from_slice(question)?),
        "analysis" => return searcher.analyse(&from_slice(question)?),
        "win" => return searcher.find_win(&from_slice(question)?),
        "review" => return searcher.review(&from_slice(question)?),
        "attempt" => return searcher.judge(&from_slice(question)?),
        _ => bail!("there is no such request"),
    });
    Ok(())
}
