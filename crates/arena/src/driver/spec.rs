//! How to start an engine and speak to it.

use std::fmt;
use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;

use super::failure::Failure;
use super::halt::Halt;
use super::own_program::OwnProgram;
use super::process::Process;
use super::transcript::Transcript;
use inarow_core::game::{Game, Move, MoveError, Position, excerpt};

/// The protocols that we can drive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Protocol {
    Inarow,
    Uci,
    Ugi,
    Gomocup,
}

impl Protocol {
    /// Refuses a game that the protocol cannot express.
    pub fn check(self, game: Game) -> Result<()> {
        ensure!(
            self != Self::Gomocup || !game.has_gravity() && game.k() == 5,
            "Gomocup has only five in a row without gravity, not {game}"
        );
        Ok(())
    }

    pub fn has_swap2(self) -> bool {
        matches!(self, Self::Inarow | Self::Gomocup)
    }

    /// The command that ends an engine.
    pub fn farewell(self) -> &'static str {
        if self == Self::Gomocup { "END" } else { "quit" }
    }
}

impl fmt::Display for Protocol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.to_possible_value().expect("no protocol is skipped").get_name())
    }
}

/// How an engine spells moves, which UGI leaves open.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Spelling {
    /// A column from 0 with gravity, else a cell
    Inarow,
    /// A column from 1 with gravity, else a cell
    Pons,
    /// The cell on which the stone ends up: d1
    Cells,
    /// As Cute Chess: P@d1
    Drops,
}

impl Spelling {
    pub(super) fn write(self, position: &Position, played: Move) -> String {
        match self {
            Self::Pons if position.game().has_gravity() => (played.cell().column() + 1).to_string(),
            Self::Inarow | Self::Pons => played.to_string(),
            Self::Cells => played.cell().to_string(),
            Self::Drops => format!("P@{}", played.cell()),
        }
    }

    pub(super) fn read(self, position: &Position, word: &str) -> Result<Move, MoveError> {
        match word.parse::<i32>() {
            Ok(column) if self == Self::Pons => position.parse_move(&column.saturating_sub(1).to_string()),
            _ => position.parse_move(word),
        }
    }
}

/// An option of the engine's own, such as `Hash=128`.
#[derive(Clone, Debug)]
pub struct EngineOption {
    pub name: String,
    pub value: String,
}

impl EngineOption {
    pub fn parse(text: &str) -> Result<Self> {
        let (name, value) = text.split_once('=').unwrap_or_default();
        // A line break would smuggle in a command.
        ensure!(
            !name.trim().is_empty() && !text.contains(char::is_control),
            "bad option '{}'; expected NAME=VALUE on one line, such as Hash=128",
            excerpt(text)
        );
        Ok(Self { name: name.trim().into(), value: value.trim().into() })
    }
}

/// An engine as the user described it.
#[derive(Clone, Debug)]
pub struct EngineSpec {
    /// As typed.
    pub command: String,
    program: PathBuf,
    arguments: Vec<String>,
    pub directory: Option<PathBuf>,
    /// Detected if absent.
    pub protocol: Option<Protocol>,
    pub spelling: Option<Spelling>,
    pub options: Vec<EngineOption>,
    /// The longest wait for any answer that no clock bounds.
    pub timeout: Duration,
    /// How long a new process gets for its first answer, where it may have none to give.
    pub first_words: Duration,
    /// Whether a Gomocup brain is asked for its name.
    pub asks_about: bool,
    /// Where to keep the lines exchanged.
    pub transcript: Option<Transcript>,
}

impl EngineSpec {
    /// Splits `command` into words as the system's shell would, but expands nothing. A file's name is taken whole.
    pub fn new(command: &str, timeout: Duration) -> Result<Self> {
        let mut words = if Path::new(command).is_file() {
            vec![command.to_string()]
        } else {
            split_command(command, cfg!(windows))?
        };
        ensure!(words.first().is_some_and(|word| !word.is_empty()), "the engine command is empty");
        let mut program = PathBuf::from(words.remove(0));
        if program.components().count() > 1 {
            // Systems disagree on whether a relative path starts from the child's directory.
            program = path::absolute(program)?;
        }
        Ok(Self::of(command, program, words, timeout))
    }

    /// The engine in this very program.
    pub fn own(timeout: Duration) -> Result<Self> {
        let OwnProgram { path, arguments } = OwnProgram::find().context("cannot find our own program")?;
        Ok(Self { protocol: Some(Protocol::Inarow), ..Self::of("inarow", path, arguments, timeout) })
    }

    fn of(command: &str, program: PathBuf, arguments: Vec<String>, timeout: Duration) -> Self {
        let (command, options) = (command.into(), Vec::new());
        Self {
            command,
            program,
            arguments,
            directory: None,
            protocol: None,
            spelling: None,
            options,
            timeout,
            first_words: Duration::from_secs(10),
            asks_about: true,
            transcript: None,
        }
    }

    /// Adds an option, in place of any earlier one of that name.
    pub fn set(&mut self, option: EngineOption) {
        self.options.retain(|earlier| !earlier.name.eq_ignore_ascii_case(&option.name));
        self.options.push(option);
    }

    pub(super) fn program_name(&self) -> String {
        self.program.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// The protocol, if the user or the program's name gives it.
    pub fn stated_protocol(&self) -> Option<Protocol> {
        let is_brain = self.program_name().to_ascii_lowercase().starts_with("pbrain-");
        self.protocol.or(is_brain.then_some(Protocol::Gomocup))
    }

    /// Loading takes longer than answering, so a short time-out does not apply to it.
    pub(super) fn start_timeout(&self) -> Duration {
        self.timeout.max(self.first_words)
    }

    pub fn spawn(&self, halt: &Halt) -> Result<Process, Failure> {
        let mut command = Command::new(&self.program);
        command.args(&self.arguments);
        if let Some(directory) = &self.directory {
            command.current_dir(directory);
        }
        Process::spawn(command, self.transcript.clone(), halt)
            .map_err(|error| Failure::Unstartable(self.command.clone(), error))
    }
}

/// On Windows a backslash is part of a path, and only double quotes group words.
fn split_command(command: &str, as_on_windows: bool) -> Result<Vec<String>> {
    if as_on_windows {
        return Ok(winsplit::split(command));
    }
    shell_words::split(command).with_context(|| format!("bad engine command '{command}'"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_are_split_by_the_platforms_own_rules() {
        let command = r#"engines\new.exe --game "connect4 9x6" "C:\My Books\a.book""#;
        assert_eq!(
            split_command(command, true).unwrap(),
            [r"engines\new.exe", "--game", "connect4 9x6", r"C:\My Books\a.book"]
        );
        assert_eq!(
            split_command(r"my\ engine --game 'connect4 9x6'", false).unwrap(),
            ["my engine", "--game", "connect4 9x6"]
        );
    }
}
