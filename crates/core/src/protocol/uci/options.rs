//! The options. An entry of `all` is everything that the protocol needs to announce, check and set one.

use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::{Doubt, Uci};
use crate::engine::Settings;
use crate::eval::Network;
use crate::game::{Game, Result, choices, excerpt, refuse, spaced, split_word};
use crate::notation::cute_chess_variants;
use crate::protocol::words::{integer, split_at_keyword};
use crate::search::Algorithm;
use crate::solve::{DEFAULT_HASH_MB, MAX_HASH_MB, MAX_THREADS, read_book};

const ALGORITHMS: [(&str, Algorithm); 3] =
    [("tuned", Algorithm::Tuned), ("minimax", Algorithm::Minimax), ("alphabeta", Algorithm::AlphaBeta)];

const VARIANT: &str = "UCI_Variant";

/// UCI's spelling of an empty string.
const EMPTY: &str = "<empty>";

/// Cute Chess holds the bounds of a number in 32 bits.
const LARGEST_SPIN: usize = i32::MAX as usize;

/// Sets an option, or says what kind of value was expected.
type Set = Box<dyn Fn(&mut Uci, &str) -> Result<(), String>>;

struct Declaration {
    name: &'static str,
    /// The type, the default and the range, as they are announced.
    kind: String,
    set: Set,
}

fn spin(
    name: &'static str,
    default: usize,
    range: RangeInclusive<usize>,
    set: impl Fn(&mut Uci, usize) + 'static,
) -> Declaration {
    let (min, max) = range.clone().into_inner();
    let set: Set = Box::new(move |uci, value| {
        let number =
            integer(value).and_then(|number| number.try_into().ok()).filter(|number| range.contains(number));
        number.map(|number| set(uci, number)).ok_or(format!("a number in {min}..{max}"))
    });
    Declaration { name, kind: format!("spin default {default} min {min} max {max}"), set }
}

fn check(name: &'static str, default: bool, set: fn(&mut Uci, bool)) -> Declaration {
    Declaration {
        kind: format!("check default {default}"),
        ..combo(name, vec![("true", true), ("false", false)], set)
    }
}

/// The first choice is the default.
fn combo<T: Copy + 'static>(
    name: &'static str,
    known: Vec<(&'static str, T)>,
    set: fn(&mut Uci, T),
) -> Declaration {
    let kind = format!(
        "combo default {} {}",
        known[0].0,
        spaced(known.iter().map(|(word, _)| format!("var {word}")))
    );
    let set: Set = Box::new(move |uci, value| {
        let chosen = known.iter().find(|(word, _)| word.eq_ignore_ascii_case(value));
        chosen
            .map(|&(_, choice)| set(uci, choice))
            .ok_or_else(|| choices(known.iter().map(|&(word, _)| word)))
    });
    Declaration { name, kind, set }
}

/// `what` says what the file is to hold. By default there is none.
fn file(
    name: &'static str,
    what: &'static str,
    set: fn(&mut Uci, Option<&Path>) -> Result<()>,
) -> Declaration {
    let set: Set = Box::new(move |uci, path| {
        if let Err(error) = set(uci, (!["", EMPTY].contains(&path)).then(|| Path::new(path))) {
            uci.complain(format!("cannot use '{}' as {what}: {error}", excerpt(path)));
        }
        Ok(())
    });
    Declaration { name, kind: format!("string default {EMPTY}"), set }
}

fn all() -> Vec<Declaration> {
    let Settings { threads, multi_pv, own_book, move_overhead, level, seed, win_distance, .. } =
        Settings::default();
    // Clients do not send an option's default, so that must be what is in force before they do.
    let variants =
        [("none", None)].into_iter().chain(cute_chess_variants().map(|(name, game)| (name, Some(game))));
    let options = [
        spin("Hash", DEFAULT_HASH_MB, 1..=MAX_HASH_MB, set_hash),
        spin("Threads", threads, 1..=MAX_THREADS, |uci, count| uci.settings().threads = count),
        spin("MultiPV", multi_pv, 1..=Game::MAX_SIDE.pow(2), |uci, count| uci.settings().multi_pv = count),
        check("OwnBook", own_book, |uci, is_on| uci.settings().own_book = is_on),
        file("Book File", "a book", set_book),
        file("EvalFile", "a network", set_network),
        spin("Move Overhead", move_overhead.as_millis() as usize, 0..=10_000, |uci, time| {
            uci.settings().move_overhead = Duration::from_millis(time as u64);
        }),
        check("Ponder", false, |uci, is_on| uci.names_ponder_move = is_on),
        spin("Level", level.into(), 0..=Settings::FULL_STRENGTH.into(), |uci, level| {
            uci.settings().level = level as u8;
        }),
        spin("Seed", seed as usize, 0..=LARGEST_SPIN, |uci, seed| uci.settings().seed = seed as u64),
        combo("Algorithm", ALGORITHMS.into(), |uci, algorithm| uci.settings().algorithm = algorithm),
        check("Win Distance", win_distance, |uci, is_on| uci.settings().win_distance = is_on),
        check("Random Opening", false, |uci, is_on| uci.opens_at_random = is_on),
        check("UCI_ShowWDL", false, |uci, is_on| uci.shows_chances = is_on),
        combo(VARIANT, variants.collect(), |uci, variant| {
            uci.new_game(variant.unwrap_or(uci.engine.position().game()));
            uci.writes_drops = variant.is_some();
        }),
    ]
    .into_iter();
    #[cfg(feature = "tuning")]
    let options =
        options.chain(crate::search::TUNABLES.iter().map(|each| {
            spin(each.name, each.default, each.range.clone(), |_, value| (each.set)(value as i32))
        }));
    options.collect()
}

fn set_hash(uci: &mut Uci, megabytes: usize) {
    let in_use = uci.engine.set_hash(megabytes);
    if in_use < megabytes {
        uci.complain(format!("a Hash of {megabytes} MB cannot be had; {in_use} MB is in use"));
    }
}

fn set_book(uci: &mut Uci, path: Option<&Path>) -> Result<()> {
    let game = uci.engine.position().game();
    let book = path.map(|path| read_book(path, Some(game))).transpose().map_err(|error| error.to_string())?;
    uci.settings().book_file = book.map(Arc::new);
    Ok(())
}

fn set_network(uci: &mut Uci, path: Option<&Path>) -> Result<()> {
    let network = path.map(Network::read).transpose().map_err(|error| error.to_string())?;
    network
        .iter()
        .try_for_each(|network| network.check(uci.engine.position().game()))
        .map_err(|error| error.to_string())?;
    uci.settings().eval_file = network;
    // The tables hold the last network's scores.
    uci.engine.forget();
    Ok(())
}

impl Uci {
    fn settings(&mut self) -> &mut Settings {
        self.engine.settings_mut()
    }

    pub(super) fn announce_options(&mut self) {
        for Declaration { name, kind, .. } in all() {
            self.out.send(format_args!("option name {name} type {kind}"));
        }
    }

    pub(super) fn set_option(&mut self, text: &str) -> Result<()> {
        const FORM: &str = "expected 'setoption name NAME value VALUE'";
        let (name, value) = match split_word(text) {
            ("", _) => refuse!("'setoption' names no option; {FORM}"),
            (word, rest) if word.eq_ignore_ascii_case("name") => {
                split_at_keyword(rest, "value").unwrap_or((rest, ""))
            }
            (word, _) => refuse!("unexpected '{}'; {FORM}", excerpt(word)),
        };
        let (name, options) = (spaced(name.split_whitespace()), all());
        let Some(Declaration { name, set, .. }) =
            options.iter().find(|each| each.name.eq_ignore_ascii_case(&name))
        else {
            let known = choices(options.iter().map(|each| each.name));
            refuse!("unknown option '{}'; expected {known}", excerpt(&name));
        };
        Ok(set(self, value).map_err(|expected| {
            self.doubt = self.doubt.max((*name == VARIANT).then_some(Doubt::Game));
            match value {
                "" => {
                    format!("{name} needs a value; expected 'setoption name {name} value V' with {expected}")
                }
                _ => format!("bad value '{}' for {name}; expected {expected}", excerpt(value)),
            }
        })?)
    }
}
