//! What several commands take in: a position, a file, an engine.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use inarow_arena::{EngineSpec, Protocol, Spelling};
use inarow_core::game::Game;
use inarow_core::notation::Notation;

#[derive(clap::Args, Clone, Copy)]
pub(super) struct NotationArgs {
    /// The game: NAME [WxH] [k K] [rule R]
    #[arg(long, value_name = "SPEC", default_value = "connect4")]
    pub game: Game,
    /// How a position is spelt
    #[arg(long, default_value = "moves", ignore_case = true)]
    pub notation: Notation,
}

/// How to speak to one engine.
#[derive(clap::Args)]
pub(super) struct DialectArgs {
    /// The engine's protocol [default: detected]
    #[arg(long, requires = "engine", ignore_case = true)]
    protocol: Option<Protocol>,
    /// How the engine spells moves [default: as its protocol does]
    #[arg(long, value_name = "SPELLING", requires = "engine", ignore_case = true)]
    moves: Option<Spelling>,
    /// Set an option of the engine
    #[arg(long, value_name = "NAME=VALUE")]
    option: Vec<String>,
}

impl DialectArgs {
    /// With no `command`, it is the engine in this program.
    pub fn engine(&self, command: Option<&str>, timeout: Duration) -> Result<EngineSpec> {
        let mut spec = EngineSpec::new(command, timeout, &self.option)?;
        (spec.protocol, spec.spelling) = (self.protocol.or(spec.protocol), self.moves);
        Ok(spec)
    }
}

/// A file, or standard input for `-`; and its name for messages.
pub(super) fn open_input(path: &Path) -> Result<(Box<dyn Read + Send>, String)> {
    if path == Path::new("-") {
        return Ok((Box::new(io::stdin()), "standard input".into()));
    }
    let file = File::open(path).with_context(|| format!("cannot open '{}'", path.display()))?;
    Ok((Box::new(file), path.display().to_string()))
}

/// Shows a wrong name before any work is done. A named pipe can be opened only once, so it is left alone.
pub(super) fn check_files(paths: &[PathBuf]) -> Result<()> {
    for path in paths.iter().filter(|path| path.is_file() || path.is_dir() || !path.exists()) {
        ensure!(!path.is_dir(), "'{}' is a folder; name the files in it", path.display());
        open_input(path)?;
    }
    Ok(())
}
