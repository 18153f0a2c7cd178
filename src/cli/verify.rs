//! `inarow verify`

use std::io::Read;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use encoding_rs_io::DecodeReaderBytesBuilder;
use inarow_core::proof::Proof;

use super::input::open_input;
use super::output::{refuse, succeed};

const MOST_BYTES: u64 = 4 << 30;

/// Check a JSON proof against every legal reply, by the plain rules alone
#[derive(clap::Args)]
#[command(after_help = "Example:\n  inarow prove - --game tictactoe | inarow verify -")]
pub struct VerifyArgs {
    /// A proof from `inarow prove`; `-` is standard input
    file: PathBuf,
}

pub fn run(VerifyArgs { file }: VerifyArgs) -> Result<ExitCode> {
    let ((source, name), mut bytes) = (open_input(&file)?, Vec::new());
    let is_too_long = file.metadata().is_ok_and(|file| file.len() > MOST_BYTES);
    let mut text = DecodeReaderBytesBuilder::new().build(source).take(MOST_BYTES + 1);
    if is_too_long
        || text.read_to_end(&mut bytes).with_context(|| format!("cannot read {name}"))? as u64 > MOST_BYTES
    {
        return Ok(refuse(format!("{name}: it is larger than the limit of {} GB", MOST_BYTES >> 30)));
    }
    match Proof::from_json(&String::from_utf8_lossy(&bytes)) {
        Ok(proof) => succeed(&format!("verified: {}\nFEN: {}\n", proof.summary(), proof.position().fen())),
        Err(error) => Ok(refuse(format!("{name}: {error}"))),
    }
}
