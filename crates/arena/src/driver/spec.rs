//! An engine as the user described it.

use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use clap::ValueEnum;
use inarow_core::framework::{Limits, Signals};
use inarow_core::game::excerpt;

use super::failure::Failure;
use super::own_program::OwnProgram;
use super::process::Process;
use super::protocol::{Protocol, Spelling};
use crate::limit;

const KEYS: &str = "name, option.NAME, tc, movetime, depth, nodes, dir, protocol or moves";

/// How to start an engine and speak to it.
#[derive(Clone, Debug, Default)]
pub struct EngineSpec {
    /// As typed.
    pub(crate) command: String,
    program: PathBuf,
    arguments: Vec<String>,
    directory: Option<PathBuf>,
    pub(crate) name: Option<String>,
    /// Detected if absent.
    pub protocol: Option<Protocol>,
    pub spelling: Option<Spelling>,
    /// Names and values.
    pub(crate) options: Vec<(String, String)>,
    pub limits: Limits,
    /// The longest wait for any answer that no clock bounds.
    pub(crate) timeout: Duration,
    /// How long a new process gets for its first answer, where it may have none to give.
    pub(crate) first_words: Duration,
    /// Whether a Gomocup brain is spared the question for its name.
    pub(crate) skips_about: bool,
}

impl EngineSpec {
    /// Splits `command` into words as the system's shell would, but expands nothing. A file's name is taken whole, and
    /// `None` is the engine in this very program. Each of `options` is `NAME=VALUE`.
    pub fn new(command: Option<&str>, timeout: Duration, options: &[String]) -> Result<Self> {
        let mut spec = Self { timeout, first_words: Duration::from_secs(10), ..Self::default() };
        options.iter().try_for_each(|option| spec.set_option(option))?;
        let Some(command) = command else {
            let OwnProgram { path: program, arguments } =
                OwnProgram::find().context("cannot find our program")?;
            let protocol = Some(Protocol::Inarow);
            return Ok(Self { command: "inarow".into(), program, arguments, protocol, ..spec });
        };
        spec.arguments = match command {
            _ if Path::new(command).is_file() => vec![command.into()],
            // There a backslash is part of a path, and only double quotes group words.
            _ if cfg!(windows) => winsplit::split(command),
            _ => shell_words::split(command).with_context(|| format!("bad engine command '{command}'"))?,
        };
        ensure!(spec.arguments.first().is_some_and(|word| !word.is_empty()), "the engine command is empty");
        spec.program = spec.arguments.remove(0).into();
        if spec.program.components().count() > 1 {
            // Systems disagree on whether a relative path starts from the child's directory.
            spec.program = path::absolute(spec.program)?;
        }
        let is_brain = spec.program_name().to_ascii_lowercase().starts_with("pbrain-");
        Ok(Self { command: command.into(), protocol: is_brain.then_some(Protocol::Gomocup), ..spec })
    }

    /// Puts the engine's own settings, each `KEY=VALUE`, in place of those that all engines have.
    pub fn customise<'a>(&mut self, settings: impl IntoIterator<Item = &'a String>) -> Result<()> {
        let mut limits = Vec::new();
        for setting in settings {
            let invalid = format!("invalid setting '{setting}' for '--engine {}'", self.command);
            limits.extend(self.set(setting).context(invalid)?);
        }
        ensure!(limits.len() <= 1, "an engine takes only one of tc, movetime, depth and nodes");
        self.limits = limits.pop().unwrap_or(self.limits.clone());
        Ok(())
    }

    /// Applies a setting, or returns it if it is a limit.
    fn set(&mut self, setting: &str) -> Result<Option<Limits>> {
        let (key, value) = setting.split_once('=').with_context(|| {
            format!("expected KEY=VALUE with a key of {KEYS}; a command of several words needs quotes")
        })?;
        match key.to_ascii_lowercase().as_str() {
            "name" => {
                ensure!(
                    !value.trim().is_empty() && !value.contains(char::is_control),
                    "expected a name on one line"
                );
                self.name = Some(value.trim().into());
            }
            "dir" => {
                ensure!(Path::new(value).is_dir(), "there is no such directory");
                self.directory = Some(value.into());
            }
            "protocol" => self.protocol = Some(choice(value)?),
            "moves" => self.spelling = Some(choice(value)?),
            key if key.starts_with("option.") => self.set_option(&setting["option.".len()..])?,
            key => {
                return limit::named(key, value)
                    .with_context(|| format!("unknown key; expected {KEYS}"))?
                    .map(Some);
            }
        }
        Ok(None)
    }

    /// Adds an option, in place of any earlier one of that name.
    fn set_option(&mut self, text: &str) -> Result<()> {
        let (name, value) = text.split_once('=').unwrap_or_default();
        // A line break would smuggle in a command.
        ensure!(
            !name.trim().is_empty() && !text.contains(char::is_control),
            "bad option '{}'; expected NAME=VALUE on one line, such as Hash=128",
            excerpt(text)
        );
        self.options.retain(|(earlier, _)| !earlier.eq_ignore_ascii_case(name.trim()));
        self.options.push((name.trim().into(), value.trim().into()));
        Ok(())
    }

    pub(super) fn program_name(&self) -> String {
        self.program.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub(crate) fn spawn(&self, signals: &Signals) -> Result<Process, Failure> {
        let mut command = Command::new(&self.program);
        command.args(&self.arguments).current_dir(self.directory.as_deref().unwrap_or(Path::new(".")));
        let process = Process::spawn(&mut command, self.timeout, signals);
        process.map_err(|error| Failure::Unstartable(self.command.clone(), error))
    }
}

fn choice<T: ValueEnum>(word: &str) -> Result<T> {
    let values = T::value_variants().iter().filter_map(T::to_possible_value);
    let names: Vec<String> = values.map(|value| value.get_name().into()).collect();
    T::from_str(word, true).map_err(|_| anyhow!("expected one of {}", names.join(", ")))
}
