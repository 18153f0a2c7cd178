//! An episode of Kaggle's ConnectX, or of its Connect Four from OpenSpiel. The game is read from the actions.

use std::io::{BufRead, Read};

use serde::Deserialize;
use serde_json::Value as Json;

use super::blocks::until_fatal;
use super::recorded::{RecordedGame, player_name, read_word};
use crate::game::{Game, Outcome, Player, Position, Result, Rule, excerpt, refuse};

const LONGEST_EPISODE: u64 = 16 << 20;

#[derive(Deserialize)]
pub(super) struct Episode {
    name: Option<String>,
    #[serde(default)]
    configuration: Json,
    steps: Vec<[AgentStep; 2]>,
    #[serde(default)]
    info: Json,
}

#[derive(Deserialize)]
struct AgentStep {
    #[serde(default)]
    action: Json,
    #[serde(default)]
    status: String,
    reward: Option<f64>,
}

impl AgentStep {
    fn has_forfeited(&self) -> bool {
        ["invalid", "error", "timeout"].iter().any(|fault| self.status.to_lowercase().starts_with(fault))
    }
}

/// The episodes of a file, up to the first that is not JSON.
pub(super) fn episodes(mut source: impl BufRead) -> impl Iterator<Item = Result<RecordedGame>> {
    until_fatal(move || {
        let rest = source.by_ref().take(LONGEST_EPISODE);
        let episode = serde_json::Deserializer::from_reader(rest).into_iter().next().transpose();
        Ok(episode
            .map_err(|error| format!("not a Kaggle episode of up to 16 MB: {error}"))?
            .map(Episode::into_game))
    })
}

impl Episode {
    pub fn into_game(self) -> Result<RecordedGame> {
        // The first step is the empty board.
        let steps = self.steps.iter().skip(1);
        let given = self.info["initialActions"].as_array().map_or(&[][..], Vec::as_slice);
        let (sizes, k, actions): (_, _, Vec<&Json>) = match self.name.as_deref() {
            // The action of the agent who waits is a dummy.
            None | Some("connectx") => {
                let movers = steps.zip([0, 1].into_iter().cycle()).map(|(step, mover)| &step[mover]);
                let played = movers.take_while(|mover| !mover.has_forfeited());
                (&self.configuration, "inarow", played.map(|mover| &mover.action).collect())
            }
            Some("open_spiel_connect_four") => {
                let submitted = steps.flatten().map(|agent| &agent.action["submission"]);
                let submitted = given.iter().chain(submitted.filter(|action| action.is_u64())).collect();
                let applied = self.info["actionHistory"].as_array().map(|actions| actions.iter().collect());
                (&self.configuration["openSpielGameParameters"], "x_in_row", applied.unwrap_or(submitted))
            }
            Some(other) => refuse!(
                "the episode is of '{}'; expected connectx or open_spiel_connect_four",
                excerpt(other)
            ),
        };
        let size = |key: &str, usual: usize| sizes[key].as_f64().map_or(usual, |size| size as usize);
        let game = Game::new(size("columns", 7), size("rows", 6), size(k, 4), true, Rule::Freestyle)?;
        let mut recorded = RecordedGame::from_moves(Position::new(game), actions, |position, action| {
            read_word(position, action.to_string().trim_matches('"').trim_end_matches(".0"))
        })?;
        recorded.names = [0, 1].map(|seat| player_name(self.info["TeamNames"][seat].as_str()?));
        recorded.opening_plies = given.len();
        if let Some([x, o]) = self.steps.last() {
            // An agent at fault has no reward, which is less than any.
            let [x_score, o_score] = [x, o].map(|agent| (!agent.has_forfeited(), agent.reward));
            let winner = if x_score > o_score { Player::X } else { Player::O };
            recorded.result = (x_score != o_score).then_some(Outcome::Win(winner));
            let at_fault = [x, o].into_iter().find(|agent| agent.has_forfeited());
            recorded.forfeit =
                at_fault.map(|agent| format!("the status '{}'", excerpt(&agent.status.to_lowercase())));
        }
        Ok(recorded)
    }
}
