//! The arguments that say how to speak to one engine.

use inarow_arena::{EngineOption, EngineSpec, Protocol, Spelling};

#[derive(clap::Args)]
pub(super) struct DialectArgs {
    /// The engine's protocol [default: detected]
    #[arg(long, requires = "engine", ignore_case = true)]
    protocol: Option<Protocol>,
    /// How the engine spells moves [default: as its protocol does]
    #[arg(long, value_name = "SPELLING", requires = "engine", ignore_case = true)]
    moves: Option<Spelling>,
    /// Set an option of the engine
    #[arg(long, value_name = "NAME=VALUE", value_parser = EngineOption::parse)]
    option: Vec<EngineOption>,
}

impl DialectArgs {
    pub fn apply(&self, mut spec: EngineSpec) -> EngineSpec {
        spec.protocol = self.protocol.or(spec.protocol);
        spec.spelling = self.moves;
        self.option.iter().for_each(|option| spec.set(option.clone()));
        spec
    }
}
