//! Finds out which protocol an engine speaks.

use std::time::{Duration, Instant};

use super::failure::Failure;
use super::process::Process;
use super::spec::Protocol;
use inarow_core::notation::Reason;

/// Greets a spare process in every protocol at once, so that the one that plays hears only its own.
pub(crate) fn detect(process: &mut Process, patience: Duration) -> Result<Protocol, Failure> {
    process.send("uci\nugi\nisready\nABOUT");
    let deadline = Instant::now() + patience;
    let (mut has_variants, mut speaks_ugi) = (false, false);
    while let Some(heard) = process.hear(deadline)? {
        match heard.text.split_whitespace().collect::<Vec<_>>()[..] {
            ["id", "name", "inarow", ..] => return Ok(Protocol::Inarow),
            ["option", "name", "UCI_Variant", ..] => has_variants = true,
            ["uciok"] if has_variants => return Ok(Protocol::Uci),
            ["ugiok"] => speaks_ugi = true,
            // Cute Chess plays these games only through `UCI_Variant`, so UCI without it must mean us.
            ["readyok"] => return Ok(if speaks_ugi { Protocol::Ugi } else { Protocol::Inarow }),
            [first, ..] if ["UNKNOWN", "MESSAGE"].contains(&&*first.to_uppercase()) => {
                return Ok(Protocol::Gomocup);
            }
            [first, ..] if first.starts_with("name=") => return Ok(Protocol::Gomocup),
            _ => {}
        }
    }
    Err(Failure::Fault(
        Reason::Hang,
        format!(
            "no answer to uci, ugi, isready or ABOUT within {} s; if it is only slow, state its protocol",
            patience.as_secs_f64()
        ),
    ))
}
