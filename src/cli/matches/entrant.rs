//! One engine's own settings.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};
use clap::ValueEnum;

use inarow_arena::{EngineOption, Entrant, Limit, Protocol, Spelling};

const KEYS: &str = "name, option.NAME, tc, movetime, depth, nodes, dir, protocol or moves";

/// One `KEY=VALUE`.
#[derive(Clone)]
pub enum Setting {
    Name(String),
    Option(EngineOption),
    Limit(Limit),
    Directory(PathBuf),
    Protocol(Protocol),
    Spelling(Spelling),
}

impl Setting {
    pub fn parse(text: &str) -> Result<Self> {
        let (key, value) =
            text.split_once('=').with_context(|| format!("expected KEY=VALUE with a key of {KEYS}"))?;
        Ok(match key.to_ascii_lowercase().as_str() {
            "name" => {
                ensure!(
                    !value.trim().is_empty() && !value.contains(char::is_control),
                    "expected a name on one line"
                );
                Self::Name(value.trim().into())
            }
            "dir" => {
                ensure!(PathBuf::from(value).is_dir(), "there is no such directory");
                Self::Directory(value.into())
            }
            "protocol" => Self::Protocol(choice(value)?),
            "moves" => Self::Spelling(choice(value)?),
            key if key.starts_with("option.") => Self::Option(EngineOption::parse(&text["option.".len()..])?),
            key => Self::Limit(
                Limit::named(key, value).with_context(|| format!("unknown key; expected {KEYS}"))??,
            ),
        })
    }
}

/// Puts an engine's own settings in place of those that all have.
pub fn customise(mut entrant: Entrant, settings: &[Setting]) -> Result<Entrant> {
    let limits = settings.iter().filter(|setting| matches!(setting, Setting::Limit(_))).count();
    ensure!(limits <= 1, "an engine takes only one of tc, movetime, depth and nodes");
    for setting in settings.iter().cloned() {
        match setting {
            Setting::Name(name) => entrant.name = Some(name),
            Setting::Option(option) => entrant.spec.set(option),
            Setting::Limit(limit) => entrant.limit = limit,
            Setting::Directory(directory) => entrant.spec.directory = Some(directory),
            Setting::Protocol(protocol) => entrant.spec.protocol = Some(protocol),
            Setting::Spelling(spelling) => entrant.spec.spelling = Some(spelling),
        }
    }
    Ok(entrant)
}

fn choice<T: ValueEnum>(word: &str) -> Result<T> {
    T::from_str(word, true).map_err(|_| {
        let values = T::value_variants().iter().filter_map(T::to_possible_value);
        anyhow!(
            "expected one of {}",
            values.map(|value| value.get_name().to_string()).collect::<Vec<_>>().join(", ")
        )
    })
}
