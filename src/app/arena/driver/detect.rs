//! Finds out which protocol an engine speaks.

use std::time::{Duration, Instant};

use super::failure::Failure;
use super::halt::Halt;
use super::spec::{EngineSpec, Protocol};

const PATIENCE: Duration = Duration::from_secs(10);

/// Greets a spare process in every protocol at once, so that the one that plays hears only its own.
pub(super) fn detect(spec: &EngineSpec, halt: &Halt) -> Result<Protocol, Failure> {
    if spec.program_name().to_ascii_lowercase().starts_with("pbrain-") {
        return Ok(Protocol::Gomocup);
    }
    let mut process = spec.spawn(halt)?;
    process.send("uci\nugi\nisready\nABOUT");
    let deadline = Instant::now() + PATIENCE;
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
    Err(Failure::refused(format!(
        "no answer to uci, ugi, isready or ABOUT within {} s; if it is only slow, state its protocol",
        PATIENCE.as_secs()
    )))
}
