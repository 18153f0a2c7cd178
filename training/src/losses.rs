//! What one position's losses make of the network's outputs, as `lessons.py` defines them.

const TAIL: f32 = 0.1;
const WIDEST_MARGIN: f32 = 5.0;
const LEAST_MARGIN: f32 = 0.2;
const STEEPNESS: f32 = 4.0;
const ERROR_POWER: f32 = 2.5;

/// A number for each loss: `value`, `error`, `policy`, `optimism` and `margins`.
pub type ByLoss = [f32; 5];

/// What one position teaches of the value and the margins. `shares` are what its losses count in the total.
pub struct Aim {
    pub target: f32,
    pub score: f32,
    pub shares: ByLoss,
}

pub struct Marks {
    /// Those of the policy are still to be multiplied by its divergence.
    losses: ByLoss,
    /// The slopes of the total by the value and by the two margins.
    pub slopes: [f32; 3],
    /// What the policy's divergence counts in the total.
    pub policy_share: f32,
}

impl Aim {
    pub fn mark(&self, [value, fall, rise]: [f32; 3]) -> Marks {
        let [value_share, error_share, policy_share, optimism_share, margin_share] = self.shares;
        let (target, chance) = (self.target, sigmoid(value));
        let value_loss = divergence(target, chance.ln()) + divergence(1.0 - target, chance.ln() - value);
        let error = chance - target;
        let raised = error * error.abs().powf(ERROR_POWER - 2.0);
        let value_slope = value_share * error + error_share * ERROR_POWER * raised * chance * (1.0 - chance);

        let [searched, played] = [self.score, (target / (1.0 - target)).ln()]
            .map(|logit| (logit - value).clamp(-WIDEST_MARGIN, WIDEST_MARGIN));
        let change = (searched + played) / 2.0;
        let surprise = change / rise.max(LEAST_MARGIN);
        let optimism = sigmoid(STEEPNESS * (surprise - 1.0));

        let spares = [fall + change, rise - change];
        let tilts = spares.map(|spare| if spare > 0.0 { TAIL } else { TAIL - 1.0 });
        Marks {
            losses: [value_loss, error * raised, 1.0, optimism, tilts[0] * spares[0] + tilts[1] * spares[1]],
            slopes: [value_slope, margin_share * tilts[0], margin_share * tilts[1]],
            policy_share: policy_share + optimism_share * optimism,
        }
    }
}

impl Marks {
    pub fn losses(&self, policy_divergence: f32) -> ByLoss {
        let [value, error, policy, optimism, margins] = self.losses;
        [value, error, policy * policy_divergence, optimism * policy_divergence, margins]
    }
}

/// One outcome's term of the Kullback-Leibler divergence.
pub fn divergence(chance: f32, log_guess: f32) -> f32 {
    if chance > 0.0 { chance * (chance.ln() - log_guess) } else { 0.0 }
}

fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}
