//! The options. An entry of `released` is everything that the protocol needs to announce, check and set one.

use std::fmt;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::cute_chess::{self, MoveStyle};
use super::state::UciState;
use crate::engine::Settings;
use crate::eval::read_network;
use crate::game::{Game, excerpt};
use crate::protocol::words::{choices, integer, look_up};
use crate::search::Algorithm;
#[cfg(feature = "tuning")]
use crate::search::{TUNABLES, Tunable};
use crate::solve::{DEFAULT_HASH_MB, MAX_HASH_MB, MAX_THREADS, read_book};

const ALGORITHMS: [(&str, Algorithm); 3] =
    [("tuned", Algorithm::Tuned), ("minimax", Algorithm::Minimax), ("alphabeta", Algorithm::AlphaBeta)];

/// UCI's spelling of an empty string.
const EMPTY: &str = "<empty>";

/// Cute Chess holds the bounds of a number in 32 bits.
const LARGEST_SPIN: usize = i32::MAX as usize;

/// Displays as the line that announces it.
pub(super) struct Declaration(&'static str, Kind);

enum Kind {
    Check {
        default: bool,
        set: fn(&mut UciState, bool),
    },
    Spin {
        default: usize,
        min: usize,
        max: usize,
        set: fn(&mut UciState, usize) -> Result<(), String>,
    },
    /// The first name is the default; `set` is given the place of the chosen one.
    Combo {
        names: Vec<&'static str>,
        set: fn(&mut UciState, usize),
    },
    /// Empty by default.
    Text {
        set: fn(&mut UciState, &str) -> Result<(), String>,
    },
    #[cfg(feature = "tuning")]
    Parameter(&'static Tunable),
}

pub(super) fn all() -> Vec<Declaration> {
    let options = released().into_iter();
    #[cfg(feature = "tuning")]
    let options = options.chain(TUNABLES.iter().map(|each| Declaration(each.name, Kind::Parameter(each))));
    options.collect()
}

fn released() -> Vec<Declaration> {
    let defaults = Settings::default();
    let spin = |name, default, min, max, set| Declaration(name, Kind::Spin { default, min, max, set });
    let check = |name, default, set| Declaration(name, Kind::Check { default, set });
    let combo = |name, names, set| Declaration(name, Kind::Combo { names, set });
    vec![
        spin("Hash", DEFAULT_HASH_MB, 1, MAX_HASH_MB, set_hash),
        spin("Threads", defaults.threads, 1, MAX_THREADS, |uci, count| {
            uci.engine.settings_mut().threads = count;
            Ok(())
        }),
        spin("MultiPV", defaults.multi_pv, 1, Game::MAX_SIDE.pow(2), |uci, count| {
            uci.engine.settings_mut().multi_pv = count;
            Ok(())
        }),
        check("OwnBook", defaults.own_book, |uci, is_on| uci.engine.settings_mut().own_book = is_on),
        Declaration("Book File", Kind::Text { set: set_book }),
        Declaration("EvalFile", Kind::Text { set: set_network }),
        spin("Move Overhead", defaults.move_overhead.as_millis() as usize, 0, 10_000, |uci, time| {
            uci.engine.settings_mut().move_overhead = Duration::from_millis(time as u64);
            Ok(())
        }),
        check("Ponder", false, |uci, is_on| uci.names_ponder_move = is_on),
        spin("Level", defaults.level.into(), 1, Settings::FULL_STRENGTH.into(), |uci, level| {
            uci.engine.settings_mut().level = level as u8;
            Ok(())
        }),
        spin("Seed", defaults.seed as usize, 0, LARGEST_SPIN, |uci, seed| {
            uci.engine.settings_mut().seed = seed as u64;
            Ok(())
        }),
        combo("Algorithm", ALGORITHMS.map(|(name, _)| name).into(), |uci, index| {
            uci.engine.settings_mut().algorithm = ALGORITHMS[index].1;
        }),
        check("Win Distance", defaults.win_distance, |uci, is_on| {
            uci.engine.settings_mut().win_distance = is_on
        }),
        combo(cute_chess::OPTION, [vec!["none"], cute_chess::variant_names()].concat(), |uci, index| {
            // Clients do not send an option's default, so that must be what is in force before they do.
            let variant = index.checked_sub(1).map(cute_chess::variant);
            uci.new_game(variant.unwrap_or(uci.engine.position().game()));
            uci.spelling = if variant.is_some() { MoveStyle::Drop } else { MoveStyle::Plain };
        }),
    ]
}

fn set_hash(uci: &mut UciState, megabytes: usize) -> Result<(), String> {
    match uci.engine.set_hash(megabytes) {
        in_use if in_use < megabytes => {
            Err(format!("a Hash of {megabytes} MB cannot be had; {in_use} MB is in use"))
        }
        _ => Ok(()),
    }
}

fn set_book(uci: &mut UciState, path: &str) -> Result<(), String> {
    let game = uci.engine.position().game();
    let book = (!path.is_empty()).then(|| read_book(Path::new(path), Some(game))).transpose();
    let book = book.map_err(|error| format!("cannot use '{}' as a book: {error}", excerpt(path)))?;
    uci.engine.settings_mut().book_file = book.map(Arc::new);
    Ok(())
}

fn set_network(uci: &mut UciState, path: &str) -> Result<(), String> {
    let network = (!path.is_empty()).then(|| read_network(Path::new(path))).transpose();
    let network = network.map_err(|error| format!("cannot use '{}' as a network: {error}", excerpt(path)))?;
    uci.engine.settings_mut().eval_file = network;
    // The tables hold the last network's scores.
    uci.engine.forget();
    Ok(())
}

pub(super) fn set(uci: &mut UciState, name: &str, value: &str) -> Result<(), String> {
    let options = all();
    let Some(Declaration(name, kind)) = options.iter().find(|option| option.0.eq_ignore_ascii_case(name))
    else {
        let known = choices(options.iter().map(|option| option.0));
        return Err(format!("unknown option '{}'; expected {known}", excerpt(name)));
    };
    let refusal = |expected: &str| match value {
        "" => format!("{name} needs a value; expected 'setoption name {name} value V' with {expected}"),
        _ => format!("bad value '{}' for {name}; expected {expected}", excerpt(value)),
    };
    let number_in = |min: usize, max: usize| {
        let number = integer(value).and_then(|number| usize::try_from(number).ok());
        let number = number.filter(|number| (min..=max).contains(number));
        number.ok_or_else(|| refusal(&format!("a number in {min}..{max}")))
    };
    match kind {
        Kind::Check { set, .. } => {
            let is_on = look_up(&[("true", true), ("false", false)], value);
            set(uci, is_on.ok_or_else(|| refusal("true or false"))?);
        }
        Kind::Spin { min, max, set, .. } => set(uci, number_in(*min, *max)?)?,
        #[cfg(feature = "tuning")]
        Kind::Parameter(Tunable { range, set, .. }) => set(number_in(*range.start(), *range.end())? as i32),
        Kind::Text { set } => set(uci, if value == EMPTY { "" } else { value })?,
        Kind::Combo { names, set } => {
            let index = names.iter().position(|name| name.eq_ignore_ascii_case(value));
            set(uci, index.ok_or_else(|| refusal(&choices(names.iter().copied())))?);
        }
    }
    Ok(())
}

impl fmt::Display for Declaration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "option name {} type ", self.0)?;
        match &self.1 {
            Kind::Check { default, .. } => write!(f, "check default {default}"),
            Kind::Spin { default, min, max, .. } => write!(f, "spin default {default} min {min} max {max}"),
            #[cfg(feature = "tuning")]
            Kind::Parameter(Tunable { default, range, .. }) => {
                write!(f, "spin default {default} min {} max {}", range.start(), range.end())
            }
            Kind::Text { .. } => write!(f, "string default {EMPTY}"),
            Kind::Combo { names, .. } => write!(f, "combo default {} var {}", names[0], names.join(" var ")),
        }
    }
}
