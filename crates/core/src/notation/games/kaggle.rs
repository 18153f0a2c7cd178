//! An episode of Kaggle's ConnectX. Its boards belong to one agent's view, so the game is read from the actions.

use serde::Deserialize;
use serde_json::Value as Json;

use super::recorded::{RecordedGame, player_name};
use crate::game::{Game, Outcome, Player, Position, Rule, excerpt};
use crate::notation::error::{NotationError, refuse};

#[derive(Deserialize)]
pub(super) struct Episode {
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

impl Episode {
    pub fn into_game(self) -> Result<RecordedGame, NotationError> {
        let size =
            |key: &str, usual: usize| self.configuration[key].as_f64().map_or(usual, |size| size as usize);
        let mut position = Position::new(Game::new(
            size("columns", 7),
            size("rows", 6),
            size("inarow", 4),
            true,
            Rule::Freestyle,
        )?);
        let (mut result, mut forfeit) = (None, None);
        // The first step is the empty board. In each later one, the action of the agent who waits is a dummy.
        for (step, number) in self.steps.iter().skip(1).zip(1..) {
            let mover = position.to_move();
            let AgentStep { action, status, .. } = &step[mover as usize];
            let status = status.to_lowercase();
            if ["invalid", "error", "timeout"].iter().any(|fault| status.starts_with(fault)) {
                (result, forfeit) =
                    (Some(Outcome::Win(!mover)), Some(format!("the status '{}'", excerpt(&status))));
                break;
            }
            let Some(column) = action.as_f64().filter(|column| column.fract() == 0.0 && *column >= 0.0)
            else {
                refuse!("step {number}: the action '{}' is not a column", excerpt(&action.to_string()));
            };
            let played = position.drop_in(column as usize).and_then(|played| position.push(played));
            played.map_err(|cause| NotationError::from(cause).at(format_args!("step {number}")))?;
        }
        let by_reward = self.steps.last().filter(|[x, o]| x.reward != o.reward);
        let result =
            result
                .or(by_reward
                    .map(|[x, o]| Outcome::Win(if x.reward > o.reward { Player::X } else { Player::O })));
        let names = [0, 1].map(|seat| player_name(self.info["TeamNames"][seat].as_str()?));
        Ok(RecordedGame { names, result, forfeit, ..RecordedGame::new(&position) })
    }
}
