//! A proof as its JSON has it. `docs/proofs.md` describes the format.

use serde::{Deserialize, Serialize};

use super::error::ProofError;
use crate::game::{Game, excerpt};

const FORMAT: &str = "inarow-proof";
const VERSION: u64 = 1;

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub(super) struct ProofDocument {
    pub game: String,
    pub position: String,
    pub result: String,
    pub strategies: Vec<Strategy>,
}

/// How one player wins, or at least does not lose. Play starts at the first node.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub(super) struct Strategy {
    pub player: char,
    pub nodes: Vec<ProofNode>,
}

/// One position. At the player's turn it has `move` or `finish`, and at the opponent's `replies` or `otherwise`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ProofNode {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub r#move: Option<String>,
    /// The node after `move`, unless that ends the game.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next: Option<usize>,
    /// Fours that win.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub finish: Option<Vec<String>>,
    /// Moves of the opponent's, each with the node after it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub replies: Vec<(String, usize)>,
    /// Fours that win after any other reply.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub otherwise: Option<Vec<String>>,
}

impl ProofDocument {
    pub fn read(json: &str) -> Result<Self, ProofError> {
        #[derive(Deserialize)]
        struct Label {
            format: String,
            version: u64,
            #[serde(default)]
            passes: bool,
        }
        let malformed = |error| ProofError::Malformed(format!("it is not a JSON proof: {error}"));
        let json = json.trim_start_matches('\u{feff}');
        // The label comes first, as another version may differ in all else.
        match serde_json::from_str(json).map_err(malformed)? {
            Label { format, .. } if format != FORMAT => Err(ProofError::Malformed(format!(
                "its format is '{}'; expected '{FORMAT}'",
                excerpt(&format)
            ))),
            Label { passes: true, .. } => Err(ProofError::Malformed(
                "it allows passes, and this program checks only proofs without them".into(),
            )),
            Label { version: VERSION, .. } => serde_json::from_str(json).map_err(malformed),
            Label { version, .. } => Err(ProofError::Malformed(format!(
                "it is a proof of version {version}, and this program reads version {VERSION}"
            ))),
        }
    }

    /// A node to a line, so that a text editor finds one by its number.
    pub fn write(&self) -> String {
        let [game, position, result] = [&self.game, &self.position, &self.result].map(to_json);
        let write = |Strategy { player, nodes }: &Strategy| {
            let nodes: Vec<String> = nodes.iter().map(|node| format!("\n{}", to_json(node))).collect();
            format!("\n{{\"player\":\"{player}\",\"nodes\":[{}\n]}}", nodes.join(","))
        };
        let strategies = self.strategies.iter().map(write).collect::<Vec<_>>().join(",");
        // Renju is played with passes and without, and the value may differ.
        let passes = if self.game.parse().is_ok_and(Game::has_fouls) { r#","passes":false"# } else { "" };
        let label = format!(r#""format":"{FORMAT}","version":{VERSION}{passes}"#);
        format!(
            r#"{{{label},"game":{game},"position":{position},"result":{result},"strategies":[{strategies}]}}"#
        ) + "\n"
    }
}

fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("a proof has only text for keys")
}
