//! The search's tunable numbers; `selectivity.rs` has the formulas.
//!
//! Margins suit one evaluation, so there are two sets. With the Cargo feature `tuning` each number is also an option,
//! for `python -m training tune`.

#[cfg(feature = "tuning")]
use std::ops::RangeInclusive;
#[cfg(feature = "tuning")]
use std::sync::Mutex;

/// A depth, in fractions of a ply.
pub(super) type Depth = i32;
pub(super) const PLY: Depth = 16;

macro_rules! parameters {
    ($($name:ident: $linear:literal, $network:literal, $range:expr;)*) => {
        #[derive(Clone, Copy)]
        pub(super) struct Parameters {
            $(pub $name: i32,)*
        }

        const DEFAULTS: [Parameters; 2] = [Parameters { $($name: $linear,)* }, Parameters { $($name: $network,)* }];

        #[cfg(feature = "tuning")]
        pub(crate) const TUNABLES: &[Tunable] = &[
            $(Tunable {
                name: concat!("linear.", stringify!($name)),
                default: $linear,
                range: $range,
                set: |value| tuned()[0].$name = value,
            },)*
            $(Tunable {
                name: concat!("network.", stringify!($name)),
                default: $network,
                range: $range,
                set: |value| tuned()[1].$name = value,
            },)*
        ];
    };
}

// Each line has the number for linear weights, that for a network, and the range to tune in.
parameters! {
    // The depth that a table's score may lack, by its distance from the window.
    slack_per_100_cp: 0, 12, 0..=80;

    // Reverse futility pruning. A part of each of the network's margins, in 128ths, is added for each ply.
    futility_per_ply: 72, 1, 0..=200;
    futility_by_fall: 0, 33, 0..=128;
    futility_by_rise: 0, 6, 0..=64;
    futility_if_improving: 17, 30, 0..=150;
    // The higher, the less the later plies add. With 0 all add the same.
    futility_bend: 0, 16, 0..=32;
    // The sixteenths of its lead over beta that a pruned node does not claim.
    futility_damping: 0, 8, 0..=16;

    // Razoring, likewise.
    razor_depth: 22, 42, 0..=80;
    razor_base: 22, 22, 0..=200;
    razor_per_ply: 116, 20, 0..=300;
    razor_by_rise: 0, 36, 0..=128;

    // Late move pruning: by the move count in sixteenths, by the policy, and by the count while every move loses.
    moves_base: 40, 42, 16..=120;
    moves_per_ply: 31, 29, 4..=80;
    lag_base: 84, 90, 20..=200;
    lag_per_ply: 13, 23, 0..=40;
    losing_moves_base: 8, 9, 2..=20;
    losing_moves_per_ply: 2, 3, 0..=10;

    // Late move reductions.
    reduction_by_lateness: 10, 6, 0..=30;
    reduction_per_e_fold: 4, 7, 0..=30;
    reduction_at_cut_nodes: 29, 24, 0..=64;
    reduction_if_worsening: 3, 0, 0..=32;
    reduction_spared_in_pv: 16, 14, 0..=48;
    // The extension of a reduced move that beats alpha by far, and the reduction of a node each time that alpha rises.
    surprise_extension: 0, 12, 0..=24;
    reduction_as_alpha_rises: 0, 14, 0..=32;

    // Internal iterative reduction.
    iir_depth: 64, 64, 48..=160;
    iir_reduction: 21, 21, 0..=40;

    // The depth that a move takes up: as a reply to a four or to an open three, and by what the network says of its node.
    four_reply_cost: 3, 3, 0..=16;
    threat_reply_cost: 11, 12, 2..=24;
    cost_per_doubt: 0, 8, 0..=20;
    cost_by_shortfall: 0, 30, 0..=64;
    cost_by_calm: 0, 7, 0..=16;
    shortfall_cost_limit: 0, 24, 0..=64;

    // Singular extensions.
    singular_depth: 158, 320, 64..=400;
    singular_margin_per_ply: 4, 4, 1..=20;
    singular_extension: 16, 16, 0..=24;

    // The most that each history adds to a policy.
    history_weight: 32, 22, 0..=100;
    continuation_weight: 0, 54, 0..=120;

    // What mends the static evaluation: a stretch in 128ths where the margins are twice as wide as usual, the correction
    // histories, and with 1 a bound in the table.
    stretch_by_margins: 0, 12, 0..=40;
    correction_weight: 0, 56, 0..=160;
    stone_correction_weight: 0, 70, 0..=160;
    table_estimate: 0, 1, 0..=1;

    // Below this depth a node starts with its shortlist of moves.
    shortlist_depth: 0, 88, 0..=400;

    // Aspiration windows.
    aspiration: 31, 38, 8..=100;

    // The per cent of its usual time that an undecided move gets: at least, for each change of mind, and at most.
    time_base: 60, 59, 20..=120;
    time_per_change: 70, 140, 20..=240;
    time_limit: 200, 364, 100..=500;
    // How much of that depends on the share of the nodes that the other moves take.
    time_by_rivals: 0, 80, 0..=150;
}

impl Parameters {
    pub fn of(has_network: bool) -> Self {
        #[cfg(feature = "tuning")]
        let sets = *tuned();
        #[cfg(not(feature = "tuning"))]
        let sets = DEFAULTS;
        sets[usize::from(has_network)]
    }
}

/// A number as an option. It is set for the whole process.
#[cfg(feature = "tuning")]
pub(crate) struct Tunable {
    pub name: &'static str,
    pub default: usize,
    pub range: RangeInclusive<usize>,
    pub set: fn(i32),
}

#[cfg(feature = "tuning")]
fn tuned() -> impl std::ops::DerefMut<Target = [Parameters; 2]> {
    static TUNED: Mutex<[Parameters; 2]> = Mutex::new(DEFAULTS);
    TUNED.lock().expect("nothing panics with the lock")
}
