//! What is expected of a move or a node, and how a node's follows from its moves'.

use std::f32::consts::{LN_2, LOG2_E};

use arrayvec::ArrayVec;

use crate::game::Game;

/// A refutation costs the sum of its parts less what they share. So the parts are summed to this power.
pub(super) const SHARING: f32 = 1.2;
/// A move that is half as likely to succeed must be 2 to this power times as cheap.
const CAUTION: f32 = 2.5;

/// For the side to move. A *cost* is the natural logarithm of a number of nodes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in super::super) struct Outlook {
    /// That he reaches the target.
    pub chance: f32,
    /// The cost of proving that, if he does.
    pub success: f32,
    /// The cost of refuting it, if he does not.
    pub failure: f32,
}

/// One for each safe move, from the left.
pub(in super::super) type Outlooks = ArrayVec<Outlook, { Game::MAX_SIDE }>;

impl Outlook {
    /// It stands for the cost of what cannot happen, and has no weight.
    const NEVER: f32 = 0.0;
    /// Of the move before a root, which is dear enough for any plan.
    pub const UNKNOWN: Self = Self { chance: 0.5, success: 99.0, failure: 99.0 };

    pub fn known(succeeds: bool, cost: f32) -> Self {
        let [success, failure] = if succeeds { [cost, Self::NEVER] } else { [Self::NEVER, cost] };
        Self { chance: succeeds.into(), success, failure }
    }

    /// From the network's outputs.
    #[inline(always)]
    pub fn new([logit, success, failure]: [f32; 3]) -> Self {
        Self { chance: 1.0 / (1.0 + exp(-logit)), success, failure }
    }

    /// Of a node with these moves.
    #[inline(always)]
    pub fn of(moves: &[Self]) -> Self {
        let chance = moves.iter().map(|each| each.chance).fold(0.0, f32::max);
        let least = moves.iter().map(|each| each.price()).fold(f32::MAX, f32::min);
        let all: f32 = moves.iter().map(|each| exp(SHARING * each.failure)).sum();
        let success = least - Self { chance, success: 0.0, failure: 0.0 }.price();
        Self { chance, success: success.max(0.0), failure: ln(all) / SHARING }
    }

    /// For the other side.
    pub fn flipped(self) -> Self {
        Self { chance: 1.0 - self.chance, success: self.failure, failure: self.success }
    }

    /// The move with the lowest is best tried first.
    #[inline(always)]
    pub fn price(self) -> f32 {
        self.success - CAUTION * ln(self.chance + 1e-6)
    }

    /// The cost of finding out.
    pub fn cost(self) -> f32 {
        self.chance * self.success + (1.0 - self.chance) * self.failure
    }

    /// Moves by `share` of the way to `other`. Each cost counts by the chance that it is paid.
    #[inline(always)]
    pub fn towards(self, other: Self, share: f32) -> Self {
        let mean = |[own, others]: [f32; 2], chances: [f32; 2]| {
            let (kept, taken) = ((1.0 - share) * (chances[0] + 1e-3), share * (chances[1] + 1e-3));
            (kept * own + taken * others) / (kept + taken)
        };
        Self {
            chance: self.chance + share * (other.chance - self.chance),
            success: mean([self.success, other.success], [self.chance, other.chance]),
            failure: mean([self.failure, other.failure], [1.0 - self.chance, 1.0 - other.chance]),
        }
    }
}

/// A float's bits are nearly its logarithm. A parabola of this height mends the rest to within 1%.
const BULGE: f32 = 0.343;
const MANTISSA: f32 = (1 << 23) as f32;

/// Quick, and the same on every platform. `power` is taken as within ±80.
#[inline(always)]
pub(super) fn exp(power: f32) -> f32 {
    let bits = ((power.clamp(-80.0, 80.0) * LOG2_E + 127.0) * MANTISSA) as i32;
    let fraction = (bits & 0x7f_ffff) as f32 / MANTISSA;
    f32::from_bits((bits - (BULGE * MANTISSA * fraction * (1.0 - fraction)) as i32) as u32)
}

/// Likewise, of a positive number.
#[inline(always)]
pub(super) fn ln(number: f32) -> f32 {
    let bits = number.to_bits() as i32;
    let fraction = (bits & 0x7f_ffff) as f32 / MANTISSA;
    (((bits >> 23) - 127) as f32 + fraction + BULGE * fraction * (1.0 - fraction)) * LN_2
}

/// Likewise, of a positive `base`.
pub(in super::super) fn power(base: f32, exponent: f32) -> f32 {
    exp(exponent * ln(base))
}
